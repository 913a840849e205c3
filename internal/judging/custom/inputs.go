package custom

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/format/inputformat"
	"judge/internal/judging/language"
	"judge/internal/value/problem"
	"judge/sandbox"
)

const (
	// VariedFamily is the problem's samples with small changes.
	VariedFamily = "varied"
	// smallSize is the size up to which a search tries many inputs.
	smallSize = 12
	// ReferenceLeeway multiplies the time limit for the reference, which may be a slow and simple program.
	ReferenceLeeway = 3
	// maxSeed suits a generator that reads its seed into a 32-bit integer.
	maxSeed = 1<<31 - 1
)

var generatorLimits = language.Limits{CPU: 10 * time.Second, Wall: 30 * time.Second, MemoryBytes: 1 << 30, OutputBytes: 16 << 20}

// Decode changes only the encoding and the line ends.
func Decode(raw []byte, encoding textfile.Encoding) (problem.Input, error) {
	text, err := encoding.Decode(raw)
	if err != nil {
		return problem.Input{}, message.New("input.binary")
	}
	return problem.Input{Content: text.Content, Notices: text.Notices()}, nil
}

// Validate implements problem.Problem.
func (p *basic) Validate(ctx context.Context, raw []byte, encoding textfile.Encoding) (problem.Input, error) {
	input, err := Decode(raw, encoding)
	if err == nil {
		err = p.Vet(ctx, input.Content)
	}
	return input, err
}

// Vet implements problem.Vetter. A proposed format has no say, since the validators may allow more than the tests show.
func (p *basic) Vet(ctx context.Context, input []byte) error {
	if p.format != nil && !p.manifest.Format.Proposed {
		if err := p.format.Check(input); err != nil {
			return err
		}
	}
	return p.tools.Vet(ctx, p.manifest.Validators, input)
}

// Vet is Validate by each of the validators.
func (t Tools) Vet(ctx context.Context, validators []problem.ValidatorProgram, input []byte) error {
	for _, validator := range validators {
		if err := t.Validate(ctx, validator, problem.File{Content: input}); err != nil {
			return err
		}
	}
	return nil
}

// Validate refuses, with a message.Message, an input that the validator does not accept.
func (t Tools) Validate(ctx context.Context, validator problem.ValidatorProgram, input problem.File) error {
	limits := (&basic{}).toolLimits()
	limits.CPU = cmp.Or(t.hurry, limits.CPU)
	result, err := t.run(ctx, validator.Program, limits, validator.Args, input)
	if err != nil || result.End == sandbox.Exited && result.ExitCode == exitAccepted {
		return err
	}
	return message.New("input.rejected", "Name", validator.Name, "End", describeEnd(result), "Said", outputTail(result))
}

// solving is a Problem with a reference solution.
type solving struct{ *basic }

// Hurried implements problem.Hurrier.
func (p solving) Hurried(cpu time.Duration) problem.Solver {
	hurried := *p.basic
	hurried.tools.hurry = cpu
	return solving{&hurried}
}

// Solve implements problem.Solver. It refuses an input on which the reference fails.
func (p solving) Solve(ctx context.Context, input []byte) ([]byte, error) {
	if p.manifest.Checking.Interactive {
		return p.rehearse(ctx, input)
	}
	reference, err := p.reference(ctx)
	if err != nil {
		return nil, err
	}
	defer reference.Close()
	limits := p.suite.Limits
	limits.CPUMillis *= ReferenceLeeway
	hurried := p.tools.hurry > 0 && p.tools.hurry < limits.CPU(reference.TimeFactor())
	if hurried {
		limits.CPUMillis, limits.Flat = int(p.tools.hurry.Milliseconds()), true
	}
	outcome, err := reference.Run(ctx, problem.File{Content: input}, limits)
	if err == nil && hurried && outcome.Verdict == problem.TimeLimit {
		err = message.New("input.reference-slow")
	} else if err == nil && outcome.Verdict != problem.Accepted {
		err = message.New("input.reference-failed", "Verdict", outcome.Verdict, "Said", outputTail(sandbox.Result{Stderr: outcome.Stderr}))
	}
	return outcome.Stdout, err
}

// generating can make fresh inputs too, in each way that the manifest allows.
type generating struct{ solving }

// Families implements problem.Generator.
func (p generating) Families() (families []problem.Family) {
	if generator := p.manifest.Generator; generator != nil {
		families = append(families, problem.Family{
			Name: problem.GeneratorFamily, Title: message.New("family.generator"), MinSize: 1, DefaultSize: min(smallSize, generator.MaxSize), MaxSize: generator.MaxSize,
		})
	}
	if p.format != nil {
		families = append(families, p.format.Families()...)
	}
	if p.manifest.VariesSamples() {
		families = append(families, problem.Family{Name: VariedFamily, Title: inputformat.Title(VariedFamily), MinSize: 1, DefaultSize: 1, MaxSize: 1})
	}
	return families
}

// Generate implements problem.Generator.
func (p generating) Generate(ctx context.Context, family string, seed uint64, size int) ([]byte, error) {
	switch generator := p.manifest.Generator; {
	case p.manifest.VariesSamples() && (family == VariedFamily || p.format == nil && generator == nil):
		return p.varySample(ctx, seed)
	case generator != nil && (family == problem.GeneratorFamily || p.format == nil):
		return p.tools.Generate(ctx, *generator, seed, size)
	default:
		return p.format.Generate(family, seed, size)
	}
}

// Generate refuses, with a message.Message, a size that is out of range or that the generator fails at.
func (t Tools) Generate(ctx context.Context, generator problem.GeneratorProgram, seed uint64, size int) ([]byte, error) {
	if size < 1 || size > generator.MaxSize {
		return nil, message.New("generator.bad-size", "Max", generator.MaxSize)
	}
	args := []string{strconv.FormatUint(seed%maxSeed, 10), strconv.Itoa(size)}
	result, err := t.run(ctx, generator.Program, generatorLimits, args, problem.File{})
	if err == nil && (!result.Succeeded() || len(result.Stdout) == 0) {
		result.Stdout = nil
		err = message.New("generator.failed", "Seed", args[0], "Size", size, "End", describeEnd(result), "Said", outputTail(result))
	}
	return result.Stdout, err
}
