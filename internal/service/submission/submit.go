package submission

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/google/uuid"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/job"
	"judge/internal/value/program"
)

// MaxPending is how many of a student's submissions may wait for a verdict at once.
const MaxPending = 30

// Submit hands a program in, and returns the submission's id once it is durable. assignmentID chooses among the
// assignments that have the problem. If it is empty, problemset.Syllabus.AssignmentFor chooses.
func (svc *Service) Submit(ctx context.Context, actor access.Actor, problemID, assignmentID string, source program.Source) (string, error) {
	submission := store.Submission{ID: uuid.NewString(), UserID: actor.ID, ProblemID: problemID, ReceivedAt: svc.db.Now()}
	p, err := svc.problems.ForMember(ctx, actor, problemID)
	if err == nil {
		p, err = p.InAssignment(assignmentID)
	}
	if err != nil {
		return "", err
	}
	if p.TestCount == 0 {
		return "", message.New("problem.no-tests")
	}
	if source, err = p.CheckSource(source, svc.runners.Languages()); err != nil {
		return "", err
	}
	submission.Language, submission.AssignmentID = source.Language, assignmentID
	defer svc.queue.Wake()
	err = svc.db.WriteAs(ctx, actor, func(q store.CourseQueries) error {
		if err := svc.admit(q, actor, &submission); err != nil {
			return err
		}
		if submission.SourceID, err = q.AddSource(source); err != nil {
			return err
		}
		grading := store.NewJob(job.Grade, store.Judging, submission, p.Version, svc.db.Now())
		if grading.GradingID, err = q.AddSubmission(submission, p.Version); err != nil {
			return err
		}
		return q.Enqueue(grading)
	})
	if err != nil {
		return "", err
	}
	return submission.ID, nil
}

// admit decides which assignment a submission is for, and refuses one that a student may not make. It runs inside the
// submission's transaction, so that two at once cannot both take the last attempt.
func (svc *Service) admit(q store.CourseQueries, actor access.Actor, submission *store.Submission) error {
	syllabus, err := problemset.ReadSyllabus(q, actor.ID)
	if err != nil {
		return err
	}
	assignment, err := syllabus.AssignmentFor(actor, submission.ProblemID, submission.AssignmentID, submission.ReceivedAt)
	if assignment != nil {
		submission.AssignmentID = assignment.ID
	}
	if err != nil || actor.SeesAll() {
		return err
	}
	if pending, err := q.CountPending(actor.ID, store.Judging); err != nil {
		return err
	} else if pending >= MaxPending {
		return access.TooOften{Message: message.New("submit.too-many-pending", "Limit", MaxPending)}
	}
	if assignment == nil && len(syllabus.WithProblem(submission.ProblemID)) > 0 {
		// Its assignments have been closed to the student since the problem was found.
		return store.ErrNotFound
	} else if assignment == nil {
		return nil
	}
	err = checkRules(q, syllabus, assignment, *submission)
	if refusal, refused := errors.AsType[message.Message](err); refused && syllabus.TitleAmongSeveral(actor, *submission, svc.db.Now()) != "" {
		return message.New("submit.among-several", "Title", assignment.Title, "Cause", refusal)
	}
	return err
}

// checkRules refuses a submission that is too late, in a language that is not allowed, or one too many.
func checkRules(q store.CourseQueries, syllabus problemset.Syllabus, assignment *store.Assignment, submission store.Submission) error {
	if assignment.Exam != nil && !syllabus.Clock(assignment, submission.UserID).Running(submission.ReceivedAt) {
		return message.New("exam.over")
	}
	if deadlines := syllabus.DeadlinesFor(assignment, submission.UserID); deadlines.Closed(submission.ReceivedAt) {
		return message.New("submit.closed", "When", deadlines.Closes.In(syllabus.Zone).Format(problemset.ClockLayout))
	}
	if len(assignment.Languages) > 0 && !slices.Contains(assignment.Languages, submission.Language) {
		return message.New("submit.language", "Offered", strings.Join(assignment.Languages, ", "))
	}
	if assignment.MaxAttempts == 0 {
		return nil
	}
	earlier, err := q.SubmissionsFor(submission.MarkKey())
	if err == nil && syllabus.Mark(assignment, submission.UserID, earlier, 0).Used >= assignment.MaxAttempts {
		return message.New("submit.no-attempts", "Limit", assignment.MaxAttempts)
	}
	return err
}
