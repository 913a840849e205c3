package icpc

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"

	"judge/internal/value/problem"
)

// layout is a problem's tests and rules as the format that is written has them. A group's name is its folder.
type layout struct {
	// scoring is nil if every test must pass.
	scoring *problem.Scoring
	tests   []problem.ManifestTest
	// scale is what the problem's points were multiplied by to make them whole.
	scale float64
}

func (l *layout) rule(group string) *problem.Rule {
	if at := slices.IndexFunc(l.scoring.Rules, func(r problem.Rule) bool { return r.Group == group }); at >= 0 {
		return &l.scoring.Rules[at]
	}
	return nil
}

func (l *layout) children(group string) (rules []*problem.Rule) {
	for i, rule := range l.scoring.Rules {
		if rule.Parent == group && rule.Group != "" {
			rules = append(rules, &l.scoring.Rules[i])
		}
	}
	return rules
}

func (l *layout) testsOf(group string) []problem.ManifestTest {
	return slices.DeleteFunc(slices.Clone(l.tests), func(t problem.ManifestTest) bool { return t.Group != group })
}

// scored is false of legacy rules that only say which failures a program is forgiven.
func (w *writer) scored() bool {
	s := w.scoring
	return s != nil && (!s.Legacy || s.Max > 0 || s.Counted || w.Manifest.ForExport.Minimise)
}

func (w *writer) layOut() {
	m := w.Manifest
	w.tests, w.scale = slices.Clone(m.Tests), 1
	switch {
	case m.Scoring != nil:
		w.scoring = new(*m.Scoring)
		w.scoring.Rules = slices.Clone(m.Scoring.Rules)
	case len(m.Groups) > 0:
		w.layOutPlainGroups()
	default:
		w.layOutUngrouped()
		return
	}
	w.nameFolders()
	switch {
	case w.legacy && !w.scoring.Legacy:
		w.toLegacyRules()
	case !w.legacy && w.scoring.Legacy:
		w.toNewestRules()
	}
	if !w.legacy {
		w.makeScoresWhole()
	}
}

// layOutUngrouped makes the samples secret too if there is no other test, since a package needs a secret one.
func (w *writer) layOutUngrouped() {
	anySecret := slices.ContainsFunc(w.tests, func(t problem.ManifestTest) bool { return !t.Sample })
	for i, test := range w.tests {
		if w.tests[i].Group = secretGroup; test.Sample && anySecret {
			w.tests[i].Group = sampleGroup
		}
	}
}

// layOutPlainGroups states them in the newest format's terms. A sample stays in its group, since it counts there.
func (w *writer) layOutPlainGroups() {
	w.extras.Groups = w.Manifest.Groups
	secret := problem.Rule{Group: secretGroup, Continue: true, Verdicts: problem.FirstError, Scores: problem.Sum}
	var rules []problem.Rule
	folders := map[string]string{}
	for i, group := range w.Manifest.Groups {
		if len(w.testsOf(group.Name)) > 0 {
			folders[group.Name] = fmt.Sprintf("%s/%02d-%s", secretGroup, i+1, allowedName(group.Name))
			rules = append(rules, problem.Rule{
				Group: folders[group.Name], Parent: secretGroup, Verdicts: problem.FirstError, Scores: problem.PassFail, Max: group.Points,
			})
			secret.Max += group.Points
		}
	}
	for i, test := range w.tests {
		w.tests[i].Group = folders[test.Group]
	}
	w.scoring = &problem.Scoring{Rules: slices.Concat(outerRules(), []problem.Rule{secret}, rules), Max: secret.Max, Counted: true}
}

// nameFolders drops the groups that hold no test, and gives the others names that the formats allow.
func (w *writer) nameFolders() {
	used := map[string]bool{"": true, sampleGroup: true, secretGroup: true}
	for _, test := range w.tests {
		used[test.Group] = true
	}
	for _, rule := range slices.Backward(w.scoring.Rules) {
		used[rule.Parent] = used[rule.Parent] || used[rule.Group]
	}
	w.scoring.Rules = slices.DeleteFunc(w.scoring.Rules, func(r problem.Rule) bool { return !used[r.Group] })
	folders := map[string]string{}
	for _, parent := range w.scoring.Rules {
		children := w.children(parent.Group)
		// A new name could change the order, or be another's. Numbers rule out both.
		numbered := slices.ContainsFunc(children, func(r *problem.Rule) bool { return allowedName(path.Base(r.Group)) != path.Base(r.Group) })
		for i, child := range children {
			name := path.Base(child.Group)
			if numbered {
				name = numberedName(i, len(children), name)
			}
			if folders[child.Group] = path.Join(folders[parent.Group], name); folders[child.Group] != child.Group && w.extras.Groups == nil {
				w.extras.Names["data/"+folders[child.Group]] = child.Group
			}
		}
	}
	renameGroups(w.scoring, w.tests, folders)
}

func numberedName(index, count int, name string) string {
	return fmt.Sprintf("%0*d-%s", len(fmt.Sprint(count)), index+1, allowedName(name))
}

// renameGroups takes the new name of each group. A requirement of one that has none is dropped.
func renameGroups(scoring *problem.Scoring, tests []problem.ManifestTest, names map[string]string) {
	for i, rule := range scoring.Rules {
		renamed := &scoring.Rules[i]
		renamed.Group, renamed.Parent, renamed.Requires = names[rule.Group], names[rule.Parent], nil
		for _, required := range rule.Requires {
			if names[required] != "" {
				renamed.Requires = append(renamed.Requires, names[required])
			}
		}
	}
	for i, test := range tests {
		tests[i].Group = cmp.Or(names[test.Group], test.Group)
	}
}

// makeScoresWhole multiplies all points by the least number that makes them whole, which keeps every share the same.
func (w *writer) makeScoresWhole() {
	const mostScale, slack = 10_000, 1e-6
	isFraction := func(r problem.Rule) bool { return math.Abs(r.Max*w.scale-math.Round(r.Max*w.scale)) > slack }
	for w.scale < mostScale && slices.ContainsFunc(w.scoring.Rules, isFraction) {
		w.scale++
	}
	for i, rule := range w.scoring.Rules {
		w.scoring.Rules[i].Max = math.Round(rule.Max * w.scale)
	}
	if secret := w.rule(secretGroup); secret.Scores == problem.Sum && secret.Max > 0 {
		var sum float64
		for _, child := range w.children(secretGroup) {
			sum += child.Max
		}
		secret.Max = max(secret.Max, sum)
	}
	if w.scale > 1 {
		w.warn("export.scaled", "Number", w.scale)
	}
}
