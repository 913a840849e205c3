package web

import (
	"errors"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/problemset"
	"judge/internal/core/queue"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/service/authoring"
	"judge/internal/service/submission"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

type apiProblem struct {
	ID        string         `json:"id"`
	Title     string         `json:"title"`
	Version   int            `json:"version"`
	Limits    problem.Limits `json:"limits"`
	Languages []string       `json:"languages"`
	// Assignments is given only for a problem that is in several, since only then is there a choice.
	Assignments []apiAssignment `json:"assignments,omitempty"`
}

type apiAssignment struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

func assignmentChoices(p problemset.View) (choices []apiAssignment) {
	if assignments := p.Assignments(); len(assignments) > 1 {
		for _, a := range assignments {
			choices = append(choices, apiAssignment{ID: a.ID, Title: a.Title})
		}
	}
	return choices
}

type apiProblemList struct {
	Problems []apiProblem `json:"problems"`
}

func (s *Server) apiProblems(c echo.Context) error {
	problems, err := s.app.Problems.List(ctxOf(c), actorOf(c))
	if err != nil {
		return err
	}
	list := apiProblemList{Problems: []apiProblem{}}
	for _, listed := range problems {
		p, err := s.app.Problems.Find(ctxOf(c), actorOf(c), listed.ID)
		if err != nil {
			return err
		}
		list.Problems = append(list.Problems, apiProblem{
			ID: p.ID, Title: localeOf(c).Text(p.Name()), Version: p.Version, Limits: p.Limits, Languages: p.Languages(s.app.Languages()).IDs(),
			Assignments: assignmentChoices(p),
		})
	}
	return c.JSON(http.StatusOK, list)
}

type apiAccepted struct {
	ID string `json:"id"`
	// Notices say which of the files were left out.
	Notices []string `json:"notices,omitempty"`
}

func missingField(name string) error { return message.New("api.missing-field", "Name", name) }

type apiSubmitForm struct {
	ProblemID    string `form:"problem"`
	AssignmentID string `form:"assignment"`
	Language     string `form:"language"`
	// Text is the source, if the field was sent as text and not as a file.
	Text *textarea `form:"file"`
}

func (s *Server) apiSubmit(c echo.Context, form apiSubmitForm) error {
	if form.ProblemID == "" {
		return missingField("problem")
	}
	if len(fileHeaders(c, "file")) == 0 && form.Text == nil {
		return missingField("file")
	}
	source, notices, err := s.uploadedSource(c, form.Language)
	if err != nil {
		return err
	}
	if len(source.Files) == 0 {
		source = program.SingleFile("", form.Language, []byte(form.Text.text()))
	}
	if form.ProblemID, err = s.app.Courses.ProblemID(ctxOf(c), actorOf(c), form.ProblemID); err != nil {
		return err
	}
	id, err := s.app.Submissions.Submit(ctxOf(c), actorOf(c), form.ProblemID, form.AssignmentID, source)
	if errors.Is(err, store.ErrNotFound) {
		return &httpError{http.StatusNotFound, message.New("api.unknown-problem")}
	} else if err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderLocation, "/api/v1/submissions/"+id)
	return c.JSON(http.StatusAccepted, apiAccepted{ID: id, Notices: localeOf(c).Texts(notices)})
}

// apiOutline is what a list and a single submission both give.
type apiOutline struct {
	ID         string    `json:"id"`
	Problem    string    `json:"problem"`
	User       string    `json:"user"`
	ReceivedAt time.Time `json:"received_at"`
	Version    int       `json:"problem_version"`
	Stale      bool      `json:"stale,omitempty"`
	// Assignment is given only for a problem that is in several.
	Assignment *apiAssignment `json:"assignment,omitempty"`
}

func outlineOf(s store.Submission) apiOutline {
	outline := apiOutline{ID: s.ID, Problem: s.ProblemID, User: s.UserName, ReceivedAt: s.ReceivedAt, Version: s.Grading.Version, Stale: s.Stale}
	if s.AssignmentTitle != "" {
		outline.Assignment = &apiAssignment{ID: s.AssignmentID, Title: s.AssignmentTitle}
	}
	return outline
}

