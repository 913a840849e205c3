package overview

import (
	"cmp"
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
	// Example is a small counterexample or failed sample that holds for the current version, if there is one.
	// Diagnosis.Picture belongs to it.
	Example *report.Counterexample
}

func classMistakes(h explanations.History, records []record) ([]Mistake, error) {
	byID := map[string]Mistake{}
	for _, r := range records {
		for _, s := range r.mistakes {
			diagnosis, current := report.DiagnosisWithKey(s.Grading.Diagnosis, h.Current)
			if !current {
				continue
			}
			mistake := byID[s.Grading.Diagnosis]
			if mistake.Diagnosis, mistake.Makers = diagnosis, append(mistake.Makers, s); !r.Solved() {
				mistake.Unsolved++
			}
			byID[s.Grading.Diagnosis] = mistake
		}
	}
	mistakes := slices.SortedFunc(maps.Values(byID), func(a, b Mistake) int {
		return cmp.Or(len(b.Makers)-len(a.Makers), cmp.Compare(a.Diagnosis.Key(), b.Diagnosis.Key()))
	})
	for i, mistake := range mistakes {
		slices.SortFunc(mistake.Makers, newestFirst)
		for _, s := range mistake.Makers[:min(len(mistake.Makers), exampleCandidates)] {
			if err := mistakes[i].consider(h, s); err != nil {
				return nil, err
			}
		}
	}
	return mistakes, nil
}

// consider makes a submission's failure the Example, if it is the smallest so far, may be shown to students, and still
// holds for the current version.
func (m *Mistake) consider(h explanations.History, s store.Submission) error {
	origin, err := h.ExplainedFailure(s.Grading.ID)
	if found, err := store.Found(err); !found || origin.Explanation.Diagnosis == nil {
		return err
	}
	example := smallestFailure(origin)
	if example == nil || example.Hidden || example.Evidence.Input.Cut || example.InputHash != "" || !holdsNow(h, origin, example.Counterexample) {
		return nil
	}
	if m.Example == nil || len(example.Input) < len(m.Example.Input) {
		example.Evidence = example.Evidence.ForStudent()
		m.Example, m.Diagnosis.Picture = &example.Counterexample, origin.Explanation.Diagnosis.Picture
	}
	return nil
}

// holdsNow reports whether a failure that was found for an earlier version is one under the current version too.
func holdsNow(h explanations.History, origin explanations.Failure, c report.Counterexample) bool {
	// A wrong answer is wrong under any limits.
	if c.Verdict == problem.WrongAnswer {
		origin.Manifest.Limits = h.Current.Limits
	}
	// An explanation that compared programs is new enough to have been renewed with the problem's input programs.
	if origin.Explanation.Behaviour != nil {
		return origin.Manifest.JudgesLike(h.Current)
	}
	return explanations.JudgeFreshInputsAlike(origin.Manifest, h.Current)
}
