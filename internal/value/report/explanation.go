package report

import (
	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/value/problem"
)

// Explanation is what was found out about a failure. Every part may be absent.
type Explanation struct {
	// Counterexample comes from a sample or a fresh input.
	Counterexample *Counterexample `json:"counterexample,omitempty"`
	// FromHidden comes from a hidden test, when nothing else failed. Students never see it.
	FromHidden *Counterexample   `json:"from_hidden,omitempty"`
	Diagnosis  *Diagnosis        `json:"diagnosis,omitempty"`
	Location   *Location         `json:"location,omitempty"`
	Growth     *Growth           `json:"growth,omitempty"`
	Notices    []message.Message `json:"notices,omitempty"`
	Effort     *Effort           `json:"effort,omitempty"`
	// Coverage is set by a challenge. Students never see it.
	Coverage *Coverage `json:"coverage,omitempty"`
	// Discarded is for staff, who should mend a solution or describe the input more strictly. Students never see it.
	Discarded *Discarded `json:"discarded,omitempty"`
	// Behaviour is for grouping the program with others. Students never see it.
	Behaviour *Behaviour `json:"behaviour,omitempty"`
}

// Discarded is a valid fresh input on which the problem's own solutions fail or disagree.
type Discarded struct {
	Input Excerpt         `json:"input"`
	Cause message.Message `json:"cause"`
}

// Coverage says how much a challenge really checked, so that finding nothing is not mistaken for a pass.
type Coverage struct {
	// Tried counts the different valid inputs on which the search ran the program.
	Tried int `json:"tried"`
	// Refused counts the inputs that the generator failed to make, or that the validator or reference refused.
	Refused int `json:"refused"`
	// Cause says why the first input was refused, or why nothing could be tried.
	Cause message.Message `json:"cause,omitzero"`
}

// Effort is what an explanation cost.
type Effort struct {
	Runs       int   `json:"runs"`
	WallMillis int64 `json:"wall_ms"`
}

// Counterexample is an input on which the program was seen to fail.
type Counterexample struct {
	Verdict problem.Verdict `json:"verdict"`
	// Input is the whole input, unless the server has stored it as a file under InputHash.
	Input     string    `json:"input,omitempty"`
	InputHash blob.Hash `json:"input_hash,omitempty"`
	Evidence  Failure   `json:"evidence"`
	// Minimal means that no single reduction of it still fails.
	Minimal bool `json:"minimal,omitempty"`
	// ForInteractor means that Input is what the interactor read. Students see only the conversation.
	ForInteractor bool `json:"for_interactor,omitempty"`
}

// Growth is the program's cost, measured on growing inputs of one kind.
type Growth struct {
	// Verdict is TimeLimit or MemoryLimit, and says which cost matters.
	Verdict problem.Verdict `json:"verdict"`
	Title   message.Message `json:"title"`
	Axis    message.Message `json:"axis"`
	Sketch  string          `json:"sketch,omitempty"`
	Points  []GrowthPoint   `json:"points"`
	// The limits are those of the program's language.
	LimitMillis int64 `json:"limit_ms"`
	LimitKiB    int64 `json:"limit_kib"`
}

// GrowthPoint is one measurement.
type GrowthPoint struct {
	Value           int64           `json:"value"`
	Verdict         problem.Verdict `json:"verdict"`
	Usage           Usage           `json:"usage"`
	ReferenceMicros int64           `json:"reference_us"`
}

// ReferenceMillis is the reference's time in the unit of the program's.
func (p GrowthPoint) ReferenceMillis() float64 { return float64(p.ReferenceMicros) / 1000 }

// ForStudent gives the parts that a student may see at a level of feedback, or nil if there are none.
func (e *Explanation) ForStudent(level problem.Feedback) *Explanation {
	if e == nil || level == problem.VerdictOnly {
		return nil
	}
	// The effort is left out because it includes the work on a hidden test.
	shown := &Explanation{Growth: e.Growth, Notices: e.Notices}
	if e.Counterexample != nil {
		shown.Counterexample = new(*e.Counterexample)
		shown.Counterexample.Evidence = e.Counterexample.Evidence.ForStudent()
		if e.Counterexample.ForInteractor {
			shown.Counterexample.Input, shown.Counterexample.InputHash = "", ""
		}
	}
	if level == problem.WithDiagnosis {
		shown.Diagnosis, shown.Location = e.Diagnosis, e.Location
	}
	return shown
}
