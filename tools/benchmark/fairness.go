package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"judge/internal/client"
	"judge/internal/core/access"
	"judge/internal/core/queue"
	"judge/internal/core/store"
	"judge/internal/judging/expansion"
	"judge/internal/judging/language"
	"judge/internal/service/submission"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

const (
	// fairnessRepeat is small, since each turn is taken beside every load.
	fairnessRepeat = 3
	// hogHeadStart lets the hog's programs be compiled and take every slot.
	hogHeadStart = time.Second
	// fairnessPatience ends a measurement in which the student is starved.
	fairnessPatience = time.Minute
	tinyBoard        = "1 2 1\n9\n1.\n"
)

const (
	sleeper = "#include <unistd.h>\nint main(void) { pause(); }"
	looper  = "int main(void) { for (;;); }"
	spinner = `#include <pthread.h>
static void *spin(void *unused) { for (;;); }
int main(void) { pthread_t t; for (int i = 0; i < 15; i++) pthread_create(&t, 0, spin, 0); spin(0); }`
)

// load is what one student, the hog, keeps pending.
type load struct {
	name, program     string
	submissions, runs int
	// explained is one submission, of which only the explanation is left.
	explained bool
}

func loads() (all []load) {
	for _, kind := range [][2]string{{"Sleeping", sleeper}, {"Looping", looper}} {
		name, program := kind[0], kind[1]
		all = append(all,
			load{name: name + ", 1 program", program: program, submissions: 1},
			load{name: name + ", 3 programs", program: program, submissions: 3},
			load{name: name + ", 30 programs and 3 runs", program: program, submissions: submission.MaxPending, runs: submission.MaxPendingRuns},
			load{name: name + ", 3 runs", program: program, runs: submission.MaxPendingRuns},
			load{name: name + ", being explained", program: program, explained: true})
	}
	return append(all, load{name: "Looping in 16 threads, 30 programs and 3 runs", program: spinner, submissions: submission.MaxPending, runs: submission.MaxPendingRuns})
}

// waits are a student's, each a median.
type waits struct{ verdict, run, explanation time.Duration }

func (b *bench) fairness(ctx context.Context) error {
	onlyC, err := b.languagesWithOnlyC()
	if err != nil {
		return err
	}
	alone, err := b.waitsBeside(ctx, onlyC, load{}, b.Repeat)
	if err != nil {
		return err
	}
	rows := [][]string{{"", "Verdict", "Run", "Explanation"}, {"Alone", figure(alone.verdict), figure(alone.run), figure(alone.explanation)}}
	for _, l := range loads() {
		w, err := b.waitsBeside(ctx, onlyC, l, min(b.Repeat, fairnessRepeat))
		if err != nil {
			return fmt.Errorf("%s: %w", l.name, err)
		}
		rows = append(rows, []string{l.name, ratio(w.verdict, alone.verdict), ratio(w.run, alone.run), ratio(w.explanation, alone.explanation)})
	}
	printTable("A student's waits beside another's programs, as multiples of the time alone (goal: at most 3×)", rows)
	return nil
}

// languagesWithOnlyC writes a file for --languages, with which a server is ready at once.
func (b *bench) languagesWithOnlyC() (string, error) {
	all, err := language.Listed("")
	var text []byte
	for _, id := range all.IDs() {
		if id != "c" {
			text = fmt.Appendf(text, "- {id: %s, disabled: true}\n", id)
		}
	}
	file := filepath.Join(b.dir, "only-c.yaml")
	return file, errors.Join(err, os.WriteFile(file, text, 0o600))
}

// waitsBeside uses a new server, so that nothing is left of the last load.
func (b *bench) waitsBeside(ctx context.Context, languages string, l load, repeat int) (w waits, err error) {
	ctx, cancel := context.WithTimeout(ctx, fairnessPatience)
	defer cancel()
	s, err := b.newServer(ctx)
	if err != nil {
		return w, err
	}
	defer s.stop()
	if err := s.start(b.judge, "--languages", languages); err != nil {
		return w, err
	}
	hog, hogErr := s.newStudent(ctx, "hog", 500*time.Millisecond)
	other, otherErr := s.newStudent(ctx, "student", 3*time.Millisecond)
	if err := errors.Join(hogErr, otherErr); err != nil {
		return w, err
	}
	// The first run waits for the compiler's self-test.
	if _, err := other.run(ctx, example("accepted/linked.c", "c")); err != nil {
		return w, err
	}

	hogging, stop := context.WithCancel(ctx)
	var hogs errgroup.Group
	if err = hog.impose(hogging, &hogs, l); err == nil {
		time.Sleep(hogHeadStart)
		w, err = other.measure(ctx, repeat)
	}
	stop()
	return w, errors.Join(err, hogs.Wait())
}

