course.read-only: "종료된 강좌이므로 아무것도 바꿀 수 없습니다."
