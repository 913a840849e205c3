package grade

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"judge/internal/value/problem"
	"judge/internal/value/report"
)

var scoredTests = []problem.Test{{Group: "sample"}, {Group: "a"}, {Group: "a"}, {Group: "b"}, {Group: "b"}}

func resultsOf(verdicts string) (results []report.TestResult) {
	for _, verdict := range strings.Fields(verdicts) {
		results = append(results, report.TestResult{Verdict: problem.Verdict(verdict)})
	}
	return results
}

func TestRules(t *testing.T) {
	for _, c := range []struct {
		name, verdicts string
		change         func(root, secret, a, b *problem.Rule)
		ruling         problem.Verdict
		points         float64
		skipped        int
	}{
		{"all pass", "AC AC AC AC AC", func(_, _, _, _ *problem.Rule) {}, "AC", 100, 0},
		{"an ignored sample", "WA AC AC AC AC", func(_, _, _, _ *problem.Rule) {}, "AC", 100, 0},
		{"one group", "AC AC AC TLE AC", func(_, _, _, _ *problem.Rule) {}, "TLE", 30, 1},
		{"any accepts", "AC AC AC TLE AC", func(_, s, _, _ *problem.Rule) { s.AnyAccepts = true }, "AC", 30, 1},
		{"none to accept", "AC WA AC RE AC", func(_, s, _, _ *problem.Rule) { s.AnyAccepts = true }, "WA", 0, 2},
		{"the worst", "AC WA AC RE AC", func(_, s, _, _ *problem.Rule) { s.Verdicts = problem.WorstError }, "RE", 0, 2},
		{"break", "AC WA AC AC AC", func(_, s, _, _ *problem.Rule) { s.Continue = false }, "WA", 0, 3},
		{"always", "AC WA AC AC AC", func(_, s, a, _ *problem.Rule) { s.Continue, a.Verdicts = false, problem.AlwaysAccept }, "AC", 70, 1},
		{"average", "AC WA AC AC AC", func(_, _, a, _ *problem.Rule) { a.Continue, a.Scores = true, problem.Average }, "WA", 85, 0},
		{"most", "AC AC AC AC AC", func(_, s, _, _ *problem.Rule) { s.Scores = problem.Most }, "AC", 70, 0},
		{"shared", "AC AC AC WA AC", func(_, _, _, b *problem.Rule) { b.Continue, b.Shared, b.Scores, b.Max = true, true, problem.Sum, 70 }, "WA", 65, 0},
		{"required", "AC AC WA AC AC", func(_, _, _, b *problem.Rule) { b.Requires = []string{"a"} }, "WA", 0, 2},
	} {
		rules := []problem.Rule{
			{Continue: true, Scores: problem.Sum}, {Group: "sample", Ignored: true}, {Group: "secret", Continue: true, Scores: problem.Sum},
			{Group: "a", Parent: "secret", Scores: problem.Least, Accept: 30}, {Group: "b", Parent: "secret", Scores: problem.Least, Accept: 70},
		}
		c.change(&rules[0], &rules[2], &rules[3], &rules[4])
		got := newTally(newTree(rules, scoredTests), resultsOf(c.verdicts))
		skipped := len(slices.DeleteFunc(got.needed, func(needed bool) bool { return needed }))
		switch {
		case got.root.verdict != c.ruling:
			t.Errorf("%s: the verdict is %v, want %v", c.name, got.root.verdict, c.ruling)
		case got.root.score != c.points:
			t.Errorf("%s: the score is %v, want %v", c.name, got.root.score, c.points)
		case skipped != c.skipped:
			t.Errorf("%s: %d tests were skipped, want %d", c.name, skipped, c.skipped)
		}
	}
}

