package grade

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// These tests play whole classes against the slots on synctest's clock, so their times are exact.

// task is a job's demand on the slots: a compile, then runs of one length, as many at once as there are cores.
type task struct {
	compile, run time.Duration
	runs         int
	need         need
	// rerun repeats each run alone, as after a narrow miss.
	rerun bool
}

const ms = time.Millisecond

var (
	verdict     = task{compile: 100 * ms, run: 12 * ms, runs: 50}
	slowVerdict = task{compile: 50 * ms, run: 280 * ms, runs: 50}
	customRun   = task{compile: 100 * ms, run: 5 * ms, runs: 1}
	explanation = task{run: 4 * ms, runs: 200, need: need{priority: Background}}
	sleeper     = task{compile: 50 * ms, run: 7 * time.Second, runs: 2}
)

type machine struct {
	*slots
	// wasted is the time, in nanoseconds, of the runs that were cut short.
	wasted atomic.Int64
}

func newMachine(cores int) *machine { return &machine{slots: &slots{cores: cores, memoryBytes: 100}} }

func (m *machine) hold(ctx context.Context, n need, length time.Duration) {
	_ = m.do(ctx, n, func(ctx context.Context) error {
		began := time.Now()
		select {
		case <-time.After(length):
		case <-ctx.Done():
			m.wasted.Add(int64(time.Since(began)))
			// Killing a program takes a moment.
			time.Sleep(3 * ms)
		}
		return ctx.Err()
	})
	// So does the judge's own work between two runs.
	time.Sleep(ms)
}

// perform returns how long the task took, for a user who had already waited so long.
func (m *machine) perform(ctx context.Context, user string, waited time.Duration, job task) time.Duration {
	ctx, began := OnBehalfOf(ctx, user, waited), time.Now()
	job.need.owner = &account{}
	if job.compile > 0 {
		m.hold(ctx, job.need, job.compile)
	}
	var next atomic.Int64
	var lanes sync.WaitGroup
	for range m.cores {
		lanes.Go(func() {
			for next.Add(1) <= int64(job.runs) && ctx.Err() == nil {
				m.hold(ctx, job.need, job.run)
				if alone := job.need; job.rerun {
					alone.aloneFor = min(job.run, 4*time.Second)
					m.hold(ctx, alone, job.run)
				}
			}
		})
	}
	lanes.Wait()
	return time.Since(began)
}

// performWithin is for a student who gives up after the limit.
func (m *machine) performWithin(t *testing.T, limit time.Duration, job task) time.Duration {
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	defer cancel()
	return m.perform(ctx, "student", 0, job)
}

// keepBusy has each user repeat the task in as many jobs at once as a worker allows, until stop is called.
func (m *machine) keepBusy(t *testing.T, job task, users ...string) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var jobs sync.WaitGroup
	for _, user := range users {
		for range m.cores {
			jobs.Go(func() {
				for ctx.Err() == nil {
					m.perform(ctx, user, 0, job)
				}
			})
		}
	}
	return func() {
		cancel()
		jobs.Wait()
	}
}

func TestHogsSlowOthersAtMostThreefold(t *testing.T) {
	one, three := []string{"hog"}, []string{"hog 1", "hog 2", "hog 3"}
	for name, hogs := range map[string]struct {
		task  task
		users []string
	}{
		"sleeping":              {sleeper, one},
		"three sleeping":        {sleeper, three},
		"slow on every test":    {task{run: 300 * ms, runs: 50}, one},
		"slow to compile":       {task{compile: 30 * time.Second}, one},
		"repeated alone":        {task{run: 2100 * ms, runs: 2, rerun: true}, one},
		"filling the memory":    {task{run: 7 * time.Second, runs: 2, need: need{memoryBytes: 100}}, one},
		"explained after TLE":   {task{run: 7 * time.Second, runs: 4, need: need{priority: Background}}, one},
		"rejudged for sleeping": {task{run: 7 * time.Second, runs: 4, need: need{priority: Background}}, []string{""}},
	} {
		for _, cores := range []int{1, 2, 8} {
			for kind, job := range map[string]task{"verdict": verdict, "slow verdict": slowVerdict, "run": customRun, "explanation": explanation} {
				// Beside several hogs, only an equal share is owed, and an explanation comes after their verdicts at first.
				if len(hogs.users) > 1 && (kind == "slow verdict" || kind == "explanation") {
					continue
				}
				job.need.memoryBytes = 10
				synctest.Test(t, func(t *testing.T) {
					m := newMachine(cores)
					alone := m.perform(t.Context(), "student", 0, job)
					time.Sleep(time.Second)
					defer m.keepBusy(t, hogs.task, hogs.users...)()
					// What cannot be shared out by count is shared by time, so the hog must have had more than the job needs.
					time.Sleep(20 * time.Second)
					if took := m.performWithin(t, 4*alone, job); took > 3*alone {
						t.Errorf("%s, %d cores: a %s took %s, and %s alone", name, cores, kind, took, alone)
					}
				})
			}
		}
	}
}

