package queue

import (
	"slices"
	"sync"
	"time"

	"judge/internal/core/store"
)

// lineCache keeps the line for as long as the database lists the same jobs, since every waiting page asks for it.
type lineCache struct {
	mutex sync.Mutex
	costs costs
	// line was arranged from the jobs in ids, which entries has by id.
	line    *line
	ids     store.LineIDs
	entries map[int64]*entry
	// recent has the jobs that arrived within paceWindow.
	recent []*entry
}

// currentLine gives the line as the database has it now. It reads each job's row only once.
func (qu *Queue) currentLine(q store.Queries) (*line, error) {
	ids, err := q.LineIDs()
	if err != nil {
		return nil, err
	}
	c := &qu.cache
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.line != nil && ids == c.ids {
		return c.line, nil
	}
	// Another caller may have seen a later state while this one waited, and the cache must not go back.
	if ids, err = q.LineIDs(); err != nil || c.line != nil && ids == c.ids {
		return c.line, err
	}
	queued, running, err := ids.Parse()
	if err == nil {
		err = c.load(q, slices.Concat(queued, running), qu.db.Now())
	}
	if err != nil {
		return nil, err
	}
	c.ids, c.line = ids, arrange(c.find(queued), c.find(running), c.recent, c.costs, qu.runners.Languages())
	return c.line, nil
}

// load makes the entries those of the given jobs.
func (c *lineCache) load(q store.Queries, ids []int64, now time.Time) error {
	entries := make(map[int64]*entry, len(ids))
	var missing []int64
	for _, id := range ids {
		if e := c.entries[id]; e != nil {
			entries[id] = e
		} else {
			missing = append(missing, id)
		}
	}
	arrived, err := q.LineJobs(missing)
	for _, j := range arrived {
		entries[j.ID] = &entry{LineJob: j}
		c.recent = append(c.recent, entries[j.ID])
	}
	c.entries, c.recent = entries, slices.DeleteFunc(c.recent, func(e *entry) bool { return now.Sub(e.CreatedAt) > paceWindow })
	return err
}

// find leaves out a job that was deleted before its row could be read.
func (c *lineCache) find(ids []int64) []*entry {
	found := make([]*entry, 0, len(ids))
	for _, id := range ids {
		if e := c.entries[id]; e != nil {
			found = append(found, e)
		}
	}
	return found
}

// learn notes what a job cost, if it was in the line and its worker has said. It may wait for a reader, so it must
// not be called in a write transaction.
func (c *lineCache) learn(j store.Job, slotTime time.Duration) {
	if slotTime <= 0 || j.Priority >= store.Explaining {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.costs.record(class{j.Kind, j.ProblemID, j.Language}, j.UserID, slotTime)
	c.line = nil
}
