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
	// Given are the parts of it that match starter code.
	Given []winnow.Lines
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
	given, givenErr := svc.readGiven(ctx, r.check.Summary, []string{e.A.Language, e.B.Language})
	mistakes, mistakesErr := newBehaviours(r.q.Queries, e.Problem.Manifest).sharedBy(e.Pair)
	if err := cmp.Or(errA, errB, givenErr, mistakesErr); err != nil {
		return Evidence{}, err
	}
	e.Spread, e.Programs, e.Mistakes = r.check.Summary.Spread, [2]Program{a, b}, mistakes
	codeA, codeB := winnow.TokeniseSource(a.Source), winnow.TokeniseSource(b.Source)
	e.Programs[0].Given, errA = givenLines(ctx, codeA, given.codes)
	e.Programs[1].Given, errB = givenLines(ctx, codeB, given.codes)
	e.Passages, err = winnow.Passages(ctx, codeA, codeB, given.codes)
	return e, cmp.Or(errA, errB, err)
}

// maxShownStarters bounds the work of a pair's page, for a problem whose starter was changed very often.
const maxShownStarters = 20

func givenLines(ctx context.Context, code winnow.Code, given []winnow.Code) (lines []winnow.Lines, err error) {
	for _, starter := range given[:min(len(given), maxShownStarters)] {
		passages, err := winnow.Passages(ctx, code, starter, nil)
		if err != nil {
			return nil, err
		}
		for _, passage := range passages {
			lines = append(lines, passage.A)
		}
	}
	return lines, nil
}

func programOf(all store.Queries, w Work) (p Program, err error) {
	q := all.In(w.CourseID)
	attempts, err := q.Submissions(store.SubmissionFilter{UserID: w.Student.ID, ProblemID: w.ProblemID})
	at := slices.IndexFunc(attempts, func(s store.Submission) bool { return s.ID == w.ID })
	if err != nil || at < 0 {
		return p, cmp.Or(err, store.ErrNotFound)
	}
	p = Program{Work: w, Submission: attempts[at], Attempt: len(attempts) - at, Attempts: len(attempts), First: attempts[len(attempts)-1]}
	p.Source, err = q.Source(p.Submission.SourceID)
	return p, err
}
