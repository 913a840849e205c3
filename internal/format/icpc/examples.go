package icpc

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/value/problem"
)

const (
	examplesFile = "submissions/submissions.yaml"
	maxExamples  = 500
	// maxGlobs counts the keys of submissions.yaml that are patterns, each of which is tried on every solution.
	maxGlobs     = 100
	maxGlobBytes = 500
)

// folderAliases are names that real packages use in place of the format's.
var folderAliases = map[string]string{
	"runtime_error": problem.CrashFolder, "memory_limit_exceeded": problem.CrashFolder,
	"time_limit": problem.SlowFolder, "partially_correct": problem.PartialFolder,
}

// languageIDs has the format's codes that differ from the judge's.
var languageIDs = map[string]string{"python3": "python", "python3numpy": "python"}

// exampleConfig is one entry of submissions.yaml.
type exampleConfig struct {
	Language   string    `yaml:"language"`
	Entrypoint string    `yaml:"entrypoint"`
	Permitted  words     `yaml:"permitted"`
	Required   words     `yaml:"required"`
	Score      words     `yaml:"score"`
	Timed      string    `yaml:"use_for_time_limit"`
	Authors    yaml.Node `yaml:"authors"`
	Model      yaml.Node `yaml:"model_solution"`
	// Others are about messages, or about some of the tests only.
	Others map[string]yaml.Node `yaml:",inline"`
}

// exampleRule is an entry of submissions.yaml with the solutions that it is for.
type exampleRule struct {
	exampleConfig
	matches func(path string) bool
}

// readExampleRules puts the most general first.
func (r *reader) readExampleRules() (rules []exampleRule, err error) {
	configs, globs := map[string]exampleConfig{}, 0
	if _, err := readYAML(r, examplesFile, &configs); err != nil {
		return nil, err
	}
	for _, pattern := range slices.SortedFunc(maps.Keys(configs), func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }) {
		literal := strings.TrimSuffix(pattern, "/")
		rule := exampleRule{configs[pattern], func(path string) bool { return path == literal }}
		if strings.ContainsAny(pattern, "*{") {
			if globs++; globs > maxGlobs || len(pattern) > maxGlobBytes {
				return nil, message.New("package.too-many-globs", "Limit", maxGlobs, "Bytes", maxGlobBytes)
			}
			if glob, err := regexp.Compile("^(?:" + globSyntax.Replace(regexp.QuoteMeta(literal)) + ")$"); err == nil {
				rule.matches = glob.MatchString
			}
		}
		rules = append(rules, rule)
	}
	if slices.ContainsFunc(rules, func(rule exampleRule) bool { return len(rule.Others) > 0 }) {
		r.Warn("package.partial-expectations")
	}
	return rules, nil
}

func (r *reader) readExamples() error {
	rules, err := r.readExampleRules()
	if err != nil {
		return err
	}
	var places, unknown, binaries, long []string
	for _, folder := range r.entries("submissions") {
		for _, name := range r.entries("submissions/" + folder) {
			places = append(places, folder+"/"+name)
		}
	}
	if len(places) > maxExamples {
		r.Warn("package.too-many-solutions", "Limit", maxExamples)
	}
	for _, at := range places[:min(len(places), maxExamples)] {
		folder, config := path.Dir(at), configOfExample(at, rules)
		expected, known := expectationOf(folder, config)
		if extra := r.extras.Programs["submissions/"+at]; extra.Folder != "" {
			folder, expected, known = strings.ReplaceAll(extra.Folder, "/", "-"), problem.Expectation(extra.Expected), true
			config.Entrypoint = extra.Entrypoint
		}
		if !known {
			unknown = append(unknown, folder)
			continue
		}
		program, err := r.program("submissions/"+at, config.Entrypoint, false)
		if errors.Is(err, errNoSource) {
			binaries = append(binaries, at)
			continue
		} else if err != nil {
			return err
		}
		program.Language = cmp.Or(r.extras.Programs["submissions/"+at].Language, languageIDs[config.Language], config.Language, program.Language)
		example := problem.Example{Program: program, Folder: textfile.Printable([]byte(folder)), Expected: expected}
		r.exampleAt[at] = len(r.Manifest.Examples)
		if r.Manifest.Examples = append(r.Manifest.Examples, example); at == r.extras.Reference {
			r.Reference = example.Path()
		}
		if limit := int64(r.Manifest.Limits.CodeKiB) << 10; limit > 0 && r.sizeOf("submissions/"+at) > limit {
			long = append(long, at)
		}
		if !r.config.legacy() && !expected.Right() && boundsTimeLimit(example, config) {
			r.Timed = append(r.Timed, example.Path())
		}
	}
	if len(unknown) > 0 {
		r.Warn("package.unknown-folders", "Names", some(slices.Compact(unknown)))
	}
	if len(binaries) > 0 {
		r.Warn("package.binary", "Path", some(binaries))
	}
	if len(long) > 0 {
		r.Warn("package.long-solutions", "Names", some(long))
	}
	return nil
}

