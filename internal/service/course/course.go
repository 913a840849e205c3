package course

import (
	"context"
	"strings"
	"time"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/problem"
)

// Details are the settings that an instructor types.
type Details struct {
	Name, TimeZone string
}

func (d Details) applyTo(course *store.Course) (err error) {
	if course.Name, err = shorttext.OneLine(d.Name, "name", problem.MaxNameLength); err != nil {
		return err
	}
	course.TimeZone = strings.TrimSpace(d.TimeZone)
	_, err = problemset.LoadZone(course.TimeZone)
	return err
}

// Summary is what every page needs to know.
type Summary struct {
	ID   int64
	Name string
	Zone *time.Location
	// JoinCode is empty when joining is closed or the course has ended, and for anyone but staff.
	JoinCode string
	// EndedAt is zero unless the course has Ended.
	EndedAt time.Time
}

// Ended reports whether the course is read-only.
func (s Summary) Ended() bool { return !s.EndedAt.IsZero() }

// Summary describes the actor's course. Someone who is not signed in gets the name and zone of the only course, and
// nothing if there are several.
func (svc *Service) Summary(ctx context.Context, actor access.Actor) (Summary, error) {
	if !actor.SignedIn() {
		return svc.publicSummary(ctx)
	}
	stored, err := svc.db.ReadAs(ctx, actor).Course()
	if err != nil {
		return Summary{}, err
	}
	course := Summary{ID: stored.ID, Name: stored.Name, EndedAt: stored.EndedAt}
	if actor.SeesAll() && !course.Ended() {
		course.JoinCode = stored.JoinCode
	}
	course.Zone, err = problemset.LoadZone(stored.TimeZone)
	return course, err
}

func (svc *Service) publicSummary(ctx context.Context) (Summary, error) {
	courses, err := svc.db.Read(ctx).Courses()
	if err != nil || len(courses) != 1 {
		return Summary{Zone: time.UTC}, err
	}
	zone, err := problemset.LoadZone(courses[0].TimeZone)
	return Summary{ID: courses[0].ID, Name: courses[0].Name, Zone: zone}, err
}

func saveCourseDetails(q store.CourseQueries, details Details) error {
	course, err := q.Course()
	if err == nil {
		err = details.applyTo(&course)
	}
	if err != nil {
		return err
	}
	return q.SaveCourse(course)
}

// SaveDetails changes the course's name and zone.
func (svc *Service) SaveDetails(ctx context.Context, actor access.Actor, details Details) error {
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (message.Message, error) {
		return message.New("log.course", "Name", details.Name, "Zone", details.TimeZone), saveCourseDetails(q, details)
	})
}
