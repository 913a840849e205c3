package web

import "judge/internal/format/roster"

func (s *Server) gradebookRoutes() []route {
	return []route{
		get("/gradebook", staff, bind(s.gradebookPage)),
		get("/gradebook/export", staff, bind(s.platformExportPage)),
		get("/exports/canvas.csv", staff, bind(s.exportFor(roster.Canvas))),
		get("/exports/moodle.csv", staff, bind(s.exportFor(roster.Moodle))),
		get("/exports/:export", staff, bind(s.exportGradebook)),
		get("/gradebook/:person/:problem", staff, bind(s.cellPage)),
		post("/gradebook/:person/:problem", instructor, bind(s.override), bind(s.cellPage)).overwrites(stateIn(cellView.State)),
		get("/api/v1/gradebook", staff, bind(s.apiGradebook)),
		get("/api/v1/gradebook/canvas.csv", staff, bind(s.exportFor(roster.Canvas))),
		get("/api/v1/gradebook/moodle.csv", staff, bind(s.exportFor(roster.Moodle))),
	}
}