// student sends over HTTP, and looks for results in the database, which can be asked more often than the API.
type student struct {
	server  *server
	actor   access.Actor
	api     client.Client
	browser *browser
	pause   time.Duration
}

func (s *server) newStudent(ctx context.Context, name string, pause time.Duration) (who student, err error) {
	who = student{server: s, api: client.Client{Server: s.origin}, pause: pause}
	if who.browser, err = s.signIn(ctx, name, store.Student); err != nil {
		return who, err
	}
	if who.api.Token, err = s.Accounts.NewAPIToken(ctx, access.Operator, name, ""); err != nil {
		return who, err
	}
	who.actor, err = s.Accounts.TokenActor(ctx, who.api.Token)
	return who, err
}

// await returns the submission once it is as wanted.
func (s student) await(ctx context.Context, id string, wanted func(submission.View) bool) (submission.View, error) {
	for ; ctx.Err() == nil; time.Sleep(s.pause) {
		if v, err := s.server.Submissions.Find(ctx, s.actor, id, 0); err != nil || wanted(v) {
			return v, err
		}
	}
	return submission.View{}, ctx.Err()
}

// submit returns at the verdict.
func (s student) submit(ctx context.Context, source program.Source, want problem.Verdict) (id string, err error) {
	if id, err = s.api.Submit(ctx, expansion.ID, "", unseen(source)); err != nil {
		return "", err
	}
	v, err := s.await(ctx, id, func(v submission.View) bool { return v.Status == queue.Done })
	if err == nil && v.Report.Verdict != want {
		err = fmt.Errorf("%s got %s, not %s", source.Main().Path, v.Report.Verdict, want)
	}
	return id, err
}

func (s student) run(ctx context.Context, source program.Source) (problem.Verdict, error) {
	sent, err := s.browser.send(ctx, "/problems/expansion/try", url.Values{
		"language": {source.Language}, "source": {string(unseen(source).Main().Content)}, "input": {tinyBoard},
	})
	if err == nil && sent.location == "" {
		err = fmt.Errorf("a run was refused with status %d", sent.status)
	}
	for ; err == nil && ctx.Err() == nil; time.Sleep(s.pause) {
		var v submission.CustomRunView
		if v, err = s.server.Submissions.CustomRun(ctx, s.actor, path.Base(sent.location)); v.Run != nil {
			return v.Run.Verdict, err
		}
	}
	return "", errors.Join(err, ctx.Err())
}

// impose sends each program of the load again as soon as it ends, until ctx does.
func (s student) impose(ctx context.Context, senders *errgroup.Group, l load) error {
	source := program.SingleFile("hog.c", "c", []byte(l.program))
	submit := func() error {
		_, err := s.submit(ctx, source, problem.TimeLimit)
		return err
	}
	run := func() error {
		_, err := s.run(ctx, source)
		return err
	}
	if l.explained {
		return submit()
	}
	for i := range l.submissions + l.runs {
		send := submit
		if i < l.runs {
			send = run
		}
		senders.Go(func() error {
			for {
				if err := send(); ctx.Err() != nil {
					return nil
				} else if err != nil {
					return fmt.Errorf("the hog: %w", err)
				}
			}
		})
	}
	return nil
}

// measure pauses before each request, so that the hog has every slot again by then.
func (s student) measure(ctx context.Context, repeat int) (waits, error) {
	const pause = 200 * time.Millisecond
	right, wrong := example("accepted/linked.c", "c"), example("wrong_answer/straight-lines.c", "c")
	var verdicts, runs, explanations []time.Duration
	for range repeat {
		time.Sleep(pause)
		began := time.Now()
		if _, err := s.submit(ctx, right, problem.Accepted); err != nil {
			return waits{}, err
		}
		verdicts = append(verdicts, time.Since(began))

		time.Sleep(pause)
		began = time.Now()
		if verdict, err := s.run(ctx, right); verdict != problem.Accepted {
			return waits{}, errors.Join(err, fmt.Errorf("a right program's run gave %q", verdict))
		}
		runs = append(runs, time.Since(began))

		id, err := s.submit(ctx, wrong, problem.WrongAnswer)
		if err != nil {
			return waits{}, err
		}
		began = time.Now()
		v, err := s.await(ctx, id, func(v submission.View) bool { return !v.Explaining })
		if err != nil || v.Explanation == nil || v.Explanation.Counterexample == nil {
			return waits{}, errors.Join(err, errors.New("a wrong program got no counterexample"))
		}
		explanations = append(explanations, time.Since(began))
	}
	return waits{percentile(verdicts, 50), percentile(runs, 50), percentile(explanations, 50)}, nil
}
