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
	Bars  []dayBar
	Class classList
}

// namedSubmission is a submission with its author.
type namedSubmission struct {
	ID     string
	Person listedPerson
}

// Named finds the authors of some submissions.
func (v overviewView) Named(submissions []store.Submission) (named []namedSubmission) {
	for _, s := range submissions {
		named = append(named, namedSubmission{s.ID, v.Class.Person(s.UserID)})
	}
	return named
}

// OpenGroups is how many groups are shown before the rest are folded away.
func (overviewView) OpenGroups() int { return 4 }

// Offers reports whether the page has a form for a submission's group. If not, what was typed into one is shown by itself.
func (v overviewView) Offers(submissionID string) bool {
	return slices.ContainsFunc(v.Groups, func(g overview.Group) bool { return g.Has(submissionID) && g.Behaviour.CanBeNamed() })
}

func (s *Server) overviewPage(c echo.Context) error {
	class, err := s.classListOf(c)
	if err != nil {
		return err
	}
	overview, err := s.app.Overviews.OfSection(ctxOf(c), actorOf(c), c.Param("problem"), class.Chosen)
	return render(s, c, "overview", overviewView{Overview: overview, Bars: newDayBars(overview.Days), Class: class}, err)
}

// lectureView shows one mistake, and no student's name.
type lectureView struct {
	Problem problemset.View
	Mistake overview.Mistake
	Example *exampleView
	sectionFilter
}

func (s *Server) lecturePage(c echo.Context) error {
	section, err := s.sectionFilterOf(c)
	if err != nil {
		return err
	}
	class, err := s.app.Overviews.OfSection(ctxOf(c), actorOf(c), c.Param("problem"), section.Chosen)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(class.Mistakes, func(m overview.Mistake) bool { return m.Diagnosis.Key() == report.KeyFor(c.Param("mistake")) })
	if at < 0 {
		return store.ErrNotFound
	}
	v := lectureView{Problem: class.Problem, Mistake: class.Mistakes[at], sectionFilter: section}
	if v.Mistake.Example != nil {
		v.Example = newExampleView(v.Problem, *v.Mistake.Example, &v.Mistake.Diagnosis)
	}
	return render(s, c, "lecture", v, nil)
}
