package problem

import (
	"path"
	"reflect"
	"slices"
	"strings"

	"judge/internal/base/blob"
	"judge/internal/value/program"
)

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

// Kind picks the code that gives a manifest its meaning.
type Kind string

// ExpansionKind is the built-in problem, and CustomKind is any that was written or imported.
const (
	ExpansionKind Kind = "expansion"
	CustomKind    Kind = "custom"
)

// Manifest is one immutable version of a problem.
type Manifest struct {
	Kind   Kind    `json:"kind"`
	Limits Limits  `json:"limits"`
	Groups []Group `json:"groups,omitempty"`
	// Scoring holds a package's own rules. Groups then only lists the groups that hold tests.
	Scoring  *Scoring       `json:"scoring,omitempty"`
	Tests    []ManifestTest `json:"tests"`
	Examples []Example      `json:"examples,omitempty"`

	// These fields are only for problems of CustomKind.
	Checking   OutputCheck        `json:"checking,omitzero"`
	Validators []ValidatorProgram `json:"validators,omitempty"`
	Reference  *program.Program   `json:"reference,omitempty"`
	Generator  *GeneratorProgram  `json:"generator,omitempty"`
	Format     InputFormat        `json:"format,omitzero"`
	Vetting    Vetting            `json:"vetting,omitempty"`
	Lab        Lab                `json:"lab,omitzero"`

	// ForExport has no effect on grading.
	ForExport ExportSettings `json:"for_export,omitzero"`
}

// ExportSettings are what a legacy package said that only other judges act on. They are kept so that an export
// says them again.
type ExportSettings struct {
	// TimeMultiplier, unless 0, is what the slowest accepted solution's time is multiplied by to give the limit.
	TimeMultiplier float64 `json:"time_multiplier,omitempty"`
	// Minimise means that a lower score is better.
	Minimise bool `json:"minimise,omitempty"`
}

// OutputCheck is how outputs are judged.
type OutputCheck struct {
	// An output is right if all of the Checkers accept it. With no checkers, Args are the flags of a Comparison.
	Checkers    []program.Program `json:"checkers,omitempty"`
	Args        []string          `json:"args,omitempty"`
	Interactive bool              `json:"interactive,omitempty"`
	// Seconds and MemoryMiB bound a checker, unless they are 0.
	Seconds   int `json:"seconds,omitempty"`
	MemoryMiB int `json:"memory_mib,omitempty"`
}

// ValidatorProgram is an input validator, with the arguments for an input that belongs to no group.
type ValidatorProgram struct {
	program.Program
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
func (v ValidatorProgram) ForTest(test ManifestTest) ValidatorProgram {
	if test.ValidatorArgs != nil {
		v.Args = test.ValidatorArgs.For(v.Name)
	}
	return v
}

// ValidatorsFor gives every validator with the arguments that hold for one of the problem's tests.
func (m Manifest) ValidatorsFor(test ManifestTest) (validators []ValidatorProgram) {
	for _, validator := range m.Validators {
		validators = append(validators, validator.ForTest(test))
	}
	return validators
}

// ReferenceExample gives the reference solution as an accepted example in the given folder. The manifest must have a
// reference. at is the index of an accepted example with the same files, or -1.
func (m Manifest) ReferenceExample(folder string) (example Example, at int) {
	right, _ := FolderExpectation(AcceptedFolder)
	at = slices.IndexFunc(m.Examples, func(e Example) bool { return e.Expected.Right() && slices.Equal(e.Files, m.Reference.Files) })
	return Example{Program: *m.Reference, Folder: folder, Expected: right}, at
}

// GeneratorProgram is called as `generator SEED SIZE`, with sizes from 1 to MaxSize.
type GeneratorProgram struct {
	program.Program
	MaxSize int `json:"max_size"`
}

// These are the default and the highest value of GeneratorProgram.MaxSize.
const (
	DefaultGeneratorSize = 1000
	MaxGeneratorSize     = 1_000_000_000
)

// ManifestTest is a manifest's entry for one test. Its name is unique within the manifest.
type ManifestTest struct {
	Name   string `json:"name"`
	Sample bool   `json:"sample,omitempty"`
	Group  string `json:"group,omitempty"`
	Family string `json:"family,omitempty"`
	// Note tells instructors what the test is for.
	Note   string    `json:"note,omitempty"`
	Input  blob.Hash `json:"input"`
	Answer blob.Hash `json:"answer"`
	// CheckerArgs, unless nil, replace Checking.Args.
	CheckerArgs []string `json:"checker_args,omitzero"`
	// ValidatorArgs, unless nil, replace each validator's own Args. They hold the bounds of the test's group.
	ValidatorArgs ValidatorArgs `json:"validator_args,omitzero"`
	// Shown holds files that the statement shows in place of a sample's input or answer. Their paths are only
	// extensions, such as .out.
	Shown []blob.File `json:"shown,omitempty"`
}

// Key is equal for tests on which a program gets the same result.
func (t ManifestTest) Key() string {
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
	return m.Kind == other.Kind && m.Limits == other.Limits && reflect.DeepEqual(m.Checking, other.Checking) &&
		reflect.DeepEqual(m.Lab.Graded(), other.Lab.Graded())
}

// InputPrograms lists the programs that make, validate and answer fresh inputs.
func (m Manifest) InputPrograms() (programs []program.Program) {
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

// Files lists every file that a job may read.
func (m Manifest) Files() (hashes []blob.Hash) {
	for _, test := range m.Tests {
		hashes = append(hashes, test.Input, test.Answer)
	}
	for _, file := range m.Lab.files() {
		hashes = append(hashes, file.Hash)
	}
	programs := slices.Concat(m.Checking.Checkers, m.InputPrograms())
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
