package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"judge/internal/core/store"
	"judge/internal/value/program"
)

func init() { parts = append(parts, part{"workers", (*bench).workers}) }

// maxWorkerTurns bounds --repeat, since one turn grades the large problem five times.
const maxWorkerTurns = 3

// The rows of the workers part.
const (
	fewLocally  = "On the server, a fifth of the tests"
	allLocally  = "On the server"
	coldWorker  = "Through a worker that has no files"
	warmWorker  = "Through a worker that has them"
	withDelay   = ", with delay"
	manyTestsID = "many"
	fewTestsID  = "few"
	oneTestID   = "one"
)

var adder = program.SingleFile("add.c", "c", []byte(`#include <stdio.h>
int main(void) { long a, b; if (scanf("%ld %ld", &a, &b) != 2) return 1; printf("%ld\n", a + b); }
`))

// additionPackage has tests of which no two share a file.
func additionPackage(count int) problemPackage {
	p := newPackage(adder)
	for i := range count {
		name := fmt.Sprintf("data/secret/%04d", i)
		p.add(name+".in", fmt.Appendln(nil, i, 2*i+1))
		p.add(name+".ans", fmt.Appendln(nil, 3*i+1))
	}
	return p
}

// manyTestsTimer grades a problem of many small tests on one data folder, whose server it starts anew for each way of
// grading.
type manyTestsTimer struct {
	*bench
	server *server
	// onlyC are the flags that turn the other languages off.
	onlyC []string
	times map[string][]time.Duration
}

// workers times a problem of many small tests on the server's own machine, and through a worker.
func (b *bench) workers(ctx context.Context) error {
	if b.ManyTests < 5 {
		return fmt.Errorf("--many-tests must be at least 5, not %d", b.ManyTests)
	}
	s, err := b.newServer(ctx)
	if err != nil {
		return err
	}
	current, err := b.timeManyTests(ctx, s, min(b.Repeat, maxWorkerTurns), 0, b.LinkDelay)
	if err != nil {
		return err
	}
	var released map[string]time.Duration
	if b.Release != "" {
		// It gets one turn and no delay, since it may pay several round trips for each file.
		if s, err = b.newReleaseServer(); err == nil {
			released, err = b.timeManyTests(ctx, s, 1, 0)
		}
	}
	rows := [][]string{{"", "Now", "÷ on the server", "Release", "÷ on the server"}}
	for _, name := range []string{fewLocally, allLocally, coldWorker, warmWorker, coldWorker + withDelay, warmWorker + withDelay} {
		rows = append(rows, []string{name, figure(current[name]), ratio(current[name], current[allLocally]), figure(released[name]), ratio(released[name], released[allLocally])})
	}
	printTable(fmt.Sprintf("Submit to verdict on the live page, for C on %d small tests; the delay is %v each way", b.ManyTests, b.LinkDelay), rows)
	return err
}

// timeManyTests gives the median for each row. It starts and stops the server.
func (b *bench) timeManyTests(ctx context.Context, s *server, turns int, delays ...time.Duration) (map[string]time.Duration, error) {
	defer s.stop()
	t := &manyTestsTimer{bench: b, server: s, times: map[string][]time.Duration{}}
	if err := t.prepare(ctx); err != nil {
		return nil, err
	}
	for range turns {
		if err := t.locally(ctx); err != nil {
			return nil, err
		}
		for _, delay := range delays {
			if err := t.remotely(ctx, delay); err != nil {
				return nil, err
			}
		}
	}
	medians := map[string]time.Duration{}
	for name, times := range t.times {
		medians[name] = percentile(times, 50)
	}
	return medians, nil
}

func (t *manyTestsTimer) prepare(ctx context.Context) (err error) {
	if t.onlyC, err = t.onlyLanguages(t.server, adder.Language); err != nil {
		return err
	}
	for id, count := range map[string]int{oneTestID: 1, fewTestsID: t.ManyTests / 5, manyTestsID: t.ManyTests} {
		if err := (&side{server: t.server}).importProblem(ctx, id, additionPackage(count)); err != nil {
			return err
		}
	}
	return nil
}

func (t *manyTestsTimer) locally(ctx context.Context) error {
	defer t.server.halt()
	if err := t.server.start(t.server.binary, t.onlyC...); err != nil {
		return err
	}
	return t.measure(ctx, timedGrading{fewLocally, fewTestsID}, timedGrading{allLocally, manyTestsID})
}

// remotely starts with nothing of the problem in NATS or in the worker's cache.
func (t *manyTestsTimer) remotely(ctx context.Context, delay time.Duration) error {
	defer t.server.halt()
	address, err := t.server.startForWorkers(t.onlyC...)
	if err != nil {
		return err
	}
	suffix := ""
	if delay > 0 {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return err
		}
		defer listener.Close()
		go relay(listener, address, delay)
		address, suffix = listener.Addr().String(), withDelay
	}
	w, err := t.newWorker(t.server, address, t.onlyC...)
	if err != nil {
		return err
	}
	defer w.stop()
	if err := w.Start(); err != nil {
		return err
	}
	if err := w.awaitJoining(ctx); err != nil {
		return err
	}
	return t.measure(ctx, timedGrading{coldWorker + suffix, manyTestsID}, timedGrading{warmWorker + suffix, manyTestsID})
}

// timedGrading is a row, and the problem that is graded for it.
type timedGrading struct{ row, problemID string }

// measure first has a problem of one test graded, which shows that everything has started.
func (t *manyTestsTimer) measure(ctx context.Context, gradings ...timedGrading) error {
	student, err := t.server.signIn(ctx, "student-"+strings.ToLower(rand.Text()[:8]), store.Student)
	if err != nil {
		return err
	}
	if err := student.watchAccepted(ctx, oneTestID, adder); err != nil {
		return err
	}
	for _, g := range gradings {
		began := time.Now()
		if err := student.watchAccepted(ctx, g.problemID, adder); err != nil {
			return fmt.Errorf("%s: %w", g.row, err)
		}
		t.times[g.row] = append(t.times[g.row], time.Since(began))
	}
	return nil
}

// watchAccepted submits a program and follows its page to the verdict, which must be AC.
func (b *browser) watchAccepted(ctx context.Context, problemID string, source program.Source) error {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Minute)
	defer cancel()
	sent, err := b.send(ctx, "/problems/"+problemID+"/submit", url.Values{"language": {source.Language}, "source": {string(unseen(source).Main().Content)}})
	if err == nil && sent.location == "" {
		err = fmt.Errorf("submitting gave %d", sent.status)
	}
	verdict := ""
	see := func(html string) {
		if match := shownVerdict.FindStringSubmatch(html); match != nil {
			verdict = match[1]
		}
	}
	for verdict == "" && err == nil {
		err = b.watch(ctx, sent.location, see, func() bool { return verdict != "" })
	}
	if err == nil && verdict != "AC" {
		err = fmt.Errorf("the verdict is %s", verdict)
	}
	return err
}
