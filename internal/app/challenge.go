package app

import (
	"context"
	"slices"
	"strings"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// Challenge runs every accepted submission on fresh inputs, in the background.
func (a *App) Challenge(ctx context.Context, actor Actor, problemID string) error {
	seed := randomSeed() >> 1
	return a.startAudit(ctx, actor, problemID, store.Challenge, func(q store.Queries, p Problem) (jobs []store.Job, err error) {
		if len(p.Families) == 0 {
			return nil, message.New("strength.no-generator")
		}
		accepted, err := q.Submissions(SubmissionFilter{ProblemID: p.ID, Verdict: problem.Accepted})
		if err == nil && len(accepted) == 0 {
			return nil, message.New("strength.nothing-accepted")
		}
		for _, s := range accepted {
			j := a.jobFor(s, job.Challenge, store.Auditing, p.Version, 0)
			j.Label, j.Details.Seed = s.ID, seed
			jobs = append(jobs, j)
		}
		return jobs, err
	})
}

// ChallengeResult is what the latest challenge has shown so far. Each submission whose job has ended is counted
// once: as held, broken, unchecked or uncounted.
type ChallengeResult struct {
	// Challenge has an empty ID if there has been none.
	Challenge  Batch
	Challenged int
	// Held counts the submissions that were run on fresh inputs and failed none. Each was run on from FewestInputs
	// to MostInputs of them.
	Held, FewestInputs, MostInputs int
	// Refusal says why the problem's own programs refused some of the inputs that were meant for those, if they did.
	Refusal   message.Message
	Breaks    []Break
	Unchecked []Unchecked
	// Uncounted is how many results were stored by a judge that did not record whether it had tried any input.
	Uncounted int
	// LeftOut counts the submissions that are accepted now, and were not when the challenge began.
	LeftOut int
	// Outdated means that the problem would now judge a fresh input differently.
	Outdated bool
}

// Unchecked is some submissions that were run on no input, all for one reason.
type Unchecked struct {
	Cause message.Message
	Count int
}

// Break is an input that an accepted submission fails.
type Break struct {
	// ID is for AdoptBreak.
	ID             string
	Submission     Submission
	Counterexample report.Counterexample
	Diagnosis      *report.Diagnosis
	// TestName is the test that has this input by now, if any.
	TestName string
}

func challengeResult(h history) (r ChallengeResult, err error) {
	var jobs []store.Job
	if r.Challenge, jobs, err = latestAudit(h.q, store.Challenge, h.problem.ID); err != nil || len(jobs) == 0 {
		return r, err
	}
	manifest, err := h.manifest(r.Challenge.Version)
	if err != nil {
		return r, err
	}
	r.Challenged, r.Outdated = len(jobs), !judgesFreshInputsLike(manifest, h.current)
	challenged := map[string]bool{}
	for _, j := range jobs {
		challenged[j.Label] = true
		if err := r.add(h, j); err != nil {
			return r, err
		}
	}
	accepted, err := h.q.Submissions(SubmissionFilter{ProblemID: h.problem.ID, Verdict: problem.Accepted})
	r.LeftOut = len(slices.DeleteFunc(accepted, func(s Submission) bool { return challenged[s.ID] }))
	return r, err
}

func (r *ChallengeResult) add(h history, j store.Job) error {
	switch found := j.Result.Explanation; {
	case j.Pending():
	case j.State == store.Failed:
		r.addUnchecked(message.New("strength.judge-failed", "Cause", j.LastError))
	case found != nil && found.Counterexample != nil:
		return r.addBreak(h, j)
	case found == nil || found.Coverage == nil:
		r.Uncounted++
	case found.Coverage.Tried == 0:
		r.addUnchecked(found.Coverage.Cause)
	default:
		tried := found.Coverage.Tried
		if r.Held++; r.Held == 1 || tried < r.FewestInputs {
			r.FewestInputs = tried
		}
		if r.MostInputs = max(r.MostInputs, tried); found.Coverage.Refused > 0 {
			r.Refusal = found.Coverage.Cause
		}
	}
	return nil
}

func (r *ChallengeResult) addUnchecked(cause message.Message) {
	if at := slices.IndexFunc(r.Unchecked, func(u Unchecked) bool { return u.Cause.Error() == cause.Error() }); at >= 0 {
		r.Unchecked[at].Count++
	} else {
		r.Unchecked = append(r.Unchecked, Unchecked{Cause: cause, Count: 1})
	}
}

func (r *ChallengeResult) addBreak(h history, j store.Job) (err error) {
	found := j.Result.Explanation
	b := Break{ID: j.PublicID, Counterexample: *found.Counterexample, Diagnosis: found.Diagnosis}
	if b.Counterexample.InputHash == "" {
		b.Counterexample.InputHash = blob.Sum([]byte(b.Counterexample.Input))
	}
	b.TestName = testWithInput(h.current.Tests, b.Counterexample.InputHash)
	b.Submission, err = h.q.Submission(j.Label)
	r.Breaks = append(r.Breaks, b)
	return err
}

// AdoptBreak makes a test of the input that a challenge found. With no group named, it joins the last.
func (a *App) AdoptBreak(ctx context.Context, actor Actor, problemID, breakID, group string) (AddedTest, error) {
	if err := actor.mustTeach(); err != nil {
		return AddedTest{}, err
	}
	j, err := a.store.Read(ctx).Job(breakID)
	if err != nil {
		return AddedTest{}, err
	}
	found := j.Result.Explanation
	if j.ProblemID != problemID || found == nil || found.Counterexample == nil {
		return AddedTest{}, ErrNotFound
	}
	if err := a.loadLargeInputs(found); err != nil {
		return AddedTest{}, err
	}
	name := []string{"challenge"}
	if found.Diagnosis != nil {
		name = append(name, found.Diagnosis.ID)
	}
	return a.AddTest(ctx, actor, problemID, NewTest{Name: strings.Join(name, "-"), Group: group}, TextUpload("", found.Counterexample.Input), nil)
}
