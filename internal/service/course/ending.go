package course

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strconv"
	"time"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/service/account"
	"judge/internal/value/problem"
)

// Stakes is what ending or erasing the course would touch.
type Stakes struct {
	store.Holdings
	// Unfinished counts the assignments that still take work from someone, or are yet to.
	Unfinished int
	// Confirmation is what to type to erase the course: its name or, if it has none, its id.
	Confirmation string
	// OnlyTaught means that the actor teaches no other course, and so would get an empty one in its place.
	OnlyTaught bool
}

// Stakes changes nothing.
func (svc *Service) Stakes(ctx context.Context, actor access.Actor) (s Stakes, err error) {
	if err := actor.MustTeach(); err != nil {
		return s, err
	}
	q := svc.db.ReadAs(ctx, actor)
	course, courseErr := q.Course()
	holdings, holdingsErr := q.Holdings(actor.ID)
	syllabus, syllabusErr := problemset.ReadSyllabus(q, problemset.Everyone)
	students, studentsErr := q.ActiveStudents()
	other, otherErr := otherTaughtCourse(q.Queries, actor)
	s = Stakes{Holdings: holdings, Confirmation: confirmation(course), OnlyTaught: other == 0}
	for _, a := range syllabus.Assignments {
		if !a.Closed(svc.db.Now()) || slices.ContainsFunc(students, func(u store.User) bool { return !syllabus.DeadlinesFor(&a, u.ID).Closed(svc.db.Now()) }) {
			s.Unfinished++
		}
	}
	return s, cmp.Or(courseErr, holdingsErr, syllabusErr, studentsErr, otherErr)
}

func confirmation(c store.Course) string { return cmp.Or(c.Name, strconv.FormatInt(c.ID, 10)) }

// otherTaughtCourse is the latest other course that the actor teaches, or 0.
func otherTaughtCourse(q store.Queries, actor access.Actor) (int64, error) {
	own, err := q.Memberships(actor.ID)
	return account.LatestCourse(slices.DeleteFunc(own, func(m store.Membership) bool { return m.Role != store.Instructor || m.CourseID == actor.CourseID })), err
}

// End makes the course read-only for everyone. Submissions that wait are still judged, and count.
func (svc *Service) End(ctx context.Context, actor access.Actor) error {
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (message.Message, error) {
		return message.New("log.course-ended"), q.SetEnded(svc.db.Now())
	})
}

// Reopen undoes End. It does nothing to a course that has not ended.
func (svc *Service) Reopen(ctx context.Context, actor access.Actor) error {
	if err := actor.MustTeach(); err != nil {
		return err
	}
	return svc.db.Write(ctx, func(all store.Queries) error {
		q := all.In(actor.CourseID)
		if course, err := q.Course(); err != nil || course.EndedAt.IsZero() {
			return err
		}
		return errors.Join(q.SetEnded(time.Time{}), svc.db.Log(q, actor, message.New("log.course-reopened")))
	})
}

// Erased is the outcome of Erase.
type Erased struct {
	// NextCourseID is where the actor's session is now.
	NextCourseID int64
	// Lingers means that the rows are deleted, but that traces of them may remain in the database's files.
	Lingers bool
}

// Erase deletes an ended course for good, as store.CourseQueries.Erase describes. typed must be the Confirmation. An
// actor who teaches no other course gets an empty one, so that neither they nor the installation is left without.
func (svc *Service) Erase(ctx context.Context, actor access.Actor, typed string) (erased Erased, err error) {
	if err := actor.MustTeach(); err != nil {
		return erased, err
	}
	err = svc.db.Write(ctx, func(all store.Queries) error {
		q := all.In(actor.CourseID)
		course, err := checkErasable(q, actor, typed)
		if err != nil {
			return err
		}
		if erased.NextCourseID, err = otherTaughtCourse(all, actor); err == nil && erased.NextCourseID == 0 {
			erased.NextCourseID, err = svc.found(all, actor, store.Course{TimeZone: course.TimeZone}, "log.course-created")
		}
		if err != nil {
			return err
		}
		return errors.Join(q.Erase(svc.db.Now()), all.In(erased.NextCourseID).ChooseCourse(actor.ID, actor.TokenID))
	})
	if err != nil {
		return Erased{}, err
	}
	slog.Info("erased a course", "course", actor.CourseID, "by", actor.Name)
	if err := svc.db.Scrub(ctx); err != nil {
		slog.Error("traces of an erased course may remain in the database's files", "course", actor.CourseID, "cause", err)
		erased.Lingers = true
	}
	return erased, nil
}

func checkErasable(q store.CourseQueries, actor access.Actor, typed string) (store.Course, error) {
	course, err := q.Course()
	if err != nil {
		return course, err
	}
	if course.EndedAt.IsZero() {
		return course, message.New("erase.not-ended")
	}
	if typed, _ := shorttext.OneLine(typed, "name", problem.MaxNameLength); typed != confirmation(course) {
		return course, message.New("erase.mistyped", "Name", confirmation(course))
	}
	// Another instructor would become the administrator, with rights in every course.
	administrator, err := q.AdministratorOnlyHere()
	if found, err := store.Found(err); err != nil || !found || administrator.ID == actor.ID {
		return course, err
	}
	return course, message.New("erase.administrator", "Name", administrator.Name)
}
