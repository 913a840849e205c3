package authoring

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"judge/internal/base/message"
	"judge/internal/judging/catalog"
	"judge/internal/judging/custom"
	"judge/internal/judging/grade"
	"judge/internal/value/problem"
)

// checkReference runs the reference solution on every test. If it fails one, the error is the message with the given
// id.
func (svc *Service) checkReference(ctx context.Context, m problem.Manifest, id string) error {
	if m.Reference == nil || len(m.Tests) == 0 {
		return nil
	}
	m.Limits.CPUMillis *= custom.ReferenceLeeway
	task, err := catalog.Open(m, svc.tools())
	if err != nil {
		return err
	}
	reference, err := svc.tools().Compile(ctx, *m.Reference)
	if err != nil {
		return err
	}
	defer reference.Close()
	report, err := reference.Grade(ctx, task, grade.Options{})
	failed, ok := report.FirstFailure()
	if !ok {
		return err
	}
	refusal := message.New(id, "Name", failed.Name, "Verdict", failed.Verdict, "Cause", strings.TrimSpace(failed.Failure.Cause.Error()+" "+failed.Failure.StaffNote.Text))
	if failed.Verdict != problem.WrongAnswer || len(m.Checking.Checkers) > 0 {
		return refusal
	}
	return svc.withDifference(ctx, refusal, reference, m, m.Tests[failed.Number-1])
}

// withDifference adds to a refusal the place at which the reference's output fails a test's comparison.
// A report keeps only the start of an output, so the reference is run once more.
func (svc *Service) withDifference(ctx context.Context, refusal message.Message, reference *grade.Program, m problem.Manifest, test problem.ManifestTest) error {
	flags := m.Checking.Args
	if test.CheckerArgs != nil {
		flags = test.CheckerArgs
	}
	comparison, flagsErr := problem.ParseComparison(flags)
	input, inputErr := svc.files.Read(test.Input)
	answer, answerErr := svc.files.Read(test.Answer)
	if err := cmp.Or(flagsErr, inputErr, answerErr); err != nil {
		return err
	}
	outcome, err := reference.Run(ctx, problem.File{Content: input}, m.Limits)
	if err != nil {
		return err
	}
	inAnswer, inOutput, differ := firstDifference(comparison, answer, outcome.Stdout)
	if !differ {
		return refusal
	}
	// The two spots show the difference, so the report's English description of it is left out.
	refusal.Args["Cause"] = ""
	return WrongOutput{Message: refusal, Answer: inAnswer, Output: inOutput}
}

// checkChecker runs the checker with the first test's answer as the output. The checker may reject that output, but
// must not crash.
func (svc *Service) checkChecker(ctx context.Context, m problem.Manifest) error {
	task, err := catalog.Open(m, svc.tools())
	if err != nil || len(m.Tests) == 0 || m.Checking.Interactive {
		return err
	}
	c, err := task.Suite().Tests[0].Load(ctx)
	if err != nil {
		return err
	}
	answer, err := c.Answer.Bytes()
	if err == nil {
		_, err = task.Check(ctx, c, answer)
	}
	return err
}

// eachInput calls do with each test's input, until one call fails. If do refuses an input with a message.Message, the
// error also names the test.
func (svc *Service) eachInput(m problem.Manifest, do func(index int, input []byte) error) error {
	for i, test := range m.Tests {
		input, err := svc.files.Read(test.Input)
		if err != nil {
			return err
		}
		if err := do(i, input); errors.As(err, new(message.Message)) {
			return message.New("program.on-test", "Name", test.Name, "Cause", err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (svc *Service) checkValidators(ctx context.Context, m problem.Manifest) error {
	return svc.eachInput(m, func(i int, input []byte) error { return svc.tools().Vet(ctx, m.ValidatorsFor(m.Tests[i]), input) })
}

func (svc *Service) replaceAnswers(ctx context.Context, m *problem.Manifest) error {
	task, err := catalog.Open(*m, svc.tools())
	solver, ok := task.(problem.Solver)
	if err != nil || !ok {
		return err
	}
	return svc.eachInput(*m, func(i int, input []byte) error {
		answer, err := solver.Solve(ctx, input)
		if m.Tests[i].Shown = nil; err == nil {
			m.Tests[i].Answer, err = svc.files.Put(answer)
		}
		return err
	})
}
