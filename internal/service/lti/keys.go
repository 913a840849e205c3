package lti

import (
	"context"
	"errors"

	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/lti/protocol"
)

// The judge publishes the key that will sign next, the one that signs, and the one that signed before. A platform that
// keeps a copy of them therefore knows the key both before and after a rotation.
const (
	signingKeyPlace = 1
	publishedKeys   = 3
)

// keys are the newest first. The first ones are made when they are first needed.
func (svc *Service) keys(ctx context.Context) ([]protocol.Key, error) {
	svc.makingKeys.Lock()
	stored, err := svc.db.Read(ctx).SigningKeys()
	if err == nil && len(stored) == 0 {
		if err = svc.addKeys(ctx, signingKeyPlace+1, publishedKeys); err == nil {
			stored, err = svc.db.Read(ctx).SigningKeys()
		}
	}
	svc.makingKeys.Unlock()
	keys := make([]protocol.Key, len(stored))
	for i := 0; i < len(keys) && err == nil; i++ {
		keys[i], err = protocol.ParseKey(stored[i].PKCS1)
	}
	return keys, err
}

func (svc *Service) addKeys(ctx context.Context, count, kept int) (err error) {
	fresh := make([][]byte, count)
	for i := range fresh {
		if fresh[i], err = protocol.GenerateKey(); err != nil {
			return err
		}
	}
	return svc.db.Write(ctx, func(q store.Queries) (err error) {
		for _, key := range fresh {
			err = errors.Join(err, q.AddSigningKey(store.SigningKey{PKCS1: key, CreatedAt: svc.db.Now()}, kept))
		}
		return err
	})
}

func (svc *Service) signingKey(ctx context.Context) (protocol.Key, error) {
	keys, err := svc.keys(ctx)
	if err != nil {
		return protocol.Key{}, err
	}
	return keys[signingKeyPlace], nil
}

// PublicKeys is the key set that platforms fetch.
func (svc *Service) PublicKeys(ctx context.Context) ([]byte, error) {
	keys, err := svc.keys(ctx)
	if err != nil {
		return nil, err
	}
	return protocol.PublicKeySet(keys)
}

// RotateKeys starts signing with the next key. With leaked it withdraws every key instead, and makes new ones.
func (svc *Service) RotateKeys(ctx context.Context, actor access.Actor, leaked bool) error {
	if err := svc.mustAdminister(ctx, actor); err != nil {
		return err
	}
	if stored, err := svc.db.Read(ctx).SigningKeys(); err != nil {
		return err
	} else if leaked || len(stored) == 0 {
		return svc.addKeys(ctx, signingKeyPlace+1, signingKeyPlace+1)
	}
	return svc.addKeys(ctx, 1, publishedKeys)
}
