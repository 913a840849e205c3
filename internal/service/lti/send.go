package lti

import (
	"cmp"
	"context"
	"errors"
	"time"

	"judge/internal/core/store"
	"judge/internal/service/lti/protocol"
)

// send makes one attempt, and stores what came of it. It reports whether the outcome leaves the other scores due.
func (c *courier) send(ctx context.Context, r remote, score store.AddressedScore) (goOn bool, err error) {
	// Moodle compares timestamps in whole seconds. This one is stored first, so that even after a crash none is used twice.
	if score.StampedAt = score.StampedAt.Add(time.Second); score.StampedAt.Before(c.db.Now()) {
		score.StampedAt = c.db.Now()
	}
	if err := c.db.Write(ctx, func(q store.Queries) error { return q.In(c.courseID).SaveScore(score.Score) }); err != nil {
		return false, err
	}
	err = r.services.SendScore(ctx, score.LineItemURL, protocol.Score{
		Subject: score.Subject, Points: score.Points, Maximum: score.Maximum, Timestamp: score.StampedAt, SubmittedAt: score.SubmittedAt,
	})
	failure, failed := errors.AsType[protocol.Failure](err)
	if err != nil && !failed {
		return false, err
	}
	now, outcome := c.db.Now(), score.Score
	if outcome.DueAt, outcome.Failures, outcome.Failure = (time.Time{}), 0, failure.Message; failed {
		outcome.DueAt, outcome.Failures = now.Add(backOff(score.Failures, longestRetry)), score.Failures+1
	}
	goOn = !failed || failure.Refused()
	return goOn, c.db.Write(ctx, func(all store.Queries) error {
		q := all.In(c.courseID)
		if !goOn {
			if err := q.PostponeColumn(score.LineItemID, now.Add(backOff(score.Failures, longestPause)), failure.Message); err != nil {
				return err
			}
		}
		return cmp.Or(q.SaveScore(outcome), updateConnection(q, func(connection *store.Connection) {
			earlier := connection.Pause.Count
			if connection.Pause = (store.Pause{}); failed && failure.Down() {
				connection.Pause = store.Pause{Until: now.Add(max(backOff(earlier, longestPause), failure.RetryAfter)), Count: earlier + 1, Cause: failure.Message}
			}
			if failure.Gone() && score.Failures == 0 {
				// The column may have been deleted.
				connection.SyncAt = earliest(connection.SyncAt, now.Add(firstRetry))
			}
		}))
	})
}

func backOff(earlierFailures int, longest time.Duration) time.Duration {
	return min(firstRetry<<min(earlierFailures, 20), longest)
}
