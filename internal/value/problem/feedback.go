package problem

// Feedback is how much of an explanation a problem's students get.
type Feedback string

// Each level includes those before it.
const (
	VerdictOnly        Feedback = "verdict"
	WithCounterexample Feedback = "counterexample"
	WithDiagnosis      Feedback = "diagnosis"
)

// Feedbacks lists the levels from least to most.
func Feedbacks() []Feedback { return []Feedback{VerdictOnly, WithCounterexample, WithDiagnosis} }
