package web

import (
	"net/http"
	"testing"
)

func TestAStudentIsToldOfSubmissionsToAHiddenProblem(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.student.get("/submissions").expect(t, http.StatusOK, "Nothing has been submitted yet")
	d.hand(d.student, doubles)
	d.hand(d.teacher, doubles)
	d.hide()
	d.student.get("/submissions").expect(t, http.StatusOK, "One of your submissions").lacks(t, "Nothing has been submitted yet", "Doubling")
	d.teacher.get("/submissions").expect(t, http.StatusOK, "Doubling").lacks(t, "of your submissions")
}

func TestAPageBeyondTheOldestSubmissionDoesNotSayThatThereAreNone(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.student.get("/submissions?before="+d.hand(d.student, doubles)).expect(t, http.StatusOK).lacks(t, "Nothing has been submitted yet")
}
