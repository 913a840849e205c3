package icpc

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

const (
	configFile    = "problem.yaml"
	timeLimitFile = ".timelimit"
	domjudgeFile  = "domjudge-problem.ini"

	defaultMemoryMiB = 2048
	defaultOutputMiB = 8
	maxCheckerTime   = 600
	maxCodeKiB       = 1 << 30
)

// config is problem.yaml in either format.
type config struct {
	Version        string              `yaml:"problem_format_version"`
	Type           words               `yaml:"type"`
	Name           variants            `yaml:"name"`
	Author         names               `yaml:"author"`
	Credits        names               `yaml:"credits"`
	Source         names               `yaml:"source"`
	License        string              `yaml:"license"`
	Owner          names               `yaml:"rights_owner"`
	Limits         limits              `yaml:"limits"`
	Validation     words               `yaml:"validation"`
	ValidatorFlags words               `yaml:"validator_flags"`
	Grading        grading             `yaml:"grading"`
	Scoring        grading             `yaml:"scoring"`
	Languages      words               `yaml:"languages"`
	Constants      map[string]variants `yaml:"constants"`

	// These are known, and change nothing here.
	UUID         yaml.Node `yaml:"uuid"`
	Revision     yaml.Node `yaml:"version"`
	SourceURL    yaml.Node `yaml:"source_url"`
	Keywords     yaml.Node `yaml:"keywords"`
	Embargo      yaml.Node `yaml:"embargo_until"`
	AllowWriting yaml.Node `yaml:"allow_file_writing"`
}

type limits struct {
	TimeLimit      float64 `yaml:"time_limit,omitempty"`
	TimeMultiplier float64 `yaml:"time_multiplier,omitempty"`
	TimeResolution float64 `yaml:"time_resolution,omitempty"`
	Multipliers    struct {
		Accepted float64 `yaml:"ac_to_time_limit,omitempty"`
		TooSlow  float64 `yaml:"time_limit_to_tle,omitempty"`
	} `yaml:"time_multipliers,omitempty"`
	Memory           whole `yaml:"memory,omitempty"`
	Output           whole `yaml:"output,omitempty"`
	Code             whole `yaml:"code,omitempty"`
	ValidationTime   whole `yaml:"validation_time,omitempty"`
	ValidationMemory whole `yaml:"validation_memory,omitempty"`

	// The judge has its own limits in place of these.
	CompilationTime   float64 `yaml:"compilation_time,omitempty"`
	CompilationMemory whole   `yaml:"compilation_memory,omitempty"`
	ValidationOutput  whole   `yaml:"validation_output,omitempty"`

	Others map[string]yaml.Node `yaml:",inline"`
}

type grading struct {
	Objective  string `yaml:"objective,omitempty"`
	ShowGroups bool   `yaml:"show_test_data_groups,omitempty"`
}

func (c config) legacy() bool { return c.Version == "" || strings.HasPrefix(c.Version, string(Legacy)) }

// is reports whether the problem has a type, which the legacy format may give under validation.
func (c config) is(kind string) bool {
	return slices.Contains(c.Type, kind) || slices.Contains(c.Validation, kind)
}

var licenses = []string{"", "unknown", "public domain", "cc0", "cc by", "cc by-sa", "educational", "permission"}

func (r *reader) readConfig() error {
	if !r.has(configFile) {
		r.Warn("package.no-config")
	}
	top, err := readYAML(r, configFile, &r.config)
	if err != nil {
		return err
	}
	c := r.config
	if r.Format = Newest; c.legacy() {
		r.Format = Legacy
	}
	if !c.legacy() && !slices.Contains([]string{string(Newest), "2025-09-draft", "2023-07", "2023-07-draft"}, c.Version) {
		return message.New("package.unknown-version", "Version", some([]string{c.Version}))
	}
	for _, kind := range slices.Concat(c.Type, c.Validation) {
		if !slices.Contains(strings.Fields("pass-fail scoring interactive multi-pass submit-answer default custom score"), kind) {
			return message.New("package.unknown-type", "Name", some([]string{kind}))
		}
	}
	if !slices.Contains(licenses, strings.ToLower(c.License)) {
		r.Warn("package.unknown-license", "Name", some([]string{c.License}))
	}
	if len(c.Languages) > 0 && !slices.Contains(c.Languages, "all") {
		r.Warn("package.languages", "Names", some(c.Languages))
	}
	list := func(n names) string { return line(strings.Join(n, ", "), problem.MaxNoteLength) }
	r.Statement.Credit = problem.Attribution{Authors: list(append(c.Author, c.Credits...)), Source: list(c.Source), License: list(names{c.License}), Owner: list(c.Owner)}
	r.warnOfLimits()
	return r.readLimits(top)
}

var statedSeconds = regexp.MustCompile(`(?m)\A\W*?([\d.]+)\s*\z|^timelimit\s*=\s*['"]?([\d.]+)`)

