package grade

import (
	"cmp"
	"math"
	"slices"

	"judge/internal/value/problem"
	"judge/internal/value/report"
)

const fullScore = 100

// bySeverity is the package format's order for worst_error.
var bySeverity = []problem.Verdict{problem.RuntimeError, problem.MemoryLimit, problem.TimeLimit, problem.OutputLimit, problem.WrongAnswer}

// group is a node of the scoring tree.
type group struct {
	problem.Rule
	members []member
	// parent is nil for the root. required means that another group names this one in its Requires.
	parent   *group
	required bool
}

// member is a group or, if that is nil, the test with the index.
type member struct {
	group *group
	test  int
}

// newTree leaves out the groups that hold no test.
func newTree(rules []problem.Rule, tests []problem.Test) *group {
	root := &group{Rule: rules[0]}
	groups := map[string]*group{"": root}
	byName, required := map[string]problem.Rule{}, map[string]bool{}
	for _, rule := range slices.Backward(rules) {
		byName[rule.Group] = rule
		for _, name := range rule.Requires {
			required[name] = true
		}
	}
	var find func(name string) *group
	find = func(name string) *group {
		if known := groups[name]; known != nil {
			return known
		}
		rule, ok := byName[name]
		if !ok {
			return root
		}
		made := &group{Rule: rule, required: required[name]}
		groups[name] = made
		made.parent = find(made.Parent)
		made.parent.members = append(made.parent.members, member{group: made})
		return made
	}
	for i, test := range tests {
		g := find(test.Group)
		g.members = append(g.members, member{test: i})
	}
	return root
}

// stopsAfter reports whether the failure of a member would leave others of the group unrun.
func (g *group) stopsAfter(m member) bool { return !g.Continue && g.members[len(g.members)-1] != m }

// canStopOthers reports whether the group's standing can leave tests outside it unrun.
func (g *group) canStopOthers() bool {
	return g.parent != nil && (g.required || g.parent.stopsAfter(member{group: g}) || g.parent.canStopOthers())
}

// standing is the result so far of a test or a group. It has a verdict as soon as it has passed or is sure to fail.
type standing struct {
	verdict problem.Verdict
	score   float64
	// open means that one of its tests is still to run, and flawed that one of them has failed.
	open, flawed bool
}

func (s standing) failed() bool { return s.verdict != "" && s.verdict != problem.Accepted }

// tally is the score and the verdicts that the results so far give.
type tally struct {
	results []report.TestResult
	// needed says, for each test, whether its result can still count.
	needed []bool
	// overscored marks the tests to which a checker gave more points than they are worth.
	overscored map[int]bool
	groups     map[string]standing
	root       standing
	// awaited holds the group of each needed test that has no result yet, and open counts those tests for each group.
	awaited []*group
	open    map[*group]int
	// failing marks the groups of which a test has failed, not counting the tests of the groups within them.
	failing map[*group]bool
}

// newTally takes a result for each test, with no verdict for those that have not run.
func newTally(root *group, results []report.TestResult) tally {
	t := tally{
		results: results, needed: make([]bool, len(results)), overscored: map[int]bool{}, groups: map[string]standing{},
		awaited: make([]*group, len(results)), open: map[*group]int{}, failing: map[*group]bool{},
	}
	t.root = t.group(root)
	return t
}

// absorb takes note of a new entry in the results, and reports whether needed still holds. If not, the caller must make
// a new tally. That takes a pass over all tests, and is called for only a few times in each group. Scores and verdicts
// are not kept up to date.
func (t tally) absorb(index int) bool {
	g := t.awaited[index]
	if g == nil {
		return true
	}
	t.open[g]--
	if t.results[index].Verdict != problem.Accepted {
		first := !t.failing[g]
		if t.failing[g] = true; g.stopsAfter(member{test: index}) || first && g.canStopOthers() {
			return false
		}
	}
	// A group that any member can pass fails only with the last result beneath it.
	return t.open[g] > 0 || len(t.failing) == 0 || !g.canStopOthers()
}

func (t tally) test(g *group, index int) standing {
	t.needed[index] = true
	switch result := t.results[index]; {
	case result.Verdict == "":
		t.awaited[index] = g
		t.open[g]++
		return standing{open: true}
	case result.Verdict != problem.Accepted:
		t.failing[g] = true
		return standing{verdict: result.Verdict, score: g.Reject, flawed: true}
	default:
		const slack = 1e-6
		worth := g.Accept
		if g.Shared {
			worth = g.Max / float64(len(g.members))
		}
		if worth > 0 && result.Credit.Of(worth) > worth+slack {
			t.overscored[index] = true
		}
		return standing{verdict: result.Verdict, score: result.Credit.Of(worth)}
	}
}

func (t tally) group(g *group) (whole standing) {
	defer func() { t.groups[g.Group] = whole }()
	for _, name := range g.Requires {
		if required := t.groups[name]; required.flawed {
			return standing{verdict: cmp.Or(required.verdict, problem.WrongAnswer), flawed: true}
		}
	}
	var counted []standing
	for _, m := range g.members {
		var s standing
		if m.group == nil {
			s = t.test(g, m.test)
		} else if s = t.group(m.group); m.group.Ignored {
			continue
		}
		counted = append(counted, s)
		whole.open, whole.flawed = whole.open || s.open, whole.flawed || s.flawed
		if s.failed() && !g.Continue {
			break
		}
	}
	whole.verdict, whole.score = g.verdict(counted, whole.open), g.score(counted)
	return whole
}

func (g *group) verdict(members []standing, open bool) problem.Verdict {
	failures := slices.DeleteFunc(slices.Clone(members), func(s standing) bool { return !s.failed() })
	switch {
	case open && (len(failures) == 0 || g.AnyAccepts || g.Verdicts == problem.AlwaysAccept):
		return ""
	case len(failures) == 0, g.Verdicts == problem.AlwaysAccept, g.AnyAccepts && len(failures) < len(members):
		return problem.Accepted
	case g.Verdicts == problem.WorstError:
		return slices.MinFunc(failures, func(a, b standing) int {
			return slices.Index(bySeverity, a.verdict) - slices.Index(bySeverity, b.verdict)
		}).verdict
	default:
		return failures[0].verdict
	}
}

func (g *group) score(members []standing) float64 {
	if len(members) == 0 {
		return 0
	}
	sum, least, most, flawed := 0.0, math.Inf(1), math.Inf(-1), false
	for _, s := range members {
		sum, least, most, flawed = sum+s.score, min(least, s.score), max(most, s.score), flawed || s.flawed
	}
	switch {
	case g.Scores == problem.Average:
		return sum / float64(len(members))
	case g.Scores == problem.Least:
		return least
	case g.Scores == problem.Most:
		return most
	case g.Scores != problem.PassFail:
		return sum
	case flawed:
		return 0
	default:
		return g.Max
	}
}

// percent gives the score out of 100, rounded to two decimals. most is the score that counts as 100.
func (t tally) percent(most float64) float64 {
	switch {
	case most > 0:
		return math.Round(min(max(t.root.score/most, 0), 1)*fullScore*100) / 100
	case t.root.verdict == problem.Accepted:
		return fullScore
	default:
		return 0
	}
}

// BestScores gives the score of each group, and of the root under "", for a program that passes every test.
func BestScores(suite problem.Suite) map[string]float64 {
	t := newTally(newTree(suite.Rules().Rules, suite.Tests), slices.Repeat([]report.TestResult{{Verdict: problem.Accepted}}, len(suite.Tests)))
	best := map[string]float64{}
	for name, s := range t.groups {
		best[name] = s.score
	}
	return best
}
