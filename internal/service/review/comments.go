package review

import (
	"context"
	"errors"
	"slices"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/store"
)

// The limits on comments. A length is in characters.
const (
	MaxCommentLength     = 4000
	MaxThreads           = 200
	MaxCommentsPerThread = 50
)

// withFeedback runs one transaction on a submission that the actor may see.
func (svc *Service) withFeedback(ctx context.Context, actor access.Actor, submissionID string, change func(store.CourseQueries, Feedback) error) error {
	if err := actor.MustBeSignedIn(); err != nil {
		return err
	}
	return svc.db.WriteAs(ctx, actor, func(q store.CourseQueries) error {
		f, err := svc.feedback(q, actor, submissionID)
		if err != nil {
			return err
		}
		return change(q, f)
	})
}

func (svc *Service) asStaff(ctx context.Context, actor access.Actor, submissionID string, change func(store.CourseQueries, Feedback) error) error {
	if err := actor.MustSeeAll(); err != nil {
		return err
	}
	return svc.withFeedback(ctx, actor, submissionID, change)
}

func tidyComment(text string) (string, error) {
	text, err := shorttext.Lines(text, "comment", MaxCommentLength)
	if err == nil && text == "" {
		err = message.New("comment.empty")
	}
	return text, err
}

// addComment stores a thread, new or not, with one more comment by the actor.
func (svc *Service) addComment(q store.CourseQueries, actor access.Actor, t store.Thread, text string) (threadID int64, err error) {
	if text, err = tidyComment(text); err != nil {
		return 0, err
	}
	if threadID, err = q.SaveThread(t); err != nil {
		return 0, err
	}
	return threadID, q.SaveComment(threadID, store.Comment{AuthorID: actor.ID, At: svc.db.Now(), Text: text})
}

// NewComment starts a thread. A zero Last means the one line First.
type NewComment struct {
	store.Lines
	Text string
	// ToGroup also gives the text, as a comment on the whole program, to the others who made the same mistake.
	ToGroup bool
}

// Comment returns the id of the thread that it starts, and how many other students got its text. The student can read it
// at once only if the task's marks have been released. A text that those lines have already is not added again.
func (svc *Service) Comment(ctx context.Context, actor access.Actor, submissionID string, c NewComment) (threadID int64, others int, err error) {
	err = svc.asStaff(ctx, actor, submissionID, func(q store.CourseQueries, f Feedback) (err error) {
		if len(f.Threads) >= MaxThreads {
			return message.New("comment.too-many", "Limit", MaxThreads)
		}
		t := store.Thread{SubmissionID: submissionID, UserID: f.Submission.UserID, Released: f.Rubric != nil && f.Rubric.Released, Unread: true}
		if t.Lines, err = checkLines(q, f.Submission, c.Lines); err != nil {
			return err
		}
		if c.Text, err = tidyComment(c.Text); err != nil {
			return err
		}
		if same := slices.IndexFunc(f.Threads, func(other store.Thread) bool { return other.Lines == t.Lines && other.Comments[0].Text == c.Text }); same >= 0 {
			threadID = f.Threads[same].ID
		} else {
			threadID, err = svc.addComment(q, actor, t, c.Text)
		}
		if err == nil && c.ToGroup && f.Rubric != nil {
			others, err = svc.commentOnGroup(q, actor, f, c.Text)
		}
		return err
	})
	return threadID, others, err
}

func checkLines(q store.CourseQueries, s store.Submission, lines store.Lines) (store.Lines, error) {
	if lines.First == 0 && lines.Last == 0 {
		return store.Lines{}, nil
	}
	source, err := q.Source(s.SourceID)
	if err != nil {
		return lines, err
	}
	if lines.File < 0 || lines.File >= len(source.Files) {
		return lines, message.New("comment.no-such-file")
	}
	if lines.Last == 0 {
		lines.Last = lines.First
	}
	text, _ := source.TextOf(source.Files[lines.File]) // A binary file has no lines.
	if count := text.LineCount(); lines.First < 1 || lines.Last < lines.First || lines.Last > count {
		return lines, message.New("comment.bad-lines", "Count", count)
	}
	return lines, nil
}

// commentOnGroup passes over those who already have the text, or no room for it.
func (svc *Service) commentOnGroup(q store.CourseQueries, actor access.Actor, f Feedback, text string) (count int, err error) {
	sheet, err := readSheet(q, f.RubricKey, f.problem)
	if err != nil {
		return 0, err
	}
	for _, row := range sheet.sameMistake(f.Submission) {
		threads, err := q.Threads(row.Submission.ID)
		if err != nil {
			return 0, err
		}
		if len(threads) >= MaxThreads || slices.ContainsFunc(threads, func(t store.Thread) bool { return t.Comments[0].Text == text }) {
			continue
		}
		t := store.Thread{SubmissionID: row.Submission.ID, UserID: row.userID, Released: f.Rubric.Released, Unread: true}
		if _, err := svc.addComment(q, actor, t, text); err != nil {
			return 0, err
		}
		count++
	}
	return count, nil
}

