package problemset

import (
	"errors"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/value/marking"
)

// ScaleOverrides lets the overrides of a problem in an assignment keep their share, when the problem's automatic and manual
// points together go from was to is. Each is logged, so that its points can be looked up.
func ScaleOverrides(db access.Database, q store.CourseQueries, actor access.Actor, key store.RubricKey, was, is float64) error {
	if was == is || was == 0 {
		return nil
	}
	overrides, err := q.Overrides(Everyone)
	for _, o := range overrides {
		if o.RubricKey() == key {
			user, userErr := q.User(o.UserID)
			entry := message.New("log.override-scaled", "Problem", o.ProblemID, "Name", user.Name, "Points", o.Points, "Reason", o.Reason)
			o.Points = marking.Round(o.Points * is / was)
			err = errors.Join(err, userErr, q.SetOverride(o), db.Log(q, actor, entry))
		}
	}
	return err
}
