package icpc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"judge/internal/value/problem"
)

// commonConfig is what problem.yaml has in both formats.
type commonConfig struct {
	UUID    string `yaml:"uuid"`
	Source  string `yaml:"source,omitempty"`
	License string `yaml:"license,omitempty"`
	Owner   string `yaml:"rights_owner,omitempty"`
	Limits  limits `yaml:"limits"`
}

type newestConfig struct {
	Version Format            `yaml:"problem_format_version"`
	Type    oneOrMore         `yaml:"type,omitempty"`
	Name    map[string]string `yaml:"name"`
	Credits struct {
		Authors oneOrMore `yaml:"authors,omitempty"`
	} `yaml:"credits,omitempty"`
	Common commonConfig `yaml:",inline"`
}

type legacyConfig struct {
	Version    Format       `yaml:"problem_format_version"`
	Type       string       `yaml:"type,omitempty"`
	Name       string       `yaml:"name"`
	Author     string       `yaml:"author,omitempty"`
	Common     commonConfig `yaml:",inline"`
	Validation string       `yaml:"validation,omitempty"`
	Flags      string       `yaml:"validator_flags,omitempty"`
	Grading    grading      `yaml:"grading,omitempty"`
}

// oneOrMore is written as a plain string if it is one.
type oneOrMore []string

func (o oneOrMore) MarshalYAML() (any, error) {
	if len(o) == 1 {
		return o[0], nil
	}
	return []string(o), nil
}

func (w *writer) addConfig() {
	m := w.Manifest
	common := commonConfig{
		UUID: uuid.NewSHA1(uuid.NameSpaceOID, []byte(w.ID+w.Title)).String(), Source: w.Statement.Credit.Source,
		Limits: limits{
			Memory: whole(m.Limits.MemoryMiB), Output: whole(m.Limits.OutputMiB), Code: whole(m.Limits.CodeKiB),
			ValidationTime: whole(m.Checking.Seconds), ValidationMemory: whole(m.Checking.MemoryMiB),
		},
	}
	common.License, common.Owner = w.rights()
	if w.legacy {
		w.addText(configFile, marshal(w, w.legacyConfig(common)))
		w.addText(timeLimitFile, fmt.Sprintln(m.Limits.CPU(1).Seconds()))
	} else {
		w.addText(configFile, marshal(w, w.newestConfig(common)))
	}
}

// rights gives the licence and the owner that the formats allow together, and leaves the rest to judge.yaml.
func (w *writer) rights() (license, owner string) {
	credit := w.Statement.Credit
	license, owner = strings.ToLower(credit.License), credit.Owner
	switch {
	case license == "public domain":
		owner, w.extras.Owner = "", owner
	case !slices.Contains(licenses, license), license != "unknown" && cmp.Or(owner, credit.Authors, credit.Source) == "":
		license = ""
	}
	if license != credit.License {
		w.extras.License = credit.License
	}
	return license, owner
}

func (w *writer) titleIn(language string) string {
	return cmp.Or(w.Statement.Titles[language], w.Title)
}

func (w *writer) newestConfig(common commonConfig) newestConfig {
	c := newestConfig{Version: Newest, Name: map[string]string{}, Common: common}
	for _, text := range w.Statement.Texts {
		c.Name[languageCode(text)] = w.titleIn(text.Language)
	}
	if authors := w.Statement.Credit.Authors; authors != "" {
		c.Credits.Authors = strings.Split(authors, ", ")
	}
	if w.scored() {
		c.Type = append(c.Type, "scoring")
	}
	if w.Manifest.Checking.Interactive {
		c.Type = append(c.Type, "interactive")
	}
	l := &c.Common.Limits
	if l.TimeLimit = w.Manifest.Limits.CPU(1).Seconds(); w.Manifest.Limits.CPUMillis%1000 != 0 {
		l.TimeResolution = l.TimeLimit
	}
	// The judge holds solutions to the limit with no margin, so it can promise none.
	l.Multipliers.Accepted, l.Multipliers.TooSlow = 1, 1
	return c
}

func (w *writer) legacyConfig(common commonConfig) legacyConfig {
	m := w.Manifest
	c := legacyConfig{Version: Legacy, Name: w.Title, Author: w.Statement.Credit.Authors, Common: common}
	c.Common.Limits.TimeMultiplier = m.ForExport.TimeMultiplier
	if w.flagsInConfig() {
		c.Flags = w.flags(m.Checking.Args)
	}
	if w.scored() {
		c.Type, c.Grading.ShowGroups = "scoring", true
	}
	if m.ForExport.Minimise {
		c.Grading.Objective = "min"
	}
	if len(m.Checking.Checkers) > 0 {
		if c.Validation = "custom"; w.scored() && !w.scoring.Counted {
			c.Validation += " score"
		}
		if m.Checking.Interactive {
			c.Validation += " interactive"
		}
	}
	return c
}

// flagsInConfig is true if problem.yaml holds the checker's flags, which is the only place where some judges look.
func (w *writer) flagsInConfig() bool {
	return w.legacy && !slices.ContainsFunc(w.Manifest.Tests, func(t problem.ManifestTest) bool { return t.CheckerArgs != nil })
}

// areFlags is true of arguments that stay the same when they are joined with spaces and split again.
func areFlags(args []string) bool { return slices.Equal(strings.Fields(strings.Join(args, " ")), args) }

func (w *writer) flags(args []string) string {
	if !areFlags(args) {
		w.refuse("export.spaced-arguments", "Names", some(args))
	}
	return strings.Join(args, " ")
}