// warnOfLimits names those that are not kept here, or that no page shows.
func (r *reader) warnOfLimits() {
	l := r.config.Limits
	if l.Code > program.MaxSourceBytes>>10 {
		r.Warn("package.code-limit-unmet", "Value", l.Code, "LimitKiB", program.MaxSourceBytes>>10)
	} else if l.Code != 0 {
		r.Warn("package.code-limit", "Value", l.Code)
	}
	if l.CompilationTime != 0 {
		r.Warn("package.compilation-limit", "Name", "compilation_time", "Value", l.CompilationTime)
	}
	if l.CompilationMemory != 0 {
		r.Warn("package.compilation-limit", "Name", "compilation_memory", "Value", l.CompilationMemory)
	}
	if l.ValidationOutput != 0 && l.ValidationOutput != defaultOutputMiB {
		r.Warn("package.validation-output", "Value", l.ValidationOutput, "LimitMiB", defaultOutputMiB)
	}
	// The margin is only for a package's authors, and passes are for multi-pass problems, which are refused.
	delete(l.Others, "time_safety_margin")
	delete(l.Others, "validation_passes")
	if len(l.Others) > 0 {
		r.Warn("package.unknown-keys", "Path", configFile+" (limits)", "Names", some(slices.Sorted(maps.Keys(l.Others))))
	}
}

func (r *reader) readLimits(top *yaml.Node) error {
	l := r.config.Limits
	for _, name := range []string{timeLimitFile, domjudgeFile} {
		if l.TimeLimit != 0 || !r.has(name) {
			continue
		}
		content, err := r.read(name, 1<<20)
		if err != nil {
			return err
		}
		if match := statedSeconds.FindSubmatch(content); match != nil {
			l.TimeLimit, _ = problem.ParseNumber(append(match[1], match[2]...))
		} else if name == timeLimitFile {
			r.Warn("package.bad-timelimit")
		}
	}
	r.TimeMultiplier, r.TimeResolution = cmp.Or(l.Multipliers.Accepted, l.TimeMultiplier, 2), cmp.Or(l.TimeResolution, 1)
	if r.config.legacy() {
		r.TimeMultiplier, r.Manifest.ForExport.TimeMultiplier = cmp.Or(l.TimeMultiplier, 5), l.TimeMultiplier
	}
	for _, bound := range []struct {
		key                string
		value, least, most float64
	}{
		{"time_limit", l.TimeLimit, problem.MinCPUMillis / 1000.0, problem.MaxCPUMillis / 1000},
		{"time_multiplier", r.TimeMultiplier, 1, 1000}, {"time_resolution", r.TimeResolution, 0.001, problem.MaxCPUMillis / 1000},
		{"memory", float64(l.Memory), problem.MinMemoryMiB, problem.MaxMemoryMiB}, {"output", float64(l.Output), 1, problem.MaxOutputMiB},
		{"code", float64(l.Code), 1, maxCodeKiB},
		{"validation_time", float64(l.ValidationTime), 1, maxCheckerTime}, {"validation_memory", float64(l.ValidationMemory), problem.MinMemoryMiB, problem.MaxMemoryMiB},
	} {
		if bound.value == 0 || bound.value >= bound.least && bound.value <= bound.most {
			continue
		}
		facts := []any{"Name", bound.key, "Value", bound.value, "Min", bound.least, "Max", bound.most}
		if at := placeOf(configFile, top, "limits", bound.key); at.key == "limits."+bound.key {
			return at.fault("yaml.bad-limit", facts...)
		}
		return message.New("package.bad-limit", facts...)
	}
	r.Manifest.Limits = problem.Limits{
		CPUMillis: int(math.Round(l.TimeLimit * 1000)), MemoryMiB: cmp.Or(int(l.Memory), defaultMemoryMiB), OutputMiB: cmp.Or(int(l.Output), defaultOutputMiB), Flat: true,
		CodeKiB: int(l.Code),
	}
	r.Manifest.Checking = problem.OutputCheck{Interactive: r.config.is("interactive"), Seconds: int(l.ValidationTime), MemoryMiB: int(l.ValidationMemory)}
	return nil
}

var constantUse = regexp.MustCompile(`\{\{(\w+)(?:\.(\w+))?\}\}|\\constant\{(\w+)(?:\.(\w+))?\}`)

// withConstants leaves alone whatever names no constant.
func (r *reader) withConstants(text []byte) []byte {
	if len(r.config.Constants) == 0 || !bytes.Contains(text, []byte("{{")) && !bytes.Contains(text, []byte(`\constant`)) {
		return text
	}
	return constantUse.ReplaceAllFunc(text, func(use []byte) []byte {
		match := constantUse.FindStringSubmatch(string(use))
		forms, form := r.config.Constants[match[1]+match[3]], cmp.Or(match[2]+match[4], "value")
		value, known := forms[form]
		if plain, isPlain := forms[""]; isPlain && form == "value" {
			value, known = plain, true
		}
		if r.constantBytes += len(value); !known || r.constantBytes > maxProgramBytes {
			return use
		}
		return []byte(value)
	})
}

// line makes one printable line, of at most limit characters, of a package's text.
func line(text string, limit int) string {
	const spare = 16 // A character takes up to four bytes, and spaces are dropped.
	runes := []rune(strings.Join(strings.Fields(textfile.Printable([]byte(text[:min(len(text), spare*limit)]))), " "))
	return strings.TrimSpace(string(runes[:min(len(runes), limit)]))
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
