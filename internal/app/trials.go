package app

import (
	"context"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/judging/custom"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

const (
	// MaxPendingTrials is how many runs on their own input a user may have waiting at once.
	MaxPendingTrials = 3
	// keptTrials is how many of a user's runs on their own inputs stay readable.
	keptTrials = 10
	// maxTrialInputBytes has room for the largest board.
	maxTrialInputBytes = 2 << 20
)

// Try queues a run on the actor's own input, and returns its id. It is not a submission.
func (a *App) Try(ctx context.Context, actor Actor, problemID string, source program.Source, rawInput []byte) (string, error) {
	p, err := a.Problem(ctx, actor, problemID)
	if err != nil {
		return "", err
	}
	if !p.Solvable {
		return "", ErrNotFound
	}
	if source, err = a.checkSource(p, source); err != nil {
		return "", err
	}
	if len(rawInput) > maxTrialInputBytes {
		return "", message.New("input.too-large", "LimitMiB", maxTrialInputBytes>>20)
	}
	input, err := p.trialInput(ctx, rawInput)
	if err != nil {
		return "", err
	}
	trial := a.jobFor(Submission{UserID: actor.ID, ProblemID: p.ID, Language: source.Language}, job.CustomRun, store.Trying, p.Version, 0)
	trial.Details.Input = string(input.Content)
	return trial.PublicID, a.enqueue(ctx, func(q store.Queries) error {
		if pending, err := q.CountPending(actor.ID, store.Trying); err != nil {
			return err
		} else if pending >= MaxPendingTrials {
			return TooOften{message.New("try.too-many-pending", "Limit", MaxPendingTrials)}
		}
		if trial.SourceID, err = q.AddSource(source); err != nil {
			return err
		}
		if err := q.Enqueue(trial); err != nil {
			return err
		}
		return q.ForgetTrials(actor.ID, keptTrials)
	})
}

// trialInput leaves a custom problem's validators to the worker, so that a student's request runs nothing here.
func (p Problem) trialInput(ctx context.Context, raw []byte) (problem.Input, error) {
	if p.Custom() {
		return custom.Decode(raw)
	}
	return p.task.Validate(ctx, raw)
}

// TrialView is a run on a user's own input.
type TrialView struct {
	Progress
	Topic   Topic
	Problem Problem
	Source  program.Source
	Input   string
	// Trial is nil until the run ends.
	Trial *report.CustomRun
	// ShowsAnswer is false where the problem gives students only verdicts.
	ShowsAnswer bool
}

// Trial finds one of the actor's own.
func (a *App) Trial(ctx context.Context, actor Actor, id string) (v TrialView, err error) {
	if err := actor.mustBeSignedIn(); err != nil {
		return v, err
	}
	q := a.store.Read(ctx)
	j, err := q.Job(id)
	if err == nil && (j.Kind != job.CustomRun || j.UserID != actor.ID) {
		err = ErrNotFound
	}
	if err != nil {
		return v, err
	}
	if v.Problem, err = a.problemFor(q, actor, j.ProblemID); err != nil {
		return v, err
	}
	if v.Source, err = q.Source(j.SourceID); err != nil {
		return v, err
	}
	v.Topic, v.Input, v.Trial = Topic(j.SourceID), j.Details.Input, j.Result.CustomRun
	if j.State == store.Failed || j.State == store.Done && j.Undecodable != nil {
		v.Trial = &report.CustomRun{Verdict: problem.JudgeError}
	}
	if !actor.SeesAll() && v.Trial != nil {
		v.Trial.Evidence = v.Trial.Evidence.ForStudent()
	}
	if v.ShowsAnswer = actor.SeesAll() || v.Problem.Feedback != problem.VerdictOnly; !v.ShowsAnswer && v.Trial != nil {
		v.Trial = new(v.Trial.WithoutAnswer())
	}
	v.Progress, err = progressOf(q, actor, j)
	return v, err
}
