package web

import (
	"encoding/base64"
	"net/http"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/core/store"
)

const classWithAnotherJSmith = "Username,Name,Student ID\njsmith,Jane Smith,1\nbo,Bo Kim,2\nann,Ann Lee,3\n"

// johnJoins makes the account jsmith as the join link does, with a password and no number.
func johnJoins(t *testing.T, judge *apptest.Judge) store.User {
	john := judge.User("jsmith", store.Student).User
	john.FullName = "John Smith"
	apptest.Must(judge.Courses.SavePerson(t.Context(), access.Operator, john))
	return john
}

func TestARostersConflictIsSettledInABrowser(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	judge := apptest.Start(t, app.Config{})
	johnJoins(t, judge)
	b := openBrowser(t, judge)
	b.become(judge.User("teacher", store.Instructor))
	b.visit("/roster")
	b.upload("#file [name=file]", "roster.csv", []byte(classWithAnotherJSmith))
	b.follow("#file button")
	b.expect("#preview", "One conflict to settle", "“jsmith” (John Smith)")
	b.click("[value=separate]")
	b.click("[name=leave-out][value='1.3']")
	b.follow("#preview .row button")
	b.expect("#preview", "2 new", "1 left out")
	b.look("roster-conflict")
	b.follow("[name=apply]")
	b.expect("main", "John Smith", "Jane Smith", "jsmith-2", "Ann Lee")
	if b.eval("document.body.innerText.includes('Bo Kim')") == "true" {
		t.Error("the row that was left out is imported")
	}
}

func TestAConflictIsSettledOnlyForTheAccountThatWasShown(t *testing.T) {
	judge, teacher := signedInAs(t, store.Instructor)
	john := johnJoins(t, judge)
	settle := func(account string) reply {
		return teacher.post("/roster", "copy", base64.StdEncoding.EncodeToString([]byte(classWithAnotherJSmith)),
			"column-login", "0", "column-name", "1", "column-number", "2", "apply", "1", "settle-1.2", account)
	}
	next := settle("another-account").expect(t, http.StatusSeeOther).header.Get("Location")
	teacher.get(next).expect(t, http.StatusOK, "one row whose conflict was not settled", "John Smith", "Bo Kim").lacks(t, "Jane")
	settle(john.ID).expect(t, http.StatusSeeOther)
	teacher.get("/people").expect(t, http.StatusOK, "Jane Smith").lacks(t, "John Smith")
	teacher.get("/log").expect(t, http.StatusOK, "was “John Smith”")
}

func TestLeavingOutAStudentWhoIsListedTwiceLeavesOutBothRows(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	preview := r.teacher.open(t, "/roster").with("file@class.csv", "Student number,Name\n2024001,Student One\n2024002,Student Two\n2024001,Student One\n").submit()
	r.teacher.formIn(t, preview, "/roster").with("leave-out", "1.2", "apply", "1").submit().expect(t, http.StatusSeeOther)
	r.teacher.get("/people").expect(t, http.StatusOK, "Student Two").lacks(t, "Student One")
}

func TestColumnsThatWereNotPreviewedAreNotImported(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	preview := r.teacher.open(t, "/roster").with("file@class.csv", "Student number,Name,Nickname\n2024001,Student One,Uno\n").submit()
	again := r.teacher.formIn(t, preview, "/roster").with("column-name", "2", "apply", "1").submit().expect(t, http.StatusUnprocessableEntity, "<td>Uno</td>")
	r.teacher.get("/people").lacks(t, "Uno")
	r.teacher.formIn(t, again, "/roster").with("apply", "1").submit().expect(t, http.StatusSeeOther)
	r.teacher.get("/people").expect(t, http.StatusOK, "Uno")
}
