package account

import (
	"context"

	"judge/internal/base/textfile"
	"judge/internal/core/access"
	"judge/internal/core/store"
)

// SetTextEncoding chooses how the actor's later uploads are read if they are not Unicode. It takes any of an
// encoding's usual names. With an empty name, the user's language decides again.
func (svc *Service) SetTextEncoding(ctx context.Context, actor access.Actor, name string) error {
	if err := actor.MustBeSignedIn(); err != nil {
		return err
	}
	encoding, err := textfile.ParseEncoding(name)
	if err != nil {
		return err
	}
	return svc.db.Write(ctx, func(q store.Queries) error { return q.SetTextEncoding(actor.ID, encoding) })
}
