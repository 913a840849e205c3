package web

func (s *Server) gradebookRoutes() []route {
	return []route{
		get("/gradebook", staff, s.gradebookPage),
		get("/exports/:export", staff, s.exportGradebook),
		get("/gradebook/:person/:problem", staff, bind(s.cellPage)),
		post("/gradebook/:person/:problem", instructor, bind(s.override), bind(s.cellPage)).overwrites(stateIn(cellView.State)),
		get("/api/v1/gradebook", staff, s.apiGradebook),
	}
}
