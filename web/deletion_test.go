package web

import (
	"errors"
	"net/http"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/rejudge"
)

func TestADraftThatItsAuthorHasTriedCanBeDeleted(t *testing.T) {
	t.Parallel()
	d, ctx := startDoubling(t), t.Context()
	d.Work()
	d.hide()
	d.equip(doubles)
	d.judged(d.teacher, printsZero)
	tried := d.judged(d.teacher, doubles).ID
	apptest.Must(d.Submissions.StartCustomRun(ctx, d.teacher.who.Actor, "doubling", anySource, []byte("1\n")))
	rejudge := apptest.Must(d.Rejudges.Start(ctx, access.Operator, rejudge.Request{ProblemID: "doubling"}))
	apptest.Eventually(t, "the rejudge is applied", func() bool { return d.Rejudges.Decide(ctx, access.Operator, rejudge, true) == nil })
	d.audit("challenge")

	d.teacher.get(doublingPath+"/settings").expect(t, http.StatusOK, "submissions by instructors")
	d.teacher.post(doublingPath+"/delete", "sure", "on").expect(t, http.StatusSeeOther)
	if _, err := d.Submissions.Find(ctx, access.Operator, tried, 0); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("looking for the submission gave %v", err)
	}
}

func TestANewProblemInheritsNoMarkFromADeletedOneWithItsID(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.Work()
	d.judged(d.teacher, doubles)
	d.teacher.get("/").expect(t, http.StatusOK, "Accepted")
	d.hide()
	d.teacher.post(doublingPath+"/delete", "sure", "on").expect(t, http.StatusSeeOther)
	d.create()
	d.hand(d.teacher, "does not compile")
	apptest.Eventually(t, "the submission is judged", func() bool {
		listed, _, _ := d.Submissions.List(t.Context(), access.Operator, store.SubmissionFilter{})
		return listed[0].Grading.Verdict != ""
	})
	d.teacher.get("/").expect(t, http.StatusOK).lacks(t, "Accepted")
}

func TestAStudentsSubmissionKeepsAProblemFromBeingDeleted(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	id := d.hand(d.student, doubles)
	d.hide()
	for _, role := range []store.Role{store.Student, store.Assistant} {
		person := apptest.Must(d.Courses.Person(t.Context(), access.Operator, d.student.who.ID))
		person.Role = role
		apptest.Must(d.Courses.SavePerson(t.Context(), access.Operator, person))
		d.teacher.post(doublingPath+"/delete", "sure", "on").expect(t, http.StatusUnprocessableEntity, "cannot be deleted")
	}
	d.teacher.get("/submissions/"+id).expect(t, http.StatusOK)
}
