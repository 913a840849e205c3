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

	"judge/internal/job"
	"judge/internal/problem"
)

const (
	examplesFile = "submissions/submissions.yaml"
	maxExamples  = 500
)

// folderAliases are names that real packages use in place of the format's.
var folderAliases = map[string]string{
	"runtime_error": job.CrashFolder, "memory_limit_exceeded": job.CrashFolder,
	"time_limit": job.SlowFolder, "partially_correct": job.PartialFolder,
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

func (r *reader) readExamples() error {
	configs := map[string]exampleConfig{}
	if err := readYAML(r, examplesFile, &configs); err != nil {
		return err
	}
	if slices.ContainsFunc(slices.Collect(maps.Values(configs)), func(c exampleConfig) bool { return len(c.Others) > 0 }) {
		r.Warn("package.partial-expectations")
	}
	var unknown, binaries []string
	for _, folder := range r.entries("submissions") {
		for _, name := range r.entries("submissions/" + folder) {
			example, entry, known := expectationOf(folder, name, configs)
			if !known || len(r.Manifest.Examples) == maxExamples {
				unknown = append(unknown, folder)
				continue
			}
			program, err := r.program(path.Join("submissions", folder, name), entry, false)
			if errors.Is(err, errNoSource) {
				binaries = append(binaries, folder+"/"+name)
				continue
			} else if err != nil {
				return err
			}
			program.Language = cmp.Or(example.Language, program.Language)
			example.Program = program
			r.Manifest.Examples = append(r.Manifest.Examples, example)
		}
	}
	if len(unknown) > 0 {
		r.Warn("package.unknown-folders", "Names", some(slices.Compact(unknown)))
	}
	if len(binaries) > 0 {
		r.Warn("package.binary", "Path", some(binaries))
	}
	return nil
}

// expectationOf applies each matching entry, the most general first, over the folder's meaning.
func expectationOf(folder, name string, configs map[string]exampleConfig) (example job.Example, entry string, known bool) {
	example.Folder = job.Printable([]byte(folder))
	e := &example.Expected
	*e, known = job.FolderExpectation(cmp.Or(folderAliases[folder], folder))
	for _, pattern := range slices.SortedFunc(maps.Keys(configs), func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }) {
		if !matchesGlob(pattern, folder) && !matchesGlob(pattern, folder+"/"+name) {
			continue
		}
		c := configs[pattern]
		example.Language, entry = cmp.Or(languageIDs[c.Language], c.Language, example.Language), cmp.Or(c.Entrypoint, entry)
		if c.Permitted != nil {
			e.Permitted = verdictsOf(c.Permitted)
		}
		if c.Required != nil {
			e.Required = verdictsOf(c.Required)
		}
		for _, word := range c.Score {
			if points, ok := problem.ParseNumber([]byte(word)); ok {
				e.Points = append(e.Points, points)
			}
		}
		e.Untimed = e.Untimed || c.Timed == "false"
		known = known || c.Permitted != nil || c.Required != nil || c.Score != nil
	}
	return example, entry, known
}

func verdictsOf(codes words) (verdicts []problem.Verdict) {
	for _, code := range codes {
		verdicts = append(verdicts, problem.Verdict(strings.Replace(line(code, len("RTE")), "RTE", string(problem.RuntimeError), 1)))
	}
	return verdicts
}

var globSyntax = strings.NewReplacer(`\*`, `[^/]*`, `\{`, `(?:`, `\}`, `)`, `,`, `|`)

func matchesGlob(pattern, name string) bool {
	matched, _ := regexp.MatchString("^(?:"+globSyntax.Replace(regexp.QuoteMeta(strings.TrimSuffix(pattern, "/")))+")$", name)
	return matched || pattern == name
}
