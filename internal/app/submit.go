package app

import (
	"cmp"
	"context"
	"path"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/value/job"
	"judge/internal/value/program"
)

// MaxPendingSubmissions is how many of a student's submissions may wait for a verdict at once.
const MaxPendingSubmissions = 30

// checkSource settles a source's language, which may be empty, and refuses one that cannot be graded.
func (a *App) checkSource(p Problem, source program.Source) (program.Source, error) {
	if source.Main().Path != "" {
		source = source.WithMainPath(strings.TrimSpace(textfile.Printable([]byte(path.Base(bundle.CleanName(source.Main().Path))))))
	}
	if err := cmp.Or(p.Limits.CheckCode(source), source.Check()); err != nil {
		return source, err
	}
	language, err := a.Languages().Choose(strings.TrimSpace(source.Language), source.Main().Path)
	// Where an extension fits two languages, as .py does, the one that the assignment allows is meant.
	if allowed, refusal := a.LanguagesFor(p).Choose(source.Language, source.Main().Path); refusal == nil {
		language = allowed
	}
	source.Language = language.ID
	return source, err
}

// Submit returns the submission's id once it is durable.
func (a *App) Submit(ctx context.Context, actor Actor, problemID string, source program.Source) (string, error) {
	submission := Submission{ID: newID(), UserID: actor.ID, ProblemID: problemID, ReceivedAt: a.now()}
	p, err := a.Problem(ctx, actor, problemID)
	if err != nil {
		return "", err
	}
	if p.TestCount == 0 {
		return "", message.New("problem.no-tests")
	}
	if source, err = a.checkSource(p, source); err != nil {
		return "", err
	}
	submission.Language = source.Language
	err = a.enqueue(ctx, func(q store.Queries) error {
		if err := admit(q, actor, submission); err != nil {
			return err
		}
		if submission.SourceID, err = q.AddSource(source); err != nil {
			return err
		}
		gradingID, err := q.AddSubmission(submission, p.Version)
		if err != nil {
			return err
		}
		return q.Enqueue(a.jobFor(submission, job.Grade, store.Judging, p.Version, gradingID))
	})
	if err != nil {
		return "", err
	}
	return submission.ID, nil
}

// admit runs inside the submission's transaction, so that two at once cannot both take a last place.
func admit(q store.Queries, actor Actor, submission Submission) error {
	if actor.SeesAll() {
		return nil
	}
	if pending, err := q.CountPending(actor.ID, store.Judging); err != nil {
		return err
	} else if pending >= MaxPendingSubmissions {
		return TooOften{message.New("submit.too-many-pending", "Limit", MaxPendingSubmissions)}
	}
	return admitToAssignment(q, submission)
}

func (a *App) jobFor(s Submission, kind job.Kind, priority store.Priority, version int, gradingID int64) store.Job {
	return store.Job{
		PublicID: newID(), Kind: kind, Priority: priority, UserID: s.UserID, ProblemID: s.ProblemID, Version: version,
		SourceID: s.SourceID, Language: s.Language, GradingID: gradingID, CreatedAt: a.now(),
	}
}
