package web

import (
	"net/http"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/service/authoring"
	"judge/internal/value/job"
	"judge/internal/value/report"
)

func (r *room) version() int {
	return apptest.Must(r.Problems.Find(r.t.Context(), access.Operator, "own")).Version
}

func (r *room) restore(query string, parts ...string) {
	r.t.Helper()
	offer := r.teacher.get(own+"/history?"+query).expect(r.t, http.StatusOK, parts...)
	r.teacher.formIn(r.t, offer, own+"/restore").submit().expect(r.t, http.StatusSeeOther)
}

func TestRetiredTestsCanBeRestoredAndTheRestoreUndone(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	r.save(own+"/tests", "retire-1", "on", "retire-3", "on")
	r.restore("version=4", "a, c")
	r.expectTests("a", "b", "c")
	r.restore("version=5")
	r.expectTests("b")
}

func TestARemovedProgramCanBeRestored(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	r.saveProgram(authoring.Reference, echoing)
	path := apptest.Must(r.Authoring.Programs(t.Context(), access.Operator, "own")).All[0].Path
	r.must(r.Authoring.RemoveProgram(t.Context(), access.Operator, "own", path))
	r.restore("version=5", path)
	r.teacher.open(t, own+"/program?path="+path).expectField(t, "source", echoing)
}

func TestARestoreWarnsOfTestsThatItWouldShow(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	r.save(own+"/tests", "sample-2", "on")
	r.save(own+"/tests", "sample-2", "")
	r.teacher.get(own+"/history?version=5").expect(t, http.StatusOK, `id="revealed"`)
	r.teacher.get(own+"/history?version=3").expect(t, http.StatusOK).lacks(t, `id="revealed"`)
}

func TestOnlyAVersionThatExistsCanBeRestored(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	for _, field := range [][]string{{"version", "99"}, {"statement", "99"}} {
		r.teacher.post(own+"/restore", field...).expect(t, http.StatusNotFound)
	}
	for _, field := range [][]string{{"version", "x"}, {}} {
		r.teacher.post(own+"/restore", field...).expect(t, http.StatusUnprocessableEntity, "Choose the version")
	}
	if got := r.version(); got != 4 {
		t.Errorf("the version is %d, want 4", got)
	}
}

func TestAStatementCanBeRestoredWithItsPictures(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	r.save(own+"/edit", "text", "The first text.", "files@map.png", "first picture")
	r.save(own+"/edit", "text", "The second text.", "title", "Renamed", "remove", "map.png")
	r.teacher.get(own+"/files/map.png").expect(t, http.StatusNotFound)
	r.restore("statement=2", "The first text.")
	r.teacher.get(own).expect(t, http.StatusOK, "The first text.", "<h1>Own</h1>")
	r.teacher.get(own+"/files/map.png").expect(t, http.StatusOK, "first picture")
}

func TestOnlyAChangeThatCanChangeAVerdictMarksSubmissions(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	id := apptest.Must(r.Submissions.Submit(t.Context(), r.teacher.who.Actor, "own", "", anySource))
	finishNext(t, r.Judge, false, job.Result{Report: report.Report{Verdict: "AC"}})
	for _, step := range []struct {
		name   string
		change func()
		stale  bool
	}{
		{"a generator", func() { r.saveProgram(authoring.Generator, "#include <stdio.h>\nint main(void) { puts(\"1\"); }\n") }, false},
		{"a validator", func() { r.saveProgram(authoring.Validator, "int main(void) { return 42; }\n") }, false},
		{"a reference with the same answers", func() { r.saveProgram(authoring.Reference, echoing) }, false},
		{"a test's note", func() { r.save(own+"/tests", "note-1", "small") }, false},
		{"a time limit", func() { r.save(own+"/settings", "seconds", "7") }, true},
		{"restoring the version that graded it", func() { r.restore("version=4") }, false},
		{"retiring a test", func() { r.save(own+"/tests", "retire-1", "on") }, true},
	} {
		step.change()
		if got := apptest.Must(r.Submissions.Find(t.Context(), r.teacher.who.Actor, id, 0)).Stale; got != step.stale {
			t.Errorf("after %s, the submission is marked: %t, want %t", step.name, got, step.stale)
		}
	}
}
