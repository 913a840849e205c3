package app

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"judge/internal/base/message"
	"judge/internal/core/store"
)

const setupLifetime = 7 * 24 * time.Hour

var validUserName = regexp.MustCompile(`^[\pL\pN][\pL\pN._@+-]{0,63}$`)

// NewUser is what a person gives to get an account.
type NewUser struct {
	Name, FullName, Password string
}

func plainUserName(name string) string {
	return strings.ToLower(norm.NFKC.String(strings.TrimSpace(name)))
}

// newUser checks a request and does its slow hashing, outside any transaction.
func (a *App) newUser(request NewUser, role Role) (user User, err error) {
	user = User{ID: newID(), Name: plainUserName(request.Name), Role: role, Active: true, CreatedAt: a.now()}
	if !validUserName.MatchString(user.Name) {
		return User{}, message.New("account.bad-name")
	}
	if user.FullName, err = oneLine(request.FullName, "name", MaxNameLength); err != nil {
		return User{}, err
	}
	user.PasswordHash, err = hashPassword(request.Password)
	return user, err
}

func addUser(q store.Queries, user User) error {
	_, err := q.UserNamed(user.Name)
	if err == nil {
		return message.New("account.name-taken", "Name", user.Name)
	}
	if !errors.Is(err, ErrNotFound) {
		return err
	}
	return q.SaveUser(user)
}

// NeedsSetup reports whether there is no instructor yet.
func (a *App) NeedsSetup(ctx context.Context) (bool, error) {
	count, err := a.store.Read(ctx).CountActive(Instructor)
	return count == 0, err
}

// SetupSecret replaces the secret that creates the first instructor. It is empty if there is one already.
func (a *App) SetupSecret(ctx context.Context) (secret string, err error) {
	if needed, err := a.NeedsSetup(ctx); !needed || err != nil {
		return "", err
	}
	err = a.store.Write(ctx, func(q store.Queries) error {
		if err := q.DeleteTokens(store.SetupToken, "", ""); err != nil {
			return err
		}
		secret, err = a.issue(q, Token{Kind: store.SetupToken}, setupLifetime)
		return err
	})
	return secret, err
}

// CheckSetupSecret refuses one that is wrong, used, or no longer needed.
func (a *App) CheckSetupSecret(ctx context.Context, secret string) error {
	return a.checkSetupSecret(a.store.Read(ctx), secret)
}

func (a *App) checkSetupSecret(q store.Queries, secret string) error {
	instructors, err := q.CountActive(Instructor)
	if err == nil {
		_, err = q.Token(store.SetupToken, fingerprint(secret), a.now())
	}
	if errors.Is(err, ErrNotFound) || instructors > 0 {
		return message.New("account.setup-used")
	}
	return err
}

// Setup names the course, creates its first instructor, and signs them in.
func (a *App) Setup(ctx context.Context, secret string, details CourseDetails, request NewUser) (session string, err error) {
	if err := a.CheckSetupSecret(ctx, secret); err != nil {
		return "", err
	}
	user, err := a.newUser(request, Instructor)
	if err != nil {
		return "", err
	}
	err = a.store.Write(ctx, func(q store.Queries) error {
		if err := a.checkSetupSecret(q, secret); err != nil {
			return err
		}
		if err := saveCourseDetails(q, details); err != nil {
			return err
		}
		if err := addUser(q, user); err != nil {
			return err
		}
		if err := q.DeleteTokens(store.SetupToken, "", ""); err != nil {
			return err
		}
		session, err = a.startSession(q, user.ID)
		return err
	})
	return session, err
}

// Join creates a student who knows the join code, and signs them in.
func (a *App) Join(ctx context.Context, code string, request NewUser) (session string, err error) {
	course, err := a.store.Read(ctx).Course()
	switch {
	case err != nil:
		return "", err
	case course.JoinCode == "":
		return "", message.New("account.joining-closed")
	case !sameJoinCode(course.JoinCode, code):
		return "", message.New("account.wrong-code")
	}
	user, err := a.newUser(request, Student)
	if err != nil {
		return "", err
	}
	err = a.store.Write(ctx, func(q store.Queries) error {
		if err := addUser(q, user); err != nil {
			return err
		}
		session, err = a.startSession(q, user.ID)
		return err
	})
	return session, err
}
