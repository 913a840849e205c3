course.read-only: "This course has ended, so nothing in it can be changed."
