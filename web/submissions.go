package web

import (
	"github.com/labstack/echo/v4"

	"judge/internal/core/store"
	"judge/internal/service/problems"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

type submissionsQuery struct {
	User      string          `query:"user"`
	ProblemID string          `query:"problem"`
	Language  string          `query:"language"`
	Verdict   problem.Verdict `query:"verdict"`
	Mistake   string          `query:"mistake"`
	Before    string          `query:"before"`
	Limit     wholeNumber     `query:"limit"`
}

func (q submissionsQuery) filter() store.SubmissionFilter {
	return store.SubmissionFilter{
		UserID: q.User, ProblemID: q.ProblemID, Language: q.Language, Verdict: q.Verdict, Diagnosis: q.Mistake, Before: q.Before, Limit: int(q.Limit),
	}
}

type submissionsView struct {
	Submissions []store.Submission
	Filter      store.SubmissionFilter
	// Older is the address of the next page, if there is one.
	Older string
	// Hidden counts the actor's own submissions that no filter can list, since their problems are hidden.
	Hidden    int
	Problems  []problems.Listed
	Class     classList
	Languages program.Languages
}

// Filtered reports whether the list is narrowed in any way.
func (v submissionsView) Filtered() bool {
	f := v.Filter
	return f.UserID+f.ProblemID+f.Language+string(f.Verdict)+f.Diagnosis+f.SectionID+f.Before != ""
}

// Choices are the section's people and, so that the form shows what it filters by, the chosen person in any case.
func (v submissionsView) Choices() []listedPerson {
	if chosen := v.Class.Person(v.Filter.UserID); chosen.ID != "" && !v.Class.Has(chosen.ID) {
		return append([]listedPerson{chosen}, v.Class.People...)
	}
	return v.Class.People
}

// LanguageName falls back to the id of a language that the judge no longer has.
func (v submissionsView) LanguageName(id string) string { return v.Languages.Find(id).Name }

func (s *Server) submissionsPage(c echo.Context, query submissionsQuery) (err error) {
	v := submissionsView{Filter: query.filter(), Languages: s.app.Languages()}
	if v.Class, err = s.classListOf(c); err != nil {
		return err
	}
	v.Filter.SectionID = v.Class.Chosen
	var next string
	if v.Submissions, next, err = s.app.Submissions.List(ctxOf(c), actorOf(c), v.Filter); err != nil {
		return err
	}
	if v.Hidden, err = s.app.Submissions.CountHidden(ctxOf(c), actorOf(c)); err != nil {
		return err
	}
	if next != "" {
		older := c.Request().URL.Query()
		older.Set("before", next)
		v.Older = "/submissions?" + older.Encode()
	}
	v.Problems, err = s.app.Problems.List(ctxOf(c), actorOf(c))
	return render(s, c, "submissions", v, err)
}
