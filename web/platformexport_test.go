package web

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/sheet"
	"judge/internal/service/course"
)

func init() {
	maps.Copy(whoMay, map[string]string{
		"GET /gradebook/export": allStaff, "GET /exports/canvas.csv": allStaff, "GET /exports/moodle.csv": allStaff,
		"GET /api/v1/gradebook/canvas.csv": allStaff, "GET /api/v1/gradebook/moodle.csv": allStaff,
	})
}

// These rosters list the students of midTerm, apart from Bob, and in Canvas's also Ann.
const (
	canvasRoster = "\uFEFFStudent,ID,SIS User ID,SIS Login ID,Integration ID,Section,Essay (31),Final Score\n" +
		",,,,,,Manual Posting,\n    Points Possible,,,,,,10.00,(read only)\n" +
		"Zoë Adams,501,10,ZOE,i-1,A,7.00,70\n김민준,502,9,kim1,,A,,\n김민준,503,11,kim2,i-3,B,,\n"
	moodleRoster = "First name,Last name,ID number,Institution,Department,Email address,Last downloaded from this course\n" +
		"Zoë,Adams,10,,,ZA@example.edu,1\n민준,김,9,,,k1@example.edu,1\n민준,김,11,,,k2@example.edu,1\nAnn,Young,2,,,ann@example.edu,1\n"
)

func (c gradedClass) importRoster(file string) {
	apptest.Must(c.Courses.ImportRoster(c.t.Context(), access.Operator, []byte(file), course.RosterChoices{}, true))
}

func (c gradedClass) fileAt(address string) []string {
	c.t.Helper()
	return strings.Split(strings.Trim(c.teacher.get(address).expect(c.t, http.StatusOK).body, "\uFEFF\r\n"), "\r\n")
}

// noticeAt gives the words of a part of the page that offers the files, or "" if it has none.
func (c gradedClass) noticeAt(query, selector string) (words string) {
	for _, element := range elementsIn(c.book("/gradebook/export?"+query).Node, selector) {
		words += wordsIn(element)
	}
	return words
}

func TestGradesGoBackToCanvasUnderItsOwnIds(t *testing.T) {
	t.Parallel()
	c := newGradedClass(t, classWriter.midTerm)
	expectRows(t, "a row before any roster of Canvas's", c.fileAt("/exports/canvas.csv")[2:3], "Zoë Adams,,10,,A,10,10,4")

	preview := func() reply { return c.teacher.open(t, "/roster").with("file@class.csv", canvasRoster).submit() }
	first := preview().expect(t, http.StatusOK, "0 new, 3 updated", "3 students who are here already get them now")
	done := c.teacher.formIn(t, first, "/roster").with("apply", "1").submit().expect(t, http.StatusSeeOther)
	c.teacher.get(done.header.Get("Location")).expect(t, http.StatusOK, "3 students now have its ids")
	preview().expect(t, http.StatusOK, "0 updated, 3 unchanged").lacks(t, "get them now")

	expectRows(t, "the whole class", c.fileAt("/exports/canvas.csv"),
		"Student,ID,SIS User ID,SIS Login ID,Integration ID,Section,Week 1,Week 2,Week 3",
		"Points Possible,,,,,,10,20,12",
		"Zoë Adams,501,10,ZOE,i-1,A,10,10,4",
		"Bob Østby,,,,,B,3.5,,",
		"Ann Young,,2,,,A,0,8,",
		"김민준 (kim1),502,9,kim1,,A,4.5,,",
		"김민준 (kim2),503,11,kim2,i-3,B,5,,")
	expectRows(t, "one assignment of one section", c.fileAt("/api/v1/gradebook/canvas.csv?assignment=Week+1&section=B")[1:],
		"Points Possible,,,,,,10", "Bob Østby,,,,,B,3.5", "김민준 (kim2),503,11,kim2,i-3,B,5")
	expectRows(t, "the notices", []string{c.noticeAt("", "#unmatched"), c.noticeAt("", "#guessed"), c.noticeAt("", "#pending"), c.noticeAt("assignment=w1", "#pending")},
		"Bob Østby bob", "Ann Young 2", "One grade waits on a verdict, so its cell is empty. Show whose", "")

	got := c.teacher.get("/exports/canvas.csv?assignment=w2&section=b").header
	expectRows(t, "the headers", []string{got.Get("Content-Disposition"), got.Get("Judge-Unmatched"), got.Get("Judge-Guessed"), got.Get("Judge-Pending")},
		`attachment; filename="judge B Week 2 canvas.csv"`, "1", "0", "1")
	if link := c.book("/gradebook?section=b&open=w2").link("Canvas or Moodle"); link != "/gradebook/export?assignment=w2&section=b" {
		t.Errorf("the gradebook leads to %s", link)
	}
}

