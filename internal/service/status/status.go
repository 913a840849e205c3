package status

import (
	"context"
	"slices"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/runners"
	"judge/internal/core/store"
	"judge/internal/value/job"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

const shownJobs = 50

// Health is the state of the queue and of what serves it.
type Health struct {
	Queue           []store.QueueDepth
	Workers         []runners.Worker
	Languages       program.Languages
	Running, Failed []JobView
	Rejudges        []store.Batch
	// TurnedAway has a message for each worker of another version.
	TurnedAway []message.Message
	// Stranded is the waiting jobs that none of the Workers can take.
	Stranded []store.Demand
}

// JobView is a job with what it is for.
type JobView struct {
	store.Job
	// SubmissionID is empty for a job that is not about a submission's grading.
	SubmissionID string
}

// Health counts the jobs of every course, and lists only those of the actor's.
func (svc *Service) Health(ctx context.Context, actor access.Actor) (Health, error) {
	return svc.HealthOfSection(ctx, actor, "")
}

// HealthOfSection is Health that lists only the jobs of one section's members, unless the id is empty.
func (svc *Service) HealthOfSection(ctx context.Context, actor access.Actor, sectionID string) (h Health, err error) {
	if err := actor.MustSeeAll(); err != nil {
		return h, err
	}
	q := svc.db.ReadAs(ctx, actor)
	if h.Rejudges, err = q.UndecidedBatches(store.Rejudge, ""); err != nil {
		return h, err
	}
	h.Workers, h.TurnedAway, h.Languages = svc.runners.Workers(), svc.runners.TurnedAway(), svc.runners.Languages()
	if h.Queue, err = q.QueueDepths(); err != nil {
		return h, err
	}
	if h.Stranded, err = stranded(q, h.Workers); err != nil {
		return h, err
	}
	if h.Running, err = jobViews(q, sectionID, store.Running); err != nil {
		return h, err
	}
	h.Failed, err = jobViews(q, sectionID, store.Failed)
	return h, err
}

func stranded(q store.CourseQueries, workers []runners.Worker) (unmet []store.Demand, err error) {
	demands, err := q.Demands()
	for _, demand := range demands {
		demand.Languages = slices.Compact(slices.Sorted(slices.Values(demand.Languages)))
		hasAll := func(w runners.Worker) bool {
			return !slices.ContainsFunc(demand.Languages, func(id string) bool { return !slices.Contains(w.Languages, id) })
		}
		if !slices.ContainsFunc(workers, hasAll) {
			unmet = append(unmet, demand)
		}
	}
	return unmet, err
}

// JudgeErrors counts the jobs that the judge has given up on, for staff, and is 0 for anyone else.
func (svc *Service) JudgeErrors(ctx context.Context, actor access.Actor) (int, error) {
	if !actor.SeesAll() {
		return 0, nil
	}
	return svc.db.ReadAs(ctx, actor).CountJobs(store.Failed)
}

func jobViews(q store.CourseQueries, sectionID string, state store.JobState) ([]JobView, error) {
	jobs, err := q.JobsIn(state, sectionID, shownJobs)
	views := make([]JobView, len(jobs))
	for i, j := range jobs {
		submission, err := q.SubmissionGradedBy(j.GradingID)
		if _, err := store.Found(err); err != nil {
			return nil, err
		}
		views[i] = JobView{Job: j, SubmissionID: submission.ID}
	}
	return views, err
}

// Retry queues again a job that the judge gave up on.
func (svc *Service) Retry(ctx context.Context, actor access.Actor, jobID string) error {
	defer svc.queue.Wake()
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (message.Message, error) {
		j, err := q.Job(jobID)
		if err != nil || j.State != store.Failed {
			return message.Message{}, err
		}
		j.State, j.Failures = store.Queued, 0
		if err := q.SaveJob(j, time.Time{}); err != nil || j.Kind != job.Grade || j.GradingID == 0 {
			return message.Message{}, err
		}
		return message.Message{}, q.SaveReport(j.GradingID, j.Version, report.Report{})
	})
}
