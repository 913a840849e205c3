package icpc

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/value/problem"
)

const defaultMaxScore = 100

// readScoring leaves a problem whose every test must pass with no groups at all.
func (r *reader) readScoring(all *groups) error {
	scored := r.config.is("scoring")
	// Packages that claim a draft of the newer format often score in the older way.
	legacy := r.config.legacy() || slices.ContainsFunc(all.order, func(name string) bool {
		return all.config[name].GraderFlags != nil || all.config[name].AcceptScore != nil
	})
	switch {
	case legacy:
		r.readLegacyScoring(all, scored)
		return nil
	case scored:
		return r.readNewScoring(all)
	default:
		return nil
	}
}

func (r *reader) readLegacyScoring(all *groups, scored bool) {
	scoring := problem.Scoring{Legacy: true}
	ignoreSample := slices.Contains(all.config[""].GraderFlags, "ignore_sample")
	for _, name := range all.order {
		if r.groupAt(name) != name {
			continue
		}
		rule := legacyRule(name, all.config[name])
		rule.Parent, rule.Ignored = r.groupAt(rule.Parent), ignoreSample && name == sampleGroup
		scoring.Rules = append(scoring.Rules, rule)
	}
	scoring.Max = cmp.Or(scoring.Rules[0].Max, statedMax(scoring.Rules, secretGroup))
	switch {
	case !scored && !slices.ContainsFunc(scoring.Rules, isLenient):
		return
	case !scored:
		scoring.Max = 0
	case cmp.Or(r.config.Grading.Objective, r.config.Scoring.Objective) == "min":
		scoring.Max = 0
		r.Manifest.ForExport.Minimise = true
		r.Warn("package.minimising")
	case r.config.is("score"):
		r.Unbounded = scoring.Max == 0
	default:
		scoring.Counted = true
	}
	r.Manifest.Scoring = &scoring
	for i, testPath := range r.testPaths {
		r.Manifest.Tests[i].Group = r.groupAt(parentOf(testPath))
	}
}

// isLenient is true of a group whose failed tests need not fail the program.
func isLenient(rule problem.Rule) bool {
	return rule.Ignored || rule.AnyAccepts || rule.Verdicts == problem.AlwaysAccept
}

// statedMax is the top of a group's range, or what its subgroups' ranges come to. It is 0 if any of those is open.
func statedMax(rules []problem.Rule, name string) (most float64) {
	rule := rules[slices.IndexFunc(rules, func(r problem.Rule) bool { return r.Group == name })]
	if rule.Max > 0 || rule.Scores != problem.Sum {
		return rule.Max
	}
	for _, child := range rules {
		if child.Parent != name {
			continue
		}
		part := statedMax(rules, child.Group)
		if most += part; part == 0 {
			return 0
		}
	}
	return most
}

// legacyRule ignores flags that it does not know, as the format's own grader does.
func legacyRule(name string, config groupConfig) problem.Rule {
	rule := problem.Rule{
		Group: name, Parent: parentOf(name), Continue: config.OnReject == "continue", Verdicts: problem.WorstError, Scores: problem.Sum,
		Accept: float64(*cmp.Or(config.AcceptScore, new(number(1)))), Reject: float64(*cmp.Or(config.RejectScore, new(number))),
	}
	if len(config.Range) == 2 {
		most, _ := problem.ParseNumber([]byte(config.Range[1]))
		rule.Max = max(most, 0)
	}
	for _, flag := range config.GraderFlags {
		switch flag {
		case "first_error", "worst_error", "always_accept":
			rule.Verdicts = problem.VerdictMode(flag)
		case "no_errors":
			rule.Verdicts = problem.WorstError
		case "sum", "avg", "min", "max":
			rule.Scores = problem.ScoreMode(flag)
		case "accept_if_any_accepted":
			rule.AnyAccepts = true
		}
	}
	return rule
}

