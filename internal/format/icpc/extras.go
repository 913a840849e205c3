package icpc

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"judge/internal/base/naming"
	"judge/internal/base/textfile"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

const extrasFile = "judge.yaml"

// extras is what this judge knows of a problem and the formats cannot say, so that an export can be imported again
// as the same problem. Other judges ignore the file.
type extras struct {
	// ID is the problem's own, where a package may not be named so.
	ID       string           `yaml:"id,omitempty"`
	Feedback problem.Feedback `yaml:"feedback,omitempty"`
	// LanguageFactors gives slower languages more time.
	LanguageFactors  bool   `yaml:"language_factors,omitempty"`
	Reference        string `yaml:"reference,omitempty"`
	GeneratorMaxSize int    `yaml:"generator_max_size,omitempty"`
	// License and Owner are those that problem.yaml may not have.
	License string `yaml:"license,omitempty"`
	Owner   string `yaml:"rights_owner,omitempty"`
	// ValidatorArgs are for an input that belongs to no group.
	ValidatorArgs *validatorArgs `yaml:"validator_args,omitempty,flow"`

	// Signature makes it a function problem.
	Signature string `yaml:"signature,omitempty"`

	// UnitTests says how the files in the folder of that name are run.
	UnitTests *writtenUnitTests `yaml:"unit_tests,omitempty"`

	// Mistakes name what is wrong with some of the solutions.
	Mistakes []writtenMistake `yaml:"mistakes,omitempty"`

	// Names has, by path, what a group's folder or a statement's file is really called. It is empty for a validator that
	// is only there for other judges.
	Names map[string]string `yaml:"names,omitempty"`
	// Programs has, by path, those that had to be changed.
	Programs map[string]extraProgram `yaml:"programs,omitempty"`
	// Originals has, by path, the statements that had to be rewritten.
	Originals map[string]originalText `yaml:"originals,omitempty"`

	// Parts are folders that are no groups. They only give some of a group's tests other arguments.
	Parts []string `yaml:"parts,omitempty"`
	// Groups are plain ones, which may hold samples and whose tests need not follow one another.
	Groups []problem.Group `yaml:"groups,omitempty"`
	// Tests are all of them, in their order.
	Tests []extraTest `yaml:"tests,omitempty"`
}

type extraProgram struct {
	Name     string `yaml:"name,omitempty"`
	Language string `yaml:"language,omitempty"`
	// Encoding is that of a program that is not Unicode.
	Encoding textfile.Encoding `yaml:"encoding,omitempty"`
	// Files has the true names of those that were renamed.
	Files map[string]string `yaml:"files,omitempty"`
	// Folder, unless empty, and the rest replace what the package says of a solution.
	Folder     string             `yaml:"folder,omitempty"`
	Entrypoint string             `yaml:"entrypoint,omitempty"`
	Expected   writtenExpectation `yaml:"expected,omitempty,flow"`
}

// writtenExpectation is job.Expectation as judge.yaml has it.
type writtenExpectation struct {
	Required  []problem.Verdict `yaml:"required,omitempty"`
	Permitted []problem.Verdict `yaml:"permitted,omitempty"`
	Partial   bool              `yaml:"partial,omitempty"`
	Points    []float64         `yaml:"points,omitempty"`
	Untimed   bool              `yaml:"untimed,omitempty"`
}

// originalText is a file to read in place of a statement, as long as nobody has changed the statement.
type originalText struct {
	Path string `yaml:"path"`
	// Checksum is the SHA-256 of the rewritten statement.
	Checksum string `yaml:"checksum"`
}

type extraTest struct {
	Path string `yaml:"path"`
	// Copy is where a sample that counts for a group is repeated, so that other judges show it.
	Copy   string `yaml:"copy,omitempty"`
	Name   string `yaml:"name"`
	Sample bool   `yaml:"sample,omitempty"`
	Group  string `yaml:"group,omitempty"`
	Note   string `yaml:"note,omitempty"`
	// ValidatorArgs are there only if the package's own files could not hold them.
	ValidatorArgs *validatorArgs `yaml:"validator_args,omitempty,flow"`
}

