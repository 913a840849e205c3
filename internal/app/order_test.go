package app_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/queue"
	"judge/internal/core/runners"
	"judge/internal/core/store"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

// rushRoom is a judge whose clock stands still, and whose workers only take the jobs that the test has them take.
type rushRoom struct {
	*apptest.Judge
	runners.None
	t       *testing.T
	now     time.Time
	workers []runners.Worker
}

var cAndJava = []string{"c", "java"}

func (r *rushRoom) Workers() []runners.Worker { return r.workers }

func (*rushRoom) Languages() program.Languages {
	return program.Languages{
		{ID: "c", Extensions: []string{".c"}, TimeFactor: 1, State: program.Ready},
		{ID: "java", Extensions: []string{".java"}, TimeFactor: 2, State: program.Ready},
	}
}

func newRushRoom(t *testing.T) *rushRoom {
	r := &rushRoom{t: t, now: time.Now(), workers: []runners.Worker{{Jobs: 1, Languages: cAndJava}}}
	r.Judge = apptest.Start(t, app.Config{Runners: r, Now: func() time.Time { return r.now }})
	return r
}

// send submits a program whose text is its name, and gives a way to ask where it stands.
func (r *rushRoom) send(who apptest.Account, language, name string) func() queue.Standing {
	id := apptest.Must(r.Submissions.Submit(r.t.Context(), who.Actor, "expansion", "", program.SingleFile("", language, []byte(name))))
	return func() queue.Standing {
		return apptest.Must(r.Submissions.Find(r.t.Context(), who.Actor, id, 0)).Standing
	}
}

// judgeNext gives the name of the program that it judged.
func (r *rushRoom) judgeNext(cost time.Duration) string {
	j := apptest.Must(r.Queue.Take(r.t.Context(), job.Filter{Languages: cAndJava}))
	check(r.t, r.Queue.Finish(r.t.Context(), job.Result{Ticket: j.Ticket, Report: report.Report{Verdict: problem.Accepted}, SlotTime: cost}))
	return string(j.Source.Main().Content)
}

func (r *rushRoom) measure(language string, cost time.Duration) {
	r.send(r.User("first-in-"+language, store.Student), language, "first")
	r.judgeNext(cost)
}

func TestSubmissionsAreTakenByMeasuredCostInTheOrderShown(t *testing.T) {
	r := newRushRoom(t)
	r.measure("c", time.Minute)
	r.measure("java", time.Second)
	standings := map[string]func() queue.Standing{}
	send := func(who apptest.Account, language string, names ...string) {
		for _, name := range names {
			standings[name] = r.send(who, language, name)
		}
	}
	send(r.User("a", store.Student), "c", "old")
	r.now = r.now.Add(5 * time.Minute)
	send(r.User("b", store.Student), "c", "costly")
	send(r.User("c", store.Student), "java", "cheap", "second", "third")
	send(r.User("d", store.Student), "java", "later")
	var order []string
	for range len(standings) {
		places := map[string]int{}
		for name, standing := range standings {
			places[name] = standing().Place
		}
		taken := r.judgeNext(0)
		if order = append(order, taken); places[taken] != 1 {
			t.Errorf("%s was taken when the places were %v", taken, places)
		}
	}
	if got, want := strings.Join(order, " "), "old cheap later costly second third"; got != want {
		t.Errorf("the order was %q, want %q", got, want)
	}
}

func TestTheWaitIsEstimatedOnlyFromMeasuredCostsAndRealWorkers(t *testing.T) {
	r := newRushRoom(t)
	var last func() queue.Standing
	for i := range 7 {
		last = r.send(r.User(fmt.Sprint("s", i), store.Student), "c", "x")
	}
	expect := func(when string, want time.Duration) {
		t.Helper()
		if got := last().Wait; got != want {
			t.Errorf("%s, the wait is %v, want %v", when, got, want)
		}
	}
	r.now = r.now.Add(time.Minute)
	expect("with nothing measured", 0)
	r.judgeNext(0)
	expect("after a result that has no cost", 0)
	r.judgeNext(59 * time.Second)
	expect("behind four jobs of a minute", 5*time.Minute)
	r.workers = append(r.workers, runners.Worker{Jobs: 3, Remote: true, Languages: []string{"c"}})
	expect("with three remote slots more", 2*time.Minute)
	r.workers = []runners.Worker{{Jobs: 8, Languages: []string{"java"}}}
	expect("with no worker for the language", 0)
}

func TestTheWaitAllowsForCheaperWorkThatIsStillComing(t *testing.T) {
	r := newRushRoom(t)
	r.measure("c", 5*time.Second)
	r.measure("java", time.Minute)
	r.now = r.now.Add(time.Minute)
	costly := r.send(r.User("a", store.Student), "java", "x")
	for i := range 10 {
		r.send(r.User(fmt.Sprint("s", i), store.Student), "c", "x")
	}
	during := costly()
	r.now = r.now.Add(time.Minute)
	if after := costly(); after != (queue.Standing{Place: 11, Wait: 2 * time.Minute}) || during.Wait <= after.Wait {
		t.Errorf("it stands at %+v while cheap jobs arrive, and at %+v once they have stopped", during, after)
	}
}