func (r *reader) readNewScoring(all *groups) error {
	secret, err := newRule(secretGroup, all.config[secretGroup], problem.Sum)
	if err != nil {
		return err
	}
	if maxScoreOf(all.config[secretGroup]) == "" {
		secret.Max, secret.Accept = defaultMaxScore, defaultMaxScore
	}
	rules := append(outerRules(), secret)
	grouped := slices.ContainsFunc(all.order, func(name string) bool { return parentOf(name) == secretGroup && all.declared[name] })
	for i, testPath := range r.testPaths {
		parts := strings.Split(testPath, "/")
		name := parts[0]
		if grouped && name == secretGroup && len(parts) > 2 {
			name = path.Join(parts[:2]...)
		}
		if r.Manifest.Tests[i].Group = name; !hasRule(rules, name) {
			rule, err := newRule(name, all.config[name], problem.PassFail)
			if err != nil {
				return err
			}
			rules = append(rules, rule)
		}
	}
	for i, rule := range rules {
		for _, required := range rule.Requires {
			if required == "" || !hasRule(rules[:i], required) {
				return message.New("package.bad-requirement", "Group", rule.Group, "Name", some([]string{required}))
			}
		}
	}
	if grouped {
		rules[2].Continue = rules[2].Scores != problem.PassFail
		shareRemainder(secret, rules[3:], all)
	}
	r.Manifest.Scoring, r.Unbounded = &problem.Scoring{Rules: rules, Max: secret.Max, Counted: secret.Max > 0}, secret.Max == 0
	return nil
}

// outerRules are the root's and the samples', which the newest format fixes.
func outerRules() []problem.Rule {
	return []problem.Rule{
		{Continue: true, Verdicts: problem.FirstError, Scores: problem.Sum},
		{Group: sampleGroup, Verdicts: problem.FirstError, Scores: problem.PassFail, Ignored: true},
	}
}

func hasRule(rules []problem.Rule, group string) bool {
	return slices.ContainsFunc(rules, func(rule problem.Rule) bool { return rule.Group == group })
}

func maxScoreOf(config groupConfig) string { return cmp.Or(config.MaxScore, config.DraftScoring.Score) }

func newRule(name string, config groupConfig, usual problem.ScoreMode) (problem.Rule, error) {
	rule := problem.Rule{
		Group: name, Parent: parentOf(name), Verdicts: problem.FirstError, Requires: slices.Concat(config.RequirePass, config.DraftScoring.RequirePass),
		Scores: problem.ScoreMode(cmp.Or(config.Aggregation, config.DraftScoring.Aggregation, string(usual))),
	}
	rule.Continue, rule.Shared = rule.Scores == problem.Sum, rule.Scores == problem.Sum
	if !slices.Contains([]problem.ScoreMode{problem.Sum, problem.Least, problem.PassFail}, rule.Scores) {
		return rule, message.New("package.bad-scoring", "Group", name, "Name", "score_aggregation")
	}
	if most := maxScoreOf(config); most != "" && most != "unbounded" {
		var ok bool
		if rule.Max, ok = problem.ParseNumber([]byte(most)); !ok || rule.Max < 0 {
			return rule, message.New("package.bad-scoring", "Group", name, "Name", "max_score")
		}
	}
	rule.Accept = rule.Max
	return rule, nil
}

// shareRemainder gives the groups that state no maximum equal parts of what the others leave.
func shareRemainder(secret problem.Rule, rules []problem.Rule, all *groups) {
	var silent []*problem.Rule
	left := secret.Max
	for i, rule := range rules {
		if left -= rule.Max; maxScoreOf(all.config[rule.Group]) == "" {
			silent = append(silent, &rules[i])
		}
	}
	for _, rule := range silent {
		if rule.Max = max(left, 0) / float64(len(silent)); secret.Scores == problem.Least {
			rule.Max = secret.Max
		}
		rule.Accept = rule.Max
	}
}
