package icpc

import (
	"slices"
	"strings"

	"judge/internal/job"
	"judge/internal/problem"
)

const extrasFile = "judge.yaml"

// extras is what this judge knows of a problem and the formats cannot say. Other judges ignore the file.
type extras struct {
	// LanguageFactors gives slower languages more time.
	LanguageFactors  bool   `yaml:"language_factors,omitempty"`
	Reference        string `yaml:"reference,omitempty"`
	GeneratorMaxSize int    `yaml:"generator_max_size,omitempty"`
	// Groups are plain ones, which may hold samples and whose tests need not follow one another.
	Groups []problem.Group `yaml:"groups,omitempty"`
	// Tests are all of them, in their order.
	Tests []extraTest `yaml:"tests,omitempty"`
}

type extraTest struct {
	Path   string `yaml:"path"`
	Name   string `yaml:"name"`
	Sample bool   `yaml:"sample,omitempty"`
	Group  string `yaml:"group,omitempty"`
	Note   string `yaml:"note,omitempty"`
}

func (r *reader) readExtras() error { return readYAML(r, extrasFile, &r.extras) }

func (r *reader) applyExtras() error {
	r.Manifest.Limits.Flat, r.Reference = !r.extras.LanguageFactors, r.extras.Reference
	if len(r.extras.Tests) == 0 {
		return nil
	}
	if !r.extrasFit() {
		r.Warn("package.stale-extras")
		return nil
	}
	tests, args := r.Manifest.Tests, r.ValidatorArgs
	r.Manifest.Tests, r.ValidatorArgs = nil, nil
	taken := map[string]bool{}
	for _, extra := range r.extras.Tests {
		at := slices.Index(r.testPaths, extra.Path)
		test := tests[at]
		test.Name, test.Sample, test.Note = uniqueName(taken, extra.Name), extra.Sample, line(extra.Note, job.MaxNoteLength)
		if len(r.extras.Groups) > 0 {
			test.Group = extra.Group
		}
		r.Manifest.Tests, r.ValidatorArgs = append(r.Manifest.Tests, test), append(r.ValidatorArgs, args[at])
	}
	if len(r.extras.Groups) > 0 {
		r.Manifest.Groups, r.Manifest.Scoring, r.Unbounded = r.extras.Groups, nil, false
	}
	return nil
}

// extrasFit is false once someone has added or removed a test and left the file as it was.
func (r *reader) extrasFit() bool {
	var listed []string
	for _, test := range r.extras.Tests {
		grouped := slices.ContainsFunc(r.extras.Groups, func(g problem.Group) bool { return g.Name == test.Group && g.Name != "" && g.Points >= 0 })
		if len(r.extras.Groups) > 0 && !grouped || strings.Trim(test.Name, ". ") == "" {
			return false
		}
		listed = append(listed, test.Path)
	}
	return slices.Equal(slices.Sorted(slices.Values(listed)), slices.Sorted(slices.Values(r.testPaths)))
}
