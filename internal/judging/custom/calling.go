package custom

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"
	"time"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/format/signature"
	"judge/internal/judging/function"
	"judge/internal/value/problem"
)

// calling is a function problem. Its inputs are calls, and its outputs are what a driver says that they returned.
type calling struct {
	*basic
	// written decides which inputs are valid. inferred has the further bounds that fresh inputs keep to.
	written, inferred *signature.Signature
}

// newCalling gives a problem that has a reference every means to explain itself.
func newCalling(p *basic) (_ problem.Problem, err error) {
	c, texts := calling{basic: p}, p.manifest.Lab.Function
	if c.written, err = signature.Parse(texts.Signature); err == nil {
		c.inferred, err = signature.ParseInferred(cmp.Or(texts.Inferred, texts.Signature))
	}
	if err != nil {
		return nil, fmt.Errorf("the signature needs a newer judge: %s", err.Error())
	}
	if p.calling = &c; p.manifest.Reference == nil {
		return c, nil
	}
	return explainedCalling{calling: c, probes: sync.OnceValue(c.inferred.Probes)}, nil
}

// Validate implements problem.Problem. It also takes calls as a person types them, and gives them as JSON.
func (p calling) Validate(ctx context.Context, raw []byte, encoding textfile.Encoding) (problem.Input, error) {
	input, err := Decode(raw, encoding)
	if err != nil {
		return input, err
	}
	if input.Content, err = p.written.AsJSON(input.Content); err != nil {
		return input, err
	}
	return input, p.tools.Vet(ctx, p.manifest.Validators, input.Content)
}

// Vet implements problem.Vetter.
func (p calling) Vet(ctx context.Context, input []byte) error {
	if _, err := p.written.Read(input); err != nil {
		return err
	}
	return p.tools.Vet(ctx, p.manifest.Validators, input)
}

func (p calling) run(c problem.Case, output []byte) (function.Run, error) {
	input, inputErr := c.Input.Bytes()
	answer, answerErr := c.Answer.Bytes()
	if err := errors.Join(inputErr, answerErr); err != nil {
		return function.Run{}, err
	}
	comparison, _ := problem.ParseComparison(p.args(c)) // A checker's arguments are no flags, and give no tolerance.
	run, err := function.NewRun(p.written, input, answer, output, comparison)
	if err != nil {
		err = fmt.Errorf("%w: the test does not fit the signature: %s", problem.ErrCheckerFailed, err.Error())
	}
	return run, err
}

// Check implements problem.Problem. A checker, if there is one, is given the results as JSON.
func (p calling) Check(ctx context.Context, c problem.Case, output []byte) (problem.Judgement, error) {
	run, err := p.run(c, output)
	switch {
	case err != nil:
		return problem.Judgement{}, err
	case len(p.manifest.Checking.Checkers) > 0 && run.WellTyped():
		return p.basic.Check(ctx, c, output)
	case run.Right():
		return problem.Judgement{Verdict: problem.Accepted}, nil
	default:
		return problem.Judgement{Verdict: problem.WrongAnswer, Reason: message.New(problem.WrongCall)}, nil
	}
}

// Transcribe implements problem.Caller.
func (p calling) Transcribe(language string, c problem.Case, output []byte) (problem.Transcript, error) {
	run, err := p.run(c, output)
	if err != nil {
		return problem.Transcript{}, err
	}
	return run.Transcribe(language), nil
}

// explainedCalling is a function problem with a reference solution.
type explainedCalling struct {
	calling
	probes func() [][]byte
}

// Solve implements problem.Solver. A reference says that it does not allow a call, such as a pop from an empty stack, by
// raising an error, so that is no fault to tell staff of.
func (p explainedCalling) Solve(ctx context.Context, input []byte) ([]byte, error) {
	calls, err := p.written.Read(input)
	if err != nil {
		return nil, err
	}
	output, err := solving{p.basic}.Solve(ctx, input)
	if refusal, refused := errors.AsType[message.Message](err); refused && refusal.Args["Verdict"] == string(problem.RuntimeError) {
		return nil, message.New("function.not-allowed", "Said", refusal.Args["Said"])
	} else if err != nil {
		return nil, err
	}
	results := p.written.Results(output, signature.MaxValues)
	if err := p.written.CheckResults(calls, results); err != nil {
		return nil, message.New("function.reference-misfit", "Cause", err)
	}
	return p.written.WriteResults(results), nil
}

// Hurried implements problem.Hurrier.
func (p explainedCalling) Hurried(cpu time.Duration) problem.Solver {
	p.basic = solving{p.basic}.Hurried(cpu).(solving).basic
	return p
}

// CrossCheck implements problem.CrossChecker.
func (p explainedCalling) CrossCheck(ctx context.Context, c problem.Case) error {
	return solving{p.basic}.CrossCheck(ctx, c)
}

// Families implements problem.Generator. An instructor's generator goes first.
func (p explainedCalling) Families() []problem.Family {
	return append(generating{solving{p.basic}}.Families(), p.inferred.Families()...)
}

// Generate implements problem.Generator.
func (p explainedCalling) Generate(ctx context.Context, family string, seed uint64, size int) ([]byte, error) {
	if generator := p.manifest.Generator; generator != nil && family == problem.GeneratorFamily {
		return p.tools.Generate(ctx, *generator, seed, size)
	}
	return p.inferred.Generate(family, seed, size)
}

// Probes implements problem.Prober.
func (p explainedCalling) Probes() [][]byte { return p.probes() }

// Complexity implements problem.Reducer.
func (p explainedCalling) Complexity(input []byte) []int { return p.inferred.Complexity(input) }

// Reductions implements problem.Reducer.
func (p explainedCalling) Reductions(input []byte) iter.Seq[[]byte] {
	return p.inferred.Reductions(input)
}

// IsFair implements problem.Cautious.
func (p explainedCalling) IsFair(input []byte) bool {
	_, err := p.inferred.Read(input)
	return err == nil
}
