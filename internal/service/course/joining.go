package course

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/account"
)

// SetJoining closes joining, or opens it with a new code.
func (svc *Service) SetJoining(ctx context.Context, actor access.Actor, open bool) error {
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (message.Message, error) {
		course, err := q.Course()
		if err != nil {
			return message.Message{}, err
		}
		entry := message.New("log.joining-closed")
		if course.JoinCode = ""; open {
			course.JoinCode, entry = NewJoinCode(), message.New("log.joining-renewed")
		}
		return entry, q.SaveCourse(course)
	})
}

// NewJoinCode makes a code with 50 random bits, and no 0 or 1 to mistake for a letter on a projector.
func NewJoinCode() string {
	code := rand.Text()
	return code[:5] + "-" + code[5:10]
}

func sameJoinCode(stored, typed string) bool {
	plain := strings.NewReplacer("-", "", " ", "", "0", "O", "1", "I")
	return stored != "" && subtle.ConstantTimeCompare([]byte(plain.Replace(strings.ToUpper(stored))), []byte(plain.Replace(strings.ToUpper(strings.TrimSpace(typed))))) == 1
}

// courseToJoin refuses, with a message.Message, a code that lets nobody in. If that is because its course has ended, it
// gives the course too.
func courseToJoin(q store.Queries, code string) (store.Course, error) {
	courses, err := q.Courses()
	at := slices.IndexFunc(courses, func(c store.Course) bool { return sameJoinCode(c.JoinCode, code) })
	switch {
	case err != nil:
		return store.Course{}, err
	case !slices.ContainsFunc(courses, func(c store.Course) bool { return c.JoinCode != "" }):
		return store.Course{}, message.New("account.joining-closed")
	case at < 0:
		return store.Course{}, message.New("account.wrong-code")
	case !courses[at].EndedAt.IsZero():
		return courses[at], message.New("join.ended")
	}
	return courses[at], nil
}

// Joinable is what a join code tells of its course.
type Joinable struct {
	ID    int64
	Name  string
	Ended bool
	// Member means that the actor is active in it already.
	Member bool
}

// Joinable describes the course that has a join code, to anyone who knows the code. It is zero if there is none.
func (svc *Service) Joinable(ctx context.Context, actor access.Actor, code string) (Joinable, error) {
	course, err := courseToJoin(svc.db.Read(ctx), code)
	if err != nil && !errors.As(err, new(message.Message)) {
		return Joinable{}, err
	}
	user, err := svc.db.Read(ctx).In(course.ID).User(actor.ID)
	_, err = store.Found(err)
	return Joinable{ID: course.ID, Name: course.Name, Ended: !course.EndedAt.IsZero(), Member: user.Active}, err
}

// JoiningIsOpen reports whether any code would let someone in.
func (svc *Service) JoiningIsOpen(ctx context.Context) (bool, error) {
	courses, err := svc.db.Read(ctx).Courses()
	return slices.ContainsFunc(courses, func(c store.Course) bool { return c.JoinCode != "" && c.EndedAt.IsZero() }), err
}

// CheckJoinCode refuses a code that lets nobody in.
func (svc *Service) CheckJoinCode(ctx context.Context, code string) error {
	_, err := courseToJoin(svc.db.Read(ctx), code)
	return err
}

// Join creates a student in the course whose join code they know, and signs them in.
func (svc *Service) Join(ctx context.Context, code string, registration account.Registration) (session string, err error) {
	if err := cmp.Or(svc.accounts.MustTakePasswords(), svc.CheckJoinCode(ctx, code)); err != nil {
		return "", err
	}
	student, err := registration.Prepare(svc.db.Now())
	if err != nil {
		return "", err
	}
	err = svc.db.Write(ctx, func(q store.Queries) error {
		course, err := courseToJoin(q, code)
		if err == nil {
			err = svc.enrolNewcomer(q.In(course.ID), student, store.Enrolment{Role: store.Student, Active: true})
		}
		if err == nil {
			session, err = account.StartSession(q, student.ID, svc.db.Now())
		}
		return err
	})
	return session, err
}

