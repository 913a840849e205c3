package web

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/runners"
	"judge/internal/core/store"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

// oneSlot claims to have a worker, which takes no job.
type oneSlot struct{ runners.Runners }

func (oneSlot) Workers() []runners.Worker {
	return []runners.Worker{{Jobs: 1, Languages: []string{"c"}}}
}

// waitingRoom has four submissions and a run in the queue, which came a while ago. The last of them are the student's.
type waitingRoom struct {
	*room
	student           visitor
	submission, runID string
}

func newWaitingRoom(t *testing.T) waitingRoom {
	now, source := time.Now(), program.SingleFile("", "c", []byte("int main(void) {}"))
	r := waitingRoom{room: newRoomWith(t, app.Config{Runners: oneSlot{apptest.Offering(t, "c")}, Now: func() time.Time { return now }})}
	for i := range 4 {
		r.student = visitor{r.stranger.server, r.User(fmt.Sprint("student", i), store.Student)}
		r.submission = apptest.Must(r.Submissions.Submit(t.Context(), r.student.who.Actor, "expansion", "", source))
	}
	r.runID = apptest.Must(r.Submissions.RunSamples(t.Context(), r.student.who.Actor, "expansion", source))
	now = now.Add(time.Minute)
	return r
}

// judgeOne tells the queue that such a submission costs a minute.
func (r waitingRoom) judgeOne() {
	j := apptest.Must(r.Queue.Take(r.t.Context(), job.Filter{Languages: []string{"c"}}))
	r.must(r.Queue.Finish(r.t.Context(), job.Result{Ticket: j.Ticket, Report: report.Report{Verdict: problem.CompileError}, SlotTime: time.Minute}))
}

func TestAWaitIsShownBesideThePlaceOnceThereIsABasis(t *testing.T) {
	t.Parallel()
	r := newWaitingRoom(t)
	page, run, api := "/submissions/"+r.submission, "/runs/"+r.runID, "/api/v1/submissions/"+r.submission
	r.student.get(page).expect(t, http.StatusOK, "number 4 in the queue").lacks(t, "Probably", "data-wait-seconds")
	r.student.get(api).expect(t, http.StatusOK, `"queue_place":4`).lacks(t, "estimated_wait_seconds")

	r.judgeOne()
	r.student.get(page).expect(t, http.StatusOK, "number 3 in the queue", `data-wait-seconds="180"`, "Probably about 3 more minutes.", "may go ahead of yours")
	r.student.inKoreanLanguage(http.MethodGet, page, "").expect(t, http.StatusOK, "대기열 3번째", "약 3분 더 걸릴 것 같습니다.")
	r.student.get(run).expect(t, http.StatusOK, "number 4 in the queue", "Probably about 3 more minutes.")
	r.student.get(api).expect(t, http.StatusOK, `"queue_place":3`, `"estimated_wait_seconds":180`)
}

func TestAnEstimateArrivesByItselfInABrowser(t *testing.T) {
	testenv.Soak(t)
	t.Parallel()
	r := newWaitingRoom(t)
	b := openBrowser(t, r.Judge)
	b.become(r.student.who)
	b.visit("/submissions/" + r.submission)
	b.expect("#verdict", "number 4 in the queue")
	r.judgeOne()
	b.wait("#verdict [data-wait-seconds]")
	b.expect("#verdict", "number 3 in the queue", "Probably about 3 more minutes.")
	b.lookInBothLanguages("waiting")
	b.visit("/runs/" + r.runID)
	b.expect("#run", "Probably about 3 more minutes.")
	b.lookInBothLanguages("waiting-run")
}
