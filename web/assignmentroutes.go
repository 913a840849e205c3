package web

func (s *Server) assignmentRoutes() []route {
	return []route{
		get("/assignments/new", instructor, s.assignmentPage),
		post("/assignments/new", instructor, bind(s.saveAssignment), s.assignmentPage).overwrites(stateIn(assignmentView.State)).upTo(tableBodyLimit),
		get("/assignments/:assignment", instructor, s.assignmentPage),
		post("/assignments/:assignment", instructor, bind(s.saveAssignment), s.assignmentPage).overwrites(stateIn(assignmentView.State)).upTo(tableBodyLimit),
		post("/assignments/:assignment/delete", instructor, bind(s.deleteAssignment), s.assignmentPage).overwrites(stateIn(assignmentView.DeletionState)).upTo(tableBodyLimit),
		post("/assignments/:assignment/extensions", instructor, bind(s.extend), s.assignmentPage).overwrites(stateIn(assignmentView.ExtensionsState)).upTo(tableBodyLimit),
		get("/exams/:assignment", member, s.examPage),
		post("/exams/:assignment/start", member, bind(s.startExam), s.examPage),
		post("/exams/:assignment/finish", member, bind(s.finishExam), s.examPage),
		post("/exams/:assignment/extra-time", instructor, bind(s.setExtraTime), s.examPage).overwrites(stateIn(roomView.ExtraTimeState)).upTo(tableBodyLimit),
		post("/exams/:assignment/readmit", instructor, bind(s.readmit), s.examPage),
		get("/api/v1/exams", member, s.apiExams),
	}
}
