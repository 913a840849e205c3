package web

func (s *Server) packageRoutes() []route {
	return []route{
		post("/imports", instructor, bind(s.startImport), s.newProblemPage).upTo(packageBodyLimit),
		get("/imports/:import", instructor, s.importPage),
		post("/imports/:import/cancel", instructor, s.cancelImport, s.importPage),
		get("/problems/:problem/package.zip", staff, bind(s.exportProblem)),
	}
}
