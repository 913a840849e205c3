package account

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/store"
	"judge/internal/format/roster"
)

// Detail is the part of an account that is compared with what a provider says of a person who is new to the judge.
type Detail string

// The details. Their values are stored.
const (
	ByEmail         Detail = "email"
	ByStudentNumber Detail = "number"
	ByName          Detail = "name"
)

// Of gives an account's value for the detail.
func (d Detail) Of(a store.Account) string {
	switch d {
	case ByEmail:
		return a.Email
	case ByStudentNumber:
		return a.StudentNumber
	case ByName:
		return a.Name
	}
	return ""
}

// Finds reports whether an account that has yet to be used has anything for the detail to match.
func (d Detail) Finds(a store.Account) bool { return d.Of(a) != "" || d == ByEmail && namedByEmail(a) }

// namedByEmail is true of an account whose sign-in name stands in for its email, as Canvas's gradebook makes them.
func namedByEmail(a store.Account) bool { return a.Email == "" && strings.Contains(a.Name, "@") }

// Key gives a value in the form in which rosters and providers compare it. A number loses its leading zeros, because a
// spreadsheet may have dropped them.
func (d Detail) Key(value string) string {
	switch value = strings.TrimSpace(value); d {
	case ByEmail, ByName:
		return strings.Map(lowerIfCapital, value)
	case ByStudentNumber:
		return strings.Map(lowerIfCapital, strings.TrimLeft(roster.PlainNumber(value), "#0"))
	}
	return ""
}

// claimedKey is Key for what a provider says. It is empty for a number with look-alike characters, which Key would read as
// plain ones because an instructor may have typed them so.
func (d Detail) claimedKey(value string) string {
	if d == ByStudentNumber && !norm.NFKC.IsNormalString(strings.TrimSpace(value)) {
		return ""
	}
	return d.Key(value)
}

// lowerIfCapital leaves look-alikes such as the Kelvin sign alone, or the owner of one login could pass for another's.
func lowerIfCapital(r rune) rune {
	if lower := unicode.ToLower(r); unicode.ToUpper(lower) == r {
		return lower
	}
	return r
}

// Matcher finds the accounts of people whom a provider names for the first time. It reads the accounts once, and so
// serves for one transaction.
type Matcher struct {
	q        store.Queries
	provider string
	detail   Detail
	byKey    map[string][]store.Account
}

// NewMatcher reads nothing until a value is looked up. With an empty detail, nothing ever matches.
func NewMatcher(q store.Queries, provider string, detail Detail) *Matcher {
	return &Matcher{q: q, provider: provider, detail: detail}
}

// Match gives the one account that has the value as its detail, and no subject of the provider's yet. Of several, only
// those in a running course count. It gives store.ErrNotFound if there is none, and a message.Message if the match is
// ambiguous or unsafe. Follow it with Claim.
//
// An email that no account has also finds an unused account of that name, which then keeps it as its email.
func (m *Matcher) Match(value string) (store.Account, error) {
	found, err := m.untied(m.detail.claimedKey(value))
	if err != nil || len(found) == 0 {
		return store.Account{}, cmp.Or(err, store.ErrNotFound)
	}
	if len(found) > 1 {
		found, err = keepIf(found, m.inRunningCourse)
	}
	if err != nil || len(found) != 1 {
		return store.Account{}, cmp.Or[error](err, refuseMatch("match.ambiguous", value))
	}
	if err := m.checkSafe(found[0], value); err != nil {
		return store.Account{}, err
	}
	if m.detail == ByEmail && namedByEmail(found[0]) {
		return m.keepNameAsEmail(found[0], value)
	}
	return found[0], nil
}

// keepNameAsEmail refuses an account that has ever had a way in. One that has not was named by an instructor, whereas
// someone who joins by the link may call themselves by anyone's email.
func (m *Matcher) keepNameAsEmail(a store.Account, value string) (store.Account, error) {
	if used, err := m.q.HasEverHadIdentity(a.ID); used || err != nil {
		return store.Account{}, cmp.Or[error](err, refuseMatch("match.chosen-name", value))
	}
	a.Email = a.Name
	m.byKey[ByEmail.Key(a.Email)] = []store.Account{a}
	return a, m.q.SaveAccount(a)
}

func refuseMatch(id, value string) message.Message {
	return message.New(id, "Value", shorttext.Brief([]byte(value)))
}

