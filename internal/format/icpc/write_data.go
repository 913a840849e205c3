package icpc

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path"
	"reflect"
	"slices"

	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// writtenGroup is a group's YAML file, or a test's, with only the keys of its format filled in.
type writtenGroup struct {
	OnReject    string   `yaml:"on_reject,omitempty"`
	GraderFlags string   `yaml:"grader_flags,omitempty"`
	AcceptScore *float64 `yaml:"accept_score,omitempty"`
	RejectScore *float64 `yaml:"reject_score,omitempty"`
	Range       string   `yaml:"range,omitempty"`
	InputFlags  *string  `yaml:"input_validator_flags,omitempty"`
	OutputFlags *string  `yaml:"output_validator_flags,omitempty"`

	MaxScore    *maxScore         `yaml:"max_score,omitempty"`
	Aggregation problem.ScoreMode `yaml:"score_aggregation,omitempty"`
	RequirePass []string          `yaml:"require_pass,omitempty,flow"`
	InputArgs   *validatorArgs    `yaml:"input_validator_args,omitempty,flow"`
	OutputArgs  *[]string         `yaml:"output_validator_args,omitempty,flow"`
}

// maxScore is negative for a score with no bound.
type maxScore int64

func (m maxScore) MarshalYAML() (any, error) {
	if m < 0 {
		return "unbounded", nil
	}
	return int64(m), nil
}

// arguments are the checker's and the input validators' for one test.
type arguments struct {
	checker    []string
	validators problem.ValidatorArgs
}

func (a arguments) sameForValidators(b arguments) bool {
	return maps.EqualFunc(a.validators, b.validators, slices.Equal)
}

func (a arguments) same(b arguments) bool {
	return slices.Equal(a.checker, b.checker) && a.sameForValidators(b)
}

func (w *writer) argumentsOf(test problem.ManifestTest) arguments {
	args := arguments{checker: test.CheckerArgs}
	if args.checker == nil && !w.flagsInConfig() {
		args.checker = w.Manifest.Checking.Args
	}
	var named []problem.ValidatorProgram
	for _, name := range slices.Sorted(maps.Keys(w.validators)) {
		named = append(named, problem.ValidatorProgram{Program: program.Program{Name: name}, Args: w.validators[name].ForTest(test).Args})
	}
	args.validators = argsByValidator(named, func(v problem.ValidatorProgram) []string { return v.Args })
	return args
}

// dataFolder is a folder under data. Its arguments are those of the tests that do not state their own.
type dataFolder struct {
	config writtenGroup
	args   arguments
	// settled means that a test has given the folder its arguments.
	settled bool
}

// dataWriter lays out the data folder.
type dataWriter struct {
	*writer
	folders map[string]*dataFolder
	// lastPart has each group's part while the latest test of the group is in it.
	lastPart map[string]string
}

func (w *writer) addTests() {
	d := dataWriter{writer: w, folders: map[string]*dataFolder{"": {}}, lastPart: map[string]string{}}
	d.folder(secretGroup).args.checker = w.argumentsOf(problem.ManifestTest{}).checker
	for i, test := range w.tests {
		name := numberedName(i, len(w.tests), test.Name)
		extra := extraTest{Path: d.addTest(test.Group, name, test), Name: test.Name, Sample: test.Sample, Note: test.Note}
		switch shown := hasTop(test.Group, sampleGroup); {
		case test.Sample && !shown && w.makeRoomForSamples():
			extra.Copy = d.addTest(sampleGroup, name, test)
		case shown && !test.Sample:
			w.warn("export.hidden-sample", "Name", test.Name)
		}
		if w.extras.Groups != nil {
			extra.Group = w.Manifest.Tests[i].Group
		}
		if len(w.validators) < len(w.Manifest.Validators) {
			extra.ValidatorArgs = new(validatorArgs(w.ownValidatorArgs(test)))
		}
		w.extras.Tests = append(w.extras.Tests, extra)
	}
	usual := w.ownValidatorArgs(problem.ManifestTest{})
	if !maps.EqualFunc(usual, w.ownValidatorArgs(w.tests[len(w.tests)-1]), slices.Equal) {
		w.extras.ValidatorArgs = new(validatorArgs(usual))
	}
	if !slices.ContainsFunc(w.tests, func(t problem.ManifestTest) bool { return hasTop(t.Group, secretGroup) }) {
		w.warn("package.only-samples")
	}
	d.addGroupFiles()
}

// ownValidatorArgs goes by the names that the validators have here.
func (w *writer) ownValidatorArgs(test problem.ManifestTest) problem.ValidatorArgs {
	return argsByValidator(w.Manifest.ValidatorsFor(test), func(v problem.ValidatorProgram) []string { return v.Args })
}

// makeRoomForSamples reports whether a test can be repeated among the samples, and leave every score as it was.
func (w *writer) makeRoomForSamples() bool {
	if w.scoring == nil {
		return true
	}
	if w.rule(sampleGroup) == nil {
		w.rule("").Continue = true
		w.scoring.Rules = append(w.scoring.Rules, problem.Rule{Group: sampleGroup, Ignored: true, Verdicts: problem.FirstError, Scores: problem.Sum})
	}
	return w.rule(sampleGroup).Ignored
}

func (d dataWriter) folder(name string) *dataFolder {
	if d.folders[name] == nil {
		d.folders[name] = &dataFolder{args: d.folder(parentOf(name)).args}
	}
	return d.folders[name]
}

