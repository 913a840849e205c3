package report

import (
	"strings"

	"judge/internal/base/message"
	"judge/internal/value/problem"
)

// namedPrefix starts the key of an instructor's mistake. None of the judge's own ids has a dot.
const namedPrefix = "named."

// Diagnosis names a mistake: one of the judge's own, which the catalogue words, or one that an instructor named.
type Diagnosis struct {
	ID string `json:"id"`
	// Picture is the counterexample as a program with this mistake plays it.
	Picture *problem.Picture `json:"picture,omitempty"`
	// The rest is only for an instructor's. Solution is the ProgramKey of the example that the program behaves like.
	Solution string `json:"solution,omitempty"`
	Name     string `json:"name,omitempty"`
	Hint     string `json:"hint,omitempty"`
}

// NamedDiagnosis says that a program behaves like an example that stands for a named mistake.
func NamedDiagnosis(e problem.Example) *Diagnosis {
	return &Diagnosis{ID: e.Mistake.ID, Solution: e.ProgramKey(), Name: e.Mistake.Name, Hint: e.Mistake.Hint}
}

// Named reports whether the mistake is an instructor's.
func (d Diagnosis) Named() bool { return d.Solution != "" }

// Key tells the mistake from every other of its problem, even if an instructor's id is also one of the judge's own.
func (d Diagnosis) Key() string {
	if d.Named() {
		return namedPrefix + d.ID
	}
	return d.ID
}

// IsNamedKey reports whether a Key is that of an instructor's mistake.
func IsNamedKey(key string) bool { return strings.HasPrefix(key, namedPrefix) }

// KeyFor takes a Key or an id from a user, and gives the Key. An id that the judge has a mistake for means that one.
func KeyFor(id string) string {
	if id == "" || IsNamedKey(id) || message.Known(Diagnosis{ID: id}.Title().ID) {
		return id
	}
	return namedPrefix + id
}

// DiagnosisWithKey is false for a named mistake that the manifest no longer has.
func DiagnosisWithKey(key string, m problem.Manifest) (Diagnosis, bool) {
	id, named := strings.CutPrefix(key, namedPrefix)
	if !named {
		return Diagnosis{ID: id}, true
	}
	example, found := m.MistakeWithID(id)
	return *NamedDiagnosis(example), found
}

// TitleOfKey is the Title of the mistake with a key. It is zero for an empty key, and for a named mistake that the
// manifest no longer has.
func TitleOfKey(key string, m problem.Manifest) message.Message {
	if diagnosis, current := DiagnosisWithKey(key, m); current && key != "" {
		return diagnosis.Title()
	}
	return message.Message{}
}

// Title is the mistake's name in a few words.
func (d Diagnosis) Title() message.Message {
	if d.Named() {
		return message.New("text", "Text", d.Name)
	}
	return message.New("mistake." + d.ID + ".title")
}

// Text says what the program seems to do, and which rule it misses.
func (d Diagnosis) Text() message.Message {
	if d.Named() {
		return message.New("text", "Text", d.Hint)
	}
	return message.New("mistake." + d.ID + ".text")
}

// Reword gives a named mistake the name and hint that it has in a manifest, and reports whether the diagnosis stands.
// It drops one whose mistake is gone, or has another solution now.
func (e *Explanation) Reword(m problem.Manifest) (stands bool) {
	if e == nil || e.Diagnosis == nil || !e.Diagnosis.Named() {
		return true
	}
	example, found := m.MistakeWithID(e.Diagnosis.ID)
	if !found || example.ProgramKey() != e.Diagnosis.Solution {
		e.Diagnosis = nil
		return false
	}
	e.Diagnosis.Name, e.Diagnosis.Hint = example.Mistake.Name, example.Mistake.Hint
	return true
}

// Behaviour sums up, in digests, what a wrong program did on the inputs that every program of its problem is run on.
type Behaviour struct {
	// Inputs stands for those inputs, and Failures for which of them the program got wrong.
	Inputs   string `json:"inputs"`
	Failures string `json:"failures"`
	// Fingerprint is equal for programs that also failed in the same ways.
	Fingerprint string `json:"fingerprint"`
	Trait       Trait  `json:"trait,omitempty"`
}

// Trait is what staff should know of a behaviour before they name it. It is empty for most.
type Trait string

const (
	// Constant is a program that prints the same thing on every input.
	Constant Trait = "constant"
	// Blank is a program that crashes or prints nothing on every input. Too many mistakes do that for it to be named.
	Blank Trait = "blank"
	// Ambiguous is a program that behaves like several named mistakes.
	Ambiguous Trait = "ambiguous"
)

// CanBeNamed reports whether a mistake made from the program would be recognised in others.
func (b *Behaviour) CanBeNamed() bool { return b != nil && b.Trait != Blank && b.Trait != Ambiguous }

// Excludes reports whether two programs are known to be wrong on different inputs, so that neither matches the other.
func (b *Behaviour) Excludes(other *Behaviour) bool {
	return b != nil && other != nil && b.Inputs == other.Inputs && b.Failures != other.Failures
}