// JoinAsPerson is Join for someone whom a provider vouches for. They keep the account that they have, or that a roster
// has given them.
func (svc *Service) JoinAsPerson(ctx context.Context, code string, person account.Person) (entry account.Entry, err error) {
	err = svc.db.Write(ctx, func(q store.Queries) error {
		course, err := courseToJoin(q, code)
		if err != nil {
			return err
		}
		userID, passwordEnded, err := person.Recognise(q)
		if errors.Is(err, store.ErrNotFound) {
			userID, err = svc.enrolPerson(q.In(course.ID), person, store.Student)
		}
		if err == nil {
			_, err = svc.admitByCode(q, code, userID, "")
		}
		if entry.PasswordEnded = passwordEnded; err == nil {
			entry.Session, err = account.StartSession(q, userID, svc.db.Now())
		}
		return err
	})
	return entry, err
}

// JoinAnother makes the actor a student of the course whose join code they know, and moves their session there. It
// returns the course's id.
func (svc *Service) JoinAnother(ctx context.Context, actor access.Actor, code string) (id int64, err error) {
	if err := actor.MustBeSignedIn(); err != nil {
		return 0, err
	}
	err = svc.db.Write(ctx, func(q store.Queries) error {
		id, err = svc.admitByCode(q, code, actor.ID, actor.TokenID)
		return err
	})
	return id, err
}

// SignInAndJoin is JoinAnother for someone who is signed out, even if they are active in no course and so could not
// sign in first. It returns a new session's secret.
func (svc *Service) SignInAndJoin(ctx context.Context, code, name, password, address string) (session string, err error) {
	if err := svc.CheckJoinCode(ctx, code); err != nil {
		return "", err
	}
	user, err := svc.accounts.CheckPassword(ctx, name, password, address)
	if err != nil {
		return "", err
	}
	err = svc.db.Write(ctx, func(q store.Queries) error {
		if _, err = svc.admitByCode(q, code, user.ID, ""); err == nil {
			session, err = account.StartSession(q, user.ID, svc.db.Now())
		}
		return err
	})
	return session, err
}

// admitByCode leaves a member's role as it is, and refuses one who was deactivated. Either way of getting in makes the
// course the account's chosen one.
func (svc *Service) admitByCode(all store.Queries, code, userID, sessionID string) (int64, error) {
	course, err := courseToJoin(all, code)
	if err != nil {
		return 0, err
	}
	q := all.In(course.ID)
	member, err := q.User(userID)
	switch {
	case errors.Is(err, store.ErrNotFound):
		err = q.Admit(userID, store.Student, svc.db.Now())
	case err == nil && !member.Active:
		err = message.New("join.deactivated")
	}
	if err != nil {
		return 0, err
	}
	return course.ID, q.ChooseCourse(userID, sessionID)
}

// Enrol gives the account with a sign-in name a role in the course. Only the command offers it: on the pages an
// instructor must know more of someone than that, as AddPerson says.
func (svc *Service) Enrol(ctx context.Context, actor access.Actor, name string, role store.Role) error {
	if err := checkRole(role); err != nil {
		return err
	}
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		named, err := q.AccountNamed(account.PlainName(name))
		if exists, err := store.Found(err); !exists {
			return entry, cmp.Or[error](err, message.New("account.unknown", "Name", name))
		}
		if _, err := q.User(named.ID); !errors.Is(err, store.ErrNotFound) {
			return entry, cmp.Or[error](err, message.New("user.enrolled-already", "Name", named.Name))
		}
		return message.New("log.added-"+string(role), "Name", named.Name), errors.Join(withdrawOthersInvitations(q, actor, named.ID, role), q.Admit(named.ID, role, svc.db.Now()), q.KeepAdministrator())
	})
}
