package review

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"slices"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/marking"
)

// Choices are what a marker has made of a submission.
type Choices struct {
	ItemIDs    []int64
	Adjustment float64
	Note       string
	// Revision is that of the mark which the marker saw, and empty if there was none.
	Revision string
	// SeenID is the submission that the marker was told is the one to mark.
	SeenID string
}

// changeMark runs a change to a student's mark, unless someone has saved another since the given revision. A marker has
// typed the one move that it makes, so there is no preview.
func (svc *Service) changeMark(ctx context.Context, actor access.Actor, submissionID, revision string, change func(store.CourseQueries, Feedback) error) error {
	return svc.asStaff(ctx, actor, submissionID, func(q store.CourseQueries, f Feedback) error {
		switch {
		case f.Rubric == nil:
			return message.New("review.no-rubric")
		case !f.MayDecide(actor):
			return access.ErrForbidden
		case f.Mark.Revision != revision:
			return message.New("review.marked-meanwhile")
		}
		return change(q, f)
	})
}

// SaveMark gives a student's manual mark to this submission, in place of any earlier one. It returns the task's key.
func (svc *Service) SaveMark(ctx context.Context, actor access.Actor, submissionID string, choices Choices) (key store.RubricKey, err error) {
	err = svc.changeMark(ctx, actor, submissionID, choices.Revision, func(q store.CourseQueries, f Feedback) (err error) {
		key = f.RubricKey
		mark := store.ManualMark{
			Key: f.Submission.MarkKey(), MarkerID: actor.ID, MarkedAt: svc.db.Now(), Revision: rand.Text(), Unread: true,
			ManualMark: marking.ManualMark{SubmissionID: submissionID, SeenID: choices.SeenID, Adjustment: marking.Round(choices.Adjustment)},
		}
		mark.ItemIDs = slices.Compact(slices.Sorted(slices.Values(choices.ItemIDs)))
		if mark.Note, err = shorttext.Lines(choices.Note, "comment", MaxCommentLength); err != nil {
			return err
		}
		result := f.result(mark.Key.UserID, mark, f.attempts)
		switch {
		case len(f.Rubric.Chosen(mark.ManualMark)) < len(mark.ItemIDs):
			return message.New("rubric.item-gone")
		case !(math.Abs(mark.Adjustment) <= problemset.MaxPoints):
			return message.New("review.bad-adjustment", "Max", problemset.MaxPoints)
		case result.Outside:
			return message.New("review.outside")
		case f.sameAs(mark) && (f.Mark.SeenID == mark.SeenID || !f.Result.Outdated):
			// Stepping through marked work with the keyboard must not make it news, or another marker's.
			return nil
		}
		return errors.Join(q.SaveManualMark(mark), svc.db.Log(q, actor, f.entry("log.manual-mark", "Name", f.Submission.UserName,
			"From", loggedScore(f.Result), "To", loggedScore(result), "Submission", fmt.Sprintf("%.8s", submissionID),
			"Items", listItems(f.Rubric.Chosen(mark.ManualMark)), "Adjustment", mark.Adjustment)))
	})
	return key, err
}

// sameAs reports whether the student would read the same in a mark as in the one that they have.
func (f Feedback) sameAs(mark store.ManualMark) bool {
	return f.Marked() && f.Mark.Note == mark.Note && f.Mark.Adjustment == mark.Adjustment &&
		slices.Equal(f.Rubric.Chosen(f.Mark.ManualMark), f.Rubric.Chosen(mark.ManualMark))
}

func loggedScore(r marking.ManualResult) string {
	if r.MarkedID == "" {
		return "–"
	}
	return fmt.Sprint(r.Score)
}

// DeleteMark leaves the submission's student unmarked. The log keeps all that the mark said.
func (svc *Service) DeleteMark(ctx context.Context, actor access.Actor, submissionID, revision string) error {
	return svc.changeMark(ctx, actor, submissionID, revision, func(q store.CourseQueries, f Feedback) error {
		if f.Mark.SubmissionID == "" {
			return nil
		}
		return errors.Join(q.DeleteManualMark(f.Mark.Key), svc.db.Log(q, actor, f.entry("log.manual-mark-deleted", "Name", f.Submission.UserName,
			"From", f.Result.Score, "Items", listItems(f.Rubric.Chosen(f.Mark.ManualMark)), "Adjustment", f.Mark.Adjustment, "Note", cmp.Or(f.Mark.Note, "–"))))
	})
}
