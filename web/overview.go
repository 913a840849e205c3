package web

import (
	"slices"

	"github.com/labstack/echo/v4"

	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/service/overview"
	"judge/internal/value/report"
)

type overviewView struct {
	overview.Overview
	wordingForm
	Bars []dayBar
}

// OpenGroups is how many groups are shown before the rest are folded away.
func (overviewView) OpenGroups() int { return 4 }

// Offers reports whether the page has a form for a submission's group. If not, what was typed into one is shown by itself.
func (v overviewView) Offers(submissionID string) bool {
	return slices.ContainsFunc(v.Groups, func(g overview.Group) bool { return g.Has(submissionID) && g.Behaviour.CanBeNamed() })
}

func (s *Server) overviewPage(c echo.Context) error {
	overview, err := s.app.Overviews.Of(ctxOf(c), actorOf(c), c.Param("problem"))
	return render(s, c, "overview", overviewView{Overview: overview, Bars: newDayBars(overview.Days)}, err)
}

// lectureView shows one mistake, and no student's name.
type lectureView struct {
	Problem problemset.View
	Mistake overview.Mistake
	Example *exampleView
}

func (s *Server) lecturePage(c echo.Context) error {
	class, err := s.app.Overviews.Of(ctxOf(c), actorOf(c), c.Param("problem"))
	if err != nil {
		return err
	}
	at := slices.IndexFunc(class.Mistakes, func(m overview.Mistake) bool { return m.Diagnosis.Key() == report.KeyFor(c.Param("mistake")) })
	if at < 0 {
		return store.ErrNotFound
	}
	v := lectureView{Problem: class.Problem, Mistake: class.Mistakes[at]}
	if v.Mistake.Example != nil {
		v.Example = newExampleView(v.Problem, *v.Mistake.Example, &v.Mistake.Diagnosis)
	}
	return render(s, c, "lecture", v, nil)
}
