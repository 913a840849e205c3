package review

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/marking"
)

// Feedback is what staff have made of one submission, as far as the actor may know.
type Feedback struct {
	// Task is zero for practice. A student's has a Rubric only once that is released, and then only with their own items.
	Task
	Submission store.Submission
	// Mark is the student's for the task, and may be on another of their submissions. It is zero if they have none.
	Mark       store.ManualMark
	MarkerName string
	Result     marking.ManualResult
	// Overridden means that an instructor's override counts in place of the mark.
	Overridden bool
	Threads    []store.Thread
	// TakesRegrades means that the student may ask for a regrade of this submission.
	TakesRegrades bool

	problem problemset.View
	// attempts are the student's submissions to the task, newest first.
	attempts []store.Submission
}

// Marked reports whether the Mark is on this submission.
func (f Feedback) Marked() bool { return f.Mark.SubmissionID == f.Submission.ID }

// MayDecide reports whether the actor may give this submission its mark, and answer a request to regrade it. An assistant who
// was once its student may not.
func (f Feedback) MayDecide(actor access.Actor) bool {
	return actor.SeesAll() && f.MayMark(actor.User) && (f.Submission.UserID != actor.ID || actor.Teaches())
}

// Regrade is nil unless the student has asked for one.
func (f Feedback) Regrade() *store.Thread {
	if at := slices.IndexFunc(f.Threads, func(t store.Thread) bool { return t.Regrade }); at >= 0 {
		return &f.Threads[at]
	}
	return nil
}

// Unreleased counts the threads that the student cannot read yet.
func (f Feedback) Unreleased() (count int) {
	for _, t := range f.Threads {
		if !t.Released {
			count++
		}
	}
	return count
}

func (f Feedback) thread(id int64) (store.Thread, error) {
	if at := slices.IndexFunc(f.Threads, func(t store.Thread) bool { return t.ID == id }); at >= 0 {
		return f.Threads[at], nil
	}
	return store.Thread{}, store.ErrNotFound
}

// Feedback is for staff, and for the submission's own student.
func (svc *Service) Feedback(ctx context.Context, actor access.Actor, submissionID string) (Feedback, error) {
	return svc.feedback(svc.db.ReadAs(ctx, actor), actor, submissionID)
}

func (svc *Service) feedback(q store.CourseQueries, actor access.Actor, submissionID string) (f Feedback, err error) {
	if f.Submission, f.problem, err = svc.problems.Submission(q, actor, submissionID); err != nil {
		return f, err
	}
	if f.Threads, err = q.Threads(submissionID); err == nil && f.Submission.AssignmentID != store.Practice {
		err = f.readMark(q)
	}
	if err != nil {
		return Feedback{}, err
	}
	if f.TakesRegrades = slices.ContainsFunc(f.Threads, func(t store.Thread) bool { return t.Released }); f.Rubric != nil {
		f.TakesRegrades = f.Rubric.Released && f.Rubric.TakesRegrades && (f.Marked() || f.Submission.ID == f.Result.ToMarkID)
	}
	if !actor.SeesAll() {
		f.keepReleased()
	}
	return f, nil
}

func (f *Feedback) readMark(q store.CourseQueries) (err error) {
	key := f.Submission.MarkKey()
	if f.Task, err = readTask(q, key.RubricKey(), key.UserID); err != nil || f.Rubric == nil {
		return err
	}
	marks, marksErr := q.ManualMarks(key)
	overrides, overridesErr := q.Overrides(key.UserID)
	f.Overridden = slices.ContainsFunc(overrides, func(o store.Override) bool { return o.MarkKey == key })
	if f.attempts, err = q.SubmissionsFor(key); len(marks) > 0 {
		marker, markerErr := q.User(marks[0].MarkerID)
		f.Mark, f.MarkerName, err = marks[0], marker.DisplayName(), cmp.Or(err, markerErr)
	}
	f.Result = f.result(key.UserID, f.Mark, f.attempts)
	return cmp.Or(marksErr, overridesErr, err)
}

// keepReleased leaves only what the student may see. What they may know of the grading is for package submission to say.
func (f *Feedback) keepReleased() {
	f.Submission.Grading = store.Grading{}
	f.Threads = slices.DeleteFunc(f.Threads, func(t store.Thread) bool { return !t.Released })
	if f.Rubric == nil || !f.Rubric.Released {
		f.Rubric, f.Mark, f.MarkerName, f.Result = nil, store.ManualMark{}, "", marking.ManualResult{}
		return
	}
	f.Rubric.Items = f.Rubric.Chosen(f.Mark.ManualMark)
}

// Read is Feedback for a page. If the submission is the actor's own, what it gives is then no longer Unread.
func (svc *Service) Read(ctx context.Context, actor access.Actor, submissionID string) (Feedback, error) {
	f, err := svc.Feedback(ctx, actor, submissionID)
	if err != nil || f.Submission.UserID != actor.ID || actor.SeesAll() {
		return f, err
	}
	var mark store.ManualMark
	if f.Marked() {
		mark = f.Mark
	}
	if !mark.Unread && !slices.ContainsFunc(f.Threads, func(t store.Thread) bool { return t.Unread }) {
		return f, nil
	}
	// This is the one thing that is written to an ended course, whose start page would otherwise never stop saying "new".
	return f, svc.db.Write(ctx, func(q store.Queries) error { return q.In(actor.CourseID).NoteRead(f.Threads, mark) })
}

// Unread lists the actor's submissions with feedback that they have yet to see, newest first.
func (svc *Service) Unread(ctx context.Context, actor access.Actor) (unread []store.Submission, err error) {
	if err := actor.MustBeSignedIn(); err != nil || actor.SeesAll() {
		return nil, err
	}
	q := svc.db.ReadAs(ctx, actor)
	ids, err := q.UnreadSubmissions(actor.ID)
	for _, id := range ids {
		// An exam, or a problem that has been hidden, may close it for now.
		if s, _, err := svc.problems.Submission(q, actor, id); err == nil {
			unread = append(unread, store.Submission{ID: s.ID, ProblemTitle: s.ProblemTitle, AssignmentTitle: s.AssignmentTitle, ReceivedAt: s.ReceivedAt})
		} else if !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
	}
	return unread, err
}
