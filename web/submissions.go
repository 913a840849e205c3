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
	People    []store.User
	Languages program.Languages
}

// Filtered reports whether the list is narrowed in any way.
func (v submissionsView) Filtered() bool {
	f := v.Filter
	return f.UserID+f.ProblemID+f.Language+string(f.Verdict)+f.Diagnosis+f.Before != ""
}

// LanguageName falls back to the id of a language that the judge no longer has.
func (v submissionsView) LanguageName(id string) string { return v.Languages.Find(id).Name }

func (s *Server) submissionsPage(c echo.Context, query submissionsQuery) (err error) {
	v := submissionsView{Filter: query.filter(), Languages: s.app.Languages()}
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
	if v.Problems, err = s.app.Problems.List(ctxOf(c), actorOf(c)); err == nil && actorOf(c).SeesAll() {
		v.People, err = s.app.Courses.People(ctxOf(c), actorOf(c))
	}
	return render(s, c, "submissions", v, err)
}
