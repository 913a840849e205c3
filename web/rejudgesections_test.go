package web

import (
	"net/http"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/value/job"
	"judge/internal/value/report"
)

func TestARejudgesPeopleAreNarrowedToASection(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	r.section("Evening")
	r.person("unplaced")
	teacher := r.teacher.who.User
	teacher.SectionID = r.section("Morning")
	apptest.Must(r.Courses.SavePerson(t.Context(), access.Operator, teacher))
	apptest.Must(r.Submissions.Submit(t.Context(), r.teacher.who.Actor, "own", "", anySource))
	finishNext(t, r.Judge, false, job.Result{Report: report.Report{Verdict: "AC", Score: 100}})
	r.teacher.get(own+"/rejudge?section=Morning").expect(t, http.StatusOK, "teacher · Morning", "in every section").lacks(t, "unplaced")
	page := r.rejudgeToFail()
	r.teacher.get(page+"?section=Morning").expect(t, http.StatusOK, `title="Section: Morning"`)
	r.teacher.get(page+"?section=Evening").expect(t, http.StatusOK, "Only this section").lacks(t, `title="Section: Morning"`)
}
