package similarity

import (
	"cmp"
	"context"
	"slices"

	"judge/internal/core/store"
	"judge/internal/judging/winnow"
)

// The two submissions of a pair do not tell who had their code first, since an author may hand it in again after it was
// copied. So each student's origin is looked for: their first submission with nearlyAll of the code that the two share.
// Being like the student's own later program would not do, as a copier's is so before a paste.
const nearlyAll, much = 0.8, 0.5

// maxHeldTokens bounds the programs that a tracer keeps tokenised.
const maxHeldTokens = 1 << 20

// submitted is a student's submission in one course.
type submitted struct {
	store.StudentProgram
	courseID int64
	// foreign means that no one is on the staff of both that course and the one that is checked, so it must not be read.
	foreign bool
}

// histories has submissions by the id of their account, oldest first.
type histories map[string][]submitted

func (h histories) add(students []student, foreign bool) {
	for _, s := range students {
		id := s.last().UserID
		for _, p := range s.programs {
			h[id] = append(h[id], submitted{p, s.CourseID, foreign})
		}
		slices.SortFunc(h[id], func(a, b submitted) int { return cmp.Compare(a.Number, b.Number) })
	}
}

// before gives what a student had submitted by the time of a submission.
func (h histories) before(s submitted) []submitted {
	own := h[s.UserID]
	return own[:slices.IndexFunc(own, func(earlier submitted) bool { return earlier.ID == s.ID })]
}

func (h histories) find(userID, submissionID string) (submitted, bool) {
	at := slices.IndexFunc(h[userID], func(s submitted) bool { return s.ID == submissionID })
	if at < 0 {
		return submitted{}, false
	}
	return h[userID][at], true
}

// tracer finds origins for one check.
type tracer struct {
	svc       *Service
	histories histories
	given     []winnow.Code
	// step is called before each comparison.
	step func()
	// codes are by the id of a submission. held counts their tokens, and spent all that have been compared.
	codes       map[string]winnow.Code
	held, spent int
}

// traceOrigins takes the highest pair first, so that any which are beyond the limit are the least.
func (svc *Service) traceOrigins(ctx context.Context, pairs []candidate, h histories, given []winnow.Code, report func(done int)) error {
	t := tracer{svc: svc, histories: h, given: given, codes: map[string]winnow.Code{}}
	for i := range pairs {
		t.step = func() { report(i) }
		if err := t.tracePair(ctx, &pairs[i]); err != nil {
			return err
		}
	}
	return nil
}

func (t *tracer) tracePair(ctx context.Context, p *candidate) (err error) {
	var shared overlap
	if len(t.histories.before(p.sides[0]))+len(t.histories.before(p.sides[1])) > 0 {
		if t.exhausted() {
			return nil
		}
		if shared, err = t.overlapOf(ctx, p.sides); err != nil || shared.tokens == 0 {
			return err
		}
	}
	var trails [2]trail
	for side := range trails {
		if trails[side], err = t.follow(ctx, p.sides, side, shared); err != nil {
			return err
		}
		p.Details.OriginIDs[side] = trails[side].originIDs
	}
	p.Details.Interleaved = (trails[0].hadMuch < trails[1].hadMuch) != (trails[0].hadNearlyAll < trails[1].hadNearlyAll)
	return nil
}

// trail is how one student came to have a pair's shared code.
type trail struct {
	originIDs []string
	// These are the numbers of their first submissions with so much of it.
	hadMuch, hadNearlyAll int64
}

// follow puts each of a student's earlier submissions in the place of their side of the pair. At a limit it gives the
// origins that it has found, which are the oldest.
func (t *tracer) follow(ctx context.Context, sides [2]submitted, side int, shared overlap) (trail, error) {
	matched, settled, tried := sides[side], map[int64]bool{}, 0
	found := trail{hadMuch: matched.Number, hadNearlyAll: matched.Number}
	for _, earlier := range t.histories.before(matched) {
		if settled[earlier.courseID] {
			continue
		}
		if earlier.foreign {
			found.originIDs, settled[earlier.courseID] = append(found.originIDs, ""), true
			continue
		}
		if tried++; tried > t.svc.limits.tracedAttempts || t.exhausted() {
			return found, nil
		}
		sides[side] = earlier
		had, err := t.overlapOf(ctx, sides)
		if err != nil {
			return found, err
		}
		if had.isMuchOf(shared, side) {
			found.hadMuch = min(found.hadMuch, earlier.Number)
		}
		if float64(had.tokens) >= nearlyAll*float64(shared.tokens) {
			found.originIDs, settled[earlier.courseID] = append(found.originIDs, earlier.ID), true
			found.hadNearlyAll = min(found.hadNearlyAll, earlier.Number)
		}
	}
	if !settled[matched.courseID] {
		found.originIDs = append(found.originIDs, matched.ID)
	}
	return found, nil
}

func (t *tracer) exhausted() bool { return t.spent >= t.svc.limits.tracedTokens }

// overlap is what two submissions have in common: the tokens of their passages, and their short runs out of each one's.
type overlap struct {
	tokens, runs int
	allRuns      [2]int
}

// isMuchOf reports whether an earlier submission on one side had much of what a pair shares. A few scattered edits break up a
// draft's passages, so its runs count too. A long program has many of those by chance, so they must also be much of its own.
func (o overlap) isMuchOf(shared overlap, side int) bool {
	return float64(o.tokens) >= much*float64(shared.tokens) || float64(o.runs) >= much*float64(max(shared.runs, o.allRuns[side]))
}

func (t *tracer) overlapOf(ctx context.Context, sides [2]submitted) (o overlap, err error) {
	t.step()
	a, errA := t.codeOf(ctx, sides[0])
	b, errB := t.codeOf(ctx, sides[1])
	passages, err := winnow.Passages(ctx, a, b, t.given)
	for _, code := range append([]winnow.Code{a, b}, t.given...) {
		t.spent += code.Len()
	}
	for _, passage := range passages {
		o.tokens += passage.Tokens
	}
	o.runs, o.allRuns = winnow.SharedRuns(a, b, t.given)
	return o, cmp.Or(errA, errB, err)
}

func (t *tracer) codeOf(ctx context.Context, s submitted) (winnow.Code, error) {
	if code, known := t.codes[s.ID]; known {
		return code, nil
	}
	if t.held > maxHeldTokens {
		t.codes, t.held = map[string]winnow.Code{}, 0
	}
	source, err := t.svc.sourceOf(ctx, s.courseID, s.ID)
	code := winnow.TokeniseSource(source)
	t.codes[s.ID], t.held = code, t.held+code.Len()
	return code, err
}
