package job

import "judge/internal/problem"

// Hash is the SHA-256 of a file's content, in lower-case hexadecimal.
type Hash string

// ProblemKind picks the code that gives a manifest its meaning.
type ProblemKind string

// Expansion is the built-in problem.
const Expansion ProblemKind = "expansion"

// Manifest is one immutable version of a problem.
type Manifest struct {
	Kind   ProblemKind     `json:"kind"`
	Limits problem.Limits  `json:"limits"`
	Groups []problem.Group `json:"groups,omitempty"`
	Tests  []Test          `json:"tests"`
}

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
}

// JudgesLike reports whether a run on the same input and answer gets the same verdict under both manifests.
func (m Manifest) JudgesLike(other Manifest) bool {
	return m.Kind == other.Kind && m.Limits == other.Limits
}
