package course

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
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
	return stored != "" && subtle.ConstantTimeCompare([]byte(plain.Replace(stored)), []byte(plain.Replace(strings.ToUpper(strings.TrimSpace(typed))))) == 1
}

// Join creates a student in the course whose join code they know, and signs them in.
func (svc *Service) Join(ctx context.Context, code string, registration account.Registration) (session string, err error) {
	courses, err := svc.db.Read(ctx).Courses()
	at := slices.IndexFunc(courses, func(c store.Course) bool { return sameJoinCode(c.JoinCode, code) })
	switch {
	case err != nil:
		return "", err
	case !slices.ContainsFunc(courses, func(c store.Course) bool { return c.JoinCode != "" }):
		return "", message.New("account.joining-closed")
	case at < 0:
		return "", message.New("account.wrong-code")
	}
	student, err := registration.Prepare(svc.db.Now())
	if err != nil {
		return "", err
	}
	err = svc.db.Write(ctx, func(q store.Queries) error {
		if err := svc.enrolNewcomer(q.In(courses[at].ID), student, store.Enrolment{Role: store.Student, Active: true}); err != nil {
			return err
		}
		session, err = account.StartSession(q, student.ID, svc.db.Now())
		return err
	})
	return session, err
}
