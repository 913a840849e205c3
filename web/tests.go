package web

import (
	"cmp"
	"html/template"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/service/authoring"
	"judge/internal/service/sharing"
	"judge/internal/value/problem"
)

// blankGroupRows is how many groups can be added in one go.
const blankGroupRows = 3

type testsView struct {
	authoring.Suite
	Rejudges []store.Batch
}

func (s *Server) testsPage(c echo.Context) (err error) {
	var v testsView
	if v.Suite, err = s.app.Authoring.Suite(ctxOf(c), actorOf(c), c.Param("problem")); err == nil {
		v.Rejudges, err = s.app.Rejudges.Undecided(ctxOf(c), actorOf(c), c.Param("problem"))
	}
	return render(s, c, "tests", v, err)
}

// basedOn returns the version of the problem that a form was made from. If the form names none, no version matches.
func basedOn(version wholeNumber) int { return int(cmp.Or(version, notANumber)) }

type testsForm struct {
	Version wholeNumber `form:"version"`
	Count   wholeNumber `form:"count"`
}

// testRow is keyed by the test's number.
type testRow struct {
	Position decimalNumber `form:"position"`
	Name     string        `form:"name"`
	Note     string        `form:"note"`
	Group    string        `form:"group"`
	Sample   checkbox      `form:"sample"`
	Retire   checkbox      `form:"retire"`
}

func (s *Server) editTests(c echo.Context, form testsForm) error {
	var edits []authoring.TestEdit
	for number := 1; number <= min(int(form.Count), problem.MaxTests); number++ {
		row, err := bindRow[testRow](c, strconv.Itoa(number))
		if err != nil {
			return err
		}
		edits = append(edits, authoring.TestEdit{
			Number: number, Name: row.Name, Note: row.Note, Group: row.Group,
			Sample: bool(row.Sample), Retire: bool(row.Retire), Position: row.Position.or(float64(number)),
		})
	}
	err := s.app.Authoring.EditTests(ctxOf(c), actorOf(c), c.Param("problem"), basedOn(form.Version), edits)
	return redirectOnSuccess(c, err, problemPath(c, "/tests?done=saved"))
}

func (s *Server) downloadTests(c echo.Context) error {
	suite, err := s.app.Authoring.Suite(ctxOf(c), actorOf(c), c.Param("problem"))
	if err != nil {
		return err
	}
	return s.app.Authoring.WriteTests(suite, download(c, suite.Problem.ID+"-tests.zip", "application/zip"))
}

type testQuery struct {
	Number  wholeNumber `param:"number"`
	Version wholeNumber `query:"version"`
}

func (s *Server) testOf(c echo.Context, query testQuery) (authoring.TestView, error) {
	return s.app.Authoring.Test(ctxOf(c), actorOf(c), c.Param("problem"), int(query.Version), int(query.Number))
}

func (s *Server) testPage(c echo.Context, query testQuery) error {
	test, err := s.testOf(c, query)
	return render(s, c, "test", test, err)
}

func (s *Server) downloadTest(c echo.Context, query testQuery) error {
	test, err := s.testOf(c, query)
	if err != nil {
		return err
	}
	extension := c.Param("file")
	if extension != "in" && extension != "ans" {
		return store.ErrNotFound
	}
	file, err := s.app.Authoring.OpenTest(test, extension == "ans")
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(download(c, test.Test.Name+"."+extension, echo.MIMEOctetStream), file)
	return err
}

type settingsView struct {
	Problem   problemset.View
	Groups    []problem.Group
	Feedbacks []problem.Feedback
	// LimitsUntried warns that the reference may not fit the limits.
	LimitsUntried bool
	// Loans is zero for a problem that the course has borrowed.
	Loans sharing.Loans
}

func (s *Server) settingsPage(c echo.Context) error {
	p, err := s.problemOf(c)
	if err != nil {
		return err
	}
	v := settingsView{Problem: p, Groups: slices.Concat(p.Groups, make([]problem.Group, blankGroupRows)), Feedbacks: problem.Feedbacks()}
	if p.Owned {
		if v.LimitsUntried, err = s.app.Audits.LimitsUntried(ctxOf(c), actorOf(c), p.ID); err == nil {
			v.Loans, err = s.app.Sharing.Loans(ctxOf(c), actorOf(c), p.ID)
		}
	}
	return render(s, c, "settings", v, err)
}

type settingsForm struct {
	Version     wholeNumber      `form:"version"`
	Hidden      checkbox         `form:"hidden"`
	Seconds     decimalNumber    `form:"seconds"`
	MemoryMiB   wholeNumber      `form:"memory"`
	OutputMiB   wholeNumber      `form:"output"`
	Flat        checkbox         `form:"flat"`
	Feedback    problem.Feedback `form:"feedback"`
	DropScoring checkbox         `form:"drop-scoring"`
	Agreed      string           `form:"agreed"`
	// Borrowed marks the short form of a problem that another course owns.
	Borrowed checkbox `form:"borrowed"`
	// FormID is nil for a script, which cannot be asked to confirm a change.
	FormID *string `form:"_form"`
}

// groupRow is keyed by its index. Was is the group's name before the edit.
type groupRow struct {
	Was    string        `form:"was"`
	Name   string        `form:"group"`
	Points decimalNumber `form:"points"`
}

func (s *Server) saveSettings(c echo.Context, form settingsForm) error {
	if form.Borrowed {
		err := s.app.Authoring.SaveAudience(ctxOf(c), actorOf(c), c.Param("problem"), bool(form.Hidden), form.Feedback)
		return redirectOnSuccess(c, err, problemPath(c, "/settings?done=saved"))
	}
	settings := authoring.Settings{
		Hidden: bool(form.Hidden), DropScoring: bool(form.DropScoring), Ask: form.FormID != nil, Agreed: form.Agreed, Feedback: form.Feedback,
		Limits: problem.Limits{
			CPUMillis: int(math.Round(form.Seconds.or(0) * 1000)), MemoryMiB: int(form.MemoryMiB), OutputMiB: int(form.OutputMiB), Flat: bool(form.Flat),
		},
	}
	for i := range authoring.MaxGroups + blankGroupRows {
		row, err := bindRow[groupRow](c, strconv.Itoa(i))
		if err != nil {
			return err
		}
		settings.Groups = append(settings.Groups, authoring.GroupEdit{Was: row.Was, Group: problem.Group{Name: row.Name, Points: row.Points.or(0)}})
	}
	err := s.app.Authoring.SaveSettings(ctxOf(c), actorOf(c), c.Param("problem"), basedOn(form.Version), settings)
	return redirectOnSuccess(c, err, problemPath(c, "/settings?done=saved"))
}

// groupOptions are the options of a list of groups. They are made here, since a template is slow at 5,000 such lists.
// If the chosen group is gone, an empty option is selected, so that no other is chosen by default.
func groupOptions(groups []problem.Group, chosen string) template.HTML {
	var options strings.Builder
	if !slices.ContainsFunc(groups, func(g problem.Group) bool { return g.Name == chosen }) {
		options.WriteString(`<option value="" selected>—</option>`)
	}
	for _, group := range groups {
		name, selected := template.HTMLEscapeString(group.Name), ""
		if group.Name == chosen {
			selected = " selected"
		}
		options.WriteString(`<option value="` + name + `"` + selected + `>` + name + `</option>`)
	}
	return template.HTML(options.String())
}
