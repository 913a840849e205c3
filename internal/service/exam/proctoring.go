package exam

import (
	"cmp"
	"context"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/marking"
)

// Candidate is a student with their clock.
type Candidate struct {
	store.User
	Clock marking.ExamClock
	State marking.ExamState

	sitting store.Sitting
}

// Room is an exam as its proctors see it.
type Room struct {
	// Assignment has the access code and the extra times.
	store.Assignment
	// Candidates are the active students, and any member of staff who has tried the exam, by family name.
	Candidates      []Candidate
	Now, EndsForAll time.Time
	// Outages are those since the exam first opened, up to its end.
	Outages []marking.Outage
}

// Room lists who has started an exam, and until when.
func (svc *Service) Room(ctx context.Context, actor access.Actor, id string) (Room, error) {
	if err := actor.MustSeeAll(); err != nil {
		return Room{}, err
	}
	q := svc.db.ReadAs(ctx, actor)
	users, usersErr := q.Users()
	s, a, err := svc.find(q, actor, id, problemset.Everyone)
	if err = cmp.Or(err, usersErr); err != nil {
		return Room{}, err
	}
	room := Room{Assignment: a, Now: svc.db.Now(), EndsForAll: s.EndsForAll(&a)}
	for _, outage := range s.Clock(&a, actor.ID).Outages {
		if outage.Ended.After(problemset.FirstOpening(a)) && outage.Began.Before(room.EndsForAll) {
			room.Outages = append(room.Outages, outage)
		}
	}
	store.SortByName(users, func(u store.User) store.Account { return u.Account })
	for _, user := range users {
		if clock := s.Clock(&a, user.ID); user.Active && (user.Role == store.Student || !clock.Started.IsZero()) {
			room.Candidates = append(room.Candidates, Candidate{User: user, Clock: clock, State: clock.State(room.Now)})
		}
	}
	return room, nil
}

// changeCandidate is a Change to one person's part in an exam.
func (svc *Service) changeCandidate(ctx context.Context, actor access.Actor, id, userID string, change func(store.CourseQueries, store.Assignment, Candidate) (message.Message, error)) error {
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		s, a, err := svc.find(q, actor, id, userID)
		if err != nil {
			return entry, err
		}
		user, err := q.User(userID)
		if found, err := store.Found(err); !found {
			return entry, cmp.Or[error](err, message.New("assignment.choose-student"))
		}
		return change(q, a, Candidate{User: user, Clock: s.Clock(&a, userID), sitting: s.Sitting(&a, userID)})
	})
}

// SetExtraTime lengthens one student's time and window, also while they sit the exam. 0 takes it away.
func (svc *Service) SetExtraTime(ctx context.Context, actor access.Actor, id, userID string, minutes int) error {
	return svc.changeCandidate(ctx, actor, id, userID, func(q store.CourseQueries, a store.Assignment, c Candidate) (message.Message, error) {
		if minutes < 0 || minutes > marking.MaxExamMinutes {
			return message.Message{}, message.New("exam.bad-extra", "Max", marking.MaxExamMinutes)
		}
		now, extended := svc.db.Now(), c.Clock
		if extended.Extra = time.Duration(minutes) * time.Minute; extended.Extra > c.Clock.Extra && extended.State(now) == marking.TimeUp {
			return message.Message{}, message.New("exam.extra-too-little", "Name", c.DisplayName(), "Minutes", minutes+int(now.Sub(extended.Ends()).Minutes())+1)
		}
		return message.New("log.extra-time", "Title", a.Title, "Name", c.Name, "Minutes", minutes), q.SetExtraMinutes(id, userID, minutes)
	})
}

// Resume lets a student who finished early go on. Their clock has kept running.
func (svc *Service) Resume(ctx context.Context, actor access.Actor, id, userID string) error {
	return svc.changeCandidate(ctx, actor, id, userID, func(q store.CourseQueries, a store.Assignment, c Candidate) (message.Message, error) {
		if c.Clock.Finished.IsZero() {
			return message.Message{}, message.New("exam.not-finished", "Name", c.DisplayName())
		}
		c.sitting.Finished = time.Time{}
		return message.New("log.exam-resumed", "Title", a.Title, "Name", c.Name), q.SaveSitting(c.sitting)
	})
}

// Reset lets a student start again, with the whole duration, while their window is open. Their submissions still count.
func (svc *Service) Reset(ctx context.Context, actor access.Actor, id, userID string) error {
	return svc.changeCandidate(ctx, actor, id, userID, func(q store.CourseQueries, a store.Assignment, c Candidate) (message.Message, error) {
		if c.Clock.Started.IsZero() {
			return message.Message{}, message.New("exam.not-started", "Name", c.DisplayName())
		}
		if !svc.db.Now().Before(c.Clock.WindowEnds()) {
			return message.Message{}, message.New("exam.window-ended", "Name", c.DisplayName())
		}
		c.sitting.Started, c.sitting.Finished = time.Time{}, time.Time{}
		return message.New("log.exam-reset", "Title", a.Title, "Name", c.Name), q.SaveSitting(c.sitting)
	})
}
