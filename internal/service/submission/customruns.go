package submission

import (
	"context"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/queue"
	"judge/internal/core/store"
	"judge/internal/judging/custom"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

const (
	// MaxPendingRuns is how many runs on their own input a user may have waiting at once.
	MaxPendingRuns = 3
	// keptRuns is how many of a user's runs on their own inputs stay readable.
	keptRuns = 10
	// maxRunInputBytes has room for the largest board.
	maxRunInputBytes = 2 << 20
)

// StartCustomRun queues a run on the actor's own input, and returns its id. It is not a submission.
func (svc *Service) StartCustomRun(ctx context.Context, actor access.Actor, problemID string, source program.Source, rawInput []byte) (string, error) {
	p, err := svc.problems.ForMember(ctx, actor, problemID)
	if err != nil {
		return "", err
	}
	if !p.Solvable {
		return "", store.ErrNotFound
	}
	if source, err = p.CheckSource(source, svc.runners.Languages()); err != nil {
		return "", err
	}
	if len(rawInput) > maxRunInputBytes {
		return "", message.New("input.too-large", "LimitMiB", maxRunInputBytes>>20)
	}
	input, err := checkInput(ctx, p, rawInput, actor.Encoding)
	if err != nil {
		return "", err
	}
	run := store.NewJob(job.CustomRun, store.CustomRunning, store.Submission{UserID: actor.ID, ProblemID: p.ID, Language: source.Language}, p.Version, svc.db.Now())
	run.Details.Input = string(input.Content)
	defer svc.queue.Wake()
	return run.PublicID, svc.db.WriteAs(ctx, actor, func(q store.CourseQueries) error {
		if pending, err := q.CountPending(actor.ID, store.CustomRunning); err != nil {
			return err
		} else if pending >= MaxPendingRuns {
			return access.TooOften{Message: message.New("try.too-many-pending", "Limit", MaxPendingRuns)}
		}
		if run.SourceID, err = q.AddSource(source); err != nil {
			return err
		}
		if err := q.Enqueue(run); err != nil {
			return err
		}
		return q.ForgetCustomRuns(actor.ID, keptRuns)
	})
}

// checkInput decodes an input, and validates one for the built-in problem. A custom problem's validators are
// left to the worker, so that a student's request runs no program on the server.
func checkInput(ctx context.Context, p problemset.View, raw []byte, encoding textfile.Encoding) (problem.Input, error) {
	if p.Custom() {
		return custom.Decode(raw, encoding)
	}
	return p.Task.Validate(ctx, raw, encoding)
}

// CustomRunView is a run on a user's own input.
type CustomRunView struct {
	queue.Progress
	Topic   queue.Topic
	Problem problemset.View
	Source  program.Source
	Input   string
	// Run is nil until the run ends.
	Run *report.CustomRun
	// ShowsAnswer is false where the problem gives students only verdicts.
	ShowsAnswer bool
}

// CustomRun finds one of the actor's own runs.
func (svc *Service) CustomRun(ctx context.Context, actor access.Actor, id string) (v CustomRunView, err error) {
	if err := actor.MustBeSignedIn(); err != nil {
		return v, err
	}
	q := svc.db.ReadAs(ctx, actor)
	j, err := q.Job(id)
	if err == nil && (j.Kind != job.CustomRun || j.UserID != actor.ID) {
		err = store.ErrNotFound
	}
	if err != nil {
		return v, err
	}
	if v.Problem, err = svc.problems.Find(q, actor, j.ProblemID); err != nil {
		return v, err
	}
	if v.Source, err = q.Source(j.SourceID); err != nil {
		return v, err
	}
	v.Topic, v.Input, v.Run = queue.Topic(j.SourceID), j.Details.Input, j.Result.CustomRun
	if j.State == store.Failed || j.State == store.Done && j.Undecodable != nil {
		v.Run = &report.CustomRun{Verdict: problem.JudgeError}
	}
	if !actor.SeesAll() && v.Run != nil {
		v.Run.Evidence = v.Run.Evidence.ForStudent()
	}
	if v.ShowsAnswer = actor.SeesAll() || v.Problem.Feedback != problem.VerdictOnly; !v.ShowsAnswer && v.Run != nil {
		v.Run = new(v.Run.WithoutAnswer())
	}
	v.Progress, err = queue.ProgressOf(q, actor, j)
	return v, err
}
