package icpc

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"judge/internal/job"
	"judge/internal/problem"
)

// writtenGroup is a group's YAML file, or a test's, with only the keys of its format filled in.
type writtenGroup struct {
	OnReject    string            `yaml:"on_reject,omitempty"`
	GraderFlags string            `yaml:"grader_flags,omitempty"`
	AcceptScore *float64          `yaml:"accept_score,omitempty"`
	RejectScore *float64          `yaml:"reject_score,omitempty"`
	Range       string            `yaml:"range,omitempty"`
	InputFlags  map[string]string `yaml:"input_validator_flags,omitempty"`
	OutputFlags *string           `yaml:"output_validator_flags,omitempty"`

	MaxScore    *maxScore           `yaml:"max_score,omitempty"`
	Aggregation problem.ScoreMode   `yaml:"score_aggregation,omitempty"`
	RequirePass []string            `yaml:"require_pass,omitempty,flow"`
	InputArgs   map[string][]string `yaml:"input_validator_args,omitempty"`
	OutputArgs  *[]string           `yaml:"output_validator_args,omitempty,flow"`
}

// maxScore is negative for a score with no bound.
type maxScore float64

func (m maxScore) MarshalYAML() (any, error) {
	if m < 0 {
		return "unbounded", nil
	}
	return float64(m), nil
}

func (w *writer) setCheckerArgs(g *writtenGroup, args []string) {
	if w.legacy {
		g.OutputFlags = new(strings.Join(args, " "))
	} else {
		g.OutputArgs = new(append([]string{}, args...))
	}
}

// outermost starts the configuration of sample or secret, from which all else inherits.
func (w *writer) outermost() *writtenGroup {
	g := &writtenGroup{InputFlags: map[string]string{}, InputArgs: map[string][]string{}}
	if args := w.Manifest.Checking.Args; len(args) > 0 {
		w.setCheckerArgs(g, args)
	}
	for _, validator := range w.Manifest.Validators {
		if name := stem(safeName(validator.Name)); len(validator.Args) > 0 && w.legacy {
			g.InputFlags[name] = strings.Join(validator.Args, " ")
		} else if len(validator.Args) > 0 {
			g.InputArgs[name] = validator.Args
		}
	}
	return g
}

func (w *writer) folderOf(test job.Test) string {
	switch m := w.Manifest; {
	case m.Scoring != nil:
		return test.Group
	case test.Sample:
		return sampleGroup
	case len(m.Groups) == 0:
		return secretGroup
	default:
		at := slices.IndexFunc(m.Groups, func(g problem.Group) bool { return g.Name == test.Group })
		return fmt.Sprintf("%s/%02d-%s", secretGroup, at+1, safeName(test.Group))
	}
}

func (w *writer) writeTests() {
	m := w.Manifest
	configs := map[string]*writtenGroup{"": {}, sampleGroup: w.outermost(), secretGroup: w.outermost()}
	for i, test := range m.Tests {
		folder := w.folderOf(test)
		name := path.Join(folder, fmt.Sprintf("%0*d-%s", len(fmt.Sprint(len(m.Tests))), i+1, safeName(test.Name)))
		w.addStored("data/"+name+".in", test.Input)
		w.addStored("data/"+name+".ans", test.Answer)
		for _, shown := range test.Shown {
			w.addStored("data/"+name+shown.Path, shown.Hash)
		}
		if test.CheckerArgs != nil {
			var own writtenGroup
			w.setCheckerArgs(&own, test.CheckerArgs)
			writeYAML(w, "data/"+name+".yaml", own)
		}
		for parent := folder; configs[parent] == nil; parent = parentOf(parent) {
			configs[parent] = &writtenGroup{}
		}
		extra := extraTest{Path: name, Name: test.Name, Sample: test.Sample, Note: test.Note}
		if m.Scoring == nil && len(m.Groups) > 0 {
			extra.Group, w.extras.Groups = test.Group, m.Groups
		}
		w.extras.Tests = append(w.extras.Tests, extra)
	}
	w.addScoring(configs)
	file := groupFile
	if w.legacy {
		file = legacyGroupFile
	}
	for _, folder := range slices.Sorted(maps.Keys(configs)) {
		if folder != "" || w.legacy {
			writeYAML(w, path.Join("data", folder, file), configs[folder])
		}
	}
}

func (w *writer) addScoring(configs map[string]*writtenGroup) {
	scoring := w.Manifest.Scoring
	if scoring == nil {
		var total maxScore
		for _, group := range w.Manifest.Groups {
			if config := configs[w.folderOf(job.Test{Group: group.Name})]; config != nil {
				total += maxScore(group.Points)
				config.MaxScore, configs[secretGroup].MaxScore = new(maxScore(group.Points)), &total
			}
		}
		return
	}
	for _, rule := range scoring.Rules {
		config := configs[rule.Group]
		if rule.Group == "" {
			rule.Max = scoring.Max
		} else if !w.legacy && !scoring.Counted && rule.Max == 0 {
			rule.Max = -1
		}
		switch {
		case config == nil:
		case w.legacy:
			config.setLegacy(rule, slices.ContainsFunc(scoring.Rules, func(r problem.Rule) bool { return r.Ignored }))
		case rule.Group != "" && rule.Group != sampleGroup:
			config.MaxScore, config.Aggregation = new(maxScore(rule.Max)), rule.Scores
			config.RequirePass = slices.DeleteFunc(slices.Clone(rule.Requires), func(name string) bool { return configs[name] == nil })
		}
	}
}

// setLegacy states every key, so that nothing is inherited.
func (g *writtenGroup) setLegacy(rule problem.Rule, ignoreSample bool) {
	g.OnReject, g.AcceptScore, g.RejectScore, g.Range = "break", &rule.Accept, &rule.Reject, "-inf +inf"
	g.GraderFlags = string(rule.Verdicts) + " " + string(rule.Scores)
	if rule.Continue {
		g.OnReject = "continue"
	}
	if rule.Max > 0 {
		g.Range = fmt.Sprint("-inf ", rule.Max)
	}
	if rule.AnyAccepts {
		g.GraderFlags += " accept_if_any_accepted"
	}
	if rule.Group == "" && ignoreSample {
		g.GraderFlags += " ignore_sample"
	}
}

// writtenExample is an entry of submissions.yaml.
type writtenExample struct {
	Language   string    `yaml:"language,omitempty"`
	Entrypoint string    `yaml:"entrypoint,omitempty"`
	Permitted  []string  `yaml:"permitted,omitempty,flow"`
	Required   []string  `yaml:"required,omitempty,flow"`
	Score      []float64 `yaml:"score,omitempty,flow"`
}

// configOf says what the example's folder and extension do not.
func configOf(example job.Example) (config writtenExample, needed bool) {
	codes := func(verdicts []problem.Verdict) (listed []string) {
		for _, verdict := range verdicts {
			listed = append(listed, strings.Replace(string(verdict), string(problem.RuntimeError), "RTE", 1))
		}
		return listed
	}
	if example.Language == "pypy" || example.Language == job.Python2 {
		config.Language = example.Language
	}
	if len(example.Files) > 1 {
		config.Entrypoint = example.Files[0].Path
	}
	usual, _ := job.FolderExpectation(cmp.Or(folderAliases[example.Folder], example.Folder))
	if e := example.Expected; !reflect.DeepEqual(e, usual) {
		config.Permitted, config.Required, config.Score = codes(e.Permitted), codes(e.Required), e.Points
	}
	return config, !reflect.DeepEqual(config, writtenExample{})
}
