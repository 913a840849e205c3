package web

func (s *Server) packageRoutes() []route {
	return []route{
		post("/imports", instructor, bind(s.startImport), s.newProblemPage).upTo(packageBodyLimit),
		get("/imports/:import", instructor, s.importPage),
		post("/imports/:import/cancel", instructor, s.cancelImport, s.importPage),
		post("/imports/:import/decide", instructor, s.decideImport, s.importPage),
		post("/problems/:problem/package", instructor, bind(s.startUpdate), bind(s.historyPage)).upTo(packageBodyLimit),
		get("/problems/:problem/package.zip", staff, bind(s.exportProblem)),
		post("/api/v1/imports", instructor, withEncodingField(bind(s.apiStartImport)), nil).upTo(packageBodyLimit),
		get("/api/v1/imports/:import", instructor, bind(s.apiImport)),
	}
}
