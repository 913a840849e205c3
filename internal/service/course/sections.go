package course

import (
	"context"

	"judge/internal/core/access"
	"judge/internal/core/store"
)

// Sections lists the course's sections, by name.
func (svc *Service) Sections(ctx context.Context, actor access.Actor) ([]store.Section, error) {
	if err := actor.MustSeeAll(); err != nil {
		return nil, err
	}
	return svc.db.ReadAs(ctx, actor).Sections()
}
