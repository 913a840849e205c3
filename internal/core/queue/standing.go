package queue

import "judge/internal/core/store"

// Standing is what someone who waits for a queued job is told.
type Standing struct {
	// Place is in the queue, from 1.
	Place int
}

func (qu *Queue) standingOf(q store.Queries, jobID int64) (Standing, error) {
	place, err := q.PlaceInQueue(jobID)
	return Standing{Place: max(1, place)}, err
}
