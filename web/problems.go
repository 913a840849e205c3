package web

import (
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/service/gradebook"
	"judge/internal/service/overview"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

const recentSubmissions = 5

func (s *Server) problemOf(c echo.Context) (problemset.View, error) {
	return s.app.Problems.Find(ctxOf(c), actorOf(c), c.Param("problem"))
}

// problemPath is for a problem that is known to exist.
func problemPath(c echo.Context, rest string) string { return "/problems/" + c.Param("problem") + rest }

type problemView struct {
	Problem   problemset.View
	Statement statementView
	Dialogues []report.Excerpt
	Samples   []problemset.TestContent
	Editor    editor
	// From is the submission that the editor starts from, if any.
	From   string
	Recent []store.Submission
	Cell   gradebook.Cell
	// Outlook is only for staff.
	Outlook overview.Outlook
}

// NextPath is the problem's page on which the outlook's next step is taken.
func (v problemView) NextPath() string {
	return map[overview.Step]string{
		overview.RaiseFeedback: "/settings", overview.ShowDiagnoses: "/settings", overview.AddReference: "/program?duty=reference",
		overview.DescribeInput: "/format", overview.AcceptProposal: "/format", overview.MendSolutions: "/format",
		overview.AddWrong: "/program?duty=wrong_answer", overview.NameMistakes: "/mistakes", overview.AddSecondRight: "/program?duty=accepted",
	}[v.Outlook.Next]
}

// ShowsShares reports whether the groups' points need a second column to say what they are of a score of 100.
func (v problemView) ShowsShares() bool {
	return slices.ContainsFunc(v.Problem.ScoredGroups(), func(g problemset.ScoredGroup) bool {
		return g.Percent != 0 && plainNumber(g.Percent) != plainNumber(g.Points)
	})
}

// Credit is a package's authors, source and licence in one line.
func (v problemView) Credit() string {
	c := v.Statement.Credit
	return strings.Join(slices.DeleteFunc([]string{c.Authors, c.Source, c.License}, func(part string) bool { return part == "" || part == "unknown" }), " · ")
}

// Illustration is the first sample in whose first turn something is taken from further than one step.
func (v problemView) Illustration() *problem.Picture {
	var fallback *problem.Picture
	for _, sample := range slices.Backward(v.Samples) {
		if sample.Picture == nil {
			continue
		}
		if fallback == nil || slices.ContainsFunc(sample.Picture.Tiles, func(t problem.Tile) bool { return t.Frame == 1 && t.Mark > 1 }) {
			fallback = sample.Picture
		}
	}
	return fallback
}

// submitForm is the problem page's form, apart from its editor.
type submitForm struct {
	AssignmentID string `form:"assignment"`
	// From is a submission whose source starts the editor.
	From string `query:"from"`
	// StatementLanguage replaces the reader's own language.
	StatementLanguage string `query:"lang"`
}

func (s *Server) problemPage(c echo.Context, form submitForm) (err error) {
	v := problemView{From: form.From}
	if v.Problem, err = s.problemOf(c); err != nil {
		return err
	}
	// A link to an assignment that no longer has the problem still shows the problem.
	if chosen, err := v.Problem.InAssignment(form.AssignmentID); err == nil {
		v.Problem = chosen
	}
	if v.Statement, err = s.statementOf(c, v.Problem, form.StatementLanguage); err != nil {
		return err
	}
	if v.Dialogues, err = s.app.Statements.Dialogues(v.Statement.Statement); err != nil {
		return err
	}
	if v.Samples, err = s.app.Problems.Samples(v.Problem); err != nil {
		return err
	}
	if v.Editor, err = s.newEditor(c, v.Problem, form.From); err != nil {
		return err
	}
	if _, v.Cell, err = s.app.Gradebook.Cell(ctxOf(c), actorOf(c), store.MarkKey{UserID: actorOf(c).ID, ProblemID: v.Problem.ID, AssignmentID: v.Problem.AssignmentID()}); err != nil {
		return err
	}
	if actorOf(c).SeesAll() {
		if v.Outlook, err = s.app.Overviews.Outlook(ctxOf(c), actorOf(c), v.Problem.ID); err != nil {
			return err
		}
	}
	v.Recent, _, err = s.app.Submissions.List(ctxOf(c), actorOf(c), store.SubmissionFilter{UserID: actorOf(c).ID, ProblemID: v.Problem.ID, Limit: recentSubmissions})
	return render(s, c, "problem", v, err)
}

func (s *Server) submit(c echo.Context, form submitForm) error {
	var id string
	source, err := s.editedSource(c)
	if err == nil {
		id, err = s.app.Submissions.Submit(ctxOf(c), actorOf(c), c.Param("problem"), form.AssignmentID, source)
	}
	return redirectOnSuccess(c, err, "/submissions/"+id)
}
