package problem

import "judge/internal/base/message"

// Verdict is the outcome of a test or of a whole submission.
type Verdict string

// JudgeError is the judge's own failure; every other verdict is the program's doing.
const (
	Accepted     Verdict = "AC"
	WrongAnswer  Verdict = "WA"
	TimeLimit    Verdict = "TLE"
	MemoryLimit  Verdict = "MLE"
	OutputLimit  Verdict = "OLE"
	RuntimeError Verdict = "RE"
	CompileError Verdict = "CE"
	JudgeError   Verdict = "JE"
)

// Verdicts lists every verdict in the order that pages show them.
func Verdicts() []Verdict {
	return []Verdict{Accepted, WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, RuntimeError, CompileError, JudgeError}
}

// Title spells the verdict out.
func (v Verdict) Title() message.Message { return message.New("verdict." + string(v)) }
