package custom

import (
	"context"

	"judge/internal/base/message"
	"judge/internal/value/problem"
)

// rehearsed is an interactive Problem that can make fresh inputs for its interactor.
type rehearsed struct{ formatted }

// canRehearse needs the tests to share their answer file, since nothing could write one for a fresh input.
func (p *basic) canRehearse() bool {
	return p.format != nil && p.manifest.Reference != nil && p.manifest.HasOneAnswer()
}

// Interaction implements problem.Interactor.
func (p rehearsed) Interaction(ctx context.Context) (problem.Interaction, error) {
	return interactive{p.basic}.Interaction(ctx)
}

// judged gives the problem as it runs a solution: with its interactor or its signature, if it has one.
func (p *basic) judged() problem.Problem {
	if p.calling != nil {
		return *p.calling
	} else if p.manifest.Checking.Interactive {
		return interactive{p}
	}
	return p
}

// rehearse is Solve for an interactive problem. It gives the tests' answer file, if the reference passes with it.
func (p solving) rehearse(ctx context.Context, input []byte) ([]byte, error) {
	c, err := p.suite.Tests[0].Load(ctx)
	if err != nil {
		return nil, err
	}
	answer, err := c.Answer.Bytes()
	if err != nil {
		return nil, err
	}
	reference, err := p.reference(ctx)
	if err != nil {
		return nil, err
	}
	defer reference.Close()
	outcome, err := reference.Try(ctx, p.judged(), p.suite.FreshCase(input, answer), p.suite.Limits)
	if err == nil && outcome.Verdict != problem.Accepted {
		err = message.New("input.reference-failed", "Verdict", outcome.Verdict, "Said", outcome.StaffNote)
	}
	return answer, err
}
