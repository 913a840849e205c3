package web

import (
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/service/gradebook"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

const recentSubmissions = 5

func (s *Server) problemOf(c echo.Context) (problemset.View, error) {
	return s.app.Problems.Find(ctxOf(c), actorOf(c), c.Param("problem"))
}

// problemPath is for a problem that is known to exist.
func problemPath(c echo.Context, rest string) string { return "/problems/" + c.Param("problem") + rest }

// editor is the part of a form in which a program is given.
type editor struct {
	Languages      program.Languages
	Language, Text string
	// Encoding is the one that Text was read in, if it comes from a file that is not Unicode.
	Encoding textfile.Encoding
}

// with fills the editor with a source.
func (e editor) with(source program.Source) editor {
	e.Language, e.Text, e.Encoding = source.Language, readable(source), source.Encoding
	return e
}

// newEditor starts from the submission that the address names with from, if any.
func (s *Server) newEditor(c echo.Context, p problemset.View) (editor, error) {
	e := editor{Languages: p.Languages(s.app.Languages())}
	if c.QueryParam("from") == "" {
		return e, nil
	}
	source, err := s.app.Submissions.Source(ctxOf(c), actorOf(c), c.QueryParam("from"))
	return e.with(source), err
}

type problemView struct {
	Problem   problemset.View
	Statement statementView
	Dialogues []report.Excerpt
	Samples   []problemset.TestContent
	Editor    editor
	Recent    []store.Submission
	Cell      gradebook.Cell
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

func (s *Server) problemPage(c echo.Context) (err error) {
	var v problemView
	if v.Problem, err = s.problemOf(c); err != nil {
		return err
	}
	// A link to an assignment that no longer has the problem still shows the problem.
	if chosen, err := v.Problem.InAssignment(c.FormValue("assignment")); err == nil {
		v.Problem = chosen
	}
	if v.Statement, err = s.statementOf(c, v.Problem); err != nil {
		return err
	}
	if v.Dialogues, err = s.app.Statements.Dialogues(v.Statement.Statement); err != nil {
		return err
	}
	if v.Samples, err = s.app.Problems.Samples(v.Problem); err != nil {
		return err
	}
	if v.Editor, err = s.newEditor(c, v.Problem); err != nil {
		return err
	}
	if _, v.Cell, err = s.app.Gradebook.Cell(ctxOf(c), actorOf(c), store.MarkKey{UserID: actorOf(c).ID, ProblemID: v.Problem.ID, AssignmentID: v.Problem.AssignmentID()}); err != nil {
		return err
	}
	v.Recent, _, err = s.app.Submissions.List(ctxOf(c), actorOf(c), store.SubmissionFilter{UserID: actorOf(c).ID, ProblemID: v.Problem.ID, Limit: recentSubmissions})
	return render(s, c, "problem", v, err)
}

// editedSource reads an editor's fields.
func (s *Server) editedSource(c echo.Context) (program.Source, error) {
	source, err := sourceOf(c, "source")
	if err == nil && source.Main().Path == "" && source.Language == "" && source.Check() == nil {
		err = message.New("source.choose-language")
	}
	// A refused form offers the file's text, which then needs what the file's name told.
	if language, unknown := s.app.Languages().Choose(source.Language, source.Main().Path); source.Main().Path != "" && unknown == nil {
		c.Request().Form.Set("language", language.ID)
		c.Request().Form.Set("name", source.Main().Path)
	}
	return source, err
}

func (s *Server) submit(c echo.Context) error {
	var id string
	source, err := s.editedSource(c)
	if err == nil {
		id, err = s.app.Submissions.Submit(ctxOf(c), actorOf(c), c.Param("problem"), c.FormValue("assignment"), source)
	}
	return then(c, err, "/submissions/"+id)
}
