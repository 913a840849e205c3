package authoring

import (
	"judge/internal/base/blob"
	"judge/internal/base/naming"
	"judge/internal/value/problem"
)

// testIndex finds a problem's tests by input and by name, in a time that does not grow with their number.
type testIndex struct {
	byInput map[blob.Hash]string
	names   naming.Set
}

func newTestIndex(tests []problem.ManifestTest) testIndex {
	index := testIndex{byInput: map[blob.Hash]string{}, names: naming.Set{}}
	for _, test := range tests {
		index.names.Add(test.Name)
		index.record(test.Name, test.Input)
	}
	return index
}

func (x testIndex) record(name string, input blob.Hash) {
	if x.byInput[input] == "" {
		x.byInput[input] = name
	}
}

// withInput gives the name of the first test with that input, or "" if there is none.
func (x testIndex) withInput(input blob.Hash) string { return x.byInput[input] }

// add records a test and returns its name, which is the wanted one with a number after it if that is taken.
func (x testIndex) add(wanted string, input blob.Hash) string {
	name := x.names.Take(wanted, "")
	x.record(name, input)
	return name
}
