package web

import (
	"archive/zip"
	"encoding/csv"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/core/store"
)

// campus is two courses in one browser. Their problems ask for the input to be printed again.
type campus struct {
	*browser
	judge *apptest.Judge
	now   *atomic.Int64
	// people are by sign-in name. The colleague teaches the second course.
	people map[string]apptest.Account
	// exam and homework are assignments' ids.
	exam, homework string
}

const (
	echoProgram  = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }\n"
	wrongProgram = "int main(void) {}\n"
)

// at sets the clock to a time in March 2027, such as "08T09:00".
func (c *campus) at(when string) {
	c.now.Store(apptest.Must(time.Parse(localTimeLayout, "2027-03-"+when)).Unix())
}

func (c *campus) as(name, address string) {
	c.t.Helper()
	c.become(c.people[name])
	c.visit(address)
}

func (c *campus) handIn(name, address, source, verdict string) {
	c.t.Helper()
	c.as(name, address)
	c.submitFile("main.c", []byte(source))
	c.wait("#verdict[data-status=done][data-verdict=" + verdict + "]")
}

func (c *campus) choose(selector, text string) {
	c.t.Helper()
	c.wait(selector)
	c.eval(fmt.Sprintf("(e => e.value = [...e.options].find(o => o.text.includes(%q)).value)(document.querySelector(%q))", text, selector))
}

// saveAssignment sends the form, and gives the assignment's id.
func (c *campus) saveAssignment() string {
	c.follow("#assignment button.primary")
	c.expect(".alert", "Saved")
	return c.eval("location.pathname.split('/')[2]")
}

func (c *campus) prepareTheFirstCourse() {
	c.as("teacher", "/people")
	c.fill("[name=course]", "Algorithms")
	c.follow("form[action='/course'] button")
	c.visit("/roster")
	c.upload("#file [name=file]", "roster.csv", []byte("Username,Section\nann,Morning\nbo,Morning\ncy,Evening\ndi,Evening\n"))
	c.follow("#file button")
	c.click("[name=close]")
	c.follow("[name=apply]")
	evening := apptest.Must(c.judge.Courses.Sections(c.t.Context(), access.Operator))[0].ID

	c.visit("/assignments/new")
	c.click("#section-dates summary")
	c.click("[name=problem-echo]")
	c.fill("[name=title]", "Homework", "[name=opens]", "2027-03-01T09:00", "[name=due]", "2027-03-03T23:59", "[name=closes]", "2027-03-06T23:59",
		"[name=penalty]", "10", "[name=points-echo]", "50", "[name=due-"+evening+"]", "2027-03-04T23:59")
	c.homework = c.saveAssignment()

	c.visit("/assignments/new")
	for _, control := range []string{"#section-dates summary", "#timed", "[name=problem-again]"} {
		c.click(control)
	}
	c.fill("[name=title]", "Midterm", "[name=opens]", "2027-03-08T09:00", "[name=due]", "2027-03-08T11:00", "[name=points-again]", "30",
		"[name=opens-"+evening+"]", "2027-03-08T18:00", "[name=due-"+evening+"]", "2027-03-08T20:00",
		"[name=minutes]", "60", "[name=code]", "maple", "[name=addresses]", "127.0.0.0/8", "[name=ranking]", "points")
	c.exam = c.saveAssignment()
	c.lookInBothLanguages("assignment-exam")
	c.follow("#to-room")
	c.choose("#extra-time [name=user]", "bo")
	c.fill("#extra-time [name=minutes]", "30")
	c.follow("#extra-time button")
}

// shareWithTheSecondCourse has ann attend both courses.
func (c *campus) shareWithTheSecondCourse() {
	c.as("colleague", "/courses/new")
	c.fill("[name=course]", "Biology")
	c.follow("main button.primary")
	join := c.text("#join-link")
	c.as("teacher", "/problems/echo/settings")
	c.fill("[name=colleague]", "colleague")
	c.follow("form[action$='/offer'] button")
	c.as("colleague", "/offers?course=2")
	c.follow(".offers button.primary")
	c.visit("/assignments/new?course=2")
	c.click("[name=problem-echo]")
	c.fill("[name=title]", "Lab", "[name=due]", "2027-03-20T23:59", "[name=points-echo]", "7")
	c.saveAssignment()
	c.as("ann", join)
	c.follow("main button.primary")
}

func (c *campus) start(name, remaining string) {
	c.t.Helper()
	c.as(name, "/?course=1")
	c.follow("#to-exam")
	c.fill("#start [name=code]", "Maple")
	c.follow("#start button")
	c.wait("#exam-bar[data-state]")
	c.expect("#countdown", remaining)
}

func (c *campus) sitTheExam() {
	c.at("08T09:00")
	c.as("ann", "/?course=1")
	c.lookInBothLanguages("home-exam")
	c.follow("#to-exam")
	c.lookInBothLanguages("exam-start")
	c.start("ann", "left")
	c.lookInBothLanguages("home-sitting")
	c.start("bo", "1:")
	for name, closed := range map[string]string{"ann": "/problems/echo", "cy": "/problems/again"} {
		visitor{c.server, c.people[name]}.get(closed).expect(c.t, http.StatusNotFound)
	}
	c.handIn("ann", "/problems/again", wrongProgram, "WA")
	c.expect("#held", "20:00")
	c.look("workspace-exam")

	// The student's page learns of an announcement, and that their time is up, by itself.
	visitor{c.server, c.people["teacher"]}.post("/assignments/"+c.exam+"/announcements", "text", "n is never negative").expect(c.t, http.StatusSeeOther)
	c.at("08T10:15")
	c.wait("#exam-bar[data-state=up]")
	c.openFile("main.c", []byte(echoProgram))
	c.click("#editor button.primary")
	c.expect("#refused:not([hidden])", "ended for you")
	c.handIn("bo", "/problems/again", echoProgram, "AC")
	c.expect("main", "n is never negative")
	c.visit("/exams/" + c.exam)
	c.look("exam-finish")
	c.as("teacher", "/exams/"+c.exam)
	c.expect("#candidates", "Time is up", "Working", "+30")
	c.lookInBothLanguages("room")

	// di never comes.
	c.at("08T19:30")
	c.start("cy", "0:")
	c.handIn("cy", "/problems/again", echoProgram, "AC")
}

