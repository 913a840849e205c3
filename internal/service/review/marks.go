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
	// NewItem, unless it is zero, joins the rubric and this mark. No other mark has it, so it moves nobody else's points.
	NewItem marking.RubricItem
	// MovesAway is the consent that Feedback.WouldMoveAway asks for.
	MovesAway bool
	// OnlyIfChanged is for someone who came to answer a reply. Choices that are as they found them then give no mark, and do
	// not settle one that is outdated.
	OnlyIfChanged bool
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
		if choices.OnlyIfChanged && !choices.MovesAway && choices.NewItem == (marking.RubricItem{}) && f.says(choices.ItemIDs, choices.Adjustment, choices.Note) {
			return nil
		}
		if f.WouldMoveAway() && !choices.MovesAway {
			return message.New("review.would-move-away")
		}
		if choices.NewItem != (marking.RubricItem{}) {
			var id int64
			if f.Rubric, id, err = svc.addItem(q, actor, f.Task, choices.NewItem); err != nil {
				return err
			}
			choices.ItemIDs = append(slices.Clip(choices.ItemIDs), id)
		}
		return svc.storeMark(q, actor, f, choices)
	})
	return key, err
}

// WouldMoveAway reports whether marking this submission would take the mark from another, although this is not the one to mark.
// That is easily done by mistake, while answering a reply on an old attempt.
func (f Feedback) WouldMoveAway() bool {
	return f.Mark.SubmissionID != "" && !f.Marked() && f.Submission.ID != f.Result.ToMarkID
}

func (svc *Service) storeMark(q store.CourseQueries, actor access.Actor, f Feedback, choices Choices) (err error) {
	mark := store.ManualMark{
		Key: f.Submission.MarkKey(), MarkerID: actor.ID, MarkedAt: svc.db.Now(), Revision: rand.Text(), Unread: true,
		ManualMark: marking.ManualMark{SubmissionID: f.Submission.ID, SeenID: choices.SeenID, Adjustment: marking.Round(choices.Adjustment)},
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
	case f.Marked() && f.says(mark.ItemIDs, mark.Adjustment, mark.Note) && (f.Mark.SeenID == mark.SeenID || !f.Result.Outdated):
		// Stepping through marked work with the keyboard must not make it news, or another marker's.
		return nil
	}
	entry := f.entry("log.manual-mark", "Name", f.Submission.UserName, "From", loggedPoints(f.Result), "To", loggedPoints(result),
		"Submission", fmt.Sprintf("%.8s", f.Submission.ID), "Items", listItems(f.Rubric.Chosen(mark.ManualMark)), "Adjustment", mark.Adjustment, "Note", cmp.Or(mark.Note, "–"))
	return errors.Join(q.SaveManualMark(mark), svc.db.Log(q, actor, entry))
}

// says reports whether the student's mark has just these choices. No mark has none.
func (f Feedback) says(itemIDs []int64, adjustment float64, note string) bool {
	return f.Mark.Note == note && f.Mark.Adjustment == adjustment &&
		slices.Equal(f.Rubric.Chosen(f.Mark.ManualMark), f.Rubric.Chosen(marking.ManualMark{ItemIDs: itemIDs}))
}

func loggedPoints(r marking.ManualResult) string {
	if r.MarkedID == "" {
		return "–"
	}
	return fmt.Sprint(r.Points)
}

// DeleteMark leaves the submission's student unmarked. The log keeps all that the mark said.
func (svc *Service) DeleteMark(ctx context.Context, actor access.Actor, submissionID, revision string) error {
	return svc.changeMark(ctx, actor, submissionID, revision, func(q store.CourseQueries, f Feedback) error {
		if f.Mark.SubmissionID == "" {
			return nil
		}
		return errors.Join(q.DeleteManualMark(f.Mark.Key), svc.db.Log(q, actor, f.entry("log.manual-mark-deleted", "Name", f.Submission.UserName,
			"From", f.Result.Points, "Items", listItems(f.Rubric.Chosen(f.Mark.ManualMark)), "Adjustment", f.Mark.Adjustment, "Note", cmp.Or(f.Mark.Note, "–"))))
	})
}
