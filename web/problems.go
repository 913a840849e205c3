package web

import (
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/service/gradebook"
	"judge/internal/service/overview"
	"judge/internal/service/submission"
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

// The panes that the server opens beside the editor. The script also opens the verdict's.
const (
	statementPane = "statement"
	runPane       = "run"
)

type problemView struct {
	Problem   problemset.View
	Statement statementView
	Dialogues []report.Excerpt
	Samples   []problemset.TestContent
	Languages program.Languages
	Workspace workspace
	// Pane is the one that is open beside the editor, and Input starts the box for the student's own.
	Pane, Input string
	// Run is nil except on a run's own page.
	Run *customRunView
	// From is the submission that the editor starts from, if any.
	From   string
	Recent []store.Submission
	// ShowsLatest means that the editor holds the code of the first of Recent, so that its line can be marked.
	ShowsLatest bool
	Cell        gradebook.Cell
	// Outlook is only for staff.
	Outlook overview.Outlook
}

// Changing is true while a run's page awaits its result.
func (v problemView) Changing() bool { return v.Run != nil && v.Run.Changing() }

// HasSamples reports whether there are samples to run.
func (v problemView) HasSamples() bool { return submission.HasSamples(v.Problem) }

// TakesOwnInput reports whether a program can be run on an input of the student's own.
func (v problemView) TakesOwnInput() bool { return submission.TakesOwnInput(v.Problem) }

// timeLimit is the time that some languages get on each test.
type timeLimit struct {
	Time      time.Duration
	Languages string
}

// TimeLimits has an entry for each limit that a language has.
func (v problemView) TimeLimits() (limits []timeLimit) {
	for _, language := range v.Languages {
		allowed := v.Problem.Limits.CPU(language.TimeFactor)
		if at := slices.IndexFunc(limits, func(l timeLimit) bool { return l.Time == allowed }); at >= 0 {
			limits[at].Languages += ", " + language.Name
		} else {
			limits = append(limits, timeLimit{allowed, language.Name})
		}
	}
	return limits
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

// problemQuery says how a problem's page opens.
type problemQuery struct {
	AssignmentID string `form:"assignment"`
	// From is a submission whose source starts the editor.
	From string `query:"from"`
	// Language is the editor's. StatementLanguage replaces the reader's own language.
	Language          string `query:"language"`
	StatementLanguage string `query:"lang"`
}

func (s *Server) problemPage(c echo.Context, query problemQuery) error {
	v, err := s.problemViewOf(c, c.Param("problem"), query, nil)
	return render(s, c, "problem", v, err)
}

// problemViewOf starts the editor from the given source, unless that is nil.
func (s *Server) problemViewOf(c echo.Context, id string, query problemQuery, given *program.Source) (v problemView, err error) {
	v = problemView{From: query.From, Pane: statementPane}
	if v.Problem, err = s.app.Problems.Find(ctxOf(c), actorOf(c), id); err != nil {
		return v, err
	}
	// A link to an assignment that no longer has the problem still shows the problem.
	if chosen, err := v.Problem.InAssignment(query.AssignmentID); err == nil {
		v.Problem = chosen
	}
	if err := s.fillStatement(c, &v, query.StatementLanguage); err != nil {
		return v, err
	}
	if query.From != "" {
		source, err := s.app.Submissions.Source(ctxOf(c), actorOf(c), query.From)
		if given = &source; err != nil {
			return v, err
		}
	}
	if v.Workspace, err = s.newWorkspace(c, v.Problem, query.Language, given); err != nil {
		return v, err
	}
	v.Input = sampleInput(v.Problem, v.Samples, v.Workspace.Code.Language)
	return v, s.fillStanding(c, &v)
}

func (s *Server) fillStatement(c echo.Context, v *problemView, language string) (err error) {
	if v.Statement, err = s.statementOf(c, v.Problem, language); err != nil {
		return err
	}
	if v.Dialogues, err = s.app.Statements.Dialogues(v.Statement.Statement); err != nil {
		return err
	}
	v.Languages = v.Problem.Languages(s.app.Languages())
	v.Samples, err = s.app.Problems.Samples(v.Problem)
	return err
}

// fillStanding adds what the actor has submitted so far, and for staff what the problem lacks.
func (s *Server) fillStanding(c echo.Context, v *problemView) (err error) {
	ctx, actor := ctxOf(c), actorOf(c)
	if _, v.Cell, err = s.app.Gradebook.Cell(ctx, actor, store.MarkKey{UserID: actor.ID, ProblemID: v.Problem.ID, AssignmentID: v.Problem.AssignmentID()}); err != nil {
		return err
	}
	if actor.SeesAll() {
		if v.Outlook, err = s.app.Overviews.Outlook(ctx, actor, v.Problem.ID); err != nil {
			return err
		}
	}
	v.Recent, _, err = s.app.Submissions.List(ctx, actor, store.SubmissionFilter{UserID: actor.ID, ProblemID: v.Problem.ID, Limit: recentSubmissions})
	if err != nil || len(v.Recent) == 0 {
		return err
	}
	latest, err := s.app.Submissions.Source(ctx, actor, v.Recent[0].ID)
	v.ShowsLatest = submission.SameFiles(latest, v.Workspace.Code.source())
	return err
}

func (s *Server) submit(c echo.Context, query problemQuery) error {
	var id string
	source, err := s.codeToRun(c)
	if err == nil {
		id, err = s.app.Submissions.Submit(ctxOf(c), actorOf(c), c.Param("problem"), query.AssignmentID, source)
	}
	return s.answerStarted(c, id, startedReply{Address: "/submissions/" + id}, err)
}