func (m *Matcher) untied(key string) ([]store.Account, error) {
	if key == "" {
		return nil, nil
	}
	if m.byKey == nil {
		accounts, err := m.q.Accounts()
		if err != nil {
			return nil, err
		}
		m.byKey = map[string][]store.Account{}
		for _, a := range accounts {
			own := m.detail.Key(m.detail.Of(a))
			m.byKey[own] = append(m.byKey[own], a)
		}
		for _, a := range accounts {
			if m.detail == ByEmail && namedByEmail(a) && m.byKey[a.Name] == nil {
				m.byKey[a.Name] = []store.Account{a}
			}
		}
	}
	// This is asked afresh, since an earlier match in the same transaction may have taken one.
	return keepIf(m.byKey[key], func(a store.Account) (bool, error) {
		tied, err := m.q.HasIdentity(m.provider, a.ID)
		return !tied, err
	})
}

// anyoneHas reports, after a Match, whether an account has the value, even one that is tied already.
func (m *Matcher) anyoneHas(value string) bool {
	key := m.detail.claimedKey(value)
	return key != "" && len(m.byKey[key]) > 0
}

func keepIf(accounts []store.Account, wanted func(store.Account) (bool, error)) (kept []store.Account, err error) {
	for _, a := range accounts {
		if keep, err := wanted(a); err != nil {
			return nil, err
		} else if keep {
			kept = append(kept, a)
		}
	}
	return kept, nil
}

func (m *Matcher) inRunningCourse(a store.Account) (bool, error) {
	courses, err := m.q.Memberships(a.ID)
	return slices.ContainsFunc(courses, func(c store.Membership) bool { return !c.Ended }), err
}

// checkSafe refuses the accounts whose owners must sign in and make the tie themselves.
func (m *Matcher) checkSafe(a store.Account, value string) error {
	unvouched, unvouchedErr := m.q.HasUnvouchedDetail(a.ID, string(m.detail))
	staff, err := m.q.IsStaffAnywhere(a.ID)
	switch err = cmp.Or(unvouchedErr, err); {
	case err != nil:
		return err
	case a.Administers, staff && a.CanSignIn:
		// Instructors type their own details, and so could catch a colleague's identity. And one wrong word from the
		// provider would hand a student the hidden tests.
		return refuseMatch("match.staff", value)
	case unvouched:
		return refuseMatch("match.from-lms", value)
	case m.detail == ByName && a.CanSignIn && !nameIsFromRoster(a):
		return refuseMatch("match.chosen-name", value)
	}
	return nil
}

// nameIsFromRoster reports whether the sign-in name repeats the account's number or email. Any other may have been
// chosen by someone who joined by the link, and be another person's on the campus.
func nameIsFromRoster(a store.Account) bool {
	mailbox, _, _ := strings.Cut(a.Email, "@")
	return a.StudentNumber != "" && ByStudentNumber.Key(a.Name) == ByStudentNumber.Key(a.StudentNumber) ||
		a.Name == PlainName(a.Email) || a.Name == PlainName(mailbox)
}

// Tie lets a provider's subject sign in to an account, and ends the account's invitations. It is for a new account, or one
// whose owner has just signed in to it. It refuses, with a message.Message, if either is tied to another already.
func Tie(q store.Queries, provider, subject, userID string) error {
	owner, ownerErr := q.AccountWithIdentity(provider, subject)
	taken, ownerErr := store.Found(ownerErr)
	hasOther, err := q.HasIdentity(provider, userID)
	switch err = cmp.Or(ownerErr, err); {
	case err != nil || taken && owner.ID == userID:
		return err
	case taken:
		return message.New("tie.subject-taken", "Name", owner.Name)
	case hasOther:
		return message.New("tie.account-taken")
	}
	return errors.Join(q.AddIdentity(provider, subject, userID), q.DeleteTokens(store.InvitationToken, userID, ""))
}

// Claim is Tie for an account that a Matcher found. Whoever made that account, or joined under its owner's name, may know its
// password, and would go on reading the owner's work. So the password, the sessions and the API tokens end.
func Claim(q store.Queries, provider, subject, userID string) (passwordEnded bool, err error) {
	hadPassword, err := q.HasIdentity(store.PasswordProvider, userID)
	if err = cmp.Or(err, Tie(q, provider, subject, userID)); err != nil {
		return false, err
	}
	return hadPassword, ShutOut(q, userID)
}
