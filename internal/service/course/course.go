package course

import (
	"cmp"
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

// Summary is what every page needs to know.
type Summary struct {
	Name string
	Zone *time.Location
	// JoinCode is empty when joining is closed, and for anyone but staff.
	JoinCode string
}

// Summary describes the actor's course. Someone who is not signed in gets the first course's name and zone.
func (svc *Service) Summary(ctx context.Context, actor access.Actor) (Summary, error) {
	stored, err := svc.db.Read(ctx).In(cmp.Or(actor.CourseID, store.FirstCourse)).Course()
	if err != nil {
		return Summary{}, err
	}
	course := Summary{Name: stored.Name}
	if actor.SeesAll() {
		course.JoinCode = stored.JoinCode
	}
	course.Zone, err = problemset.LoadZone(stored.TimeZone)
	return course, err
}

func saveCourseDetails(q store.CourseQueries, details Details) error {
	course, err := q.Course()
	if err != nil {
		return err
	}
	if course.Name, err = shorttext.OneLine(details.Name, "name", problem.MaxNameLength); err != nil {
		return err
	}
	course.TimeZone = strings.TrimSpace(details.TimeZone)
	if _, err := problemset.LoadZone(course.TimeZone); err != nil {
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
