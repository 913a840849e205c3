package web

import (
	"errors"
	"net/http"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
)

func TestADraftThatItsAuthorHasTriedCanBeDeleted(t *testing.T) {
	d, ctx := startDoubling(t), t.Context()
	d.Work()
	d.hide()
	d.equip(doubles)
	d.judged(d.teacher, printsZero)
	tried := d.judged(d.teacher, doubles).ID
	apptest.Must(d.Try(ctx, d.teacher.who.Actor, "doubling", anySource, []byte("1\n")))
	rejudge := apptest.Must(d.StartRejudge(ctx, app.Operator, app.RejudgeRequest{ProblemID: "doubling"}))
	apptest.Eventually(t, "the rejudge is applied", func() bool { return d.DecideRejudge(ctx, app.Operator, rejudge, true) == nil })
	d.audit("challenge")

	d.teacher.get(doublingPath+"/settings").expect(t, http.StatusOK, "submissions by instructors")
	d.teacher.post(doublingPath+"/delete", "sure", "on").expect(t, http.StatusSeeOther)
	if _, err := d.Submission(ctx, app.Operator, tried, 0); !errors.Is(err, app.ErrNotFound) {
		t.Errorf("looking for the submission gave %v", err)
	}
}

func TestANewProblemInheritsNoMarkFromADeletedOneWithItsID(t *testing.T) {
	d := startDoubling(t)
	d.Work()
	d.judged(d.teacher, doubles)
	d.teacher.get("/").expect(t, http.StatusOK, "Accepted")
	d.hide()
	d.teacher.post(doublingPath+"/delete", "sure", "on").expect(t, http.StatusSeeOther)
	d.create()
	d.hand(d.teacher, "does not compile")
	apptest.Eventually(t, "the submission is judged", func() bool {
		listed, _, _ := d.Submissions(t.Context(), app.Operator, app.SubmissionFilter{})
		return listed[0].Grading.Verdict != ""
	})
	d.teacher.get("/").expect(t, http.StatusOK).lacks(t, "Accepted")
}

func TestAStudentsSubmissionKeepsAProblemFromBeingDeleted(t *testing.T) {
	d := startDoubling(t)
	id := d.hand(d.student, doubles)
	d.hide()
	for _, role := range []app.Role{app.Student, app.Assistant} {
		person := apptest.Must(d.Person(t.Context(), app.Operator, d.student.who.ID))
		person.Role = role
		apptest.Must(d.SavePerson(t.Context(), app.Operator, person))
		d.teacher.post(doublingPath+"/delete", "sure", "on").expect(t, http.StatusUnprocessableEntity, "cannot be deleted")
	}
	d.teacher.get("/submissions/"+id).expect(t, http.StatusOK)
}
