package review

import (
	"sync"
	"time"

	"judge/internal/core/access"
	"judge/internal/core/store"
)

// readingTime is how long a marker is taken to stay with work that they have opened.
const readingTime = 10 * time.Minute

// readers knows whose work each marker opened last. It only saves two of them from reading the same program, so it is
// kept in memory. A mark's revision is what keeps them from overwriting each other.
type readers struct {
	mutex sync.Mutex
	// latest is by the marker's id.
	latest map[string]reading
}

type reading struct {
	work       store.MarkKey
	markerName string
	since      time.Time
}

// open notes that the actor is reading some work, and names anyone else who is.
func (r *readers) open(actor access.Actor, work store.MarkKey, now time.Time) (other string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.note(actor, work, now)
	return r.other(actor, work, now)
}

// claim is open for work that nobody else is reading. Otherwise it notes nothing, and gives false.
func (r *readers) claim(actor access.Actor, work store.MarkKey, now time.Time) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.other(actor, work, now) != "" {
		return false
	}
	r.note(actor, work, now)
	return true
}

func (r *readers) note(actor access.Actor, work store.MarkKey, now time.Time) {
	if r.latest == nil {
		r.latest = map[string]reading{}
	}
	r.latest[actor.ID] = reading{work, actor.DisplayName(), now}
}

func (r *readers) other(actor access.Actor, work store.MarkKey, now time.Time) string {
	for id, latest := range r.latest {
		if id != actor.ID && latest.work == work && now.Sub(latest.since) < readingTime {
			return latest.markerName
		}
	}
	return ""
}
