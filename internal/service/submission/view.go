package submission

import (
	"context"
	"slices"

	"judge/internal/core/access"
	"judge/internal/core/explanations"
	"judge/internal/core/problemset"
	"judge/internal/core/queue"
	"judge/internal/core/store"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// View is all that an actor may know of a submission, apart from its source.
type View struct {
	store.Submission
	queue.Progress
	store.Findings
	Problem problemset.View
	// History is newest first, and starts with the current grading.
	History []store.PastGrading
	// Past means that Grading and Findings are an earlier grading's.
	Past bool
}

// redactOutline clears the fields of a listed submission that would tell a student about hidden tests and diagnoses.
func redactOutline(actor access.Actor, s store.Submission) store.Submission {
	if !actor.SeesAll() {
		s.Grading = redactGrading(s.Grading)
	}
	return s
}

func redactGrading(g store.Grading) store.Grading {
	g.FailedTest, g.Diagnosis, g.Fingerprint = "", "", ""
	return g
}

// Find shows the grading with the given id from the submission's history or, for 0, the current one.
func (svc *Service) Find(ctx context.Context, actor access.Actor, id string, gradingID int64) (View, error) {
	v, err := svc.Excerpt(ctx, actor, id, gradingID)
	if err != nil {
		return v, err
	}
	return v, explanations.LoadLargeInputs(svc.files, v.Explanation)
}

// Excerpt is Find for pages, which show only the start of a large counterexample. Such a
// counterexample's Input stays empty, unless the problem has a Drawer to describe it; CounterexampleInput reads it.
func (svc *Service) Excerpt(ctx context.Context, actor access.Actor, id string, gradingID int64) (v View, err error) {
	q := svc.db.ReadAs(ctx, actor)
	if v.Submission, v.Problem, err = svc.problems.Submission(q, actor, id); err != nil {
		return v, err
	}
	if v.History, err = q.History(v.Number); err != nil {
		return v, err
	}
	if v.Past = gradingID != 0 && gradingID != v.Grading.ID; v.Past {
		at := slices.IndexFunc(v.History, func(g store.PastGrading) bool { return g.ID == gradingID })
		if at < 0 {
			return v, store.ErrNotFound
		}
		v.Grading = v.History[at].Grading
	}
	if err := svc.fillFindings(q, actor, &v); err != nil {
		return v, err
	}
	v.Explanation.Reword(v.Problem.Manifest)
	if v.Submission = redactOutline(actor, v.Submission); !actor.SeesAll() {
		v.Report, v.Explanation = v.Report.ForStudent(), v.Explanation.ForStudent(v.Problem.Feedback)
		v.Explaining = v.Explaining && v.Problem.Feedback != problem.VerdictOnly
		for i := range v.History {
			v.History[i].Grading = redactGrading(v.History[i].Grading)
		}
	}
	if v.Problem.Drawer == nil {
		return v, nil
	}
	return v, explanations.LoadLargeInputs(svc.files, v.Explanation)
}

// fillFindings adds the grading's progress, report and explanation. It reads the job first, because the job is deleted
// when the report is stored: in the other order it could find neither. It reads the grading's outline again, because a
// result may have arrived since the submission was read.
func (svc *Service) fillFindings(q store.CourseQueries, actor access.Actor, v *View) error {
	pending, err := q.GradingJob(v.Grading.ID)
	if _, err := store.Found(err); err != nil {
		return err
	}
	if v.Progress, err = svc.queue.ProgressOf(q, actor, pending); err != nil {
		return err
	}
	if v.Grading, v.Findings, err = q.GradingWithFindings(v.Grading.ID); err != nil {
		return err
	}
	if v.Report.Verdict != "" {
		v.Status, v.Standing = queue.Done, queue.Standing{}
	} else {
		v.Report = svc.queue.ReportSoFar(pending.Ticket)
		if v.Status == queue.Done {
			v.Status = queue.Queued
		}
	}
	v.Report.Language = v.Language
	return nil
}

// Source is the program as it was submitted.
func (svc *Service) Source(ctx context.Context, actor access.Actor, submissionID string) (program.Source, error) {
	q := svc.db.ReadAs(ctx, actor)
	submission, _, err := svc.problems.Submission(q, actor, submissionID)
	if err != nil {
		return program.Source{}, err
	}
	return q.Source(submission.SourceID)
}