func (r *reader) readExtras() error {
	top, err := readYAML(r, extrasFile, &r.extras)
	if err != nil {
		return err
	}
	r.extrasTop = top
	e, credit := r.extras, &r.Statement.Credit
	if e.Feedback != "" && !slices.Contains(problem.Feedbacks(), e.Feedback) {
		return placeOf(extrasFile, top, "feedback").fault("yaml.needs-choice", "Choices", problem.Feedbacks())
	}
	if r.Feedback, r.Manifest.Limits.Flat = e.Feedback, !e.LanguageFactors; e.ID != "" && shortName(e.ID) == cmp.Or(r.Name, shortName(e.ID)) {
		r.Name = line(e.ID, problem.MaxNameLength)
	}
	if e.License != "" && (credit.License == "" || strings.EqualFold(credit.License, e.License)) {
		credit.License = line(e.License, problem.MaxNoteLength)
	}
	credit.Owner = cmp.Or(credit.Owner, line(e.Owner, problem.MaxNoteLength))
	for _, part := range e.Parts {
		r.parts[part] = true
	}
	return nil
}

func (r *reader) isOnlyForOthers(name string) bool {
	original, listed := r.extras.Names[name]
	return listed && original == ""
}

// restoredName is a file's true name, unless that could not be the name of a file in a folder.
func restoredName(written, original string) string {
	if !filepath.IsLocal(original) || original == "." || path.Clean(original) != original || len(original) > 4*program.MaxFileNameBytes {
		return written
	}
	return textfile.Printable([]byte(original))
}

func (r *reader) restoreProgram(at string, program program.Program) program.Program {
	extra := r.extras.Programs[at]
	program.Name, program.Language = path.Base(restoredName(program.Name, extra.Name)), cmp.Or(extra.Language, program.Language)
	for i, file := range program.Files {
		program.Files[i].Path = restoredName(file.Path, extra.Files[file.Path])
	}
	if hasTop(at, "input_validators") {
		r.validatorNames[program.Name] = path.Base(at)
	}
	return program
}

// writtenName is what the package's YAML files call an input validator.
func (r *reader) writtenName(validator string) string {
	return cmp.Or(r.validatorNames[validator], validator)
}

// groupAt gives the group that a folder under data stands for, which for a part is the folder above.
func (r *reader) groupAt(folder string) string {
	for parentOf(folder) != "" && r.parts[folder] {
		folder = parentOf(folder)
	}
	return folder
}

// applyExtras gives the tests and groups their true names, order and rules.
func (r *reader) applyExtras() error {
	if len(r.extras.Tests) == 0 {
		return nil
	}
	if !r.extrasFit() {
		r.Warn("package.stale-extras")
		return nil
	}
	m, byPath, taken := &r.Manifest, map[string]problem.ManifestTest{}, naming.Set{}
	for i, testPath := range r.testPaths {
		byPath[testPath] = m.Tests[i]
	}
	m.Tests = nil
	for _, extra := range r.extras.Tests {
		test := byPath[extra.Path]
		test.Name = taken.Take(strings.NewReplacer("/", "-", `\`, "-").Replace(line(extra.Name, problem.MaxNameLength)), "")
		test.Sample, test.Note = extra.Sample, line(extra.Note, problem.MaxNoteLength)
		if extra.Copy != "" {
			test.Shown = byPath[extra.Copy].Shown
		}
		if extra.ValidatorArgs != nil {
			test.ValidatorArgs = argsByValidator(m.Validators, func(v problem.ValidatorProgram) []string {
				return problem.ValidatorArgs(*extra.ValidatorArgs).For(v.Name)
			})
		}
		if len(r.extras.Groups) > 0 {
			test.Group = extra.Group
		}
		m.Tests = append(m.Tests, test)
	}
	switch {
	case len(r.extras.Groups) > 0:
		m.Groups, m.Scoring, r.Unbounded = r.extras.Groups, nil, false
	case m.Scoring != nil:
		r.restoreGroupNames()
	}
	return nil
}

func (r *reader) restoreGroupNames() {
	m := &r.Manifest
	names, taken := map[string]string{}, naming.Set{}
	for _, rule := range m.Scoring.Rules[1:] {
		names[rule.Group] = taken.Take(restoredName(rule.Group, r.extras.Names["data/"+rule.Group]), "")
	}
	renameGroups(m.Scoring, m.Tests, names)
}

// extrasFit is false once someone has added or removed a test and left the file as it was.
func (r *reader) extrasFit() bool {
	var listed []string
	groups := map[string]bool{}
	for _, group := range r.extras.Groups {
		groups[group.Name] = group.Name != "" && group.Points >= 0
	}
	for _, test := range r.extras.Tests {
		if len(groups) > 0 && !groups[test.Group] || strings.Trim(test.Name, ". ") == "" {
			return false
		}
		if listed = append(listed, test.Path); test.Copy != "" {
			listed = append(listed, test.Copy)
		}
	}
	return slices.Equal(slices.Sorted(slices.Values(listed)), slices.Sorted(slices.Values(r.testPaths)))
}
