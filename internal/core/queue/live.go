package queue

import (
	"sync"

	"judge/internal/value/job"
	"judge/internal/value/report"
)

// live is the queue's state in memory: the unfinished reports, and the pages that are waiting for a change.
type live struct {
	mutex    sync.Mutex
	attempts map[job.Ticket]*attempt
	signals  map[subscription]*signal
}

type attempt struct {
	topic  Topic
	report report.Report
}

// Topic names something to Watch: a program's jobs, by the id of its source. Topic 0 is the queue itself.
type Topic int64

const queueTopic Topic = 0

// ImportTopic changes with any import's progress.
const ImportTopic Topic = -2

// subscription is to every change of a topic, or only to the ends of its attempts.
type subscription struct {
	topic    Topic
	onlyEnds bool
}

type signal struct {
	fired    chan struct{}
	watchers int
}

// Watch gives a channel that is closed at the topic's next change. Call stop when it is no longer wanted.
func (qu *Queue) Watch(topic Topic) (changed <-chan struct{}, stop func()) {
	return qu.live.watch(subscription{topic: topic})
}

// WatchEnd is Watch for only one kind of change: the end of an attempt, whose result has been stored.
func (qu *Queue) WatchEnd(topic Topic) (ended <-chan struct{}, stop func()) {
	return qu.live.watch(subscription{topic: topic, onlyEnds: true})
}

func (l *live) watch(wanted subscription) (fired <-chan struct{}, stop func()) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.signals == nil {
		l.signals = map[subscription]*signal{}
	}
	s := l.signals[wanted]
	if s == nil {
		s = &signal{fired: make(chan struct{})}
		l.signals[wanted] = s
	}
	s.watchers++
	return s.fired, func() {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		if s.watchers--; s.watchers == 0 && l.signals[wanted] == s {
			delete(l.signals, wanted)
		}
	}
}

func (l *live) announce(topic Topic) { l.fire(subscription{topic: topic}) }

func (l *live) fire(wanted subscription) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if s := l.signals[wanted]; s != nil {
		close(s.fired)
		delete(l.signals, wanted)
	}
}

func (l *live) begin(ticket job.Ticket, topic Topic) {
	defer l.announce(topic)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.attempts == nil {
		l.attempts = map[job.Ticket]*attempt{}
	}
	l.attempts[ticket] = &attempt{topic: topic}
}

// update records progress, or with a nil report ends the attempt.
func (l *live) update(ticket job.Ticket, report *report.Report) {
	l.mutex.Lock()
	current := l.attempts[ticket]
	if report == nil {
		delete(l.attempts, ticket)
	} else if current != nil {
		current.report = *report
	}
	l.mutex.Unlock()
	if current != nil {
		l.announce(current.topic)
	}
	if current != nil && report == nil {
		l.fire(subscription{topic: current.topic, onlyEnds: true})
	}
}

func (l *live) progress(ticket job.Ticket) report.Report {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if current := l.attempts[ticket]; current != nil {
		return current.report
	}
	return report.Report{}
}

// Announce wakes those who Watch the topic.
func (qu *Queue) Announce(topic Topic) { qu.live.announce(topic) }

// ReportSoFar gives the unfinished report of an attempt. It is zero if the attempt is not running.
func (qu *Queue) ReportSoFar(ticket job.Ticket) report.Report { return qu.live.progress(ticket) }
