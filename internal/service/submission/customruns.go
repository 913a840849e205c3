package submission

import (
	"context"
	"slices"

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
	if !TakesOwnInput(p) {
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
	return svc.enqueueRun(ctx, actor, p, source, job.Details{Input: string(input.Content)})
}

// RunSamples queues a custom run on the problem's samples, and returns its id. It needs no reference solution.
func (svc *Service) RunSamples(ctx context.Context, actor access.Actor, problemID string, source program.Source) (string, error) {
	p, err := svc.problems.ForMember(ctx, actor, problemID)
	if err != nil {
		return "", err
	}
	if !HasSamples(p) {
		return "", message.New("workspace.no-samples")
	}
	if source, err = p.CheckSource(source, svc.runners.Languages()); err != nil {
		return "", err
	}
	return svc.enqueueRun(ctx, actor, p, source, job.Details{Samples: true})
}

// HasSamples reports whether RunSamples has anything to run.
func HasSamples(p problemset.View) bool {
	return slices.ContainsFunc(p.Manifest.Tests, func(test problem.ManifestTest) bool { return test.Sample })
}

// TakesOwnInput reports whether StartCustomRun works for the problem. Unit tests bring their own inputs.
func TakesOwnInput(p problemset.View) bool { return p.Solvable && p.Manifest.Lab.UnitTests == nil }

func (svc *Service) enqueueRun(ctx context.Context, actor access.Actor, p problemset.View, source program.Source, details job.Details) (string, error) {
	run := store.NewJob(job.CustomRun, store.CustomRunning, store.Submission{UserID: actor.ID, ProblemID: p.ID, Language: source.Language}, p.Version, svc.db.Now())
	run.Details = details
	defer svc.queue.Wake()
	return run.PublicID, svc.db.WriteAs(ctx, actor, func(q store.CourseQueries) (err error) {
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

// CustomRunView is a run on a user's own input, or on the samples.
type CustomRunView struct {
	queue.Progress
	Topic   queue.Topic
	Problem problemset.View
	Source  program.Source
	Input   string
	// OnSamples means that there is no Input.
	OnSamples bool
	// Run is nil until the run ends.
	Run *report.CustomRun
	// ShowsAnswer is false where the problem gives students only verdicts. The samples' answers are no secret.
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
	if j.CreatedAt.Before(v.Problem.Sitting().Started) {
		return CustomRunView{}, store.ErrNotFound
	}
	if v.Source, err = q.Source(j.SourceID); err != nil {
		return v, err
	}
	v.Topic, v.Input, v.OnSamples, v.Run = queue.Topic(j.SourceID), j.Details.Input, j.Details.Samples, j.Result.CustomRun
	if j.State == store.Failed || j.State == store.Done && j.Undecodable != nil {
		v.Run = &report.CustomRun{Verdict: problem.JudgeError}
	}
	if !actor.SeesAll() && v.Run != nil {
		v.Run = new(v.Run.ForStudent())
	}
	if v.ShowsAnswer = v.OnSamples || actor.SeesAll() || v.Problem.Feedback != problem.VerdictOnly; !v.ShowsAnswer && v.Run != nil {
		v.Run = new(v.Run.WithoutAnswer())
		v.Run.Evidence.Call = callsAsRun(v.Problem, v.Source.Language, v.Run.Evidence)
	}
	v.Progress, err = svc.queue.ProgressOf(q, actor, j)
	return v, err
}

// callsAsRun words a function problem's run with the program's own results in place of the answer, so that nothing in it
// depends on whether they are right. It is nil for any other problem, and unless every call gave a result of its type.
func callsAsRun(p problemset.View, language string, run report.Failure) *report.Call {
	caller, ok := p.Task.(problem.Caller)
	if !ok || run.Input.Cut || run.Got.Cut {
		return nil
	}
	results := []byte(run.Got.Text)
	t, misfit := caller.Transcribe(language, p.Task.Suite().FreshCase([]byte(run.Input.Text), results), results)
	if misfit != nil {
		return nil
	}
	return &report.Call{Text: report.NewExcerpt([]byte(t.Calls)), Got: report.NewExcerpt([]byte(t.Got))}
}
