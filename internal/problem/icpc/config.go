package icpc

import (
	"cmp"
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"judge/internal/job"
	"judge/internal/message"
	"judge/internal/problem"
)

const (
	configFile    = "problem.yaml"
	timeLimitFile = ".timelimit"
	domjudgeFile  = "domjudge-problem.ini"

	legacyFormat = "legacy"
	newestFormat = "2025-09"

	defaultMemoryMiB = 2048
	defaultOutputMiB = 8
	maxCheckerTime   = 600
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
		Accepted float64 `yaml:"ac_to_time_limit"`
	} `yaml:"time_multipliers,omitempty"`
	Memory           int `yaml:"memory,omitempty"`
	Output           int `yaml:"output,omitempty"`
	ValidationTime   int `yaml:"validation_time,omitempty"`
	ValidationMemory int `yaml:"validation_memory,omitempty"`

	Others map[string]yaml.Node `yaml:",inline"`
}

type grading struct {
	Objective string `yaml:"objective"`
}

func (c config) legacy() bool { return c.Version == "" || strings.HasPrefix(c.Version, legacyFormat) }

// is reports whether the problem has a type, which the legacy format may give under validation.
func (c config) is(kind string) bool {
	return slices.Contains(c.Type, kind) || slices.Contains(c.Validation, kind)
}

var licenses = []string{"", "unknown", "public domain", "cc0", "cc by", "cc by-sa", "educational", "permission"}

func (r *reader) readConfig() error {
	if !r.has(configFile) {
		r.Warn("package.no-config")
	}
	if err := readYAML(r, configFile, &r.config); err != nil {
		return err
	}
	c := r.config
	if !c.legacy() && !slices.Contains([]string{newestFormat, "2025-09-draft", "2023-07", "2023-07-draft"}, c.Version) {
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
	r.Title = cmp.Or(c.Name[""], c.Name["en"])
	for _, language := range slices.Sorted(maps.Keys(c.Name)) {
		r.Title = cmp.Or(r.Title, c.Name[language])
	}
	list := func(n names) string { return line(strings.Join(n, ", "), job.MaxNoteLength) }
	r.Statement.Credit = job.Credit{Authors: list(append(c.Author, c.Credits...)), Source: list(c.Source), License: list(names{c.License}), Owner: list(c.Owner)}
	return r.readLimits()
}

var statedSeconds = regexp.MustCompile(`(?m)\A\W*?([\d.]+)\s*\z|^timelimit\s*=\s*['"]?([\d.]+)`)

func (r *reader) readLimits() error {
	l := r.config.Limits
	for _, known := range strings.Fields("time_safety_margin code compilation_time compilation_memory validation_output validation_passes") {
		delete(l.Others, known)
	}
	if len(l.Others) > 0 {
		r.Warn("package.unknown-keys", "Path", configFile+" (limits)", "Names", some(slices.Sorted(maps.Keys(l.Others))))
	}
	for _, name := range []string{timeLimitFile, domjudgeFile} {
		if l.TimeLimit != 0 || !r.has(name) {
			continue
		}
		content, err := r.read(name, maxYAMLBytes)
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
		r.TimeMultiplier = cmp.Or(l.TimeMultiplier, 5)
	}
	for _, bound := range []struct {
		key                string
		value, least, most float64
	}{
		{"time_limit", l.TimeLimit, job.MinCPUMillis / 1000.0, job.MaxCPUMillis / 1000},
		{"time_multiplier", r.TimeMultiplier, 1, 1000}, {"time_resolution", r.TimeResolution, 0.001, job.MaxCPUMillis / 1000},
		{"memory", float64(l.Memory), job.MinMemoryMiB, job.MaxMemoryMiB}, {"output", float64(l.Output), 1, job.MaxOutputMiB},
		{"validation_time", float64(l.ValidationTime), 1, maxCheckerTime}, {"validation_memory", float64(l.ValidationMemory), job.MinMemoryMiB, job.MaxMemoryMiB},
	} {
		if bound.value != 0 && !(bound.value >= bound.least && bound.value <= bound.most) {
			return message.New("package.bad-limit", "Name", bound.key, "Value", bound.value, "Min", bound.least, "Max", bound.most)
		}
	}
	r.Manifest.Limits = problem.Limits{
		CPUMillis: int(math.Round(l.TimeLimit * 1000)), MemoryMiB: cmp.Or(l.Memory, defaultMemoryMiB), OutputMiB: cmp.Or(l.Output, defaultOutputMiB), Flat: true,
	}
	r.Manifest.Checking = job.OutputCheck{Interactive: r.config.is("interactive"), Seconds: l.ValidationTime, MemoryMiB: l.ValidationMemory}
	return nil
}

var constantUse = regexp.MustCompile(`\{\{(\w+)(?:\.(\w+))?\}\}|\\constant\{(\w+)(?:\.(\w+))?\}`)

// withConstants leaves alone whatever names no constant.
func (r *reader) withConstants(text []byte) []byte {
	if len(r.config.Constants) == 0 {
		return text
	}
	room := maxProgramBytes
	return constantUse.ReplaceAllFunc(text, func(use []byte) []byte {
		match := constantUse.FindStringSubmatch(string(use))
		forms, form := r.config.Constants[match[1]+match[3]], cmp.Or(match[2]+match[4], "value")
		value, known := forms[form]
		if plain, isPlain := forms[""]; isPlain && form == "value" {
			value, known = plain, true
		}
		if room -= len(value); !known || room < 0 {
			return use
		}
		return []byte(value)
	})
}

// line makes one printable line, of at most limit characters, of a package's text.
func line(text string, limit int) string {
	runes := []rune(strings.Join(strings.Fields(job.Printable([]byte(text))), " "))
	return strings.TrimSpace(string(runes[:min(len(runes), limit)]))
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