// sizeOf is that of a file, or of all that a folder holds.
func (r *reader) sizeOf(at string) int64 {
	size := r.files[at].Size
	for _, name := range r.under(at) {
		size += r.files[at+"/"+name].Size
	}
	return size
}

// configOfExample applies each matching entry over those before it.
func configOfExample(at string, rules []exampleRule) (config exampleConfig) {
	for _, rule := range rules {
		if !rule.matches(path.Dir(at)) && !rule.matches(at) {
			continue
		}
		config.Language, config.Entrypoint, config.Timed = cmp.Or(rule.Language, config.Language), cmp.Or(rule.Entrypoint, config.Entrypoint), cmp.Or(rule.Timed, config.Timed)
		if rule.Permitted != nil {
			config.Permitted = rule.Permitted
		}
		if rule.Required != nil {
			config.Required = rule.Required
		}
		if rule.Score != nil {
			config.Score = rule.Score
		}
	}
	return config
}

func usualExpectation(folder string) (problem.Expectation, bool) {
	return problem.FolderExpectation(cmp.Or(folderAliases[folder], folder))
}

// expectationOf applies an entry over the folder's meaning. It is false if neither says what to expect.
func expectationOf(folder string, config exampleConfig) (problem.Expectation, bool) {
	e, known := usualExpectation(folder)
	if config.Permitted != nil {
		if e.Permitted = verdictsOf(config.Permitted); len(e.Permitted) >= len(allVerdicts) {
			e.Permitted = nil
		}
	}
	if config.Required != nil {
		e.Required = verdictsOf(config.Required)
	}
	for _, word := range config.Score[:min(len(config.Score), 2)] {
		if points, ok := problem.ParseNumber([]byte(word)); ok {
			e.Points = append(e.Points, points)
		}
	}
	e.Untimed = config.Timed == "false"
	return e, known || config.Permitted != nil || config.Required != nil || config.Score != nil
}

// boundsTimeLimit is true, in the newest format, of every solution that is not permitted to time out.
func boundsTimeLimit(example problem.Example, config exampleConfig) bool {
	permitted := example.Expected.Permitted
	switch {
	case example.Expected.Untimed || config.Timed == "upper":
		return false
	case config.Timed == "lower":
		return true
	case config.Permitted == nil && cmp.Or(folderAliases[example.Folder], example.Folder) == problem.CrashFolder:
		return true
	default:
		return len(permitted) > 0 && !slices.Contains(permitted, problem.TimeLimit)
	}
}

// allVerdicts are those that the formats know.
var allVerdicts = []problem.Verdict{problem.Accepted, problem.WrongAnswer, problem.TimeLimit, problem.RuntimeError}

func verdictsOf(codes words) (verdicts []problem.Verdict) {
	for _, code := range codes[:min(len(codes), len(allVerdicts))] {
		verdicts = append(verdicts, problem.Verdict(strings.Replace(line(code, len("RTE")), "RTE", string(problem.RuntimeError), 1)))
	}
	return verdicts
}

var globSyntax = strings.NewReplacer(`\*`, `[^/]*`, `\{`, `(?:`, `\}`, `)`, `,`, `|`)
