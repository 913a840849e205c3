package web

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/problemset"
	"judge/internal/core/queue"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/service/submission"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

type submissionView struct {
	submission.View
	// Line is nil unless the explanation has one.
	Line *lineView
	// The rest is left out of live updates.
	LanguageName string
	Files        []fileListing
	Attempts     []store.Submission
	Threads      threadsView
	// UploadNotices say what was left out of an upload that was submitted with no script.
	UploadNotices []message.Message
}

// Changing implements liveView.
func (v submissionView) Changing() bool     { return v.Status != queue.Done || v.Explaining }
func (v submissionView) topic() queue.Topic { return queue.Topic(v.SourceID) }

// Failed is the test that gave the verdict, if one did.
func (v submissionView) Failed() *report.TestResult {
	if failed, ok := v.Report.FirstFailure(); ok && v.Status == queue.Done {
		return &failed
	}
	return nil
}

// PassedAll is false for a program that a package accepts although it fails a test.
func (v submissionView) PassedAll() bool {
	return !slices.ContainsFunc(v.Report.Tests, func(t report.TestResult) bool { return t.Verdict != problem.Accepted })
}

// Meaning says what the verdict means, with nothing of the test that gave it.
func (v submissionView) Meaning() message.Message {
	if v.Report.Verdict == problem.TimeLimit {
		return message.New("submission.stopped-after", "Seconds", float64(v.Report.TimeLimitMillis)/1000)
	}
	if lab := v.Problem.Manifest.Lab; v.Report.Verdict == problem.WrongAnswer && lab.Function != nil {
		return message.New(problem.WrongCall)
	} else if v.Report.Verdict == problem.WrongAnswer && lab.UnitTests != nil {
		return message.New("unit.case-failed")
	}
	return message.New("meaning." + string(v.Report.Verdict))
}

// Slots has an entry for each test of the suite, with no verdict for those that have not run.
func (v submissionView) Slots() []report.TestResult {
	slots := make([]report.TestResult, v.Report.TestCount)
	for i := range slots {
		slots[i].Number = i + 1
	}
	for _, test := range v.Report.Tests {
		slots[test.Number-1] = test
	}
	return slots
}

// maxShownFailures bounds the evidence on a page, since thousands of tests can fail with 20 KiB of it each.
const maxShownFailures = 50

// failureList is the first of the tests that have evidence, and the number of the others.
type failureList struct {
	Shown []report.TestResult
	More  int
}

// Failures lists the tests whose evidence the page shows.
func (v submissionView) Failures() (list failureList) {
	for _, test := range v.Report.Tests {
		switch {
		case test.Failure == nil:
		case len(list.Shown) < maxShownFailures:
			list.Shown = append(list.Shown, test)
		default:
			list.More++
		}
	}
	return list
}

// Rejudged is the grading before this one, if a rejudge changed the verdict or the score.
func (v submissionView) Rejudged() *rejudgeNote {
	for i := 1; i < len(v.History) && !v.Past; i++ {
		if before, after := v.History[i], v.History[i-1]; before.Verdict != after.Verdict || before.Score != after.Score {
			return &rejudgeNote{Verdict: before.Verdict, Score: before.Score, Reason: after.Reason}
		}
	}
	return nil
}

type rejudgeNote struct {
	Verdict problem.Verdict
	Score   float64
	Reason  string
}

func shownCounterexample(v submission.View) *report.Counterexample {
	if v.Explanation == nil {
		return nil
	}
	return cmp.Or(v.Explanation.Counterexample, v.Explanation.FromHidden)
}

// Example is the counterexample laid out, or nil.
func (v submissionView) Example() *exampleView {
	found := shownCounterexample(v.View)
	if found == nil {
		return nil
	}
	return newExampleView(v.Problem, *found, v.Explanation.Diagnosis)
}

// Chart plots the explanation's growth, which must be there.
func (v submissionView) Chart() growthChart { return newGrowthChart(*v.Explanation.Growth) }

// exampleView is a counterexample with its pictures, each of which may be nil.
type exampleView struct {
	report.Counterexample
	Right, Mistaken *problem.Picture
	Figures         []problem.Figure
}

// InputExcerpt is for an interactor's input, which the evidence leaves out.
func (v exampleView) InputExcerpt() report.Excerpt { return report.NewExcerpt([]byte(v.Input)) }

func newExampleView(p problemset.View, found report.Counterexample, diagnosis *report.Diagnosis) *exampleView {
	view := &exampleView{Counterexample: found}
	if !found.Evidence.Input.Cut {
		view.Right, view.Figures = p.Draw(found.Input), p.Figures(found.Input)
	}
	if diagnosis != nil && view.Right != nil {
		view.Mistaken = diagnosis.Picture
	}
	return view
}