func TestMoodlesFileHasOnlyStudentsWhomItCanFind(t *testing.T) {
	t.Parallel()
	c := newGradedClass(t, classWriter.midTerm)
	c.importRoster(moodleRoster)
	c.write(func(w classWriter) {
		w.student(store.Account{Name: "late", FullName: "Late Comer", FamilyName: "Comer", Email: "late@example.edu"}, "a")
		w.override("ann", "w1", "sums", 101)
		dropped := apptest.Must(w.q.User("kim1"))
		dropped.Active = false
		w.must(w.q.SaveUser(dropped, w.now))
	})
	expectRows(t, "the points", c.fileAt("/exports/moodle.csv"),
		"Email address,ID number,Full name,Week 1,Week 2,Week 3",
		"ZA@example.edu,10,Zoë Adams,10,10,4",
		"late@example.edu,,Late Comer,0,,",
		"ann@example.edu,2,Ann Young,101,8,",
		"k2@example.edu,11,김민준,5,,")
	expectRows(t, "the percentages", c.fileAt("/exports/moodle.csv?scale=percent&only-known=1&section=A")[1:],
		"ZA@example.edu,10,Zoë Adams,100,50,33.33", "ann@example.edu,2,Ann Young,100,40,")
	expectRows(t, "by ID number", c.fileAt("/api/v1/gradebook/moodle.csv?match=idnumber&section=B&assignment=final"),
		"ID number,Email address,Full name,Final", "11,k2@example.edu,김민준,")
	expectRows(t, "those in doubt", []string{c.noticeAt("", "#unmatched"), c.noticeAt("", "#guessed")}, "Bob Østby bob", "Late Comer late@example.edu")
	c.teacher.get("/gradebook/export").expect(t, http.StatusOK, "set “Map to” to “Email address”", "above 100 points", "One grade has extra credit")
	c.teacher.get("/gradebook/export?assignment=w2").expect(t, http.StatusOK, "Download percentages").lacks(t, "above 100 points", "extra credit")
}

func TestAssignmentsOfOneTitleKeepTheirHeadings(t *testing.T) {
	t.Parallel()
	c := newGradedClass(t, func(w classWriter) { w.student(store.Account{Name: "ann"}, "") })
	c.teacher.get("/gradebook").expect(t, http.StatusOK).lacks(t, "Canvas")
	c.teacher.get("/exports/canvas.csv").expect(t, http.StatusUnprocessableEntity, "No assignment has opened")
	c.write(func(w classWriter) {
		w.assignment("older", "Quiz", -20, -6, 5, "sums")
		w.assignment("newer", "Quiz", -20, -10, 7, "loops")
		w.must(w.q.SetExtension("older", "ann", w.day(1)))
	})
	expectRows(t, "both", c.fileAt("/exports/canvas.csv"), "Student,ID,SIS User ID,SIS Login ID,Section,Quiz [2],Quiz", "Points Possible,,,,,7,5", "ann,,,,,0,")
	expectRows(t, "the newer", c.fileAt("/exports/canvas.csv?assignment=newer")[:1], "Student,ID,SIS User ID,SIS Login ID,Section,Quiz [2]")
	if got := c.noticeAt("", "#renamed"); !strings.HasSuffix(got, "Quiz → Quiz [2]") {
		t.Errorf("the page says %q", got)
	}
	for query, want := range map[string]string{
		"assignment=Quiz": "Several assignments have the title", "assignment=Exam": "No assignment with problems", "match=name": "username, email, idnumber", "scale=10": "points, percent",
		"only-known=1": "Every student would be left out",
	} {
		c.teacher.get("/exports/moodle.csv?"+query).expect(t, http.StatusUnprocessableEntity, want)
	}
}

func TestAPlatformGetsManualPointsOnlyOnceTheyAreReleased(t *testing.T) {
	t.Parallel()
	r := newMarkingRoom(t)
	_, id := r.student("ann")
	r.mark(r.assistant, id, "item-1", "on")
	row := r.Grades().Rows[0]
	row.User.Email = "ann@example.edu"
	apptest.Must(r.Courses.SavePerson(t.Context(), access.Operator, row.User))
	cell := row.Cells[0]
	expectGrade := func(points float64, held string) {
		t.Helper()
		for _, file := range []string{"canvas.csv", "moodle.csv"} {
			got := r.teacher.get("/exports/"+file).expect(t, http.StatusOK, fmt.Sprintf(",%v\r\n", points)).header
			expectRows(t, "the held and the unreleased", []string{got.Get("Judge-Held"), got.Get("Judge-Unreleased")}, held, held)
		}
	}
	expectGrade(cell.Automatic, "1")
	r.teacher.get("/gradebook/export").expect(t, http.StatusOK, "until they are released")
	r.release()
	expectGrade(cell.Automatic+8, "0")
	r.teacher.get("/gradebook/export").expect(t, http.StatusOK).lacks(t, "until they are released")
}

