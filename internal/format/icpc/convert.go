package icpc

import (
	"cmp"
	"io"
	"regexp"
	"slices"

	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// This file says one format's scoring rules in the other's terms. Every program keeps its score, or the export is refused.

var writesScore = regexp.MustCompile(`score(?:_multiplier)?\.txt|with_score`)

func (w *writer) toLegacyRules() {
	s, root, sample, secret := w.scoring, w.rule(""), w.rule(sampleGroup), w.rule(secretGroup)
	allOrNothing := secret.Scores == problem.PassFail
	if s.Counted && w.checkerGivesScores() {
		w.refuse("export.checker-scores")
	}
	for _, rule := range append(w.children(secretGroup), secret) {
		count := len(w.testsOf(rule.Group))
		// A checker's scores count in every group of a legacy package, or in none.
		if !s.Counted && (rule.Scores == problem.PassFail || len(rule.Requires) > 0) || count > 0 && len(w.children(rule.Group)) > 0 {
			w.refuse("export.other-rules", "Group", rule.Group)
		}
		if allOrNothing {
			rule.Max, rule.Scores = secret.Max, problem.PassFail
		}
		if rule.Accept = rule.Max; rule.Shared && count > 0 {
			rule.Accept /= float64(count)
		}
		if rule.Shared = false; rule.Scores == problem.PassFail {
			rule.Scores, rule.Continue = problem.Least, false
		}
	}
	// A program that the legacy rules reject scores nothing.
	if s.Legacy, sample.Scores = true, problem.Sum; !allOrNothing {
		secret.Verdicts = problem.AlwaysAccept
	}
	if len(secret.Requires) > 0 {
		root.Continue, root.Verdicts, sample.Ignored = false, secret.Verdicts, false
	}
	w.repeatRequiredTests()
}

// checkerGivesScores goes by the checker's main file, and only matters where a test has a score of its own.
func (w *writer) checkerGivesScores() bool {
	if !slices.ContainsFunc(w.tests, func(t problem.ManifestTest) bool { return w.rule(t.Group).Scores != problem.PassFail }) {
		return false
	}
	return slices.ContainsFunc(w.Manifest.Checking.Checkers, func(checker program.Program) bool {
		file, err := w.Open(checker.Files[0].Hash)
		if err != nil {
			w.err = err
			return false
		}
		defer file.Close()
		source, _ := io.ReadAll(io.LimitReader(file, maxProgramBytes)) // Writing the file fails in the same way.
		return writesScore.Match(source)
	})
}

// repeatRequiredTests puts, before a group's own tests, those of the groups that it requires. They earn nothing, and
// a failure among them ends the group.
func (w *writer) repeatRequiredTests() {
	tests, required := slices.Clone(w.tests), map[string][]string{}
	for _, rule := range slices.Clone(w.scoring.Rules) {
		for _, name := range rule.Requires {
			required[rule.Group] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(required[rule.Group], required[name], []string{name}))))
		}
		if len(rule.Requires) == 0 || rule.Group == secretGroup {
			continue
		}
		w.warn("export.repeated-tests", "Group", cmp.Or(w.extras.Names["data/"+rule.Group], rule.Group))
		gate := problem.Rule{Group: rule.Group + "/1-required", Parent: rule.Group, Verdicts: problem.FirstError, Scores: problem.Sum}
		own := rule
		own.Group, own.Parent = rule.Group+"/2-own", rule.Group
		*w.rule(rule.Group) = problem.Rule{Group: rule.Group, Parent: rule.Parent, Verdicts: problem.FirstError, Scores: problem.Sum, Max: rule.Max}
		w.scoring.Rules = append(w.scoring.Rules, gate, own)
		var repeated []problem.ManifestTest
		for i, test := range tests {
			if test.Group == rule.Group {
				w.tests[i].Group = own.Group
			} else if slices.Contains(required[rule.Group], test.Group) {
				test.Group, test.Sample, test.Shown = gate.Group, false, nil
				repeated = append(repeated, test)
			}
		}
		if w.tests = append(w.tests, repeated...); len(w.tests) > problem.MaxTests {
			w.refuse("export.other-rules", "Group", rule.Group)
			return
		}
	}
	if len(w.tests) > len(tests) {
		slices.SortStableFunc(w.tests, func(a, b problem.ManifestTest) int { return comparePaths(a.Group, b.Group) })
	}
}

