package account

import (
	"errors"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
	"golang.org/x/text/unicode/norm"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/store"
	"judge/internal/value/problem"
)

// MaxEmailLength is the most that mail allows.
const MaxEmailLength = 254

// validName takes milliseconds to compile, which most commands need not spend.
var validName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN][\pL\pN._@+-]{0,63}$`) })

// PlainName gives a sign-in name in the form in which it is stored and compared.
func PlainName(name string) string { return strings.ToLower(norm.NFKC.String(strings.TrimSpace(name))) }

// ValidName reports whether a PlainName may be a sign-in name.
func ValidName(name string) bool { return validName().MatchString(name) }

// Registration is what a person gives to get an account.
type Registration struct {
	Name, FullName, Password string
}

// Newcomer is an account that is yet to be stored.
type Newcomer struct {
	store.Account
	// passwordHash is empty for someone who has no password.
	passwordHash string
}

// Prepare checks a registration and hashes its password. That is slow, so it belongs outside any transaction.
func (r Registration) Prepare(now time.Time) (n Newcomer, err error) {
	if n, err = r.PrepareWithoutPassword(now); err == nil {
		n.passwordHash, err = hashPassword(r.Password)
	}
	return n, err
}

// PrepareWithoutPassword is Prepare for an account that will sign in some other way.
func (r Registration) PrepareWithoutPassword(now time.Time) (n Newcomer, err error) {
	n.Account = store.Account{ID: uuid.NewString(), Name: PlainName(r.Name), CreatedAt: now}
	if !ValidName(n.Name) {
		return Newcomer{}, message.New("account.bad-name")
	}
	n.FullName, err = shorttext.OneLine(r.FullName, "name", problem.MaxNameLength)
	return n, err
}

// Create stores the account. It refuses, with a message.Message, a sign-in name that is taken.
func (n Newcomer) Create(q store.Queries) error {
	_, err := q.AccountNamed(n.Name)
	if taken, err := store.Found(err); err != nil {
		return err
	} else if taken {
		return message.New("account.name-taken", "Name", n.Name)
	}
	return errors.Join(q.SaveAccount(n.Account), q.SetPasswordHash(n.ID, n.passwordHash))
}
