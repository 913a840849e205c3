package lti

import (
	"cmp"
	"context"
	"time"

	"judge/internal/core/store"
	"judge/internal/value/marking"
)

func (c *courier) queueIfChanged(ctx context.Context, q store.CourseQueries) error {
	if time.Now().Before(c.restUntil) {
		return nil
	}
	revision, err := q.GradesRevision()
	if err != nil || c.caughtUp(revision) && c.db.Now().Before(c.compareAt) {
		return err
	}
	c.comparing.Lock()
	began := time.Now()
	changed, err := c.changedScores(q)
	c.restUntil = time.Now().Add(restFactor * time.Since(began))
	c.comparing.Unlock()
	if err == nil && len(changed) > 0 {
		err = c.db.Write(ctx, func(all store.Queries) (err error) {
			for i := 0; i < len(changed) && err == nil; i++ {
				err = all.In(c.courseID).SaveScore(changed[i])
			}
			return err
		})
	}
	if err == nil {
		c.revision.Store(&revision)
		c.compareAt = c.db.Now().Add(compareEvery)
	}
	return err
}

// changedScores compares the gradebook with the scores that are stored, and gives those to store in their place.
func (c *courier) changedScores(q store.CourseQueries) (changed []store.Score, err error) {
	items, itemsErr := q.LineItems()
	scores, err := q.Scores()
	if err = cmp.Or(itemsErr, err); err != nil || len(items) == 0 {
		return nil, err
	}
	columns, stored, now := map[string][]int64{}, make(map[store.ScoreKey]store.Score, len(scores)), c.db.Now()
	for _, item := range items {
		columns[item.AssignmentID] = append(columns[item.AssignmentID], item.ID)
	}
	for _, score := range scores {
		stored[score.ScoreKey] = score
	}
	err = c.gradebook.EachGrade(q, now, func(grade marking.Grade) {
		for _, id := range columns[grade.AssignmentID] {
			key := store.ScoreKey{LineItemID: id, UserID: grade.UserID}
			was := stored[key]
			if says(was, grade) {
				continue
			}
			score := store.Score{ScoreKey: key, Points: grade.Points, Maximum: grade.Possible, SubmittedAt: grade.SubmittedAt, StampedAt: was.StampedAt}
			// A grade that was never tried needs no taking back.
			if grade.Points != nil || !was.StampedAt.IsZero() {
				score.DueAt = now
			}
			changed = append(changed, score)
		}
	})
	return changed, err
}

// says reports whether a score has a grade's points already. A grade that has not changed is not sent again, so that what
// a teacher has typed over it in the platform stays.
func says(score store.Score, grade marking.Grade) bool {
	if score.Points == nil || grade.Points == nil {
		return score.Points == nil && grade.Points == nil
	}
	return *score.Points == *grade.Points && score.Maximum == grade.Possible
}