type apiSubmission struct {
	apiOutline
	Status      queue.Status `json:"status"`
	Place       int          `json:"queue_place,omitempty"`
	WaitSeconds int          `json:"estimated_wait_seconds,omitempty"`
	WaitMayGrow bool         `json:"wait_may_grow,omitempty"`
	Explaining  bool         `json:"explaining"`
	UnitTested  bool         `json:"unit_tested,omitempty"`
	report.Public
}

func (s *Server) apiSubmission(c echo.Context) error {
	v, err := s.app.Submissions.Find(ctxOf(c), actorOf(c), c.Param("submission"), 0)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, apiSubmission{
		apiOutline: outlineOf(v.Submission), Status: v.Status, Place: v.Place, WaitSeconds: int(v.Wait.Seconds()), WaitMayGrow: v.MayGrow,
		Explaining: v.Explaining,
		UnitTested: v.Problem.Manifest.Lab.UnitTests != nil, Public: v.Report.Public(localeOf(c), v.Explanation),
	})
}

type apiListed struct {
	apiOutline
	Language string          `json:"language"`
	Verdict  problem.Verdict `json:"verdict,omitempty"`
	Score    *float64        `json:"score,omitempty"`
}

type apiSubmissionList struct {
	Submissions []apiListed `json:"submissions"`
	// Next is the before parameter of the next page.
	Next string `json:"next,omitempty"`
}

func (s *Server) apiSubmissions(c echo.Context, query submissionsQuery) (err error) {
	filter := query.filter()
	if filter.Limit < 0 || filter.Limit > submission.MaxPageSize {
		return message.New("api.bad-limit", "Max", submission.MaxPageSize)
	}
	// The API names a user by sign-in name, where the pages use the account's id.
	filter.UserID, filter.UserName = "", query.User
	if actorOf(c).SeesAll() {
		section, err := s.sectionFilterOf(c)
		if errors.Is(err, store.ErrNotFound) {
			return &httpError{http.StatusNotFound, message.New("section.unknown")}
		} else if err != nil {
			return err
		}
		filter.SectionID = section.Chosen
	}
	if filter.ProblemID, err = s.app.Courses.ProblemID(ctxOf(c), actorOf(c), filter.ProblemID); err != nil {
		return err
	}
	page, next, err := s.app.Submissions.List(ctxOf(c), actorOf(c), filter)
	if err != nil {
		return err
	}
	list := apiSubmissionList{Submissions: []apiListed{}, Next: next}
	for _, submission := range page {
		listed := apiListed{apiOutline: outlineOf(submission), Language: submission.Language, Verdict: submission.Grading.Verdict}
		if listed.Verdict != "" && listed.Verdict != problem.JudgeError {
			listed.Score = &submission.Grading.Score
		}
		list.Submissions = append(list.Submissions, listed)
	}
	return c.JSON(http.StatusOK, list)
}

type apiTest struct {
	Name    string   `json:"name"`
	Answer  string   `json:"answer"`
	Notices []string `json:"notices,omitempty"`
}

type apiTestForm struct {
	// Input and Answer are empty if they were sent as files.
	Input  string   `form:"input"`
	Answer string   `form:"answer"`
	Name   string   `form:"name"`
	Group  string   `form:"group"`
	Sample checkbox `form:"sample"`
}

// uploadOrText returns a field that was sent as a file or as text, and nil for one that was not sent.
func uploadOrText(c echo.Context, name, text string) *bundle.Upload {
	switch files := uploads(c, name); {
	case len(files) > 0:
		return &files[0]
	case text != "":
		return new(bundle.TextUpload(name, text))
	default:
		return nil
	}
}

func (s *Server) apiAddTest(c echo.Context, form apiTestForm) error {
	input, answer := uploadOrText(c, "input", form.Input), uploadOrText(c, "answer", form.Answer)
	if input == nil {
		return missingField("input")
	}
	test := authoring.NewTest{Name: form.Name, Sample: bool(form.Sample), Group: form.Group}
	problemID, err := s.app.Courses.ProblemID(ctxOf(c), actorOf(c), c.Param("problem"))
	if err != nil {
		return err
	}
	added, err := s.app.Authoring.AddTest(ctxOf(c), actorOf(c), problemID, test, *input, answer)
	if err != nil {
		return err
	}
	status := http.StatusCreated
	if added.Existed {
		status = http.StatusOK
	}
	return c.JSON(status, apiTest{Name: added.Name, Answer: added.Answer.Text, Notices: localeOf(c).Texts(added.Notices)})
}
