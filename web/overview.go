package web

import (
	"slices"

	"github.com/labstack/echo/v4"

	"judge/internal/app"
)

type overviewView struct {
	app.Overview
	Bars []dayBar
}

func (s *Server) overviewPage(c echo.Context) error {
	overview, err := s.app.Overview(ctxOf(c), actorOf(c), c.Param("problem"))
	return render(s, c, "overview", overviewView{overview, newDayBars(overview.Days)}, err)
}

// lectureView shows one mistake, and no student's name.
type lectureView struct {
	Problem app.Problem
	Mistake app.ClassMistake
	Example *exampleView
}

func (s *Server) lecturePage(c echo.Context) error {
	overview, err := s.app.Overview(ctxOf(c), actorOf(c), c.Param("problem"))
	if err != nil {
		return err
	}
	at := slices.IndexFunc(overview.Mistakes, func(m app.ClassMistake) bool { return m.Diagnosis.ID == c.Param("mistake") })
	if at < 0 {
		return app.ErrNotFound
	}
	v := lectureView{Problem: overview.Problem, Mistake: overview.Mistakes[at]}
	if v.Mistake.Example != nil {
		v.Example = newExampleView(v.Problem, *v.Mistake.Example, &v.Mistake.Diagnosis)
	}
	return render(s, c, "lecture", v, nil)
}
