package worker

import (
	"context"
	"errors"
	"fmt"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/format/inputformat"
	"judge/internal/format/signature"
	"judge/internal/judging/grade"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// A run of the samples costs no attempt, so these bound what it costs the judge. It leaves out the samples beyond
// maxSamples, and those that are left once maxTimeOuts of them have run out of time.
const (
	maxSamples  = 200
	maxTimeOuts = 3
)

// refusalForStudents leaves out what the validator or the reference printed, which may quote their source.
func refusalForStudents(refusal message.Message) message.Message {
	switch {
	case inputformat.IsFault(refusal), signature.IsFault(refusal):
		return refusal
	case refusal.ID == "input.rejected":
		return message.New("try.invalid-input")
	default:
		return message.New("try.unanswerable")
	}
}

// customRun runs a program on the samples or on the user's input, as the job says.
func customRun(ctx context.Context, program *grade.Program, task problem.Problem, j job.Job) (*report.CustomRun, error) {
	run := &report.CustomRun{Verdict: problem.CompileError, CompileOutput: program.CompileOutput(), Notices: program.Notices()}
	if !program.Compiled() {
		return run, nil
	}
	if j.Details.Samples {
		return run, runSamples(ctx, program, task, run)
	}
	c, err := ownCase(ctx, task, []byte(j.Details.Input))
	if refusal, ok := errors.AsType[message.Message](err); ok {
		return &report.CustomRun{Refusal: refusalForStudents(refusal)}, nil
	} else if err != nil {
		return nil, err
	}
	outcome, err := program.Try(ctx, task, c, task.Suite().Limits)
	if err != nil {
		return nil, err
	}
	// These come whatever the verdict, which they would otherwise give away.
	run.Notices = append(run.Notices, program.FailureNotices()...)
	evidence, err := outcome.Evidence(c)
	run.Verdict, run.Usage, run.Evidence = outcome.Verdict, &outcome.Usage, *evidence
	return run, err
}

// ownCase answers a user's input. For a function problem that may be calls, as their language writes them.
func ownCase(ctx context.Context, task problem.Problem, input []byte) (problem.Case, error) {
	solver, ok := task.(problem.Solver)
	if !ok {
		return problem.Case{}, errors.New("this problem has no reference solution")
	}
	if _, takesCalls := task.(problem.Caller); takesCalls {
		validated, err := task.Validate(ctx, input, textfile.UTF8)
		if err != nil {
			return problem.Case{}, err
		}
		input = validated.Content
	}
	answer, err := problem.Answer(ctx, solver, input)
	return task.Suite().FreshCase(input, answer), err
}

// runSamples fills in the run's samples and its verdict. Unlike a grading, it goes on after a failure.
func runSamples(ctx context.Context, program *grade.Program, task problem.Problem, run *report.CustomRun) (err error) {
	run.Verdict = problem.Accepted
	timeOuts := 0
	for i, test := range task.Suite().Tests {
		if !test.Sample {
			continue
		}
		result := report.TestResult{Number: i + 1, Name: test.Name, Sample: true}
		if len(run.Samples) < maxSamples && timeOuts < maxTimeOuts {
			if err = runSample(ctx, program, task, test, &result); err != nil {
				return fmt.Errorf("sample %s: %w", test.Name, err)
			}
		}
		if result.Verdict == problem.TimeLimit {
			timeOuts++
		}
		if run.Verdict == problem.Accepted && result.Verdict != "" {
			run.Verdict = result.Verdict
		}
		run.Samples = append(run.Samples, result)
	}
	if run.Verdict != problem.Accepted {
		run.Notices = append(run.Notices, program.FailureNotices()...)
	}
	return nil
}

func runSample(ctx context.Context, program *grade.Program, task problem.Problem, test problem.Test, result *report.TestResult) error {
	c, err := test.Load(ctx)
	if err != nil {
		return err
	}
	outcome, err := program.Try(ctx, task, c, task.Suite().Limits)
	if err != nil {
		return err
	}
	result.Verdict, result.Usage = outcome.Verdict, &outcome.Usage
	result.Failure, err = outcome.Evidence(c)
	return err
}
