package store

import (
	"encoding/json"
	"errors"
	"time"

	"judge/internal/value/job"
)

// LineIDs lists the unfinished submissions' and custom runs' jobs, which the queue calls its line. It is cheap to read
// and to compare with ==, even for thousands of jobs.
type LineIDs struct{ queued, running string }

// LineIDs reads the list from an index alone.
func (q Queries) LineIDs() (LineIDs, error) {
	return one(q, func(l *LineIDs) []any { return []any{&l.queued, &l.running} }, `SELECT
		(SELECT json_group_array(id) FROM (SELECT id FROM jobs WHERE state = 'queued' AND priority < ?1 ORDER BY priority, turn, id)),
		(SELECT json_group_array(id) FROM jobs WHERE state = 'running' AND priority < ?1)`, Explaining)
}

// Parse gives the queued jobs in the order of priority and turn.
func (l LineIDs) Parse() (queued, running []int64, err error) {
	err = errors.Join(json.Unmarshal([]byte(l.queued), &queued), json.Unmarshal([]byte(l.running), &running))
	return queued, running, err
}

// LineJob is as much of a job as the order of the line depends on.
type LineJob struct {
	ID                          int64
	Kind                        job.Kind
	Priority                    Priority
	UserID, ProblemID, Language string
	// Languages are all that a worker needs for it, as in a Demand.
	Languages []string
	CreatedAt time.Time
}

// LineJobs finds jobs by their ids, in no order.
func (q Queries) LineJobs(ids []int64) ([]LineJob, error) {
	return all(q, func(j *LineJob) []any {
		return []any{&j.ID, &j.Kind, &j.Priority, &j.UserID, &j.ProblemID, &j.Language, asJSON(&j.Languages), millis{&j.CreatedAt}}
	}, `SELECT id, kind, priority, user_id, problem_id, language, `+allLanguages+`, created_at
		FROM jobs WHERE id IN (SELECT value FROM json_each(?))`, asJSON(&ids))
}