func (w *writer) toNewestRules() {
	root, secret, groups := w.rule(""), w.rule(secretGroup), w.children(secretGroup)
	if !w.scoring.Counted || root.Scores != problem.Sum {
		w.refuse("export.other-rules", "Group", "data")
		return
	}
	converted := problem.Rule{Group: secretGroup, Scores: problem.Sum, Max: w.scoring.Max}
	forgiving := root.Verdicts == problem.AlwaysAccept || secret.Verdicts == problem.AlwaysAccept
	var rules []problem.Rule
	switch {
	case !forgiving && !slices.ContainsFunc(w.scoring.Rules, func(r problem.Rule) bool { return r.AnyAccepts || r.Verdicts == problem.AlwaysAccept }):
		// Any failure rejects the program, which then scores nothing.
		converted.Scores = problem.PassFail
	case len(groups) == 0:
		converted = w.newestRule(*secret, forgiving)
	case len(w.testsOf(secretGroup)) > 0, secret.Scores != problem.Sum:
		w.refuse("export.other-rules", "Group", secretGroup)
	default:
		for _, group := range groups {
			passes := group.Verdicts == problem.AlwaysAccept
			if !passes && (!secret.Continue || !forgiving && !secret.AnyAccepts) {
				w.refuse("export.other-rules", "Group", group.Group)
			}
			rules = append(rules, w.newestRule(*group, forgiving || passes))
		}
	}
	converted.Requires = w.requiredOfSamples()
	for i, test := range w.tests {
		if hasTop(test.Group, sampleGroup) || len(rules) == 0 {
			w.tests[i].Group = topOf(test.Group)
		}
	}
	w.scoring = &problem.Scoring{Rules: slices.Concat(outerRules(), []problem.Rule{converted}, rules), Max: w.scoring.Max, Counted: true}
}

// requiredOfSamples is the sample group if failing it costs the whole score. In the newest format it can cost no less.
func (w *writer) requiredOfSamples() []string {
	root, sample := w.rule(""), w.rule(sampleGroup)
	switch {
	case sample == nil || sample.Ignored || !slices.ContainsFunc(w.tests, func(t problem.ManifestTest) bool { return hasTop(t.Group, sampleGroup) }):
		return nil
	case sample.Accept != 0, sample.Reject != 0, root.AnyAccepts, sample.AnyAccepts, len(w.children(sampleGroup)) > 0:
		w.refuse("export.other-rules", "Group", sampleGroup)
		return nil
	case sample.Verdicts == problem.AlwaysAccept, root.Continue && root.Verdicts == problem.AlwaysAccept:
		return nil
	default:
		return []string{sampleGroup}
	}
}

// newestRule converts a legacy group of tests. keepsPart says whether its score counts when some of them fail.
func (w *writer) newestRule(old problem.Rule, keepsPart bool) problem.Rule {
	count := len(w.testsOf(old.Group))
	rule := problem.Rule{Group: old.Group, Parent: old.Parent, Scores: problem.PassFail, Max: old.Accept}
	switch {
	case old.Reject != 0, len(w.children(old.Group)) > 0:
	case old.Scores == problem.Least, count == 1:
		return rule
	case old.Scores == problem.Most, !old.Continue, !keepsPart && !old.AnyAccepts:
	case old.Scores == problem.Sum:
		rule.Max *= float64(count)
		fallthrough
	default:
		rule.Scores = problem.Sum
		return rule
	}
	w.refuse("export.other-rules", "Group", old.Group)
	return rule
}
