package problem

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/value/program"
)

// The bounds on named mistakes. A name may have MaxNameLength characters.
const (
	MaxMistakes        = 50
	MaxHintLength      = 1000
	MaxMistakeIDLength = 64
)

// NamedMistake is what an instructor says of a known wrong solution, for the students whose programs behave like it.
type NamedMistake struct {
	// ID is unique within the problem, and outlasts a change of the name.
	ID   string `json:"id"`
	Name string `json:"name"`
	Hint string `json:"hint"`
}

var mistakeID = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*$`)

// IsMistakeID reports whether an id suits an address and a script.
func IsMistakeID(id string) bool { return len(id) <= MaxMistakeIDLength && mistakeID.MatchString(id) }

// CheckMistakeName tidies a name, and refuses one that is empty or too long.
func CheckMistakeName(name string) (string, error) {
	name, err := shorttext.OneLine(name, "name", MaxNameLength)
	if err == nil && name == "" {
		err = message.New("mistakes.no-name")
	}
	return name, err
}

// CheckHint tidies a hint, and refuses one that is empty or too long.
func CheckHint(hint string) (string, error) {
	hint, err := shorttext.Lines(hint, "hint", MaxHintLength)
	if err == nil && hint == "" {
		err = message.New("mistakes.no-hint")
	}
	return hint, err
}

// Named reports whether the example stands for a named mistake.
func (e Example) Named() bool { return e.Mistake.ID != "" }

// OnlySlow reports whether the example is known for nothing but passing the time limit. All slow programs look alike
// from outside, so no student's is matched with it for that.
func (e Example) OnlySlow() bool { return slices.Equal(e.Expected.Required, []Verdict{TimeLimit}) }

// ProgramKey is equal for examples with the same files in the same language, whatever they are called.
func (e Example) ProgramKey() string {
	return shortDigest(fmt.Appendf(nil, "%q %q %q", e.Language, e.Encoding, e.Files))
}

// shortDigest is shorter than the hash of a stored file, so that it is never taken for one.
func shortDigest(content []byte) string { return string(blob.Sum(content))[:32] }

// NamedExamples lists the examples that stand for named mistakes.
func (m Manifest) NamedExamples() []Example {
	return slices.DeleteFunc(slices.Clone(m.Examples), func(e Example) bool { return !e.Named() })
}

// MistakeWithID finds the example that stands for a named mistake.
func (m Manifest) MistakeWithID(id string) (Example, bool) {
	at := slices.IndexFunc(m.Examples, func(e Example) bool { return e.Named() && e.Mistake.ID == id })
	if at < 0 {
		return Example{}, false
	}
	return m.Examples[at], true
}

// WithMistakesOf gives the manifest with another version's named mistakes in place of its own.
func (m Manifest) WithMistakesOf(other Manifest) Manifest {
	m.Examples = append(slices.DeleteFunc(slices.Clone(m.Examples), Example.Named), other.NamedExamples()...)
	return m
}

// Matching is what it takes to compare a program's behaviour with that of others.
type Matching struct {
	// Key is equal for versions that have the same inputs and judge them alike. It is empty for a problem that has no
	// manifest, whose programs are not compared.
	Key string
	// Comparison says which outputs are the same.
	Comparison Comparison
	Mistakes   []KnownMistake
}

// KnownMistake is a named mistake whose solution can be compiled.
type KnownMistake struct {
	Example
	Code program.Code
}

// Matching gives the manifest's, for a machine that has its files.
func (m Manifest) Matching(files blob.Locator) (matching Matching) {
	for _, example := range m.NamedExamples() {
		matching.Mistakes = append(matching.Mistakes, KnownMistake{example, example.In(files)})
	}
	if len(m.Checking.Checkers) == 0 {
		matching.Comparison, _ = ParseComparison(m.Checking.Args) // Bad flags are refused when a test is checked.
		matching.Comparison.CaseSensitive = matching.Comparison.CaseSensitive || m.Lab.Function != nil
	} else {
		// A checker's rules are unknown. Most read numbers by their value.
		matching.Comparison.Absolute = new(0.0)
	}
	// Naming a mistake must not change the key, or all that was learnt of the others would be forgotten.
	m.Examples = slices.DeleteFunc(slices.Clone(m.Examples), func(e Example) bool { return !e.Expected.Right() })
	encoded, _ := json.Marshal(m) // A manifest that can be stored can be encoded.
	matching.Key = shortDigest(encoded)
	return matching
}
