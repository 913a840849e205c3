package queue

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/google/uuid"

	"judge/internal/base/panics"
	"judge/internal/core/explanations"
	"judge/internal/core/store"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

const (
	// maxFailures is how many times the judge may fail at a job before it tells an instructor.
	maxFailures = 3
	retryDelay  = time.Second
)

// Finish implements worker.Queue. A panic over a result is that job's failure, since offering it again would not help.
func (qu *Queue) Finish(ctx context.Context, result job.Result) error {
	err := panics.Catch(func() error { return qu.finish(ctx, result) })
	if errors.Is(err, panics.ErrPanic) {
		return qu.finish(ctx, job.Result{Ticket: result.Ticket, Failure: err.Error()})
	}
	return err
}

func (qu *Queue) finish(ctx context.Context, result job.Result) error {
	if err := explanations.StoreLargeInputs(qu.files, result.Explanation); err != nil {
		return err
	}
	var measured *store.Job
	err := qu.endAttempt(ctx, result.Ticket, func(q store.Queries, j store.Job) error {
		if result.Failure != "" {
			return qu.retryOrGiveUp(q, j, result.Failure)
		}
		if measured = &j; j.GradingID == 0 {
			j.State, j.Result = store.Done, result
			return q.SaveJob(j, time.Time{})
		}
		// A rejudge that began meanwhile left this submission out, so its verdict must be the new version's.
		if p, err := q.In(j.CourseID).Problem(j.ProblemID); err != nil {
			return err
		} else if j.Priority == store.Judging && j.Version != p.Version {
			j.State = store.Queued
			return q.SaveJob(j, time.Time{})
		}
		if err := q.DeleteJob(j.JobID); err != nil {
			return err
		}
		if j.Kind == job.Explain {
			return q.SaveExplanation(j.GradingID, result.Explanation)
		}
		slog.Info("graded", "job", j.JobID, "problem", j.ProblemID, "language", j.Language, "verdict", result.Report.Verdict, "since_queued", qu.db.Now().Sub(j.CreatedAt))
		// A rejudge's failures are explained only if it is applied.
		if err := q.SaveReport(j.GradingID, j.Version, result.Report); err != nil || j.BatchID != "" {
			return err
		}
		return qu.requestExplanation(q, j, result.Report)
	})
	if measured != nil {
		qu.cache.learn(*measured, result.SlotTime)
	}
	return err
}

// requestExplanation queues a job that explains the report, if the report is of a failure.
func (qu *Queue) requestExplanation(q store.Queries, graded store.Job, report report.Report) error {
	failed, ok := report.FirstFailure()
	if !ok {
		return nil
	}
	next := graded
	next.PublicID, next.Kind, next.Priority, next.CreatedAt = uuid.NewString(), job.Explain, store.Explaining, qu.db.Now()
	next.Details = job.Details{FailedTest: failed.Number, Verdict: failed.Verdict}
	return q.In(graded.CourseID).Enqueue(next)
}

func (qu *Queue) retryOrGiveUp(q store.Queries, j store.Job, cause string) error {
	slog.Error("the judge failed at a job", "job", j.JobID, "kind", j.Kind, "attempt", j.Attempt, "cause", cause)
	if j.Failures++; j.Failures >= maxFailures {
		return giveUp(q, j, cause)
	}
	j.State, j.LastError = store.Queued, cause
	return q.SaveJob(j, qu.db.Now().Add(time.Duration(j.Failures)*retryDelay))
}

func giveUp(q store.Queries, j store.Job, cause string) error {
	j.State, j.LastError = store.Failed, cause
	if err := q.SaveJob(j, time.Time{}); err != nil || j.Kind != job.Grade || j.GradingID == 0 {
		return err
	}
	return q.SaveReport(j.GradingID, j.Version, report.Report{Verdict: problem.JudgeError, Language: j.Language})
}
