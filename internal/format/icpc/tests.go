package icpc

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/base/naming"
	"judge/internal/value/problem"
)

const (
	sampleGroup = "sample"
	secretGroup = "secret"

	legacyGroupFile = "testdata.yaml"
	groupFile       = "test_group.yaml"
	dialogueSuffix  = ".interaction"

	maxFolders = 1000
	// maxArgumentBytes is for the arguments of all validators on one test.
	maxArgumentBytes = 2 << 10
)

// shownSuffixes are the files that stand for a sample's input, and then for its answer, in the statement.
var shownSuffixes = []string{".in.statement", ".ans.statement", ".out"}

// groupConfig is a group's YAML file, or a test's, in either format.
type groupConfig struct {
	OnReject     string        `yaml:"on_reject"`
	Grading      string        `yaml:"grading"`
	GraderFlags  words         `yaml:"grader_flags"`
	AcceptScore  *number       `yaml:"accept_score"`
	RejectScore  *number       `yaml:"reject_score"`
	Range        words         `yaml:"range"`
	InputFlags   validatorArgs `yaml:"input_validator_flags"`
	OutputFlags  validatorArgs `yaml:"output_validator_flags"`
	InputArgs    validatorArgs `yaml:"input_validator_args"`
	OutputArgs   words         `yaml:"output_validator_args"`
	Args         words         `yaml:"args"`
	MaxScore     string        `yaml:"max_score"`
	Aggregation  string        `yaml:"score_aggregation"`
	RequirePass  words         `yaml:"require_pass"`
	Description  string        `yaml:"description"`
	DraftScoring draftScoring  `yaml:"scoring"`

	// These are known, and change nothing here.
	Hint             yaml.Node `yaml:"hint"`
	FullFeedback     yaml.Node `yaml:"full_feedback"`
	InputVisualizer  yaml.Node `yaml:"input_visualizer_args"`
	OutputVisualizer yaml.Node `yaml:"output_visualizer_args"`
}

// draftScoring is how drafts of the newer format wrote a group's scoring.
type draftScoring struct {
	Score       string `yaml:"score"`
	Aggregation string `yaml:"aggregation"`
	RequirePass words  `yaml:"require_pass"`
}

// number may be written in quotes.
type number float64

func (n *number) UnmarshalYAML(node *yaml.Node) error {
	value, ok := problem.ParseNumber([]byte(strings.TrimSpace(node.Value)))
	if *n = number(value); !ok {
		return &yaml.TypeError{Errors: []string{"a number is needed"}}
	}
	return nil
}

// inheritable is a copy for a child to read its own file into.
func (g groupConfig) inheritable() groupConfig {
	g.MaxScore, g.Aggregation, g.RequirePass, g.Description, g.DraftScoring = "", "", nil, "", draftScoring{}
	for _, score := range []**number{&g.AcceptScore, &g.RejectScore} {
		if *score != nil {
			*score = new(**score)
		}
	}
	return g
}

// groups holds the configuration of each folder under data, with what it inherits. The root's name is "".
type groups struct {
	config map[string]groupConfig
	// order has each parent before its children, and declared the folders that have a file of their own.
	order    []string
	declared map[string]bool
}

func parentOf(name string) string { return strings.TrimPrefix(path.Dir(name), ".") }

func (r *reader) groupOf(all *groups, name string) (config groupConfig, err error) {
	if known, ok := all.config[name]; ok {
		return known, nil
	}
	if len(all.order) > maxFolders {
		return config, message.New("package.too-many-folders", "Limit", maxFolders)
	}
	if name != "" {
		if config, err = r.groupOf(all, parentOf(name)); err != nil {
			return config, err
		}
	}
	config = config.inheritable()
	for _, file := range []string{legacyGroupFile, groupFile} {
		file = path.Join("data", name, file)
		if _, err := readYAML(r, file, &config); err != nil {
			return config, err
		}
		if all.declared[name] = all.declared[name] || r.has(file); config.Grading == "custom" {
			return config, unsupported("grader", file)
		}
	}
	all.config[name], all.order = config, append(all.order, name)
	return config, nil
}

// findTests lists the tests' paths in the format's order.
func (r *reader) findTests() (paths []string, err error) {
	var strays []string
	for _, name := range r.under("data") {
		base, isInput := strings.CutSuffix(name, ".in")
		switch isTest := hasTop(name, sampleGroup, secretGroup); {
		case isTest && strings.Contains(name, ".files/"):
			return nil, unsupported("test-files", "data/"+name)
		case isTest && isInput:
			paths = append(paths, base)
		case isTest && (strings.EqualFold(path.Ext(name), ".in") || strings.EqualFold(path.Ext(name), ".ans") && !r.has("data/"+stem(name)+".in")):
			strays = append(strays, name)
		case isInput && !hasTop(name, "invalid_input", "invalid_inputs", "invalid_answer", "invalid_output", "invalid_outputs", "valid_output", "bad"):
			strays = append(strays, name)
		}
	}
	if len(strays) > 0 {
		r.Warn("package.stray-tests", "Names", some(strays))
	}
	slices.SortFunc(paths, comparePaths)
	switch {
	case len(paths) == 0:
		return nil, message.New("package.no-tests")
	case len(paths) > problem.MaxTests:
		return nil, message.New("tests.too-many", "Limit", problem.MaxTests)
	case hasTop(paths[len(paths)-1], sampleGroup):
		r.Warn("package.only-samples")
	}
	return paths, nil
}

