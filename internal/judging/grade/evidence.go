package grade

import (
	"errors"
	"reflect"

	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// Evidence is what a report keeps of a run on a case.
func (o Outcome) Evidence(c problem.Case) (*report.Failure, error) {
	evidence := &report.Failure{Cause: o.Cause, Stderr: report.NewExcerpt(o.Stderr), StaffNote: report.NewExcerpt([]byte(o.StaffNote))}
	if o.Unit != nil {
		evidence.Unit = o.Unit.evidence()
		return evidence, nil
	}
	if o.interactive {
		// The files are the interactor's secret, even in a sample.
		evidence.Dialogue = report.NewExcerpt(o.Dialogue)
		return evidence, nil
	}
	input, inputErr := c.Input.Head(report.MaxExcerptBytes + 1)
	answer, answerErr := c.Answer.Head(report.MaxExcerptBytes + 1)
	evidence.Input, evidence.Expected, evidence.Got = report.NewExcerpt(input), report.NewExcerpt(answer), report.NewExcerpt(o.Stdout)
	if o.caller != nil {
		return evidence, errors.Join(inputErr, answerErr, o.addCalls(evidence, c))
	}
	var differenceErr error
	evidence.Difference, differenceErr = o.difference(c.Answer)
	return evidence, errors.Join(inputErr, answerErr, differenceErr)
}

// addCalls says in the student's language which call went wrong.
func (o Outcome) addCalls(evidence *report.Failure, c problem.Case) error {
	t, err := o.caller.Transcribe(o.language, c, o.Stdout)
	excerpt := func(text string) report.Excerpt { return report.NewExcerpt([]byte(text)) }
	evidence.Got, evidence.Call = report.NewExcerpt(t.Output), &report.Call{Text: excerpt(t.Calls), Expected: excerpt(t.Expected), Got: excerpt(t.Got)}
	if o.Cause.ID == problem.WrongCall && !t.Cause.IsZero() {
		evidence.Cause = t.Cause
	}
	return err
}

// difference is nil unless the problem's own comparison rejected the output.
func (o Outcome) difference(answer problem.File) (*report.Difference, error) {
	comparison, compared := problem.ComparisonBehind(o.Cause)
	if !compared {
		return nil, nil
	}
	mismatch, err := comparison.FirstMismatch(answer, o.Stdout)
	// A caller may have kept only the start of a long output, whose end must not be taken for the fault.
	if err != nil || mismatch == nil || !reflect.DeepEqual(mismatch.Reason, o.Cause) {
		return nil, err
	}
	return report.NewDifference(comparison, *mismatch, answer, o.Stdout)
}
