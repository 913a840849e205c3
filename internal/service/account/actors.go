package account

import (
	"context"
	"errors"
	"slices"

	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
)

// bearer is an account that has shown a token, with the courses in which it may act. Every Actor that a request has is
// made from one.
type bearer struct {
	token   store.Token
	courses []store.Membership
}

// bearerOf takes the result of looking up a token. It gives access.ErrSignedOut if there is no token, or no course
// left for its account to act in.
func (svc *Service) bearerOf(q store.Queries, token store.Token, err error) (bearer, error) {
	b := bearer{token: token}
	if err == nil {
		b.courses, err = q.Memberships(token.UserID)
	}
	if errors.Is(err, store.ErrNotFound) || err == nil && len(b.courses) == 0 {
		return b, access.ErrSignedOut
	}
	if err == nil && len(b.courses) > 1 {
		b.courses, err = svc.unlessInExam(q, token.UserID, b.courses)
	}
	return b, err
}

// unlessInExam leaves a student who is sitting an exam only its course, since the others have their earlier code too.
func (svc *Service) unlessInExam(q store.Queries, userID string, courses []store.Membership) ([]store.Membership, error) {
	sat, err := q.CoursesWithSittings(userID)
	for _, course := range courses {
		if course.Role != store.Student || course.Ended || !slices.Contains(sat, course.CourseID) {
			continue
		}
		if syllabus, err := problemset.ReadSyllabus(q.In(course.CourseID), userID); err != nil || syllabus.RunningExamOf(userID, svc.db.Now()) != nil {
			return []store.Membership{course}, err
		}
	}
	return courses, err
}

// bearerBehind gives the bearer that an actor was made from, as things stand now.
func (svc *Service) bearerBehind(q store.Queries, actor access.Actor) (bearer, error) {
	if err := actor.MustBeSignedIn(); err != nil {
		return bearer{}, err
	}
	token, err := q.TokenWithID(actor.TokenID)
	return svc.bearerOf(q, token, err)
}

// currentCourse is the one that a request means if it names none. A session whose course is gone moves to another. An
// API token stops working instead, so that a script never acts in a course that it was not meant for.
func (b bearer) currentCourse() (int64, error) {
	switch {
	case slices.ContainsFunc(b.courses, func(m store.Membership) bool { return m.CourseID == b.token.CourseID }):
		return b.token.CourseID, nil
	case b.token.Kind == store.APIToken && b.token.CourseID != 0:
		return 0, access.ErrSignedOut
	case b.token.CourseID == 0:
		return b.courses[0].CourseID, nil
	default:
		return LatestCourse(b.courses), nil
	}
}

// LatestCourse gives the id of the last of some memberships, preferring one that has not ended. It is 0 if there is none.
func LatestCourse(courses []store.Membership) int64 {
	var latest store.Membership
	for _, course := range courses {
		if latest.CourseID == 0 || latest.Ended || !course.Ended {
			latest = course
		}
	}
	return latest.CourseID
}

func (b bearer) actorIn(q store.Queries, courseID int64) (access.Actor, error) {
	user, err := q.In(courseID).User(b.token.UserID)
	if err != nil {
		return access.Actor{}, err
	}
	return access.Actor{
		User: user, Previewing: b.token.PreviewedCourse == courseID && user.Role != store.Student, InSeveral: len(b.courses) > 1,
		TokenID: b.token.ID, Encoding: user.TextEncoding,
	}, nil
}

// moved is actorIn for a request that has an actor already.
func (b bearer) moved(q store.Queries, actor access.Actor, courseID int64) (access.Actor, error) {
	there, err := b.actorIn(q, courseID)
	there.Address, there.Encoding = actor.Address, actor.Encoding
	return there, err
}

// SessionActor gives the actor that a session's secret stands for, in the session's current course. It gives
// access.ErrSignedOut if there is none.
func (svc *Service) SessionActor(ctx context.Context, secret string) (access.Actor, error) {
	return svc.actorFor(svc.db.Read(ctx), store.SessionToken, secret)
}

// TokenActor is SessionActor for an API token, whose course is the one that it was made in.
func (svc *Service) TokenActor(ctx context.Context, secret string) (access.Actor, error) {
	return svc.actorFor(svc.db.Read(ctx), store.APIToken, secret)
}

func (svc *Service) actorFor(q store.Queries, kind store.TokenKind, secret string) (access.Actor, error) {
	token, err := q.Token(kind, fingerprint(secret), svc.db.Now())
	b, err := svc.bearerOf(q, token, err)
	if err != nil {
		return access.Actor{}, err
	}
	courseID, err := b.currentCourse()
	if err != nil {
		return access.Actor{}, err
	}
	return b.actorIn(q, courseID)
}

// InCourse gives the actor as they are in one of their courses, named as for access.CourseNamed. It stores nothing.
func (svc *Service) InCourse(ctx context.Context, actor access.Actor, name string) (access.Actor, error) {
	q := svc.db.Read(ctx)
	b, err := svc.bearerBehind(q, actor)
	if err != nil {
		return access.Actor{}, err
	}
	course, err := access.CourseNamed(b.courses, name)
	if err != nil {
		return access.Actor{}, err
	}
	return b.moved(q, actor, course.CourseID)
}

// Elsewhere gives the actor as they are in each of their other courses, the latest first.
func (svc *Service) Elsewhere(ctx context.Context, actor access.Actor) (others []access.Actor, err error) {
	q := svc.db.Read(ctx)
	b, err := svc.bearerBehind(q, actor)
	if err != nil {
		return nil, err
	}
	for _, course := range slices.Backward(b.courses) {
		if course.CourseID == actor.CourseID {
			continue
		}
		there, err := b.moved(q, actor, course.CourseID)
		if err != nil {
			return nil, err
		}
		others = append(others, there)
	}
	return others, nil
}

// Courses lists those in which the actor may act, the latest first.
func (svc *Service) Courses(ctx context.Context, actor access.Actor) ([]store.Membership, error) {
	b, err := svc.bearerBehind(svc.db.Read(ctx), actor)
	slices.Reverse(b.courses)
	return b.courses, err
}

// StayInCourse makes the actor's course the current one of their session, and the one in which their next starts.
func (svc *Service) StayInCourse(ctx context.Context, actor access.Actor) error {
	if err := actor.MustBeSignedIn(); err != nil {
		return err
	}
	return svc.db.Write(ctx, func(q store.Queries) error { return q.In(actor.CourseID).ChooseCourse(actor.ID, actor.TokenID) })
}
