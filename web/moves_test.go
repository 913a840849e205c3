package web

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/value/job"
	"judge/internal/value/marking"
	"judge/internal/value/report"
)

// markedClass has an assignment of 60 + 40 points, with 15% off for a late day. One student was on time (100), one late
// (85), one extended (100), and one has an override of 32.5 on the second problem.
type markedClass struct {
	*room
	now      time.Time
	page     string
	students map[string]visitor
}

func newMarkedClass(t *testing.T) *markedClass {
	due := time.Date(2027, 3, 10, 23, 59, 0, 0, time.UTC)
	c := &markedClass{now: due.Add(-time.Hour), students: map[string]visitor{}}
	judge, ctx := apptest.Start(t, app.Config{Now: func() time.Time { return c.now }}), t.Context()
	c.room = (&room{Judge: judge, t: t, stranger: visitor{server: apptest.Must(New(judge.App, Config{}))}}).withTeacher()
	id := apptest.Must(c.Courses.SaveAssignment(ctx, access.Operator, store.Assignment{
		Title: "Homework", Problems: []store.AssignedProblem{{ProblemID: "expansion", Points: 60}, {ProblemID: judge.EchoProblem("Echo"), Points: 40}},
		DeadlinePolicy: marking.DeadlinePolicy{Opens: due.AddDate(0, 0, -7), Due: due, Closes: due.AddDate(0, 0, 3), PenaltyPercent: 15},
	}))
	c.page = "/assignments/" + id
	for _, name := range []string{"punctual", "late", "extended", "overridden"} {
		c.students[name] = visitor{c.stranger.server, c.User(name, store.Student)}
	}
	c.must(c.Courses.Extend(ctx, access.Operator, id, c.students["extended"].who.ID, due.AddDate(0, 0, 1)))
	c.must(c.Gradebook.SetOverride(ctx, access.Operator, store.MarkKey{UserID: c.students["overridden"].who.ID, ProblemID: "echo"}, new(32.5), "oral exam", false))
	for _, name := range []string{"punctual", "late", "extended"} {
		for _, problem := range []string{"expansion", "echo"} {
			c.handIn(name, problem)
			finishNext(t, judge, false, job.Result{Report: report.Report{Verdict: "AC", Score: 100}})
		}
		c.now = due.Add(time.Hour)
	}
	return c
}

func (c *markedClass) handIn(name, problemID string) {
	apptest.Must(c.Submissions.Submit(c.t.Context(), c.students[name].who.Actor, problemID, "", anySource))
}

// expectPreview sends a form, and compares who it would take from what to what.
func (c *markedClass) expectPreview(form tab, want string) reply {
	c.t.Helper()
	before, page := rowsIn(c.Dir), form.submit().expect(c.t, http.StatusConflict, "Nothing has been saved")
	var moves []string
	for _, row := range elementsIn(apptest.Must(html.Parse(strings.NewReader(page.body))), "tr")[1:] {
		cells := elementsIn(row, "td")
		moves = append(moves, fmt.Sprintf("%s %s → %s", attributeOr(row, "data-user", ""), strings.Fields(wordsIn(cells[0]))[0], strings.Fields(wordsIn(cells[1]))[0]))
	}
	if got := strings.Join(moves, ", "); got != want {
		c.t.Errorf("the preview has\n%s\nwant\n%s", got, want)
	}
	if tables := before.changedTables(rowsIn(c.Dir)); len(tables) > 0 {
		c.t.Errorf("the preview changed the tables %v", tables)
	}
	return page
}

func TestEditsThatMovePointsShowHow(t *testing.T) {
	t.Parallel()
	c := newMarkedClass(t)
	edit, extension := c.teacher.open(t, c.page), c.form(c.page, c.page+"/extensions").with("user", c.students["extended"].who.ID)
	c.expectPreview(extension, "extended 100 → 85")
	c.expectPreview(edit.with("problem-echo", ""), "extended 100 → 60, late 85 → 51, overridden 32.5 → 0, punctual 100 → 60")
	c.expectPreview(edit.with("points-echo", "20"), "extended 100 → 80, late 85 → 68, overridden 32.5 → 16.25, punctual 100 → 80")
	c.expectPreview(edit.with("penalty", "0"), "late 85 → 100")
	c.expectPreview(c.form(c.page, c.page+"/delete").with("sure", "on"), "extended 100 → 0, late 85 → 0, overridden 32.5 → 0, punctual 100 → 0")
	c.expectPreview(c.teacher.open(t, "/people/"+c.students["late"].who.ID).with("active", ""), "late 85 → out")
	edit.with("title", "Renamed", "attempts", "5").submit().expect(t, http.StatusSeeOther)
}

func TestAPreviewCountsWorkThatStillWaits(t *testing.T) {
	t.Parallel()
	c := newMarkedClass(t)
	c.now = c.now.AddDate(0, 0, -3)
	c.handIn("overridden", "expansion")
	c.expectPreview(c.teacher.open(t, c.page).with("opens", "2027-03-09T00:00"), "overridden 32.5…92.5 → 32.5")
}

