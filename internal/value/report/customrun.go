package report

import (
	"judge/internal/base/message"
	"judge/internal/value/problem"
)

// CustomRun is one run on an input of the user's choice, or a run on each of the samples.
type CustomRun struct {
	Verdict       problem.Verdict   `json:"verdict"`
	CompileOutput string            `json:"compile_output,omitempty"`
	Notices       []message.Message `json:"notices,omitempty"`
	Usage         *Usage            `json:"usage,omitempty"`
	Evidence      Failure           `json:"evidence,omitzero"`
	// Refusal says why the input was not run. There is then no verdict.
	Refusal message.Message `json:"refusal,omitzero"`
	// Samples stand for Usage and Evidence in a run of the samples, whose Verdict is that of the first to fail. One that
	// passed has its evidence too, and one that was not run has no verdict.
	Samples []TestResult `json:"samples,omitempty"`
}

// ForStudent drops the checker's notes for staff.
func (r CustomRun) ForStudent() CustomRun {
	r.Evidence, r.Samples = r.Evidence.ForStudent(), Report{Tests: r.Samples}.ForStudent().Tests
	return r
}

// PassedSamples counts the samples that the program got right.
func (r CustomRun) PassedSamples() (passed int) {
	for _, sample := range r.Samples {
		if sample.Verdict == problem.Accepted {
			passed++
		}
	}
	return passed
}

// WithoutAnswer keeps what the program did, and drops all that tells whether its output was right.
// The verdict is then empty for a run that ended normally.
func (r CustomRun) WithoutAnswer() CustomRun {
	// The calls end at the first wrong one, which would tell as much as the answer.
	r.Evidence.Expected, r.Evidence.Difference, r.Evidence.Call = Excerpt{}, nil, nil
	if r.Verdict == problem.Accepted || r.Verdict == problem.WrongAnswer {
		r.Verdict, r.Evidence.Cause = "", message.Message{}
	}
	return r
}
