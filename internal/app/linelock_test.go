package app_test

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/store"
	"judge/internal/judging/worker/workertest"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

// stallingRoom can hold up the arranging of the line, which asks for the languages.
type stallingRoom struct {
	*rushRoom
	stall  atomic.Bool
	resume chan struct{}
}

func (r *stallingRoom) Languages() program.Languages {
	if r.stall.CompareAndSwap(true, false) {
		<-r.resume
	}
	return r.rushRoom.Languages()
}

func TestAResultIsStoredWhileTheLineIsBeingArranged(t *testing.T) {
	r := &stallingRoom{rushRoom: &rushRoom{t: t}, resume: make(chan struct{})}
	r.Judge = apptest.Start(t, app.Config{Runners: r})
	student, filter := r.User("a", store.Student), job.Filter{Languages: cAndJava}
	id := apptest.Must(r.Submissions.Submit(t.Context(), student.Actor, "expansion", "", program.SingleFile("", "c", []byte("first"))))
	taken := apptest.Must(r.Queue.Take(t.Context(), filter))
	r.send(r.User("b", store.Student), "c", "next")

	var calls sync.WaitGroup
	defer calls.Wait()
	defer close(r.resume)
	r.stall.Store(true)
	calls.Go(func() { apptest.Must(r.Queue.Take(t.Context(), filter)) })
	workertest.Await(t, "the line is being arranged", func() bool { return !r.stall.Load() })
	calls.Go(func() {
		result := job.Result{Ticket: taken.Ticket, Report: report.Report{Verdict: problem.Accepted}, SlotTime: time.Second}
		if err := r.Queue.Finish(t.Context(), result); err != nil {
			t.Error(err)
		}
	})
	workertest.Await(t, "the verdict is stored", func() bool {
		return apptest.Must(r.Submissions.Find(t.Context(), student.Actor, id, 0)).Status == "done"
	})
}
