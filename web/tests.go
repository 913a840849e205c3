package web

import (
	"cmp"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/service/authoring"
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

// basedOn is the version that a form was made from. A form that does not say matches none.
func basedOn(c echo.Context) int { return cmp.Or(whole(c.FormValue("version")), -1) }

func (s *Server) editTests(c echo.Context) error {
	var edits []authoring.TestEdit
	for number := 1; number <= min(whole(c.FormValue("count")), problem.MaxTests); number++ {
		field := indexed(c, number)
		edit := authoring.TestEdit{
			Number: number, Name: field("name"), Note: field("note"), Group: field("group"),
			Sample: field("sample") != "", Retire: field("retire") != "", Position: decimal(field("position")),
		}
		if field("position") == "" {
			edit.Position = float64(number)
		}
		edits = append(edits, edit)
	}
	err := s.app.Authoring.EditTests(ctxOf(c), actorOf(c), c.Param("problem"), basedOn(c), edits)
	return then(c, err, problemPath(c, "/tests?done=saved"))
}

func (s *Server) downloadTests(c echo.Context) error {
	suite, err := s.app.Authoring.Suite(ctxOf(c), actorOf(c), c.Param("problem"))
	if err != nil {
		return err
	}
	return s.app.Authoring.WriteTests(suite, download(c, suite.Problem.ID+"-tests.zip", "application/zip"))
}

func (s *Server) testOf(c echo.Context) (authoring.TestView, error) {
	return s.app.Authoring.Test(ctxOf(c), actorOf(c), c.Param("problem"), whole(c.QueryParam("version")), whole(c.Param("number")))
}

func (s *Server) testPage(c echo.Context) error {
	test, err := s.testOf(c)
	return render(s, c, "test", test, err)
}

func (s *Server) downloadTest(c echo.Context) error {
	test, err := s.testOf(c)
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
}

func (s *Server) settingsPage(c echo.Context) error {
	p, err := s.problemOf(c)
	if err != nil {
		return err
	}
	untried, err := s.app.Audits.LimitsUntried(ctxOf(c), actorOf(c), p.ID)
	groups := append(append([]problem.Group{}, p.Groups...), make([]problem.Group, blankGroupRows)...)
	return render(s, c, "settings", settingsView{Problem: p, Groups: groups, Feedbacks: problem.Feedbacks(), LimitsUntried: untried}, err)
}

func (s *Server) saveSettings(c echo.Context) error {
	settings := authoring.Settings{
		Hidden: checked(c, "hidden"), DropScoring: checked(c, "drop-scoring"),
		Ask: c.Request().Form.Has(idField), Agreed: c.FormValue("agreed"),
		Feedback: problem.Feedback(c.FormValue("feedback")),
		Limits: problem.Limits{
			CPUMillis: int(math.Round(decimal(c.FormValue("seconds")) * 1000)), MemoryMiB: whole(c.FormValue("memory")), OutputMiB: whole(c.FormValue("output")),
			Flat: checked(c, "flat"),
		},
	}
	for row := range authoring.MaxGroups + blankGroupRows {
		field := indexed(c, row)
		settings.Groups = append(settings.Groups, authoring.GroupEdit{Was: field("was"), Group: problem.Group{Name: field("group"), Points: decimal(field("points"))}})
	}
	err := s.app.Authoring.SaveSettings(ctxOf(c), actorOf(c), c.Param("problem"), basedOn(c), settings)
	return then(c, err, problemPath(c, "/settings?done=saved"))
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