// runningExam has ended for all but Ann.
func (w classWriter) runningExam() {
	exam := w.assignment("exam", "Midterm", -3, -2, 10, "exam-sums")
	exam.Exam, exam.Closes = &store.Exam{}, exam.Due
	w.must(w.q.SaveAssignment(exam))
	w.must(w.q.SetExtension("exam", "ann", w.day(1)))
}

func TestARunningExamIsExportedOnlyByName(t *testing.T) {
	t.Parallel()
	c := newGradedClass(t, func(w classWriter) {
		w.student(store.Account{Name: "ann"}, "")
		w.runningExam()
	})
	c.teacher.get("/api/v1/gradebook/canvas.csv").expect(t, http.StatusUnprocessableEntity, "Name one")
	c.teacher.get("/gradebook/export").expect(t, http.StatusOK, "left out unless you choose it").lacks(t, "No assignment has opened")
	c.write(func(w classWriter) { w.assignment("w1", "Week 1", -20, -10, 5, "sums") })
	expect := func(query, columns, held, notice string) {
		t.Helper()
		address := "/api/v1/gradebook/canvas.csv?" + query
		_, got, _ := strings.Cut(c.fileAt(address)[0], "Section,")
		warning, _, _ := strings.Cut(c.noticeAt(query, "#running-exams"), " has not ended")
		expectRows(t, "the columns, the held and the warning for "+query, []string{got, c.teacher.get(address).header.Get("Judge-Held"), warning}, columns, held, notice)
	}
	expect("", "Week 1", "1", "One exam")
	expect("assignment=Midterm", "Midterm", "1", "This exam")
	expect("assignment=w1", "Week 1", "0", "")
	c.write(func(w classWriter) { w.must(w.q.SetExtension("exam", "ann", w.day(-1))) })
	expect("", "Week 1,Midterm", "0", "")
}

func TestTheLargestRosterGoesBackWhole(t *testing.T) {
	t.Parallel()
	testenv.Soak(t)
	c := newGradedClass(t, func(w classWriter) { w.assignment("w1", "Week 1", -20, -10, 5, "sums") })
	var file strings.Builder
	want := map[string]bool{}
	for i := range sheet.MaxRows {
		row := fmt.Sprintf("Student %d,%d,%08d,S%[1]d,Lab %[4]d", i, 5000+i, i+1, i%20)
		fmt.Fprintln(&file, row)
		want[row+",0"] = true
	}
	c.importRoster("Student,ID,SIS User ID,SIS Login ID,Section\n" + file.String())
	rows := c.fileAt("/exports/canvas.csv")[2:]
	for _, row := range rows {
		delete(want, row)
	}
	if len(want) > 0 || len(rows) != sheet.MaxRows {
		t.Errorf("the file has %d rows, and lacks %d of the roster's", len(rows), len(want))
	}
	c.teacher.get("/gradebook/export?platform=moodle").expect(t, http.StatusOK, "For 10000 students", "and 9800 more")
}

func TestExportingForAPlatformInABrowser(t *testing.T) {
	t.Parallel()
	testenv.Soak(t)
	c := newGradedClass(t, func(w classWriter) {
		w.midTerm()
		w.assignment("lab", "Lab (1)", -20, -8, 100, "graphs2")
		w.runningExam()
	})
	b := openBrowser(t, c.Judge)
	b.become(c.teacher.who)
	b.visit("/roster")
	b.upload("#file [name=file]", "canvas.csv", []byte(canvasRoster))
	b.follow("#file button")
	b.look("roster-from-canvas")
	b.follow("[name=apply]")
	b.visit("/gradebook?section=b")
	b.lookInBothLanguages("gradebook-exports")
	b.follow("#exports [href^='/gradebook/export']")
	b.expect("#unmatched", "Bob Østby")
	b.visit("/gradebook/export")
	b.lookInBothLanguages("export-canvas")
	b.follow(".tabs [href*=moodle]")
	b.click("[name=only-known]")
	b.follow("#platform-export .row button")
	b.expect("#guessed", "Zoë Adams")
	b.lookInBothLanguages("export-moodle")
	const pressed = `(button => button.formAction + '?' + new URLSearchParams(new FormData(button.form, button)))(document.querySelector('.downloads .primary'))`
	if got, want := b.eval(pressed), "/exports/moodle.csv?platform=moodle&assignment=&section=&match=idnumber&only-known=1&scale=percent"; !strings.Contains(got, want) {
		t.Errorf("the button asks for %s, want %s", got, want)
	}
}
