package similarity

import (
	"cmp"
	"context"
	"slices"

	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/judging/winnow"
	"judge/internal/value/program"
)

// Evidence is all that staff can weigh about one pair.
type Evidence struct {
	Problem problemset.View
	Pair
	// Spread is the class's, to set the score against.
	Spread store.SimilaritySpread
	// Programs are those of A and of B.
	Programs [2]Program
	Passages []winnow.Passage
	Mistakes []SharedMistake
}

// Program is one of a pair's submissions, with its place among its student's.
type Program struct {
	Work
	Source program.Source
	// Submission has the verdict.
	Submission store.Submission
	// Attempt counts from 1, among the student's Attempts at the problem in that course. First is the earliest of those.
	Attempt, Attempts int
	First             store.Submission
}

// Evidence finds a pair by its students' ids. One with a student of another course is found only by that course's staff.
func (svc *Service) Evidence(ctx context.Context, actor access.Actor, problemID string, students store.StudentPair) (e Evidence, err error) {
	if e.Problem, err = svc.problems.ForStaff(ctx, actor, problemID); err != nil {
		return Evidence{}, err
	}
	r, err := newReading(svc.db.ReadAs(ctx, actor), actor, problemID)
	if err != nil {
		return Evidence{}, err
	}
	if _, e.Pair, err = r.find(students); err != nil {
		return Evidence{}, err
	}
	a, errA := programOf(r.q.Queries, e.A)
	b, errB := programOf(r.q.Queries, e.B)
	given, givenErr := svc.givenCode(ctx, r.check.Summary.Classes, []string{e.A.Language, e.B.Language})
	mistakes, mistakesErr := newBehaviours(r.q.Queries, e.Problem.Manifest).sharedBy(e.Pair)
	if err := cmp.Or(errA, errB, givenErr, mistakesErr); err != nil {
		return Evidence{}, err
	}
	e.Spread, e.Programs, e.Mistakes = r.check.Summary.Spread, [2]Program{a, b}, mistakes
	e.Passages, err = winnow.Passages(ctx, winnow.TokeniseSource(a.Source), winnow.TokeniseSource(b.Source), given)
	return e, err
}

func programOf(all store.Queries, w Work) (p Program, err error) {
	q := all.In(w.CourseID)
	attempts, err := q.Submissions(store.SubmissionFilter{UserID: w.Student.ID, ProblemID: w.ProblemID})
	at := slices.IndexFunc(attempts, func(s store.Submission) bool { return s.ID == w.ID })
	if err != nil || at < 0 {
		return p, cmp.Or(err, store.ErrNotFound)
	}
	p = Program{Work: w, Submission: attempts[at], Attempt: len(attempts) - at, Attempts: len(attempts), First: attempts[len(attempts)-1]}
	p.Source, err = q.SubmittedSource(w.ID)
	return p, err
}
