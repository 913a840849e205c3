package web

func (s *Server) reviewRoutes() []route {
	const task, work = "/marking/:assignment/:problem", "/submissions/:submission"
	return []route{
		get("/marking", staff, s.tasksPage),
		get("/marking/requests", staff, bind(s.requestsPage)),
		get(task, staff, s.sheetPage),
		get(task+"/next", staff, s.markNext),
		get(task+"/marks.csv", staff, s.exportMarks),
		get(task+"/rubric", instructor, s.rubricPage),
		post(task+"/rubric", instructor, bind(s.saveRubric), s.rubricPage).overwrites(stateIn(rubricView.State)).upTo(sourceBodyLimit),
		post(task+"/rubric/delete", instructor, bind(s.deleteRubric), s.rubricPage).overwrites(stateIn(rubricView.DeletionState)),
		post(task+"/release", instructor, bind(s.releaseMarks), s.sheetPage),
		post(task+"/split", instructor, s.splitMarking, s.sheetPage).upTo(sourceBodyLimit),
		get(work+"/review", staff, s.deskPage),
		post(work+"/mark", staff, bind(s.saveMark), s.deskPage).overwrites(stateIn(deskView.SentMarkState)).upTo(sourceBodyLimit),
		post(work+"/comments", staff, bind(s.addComment), s.deskPage).upTo(sourceBodyLimit),
		post(work+"/comments/:comment", staff, s.changeComment, s.deskPage).overwrites(stateIn(deskView.SentCommentState)).upTo(sourceBodyLimit),
		post(work+"/release", staff, s.releaseComments, s.deskPage),
		post(work+"/threads/:thread", member, s.reply, s.threadsPage).overwrites(stateIn(deskView.SentThreadState)).upTo(sourceBodyLimit),
		post(work+"/regrade", member, bind(s.askRegrade), s.threadsPage).upTo(sourceBodyLimit),
		get("/api/v1"+work+"/review", member, s.apiReview),
	}
}
