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

// Check refuses details that Setup would, so that nobody learns of a slip only after a visit to their provider.
func (d Details) Check() error { return d.applyTo(new(store.Course)) }

// Setup names the oldest course, creates its instructor, and signs them in. If passwords are off, they get none.
func (svc *Service) Setup(ctx context.Context, secret string, details Details, registration account.Registration) (session string, err error) {
	if err := svc.CheckSetupSecret(ctx, secret); err != nil {
		return "", err
	}
	prepare := registration.Prepare
	if !svc.accounts.TakesPasswords() {
		prepare = registration.PrepareWithoutPassword
	}
	instructor, err := prepare(svc.db.Now())
	if err != nil {
		return "", err
	}
	return svc.setUp(ctx, secret, details, func(q store.CourseQueries) (string, error) {
		return instructor.ID, svc.enrolNewcomer(q, instructor, store.Enrolment{Role: store.Instructor, Active: true})
	})
}

// SetupAsPerson is Setup for someone whom a provider vouches for. It matches no account: the secret is what entitles them.
func (svc *Service) SetupAsPerson(ctx context.Context, secret string, details Details, person account.Person) (session string, err error) {
	return svc.setUp(ctx, secret, details, func(q store.CourseQueries) (string, error) {
		return svc.enrolPerson(q, person, store.Instructor)
	})
}

func (svc *Service) setUp(ctx context.Context, secret string, details Details, enrol func(store.CourseQueries) (userID string, err error)) (session string, err error) {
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
		userID, err := enrol(q.In(courses[0].ID))
		if err != nil {
			return err
		}
		if err := q.DeleteTokens(store.SetupToken, "", ""); err != nil {
			return err
		}
		session, err = account.StartSession(q, userID, svc.db.Now())
		return err
	})
	return session, err
}