func (r *reader) readTests() (err error) {
	if r.testPaths, err = r.findTests(); err != nil {
		return err
	}
	all := &groups{config: map[string]groupConfig{}, declared: map[string]bool{}}
	secret, err := r.groupOf(all, secretGroup)
	if err != nil {
		return err
	}
	r.Manifest.Checking.Args = r.checkerArgs(secret)
	taken := naming.Set{}
	for i, testPath := range r.testPaths {
		if r.Progress != nil {
			r.Progress(i, len(r.testPaths))
		}
		test, err := r.readTest(all, testPath)
		if err != nil {
			return err
		}
		test.Name = uniqueName(taken, testPath)
		r.Manifest.Tests = append(r.Manifest.Tests, test)
	}
	if len(r.marked) > 0 {
		r.Warn("package.byte-order-marks", "Names", some(r.marked))
	}
	return r.readScoring(all)
}

// argsByValidator keeps the arguments of the validators that the package has, under "" if all have the same.
func argsByValidator(validators []problem.ValidatorProgram, argsOf func(problem.ValidatorProgram) []string) problem.ValidatorArgs {
	byName := problem.ValidatorArgs{}
	for _, validator := range validators {
		if args := argsOf(validator); len(args) > 0 {
			byName[validator.Name] = args
		}
	}
	if len(byName) > 0 && !slices.ContainsFunc(validators, func(v problem.ValidatorProgram) bool { return !slices.Equal(argsOf(v), argsOf(validators[0])) }) {
		return problem.ValidatorArgs{"": argsOf(validators[0])}
	}
	return byName
}

// settleValidatorArgs holds an input of no group to the last test's bounds, which are usually the problem's full ones.
func (r *reader) settleValidatorArgs() error {
	m := &r.Manifest
	usual := m.Tests[len(m.Tests)-1].ValidatorArgs
	if r.extras.ValidatorArgs != nil {
		usual = problem.ValidatorArgs(*r.extras.ValidatorArgs)
	}
	for i, validator := range m.Validators {
		if args := usual.For(validator.Name); len(args) > 0 {
			m.Validators[i].Args = args
		}
	}
	if !slices.ContainsFunc(m.Tests, func(t problem.ManifestTest) bool { return len(t.ValidatorArgs) > 0 }) && r.extras.ValidatorArgs == nil {
		for i := range m.Tests {
			m.Tests[i].ValidatorArgs = nil
		}
	}
	return nil
}

// uniqueName keeps the end of a long path, where tests differ.
func uniqueName(taken naming.Set, testPath string) string {
	runes := []rune(strings.NewReplacer("/", "-", `\`, "-").Replace(line(testPath, len(testPath))))
	return taken.Take(strings.TrimSpace(string(runes[max(0, len(runes)-problem.MaxNameLength+8):])), "")
}

func (r *reader) checkerArgs(config groupConfig) []string {
	args := slices.Concat([]string(r.config.ValidatorFlags), config.OutputArgs)
	if checkers := r.Manifest.Checking.Checkers; len(checkers) > 0 {
		return append(args, problem.ValidatorArgs(config.OutputFlags).For(checkers[0].Name)...)
	}
	return append(args, config.OutputFlags[""]...)
}

func (r *reader) readTest(all *groups, testPath string) (test problem.ManifestTest, err error) {
	base := "data/" + testPath
	config, err := r.groupOf(all, parentOf(testPath))
	if config = config.inheritable(); err == nil && !slices.Contains([]string{legacyGroupFile, groupFile}, path.Base(base)+".yaml") {
		_, err = readYAML(r, base+".yaml", &config)
	}
	if err != nil {
		return test, err
	}
	if len(config.Args) > 0 {
		return test, unsupported("test-args", base+".in")
	}
	if config.InputArgs == nil {
		config.InputArgs = config.InputFlags
	}
	args := r.checkerArgs(config)
	test.ValidatorArgs = argsByValidator(r.Manifest.Validators, func(v problem.ValidatorProgram) []string {
		return problem.ValidatorArgs(config.InputArgs).For(r.writtenName(v.Name))
	})
	if len(strings.Join(slices.Concat(append(slices.Collect(maps.Values(test.ValidatorArgs)), args)...), " ")) > maxArgumentBytes {
		return test, message.New("package.long-arguments", "Path", base+".in", "Limit", maxArgumentBytes)
	}
	if len(r.Manifest.Checking.Checkers) == 0 {
		if _, err := problem.ParseComparison(args); err != nil {
			return test, err
		}
	}
	if !slices.Equal(args, r.Manifest.Checking.Args) {
		test.CheckerArgs = append([]string{}, args...)
	}
	test.Sample, test.Note = hasTop(testPath, sampleGroup), line(cmp.Or(config.Description, r.head(base+".desc", 4*problem.MaxNoteLength)), problem.MaxNoteLength)
	return test, r.storeTest(base, &test)
}

func (r *reader) storeTest(base string, test *problem.ManifestTest) (err error) {
	if test.Input, err = r.store(base + ".in"); err != nil {
		return err
	}
	switch {
	case r.has(base + ".ans"):
		test.Answer, err = r.store(base + ".ans")
	case r.Manifest.Checking.Interactive:
		test.Answer, err = r.Store(bytes.NewReader(nil))
	default:
		err = message.New("package.no-answer", "Path", base+".in")
	}
	for _, suffix := range shownSuffixes {
		if shown := (blob.File{Path: suffix}); err == nil && test.Sample && r.has(base+suffix) {
			shown.Hash, err = r.store(base + suffix)
			test.Shown = append(test.Shown, shown)
		}
	}
	return err
}
