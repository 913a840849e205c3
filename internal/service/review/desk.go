package review

import (
	"context"
	"slices"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/value/report"
)

// maxUsedComments is how many earlier comments a marker can choose among.
const maxUsedComments = 100

// Desk is all that a marker needs for one submission. Under an anonymous rubric nothing in it names the student.
type Desk struct {
	Feedback
	Student message.Message
	// Mistake is zero unless the program's has a name. SameMistake counts the other students who made it, named or not.
	Mistake     message.Message
	SameMistake int
	// Attempts are the student's submissions to the task, newest first. Without a rubric there are none.
	Attempts []store.Submission
	Used     []store.UsedComment
	// Reader names another member of staff who has this student's work open.
	Reader string
	// Progress is that of the rows that the filter has, whatever their state. PreviousID and NextID are the submissions of
	// the neighbouring rows, and empty at the ends.
	Progress           Progress
	PreviousID, NextID string
}

// Desk is for staff. It notes that the actor is reading this student's work, so that Next sends no other marker there.
func (svc *Service) Desk(ctx context.Context, actor access.Actor, submissionID string, filter Filter) (d Desk, err error) {
	if err := actor.MustSeeAll(); err != nil {
		return d, err
	}
	q := svc.db.ReadAs(ctx, actor)
	if d.Feedback, err = svc.feedback(q, actor, submissionID); err != nil {
		return d, err
	}
	s := d.Submission
	d.Student = d.nameOf(store.Account{ID: s.UserID, Name: s.UserName, FullName: s.FullName})
	d.Mistake = report.TitleOfKey(s.Grading.Diagnosis, d.problem.Manifest)
	d.Reader = svc.readers.open(actor, s.MarkKey(), svc.db.Now())
	if d.Used, err = q.UsedComments(s.ProblemID, maxUsedComments); err != nil || d.Rubric == nil {
		return d, err
	}
	d.hideNames()
	if err := q.NoteFeedback(d.Attempts, false); err != nil {
		return d, err
	}
	sheet, err := svc.orderedSheet(ctx, actor, d.RubricKey, filter.Similar)
	d.SameMistake, d.Progress = len(sheet.sameMistake(s)), progressOf(sheet.Rows, Filter{MarkerID: filter.MarkerID, SectionID: filter.SectionID}.matches)
	before, after := sheet.around(s.UserID, filter)
	if len(before) > 0 {
		d.PreviousID = before[len(before)-1].Submission.ID
	}
	if len(after) > 0 {
		d.NextID = after[0].Submission.ID
	}
	return d, err
}

func (d *Desk) hideNames() {
	d.Submission = d.redact(d.Submission)
	for _, attempt := range d.attempts {
		d.Attempts = append(d.Attempts, d.redact(attempt))
	}
	for _, t := range d.Threads {
		for i := range t.Comments {
			if d.Anonymous() && t.Comments[i].AuthorID == t.UserID {
				t.Comments[i].AuthorName = ""
			}
		}
	}
}

// around gives the rows that match a filter before and after a student's own, which need not match it. For someone with no
// row, all come after.
func (s Sheet) around(userID string, filter Filter) (before, after []Row) {
	own := slices.IndexFunc(s.Rows, func(r Row) bool { return r.userID == userID })
	for i, row := range s.Rows {
		if filter.matches(row) && i < own {
			before = append(before, row)
		} else if filter.matches(row) && i > own {
			after = append(after, row)
		}
	}
	return before, after
}

// Next gives the id of the submission to mark after another, which may be empty. It goes round the rows that match the
// filter, and passes over those that are marked or that someone else has open, unless they are the actor's own share. It is empty
// if there is none.
func (svc *Service) Next(ctx context.Context, actor access.Actor, key store.RubricKey, afterID string, filter Filter) (string, error) {
	sheet, err := svc.orderedSheet(ctx, actor, key, filter.Similar)
	var last store.Submission
	if err == nil && afterID != "" {
		last, err = svc.db.ReadAs(ctx, actor).Submission(afterID)
	}
	if err != nil {
		return "", err
	}
	before, after := sheet.around(last.UserID, filter)
	for _, row := range append(after, before...) {
		if row.ToDo() && (row.Marker.ID == actor.ID || svc.readers.claim(actor, key.For(row.userID), svc.db.Now())) {
			return row.Submission.ID, nil
		}
	}
	return "", nil
}
