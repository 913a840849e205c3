package web

import (
	"net/http"
	"testing"
)

func TestAScriptFindsNextTermsCopyByTheFirstID(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	r.save("/course/next-term", "course", "Spring")
	r.teacher.post("/api/v1/submissions?course=Spring", "problem", "expansion", "file@a.c", "int main(){}").expect(t, http.StatusAccepted)
	r.teacher.get("/api/v1/submissions?course=Spring&problem=expansion").expect(t, http.StatusOK, `"problem":"expansion-2"`)
	r.teacher.post("/api/v1/problems/own/tests?course=Spring", "input", "9\n", "answer", "9\n", "name", "spring-only").expect(t, http.StatusCreated)
	r.teacher.get("/problems/own-2/tests").expect(t, http.StatusOK, "spring-only")
	r.teacher.get(own+"/tests").expect(t, http.StatusOK).lacks(t, "spring-only")
}

func TestABorrowedProblemsPagesOfferNoEdit(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	r.save(builtIn+"/settings", "memory", "256")
	r.must(r.Sharing.Lend(t.Context(), r.teacher.who.Actor, "expansion", r.teachersSecondCourse()))
	borrower := r.teacher.who
	borrower.CourseID = 2
	submission := "/submissions/" + explainedSubmission(t, r.Judge, borrower)
	r.teacher.get(builtIn+"/tests").expect(t, http.StatusOK, builtIn+"/rejudge")
	for _, path := range []string{builtIn, builtIn + "/tests", builtIn + "/history", builtIn + "/history?version=1", builtIn + "/strength", submission} {
		r.teacher.get(path).expect(t, http.StatusOK).lacks(t, builtIn+"/add", "Restore", "Save as version")
	}
}
