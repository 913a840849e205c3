package queue

import (
	"math"
	"slices"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/runners"
	"judge/internal/core/store"
)

// paceWindow is the time over which the pace of new submissions is measured, and for which it is expected to last.
const paceWindow = 20 * time.Second

// muchLonger is the multiple of an estimate from which it would mislead to say "about".
const muchLonger = 1.25

// shortestWait stands for any wait that is too short to be worth a figure.
const shortestWait = 5 * time.Second

// Standing is what someone who waits for a queued job is told.
type Standing struct {
	// Place is in the queue, from 1.
	Place int
	// Wait estimates the time until the result. It is 0 if there is no basis for an estimate. It is rounded too coarsely
	// to tell of any one program's run on hidden tests.
	Wait time.Duration
	// MayGrow means that the wait will be much longer if cheaper submissions go on arriving as they lately have.
	MayGrow bool
}

// Estimate words a Wait that is not 0.
func (s Standing) Estimate() message.Message {
	switch {
	case s.MayGrow && s.Wait < time.Minute:
		return message.New("live.wait-or-more-seconds", "Seconds", int(s.Wait.Seconds()))
	case s.MayGrow:
		return message.New("live.wait-or-more-minutes", "Count", int(s.Wait.Minutes()))
	case s.Wait <= shortestWait:
		return message.New("live.wait-moment")
	case s.Wait < time.Minute:
		return message.New("live.wait-seconds", "Seconds", int(s.Wait.Seconds()))
	default:
		return message.New("live.wait-minutes", "Count", int(s.Wait.Minutes()))
	}
}

func (qu *Queue) standingOf(q store.Queries, jobID int64) (Standing, error) {
	l, err := qu.currentLine(q)
	if err != nil {
		return Standing{}, err
	}
	at := slices.IndexFunc(l.queued, func(p place) bool { return p.jobID == jobID })
	if at < 0 {
		// The job is a rejudge's, or has just been taken.
		place, err := q.PlaceInBackground(jobID)
		return Standing{Place: max(1, place)}, err
	}
	wait, mayGrow := l.wait(at, qu.runners.Workers(), qu.db.Now())
	return Standing{Place: at + 1, Wait: roundWait(wait), MayGrow: mayGrow}, nil
}

// wait estimates the time until the result of the queued job at an index. It adds up the work that comes first, spreads
// it over the slots that can take the job, and adds the job's own cost. It gives 0 if there are no such slots, or if
// most of the estimate would rest on classes that have not been measured. Nobody knows when a rush will end, so
// it counts on only paceWindow more of it, and mayGrow says whether a longer one would matter.
func (l *line) wait(at int, workers []runners.Worker, now time.Time) (wait time.Duration, mayGrow bool) {
	own := l.queued[at]
	languages := l.classes[own.class].languages
	slots := slotsWith(workers, languages)
	if slots == 0 {
		return 0, false
	}
	// weights turn the cost of a class's job into a delay for this one. Other workers may do some of that class.
	means, weights := make([]float64, len(l.classes)), make([]float64, len(l.classes))
	for i, c := range l.classes {
		means[i] = c.mean().Seconds()
		if shared := slotsWith(workers, slices.Concat(languages, c.languages)); shared > 0 {
			weights[i] = shared / slotsWith(workers, c.languages) / slots
		}
	}
	var total, guessed float64
	add := func(class int, seconds float64) {
		if total += seconds; !l.classes[class].measured() {
			guessed += seconds
		}
	}
	// A running job is half done on average. Slots go to whoever has had least time, so a costly one only keeps pace with
	// this job, or with the cheapest running one, whose end makes room for it.
	cheapest := math.Inf(1)
	for _, p := range l.running {
		cheapest = min(cheapest, means[p.class])
	}
	for _, p := range l.running {
		add(p.class, weights[p.class]*min(means[p.class], max(cheapest, means[own.class]))/2)
	}
	for _, p := range l.queued[:at] {
		add(p.class, weights[p.class]*means[p.class])
	}
	// Submissions that have yet to come overtake the job while it is queued, if they are due before it.
	overtaking := func(class int, window float64) float64 {
		if own.priority == store.Judging {
			window = min(window, max(0, own.limit.Sub(now).Seconds()-l.classes[class].delayFor("").Seconds()))
		}
		return weights[class] * means[class] * l.classes[class].pace(now) * window
	}
	ahead := total
	for i := range l.classes {
		add(i, overtaking(i, min(paceWindow.Seconds(), ahead)))
	}
	if add(own.class, means[own.class]); guessed > total/2 {
		return 0, false
	}
	ifRushLasts := ahead + means[own.class]
	for i := range l.classes {
		ifRushLasts += overtaking(i, muchLonger*total)
	}
	return time.Duration(total * float64(time.Second)), ifRushLasts > muchLonger*total
}

// pace is how many jobs of the class have lately arrived in a second.
func (c lineClass) pace(now time.Time) (perSecond float64) {
	for _, arrival := range c.arrivals {
		if now.Sub(arrival) <= paceWindow {
			perSecond += 1 / paceWindow.Seconds()
		}
	}
	return perSecond
}

// slotsWith counts the slots of the workers that have all of the languages.
func slotsWith(workers []runners.Worker, languages []string) (slots float64) {
	for _, w := range workers {
		if !slices.ContainsFunc(languages, func(id string) bool { return !slices.Contains(w.Languages, id) }) {
			slots += float64(w.Jobs)
		}
	}
	return slots
}

// roundWait rounds as a person would: to tens of seconds, then to minutes, and then to five minutes.
func roundWait(wait time.Duration) time.Duration {
	switch {
	case wait == 0:
		return 0
	case wait < 8*time.Second:
		return shortestWait
	case wait < 55*time.Second:
		return wait.Round(10 * time.Second)
	case wait < 10*time.Minute:
		return wait.Round(time.Minute)
	default:
		return wait.Round(5 * time.Minute)
	}
}
