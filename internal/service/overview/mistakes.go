package overview

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"judge/internal/core/explanations"
	"judge/internal/core/store"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// Mistake is the students who have made one mistake.
type Mistake struct {
	Diagnosis report.Diagnosis
	// Makers holds each student's latest submission with the mistake.
	Makers []store.Submission
	// Unsolved counts those of them with nothing accepted yet.
	Unsolved int
	// Example is a small counterexample that holds for the current version, if there is one.
	// Diagnosis.Picture belongs to it.
	Example *report.Counterexample
}

func classMistakes(h explanations.History, records []record) ([]Mistake, error) {
	byID := map[string]Mistake{}
	for _, r := range records {
		for _, s := range r.mistakes {
			mistake := byID[s.Grading.Diagnosis]
			if mistake.Diagnosis.ID, mistake.Makers = s.Grading.Diagnosis, append(mistake.Makers, s); !r.Solved() {
				mistake.Unsolved++
			}
			byID[s.Grading.Diagnosis] = mistake
		}
	}
	mistakes := slices.SortedFunc(maps.Values(byID), func(a, b Mistake) int {
		return cmp.Or(len(b.Makers)-len(a.Makers), cmp.Compare(a.Diagnosis.ID, b.Diagnosis.ID))
	})
	for i, mistake := range mistakes {
		slices.SortFunc(mistake.Makers, func(a, b store.Submission) int { return cmp.Compare(b.Number, a.Number) })
		for _, s := range mistake.Makers[:min(len(mistake.Makers), exampleCandidates)] {
			if err := mistakes[i].consider(h, s); err != nil {
				return nil, err
			}
		}
	}
	return mistakes, nil
}

// consider makes a submission's counterexample the Example, if it is the smallest so far and still holds for the
// current version.
func (m *Mistake) consider(h explanations.History, s store.Submission) error {
	origin, err := h.ExplainedFailure(s.Grading.ID)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	e := origin.Explanation
	if err != nil || e.Diagnosis == nil || e.Counterexample == nil || e.Counterexample.Input == "" {
		return err
	}
	// A wrong answer is wrong under any limits.
	if e.Counterexample.Verdict == problem.WrongAnswer {
		origin.Manifest.Limits = h.Current.Limits
	}
	if explanations.JudgeFreshInputsAlike(origin.Manifest, h.Current) && (m.Example == nil || len(e.Counterexample.Input) < len(m.Example.Input)) {
		m.Example, m.Diagnosis = e.Counterexample, *e.Diagnosis
	}
	return nil
}
