package web

func (s *Server) courseRoutes() []route {
	return []route{
		get("/join", anyone, bind(s.joinPage)),
		post("/join", anyone, bind(s.join), bind(s.joinPage)),
		post("/course", instructor, bind(s.saveCourse), s.peoplePage).overwrites(stateIn(peopleView.CourseState)),
		post("/course/joining", instructor, bind(s.setJoining), s.peoplePage).overwrites(stateIn(peopleView.JoiningState)),
		get("/log", instructor, bind(s.logPage)),
	}
}
