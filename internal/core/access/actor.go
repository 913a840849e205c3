// Package access says who is asking, and what they may do in their course.
//
// A use case takes an Actor and checks it in two ways. The Must methods check the role. The Database then shows the
// actor only the rows of their own course, so that another course's are not found, whatever the role.
package access

import (
	"cmp"
	"errors"
	"maps"
	"net/netip"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/core/store"
)

// The errors for an actor who may not ask. What an actor may not know exists is store.ErrNotFound instead.
var (
	ErrForbidden = errors.New("forbidden")
	ErrSignedOut = errors.New("not signed in")
)

// TooOften is a refusal that waiting will cure.
type TooOften struct{ message.Message }

// Unwrap gives the text for the user.
func (t TooOften) Unwrap() error { return t.Message }

// Actor is an account acting in one course. The zero Actor is someone who is not signed in.
type Actor struct {
	store.User
	// Previewing shows a member of staff what a student would see. Their submissions still do not count as a student's.
	Previewing bool
	// InSeveral means that the account may act in other courses too.
	InSeveral bool
	// TokenID is that of the session or API token with which the actor came.
	TokenID string
	// Address is where the request came from. It is zero for a command.
	Address netip.Addr
	// Encoding is for the files of this request that are not Unicode: the one that the request names, or else the
	// account's TextEncoding, or else the usual one for the user's language. TextEncoding is only the stored setting.
	Encoding textfile.Encoding
}

// OperatorIn is whoever runs a command on the data folder, and so could change the database anyway. It has no account,
// and acts as an instructor of the course.
func OperatorIn(courseID int64) Actor {
	return Actor{User: store.User{Enrolment: store.Enrolment{CourseID: courseID, Role: store.Instructor, Active: true}}}
}

// Operator is the operator of a data folder that has just been made. In any other, the first course may be gone.
var Operator = OperatorIn(store.FirstCourse)

// IsOperator reports whether the actor is an OperatorIn any course.
func (a Actor) IsOperator() bool { return a.ID == "" && a.Role == store.Instructor }

// SignedIn reports whether the actor has any role.
func (a Actor) SignedIn() bool { return a.Role != "" }

// SeesAll reports whether the actor may see the course's hidden tests and everyone's work.
func (a Actor) SeesAll() bool {
	return (a.Role == store.Instructor || a.Role == store.Assistant) && !a.Previewing
}

// Teaches reports whether the actor may change the course's problems, people and grades.
func (a Actor) Teaches() bool { return a.Role == store.Instructor && !a.Previewing }

// Require gives ErrSignedOut for an actor who is not signed in, and otherwise ErrForbidden unless allowed is true.
func (a Actor) Require(allowed bool) error {
	switch {
	case !a.SignedIn():
		return ErrSignedOut
	case !allowed:
		return ErrForbidden
	default:
		return nil
	}
}

// MustBeSignedIn admits every role.
func (a Actor) MustBeSignedIn() error { return a.Require(true) }

// MustSeeAll admits instructors and assistants.
func (a Actor) MustSeeAll() error { return a.Require(a.SeesAll()) }

// MustTeach admits instructors.
func (a Actor) MustTeach() error { return a.Require(a.Teaches()) }

// ForeignAccounts has the ids of the accounts that also have rights in a course which the actor does not teach.
func (a Actor) ForeignAccounts(q store.Queries) (map[string]bool, error) {
	foreign := map[string]bool{}
	if a.IsOperator() {
		return foreign, nil
	}
	ids, err := q.AccountsBeyond(a.ID)
	for _, id := range ids {
		foreign[id] = id != a.ID
	}
	return foreign, err
}

// ProtectedAccounts has those whose details and password the actor may not change, since resetting such a password would
// give access to another course. They are the ForeignAccounts, and none for the administrator.
func (a Actor) ProtectedAccounts(q store.Queries) (map[string]bool, error) {
	if administers, err := q.IsAdministrator(a.ID); err != nil || administers {
		return map[string]bool{}, err
	}
	return a.ForeignAccounts(q)
}

// UninvitableAccounts has those of the ProtectedAccounts for which the actor may not make an invitation either.
func (a Actor) UninvitableAccounts(q store.Queries) (map[string]bool, error) {
	protected, protectedErr := a.ProtectedAccounts(q)
	inviting, err := q.InvitingCourses()
	maps.DeleteFunc(protected, func(id string, _ bool) bool { return inviting[id] == a.CourseID })
	return protected, errors.Join(protectedErr, err)
}

// MustSetPassword is MustManage for giving an account a password or an invitation. Unless the actor is the administrator, it
// also refuses an account with an outside identity: its owner would not notice, and might go on to teach other courses.
func (a Actor) MustSetPassword(q store.Queries, account store.Account) error {
	administers, administersErr := q.IsAdministrator(a.ID)
	outside, err := q.HasOutsideIdentity(account.ID)
	if err = cmp.Or(a.MustManage(q, account), administersErr, err); err == nil && outside && !administers && !a.IsOperator() {
		return message.New("account.signs-in-elsewhere", "Name", account.Name)
	}
	return err
}

// MustManage refuses, with a message.Message, one of the ProtectedAccounts.
func (a Actor) MustManage(q store.Queries, account store.Account) error {
	protected, err := a.ProtectedAccounts(q)
	if protected[account.ID] {
		return message.New("account.protected", "Name", account.Name)
	}
	return err
}
