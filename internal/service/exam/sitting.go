package exam

import (
	"context"
	"crypto/subtle"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/time/rate"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/marking"
)

// A student may try this many access codes, and then one in each interval.
const (
	codeGuesses       = 10
	codeGuessInterval = 30 * time.Second
)

// View is an exam as it stands for one person.
type View struct {
	// Assignment is ForEveryone, and lists no problems.
	store.Assignment
	Clock marking.ExamClock
	State marking.ExamState
	// Now is the server's time, at which the State holds.
	Now, EndsForAll time.Time
	NeedsCode       bool
	// OutsideRoom means that the exam cannot be taken from the actor's address.
	OutsideRoom bool
}

func viewOf(s problemset.Syllabus, a store.Assignment, actor access.Actor, now time.Time) View {
	v := View{
		Assignment: a.ForEveryone(), Clock: s.Clock(&a, actor.ID), Now: now, EndsForAll: s.EndsForAll(&a),
		NeedsCode: a.Exam.AccessCode != "", OutsideRoom: !a.Exam.Admits(actor.Address),
	}
	v.Problems, v.State = nil, v.Clock.State(now)
	return v
}

// List gives the exams that the actor may know of, by deadline.
func (svc *Service) List(ctx context.Context, actor access.Actor) (views []View, err error) {
	if err := actor.MustBeSignedIn(); err != nil {
		return nil, err
	}
	s, err := problemset.ReadSyllabus(svc.db.ReadAs(ctx, actor), actor.ID)
	for _, a := range s.Assignments {
		if now := svc.db.Now(); a.Exam != nil && s.Shows(actor, a, now) {
			views = append(views, viewOf(s, a, actor, now))
		}
	}
	return views, err
}

// Find gives one of the List.
func (svc *Service) Find(ctx context.Context, actor access.Actor, id string) (View, error) {
	s, a, err := svc.find(svc.db.ReadAs(ctx, actor), actor, id, actor.ID)
	if err != nil {
		return View{}, err
	}
	return viewOf(s, a, actor, svc.db.Now()), nil
}

// Running gives the exam that the actor is sitting. It is nil if there is none, also for someone who is not signed in.
func (svc *Service) Running(ctx context.Context, actor access.Actor) (*View, error) {
	if !actor.SignedIn() || actor.SeesAll() {
		return nil, nil
	}
	s, err := problemset.ReadSyllabus(svc.db.ReadAs(ctx, actor), actor.ID)
	now := svc.db.Now()
	if a := s.RunningExam(actor, now); a != nil {
		return new(viewOf(s, *a, actor, now)), err
	}
	return nil, err
}

// changeOwnSitting is a write to the actor's own part in an exam. Staff have one only in the students' view.
func (svc *Service) changeOwnSitting(ctx context.Context, actor access.Actor, id string, change func(store.CourseQueries, problemset.Syllabus, store.Assignment) error) error {
	if err := actor.Require(!actor.SeesAll()); err != nil {
		return err
	}
	return svc.db.WriteAs(ctx, actor, func(q store.CourseQueries) error {
		s, a, err := svc.find(q, actor, id, actor.ID)
		if err != nil {
			return err
		}
		return change(q, s, a)
	})
}

// Start starts the actor's clock. Starting again changes nothing. Staff can start only in the students' view.
func (svc *Service) Start(ctx context.Context, actor access.Actor, id, code string) error {
	return svc.changeOwnSitting(ctx, actor, id, func(q store.CourseQueries, s problemset.Syllabus, a store.Assignment) error {
		now := svc.db.Now()
		switch state, other := s.Clock(&a, actor.ID).State(now), s.RunningExam(actor, now); {
		case state == marking.Sitting:
			return nil
		case state != marking.NotStarted:
			return message.New("exam.over")
		case other != nil:
			return message.New("exam.sitting-another", "Title", other.Title)
		case !a.Exam.Admits(actor.Address):
			return message.New("exam.outside-room", "Address", actor.Address)
		}
		if err := svc.checkCode(actor, a.Exam.AccessCode, code); err != nil {
			return err
		}
		sitting := s.Sitting(&a, actor.ID)
		sitting.SectionID, sitting.Started = actor.SectionID, now
		return q.SaveSitting(sitting)
	})
}

// checkCode forgives case, spaces and full-width letters, since the code is copied from a board.
func (svc *Service) checkCode(actor access.Actor, wanted, typed string) error {
	if wanted == "" {
		return nil
	}
	plain := func(code string) []byte {
		return []byte(strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(code)), "")))
	}
	limiter, _ := svc.guesses.LoadOrStore(actor.ID, rate.NewLimiter(rate.Every(codeGuessInterval), codeGuesses))
	switch {
	case !limiter.(*rate.Limiter).AllowN(svc.db.Now(), 1):
		return access.TooOften{Message: message.New("exam.too-many-codes", "Seconds", codeGuessInterval.Seconds())}
	case subtle.ConstantTimeCompare(plain(wanted), plain(typed)) != 1:
		return message.New("exam.wrong-code")
	}
	return nil
}

// Finish ends the actor's sitting before their time is up, which opens the rest of the course again.
func (svc *Service) Finish(ctx context.Context, actor access.Actor, id string) error {
	return svc.changeOwnSitting(ctx, actor, id, func(q store.CourseQueries, s problemset.Syllabus, a store.Assignment) error {
		if sitting, now := s.Sitting(&a, actor.ID), svc.db.Now(); s.Clock(&a, actor.ID).Running(now) {
			sitting.Finished = now
			return q.SaveSitting(sitting)
		}
		return nil
	})
}
