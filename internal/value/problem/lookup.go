package problem

import (
	"slices"

	"judge/internal/base/blob"
)

// ReferenceFolder stands in for a folder where the reference solution is listed among the examples.
const ReferenceFolder = "reference"

// TestWithInput gives the name of the first test that has the input, or "" if there is none.
func (m Manifest) TestWithInput(input blob.Hash) string {
	if at := slices.IndexFunc(m.Tests, func(t ManifestTest) bool { return t.Input == input }); at >= 0 {
		return m.Tests[at].Name
	}
	return ""
}

// KnownSolutions lists the examples. The reference comes first, as a right one, unless it is among them.
func (m Manifest) KnownSolutions() []Example {
	if m.Reference != nil {
		if reference, at := m.ReferenceExample(ReferenceFolder); at < 0 {
			return append([]Example{reference}, m.Examples...)
		}
	}
	return m.Examples
}
