package app

import (
	"context"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // A course's zone must not depend on what the host has installed.

	"judge/internal/base/message"
	"judge/internal/core/store"
)

// CourseDetails are the settings that an instructor types.
type CourseDetails struct {
	Name, TimeZone string
}

// Course is what every page needs to know.
type Course struct {
	Name string
	Zone *time.Location
	// JoinCode is empty when joining is closed, and for anyone but staff.
	JoinCode string
}

// zones saves parsing the course's zone for every request.
var zones sync.Map

func loadZone(name string) (*time.Location, error) {
	if zone, ok := zones.Load(name); ok {
		return zone.(*time.Location), nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" {
		return nil, message.New("course.bad-zone")
	}
	zones.Store(name, zone)
	return zone, nil
}

// Course needs no sign-in.
func (a *App) Course(ctx context.Context, actor Actor) (Course, error) {
	stored, err := a.store.Read(ctx).Course()
	if err != nil {
		return Course{}, err
	}
	course := Course{Name: stored.Name}
	if actor.SeesAll() {
		course.JoinCode = stored.JoinCode
	}
	course.Zone, err = loadZone(stored.TimeZone)
	return course, err
}

func saveCourseDetails(q store.Queries, details CourseDetails) error {
	course, err := q.Course()
	if err != nil {
		return err
	}
	if course.Name, err = oneLine(details.Name, "name", MaxNameLength); err != nil {
		return err
	}
	course.TimeZone = strings.TrimSpace(details.TimeZone)
	if _, err := loadZone(course.TimeZone); err != nil {
		return err
	}
	return q.SaveCourse(course)
}

// change runs an instructor's change and logs the entry that it returns, if any, in the same transaction.
func (a *App) change(ctx context.Context, actor Actor, do func(store.Queries) (message.Message, error)) error {
	if err := actor.mustTeach(); err != nil {
		return err
	}
	return a.store.Write(ctx, func(q store.Queries) error {
		entry, err := do(q)
		if err != nil || entry.IsZero() {
			return err
		}
		return q.Log(a.now(), actor.ID, entry)
	})
}

// SaveCourse changes the course's name and zone.
func (a *App) SaveCourse(ctx context.Context, actor Actor, details CourseDetails) error {
	return a.change(ctx, actor, func(q store.Queries) (message.Message, error) {
		return message.New("log.course", "Name", details.Name, "Zone", details.TimeZone), saveCourseDetails(q, details)
	})
}

// SetJoining closes joining, or opens it with a new code.
func (a *App) SetJoining(ctx context.Context, actor Actor, open bool) error {
	return a.change(ctx, actor, func(q store.Queries) (message.Message, error) {
		course, err := q.Course()
		if err != nil {
			return message.Message{}, err
		}
		entry := message.New("log.joining-closed")
		if course.JoinCode = ""; open {
			course.JoinCode, entry = newJoinCode(), message.New("log.joining-renewed")
		}
		return entry, q.SaveCourse(course)
	})
}

// LogPageSize is how many entries Log gives at a time.
const LogPageSize = 100

// LogEntry is one recorded change.
type LogEntry = store.LogEntry

// Log lists changes, newest first, from just before the given id or, for 0, from the latest.
func (a *App) Log(ctx context.Context, actor Actor, before int64) ([]LogEntry, error) {
	if err := actor.mustTeach(); err != nil {
		return nil, err
	}
	return a.store.Read(ctx).LogEntries(before, LogPageSize)
}
