package problemset

import (
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/value/problem"
)

// ScoredGroup is a group as the statement lists it.
type ScoredGroup struct {
	problem.Group
	// Percent is what passing it adds to a score. It is 0 under a package's rules, which can be more than a sum.
	Percent float64
}

func (p View) groupsWithTests() map[string]bool {
	held := map[string]bool{}
	for _, test := range p.Manifest.Tests {
		held[test.Group] = true
	}
	return held
}

// CountsEmptyGroups reports whether a group with no test still counts toward the whole score, as it does where a
// package states that score. Otherwise such a group is left out.
func (p View) CountsEmptyGroups() bool { return p.PackageScoring() && !p.Manifest.Scoring.Counted }

// ScoredGroups lists the groups that a score is made of.
func (p View) ScoredGroups() (groups []ScoredGroup) {
	held, total := p.groupsWithTests(), p.Task.Suite().Rules().Max
	for _, group := range p.Groups {
		switch {
		case total == 0, !held[group.Name] && !p.CountsEmptyGroups():
		case !p.PackageScoring():
			groups = append(groups, ScoredGroup{Group: group, Percent: 100 * group.Points / total})
		case group.Points > 0:
			groups = append(groups, ScoredGroup{Group: group})
		}
	}
	return groups
}

// EmptyGroups names the groups that are worth something and have no test, once the problem has any tests.
func (p View) EmptyGroups() string {
	var names []string
	held := p.groupsWithTests()
	for _, group := range slices.DeleteFunc(slices.Clone(p.Groups), func(g problem.Group) bool { return held[g.Name] || g.Points == 0 || p.TestCount == 0 }) {
		names = append(names, group.Name)
	}
	return strings.Join(names, ", ")
}

// GroupTitle is a group's name as pages show it. The groups of unit tests have no names, and only collect the cases of one
// weight.
func (p View) GroupTitle(name string) message.Message {
	if p.Manifest.Lab.UnitTests != nil && p.Manifest.Scoring != nil {
		if at := slices.IndexFunc(p.Manifest.Scoring.Rules, func(r problem.Rule) bool { return r.Group == name }); at > 0 {
			return message.New("unit.group-title", "Points", p.Manifest.Scoring.Rules[at].Accept)
		}
	}
	return message.New("text", "Text", name)
}
