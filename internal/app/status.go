package app

import (
	"context"
	"slices"

	"judge/internal/core/store"
	"judge/internal/value/program"
)

const shownJobs = 50

// Health is the state of the queue and of what serves it.
type Health struct {
	Queue           []store.QueueDepth
	Workers         []Worker
	Languages       program.Languages
	Running, Failed []JobView
	Rejudges        []Batch
	// Stranded is the waiting jobs that none of the Workers can take.
	Stranded []store.Demand
}

// JobView is a job with whom and what it is for.
type JobView struct {
	store.Job
	UserName string
	// SubmissionID is empty for a job that is not about a submission's grading.
	SubmissionID string
}

// Health is for staff.
func (a *App) Health(ctx context.Context, actor Actor) (h Health, err error) {
	if h.Rejudges, err = a.OpenRejudges(ctx, actor, ""); err != nil {
		return h, err
	}
	q := a.store.Read(ctx)
	h.Workers, h.Languages = a.workshop.Workers(), a.Languages()
	if h.Queue, err = q.QueueDepths(); err != nil {
		return h, err
	}
	if h.Stranded, err = stranded(q, h.Workers); err != nil {
		return h, err
	}
	if h.Running, err = jobViews(q, store.Running); err != nil {
		return h, err
	}
	h.Failed, err = jobViews(q, store.Failed)
	return h, err
}

func stranded(q store.Queries, workers []Worker) (unmet []store.Demand, err error) {
	demands, err := q.Demands()
	for _, demand := range demands {
		demand.Languages = slices.Compact(slices.Sorted(slices.Values(demand.Languages)))
		hasAll := func(w Worker) bool {
			return !slices.ContainsFunc(demand.Languages, func(id string) bool { return !slices.Contains(w.Languages, id) })
		}
		if !slices.ContainsFunc(workers, hasAll) {
			unmet = append(unmet, demand)
		}
	}
	return unmet, err
}

// JudgeErrors counts the jobs that the judge has given up on, for staff, and is 0 for anyone else.
func (a *App) JudgeErrors(ctx context.Context, actor Actor) (int, error) {
	if !actor.SeesAll() {
		return 0, nil
	}
	return a.store.Read(ctx).CountJobs(store.Failed)
}

func jobViews(q store.Queries, state store.JobState) ([]JobView, error) {
	jobs, err := q.JobsIn(state, shownJobs)
	views := make([]JobView, len(jobs))
	for i, j := range jobs {
		user, err := q.User(j.UserID)
		if err != nil {
			return nil, err
		}
		submission, err := q.SubmissionGradedBy(j.GradingID)
		if _, err := found(err); err != nil {
			return nil, err
		}
		views[i] = JobView{Job: j, UserName: user.DisplayName(), SubmissionID: submission.ID}
	}
	return views, err
}