func (c *campus) softenThePenalty() {
	c.at("09T09:00")
	c.as("teacher", "/assignments/"+c.homework)
	c.fill("[name=penalty]", "5")
	c.follow("#assignment button.primary")
	c.expect("#moves", "40 / 50 → 45 / 50", "45 / 50 → 47.5 / 50", "77.5")
	c.look("moves")
	c.follow("#agree button")
	c.expect(".alert", "Saved")
}

// expectGrades compares the exports of a course, from the sign-in name on and without the email.
func (c *campus) expectGrades(who string, course int, want ...string) {
	c.t.Helper()
	staff := visitor{c.server, c.people[who]}
	export := func(name string) string {
		return staff.get(fmt.Sprintf("/exports/%s?course=%d", name, course)).expect(c.t, http.StatusOK).body
	}
	for kind, rows := range map[string][][]string{
		"CSV":  apptest.Must(csv.NewReader(strings.NewReader(export("grades.csv"))).ReadAll()),
		"xlsx": apptest.Must(apptest.Must(excelize.OpenReader(strings.NewReader(export("grades.xlsx")))).GetRows("Sheet1")),
	} {
		var got []string
		for _, row := range rows {
			got = append(got, strings.Join(slices.Delete(row, 3, 4)[2:], ", "))
		}
		if !slices.Equal(got, want) {
			c.t.Errorf("the %s of course %d has\n%s\nwant\n%s", kind, course, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
}

func (c *campus) expectExports() {
	// The homework has 50 points and loses 5% a day: bo is two days late (45), and cy one by the evening's deadline (47.5).
	// In the exam of 30 points ann's right program came too late, and bo's came within the extra time.
	const heading = "Sign-in name, Homework: Echo (50), Midterm: Again (30), Practice: Expansion Game (100), Total (80)"
	c.expectGrades("teacher", 1, heading, "ann, 50, 0, 0, 50", "bo, 45, 30, 0, 75", "cy, 47.5, 30, 0, 77.5", "di, 0, 0, 0, 0")
	c.expectGrades("colleague", 2, "Sign-in name, Lab: Echo (7), Total (7)", "ann, 7, 7")
	c.expectGrades("teacher", 3, heading, "di, 50, 0, 0, 50")
	sources := visitor{c.server, c.people["colleague"]}.get("/exports/all-sources.zip?course=2").body
	if files := apptest.Must(zip.NewReader(strings.NewReader(sources), int64(len(sources)))).File; len(files) != 1 {
		c.t.Errorf("the second course has %d sources of the shared problem, want only ann's one for it", len(files))
	}
}

func TestTwoCoursesAnExamAndANewTermInABrowser(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	c := &campus{now: new(atomic.Int64), people: map[string]apptest.Account{}}
	c.at("01T08:00")
	c.judge = apptest.Start(t, app.Config{Now: func() time.Time { return time.Unix(c.now.Load(), 0) }}).Work()
	c.browser = openBrowser(t, c.judge)
	c.judge.EchoProblem("Echo")
	c.judge.EchoProblem("Again")
	for _, name := range []string{"teacher", "colleague"} {
		c.people[name] = c.judge.User(name, store.Instructor)
	}
	for _, name := range []string{"ann", "bo", "cy", "di"} {
		c.people[name] = c.judge.User(name, store.Student)
	}
	c.step("the first course gets two sections, homework and an exam", c.prepareTheFirstCourse)
	c.step("a second course borrows a problem", c.shareWithTheSecondCourse)
	c.step("students hand in", func() {
		c.at("03T12:00")
		c.handIn("ann", "/problems/echo?course=1", echoProgram, "AC")
		c.handIn("ann", "/problems/echo?course=2", echoProgram, "AC")
		c.at("05T12:00")
		c.handIn("bo", "/problems/echo", echoProgram, "AC")
		c.handIn("cy", "/problems/echo", echoProgram, "AC")
	})
	c.step("they sit the exam", c.sitTheExam)
	c.step("the instructor softens the penalty", c.softenThePenalty)
	c.step("a new term starts, and a student repeats the course", func() {
		c.visit("/course/next-term")
		c.fill("[name=course]", "Algorithms again", "[name=first-day]", "2027-03-22")
		c.follow("#next-term button.primary")
		c.expect("main", "Homework", "Mar 24, 2027, 23:59", "Midterm", "Mar 29, 2027, 11:00")
		join := c.text("#join-link")
		c.at("24T12:00")
		c.as("di", join)
		c.follow("main button.primary")
		c.handIn("di", c.eval("document.querySelector('.list .name').href"), echoProgram, "AC")
	})
	c.step("the exports have the numbers worked out apart from the judge", c.expectExports)
}
