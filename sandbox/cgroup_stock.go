//go:build linux && cgo

package sandbox

import (
	"runtime"
	"slices"
	"sync"
	"time"
)

const (
	// mostInStock is about the tests of one grading. It bounds both the spare cgroups and the used ones.
	mostInStock = 64
	// lull is how long no run must have started or ended for the stock to be put in order.
	lull = 40 * time.Millisecond
)

// cgroupStock takes the making and removing of cgroups, a seventh of the work of a short run, out of a grading's way. It
// makes them ahead and removes them later, in a lull if there is one. A spare has never held a process.
type cgroupStock struct {
	home *cgroupHome

	mutex sync.Mutex
	// spares has the oldest first.
	spares, used []*cgroupMeter
	// owed has the memory limit of each run for whose cgroup no spare has been made yet.
	owed     []int64
	lastBusy time.Time
	timer    *time.Timer
	// tidying is held while cgroups are made or removed in a lull.
	tidying sync.Mutex
}

// take gives a spare cgroup if there is one. Call replace once the run has started.
func (s *cgroupStock) take(memoryLimit int64) (*cgroupMeter, error) {
	s.mutex.Lock()
	s.noteBusy()
	at := slices.IndexFunc(s.spares, func(m *cgroupMeter) bool { return m.memoryLimit == memoryLimit })
	if at < 0 {
		s.mutex.Unlock()
		return s.home.makeMeter(memoryLimit)
	}
	defer s.mutex.Unlock()
	spare := s.spares[at]
	s.spares = slices.Delete(s.spares, at, at+1)
	return spare, nil
}

// replace makes a spare for the next run with this limit: at once if there are few, and otherwise in a lull. A stock that
// was too small also grows in the lull.
func (s *cgroupStock) replace(memoryLimit int64) {
	s.mutex.Lock()
	left := 0
	for _, spare := range s.spares {
		if spare.memoryLimit == memoryLimit {
			left++
		}
	}
	s.owed = append(s.owed[max(0, len(s.owed)+1-mostInStock):], memoryLimit)
	s.mutex.Unlock()
	if left < runtime.NumCPU() {
		s.makeSpare(memoryLimit)
	}
}

func (s *cgroupStock) makeSpare(memoryLimit int64) {
	if made, err := s.home.makeMeter(memoryLimit); err == nil {
		s.add(&s.spares, made)
	}
}

// discard takes a cgroup whose run has ended.
func (s *cgroupStock) discard(m *cgroupMeter) {
	closeAll(m.entrances...)
	s.add(&s.used, m)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.noteBusy()
}

// add removes the list's oldest cgroup if it is full.
func (s *cgroupStock) add(list *[]*cgroupMeter, m *cgroupMeter) {
	s.mutex.Lock()
	*list = append(*list, m)
	excess := (*list)[:max(0, len(*list)-mostInStock)]
	*list = (*list)[len(excess):]
	s.mutex.Unlock()
	for _, oldest := range excess {
		oldest.release()
	}
}

func (s *cgroupStock) noteBusy() {
	if s.lastBusy = time.Now(); s.timer == nil {
		s.timer = time.AfterFunc(lull, s.tidy)
	}
	s.timer.Reset(lull)
}

func (s *cgroupStock) tidy() {
	s.tidying.Lock()
	defer s.tidying.Unlock()
	for {
		s.mutex.Lock()
		switch {
		case time.Since(s.lastBusy) < lull || len(s.used)+len(s.owed) == 0:
			s.mutex.Unlock()
			return
		case len(s.used) > 0:
			m := s.used[0]
			s.used = s.used[1:]
			s.mutex.Unlock()
			m.release()
		default:
			limit := s.owed[0]
			s.owed = s.owed[1:]
			s.mutex.Unlock()
			s.makeSpare(limit)
		}
	}
}

// empty removes every cgroup. No run may be in progress.
func (s *cgroupStock) empty() {
	s.tidying.Lock()
	defer s.tidying.Unlock()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, m := range slices.Concat(s.spares, s.used) {
		m.release()
	}
	s.spares, s.used, s.owed = nil, nil, nil
}