func TestAHogThatHasJustBegunSharesItsSlotsAtOnce(t *testing.T) {
	for kind, job := range map[string]task{"verdict": verdict, "slow verdict": slowVerdict, "run": customRun, "explanation": explanation} {
		synctest.Test(t, func(t *testing.T) {
			m := newMachine(2)
			alone := m.perform(t.Context(), "student", 0, job)
			time.Sleep(100 * ms)
			defer m.keepBusy(t, sleeper, "hog")()
			time.Sleep(500 * ms)
			if took := m.performWithin(t, 4*alone, job); took > 3*alone {
				t.Errorf("a %s took %s, and %s alone", kind, took, alone)
			}
		})
	}
}

// longestOfMany sends a new student's job every few seconds for five minutes, and gives the longest that one took.
func (m *machine) longestOfMany(t *testing.T, job task, gap time.Duration) (longest time.Duration) {
	for i := range 5 * time.Minute / gap {
		longest = max(longest, m.perform(t.Context(), fmt.Sprint("student ", i), 0, job))
		time.Sleep(gap)
	}
	return longest
}

func TestRepeatsThatWantTheMachineAloneHoldNobodyUp(t *testing.T) {
	for _, cores := range []int{2, 8} {
		for _, length := range []time.Duration{1100 * ms, 6 * time.Second, 30 * time.Second} {
			synctest.Test(t, func(t *testing.T) {
				m := newMachine(cores)
				alone := m.perform(t.Context(), "student", 0, verdict)
				defer m.keepBusy(t, task{run: length, runs: 2, rerun: true}, "hog")()
				if took := m.longestOfMany(t, verdict, 2*time.Second); took > 3*alone {
					t.Errorf("%d cores, runs of %s: a verdict took %s, and %s alone", cores, length, took, alone)
				}
			})
		}
	}
}

func TestANewcomerJoinsARepeatAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newMachine(2)
		alone := m.perform(t.Context(), "first", 0, customRun)
		var narrow sync.WaitGroup
		narrow.Go(func() { m.perform(t.Context(), "narrow", 0, task{run: 1100 * ms, runs: 1, rerun: true}) })
		time.Sleep(1200 * ms)
		if took := m.perform(t.Context(), "student", 0, customRun); took > 2*alone {
			t.Errorf("a run took %s, and %s alone", took, alone)
		}
		narrow.Wait()
	})
}

func TestARepeatIsAloneInARushButNotForLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newMachine(2)
		var repeat sync.WaitGroup
		repeat.Go(func() {
			m.hold(OnBehalfOf(t.Context(), "narrow", time.Hour), need{owner: &account{}, aloneFor: 4 * time.Second}, time.Minute)
		})
		synctest.Wait()
		if took := m.perform(t.Context(), "student", time.Hour, customRun); took < 4*time.Second {
			t.Errorf("a short run took only %s, so it did not wait for one that may be alone for 4 s", took)
		} else if took > 5*time.Second {
			t.Errorf("a short run took %s, so it waited beyond the 4 s for which another may be alone", took)
		}
		if repeat.Wait(); m.wasted.Load() != 0 {
			t.Error("the repeat was cut short")
		}
	})
}

func TestAHogWhoPausesBetweenJobsIsStillAHog(t *testing.T) {
	rejudge := task{compile: 300 * ms, run: 12 * ms, runs: 50, need: need{priority: Background}}
	for _, cores := range []int{1, 2} {
		for kind, job := range map[string]task{"verdict": verdict, "slow verdict": slowVerdict, "explanation": explanation, "rejudge": rejudge} {
			synctest.Test(t, func(t *testing.T) {
				m, user := newMachine(cores), map[bool]string{false: "student"}[kind == "rejudge"]
				alone := m.perform(t.Context(), user, 0, job)
				ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
				var hog sync.WaitGroup
				hog.Go(func() {
					for ; ctx.Err() == nil; time.Sleep(2 * reservationTime) {
						m.perform(ctx, "hog", 0, task{run: 1900 * ms, runs: cores})
					}
				})
				time.Sleep(2*hogTime + 500*ms)
				if took := m.perform(ctx, user, 0, job); took > 3*alone {
					t.Errorf("%d cores: a %s took %s, and %s alone", cores, kind, took, alone)
				}
				cancel()
				hog.Wait()
			})
		}
	}
}

