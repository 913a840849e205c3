package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"judge/internal/core/store"
	"judge/internal/value/program"
)

// reloadPause is how often an anxious student opens the page again, beside its live updates.
const reloadPause = 15 * time.Second

var (
	shownVerdict = regexp.MustCompile(`data-verdict=\\?"([A-Z]+)`)
	shownQueued  = regexp.MustCompile(`data-status=\\?"queued`)
	shownPlace   = regexp.MustCompile(`(?i)number (\d+) in the queue`)
	shownWait    = regexp.MustCompile(`data-wait-seconds=\\?"(\d+)`)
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

// rushLog is what the students saw in one rush.
type rushLog struct {
	// name heads its column in the table.
	name string
	// length is from the start to the last verdict.
	length  time.Duration
	peakMiB int

	mutex                                    sync.Mutex
	pages, waits                             []time.Duration
	refused, untrue, queued, placed, longest int
	// firstEstimates has the first that each student saw, and estimates those of the pages that they loaded later.
	firstEstimates, estimates []estimate
	byLanguage                map[string]languageLog
}

// languageLog is the part of a rush that is one language's. A costly language is too rare to show in the whole's
// percentiles.
type languageLog struct {
	waits          []time.Duration
	firstEstimates []estimate
}

// estimate is a wait that a page foretold, and the time from then to the verdict.
type estimate struct{ shown, actual time.Duration }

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
	log, err := b.startAndRush(ctx, s, "judge")
	if err != nil {
		return err
	}
	if b.Release == "" {
		b.printRushes(log)
		return nil
	}
	if s, err = b.newReleaseServer(); err != nil {
		return err
	}
	released, err := b.startAndRush(ctx, s, "Release")
	b.printRushes(log, released)
	return err
}

func (b *bench) startAndRush(ctx context.Context, s *server, name string) (*rushLog, error) {
	defer s.stop()
	if err := errors.Join(s.start(s.binary), settle(ctx)); err != nil {
		return &rushLog{name: name}, err
	}
	return b.rushOn(ctx, s, name)
}

// rushOn signs the students in to a server that is ready, and runs one rush. After an error, the log has what they saw
// until then.
func (b *bench) rushOn(ctx context.Context, s *server, name string) (*rushLog, error) {
	log, browsers := &rushLog{name: name, byLanguage: map[string]languageLog{}}, make([]*browser, b.Students)
	var signIns errgroup.Group
	signIns.SetLimit(16)
	for i := range browsers {
		signIns.Go(func() (err error) {
			browsers[i], err = s.signIn(ctx, "student-"+strconv.Itoa(i), store.Student)
			return err
		})
	}
	if err := signIns.Wait(); err != nil {
		return log, err
	}
	moments, began := rand.New(rand.NewPCG(1, 2)), time.Now()
	students, ctx := errgroup.WithContext(ctx)
	for i, own := range browsers {
		wait := time.Duration(moments.Int64N(int64(b.rushLength())))
		students.Go(func() error {
			time.Sleep(wait)
			return log.student(ctx, own, i)
		})
	}
	err := students.Wait()
	log.length, log.peakMiB = time.Since(began), s.peakMiB()
	return log, err
}

// rushLength is the time within which everyone submits. A small class comes at the pace of 300, or no queue would form.
func (b *bench) rushLength() time.Duration {
	return min(time.Minute, time.Duration(b.Students)*time.Minute/300)
}

