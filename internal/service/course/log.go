package course

import (
	"context"

	"judge/internal/core/access"
	"judge/internal/core/store"
)

// LogPageSize is how many entries Log gives at a time.
const LogPageSize = 100

// Log lists changes, newest first, from just before the given id or, for 0, from the latest.
func (svc *Service) Log(ctx context.Context, actor access.Actor, before int64) ([]store.LogEntry, error) {
	if err := actor.MustTeach(); err != nil {
		return nil, err
	}
	return svc.db.ReadAs(ctx, actor).LogEntries(before, LogPageSize)
}
