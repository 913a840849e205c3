package grade

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"judge/internal/base/panics"
	"judge/internal/judging/language"
)

func TestAPanicInARunFreesItsSlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &slots{cores: 1}
		err := s.do(t.Context(), need{owner: &account{}}, func(context.Context) error { panic("a bug") })
		if !errors.Is(err, panics.ErrPanic) {
			t.Errorf("the panic became %v", err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if err := s.do(ctx, need{owner: &account{}}, func(context.Context) error { return nil }); err != nil {
			t.Errorf("the next run got no slot: %v", err)
		}
	})
}

func TestAPanicInABuildLetsItBeTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := (&builds{}).claim(&language.Toolchain{}, "key", false)
		_ = panics.Catch(func() error { return b.make(t.Context(), func() (language.Build, error) { panic("a bug") }) })
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if err := b.make(ctx, func() (language.Build, error) { return language.Build{}, nil }); err != nil {
			t.Errorf("the next compile: %v", err)
		}
	})
}
