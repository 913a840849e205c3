package course

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/account"
)

// Operator gives the actor for a command on the data folder, in the course with an id or name. With none, that is the
// oldest that has not ended, so that a new course does not stop a script; the actor is InSeveral if there were others.
// If member is a sign-in name, only that account's courses count.
func (svc *Service) Operator(ctx context.Context, course, member string) (access.Actor, error) {
	candidates, err := operatorsCourses(svc.db.Read(ctx), member)
	if err != nil {
		return access.Actor{}, err
	}
	if course != "" {
		named, err := access.CourseNamed(candidates, course)
		if errors.Is(err, store.ErrNotFound) {
			err = message.New("course.unknown", "Name", course, "Courses", access.ListCourses(candidates))
		}
		return access.OperatorIn(named.CourseID), err
	}
	if running := slices.DeleteFunc(slices.Clone(candidates), func(m store.Membership) bool { return m.Ended }); len(running) > 0 {
		candidates = running
	}
	operator := access.OperatorIn(slices.MinFunc(candidates, func(a, b store.Membership) int { return cmp.Compare(a.CourseID, b.CourseID) }).CourseID)
	operator.InSeveral = len(candidates) > 1
	return operator, nil
}

// operatorsCourses lists the member's courses. It lists all if there is no such account, or if that is active in none,
// and leaves it to the command to say so.
func operatorsCourses(q store.Queries, member string) ([]store.Membership, error) {
	named, err := q.AccountNamed(account.PlainName(member))
	if _, err := store.Found(err); err != nil {
		return nil, err
	}
	candidates, err := q.Memberships(named.ID)
	if err != nil || len(candidates) > 0 {
		return candidates, err
	}
	courses, err := q.Courses()
	for _, c := range courses {
		candidates = append(candidates, store.Membership{Enrolment: store.Enrolment{CourseID: c.ID}, CourseName: c.Name, Ended: !c.EndedAt.IsZero()})
	}
	return candidates, err
}