func TestALongRunEndsHoweverOftenOthersCome(t *testing.T) {
	for name, long := range map[string]task{"sleeping": sleeper, "repeated alone": {run: 2 * time.Second, runs: 2, rerun: true}, "compiling": {compile: 30 * time.Second}} {
		for _, cores := range []int{1, 2} {
			synctest.Test(t, func(t *testing.T) {
				const limit = 4 * time.Minute
				m := newMachine(cores)
				ctx, cancel := context.WithTimeout(t.Context(), limit)
				var others sync.WaitGroup
				others.Go(func() {
					for i := 0; ctx.Err() == nil; i++ {
						others.Go(func() { m.perform(ctx, fmt.Sprint("student ", i), 0, task{compile: 300 * ms, run: 100 * ms, runs: 4}) })
						time.Sleep(time.Second)
					}
				})
				if took := m.perform(ctx, "hog", 0, long); took >= limit {
					t.Errorf("%s, %d cores: it never ended", name, cores)
				}
				cancel()
				others.Wait()
			})
		}
	}
}

func TestARushWastesLittle(t *testing.T) {
	cpp, endless := task{compile: 1200 * ms, run: 10 * ms, runs: 50}, task{compile: 100 * ms, run: 2400 * ms, runs: 2}
	mix := []task{cpp, verdict, cpp, cpp, endless, cpp, verdict, cpp, slowVerdict, cpp}
	for _, cores := range []int{1, 2, 4} {
		synctest.Test(t, func(t *testing.T) {
			m, began := newMachine(cores), time.Now()
			var work time.Duration
			var students sync.WaitGroup
			// A worker holds a few more jobs than it has cores, and the rest wait in the queue.
			places := make(chan struct{}, cores+3)
			for i := range 30 * cores {
				job := mix[i%len(mix)]
				work += job.compile + time.Duration(job.runs)*job.run
				students.Go(func() {
					sent := time.Now()
					places <- struct{}{}
					m.perform(t.Context(), fmt.Sprint("student ", i), time.Since(sent), job)
					<-places
				})
				time.Sleep(400 * ms / time.Duration(cores))
			}
			students.Wait()
			took, least, wasted := time.Since(began), work/time.Duration(cores), time.Duration(m.wasted.Load())
			t.Logf("%d cores: %s for %s of work on each, with %s wasted", cores, took, least, wasted)
			if took > least*11/10 {
				t.Errorf("%d cores: the rush took %v, over a tenth more than the least possible %v", cores, took, least)
			} else if wasted > work/20 {
				t.Errorf("%d cores: %v of %v of work was lost to preemption", cores, wasted, work)
			}
		})
	}
}

func TestARejudgeGivesWayToAVerdictButNotToAHog(t *testing.T) {
	rejudge := task{run: time.Second, runs: 4, need: need{priority: Background}}
	synctest.Test(t, func(t *testing.T) {
		m := newMachine(2)
		alone := m.perform(t.Context(), "student", 0, slowVerdict)
		time.Sleep(time.Second)
		stop := m.keepBusy(t, rejudge, "")
		time.Sleep(100 * ms)
		if took := m.perform(t.Context(), "student", 0, slowVerdict); took > alone*21/20 {
			t.Errorf("beside a rejudge a verdict took %s, and %s alone", took, alone)
		}
		stop()

		defer m.keepBusy(t, sleeper, "hog")()
		time.Sleep(hogTime)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if took := m.perform(ctx, "", 0, rejudge); took > 5*time.Second {
			t.Errorf("beside a hog, a rejudge of 2 s took %s", took)
		}
	})
}

func TestExplanationsWaitWhileVerdictsFillTheSlots(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newMachine(2)
		var all sync.WaitGroup
		for _, user := range []string{"a", "b", "c"} {
			all.Go(func() { m.perform(t.Context(), "explained "+user, time.Minute, explanation) })
		}
		time.Sleep(100 * ms)
		for _, user := range []string{"a", "b"} {
			all.Go(func() {
				if took := m.perform(t.Context(), user, time.Minute, slowVerdict); took > 14200*ms {
					t.Errorf("a verdict of 14.1 s on one slot took %s", took)
				}
			})
		}
		all.Wait()
	})
}

func TestWorkingTimeLeavesOutTheWaitForASlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newMachine(1)
		go m.hold(t.Context(), need{owner: &account{}}, time.Minute)
		synctest.Wait()
		took := WorkingTime(t.Context(), func(ctx context.Context) { m.hold(ctx, need{owner: &account{}}, time.Second) })
		if took != time.Second+ms {
			t.Errorf("a run of a second, after a wait of a minute, took %s", took)
		}
	})
}

func TestACostlyJobEndsWhileCheaperOnesKeepComing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newMachine(2)
		ctx, cancel := context.WithCancel(t.Context())
		var loops sync.WaitGroup
		for loop := range 4 {
			loops.Go(func() {
				for n := 0; ctx.Err() == nil; n++ {
					m.perform(ctx, fmt.Sprint("newcomer ", loop, " ", n), time.Minute, task{compile: time.Second, run: 10 * ms, runs: 50})
				}
			})
		}
		if took := m.performWithin(t, 5*time.Minute, task{run: 100 * ms, runs: 50}); took > 2*time.Minute {
			t.Errorf("a job of 5 s took %s beside a stream of jobs of 1.5 s", took)
		}
		cancel()
		loops.Wait()
	})
}
