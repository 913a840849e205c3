package job

import (
	"path"
	"reflect"
	"slices"
	"strings"

	"judge/internal/problem"
)

// Hash is the SHA-256 of a file's content, in lower-case hexadecimal.
type Hash string

// File is a stored file with the name that people know it by.
type File struct {
	Path string `json:"path"`
	Hash Hash   `json:"hash"`
}

// The bounds of a problem.
const (
	MinCPUMillis = 100
	MaxCPUMillis = 60_000
	MinMemoryMiB = 16
	MaxMemoryMiB = 8192
	MaxOutputMiB = 256
	MaxTests     = 5000
	// MaxNameLength, in characters, is for a test's name and a problem's title.
	MaxNameLength = 80
	MaxNoteLength = 500
)

// ProblemKind picks the code that gives a manifest its meaning.
type ProblemKind string

// Expansion is the built-in problem, and Custom any that was written or imported.
const (
	Expansion ProblemKind = "expansion"
	Custom    ProblemKind = "custom"
)

// Manifest is one immutable version of a problem.
type Manifest struct {
	Kind   ProblemKind     `json:"kind"`
	Limits problem.Limits  `json:"limits"`
	Groups []problem.Group `json:"groups,omitempty"`
	// Scoring holds a package's own rules. Groups then only lists the groups that hold tests.
	Scoring  *problem.Scoring `json:"scoring,omitempty"`
	Tests    []Test           `json:"tests"`
	Examples []Example        `json:"examples,omitempty"`

	// The rest is for Custom problems.
	Checking   OutputCheck `json:"checking,omitzero"`
	Validators []Validator `json:"validators,omitempty"`
	Reference  *Program    `json:"reference,omitempty"`
	Generator  *Generator  `json:"generator,omitempty"`

	// ForExport changes nothing here.
	ForExport ExportTerms `json:"for_export,omitzero"`
}

// ExportTerms are what a legacy package said that only other judges act on. They are kept so that an export
// says them again.
type ExportTerms struct {
	// TimeMultiplier, unless 0, is what the slowest accepted solution's time is multiplied by to give the limit.
	TimeMultiplier float64 `json:"time_multiplier,omitempty"`
	// Minimise means that a lower score is better.
	Minimise bool `json:"minimise,omitempty"`
}

// OutputCheck is how outputs are judged.
type OutputCheck struct {
	// Checkers must all accept. With none, Args are the flags of a problem.Comparison.
	Checkers    []Program `json:"checkers,omitempty"`
	Args        []string  `json:"args,omitempty"`
	Interactive bool      `json:"interactive,omitempty"`
	// Seconds and MemoryMiB bound a checker, unless they are 0.
	Seconds   int `json:"seconds,omitempty"`
	MemoryMiB int `json:"memory_mib,omitempty"`
}

// Validator is an input validator, with the arguments for an input that belongs to no group.
type Validator struct {
	Program
	Args []string `json:"args,omitempty"`
}

// ValidatorArgs are input validators' arguments, by validator's name. Those under "" are for any that is not named.
type ValidatorArgs map[string][]string

// For gives one validator's arguments. Its name may be listed with its extension or without.
func (a ValidatorArgs) For(name string) []string {
	for _, key := range []string{name, strings.TrimSuffix(name, path.Ext(name))} {
		if args, ok := a[key]; ok {
			return args
		}
	}
	return a[""]
}

// ForTest gives the validator with the arguments that hold for one of the problem's tests.
func (v Validator) ForTest(test Test) Validator {
	if test.ValidatorArgs != nil {
		v.Args = test.ValidatorArgs.For(v.Name)
	}
	return v
}

// ValidatorsFor gives every validator with the arguments that hold for one of the problem's tests.
func (m Manifest) ValidatorsFor(test Test) (validators []Validator) {
	for _, validator := range m.Validators {
		validators = append(validators, validator.ForTest(test))
	}
	return validators
}

// ReferenceExample gives the reference, which must exist, as a right example in a folder. at is the index of the
// example that it already is, or -1.
func (m Manifest) ReferenceExample(folder string) (example Example, at int) {
	right, _ := FolderExpectation(AcceptedFolder)
	at = slices.IndexFunc(m.Examples, func(e Example) bool { return e.Expected.Right() && slices.Equal(e.Files, m.Reference.Files) })
	return Example{Program: *m.Reference, Folder: folder, Expected: right}, at
}

// Generator is called as `generator SEED SIZE`, with sizes from 1 to MaxSize.
type Generator struct {
	Program
	MaxSize int `json:"max_size"`
}

// The bounds of Generator.MaxSize.
const (
	DefaultGeneratorSize = 1000
	MaxGeneratorSize     = 1_000_000_000
)

// Test is a manifest's entry for one test. Its name is unique within the manifest.
type Test struct {
	Name   string `json:"name"`
	Sample bool   `json:"sample,omitempty"`
	Group  string `json:"group,omitempty"`
	Family string `json:"family,omitempty"`
	// Note tells instructors what the test is for.
	Note   string `json:"note,omitempty"`
	Input  Hash   `json:"input"`
	Answer Hash   `json:"answer"`
	// CheckerArgs, unless nil, replace Checking.Args.
	CheckerArgs []string `json:"checker_args,omitzero"`
	// ValidatorArgs, unless nil, replace each validator's own Args. They hold the bounds of the test's group.
	ValidatorArgs ValidatorArgs `json:"validator_args,omitzero"`
	// Shown are files that the statement shows in a sample's place. Their paths are extensions, such as .out.
	Shown []File `json:"shown,omitempty"`
}

// Key is equal for tests on which a program gets the same result.
func (t Test) Key() string {
	key := string(t.Input + t.Answer)
	if t.CheckerArgs != nil {
		key += "\x00"
	}
	for _, arg := range t.CheckerArgs {
		key += arg + "\x00"
	}
	return key
}

// JudgesLike reports whether tests with the same Key get the same result under both manifests.
func (m Manifest) JudgesLike(other Manifest) bool {
	return m.Kind == other.Kind && m.Limits == other.Limits && reflect.DeepEqual(m.Checking, other.Checking)
}

// programs lists those that a job of the kind may run, apart from the examples.
func (m Manifest) programs(kind Kind) []Program {
	programs := slices.Clone(m.Checking.Checkers)
	if kind == Grade {
		return programs
	}
	for _, validator := range m.Validators {
		programs = append(programs, validator.Program)
	}
	if m.Reference != nil {
		programs = append(programs, *m.Reference)
	}
	if m.Generator != nil {
		programs = append(programs, m.Generator.Program)
	}
	return programs
}

// Needs gives, for each kind of job, the languages that a worker must have beside that of the job's source.
func (m Manifest) Needs() map[Kind][]string {
	needs := map[Kind][]string{}
	for _, kind := range []Kind{Grade, Explain, Try, Challenge} {
		for _, program := range m.programs(kind) {
			if id := program.Language; id != "" && id != ScriptLanguage && !slices.Contains(needs[kind], id) {
				needs[kind] = append(needs[kind], id)
			}
		}
	}
	return needs
}

// Files lists every file that a job may read.
func (m Manifest) Files() (hashes []Hash) {
	for _, test := range m.Tests {
		hashes = append(hashes, test.Input, test.Answer)
	}
	programs := m.programs(Explain)
	for _, example := range m.Examples {
		programs = append(programs, example.Program)
	}
	for _, program := range programs {
		for _, file := range program.Files {
			hashes = append(hashes, file.Hash)
		}
	}
	return hashes
}