// printRushes gives each rush a column. With two, it also divides the first one's waits by the second one's.
func (b *bench) printRushes(logs ...*rushLog) {
	var rows [][]string
	row := func(title string, cell func(*rushLog) string) {
		cells := []string{title}
		for _, l := range logs {
			cells = append(cells, cell(l))
		}
		rows = append(rows, cells)
	}
	timeRow := func(title string, of func(*rushLog) time.Duration) {
		if row(title, func(l *rushLog) string { return figure(of(l)) }); len(logs) == 2 {
			rows[len(rows)-1] = append(rows[len(rows)-1], ratio(of(logs[0]), of(logs[1])))
		}
	}
	row("", func(l *rushLog) string { return l.name })
	row("Requests refused", func(l *rushLog) string { return strconv.Itoa(l.refused) })
	row("Verdicts, and untrue ones among them", func(l *rushLog) string { return fmt.Sprintf("%d, %d", len(l.waits), l.untrue) })
	row("Had to wait; saw their place; saw an estimate", func(l *rushLog) string {
		return fmt.Sprintf("%d; %d (the last was %d); %d", l.queued, l.placed, l.longest, len(l.firstEstimates))
	})
	row("Pages: median, 95th percentile, slowest", func(l *rushLog) string {
		return fmt.Sprintf("%s, %s, %s (of %d)", figure(percentile(l.pages, 50)), figure(percentile(l.pages, 95)), figure(percentile(l.pages, 100)), len(l.pages))
	})
	timeRow("Median wait for a verdict", func(l *rushLog) time.Duration { return percentile(l.waits, 50) })
	timeRow("Longest wait for a verdict", func(l *rushLog) time.Duration { return percentile(l.waits, 100) })
	timeRow("From the start to the last verdict", func(l *rushLog) time.Duration { return l.length })
	row("First estimates were off by: median, 90th percentile", func(l *rushLog) string { return describeErrors(l.firstEstimates) })
	row("Estimates on reloading were off by: the same", func(l *rushLog) string { return describeErrors(l.estimates) })
	for _, language := range slices.Sorted(maps.Keys(logs[0].byLanguage)) {
		timeRow(language+": median wait", func(l *rushLog) time.Duration { return percentile(l.byLanguage[language].waits, 50) })
		timeRow(language+": longest wait", func(l *rushLog) time.Duration { return percentile(l.byLanguage[language].waits, 100) })
		row(language+": first estimates were off by", func(l *rushLog) string { return describeErrors(l.byLanguage[language].firstEstimates) })
	}
	row("The server's peak memory", func(l *rushLog) string { return fmt.Sprint(l.peakMiB, " MiB") })
	printTable(fmt.Sprintf("%d students submit within %.0f s, and watch their pages", b.Students, b.rushLength().Seconds()), rows)
}

// describeErrors also gives the ratio of all real waits to all estimates, which is above 1 if these were too hopeful.
func describeErrors(estimates []estimate) string {
	if len(estimates) == 0 {
		return "–"
	}
	var misses []time.Duration
	var total estimate
	for _, e := range estimates {
		misses, total = append(misses, (e.actual-e.shown).Abs()), estimate{total.shown + e.shown, total.actual + e.actual}
	}
	return fmt.Sprintf("%s, %s (real ÷ shown %s)", figure(percentile(misses, 50)), figure(percentile(misses, 90)), ratio(total.actual, total.shown))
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
	// Until the verdict, an estimate's actual time is when it was seen.
	var estimates []estimate
	noteEstimate := func(html string) {
		if match := shownWait.FindStringSubmatch(html); match != nil {
			seconds, _ := strconv.Atoi(match[1])
			estimates = append(estimates, estimate{shown: time.Duration(seconds) * time.Second, actual: time.Since(began)})
		}
	}
	see := func(html string) {
		if len(estimates) == 0 {
			noteEstimate(html)
		}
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
			noteEstimate(p.body)
			see(p.body)
			err = b.watch(ctx, sent.location, see, func() bool { return verdict != "" })
		}
	}
	waited := time.Since(began)
	for i := range estimates {
		estimates[i].actual = waited - estimates[i].actual
	}
	l.note(func() {
		own := l.byLanguage[source.Language]
		l.byLanguage[source.Language] = languageLog{append(own.waits, waited), append(own.firstEstimates, estimates[:min(1, len(estimates))]...)}
		if len(estimates) > 0 {
			l.firstEstimates, l.estimates = append(l.firstEstimates, estimates[0]), append(l.estimates, estimates[1:]...)
		}
		l.waits, l.longest = append(l.waits, waited), max(l.longest, place)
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
