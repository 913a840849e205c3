package web

func (s *Server) courseRoutes() []route {
	return []route{
		get("/join", anyone, bind(s.joinPage)),
		post("/join", anyone, bind(s.join), bind(s.joinPage)),
		get("/join/signin", anyone, bind(s.signInToJoinPage)),
		post("/join/signin", anyone, bind(s.signInToJoin), bind(s.signInToJoinPage)),
		get("/courses", member, s.coursesPage),
		post("/courses/join", member, bind(s.joinAnother), bind(s.joinPage)),
		post("/courses/switch", member, bind(s.switchCourse), nil),
		get("/courses/new", instructor, s.newCoursePage),
		post("/courses/new", instructor, bind(s.createCourse), s.newCoursePage),
		get("/api/v1/courses", member, s.apiCourses),
		post("/course", instructor, bind(s.saveCourse), s.peoplePage).overwrites(stateIn(peopleView.CourseState)),
		post("/course/joining", instructor, bind(s.setJoining), s.peoplePage).overwrites(stateIn(peopleView.JoiningState)),
		get("/log", instructor, bind(s.logPage)),
	}
}
