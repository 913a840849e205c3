package similarity

import (
	"context"
	"errors"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/value/problem"
)

// Dismiss sets a pair aside for all of the course's staff, until it is restored or Returned. The note may be empty.
func (svc *Service) Dismiss(ctx context.Context, actor access.Actor, problemID string, students store.StudentPair, note string) error {
	return svc.decide(ctx, actor, problemID, students, func(q store.CourseQueries, stored store.SimilarPair, p Pair) error {
		note, err := shorttext.OneLine(note, "note", problem.MaxNoteLength)
		if err != nil {
			return err
		}
		entry := message.New("log.pair-dismissed", "Problem", problemID, "Pair", namesForLog(p), "Percent", Percent(p.Score))
		if !p.Scored() {
			entry = message.New("log.mistake-pair-dismissed", "Problem", problemID, "Pair", namesForLog(p))
		}
		if note != "" && !p.A.Elsewhere && !p.B.Elsewhere {
			entry = message.New("log.pair-noted", "Problem", problemID, "Entry", entry, "Note", note)
		}
		return errors.Join(q.DismissPair(problemID, stored, note, actor.ID, svc.db.Now()), svc.db.Log(q, actor, entry))
	})
}

// Restore undoes Dismiss. It does nothing to a pair that has no dismissal.
func (svc *Service) Restore(ctx context.Context, actor access.Actor, problemID string, students store.StudentPair) error {
	return svc.decide(ctx, actor, problemID, students, func(q store.CourseQueries, _ store.SimilarPair, p Pair) error {
		if p.Dismissal == nil {
			return nil
		}
		return errors.Join(q.RestorePair(problemID, students), svc.db.Log(q, actor, message.New("log.pair-restored", "Problem", problemID, "Pair", namesForLog(p))))
	})
}

// decide is for those who can open the pair. It reads the result before it takes the lock on writing. If a new one
// arrives between the two, the dismissal is still of the evidence that the actor saw.
func (svc *Service) decide(ctx context.Context, actor access.Actor, problemID string, students store.StudentPair, change func(store.CourseQueries, store.SimilarPair, Pair) error) error {
	if _, err := svc.problems.ForStaff(ctx, actor, problemID); err != nil {
		return err
	}
	r, err := newReading(svc.db.ReadAs(ctx, actor), actor, problemID)
	if err != nil {
		return err
	}
	stored, p, err := r.find(students)
	if err != nil {
		return err
	}
	return svc.db.WriteAs(ctx, actor, func(q store.CourseQueries) error { return change(q, stored, p) })
}

// namesForLog leaves out a student of another course, as Dismiss does a note about one. Not every reader of the log is
// on that course's staff, and the log outlasts its erasure.
func namesForLog(p Pair) message.Message {
	if p.A.Elsewhere {
		p.A, p.B = p.B, p.A
	}
	if p.B.Elsewhere {
		return message.New("log.pair-with-outsider", "Name", p.A.Student.Name)
	}
	return message.New("log.pair", "First", p.A.Student.Name, "Second", p.B.Student.Name)
}