func TestAPreviewIsAgreedToOnceAndOnlyAsItWasShown(t *testing.T) {
	t.Parallel()
	c := newMarkedClass(t)
	form := c.teacher.open(t, c.page).with("penalty", "50", "title", "Two <lines>")
	shown := c.teacher.formsIn(c.expectPreview(form, "late 85 → 50"), c.page)
	agree, back := shown[0], shown[1]
	c.teacher.formIn(t, back.submit().expect(t, http.StatusOK), c.page).expectField(t, "title", "Two <lines>")

	c.handIn("overridden", "expansion")
	again := c.expectPreview(agree, "late 85 → 50, overridden 32.5…83.5 → 32.5…62.5").expect(t, http.StatusConflict, "since you saw this list")
	agree = c.teacher.formIn(t, again, c.page)
	signedOut := agree
	signedOut.visitor = c.stranger
	signedOut.submit().expect(t, http.StatusUnauthorized)
	for range 2 {
		agree.submit().expect(t, http.StatusSeeOther)
	}
	if log := c.teacher.get("/log").body; strings.Count(log, "late 85 → 50") != 1 {
		t.Errorf("the log does not have the move once:\n%s", log)
	}
}

func TestAnOvertakenPreviewCanBeAgreedToRegardless(t *testing.T) {
	t.Parallel()
	c := newMarkedClass(t)
	first := c.expectPreview(c.teacher.open(t, c.page).with("penalty", "50"), "late 85 → 50")
	first.lacks(t, regardlessField)
	c.handIn("overridden", "expansion")
	second := c.teacher.formIn(t, first, c.page).submit().expect(t, http.StatusConflict, regardlessField)
	finishNext(t, c.Judge, false, job.Result{Report: report.Report{Verdict: "AC", Score: 100}})
	c.teacher.formIn(t, second, c.page).with(regardlessField, "1").submit().expect(t, http.StatusSeeOther)
	c.teacher.get("/log").expect(t, http.StatusOK, "overridden 83.5 → 62.5")
}

func TestAScriptMustConfirmOnlyWhatMakesWorkWorthLess(t *testing.T) {
	t.Parallel()
	c := newMarkedClass(t)
	script := c.teacher.open(t, c.page).without(idField, basisField)
	script.with("points-expansion", "30").submit().expect(t, http.StatusSeeOther)
	c.homework()
	for _, lowering := range [][]string{{"penalty", "15.4"}, {"points-echo", "0"}, {"problem-expansion", ""}} {
		script.with("points-expansion", "30").with(lowering...).submit().expect(t, http.StatusUnprocessableEntity, "nothing was saved")
	}
	script.with("penalty", "50", "confirmed", "on").submit().expect(t, http.StatusSeeOther)
}

func TestAHiddenProblemKeepsItsPointsAndStaysHidden(t *testing.T) {
	t.Parallel()
	c := newMarkedClass(t)
	c.save("/problems/echo/settings", "hidden", "on")
	c.save(c.page, "title", "Renamed")
	c.students["punctual"].get("/").expect(t, http.StatusOK, "100 of 100", "not shown now").lacks(t, "Echo", "echo")
	c.teacher.get("/api/v1/gradebook").expect(t, http.StatusOK, `"possible":100`, `"user":"punctual","total":100`)
}

func TestADraftWithNoTestsCannotBeAssigned(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	r.save("/new-problem", "title", "Empty")
	r.teacher.open(t, "/assignments/new").with("title", "Week 1", "problem-empty", "on").submit().expect(t, http.StatusUnprocessableEntity, "“Empty” has no tests")
}

func TestAStudentSeesAnOverrideOfPractice(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	student := visitor{r.stranger.server, r.User("student", store.Student)}
	page := "/gradebook/" + student.who.ID + "/expansion"
	r.form(page, page).with("points", "80", "reason", "shown at the board").submit().expect(t, http.StatusSeeOther)
	student.get("/").expect(t, http.StatusOK, "80 / 100", "shown at the board")
}

func TestNoCutOffIsLeftBehindByAnEarlierDeadline(t *testing.T) {
	t.Parallel()
	c := newMarkedClass(t)
	c.teacher.open(t, "/assignments/new").expectField(t, "closes", "")
	asked := c.teacher.open(t, c.page).with("due", "2027-03-10T23:58").submit().expect(t, http.StatusUnprocessableEntity, "until 2027-03-13 23:59")
	c.teacher.formIn(t, asked, c.page).with("keep-cut-off", "on").submit().expect(t, http.StatusSeeOther)
}

func TestASectionsOwnDatesMoveOnlyItsStudents(t *testing.T) {
	t.Parallel()
	c := newMarkedClass(t)
	section := apptest.Must(c.Courses.SaveSection(t.Context(), access.Operator, "", "Evening"))
	c.save(c.page, "due-"+section, "2027-03-12T18:00")
	c.teacher.open(t, c.page).expectField(t, "closes-"+section, "")
	c.teacher.open(t, c.page).with("opens-"+section, "2027-03-13T00:00").submit().expect(t, http.StatusUnprocessableEntity, "Evening")
	person := "/people/" + c.students["late"].who.ID
	c.teacher.formIn(t, c.expectPreview(c.teacher.open(t, person).with("section", section), "late 85 → 100"), person).submit().expect(t, http.StatusSeeOther)
	c.students["late"].get("/").expect(t, http.StatusOK, "Mar 12, 2027, 18:00", "Mar 15, 2027, 18:00").lacks(t, "extended")
	c.students["punctual"].get("/").lacks(t, "Mar 12, 2027, 18:00")
	deletion := "/people/sections/" + section
	c.expectPreview(c.form(deletion, deletion+"/delete"), "late 100 → 85")
}