// A test that was given up can never turn out to be needed, in whatever order results come in.
func TestResultsInAnyOrderGiveOneTally(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var rules []problem.Rule
		for _, names := range [][2]string{{"", ""}, {"sample", ""}, {"secret", ""}, {"a", "secret"}, {"b", "secret"}} {
			rules = append(rules, problem.Rule{
				Group: names[0], Parent: names[1], Continue: rapid.Bool().Draw(t, "continue"), AnyAccepts: rapid.Bool().Draw(t, "any"), Accept: 1, Scores: problem.Sum,
				Verdicts: rapid.SampledFrom([]problem.VerdictMode{problem.FirstError, problem.WorstError, problem.AlwaysAccept}).Draw(t, "mode"),
			})
		}
		tree := newTree(rules, scoredTests)
		truth := resultsOf(strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"AC", "AC", "WA", "RE"}), 5, 5).Draw(t, "verdicts"), " "))
		known := make([]report.TestResult, len(truth))
		for _, index := range rapid.Permutation([]int{0, 1, 2, 3, 4}).Draw(t, "order") {
			if newTally(tree, known).needed[index] {
				known[index] = truth[index]
			}
		}
		if got, want := newTally(tree, known), newTally(tree, truth); got.root != want.root {
			t.Fatalf("from the needed results alone the outcome is %+v, and from all of them %+v", got.root, want.root)
		} else if !slices.Equal(got.needed, want.needed) {
			t.Fatalf("from the needed results alone the needed tests are %v, and from all of them %v", got.needed, want.needed)
		}
	})
}

func TestATallyThatAbsorbsAResultNeedsTheSameTestsAsANewOne(t *testing.T) {
	names := [][2]string{{"", ""}, {"sample", ""}, {"secret", ""}, {"a", "secret"}, {"inner", "a"}, {"b", "secret"}, {"last", ""}}
	rapid.Check(t, func(t *rapid.T) {
		var rules []problem.Rule
		for i, name := range names {
			rule := problem.Rule{
				Group: name[0], Parent: name[1], Continue: rapid.Bool().Draw(t, "continue"), AnyAccepts: rapid.Bool().Draw(t, "any"),
				Verdicts: rapid.SampledFrom([]problem.VerdictMode{problem.FirstError, problem.WorstError, problem.AlwaysAccept}).Draw(t, "mode"),
				Ignored:  rapid.IntRange(0, 5).Draw(t, "ignored") == 5,
			}
			if required := rapid.IntRange(0, 2*len(names)).Draw(t, "requires"); required > 0 && required < i {
				rule.Requires = []string{names[required][0]}
			}
			rules = append(rules, rule)
		}
		var tests []problem.Test
		var order []int
		for i, name := range rapid.SliceOfN(rapid.SampledFrom(names), 1, 14).Draw(t, "groups") {
			tests, order = append(tests, problem.Test{Group: name[0]}), append(order, i)
		}
		tree, results := newTree(rules, tests), make([]report.TestResult, len(tests))
		kept := newTally(tree, results)
		for _, index := range rapid.Permutation(order).Draw(t, "order") {
			results[index].Verdict = rapid.SampledFrom([]problem.Verdict{"AC", "WA"}).Draw(t, "verdict")
			if fresh := newTally(tree, results); !kept.absorb(index) {
				kept = fresh
			} else if !slices.Equal(kept.needed, fresh.needed) {
				t.Fatalf("after test %d the kept tally needs %v, and a new one %v", index, kept.needed, fresh.needed)
			}
		}
	})
}

func TestManyTestsNeedFewTallies(t *testing.T) {
	const count = 1000
	partial := &problem.Scoring{Rules: []problem.Rule{{}, {Group: "secret", Continue: true}, {Group: "last"}}}
	for name, c := range map[string]struct {
		scoring *problem.Scoring
		groupOf func(index int) string
		verdict problem.Verdict
	}{
		"all pass":                        {nil, func(int) string { return "" }, "AC"},
		"each fails in its own group":     {nil, strconv.Itoa, "WA"},
		"all fail, and the group goes on": {partial, func(i int) string { return partial.Rules[1+i/(count-1)].Group }, "WA"},
	} {
		suite := problem.Suite{Scoring: c.scoring}
		for i := range count {
			if suite.Tests = append(suite.Tests, problem.Test{Group: c.groupOf(i)}); c.groupOf(i) != "" {
				suite.Groups = append(suite.Groups, problem.Group{Name: c.groupOf(i)})
			}
		}
		tree, results := newTree(suite.Rules().Rules, suite.Tests), make([]report.TestResult, count)
		kept, made := newTally(tree, results), 1
		for index := range results {
			if results[index].Verdict = c.verdict; !kept.absorb(index) {
				kept, made = newTally(tree, results), made+1
			}
		}
		if made > 3 {
			t.Errorf("%s: %d tests took %d tallies, want at most 3", name, count, made)
		}
	}
}
