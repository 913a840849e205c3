package report

import "strings"

// Call is a run of a function problem, in the notation of the student's language.
type Call struct {
	// Text has one call on each line, and ends with the one that went wrong.
	Text Excerpt `json:"text"`
	// Expected and Got are the results of the last call. Got is empty if it did not return.
	Expected Excerpt `json:"expected,omitzero"`
	Got      Excerpt `json:"got,omitzero"`
}

// IsSequence reports whether there are several calls.
func (c *Call) IsSequence() bool { return strings.Contains(c.Text.Text, "\n") }

func (c *Call) text() string {
	if c == nil {
		return ""
	}
	return c.Text.Text
}

// Step is one of several calls, with its results. They are empty for a call that returns nothing.
type Step struct{ Call, Expected, Got string }

// Steps is nil unless there are several calls, and a line of results for each.
func (c *Call) Steps() (steps []Step) {
	calls, expected, got := strings.Split(c.Text.Text, "\n"), strings.Split(c.Expected.Text, "\n"), strings.Split(c.Got.Text, "\n")
	if !c.IsSequence() || c.Text.Cut || max(len(expected), len(got)) != len(calls) {
		return nil
	}
	lacking := make([]string, len(calls))
	expected, got = append(expected, lacking...), append(got, lacking...)
	for i, call := range calls {
		steps = append(steps, Step{call, expected[i], got[i]})
	}
	return steps
}
