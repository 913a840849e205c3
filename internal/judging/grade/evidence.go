package grade

import (
	"errors"

	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// Evidence is what a report keeps of a run on a case.
func (o Outcome) Evidence(c problem.Case) (*report.Failure, error) {
	evidence := &report.Failure{Cause: o.Cause, Stderr: report.NewExcerpt(o.Stderr), StaffNote: report.NewExcerpt([]byte(o.StaffNote))}
	if o.interactive {
		// The files are the interactor's secret, even in a sample.
		evidence.Dialogue = report.NewExcerpt(o.Dialogue)
		return evidence, nil
	}
	input, inputErr := c.Input.Head(report.MaxExcerptBytes + 1)
	answer, answerErr := c.Answer.Head(report.MaxExcerptBytes + 1)
	evidence.Input, evidence.Expected, evidence.Got = report.NewExcerpt(input), report.NewExcerpt(answer), report.NewExcerpt(o.Stdout)
	return evidence, errors.Join(inputErr, answerErr)
}
