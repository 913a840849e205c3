package account

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/store"
	"judge/internal/format/roster"
	"judge/internal/value/problem"
)

// Person is someone whom an outside provider has just vouched for. It is a credential, as a right password is.
type Person struct {
	Provider, Subject string
	// Value is what the provider gave for the Detail.
	Detail Detail
	Value  string
	// Unusable is why the Value may not be matched, if there is a reason. A subject that is tied already needs none.
	Unusable             message.Message
	FullName, FamilyName string
	// Email is empty unless it is verified.
	Email string
}

// Describe gives what the provider said of the person, in one short line.
func (p Person) Describe() string {
	var details []string
	for _, detail := range []string{p.FullName, p.Value, p.Email} {
		if brief := shorttext.Brief([]byte(detail)); brief != "" && !slices.Contains(details, brief) {
			details = append(details, brief)
		}
	}
	if len(details) == 0 {
		return shorttext.Brief([]byte(p.Subject))
	}
	return strings.Join(details, " · ")
}

// Entry is the outcome of signing a Person in.
type Entry struct {
	Session string
	// PasswordEnded means that their account had a password until this first sign-in. See Claim.
	PasswordEnded bool
}

// Recognise gives the id of the person's account, which it claims if this is their first time. It gives store.ErrNotFound
// if they have none, and a message.Message if it cannot tell.
func (p Person) Recognise(q store.Queries) (userID string, passwordEnded bool, err error) {
	if known, err := q.AccountWithIdentity(p.Provider, p.Subject); !errors.Is(err, store.ErrNotFound) {
		return known.ID, false, err
	}
	if !p.Unusable.IsZero() {
		return "", false, p.Unusable
	}
	matcher := NewMatcher(q, p.Provider, p.Detail)
	found, err := matcher.Match(p.Value)
	if errors.Is(err, store.ErrNotFound) && matcher.anyoneHas(p.Value) {
		err = refuseMatch("match.taken", p.Value)
	}
	if err != nil {
		return "", false, err
	}
	passwordEnded, err = Claim(q, p.Provider, p.Subject, found.ID)
	return found.ID, passwordEnded, err
}

// NewAccount gives an account for the person, yet to be stored and tied. It is named as a roster would name it, so that a
// later roster finds it.
func (p Person) NewAccount(q store.Queries, now time.Time) (store.Account, error) {
	a := store.Account{ID: uuid.NewString(), FullName: shorttext.Fit(p.FullName, problem.MaxNameLength), Email: shorttext.Fit(p.Email, MaxEmailLength), CreatedAt: now}
	if roster.IsPartOfName(p.FamilyName, a.FullName) {
		a.FamilyName = p.FamilyName
	}
	value := p.Value
	switch {
	case !p.Unusable.IsZero():
		value = a.Email
	case p.Detail == ByEmail:
		a.Email = shorttext.Fit(value, MaxEmailLength)
	case p.Detail == ByStudentNumber && p.Detail.claimedKey(value) != "":
		a.StudentNumber = shorttext.Fit(value, problem.MaxNameLength)
	}
	wanted := ByName.Key(strings.ReplaceAll(value, "'", ""))
	if wanted != PlainName(wanted) {
		// A look-alike must not take the name that a later roster gives to someone else.
		wanted = "user-" + a.ID[:8]
	}
	a.Name = wanted
	for n := 2; ; n++ {
		if !ValidName(a.Name) {
			a.Name = "user-" + a.ID[:8]
		}
		_, err := q.AccountNamed(a.Name)
		if taken, err := store.Found(err); !taken {
			return a, err
		}
		a.Name = wanted + "-" + strconv.Itoa(n)
	}
}

// SignInPerson signs in someone who has an account, or whom a roster has given one.
func (svc *Service) SignInPerson(ctx context.Context, person Person) (entry Entry, err error) {
	err = svc.db.Write(ctx, func(q store.Queries) error {
		userID, passwordEnded, err := person.Recognise(q)
		if errors.Is(err, store.ErrNotFound) {
			return refuseMatch("match.not-on-roster", person.Value)
		} else if err != nil {
			return err
		}
		entry.PasswordEnded = passwordEnded
		entry.Session, err = svc.startSessionIfActive(q, userID)
		return err
	})
	return entry, err
}
