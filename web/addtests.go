package web

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/core/problemset"
	"judge/internal/format/bundle"
	"judge/internal/service/authoring"
	"judge/internal/service/submission"
	"judge/internal/value/problem"
)

// maxOpenPreviews is the most tests whose pictures a preview shows without being asked.
const maxOpenPreviews = 3

type addTestsView struct {
	Problem problemset.View
	// Input starts the form with a submission's counterexample.
	Input   string
	Preview *authoring.TestPreview
	// Seed is a suggestion that students cannot guess.
	Seed uint32
}

// UsualGroup starts the list of groups, for a problem that has some. A package's first group is its samples.
func (v addTestsView) UsualGroup() string {
	if v.Problem.PackageScoring() {
		return v.Problem.Groups[len(v.Problem.Groups)-1].Name
	}
	return v.Problem.Groups[0].Name
}

// UsualSize starts the generator's form, for a problem that has families.
func (v addTestsView) UsualSize() int {
	const readable = 12
	return min(readable, slices.MaxFunc(v.Problem.Families, func(a, b problem.Family) int { return a.MaxSize - b.MaxSize }).MaxSize)
}

// Few reports whether the preview is small enough to show whole.
func (v addTestsView) Few() bool { return len(v.Preview.Tests) <= maxOpenPreviews }

// addTestsForm is the forms that lead to a preview: typed text, uploads (named files), a generator and a proposed suite.
type addTestsForm struct {
	Input  textarea `form:"input"`
	Answer textarea `form:"answer"`
	// How is "generate" or "suite" for the last two.
	How    string      `form:"how"`
	Family string      `form:"family"`
	Seed   string      `form:"seed"`
	Size   wholeNumber `form:"size"`
}

type addTestsQuery struct {
	// From is a submission whose counterexample starts the form.
	From string `query:"from"`
}

// showTestPreview renders the page for adding tests. The preview may be nil.
func (s *Server) showTestPreview(c echo.Context, preview *authoring.TestPreview) error {
	query, err := bindValues[addTestsQuery](c, nil)
	if err != nil {
		return err
	}
	v := addTestsView{Preview: preview, Seed: rand.Uint32N(1e9)}
	if preview != nil {
		v.Problem = preview.Problem
	} else if v.Problem, err = s.problemOf(c); err != nil {
		return err
	}
	if v.Problem.Manifest.Lab.UnitTests != nil && c.Request().Method == http.MethodGet {
		return c.Redirect(http.StatusSeeOther, problemPath(c, "/lab"))
	}
	if query.From != "" {
		var submission submission.View
		submission, err = s.app.Submissions.Find(ctxOf(c), actorOf(c), query.From, 0)
		if found := shownCounterexample(submission); found != nil {
			v.Input = found.Input
		}
	}
	return render(s, c, "add-tests", v, err)
}

func (s *Server) addTestsPage(c echo.Context) error { return s.showTestPreview(c, nil) }

func (s *Server) previewTests(c echo.Context, form addTestsForm) error {
	preview, err := s.testPreviewOf(c, form)
	if err != nil {
		return err
	}
	uploadIsKept(c, "files")
	page := func(c echo.Context) error { return s.showTestPreview(c, &preview) }
	if preview.Refused() > 0 {
		return showAgainIfRefused(c, message.New("tests.batch-refused", "Count", preview.Refused()), page)
	}
	return showAgain(c, http.StatusOK, message.Message{}, page)
}

func (s *Server) testPreviewOf(c echo.Context, form addTestsForm) (authoring.TestPreview, error) {
	if form.How == "suite" {
		// The seed is one that students cannot guess.
		return s.app.Authoring.PreviewSuite(ctxOf(c), actorOf(c), c.Param("problem"), uint64(rand.Uint32()))
	}
	if form.How == "generate" {
		seed, err := strconv.ParseUint(strings.TrimSpace(form.Seed), 10, 64)
		if err != nil {
			return authoring.TestPreview{}, message.New("generate.bad-seed")
		}
		return s.app.Authoring.PreviewGenerated(ctxOf(c), actorOf(c), c.Param("problem"), form.Family, seed, int(form.Size))
	}
	files := uploads(c, "files")
	if input, answer := form.Input.lines(), form.Answer.lines(); strings.TrimSpace(input) != "" {
		if len(files) == 0 {
			return s.app.Authoring.PreviewTyped(ctxOf(c), actorOf(c), c.Param("problem"), input, answer)
		}
		// No page sends text and files together, but a script may. The text then needs a name among them.
		files = append(files, bundle.TextUpload("added.in", input))
		if strings.TrimSpace(answer) != "" {
			files = append(files, bundle.TextUpload("added.ans", answer))
		}
	}
	return s.app.Authoring.PreviewUploads(ctxOf(c), actorOf(c), c.Param("problem"), files)
}

// testPreviewForm saves the tests of a preview.
type testPreviewForm struct {
	Count wholeNumber `form:"count"`
	Group string      `form:"group"`
	// Version is the one that the tests were checked on.
	Version wholeNumber `form:"version"`
}

// previewedTestRow is keyed by its index. A test that cannot be saved has no Hash. A flag is set by any text.
type previewedTestRow struct {
	Hash          blob.Hash `form:"hash"`
	AnswerHash    blob.Hash `form:"answer-hash"`
	FromReference string    `form:"from-reference"`
	Name          string    `form:"name"`
	Family        string    `form:"family"`
	Sample        string    `form:"sample"`
}

func (form testPreviewForm) tests(c echo.Context) (tests []authoring.NewTest, err error) {
	for i := range min(int(form.Count), problem.MaxTests) {
		row, err := bindRow[previewedTestRow](c, strconv.Itoa(i))
		if err != nil {
			return nil, err
		}
		if row.Hash != "" {
			tests = append(tests, authoring.NewTest{
				Hash: row.Hash, AnswerHash: row.AnswerHash, FromReference: row.FromReference != "", Name: row.Name, Family: row.Family,
				Sample: row.Sample != "", Group: form.Group, CheckedOn: int(form.Version),
			})
		}
	}
	return tests, nil
}

func (s *Server) saveTests(c echo.Context, form testPreviewForm) error {
	tests, err := form.tests(c)
	if err != nil {
		return err
	}
	added, err := s.app.Authoring.SaveTests(ctxOf(c), actorOf(c), c.Param("problem"), tests)
	return redirectOnSuccess(c, err, problemPath(c, fmt.Sprintf("/tests?done=added&count=%d", len(added))))
}

// testPreviewPage shows a preview that was not saved, with the answers that the problem gives now.
func (s *Server) testPreviewPage(c echo.Context, form testPreviewForm) error {
	// The page is also built to check whether the form is stale, and that needs no answers.
	if !sentFormOf(c).again {
		return s.addTestsPage(c)
	}
	tests, err := form.tests(c)
	if err != nil {
		return err
	}
	preview, err := s.app.Authoring.PreviewAgain(ctxOf(c), actorOf(c), c.Param("problem"), tests)
	if err != nil {
		return showAgainIfRefused(c, err, s.addTestsPage)
	}
	return s.showTestPreview(c, &preview)
}
