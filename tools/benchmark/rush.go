package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"judge/internal/core/store"
	"judge/internal/value/program"
)

const (
	rushLength = time.Minute
	// reloadPause is how often an anxious student opens the page again, beside its live updates.
	reloadPause = 15 * time.Second
)

var (
	shownVerdict = regexp.MustCompile(`data-verdict=\\?"([A-Z]+)`)
	shownQueued  = regexp.MustCompile(`data-status=\\?"queued`)
	shownPlace   = regexp.MustCompile(`(?i)number (\d+) in the queue`)
)

// rushProgram is, of every twenty students, twelve right in C++, six wrong in C, and one right in Java and in Python.
func rushProgram(student int) (source program.Source, verdict string) {
	switch place := student % 20; {
	case place < 12:
		return example("accepted/frontier.cpp", "cpp"), "AC"
	case place < 18:
		return example("wrong_answer/straight-lines.c", "c"), "WA"
	case place == 18:
		return example("accepted/Queues.java", "java"), "AC"
	default:
		return example("accepted/layers.py", "python"), "AC"
	}
}

// rushLog is what the students saw.
type rushLog struct {
	mutex                                    sync.Mutex
	pages, waits                             []time.Duration
	refused, untrue, queued, placed, longest int
}

func (l *rushLog) note(change func()) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	change()
}

func (b *bench) rush(ctx context.Context) error {
	s, err := b.newServer(ctx)
	if err != nil {
		return err
	}
	defer s.stop()
	if err := errors.Join(s.start(b.judge), settle(ctx)); err != nil {
		return err
	}
	browsers := make([]*browser, b.Students)
	var signIns errgroup.Group
	signIns.SetLimit(16)
	for i := range browsers {
		signIns.Go(func() (err error) {
			browsers[i], err = s.signIn(ctx, "student-"+strconv.Itoa(i), store.Student)
			return err
		})
	}
	if err := signIns.Wait(); err != nil {
		return err
	}
	log, moments, began := &rushLog{}, rand.New(rand.NewPCG(1, 2)), time.Now()
	students, ctx := errgroup.WithContext(ctx)
	for i, own := range browsers {
		wait := time.Duration(moments.Int64N(int64(rushLength)))
		students.Go(func() error {
			time.Sleep(wait)
			return log.student(ctx, own, i)
		})
	}
	err = students.Wait()
	printTable(fmt.Sprintf("%d students submit within a minute, and watch their pages", b.Students), [][]string{
		{"Requests refused", strconv.Itoa(log.refused)},
		{"Verdicts, and untrue ones among them", fmt.Sprintf("%d, %d", len(log.waits), log.untrue)},
		{"Had to wait, and saw their place", fmt.Sprintf("%d, %d (the last place was %d)", log.queued, log.placed, log.longest)},
		{fmt.Sprintf("Pages (%d): median, 95th percentile, slowest", len(log.pages)), fmt.Sprintf("%s, %s, %s", figure(percentile(log.pages, 50)), figure(percentile(log.pages, 95)), figure(percentile(log.pages, 100)))},
		{"Wait for a verdict: median, longest", figure(percentile(log.waits, 50)) + ", " + figure(percentile(log.waits, 100))},
		{"From the start to the last verdict", figure(time.Since(began))},
		{"The server's peak memory", fmt.Sprint(s.peakMiB(), " MiB")},
	})
	return err
}

func (l *rushLog) open(ctx context.Context, b *browser, path string, form url.Values) (page, error) {
	p, err := b.send(ctx, path, form)
	if err == nil {
		l.note(func() {
			if l.pages = append(l.pages, p.took); p.status >= http.StatusBadRequest {
				l.refused++
			}
		})
	}
	return p, err
}

func (l *rushLog) student(ctx context.Context, b *browser, number int) error {
	source, want := rushProgram(number)
	if _, err := l.open(ctx, b, "/problems/expansion", nil); err != nil {
		return err
	}
	began := time.Now()
	sent, err := l.open(ctx, b, "/problems/expansion/submit", url.Values{"language": {source.Language}, "source": {string(unseen(source).Main().Content)}})
	if err != nil || sent.location == "" {
		return err
	}
	verdict, queued, place := "", false, 0
	see := func(html string) {
		if match := shownPlace.FindStringSubmatch(html); match != nil && place == 0 {
			place, _ = strconv.Atoi(match[1])
		}
		if queued = queued || shownQueued.MatchString(html); shownVerdict.MatchString(html) {
			verdict = shownVerdict.FindStringSubmatch(html)[1]
		}
	}
	for verdict == "" && err == nil {
		var p page
		if p, err = l.open(ctx, b, sent.location, nil); err == nil {
			see(p.body)
			err = b.watch(ctx, sent.location, see, func() bool { return verdict != "" })
		}
	}
	l.note(func() {
		l.waits, l.longest = append(l.waits, time.Since(began)), max(l.longest, place)
		l.untrue, l.queued, l.placed = l.untrue+count(verdict != want), l.queued+count(queued), l.placed+count(place > 0)
	})
	return err
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// watch follows a page's live updates until the student has had enough, or reloads it.
func (b *browser) watch(ctx context.Context, path string, see func(string), enough func() bool) error {
	watching, cancel := context.WithTimeout(ctx, reloadPause)
	defer cancel()
	request, err := http.NewRequestWithContext(watching, http.MethodGet, b.origin+path, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Accept", "text/event-stream")
	response, err := b.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the live updates were refused with %s", response.Status)
	}
	lines := bufio.NewScanner(response.Body)
	for lines.Buffer(nil, 8<<20); !enough() && lines.Scan(); {
		see(lines.Text())
	}
	return ctx.Err()
}
