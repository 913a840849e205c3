package web

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/client"
)

// twoAssignments puts the built-in problem in two assignments, and gives their ids.
func (r *room) twoAssignments() (ids []string) {
	for _, title := range []string{"Week 1", "Week 2"} {
		page := r.homework()
		r.save(page, "title", title)
		ids = append(ids, strings.TrimPrefix(page, "/assignments/"))
	}
	return ids
}

func (r *room) expectCountsFor(submissionID, assignmentID string) {
	r.t.Helper()
	if got := apptest.Must(r.Submissions.Find(r.t.Context(), r.teacher.who.Actor, submissionID, 0)).AssignmentID; got != assignmentID {
		r.t.Errorf("the submission counts for the assignment %q, want %q", got, assignmentID)
	}
}

func TestTheAPIListsAssignmentsOnlyWhereThereIsAChoice(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	r.homework()
	r.teacher.get("/api/v1/problems").expect(t, http.StatusOK).lacks(t, "assignments")
	ids := r.twoAssignments()
	r.teacher.get("/api/v1/problems").expect(t, http.StatusOK, `{"id":"`+ids[1]+`","title":"Week 2"}`)
}

func TestASubmissionCountsForTheAssignmentThatThePageWasOpenedFrom(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	for _, id := range r.twoAssignments() {
		sent := r.form(builtIn+"?assignment="+id, builtIn+"/submit").with(typedSource...).submit().expect(t, http.StatusSeeOther)
		r.expectCountsFor(strings.TrimPrefix(sent.header.Get("Location"), "/submissions/"), id)
	}
}

func TestTheClientNamesItsAssignment(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	server := httptest.NewServer(r.teacher.server)
	defer server.Close()
	api := client.Client{Server: server.URL, Token: r.teacher.who.Token}
	for _, id := range r.twoAssignments() {
		r.expectCountsFor(apptest.Must(api.Submit(t.Context(), "expansion", id, apptest.Example("accepted/linked.c"))), id)
	}
}

func TestAnAssignmentWithoutTheProblemIsRefused(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	r.homework()
	r.teacher.post("/api/v1/submissions", "problem", "expansion", "assignment", "another", "file@main.c", "int main(void) {}").
		expect(t, http.StatusUnprocessableEntity, "assignment")
}

func TestASubmissionSaysWhichAssignmentItCountsFor(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	id := apptest.Must(r.Submissions.Submit(t.Context(), r.teacher.who.Actor, "expansion", r.twoAssignments()[1], anySource))
	for _, address := range []string{"/submissions", "/submissions/" + id, "/api/v1/submissions", "/api/v1/submissions/" + id} {
		t.Run(address, func(t *testing.T) { r.teacher.get(address).expect(t, http.StatusOK, "Week 2").lacks(t, "Week 1") })
	}
}
