package custom

import (
	"context"
	"slices"

	"judge/internal/base/message"
	"judge/internal/value/problem"
)

// rehearsed is an interactive Problem that can make fresh inputs for its interactor.
type rehearsed struct{ formatted }

// canRehearse needs every test to have the same answer file, since nothing could write one for a fresh input. It is
// usually empty.
func (p *basic) canRehearse() bool {
	tests := p.manifest.Tests
	return p.format != nil && p.manifest.Reference != nil && len(tests) > 0 &&
		!slices.ContainsFunc(tests, func(t problem.ManifestTest) bool { return t.Answer != tests[0].Answer })
}

// Interaction implements problem.Interactor.
func (p rehearsed) Interaction(ctx context.Context) (problem.Interaction, error) {
	return interactive{p.basic}.Interaction(ctx)
}

// judged gives the problem as it runs a solution: with its interactor, if it has one.
func (p *basic) judged() problem.Problem {
	if p.manifest.Checking.Interactive {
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
	reference, err := p.tools.compileAccepted(ctx, *p.manifest.Reference)
	if err != nil {
		return nil, err
	}
	defer reference.Close()
	outcome, err := reference.Try(ctx, p.judged(), problem.Case{Input: problem.File{Content: input}, Answer: problem.File{Content: answer}}, p.suite.Limits)
	if err == nil && outcome.Verdict != problem.Accepted {
		err = message.New("input.reference-failed", "Verdict", outcome.Verdict, "Said", outcome.StaffNote)
	}
	return answer, err
}
