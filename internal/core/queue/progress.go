package queue

import (
	"judge/internal/core/access"
	"judge/internal/core/store"
)

// Status is where a job stands, as the API names it.
type Status string

// The statuses.
const (
	Queued  Status = "queued"
	Running Status = "running"
	Done    Status = "done"
)

// Progress is how far a job has got.
type Progress struct {
	Status Status
	Standing
	// JudgeFailure, for staff, is why the judge gave up; RetryID then names the job to Retry.
	JudgeFailure, RetryID string
}

// ProgressOf tells the actor how far a job has got.
func (qu *Queue) ProgressOf(q store.CourseQueries, actor access.Actor, j store.Job) (Progress, error) {
	switch {
	case j.State == store.Queued:
		standing, err := qu.standingOf(q.Queries, j.JobID)
		return Progress{Status: Queued, Standing: standing}, err
	case j.State == store.Running:
		return Progress{Status: Running}, nil
	case j.State == store.Failed && actor.SeesAll():
		return Progress{Status: Done, JudgeFailure: j.LastError, RetryID: j.PublicID}, nil
	default:
		return Progress{Status: Done}, nil
	}
}