// gradingQuery names an earlier grading of the submission. Without one, the current grading is meant.
type gradingQuery struct {
	Grading wholeNumber `query:"grading"`
}

func (s *Server) submissionOf(c echo.Context, query gradingQuery) (submission.View, error) {
	return s.app.Submissions.Excerpt(ctxOf(c), actorOf(c), c.Param("submission"), int64(query.Grading))
}

func (s *Server) submissionPage(c echo.Context, query gradingQuery) error {
	return renderLive(s, c, "submission", func() (v submissionView, err error) {
		if v.View, err = s.submissionOf(c, query); err != nil || wantsStream(c) && locationOf(v.View) == nil {
			return v, err
		}
		source, err := s.app.Submissions.Source(ctxOf(c), actorOf(c), v.ID)
		if err != nil {
			return v, err
		}
		if v.Line, err = newLineView(ctxOf(c), v.View, source); err != nil || wantsStream(c) {
			return v, err
		}
		v.LanguageName, v.UploadNotices = s.app.Languages().Find(v.Language).Name, s.heldNotices(v.ID)
		if v.Files, err = listFiles(ctxOf(c), source); err != nil {
			return v, err
		}
		if v.Line != nil && v.Line.Listed > 0 {
			v.Files[v.Line.file].Code = markLine(v.Files[v.Line.file].Code, v.Line.Line, markedLineID)
		}
		feedback, feedbackErr := s.app.Reviews.Read(ctxOf(c), actorOf(c), v.ID)
		v.Threads = newThreadsView(feedback, v.Files)
		// Staff write on the page for marking.
		v.Threads.Forms = !actorOf(c).SeesAll()
		v.Attempts, err = s.otherAttempts(c, v.Submission)
		return v, cmp.Or(feedbackErr, err)
	})
}

func (s *Server) otherAttempts(c echo.Context, of store.Submission) ([]store.Submission, error) {
	attempts, _, err := s.app.Submissions.List(ctxOf(c), actorOf(c), store.SubmissionFilter{UserID: of.UserID, ProblemID: of.ProblemID, Limit: submission.MaxPageSize})
	return slices.DeleteFunc(attempts, func(other store.Submission) bool { return other.ID == of.ID }), err
}

func (s *Server) downloadSource(c echo.Context) error {
	source, err := s.app.Submissions.Source(ctxOf(c), actorOf(c), c.Param("submission"))
	if err != nil {
		return err
	}
	return s.sendSource(c, source, fmt.Sprintf("submission-%.8s", c.Param("submission")))
}

// sendSource sends a lone file as it is, and several in a zip with the given name.
func (s *Server) sendSource(c echo.Context, source program.Source, zipName string) (err error) {
	source = source.WithMainPath(cmp.Or(source.Main().Path, s.app.Languages().Find(source.Language).MainPath()))
	file := source.Main()
	if len(source.Files) > 1 {
		file.Path = zipName + ".zip"
		if file.Content, err = bundle.Zip(source.Files); err != nil {
			return err
		}
	}
	_, err = download(c, path.Base(file.Path), echo.MIMEOctetStream).Write(file.Content)
	return err
}

func (s *Server) downloadCounterexample(c echo.Context, query gradingQuery) error {
	v, err := s.submissionOf(c, query)
	if err != nil {
		return err
	}
	found := shownCounterexample(v)
	if found == nil || found.ForInteractor && !actorOf(c).SeesAll() {
		return store.ErrNotFound
	}
	input, err := s.app.Submissions.CounterexampleInput(*found)
	if err != nil {
		return err
	}
	defer input.Close()
	_, err = io.Copy(download(c, "counterexample.in", echo.MIMETextPlainCharsetUTF8), input)
	return err
}

type compareView struct {
	Before, After submission.View
	sourceComparison
}

type compareQuery struct {
	SubmissionID string `param:"submission"`
	OtherID      string `query:"with"`
}

func (s *Server) comparePage(c echo.Context, query compareQuery) error {
	var views [2]submission.View
	var sources [2]program.Source
	for i, id := range []string{query.OtherID, query.SubmissionID} {
		var err error
		if views[i], err = s.app.Submissions.Excerpt(ctxOf(c), actorOf(c), id, 0); err != nil {
			return err
		}
		if sources[i], err = s.app.Submissions.Source(ctxOf(c), actorOf(c), id); err != nil {
			return err
		}
	}
	if views[0].Number > views[1].Number {
		slices.Reverse(views[:])
		slices.Reverse(sources[:])
	}
	return render(s, c, "compare", compareView{Before: views[0], After: views[1], sourceComparison: compareSources(sources[0], sources[1])}, nil)
}
