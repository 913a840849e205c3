package web

import (
	"fmt"
	"math/rand/v2"
	"net/http"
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

// maxOpenPreviews is the most tests whose pictures a draft shows without being asked.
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

// Few reports whether the draft is small enough to show whole.
func (v addTestsView) Few() bool { return len(v.Preview.Tests) <= maxOpenPreviews }

func (s *Server) showDraft(c echo.Context, draft *authoring.TestPreview) (err error) {
	v := addTestsView{Preview: draft, Seed: rand.Uint32N(1e9)}
	if draft != nil {
		v.Problem = draft.Problem
	} else if v.Problem, err = s.problemOf(c); err != nil {
		return err
	}
	if from := c.QueryParam("from"); from != "" {
		var submission submission.View
		submission, err = s.app.Submissions.Find(ctxOf(c), actorOf(c), from, 0)
		if found := shownCounterexample(submission); found != nil {
			v.Input = found.Input
		}
	}
	return render(s, c, "add-tests", v, err)
}

func (s *Server) addTestsPage(c echo.Context) error { return s.showDraft(c, nil) }

func (s *Server) draftTests(c echo.Context) error {
	draft, err := s.draftOf(c)
	if err != nil {
		return err
	}
	uploadIsKept(c, "files")
	page := func(c echo.Context) error { return s.showDraft(c, &draft) }
	if draft.Refused() > 0 {
		return orAgain(c, message.New("tests.batch-refused", "Count", draft.Refused()), page)
	}
	return showAgain(c, http.StatusOK, message.Message{}, page)
}

func (s *Server) draftOf(c echo.Context) (authoring.TestPreview, error) {
	if c.FormValue("how") == "generate" {
		seed, err := strconv.ParseUint(strings.TrimSpace(c.FormValue("seed")), 10, 64)
		if err != nil {
			return authoring.TestPreview{}, message.New("generate.bad-seed")
		}
		return s.app.Authoring.PreviewGenerated(ctxOf(c), actorOf(c), c.Param("problem"), c.FormValue("family"), seed, whole(c.FormValue("size")))
	}
	files := uploads(c, "files")
	if input, answer := typedLines(c, "input"), typedLines(c, "answer"); strings.TrimSpace(input) != "" {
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

// previewedTests reads the rows of a preview's form.
func previewedTests(c echo.Context) (tests []authoring.NewTest) {
	for row := range min(whole(c.FormValue("count")), problem.MaxTests) {
		if field := indexed(c, row); field("hash") != "" {
			tests = append(tests, authoring.NewTest{
				Hash: blob.Hash(field("hash")), AnswerHash: blob.Hash(field("answer-hash")), FromReference: field("from-reference") != "",
				Name: field("name"), Family: field("family"), Sample: field("sample") != "", Group: c.FormValue("group"), CheckedOn: whole(c.FormValue("version")),
			})
		}
	}
	return tests
}

func (s *Server) saveTests(c echo.Context) error {
	added, err := s.app.Authoring.SaveTests(ctxOf(c), actorOf(c), c.Param("problem"), previewedTests(c))
	return then(c, err, problemPath(c, fmt.Sprintf("/tests?done=added&count=%d", len(added))))
}

// redraftPage shows a preview that was not saved, with the answers that the problem gives now.
func (s *Server) redraftPage(c echo.Context) error {
	// Checking the form's state needs no answers.
	if !sentFormOf(c).again {
		return s.addTestsPage(c)
	}
	draft, err := s.app.Authoring.PreviewAgain(ctxOf(c), actorOf(c), c.Param("problem"), previewedTests(c))
	if err != nil {
		return orAgain(c, err, s.addTestsPage)
	}
	return s.showDraft(c, &draft)
}
