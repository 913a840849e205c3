package audit

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/explanations"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/service/authoring"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// Challenge runs every accepted submission on fresh inputs, in the background.
func (svc *Service) Challenge(ctx context.Context, actor access.Actor, problemID string) error {
	seed := rand.Uint64() >> 2
	return svc.startAudit(ctx, actor, problemID, store.Challenge, func(q store.CourseQueries, p problemset.View) (jobs []store.Job, err error) {
		if len(p.Families) == 0 {
			return nil, message.New("strength.no-generator")
		}
		accepted, err := q.Submissions(store.SubmissionFilter{ProblemID: p.ID, Verdict: problem.Accepted})
		if err == nil && len(accepted) == 0 {
			return nil, message.New("strength.nothing-accepted")
		}
		for _, s := range accepted {
			j := store.NewJob(job.Challenge, store.Auditing, s, p.Version, svc.db.Now())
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
	Challenge  store.Batch
	Challenged int
	// Held counts the submissions that were run on fresh inputs and failed none. Each was run on from FewestInputs
	// to MostInputs of them.
	Held, FewestInputs, MostInputs int
	// Refusal says why the problem's own programs refused some of the inputs that were meant for those, if they did.
	Refusal       message.Message
	FailingInputs []FailingInput
	Unchecked     []Unchecked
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

// FailingInput is an input that an accepted submission fails.
type FailingInput struct {
	// ID is for AddFailingInput.
	ID             string
	Submission     store.Submission
	Counterexample report.Counterexample
	Diagnosis      *report.Diagnosis
	// TestName is the test that has this input by now, if any.
	TestName string
}

func challengeResult(h explanations.History) (r ChallengeResult, err error) {
	var jobs []store.Job
	if r.Challenge, jobs, err = latestAudit(h.Queries, store.Challenge, h.Problem.ID); err != nil || len(jobs) == 0 {
		return r, err
	}
	manifest, err := h.Manifest(r.Challenge.Version)
	if err != nil {
		return r, err
	}
	r.Challenged, r.Outdated = len(jobs), !explanations.JudgeFreshInputsAlike(manifest, h.Current)
	challenged := map[string]bool{}
	for _, j := range jobs {
		challenged[j.Label] = true
		if err := r.add(h, j); err != nil {
			return r, err
		}
	}
	accepted, err := h.Queries.Submissions(store.SubmissionFilter{ProblemID: h.Problem.ID, Verdict: problem.Accepted})
	r.LeftOut = len(slices.DeleteFunc(accepted, func(s store.Submission) bool { return challenged[s.ID] }))
	return r, err
}

func (r *ChallengeResult) add(h explanations.History, j store.Job) error {
	switch found := j.Result.Explanation; {
	case j.Pending():
	case j.State == store.Failed:
		r.addUnchecked(message.New("strength.judge-failed", "Cause", j.LastError))
	case found != nil && found.Counterexample != nil:
		return r.addFailingInput(h, j)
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

func (r *ChallengeResult) addFailingInput(h explanations.History, j store.Job) (err error) {
	found := j.Result.Explanation
	b := FailingInput{ID: j.PublicID, Counterexample: *found.Counterexample, Diagnosis: found.Diagnosis}
	if b.Counterexample.InputHash == "" {
		b.Counterexample.InputHash = blob.Sum([]byte(b.Counterexample.Input))
	}
	b.TestName = h.Current.TestWithInput(b.Counterexample.InputHash)
	b.Submission, err = h.Queries.Submission(j.Label)
	r.FailingInputs = append(r.FailingInputs, b)
	return err
}

// AddFailingInput makes a test of the input that a challenge found. With no group named, it joins the last.
func (svc *Service) AddFailingInput(ctx context.Context, actor access.Actor, problemID, findingID, group string) (authoring.AddedTest, error) {
	if err := actor.MustTeach(); err != nil {
		return authoring.AddedTest{}, err
	}
	j, err := svc.db.ReadAs(ctx, actor).Job(findingID)
	if err != nil {
		return authoring.AddedTest{}, err
	}
	found := j.Result.Explanation
	if j.ProblemID != problemID || found == nil || found.Counterexample == nil {
		return authoring.AddedTest{}, store.ErrNotFound
	}
	if err := explanations.LoadLargeInputs(svc.files, found); err != nil {
		return authoring.AddedTest{}, err
	}
	name := []string{"challenge"}
	if found.Diagnosis != nil {
		name = append(name, found.Diagnosis.ID)
	}
	return svc.authoring.AddTest(ctx, actor, problemID, authoring.NewTest{Name: strings.Join(name, "-"), Group: group}, bundle.TextUpload("", found.Counterexample.Input), nil)
}
