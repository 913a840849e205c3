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
		get("/course", instructor, s.coursePage),
		get("/course/next-term", instructor, s.nextTermPage),
		post("/course/next-term", instructor, bind(s.startNextTerm), s.nextTermPage),
		post("/course/end", instructor, s.endCourse, s.coursePage),
		post("/course/reopen", instructor, s.reopenCourse, s.coursePage),
		get("/course/archive.zip", instructor, s.exportCourse),
		post("/course/erase", instructor, bind(s.eraseCourse), s.coursePage),
		post("/problems/:problem/offer", instructor, bind(s.offerProblem), s.settingsPage),
		post("/problems/:problem/withdraw", instructor, bind(s.withdrawOffer), s.settingsPage),
		post("/problems/:problem/lend", instructor, bind(s.lendProblem), s.settingsPage),
		post("/problems/:problem/drop", instructor, s.dropProblem, s.settingsPage),
		get("/offers", instructor, s.offersPage),
		post("/offers", instructor, bind(s.answerOffer), s.offersPage),
		post("/course", instructor, bind(s.saveCourse), s.peoplePage).overwrites(stateIn(peopleView.CourseState)),
		post("/course/joining", instructor, bind(s.setJoining), s.peoplePage).overwrites(stateIn(peopleView.JoiningState)),
		get("/log", instructor, bind(s.logPage)),
	}
}