// addTest gives the test's path under data, without its extension.
func (d dataWriter) addTest(group, name string, test problem.ManifestTest) string {
	args, folder := d.argumentsOf(test), d.folder(group)
	if !folder.settled {
		// The checker's arguments in secret are the problem's own, which a test that is added later gets.
		if folder.settled, folder.args.validators = true, args.validators; group != secretGroup {
			folder.args.checker = args.checker
		}
	}
	at := path.Join(group, name)
	switch {
	case args.same(folder.args):
		delete(d.lastPart, group)
	case d.legacy:
		at = path.Join(d.partFor(group, name, args), name)
	default:
		var own writtenGroup
		d.stateArguments(&own, args, folder.args)
		d.addText("data/"+at+".yaml", marshal(d.writer, own))
	}
	d.addStored("data/"+at+".in", test.Input)
	d.addStored("data/"+at+".ans", test.Answer)
	for _, shown := range test.Shown {
		d.addStored("data/"+at+shown.Path, shown.Hash)
	}
	return at
}

// partFor gives a subgroup with other arguments, since the legacy format has none for a single test. It is named
// after its first test, which keeps the order.
func (d dataWriter) partFor(group, firstTest string, args arguments) string {
	if last, ok := d.lastPart[group]; ok && d.folders[last].args.same(args) {
		return last
	}
	part := path.Join(group, firstTest+"-part")
	d.lastPart[group], d.folder(part).args, d.extras.Parts = part, args, append(d.extras.Parts, part)
	if d.scoring == nil {
		return part
	}
	rule := *d.rule(group)
	if rule.Scores == problem.Average || rule.AnyAccepts && !rule.Continue {
		d.refuse("export.other-rules", "Group", group)
	}
	if rule.Group, rule.Parent, rule.Ignored = part, group, false; rule.Verdicts == problem.AlwaysAccept {
		rule.Verdicts = problem.FirstError
	}
	d.scoring.Rules = append(d.scoring.Rules, rule)
	return part
}

// stateArguments leaves out only what is empty both here and in the folder above.
func (d dataWriter) stateArguments(g *writtenGroup, args, above arguments) {
	switch {
	case len(args.checker)+len(above.checker) == 0:
	case d.legacy:
		g.OutputFlags = new(d.flags(args.checker))
	default:
		g.OutputArgs = new(append([]string{}, args.checker...))
	}
	switch {
	case len(args.validators)+len(above.validators) == 0:
	case d.legacy:
		g.InputFlags = new(d.flags(args.validators[""]))
	default:
		g.InputArgs = new(validatorArgs(args.validators))
	}
}

func (d dataWriter) addGroupFiles() {
	file := groupFile
	if d.legacy {
		file = legacyGroupFile
	}
	for _, name := range slices.Sorted(maps.Keys(d.folders)) {
		folder := d.folders[name]
		d.stateArguments(&folder.config, folder.args, d.folders[parentOf(name)].args)
		switch {
		case d.scoring == nil:
		case d.legacy:
			d.stateLegacyRule(&folder.config, *d.rule(name))
		case hasTop(name, secretGroup):
			d.stateNewestRule(&folder.config, *d.rule(name))
		}
		if !reflect.DeepEqual(folder.config, writtenGroup{}) {
			d.addText(path.Join("data", name, file), marshal(d.writer, folder.config))
		}
	}
}

func (d dataWriter) stateNewestRule(g *writtenGroup, rule problem.Rule) {
	if g.MaxScore, g.Aggregation = new(maxScore(rule.Max)), rule.Scores; !d.scoring.Counted && rule.Max == 0 && rule.Scores != problem.PassFail {
		*g.MaxScore = -1
	}
	g.RequirePass = slices.DeleteFunc(slices.Clone(rule.Requires), func(name string) bool { return d.folders[name] == nil })
}

// stateLegacyRule states every key, so that nothing is inherited.
func (d dataWriter) stateLegacyRule(g *writtenGroup, rule problem.Rule) {
	if g.OnReject = "break"; rule.Continue {
		g.OnReject = "continue"
	}
	if g.GraderFlags = string(rule.Verdicts) + " " + string(rule.Scores); rule.AnyAccepts {
		g.GraderFlags += " accept_if_any_accepted"
	}
	if sample := d.rule(sampleGroup); rule.Group == "" && sample != nil && sample.Ignored {
		g.OnReject, g.GraderFlags = "continue", g.GraderFlags+" ignore_sample"
	}
	if !d.scored() {
		return
	}
	g.AcceptScore, g.RejectScore, g.Range = &rule.Accept, &rule.Reject, "-inf +inf"
	if most := d.mostOf(rule); most > 0 {
		least := "0"
		if slices.ContainsFunc(d.scoring.Rules, func(r problem.Rule) bool { return min(r.Accept, r.Reject) < 0 }) {
			least = "-inf"
		}
		// Graders give scores to six decimals.
		g.Range = fmt.Sprint(least, " ", math.Round(most*1e6)/1e6)
	}
}

// mostOf is the top of a group's range, or 0. Tests that were added may have raised it above what the package stated.
func (d dataWriter) mostOf(rule problem.Rule) float64 {
	switch {
	case !d.scoring.Counted:
		return rule.Max
	case rule.Group == "":
		return d.scoring.Max
	case rule.Max == 0 || rule.Scores == problem.Least:
		return rule.Max
	}
	var sum float64
	for _, test := range d.tests {
		if test.Group == rule.Group && rule.Scores == problem.Sum {
			sum += rule.Accept
		}
	}
	if rule.Group == secretGroup {
		sum = cmp.Or(sum, d.scoring.Max)
	}
	return max(rule.Max, sum)
}
