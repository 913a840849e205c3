package course

import (
	"cmp"
	"context"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/service/account"
)

// NeedsSetup reports whether the installation has no instructor yet.
func (svc *Service) NeedsSetup(ctx context.Context) (bool, error) {
	has, err := svc.db.Read(ctx).HasInstructor()
	return !has, err
}

// SetupSecret replaces the secret that creates the first instructor. It is empty if there is an instructor already.
func (svc *Service) SetupSecret(ctx context.Context) (secret string, err error) {
	if needed, err := svc.NeedsSetup(ctx); !needed || err != nil {
		return "", err
	}
	err = svc.db.Write(ctx, func(q store.Queries) error {
		secret, err = account.NewSetupSecret(q, svc.db.Now())
		return err
	})
	return secret, err
}

// CheckSetupSecret refuses a secret that is wrong, used, or no longer needed.
func (svc *Service) CheckSetupSecret(ctx context.Context, secret string) error {
	return svc.checkSetupSecret(svc.db.Read(ctx), secret)
}

func (svc *Service) checkSetupSecret(q store.Queries, secret string) error {
	done, doneErr := q.HasInstructor()
	valid, err := account.IsSetupSecret(q, secret, svc.db.Now())
	if err = cmp.Or(doneErr, err); err == nil && (done || !valid) {
		return message.New("account.setup-used")
	}
	return err
}

// Setup names the oldest course, creates its instructor, and signs them in.
func (svc *Service) Setup(ctx context.Context, secret string, details Details, registration account.Registration) (session string, err error) {
	if err := svc.CheckSetupSecret(ctx, secret); err != nil {
		return "", err
	}
	instructor, err := registration.Prepare(svc.db.Now())
	if err != nil {
		return "", err
	}
	err = svc.db.Write(ctx, func(q store.Queries) error {
		if err := svc.checkSetupSecret(q, secret); err != nil {
			return err
		}
		courses, err := q.Courses()
		if err != nil {
			return err
		}
		if err := saveCourseDetails(q.In(courses[0].ID), details); err != nil {
			return err
		}
		if err := svc.enrolNewcomer(q.In(courses[0].ID), instructor, store.Enrolment{Role: store.Instructor, Active: true}); err != nil {
			return err
		}
		if err := q.DeleteTokens(store.SetupToken, "", ""); err != nil {
			return err
		}
		session, err = account.StartSession(q, instructor.ID, svc.db.Now())
		return err
	})
	return session, err
}
