package problem

import "slices"

// InputFormat describes a problem's input in the language of package inputformat. Its zero value is no format.
type InputFormat struct {
	Text string `json:"text"`
	// Proposed means that the judge inferred it from the tests, and no instructor has accepted it.
	Proposed bool `json:"proposed,omitempty"`
}

// Accepted gives the text of a format that an instructor wrote or accepted, and otherwise nothing.
func (f InputFormat) Accepted() string {
	if f.Proposed {
		return ""
	}
	return f.Text
}

// GeneratorFamily is the inputs of a problem's generator program.
const GeneratorFamily = "generator"

// Vetting is what a problem's input validators did with garbled inputs. It is empty if that has not been tried, as in a
// version that was stored before data format 4.
type Vetting string

// A strict validator refused one of them. A lax one accepts anything, and so cannot vouch for an input.
const (
	Strict Vetting = "strict"
	Lax    Vetting = "lax"
)

// HasUsefulValidator reports whether an input that the validators accept can be taken as valid.
func (m Manifest) HasUsefulValidator() bool { return len(m.Validators) > 0 && m.Vetting != Lax }

func (m Manifest) vetsStrictly() bool { return len(m.Validators) > 0 && m.Vetting == Strict }

// UsesFormat reports whether fresh inputs are made from the input format. A proposed one needs a strict validator.
func (m Manifest) UsesFormat() bool {
	return m.Format.Accepted() != "" || m.Format.Text != "" && m.vetsStrictly()
}

// VariesSamples reports whether fresh inputs are made by changing the samples. That stands in for, or adds to, a format
// that nobody has written.
func (m Manifest) VariesSamples() bool {
	return m.vetsStrictly() && m.Lab.Function == nil && m.Format.Accepted() == "" && slices.ContainsFunc(m.Tests, func(t ManifestTest) bool { return t.Sample })
}

// HasOneAnswer reports whether all tests have the same answer file, as those of an interactive problem often do.
func (m Manifest) HasOneAnswer() bool {
	return len(m.Tests) > 0 && !slices.ContainsFunc(m.Tests, func(t ManifestTest) bool { return t.Answer != m.Tests[0].Answer })
}
