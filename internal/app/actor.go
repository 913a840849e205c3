package app

import (
	"errors"
	"strings"
	"syscall"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/value/problem"
)

// The errors that are not refusals of input. ErrNotFound also stands for what the actor may not know exists.
var (
	ErrNotFound  = store.ErrNotFound
	ErrForbidden = errors.New("forbidden")
	ErrSignedOut = errors.New("not signed in")
)

// TooOften is a refusal that waiting will cure.
type TooOften struct{ message.Message }

// Unwrap gives the text for the user.
func (t TooOften) Unwrap() error { return t.Message }

// The stored values that callers see as they are.
type (
	// User is an account.
	User = store.User
	// Role says what a user may do.
	Role = store.Role
	// Token is the record of a secret.
	Token = store.Token
	// Submission is one with the outline of its current grading.
	Submission = store.Submission
	// SubmissionFilter chooses submissions to list.
	SubmissionFilter = store.SubmissionFilter
	// Batch is work on many programs at once.
	Batch = store.Batch
)

// The roles.
const (
	Student    = store.Student
	Assistant  = store.Assistant
	Instructor = store.Instructor
)

// Actor is who is asking. The zero Actor is nobody.
type Actor struct {
	User
	// Previewing makes a member of staff a student in everything but whose submissions count.
	Previewing bool
	tokenID    string
}

// Operator is whoever runs a command on the data folder, who could change the database anyway.
var Operator = Actor{User: User{Role: Instructor}}

// SignedIn is false for nobody.
func (a Actor) SignedIn() bool { return a.Role != "" }

// SeesAll reports whether the actor may see hidden tests and everyone's work.
func (a Actor) SeesAll() bool { return (a.Role == Instructor || a.Role == Assistant) && !a.Previewing }

// Teaches reports whether the actor may change problems, people and grades.
func (a Actor) Teaches() bool { return a.Role == Instructor && !a.Previewing }

func (a Actor) require(allowed bool) error {
	switch {
	case !a.SignedIn():
		return ErrSignedOut
	case !allowed:
		return ErrForbidden
	default:
		return nil
	}
}

func (a Actor) mustBeSignedIn() error { return a.require(true) }
func (a Actor) mustSeeAll() error     { return a.require(a.SeesAll()) }
func (a Actor) mustTeach() error      { return a.require(a.Teaches()) }

// The limits on short texts, in characters.
const (
	MaxNameLength = problem.MaxNameLength
	MaxNoteLength = problem.MaxNoteLength
)

// oneLine tidies a short text, and refuses one that is too long. The catalogue words the refusal under
// "too-long." and field.
func oneLine(text, field string, limit int) (string, error) {
	text = strings.Join(strings.FieldsFunc(norm.NFC.String(strings.ToValidUTF8(text, "\uFFFD")), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	}), " ")
	if utf8.RuneCountInString(text) > limit {
		return "", message.New("too-long."+field, "Limit", limit)
	}
	return text, nil
}

func found(err error) (bool, error) {
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// OutOfSpace reports whether an error came of a full disk.
func OutOfSpace(err error) bool { return errors.Is(err, syscall.ENOSPC) || store.IsFull(err) }