// MayChange reports whether the actor may edit a comment: their own or, for an instructor, any that staff wrote.
// An assistant may not edit what they wrote as a student.
func MayChange(actor access.Actor, t store.Thread, c store.Comment) bool {
	own := c.AuthorID == actor.ID
	if c.AuthorID == t.UserID {
		return own && actor.Teaches()
	}
	return own && actor.SeesAll() || actor.Teaches()
}

// CommentChange gives a comment another text, or deletes it.
type CommentChange struct {
	CommentID int64
	Text      string
	Delete    bool
	// Everywhere does the same to the comments with the same text that start a thread on this problem in this assignment,
	// as far as the actor may.
	Everywhere bool
}

// ChangeComment returns how many comments it changed. It deletes none that has been answered, or that answers a student,
// so that nobody's words are left without their sense.
func (svc *Service) ChangeComment(ctx context.Context, actor access.Actor, submissionID string, change CommentChange) (count int, err error) {
	err = svc.asStaff(ctx, actor, submissionID, func(q store.CourseQueries, f Feedback) (err error) {
		t, place, found := f.FindComment(change.CommentID)
		switch {
		case !found:
			return store.ErrNotFound
		case !MayChange(actor, t, t.Comments[place]):
			return access.ErrForbidden
		case change.Delete && !MayDelete(t, place):
			return message.New("comment.answered")
		}
		if count, err = change.applyToAll(q, actor, f, t, place); err != nil || !change.Delete || count == 1 && !t.Released {
			return err
		}
		// What a student has read, or many were given, can then be looked up.
		return svc.db.Log(q, actor, message.New("log.comments-deleted", "Problem", f.Submission.ProblemID, "Name", f.Submission.UserName, "Count", count, "Text", t.Comments[place].Text))
	})
	return count, err
}

// applyToAll changes the comment at a place in a thread, and its copies if that is wanted.
func (change CommentChange) applyToAll(q store.CourseQueries, actor access.Actor, f Feedback, t store.Thread, place int) (count int, err error) {
	threads := []store.Thread{t}
	if change.Everywhere && place == 0 && !t.Regrade {
		threads, err = q.ThreadsStartingWith(f.Submission.MarkKey().RubricKey(), t.Comments[0].Text)
	}
	for i := 0; i < len(threads) && err == nil; i++ {
		if t := threads[i]; MayChange(actor, t, t.Comments[place]) && (!change.Delete || MayDelete(t, place)) {
			count, err = count+1, change.apply(q, t, t.Comments[place])
		}
	}
	return count, err
}

// MayDelete reports whether the comment at a place in a thread is its last, and not an answer to the student.
func MayDelete(t store.Thread, place int) bool {
	return place == len(t.Comments)-1 && (place == 0 && !t.Regrade || place > 0 && t.Comments[place-1].AuthorID != t.UserID)
}

func (change CommentChange) apply(q store.CourseQueries, t store.Thread, c store.Comment) error {
	if change.Delete {
		return q.DeleteLastComment(t)
	}
	text, err := tidyComment(change.Text)
	if err != nil || text == c.Text {
		return err
	}
	c.Text, c.Edited, t.Unread = text, c.Edited || t.Released, true
	_, err = q.SaveThread(t)
	return errors.Join(err, q.SaveComment(t.ID, c))
}

// FindComment gives the thread that has a comment, and its place there.
func (f Feedback) FindComment(id int64) (t store.Thread, place int, found bool) {
	for _, t := range f.Threads {
		if place := slices.IndexFunc(t.Comments, func(c store.Comment) bool { return c.ID == id }); place >= 0 {
			return t, place, true
		}
	}
	return store.Thread{}, 0, false
}

// MayReleaseComments reports whether the actor may show one student their comments. Under a rubric, releasing is the
// instructor's decision.
func (f Feedback) MayReleaseComments(actor access.Actor) bool {
	return actor.Teaches() || actor.SeesAll() && f.Rubric == nil
}

// ReleaseComments shows the student the comments that one submission has so far, and no mark.
func (svc *Service) ReleaseComments(ctx context.Context, actor access.Actor, submissionID string) error {
	return svc.asStaff(ctx, actor, submissionID, func(q store.CourseQueries, f Feedback) error {
		if err := actor.Require(f.MayReleaseComments(actor)); err != nil || f.Unreleased() == 0 {
			return err
		}
		for _, t := range f.Threads {
			t.Released = true
			if _, err := q.SaveThread(t); err != nil {
				return err
			}
		}
		return svc.db.Log(q, actor, message.New("log.comments-released", "Problem", f.Submission.ProblemID, "Name", f.Submission.UserName, "Count", f.Unreleased()))
	})
}
