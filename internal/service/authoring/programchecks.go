package authoring

import (
	"context"
	"errors"
	"strings"

	"judge/internal/base/message"
	"judge/internal/judging/catalog"
	"judge/internal/judging/custom"
	"judge/internal/judging/grade"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// WrongOutput is a refusal that comes with the place at which the reference's output fails a comparison.
type WrongOutput struct {
	message.Message
	Difference *report.Difference
}

// Unwrap gives the text for the user.
func (w WrongOutput) Unwrap() error { return w.Message }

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
	reference, err := svc.tools().CompileSolution(ctx, *m.Reference, m)
	if err != nil {
		return err
	}
	defer reference.Close()
	graded, err := reference.Grade(ctx, task, grade.Options{})
	failed, ok := graded.FirstFailure()
	if !ok {
		return err
	}
	refusal := message.New(id, "Name", failed.Name, "Verdict", failed.Verdict, "Cause", strings.TrimSpace(failed.Failure.Cause.Error()+" "+failed.Failure.StaffNote.Text))
	if failed.Failure.Difference == nil {
		return refusal
	}
	// The page shows the difference, so the report's English description of it is left out.
	refusal.Args["Cause"] = ""
	return WrongOutput{Message: refusal, Difference: failed.Failure.Difference}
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
