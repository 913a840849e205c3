package web

import "net/http"

func (s *Server) contestRoutes() []route {
	boards := &scoreboardPages{Server: s}
	return []route{
		get("/exams/:assignment/scoreboard", member, bind(boards.page)),
		post("/exams/:assignment/reveal", instructor, bind(s.reveal), bind(boards.page)).overwrites(stateIn(scoreboardView.State)),
		get("/assignments/:assignment/announcements", member, s.announcementsPage),
		post("/assignments/:assignment/announcements", staff, bind(s.announce), s.announcementsPage),
		post("/assignments/:assignment/announcements/:announcement/withdraw", staff, s.withdraw, s.announcementsPage),
		get(bulletinPath, member, s.pollBulletin),

		get("/api/v1/exams/:assignment/scoreboard", member, bind(s.apiScoreboard)),
		get("/api/v1/announcements", member, s.apiBulletin),
		get("/api/v1/assignments/:assignment/announcements", member, s.apiAnnouncements),
		post("/api/v1/assignments/:assignment/announcements", staff, bind(s.apiAnnounce), nil),
		{method: http.MethodDelete, path: "/api/v1/assignments/:assignment/announcements/:announcement", audience: staff, handler: s.apiWithdraw},
	}
}
