package explain

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"slices"

	"judge/internal/base/message"
	"judge/internal/judging/grade"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// An input on which a problem's own solutions disagree is probably one that its statement forbids, so no student is shown
// it. Asking the other solutions is slow and seldom matters. At first they are asked only about the finished
// counterexample. If they reject that, the search starts again, and asks them about every failure.

// crossCheck gives the run as it is, or as a refusal if another right solution fails its input too.
func (r *budgetedRunner) crossCheck(ctx context.Context, t runResult) (runResult, error) {
	checker, ok := r.task.(problem.CrossChecker)
	if !ok {
		return t, nil
	}
	var err error
	t.waited += grade.WorkingTime(ctx, func(ctx context.Context) { err = checker.CrossCheck(ctx, r.caseOf(t)) })
	if refusal, refused := errors.AsType[message.Message](err); refused {
		return t.refusedWith(refusal), nil
	}
	return t.unlessCheckerFailed(err)
}

// startsAgainIfDisputed reports whether other solutions dispute the counterexample. It then forgets all failures, and
// renews the budget. That happens at most once.
func (r *budgetedRunner) startsAgainIfDisputed(ctx context.Context, counterexample runResult) (bool, error) {
	if r.crossChecks {
		return false, nil
	}
	checked, err := r.crossCheck(ctx, counterexample)
	if err != nil || checked.refusal.IsZero() {
		return false, err
	}
	r.noteIfDiscarded(checked)
	for _, t := range r.failures(isWrong) {
		delete(r.verdicts, sha256.Sum256(t.input))
	}
	r.history = slices.DeleteFunc(r.history, isWrong)
	r.crossChecks, r.forgivenRuns, r.forgivenTime = true, r.runs, r.spent
	return true, nil
}

// noteIfDiscarded keeps for staff an input that was valid, and on which their own solutions failed or disagreed.
func (r *budgetedRunner) noteIfDiscarded(t runResult) {
	if !slices.Contains([]string{"input.reference-failed", "input.solutions-disagree", "input.checker-failed", "input.unheard-of-answer"}, t.refusal.ID) {
		return
	}
	if input := report.NewExcerpt(t.input); r.discarded == nil || len(input.Text) < len(r.discarded.Input.Text) {
		r.discarded, r.discardedRun = &report.Discarded{Input: input, Cause: t.refusal}, t
	}
}

// confirmDiscarded fails unless ordinary runs discard that input too.
func (r *budgetedRunner) confirmDiscarded(ctx context.Context) error {
	if r.discarded == nil {
		return nil
	}
	t, err := r.run(grade.Afresh(ctx), r.discardedRun.input, r.limits, nil)
	switch {
	case err != nil || !t.refusal.IsZero():
		return err
	case r.discardedRun.answer != nil && bytes.Equal(t.answer, r.discardedRun.answer):
		// The problem is asked only about inputs that the program fails, and this time the program may have passed.
		return errMisledByProgram
	default:
		return errMisledByProblem
	}
}
