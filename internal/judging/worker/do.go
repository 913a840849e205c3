package worker

import (
	"context"
	"fmt"
	"slices"

	"judge/internal/judging/catalog"
	"judge/internal/judging/custom"
	"judge/internal/judging/explain"
	"judge/internal/judging/grade"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

func (w Worker) do(ctx context.Context, j job.Job) (result job.Result, err error) {
	tools := custom.Tools{Files: w.Files, Grader: func() (*grade.Grader, error) { return w.Grader, nil }}
	if j.Background {
		tools.Priority = grade.Background
	}
	task, err := catalog.Open(j.Manifest, tools)
	if err != nil {
		return result, err
	}
	program, err := w.Grader.CompileSolution(ctx, w.codeOf(j), task.Suite().Harness, tools.Priority)
	if err != nil {
		return result, err
	}
	defer program.Close()

	switch j.Kind {
	case job.Grade:
		result.Report, err = program.Grade(ctx, task, grade.Options{
			Known: j.Details.Known, Exhaustive: j.Details.Exhaustive,
			Progress: func(report report.Report) { w.Queue.Progress(ctx, j.Ticket, report) },
		})
	case job.Explain:
		result.Explanation, err = explain.ForClass(ctx, program, task, j.Details.FailedTest, j.Details.Verdict)
	case job.Challenge:
		result.Explanation, err = explain.Challenge(ctx, program, task, j.Details.Seed)
	case job.CustomRun:
		result.CustomRun, err = customRun(ctx, program, task, j)
	default:
		err = fmt.Errorf("jobs of the kind %q need a newer judge", j.Kind)
	}
	return result, err
}

// codeOf gives the program that a job is about: the example that the job names, or else its source.
func (w Worker) codeOf(j job.Job) program.Code {
	if at := slices.IndexFunc(j.Manifest.Examples, func(e problem.Example) bool { return e.Path() == j.Details.Example }); at >= 0 {
		return j.Manifest.Examples[at].In(w.Files)
	}
	return j.Source
}
