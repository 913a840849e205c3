package app

import (
	"strconv"
	"strings"

	"judge/internal/job"
)

// testIndex finds a problem's tests by input and by name, in a time that does not grow with their number.
type testIndex struct {
	byInput map[job.Hash]string
	// lastSuffix has each name in use, and the highest number that has been tried after it. Its keys are in lower
	// case, since the file systems that tests are downloaded to ignore case.
	lastSuffix map[string]int
}

func newTestIndex(tests []job.Test) testIndex {
	index := testIndex{byInput: map[job.Hash]string{}, lastSuffix: map[string]int{}}
	for _, test := range tests {
		index.record(test.Name, test.Input)
	}
	return index
}

func (x testIndex) record(name string, input job.Hash) {
	if x.byInput[input] == "" {
		x.byInput[input] = name
	}
	x.lastSuffix[strings.ToLower(name)] = 1
}

// withInput gives the name of the first test with that input, or "" if there is none.
func (x testIndex) withInput(input job.Hash) string { return x.byInput[input] }

// add records a test and returns its name, which is the wanted one with a number after it if that is taken.
func (x testIndex) add(wanted string, input job.Hash) string {
	name, key := wanted, strings.ToLower(wanted)
	for x.lastSuffix[strings.ToLower(name)] > 0 {
		x.lastSuffix[key]++
		name = wanted + "-" + strconv.Itoa(x.lastSuffix[key])
	}
	x.record(name, input)
	return name
}
