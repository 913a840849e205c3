coverage.not-compiled: "이 제출은 이제 컴파일되지 않습니다."
coverage.no-inputs: "새 입력을 만들려면 기준 풀이와, 입력 형식 또는 생성기가 필요합니다."
coverage.out-of-time: "입력을 하나도 시험하기 전에 생성기가 주어진 시간을 다 썼습니다."
