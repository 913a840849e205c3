package overview

import (
	"cmp"
	"maps"
	"slices"

	"judge/internal/core/explanations"
	"judge/internal/core/store"
	"judge/internal/value/report"
)

// shownGroups bounds the page, and the explanations that are read for it.
const shownGroups = 20

// Group is the students whose latest wrong programs behave alike, and have no named mistake.
type Group struct {
	// Members has each one's submission, newest first.
	Members []store.Submission
	// Unsolved counts those of them with nothing accepted yet.
	Unsolved int
	// Model is the member whose failure is the Example. Naming the group makes its program a known wrong solution.
	Model     store.Submission
	Behaviour *report.Behaviour
	// Slip is what the judge itself said of the model's output, if anything.
	Slip *report.Diagnosis
	// Example is the smallest failure among the members that holds for the current version, if there is one.
	Example *Example
}

// Has reports whether a submission is among the members.
func (g Group) Has(submissionID string) bool {
	return slices.ContainsFunc(g.Members, func(s store.Submission) bool { return s.ID == submissionID })
}

// Example is an input on which a program fails.
type Example struct {
	report.Counterexample
	// Hidden means that it is a hidden test, or was shrunk from one.
	Hidden bool
}

// Grouping is each student's latest wrong program that has no named mistake.
type Grouping struct {
	// Groups are the largest, largest first.
	Groups []Group
	// Others are in smaller groups, or could not be compared.
	Others []store.Submission
}

func groupByBehaviour(h explanations.History, records []record) (g Grouping, err error) {
	byFingerprint := map[string]Group{}
	for _, r := range records {
		switch s := r.latestWrong; {
		case s == nil, report.IsNamedKey(s.Grading.Diagnosis):
		case s.Grading.Fingerprint != "":
			group := byFingerprint[s.Grading.Fingerprint]
			if group.Members = append(group.Members, *s); !r.Solved() {
				group.Unsolved++
			}
			byFingerprint[s.Grading.Fingerprint] = group
		case s.Grading.Diagnosis == "":
			g.Others = append(g.Others, *s)
		}
	}
	for _, group := range byFingerprint {
		slices.SortFunc(group.Members, newestFirst)
	}
	for i, group := range slices.SortedFunc(maps.Values(byFingerprint), func(a, b Group) int {
		return cmp.Or(len(b.Members)-len(a.Members), b.Unsolved-a.Unsolved, newestFirst(a.Members[0], b.Members[0]))
	}) {
		if i >= shownGroups {
			g.Others = append(g.Others, group.Members...)
			continue
		}
		for _, s := range group.Members[:min(len(group.Members), exampleCandidates)] {
			if err := group.consider(h, s); err != nil {
				return g, err
			}
		}
		g.Groups = append(g.Groups, group)
	}
	return g, nil
}

func newestFirst(a, b store.Submission) int { return cmp.Compare(b.Number, a.Number) }

// consider makes a member the Model, if it is the first or its failure is the smallest so far.
func (g *Group) consider(h explanations.History, s store.Submission) error {
	origin, err := h.ExplainedFailure(s.Grading.ID)
	if found, err := store.Found(err); !found {
		return err
	}
	example := smallestFailure(origin)
	if example != nil && !holdsNow(h, origin, example.Counterexample) {
		example = nil
	}
	if g.Model.ID == "" || example != nil && (g.Example == nil || len(example.Evidence.Input.Text) < len(g.Example.Evidence.Input.Text)) {
		g.Model, g.Example, g.Behaviour, g.Slip = s, example, origin.Explanation.Behaviour, origin.Explanation.Diagnosis
	}
	return nil
}

// smallestFailure is the counterexample, or else what there is of the failed test.
func smallestFailure(f explanations.Failure) *Example {
	if c := cmp.Or(f.Explanation.Counterexample, f.Explanation.FromHidden); c != nil {
		return &Example{Counterexample: *c, Hidden: f.Explanation.Counterexample == nil}
	}
	if test, failed := f.Report.FirstFailure(); failed && test.Failure != nil {
		example := &Example{Counterexample: report.Counterexample{Verdict: test.Verdict, Evidence: *test.Failure}, Hidden: !test.Sample}
		if !test.Failure.Input.Cut {
			example.Input = test.Failure.Input.Text
		}
		return example
	}
	return nil
}
