package importer

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/judging/catalog"
	"judge/internal/judging/grade"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

// Result is one example's run.
type Result struct {
	problem.Example
	Report report.Report
	// Skipped says why the example could not be run, and Failure why the judge failed at it.
	Skipped, Failure error
}

// OK is false for an example that ran and did not get what it should.
func (r Result) OK() bool { return r.Skipped != nil || r.Report.Meets(r.Expected) }

// Cause says in English why the example got its result.
func (r Result) Cause() string {
	if failed, ok := r.Report.FirstFailure(); ok {
		return strings.TrimSpace(fmt.Sprintf("On %s: %s %s", failed.Name, failed.Failure.Cause, failed.Failure.StaffNote.Text))
	}
	if r.Failure != nil {
		return r.Failure.Error()
	}
	if r.Report.Peak != nil {
		return fmt.Sprintf("It passes with a score of %g, in at most %d ms.", r.Report.Score, r.Report.Peak.CPUMillis)
	}
	lines := slices.Concat(message.English.Texts(r.Report.Notices), strings.Split(strings.TrimSpace(r.Report.CompileOutput), "\n"))
	return lines[max(0, slices.IndexFunc(lines, func(line string) bool { return strings.Contains(strings.ToLower(line), "error") }))]
}

// run gives a Python solution that misses its result by timing out a second try with PyPy, which other judges
// use for Python. If that helps, the manifest names PyPy as its language from then on. The error is only ctx's.
func (e *Importer) run(ctx context.Context, manifest problem.Manifest, example problem.Example, options grade.Options) (Result, error) {
	result, err := e.runOnce(ctx, manifest, example, options)
	timedOut := slices.ContainsFunc(result.Report.Tests, func(t report.TestResult) bool { return t.Verdict == problem.TimeLimit })
	// A package's rules may accept a program that has lost points.
	missed := !result.OK() || example.Expected.Right() && result.Report.Verdict != problem.Accepted
	if err != nil || !missed || !timedOut || !e.mayNeedPyPy(example) {
		return result, err
	}
	example.Language = program.PyPy
	retried, err := e.runOnce(ctx, manifest, example, options)
	if err != nil || retried.Skipped != nil || !retried.OK() || result.OK() && retried.Report.Score <= result.Report.Score {
		return result, err
	}
	e.Manifest.Examples[slices.IndexFunc(e.Manifest.Examples, func(x problem.Example) bool { return x.Path() == example.Path() })] = example
	e.Warn("package.needs-pypy", "Name", example.Path())
	return retried, nil
}

func (e *Importer) mayNeedPyPy(example problem.Example) bool {
	language, err := example.LanguageIn(e.Languages)
	_, noPyPy := e.Languages.Choose(program.PyPy, "")
	return e.Manifest.Limits.Flat && err == nil && language.ID == program.Python && noPyPy == nil
}

func (e *Importer) runOnce(ctx context.Context, manifest problem.Manifest, example problem.Example, options grade.Options) (Result, error) {
	result := Result{Example: example}
	task, err := catalog.Open(manifest, e.Tools())
	if err != nil {
		return result, err
	}
	program, err := e.Grader.Compile(ctx, example.In(e.Files), e.Priority)
	if isRefusal(err) {
		result.Skipped = WhyNot(example.Program, err)
		return result, nil
	}
	if err == nil {
		defer program.Close()
		result.Report, err = program.Grade(ctx, task, options)
	}
	if err != nil {
		result.Report.Verdict, result.Failure = problem.JudgeError, err
	}
	return result, ctx.Err()
}

// runSolutions learns which right solutions pass, and derives the time limit and the best score if the package
// states none.
func (e *Importer) runSolutions(ctx context.Context) error {
	trial, deriving := e.Manifest, e.Manifest.Limits.CPUMillis == 0
	trial.Limits.CPUMillis = cmp.Or(trial.Limits.CPUMillis, derivingCPUMillis)
	if err := e.runRightSolutions(ctx, trial, deriving || e.Unbounded); err != nil {
		return err
	}
	var mostPoints float64
	for _, report := range e.reports {
		mostPoints = max(mostPoints, report.Points)
	}
	if e.Unbounded && mostPoints > 0 {
		e.Manifest.Scoring.Max = mostPoints
		e.Warn("package.unbounded", "Points", math.Round(mostPoints*100)/100)
		catalog.Rescore(&e.Manifest)
	}
	if !deriving {
		return nil
	}
	return e.deriveTimeLimit(ctx, trial)
}

// runRightSolutions, unless all are wanted, runs after the first that passes only those that may need PyPy.
func (e *Importer) runRightSolutions(ctx context.Context, trial problem.Manifest, all bool) error {
	right := slices.DeleteFunc(slices.Clone(trial.Examples), func(x problem.Example) bool { return !x.Expected.Right() })
	slices.SortStableFunc(right, func(a, b problem.Example) int { return e.preference(a) - e.preference(b) })
	e.reports = map[string]report.Report{}
	for i, example := range right {
		if len(e.reports) > 0 && !all && !e.mayNeedPyPy(example) {
			continue
		}
		e.show(i, len(right), "step.solving", "Name", example.Path())
		result, err := e.run(ctx, trial, example, grade.Options{})
		switch report := result.Report; {
		case err != nil:
			return err
		case result.Skipped != nil:
		case result.Failure != nil:
			e.Warn("package.judge-failed", "Name", example.Path(), "Cause", result.Failure)
		case report.Verdict != problem.Accepted && report.Ruling == problem.Accepted:
			e.Warn("package.right-partial", "Name", example.Path(), "Score", report.Score)
		case report.Verdict != problem.Accepted:
			e.Warn("package.right-fails", "Name", example.Path(), "Verdict", report.Verdict, "Cause", result.Cause())
		default:
			e.reports[example.Path()] = report
		}
	}
	return nil
}

// preference is least for the solution that would make the best reference: the named one, or else a compiled one.
func (e *Importer) preference(example problem.Example) int {
	language, err := example.LanguageIn(e.Languages)
	switch {
	case example.Path() == e.Reference:
		return 0
	case err != nil:
		return math.MaxInt32
	default:
		return 1 + int(language.TimeFactor)
	}
}

// chooseReference takes the quickest right solution, if its output can stand for an answer. A checker may read
// answer files of some other form.
func (e *Importer) chooseReference(ctx context.Context) error {
	right := slices.DeleteFunc(slices.Clone(e.Manifest.Examples), func(x problem.Example) bool { return e.reports[x.Path()].Verdict == "" })
	if len(right) == 0 || e.Manifest.Checking.Interactive {
		return nil
	}
	best := slices.MinFunc(right, func(a, b problem.Example) int {
		x, y := e.reports[a.Path()], e.reports[b.Path()]
		return cmp.Or(min(1, e.preference(a))-min(1, e.preference(b)), cmp.Compare(y.Points, x.Points), cmp.Compare(x.Peak.CPUMillis, y.Peak.CPUMillis))
	})
	e.Manifest.Reference = &best.Program
	if len(e.Manifest.Checking.Checkers) > 0 && !e.outputCanBeAnswer(ctx) {
		e.Manifest.Reference = nil
		e.Warn("package.no-reference")
	}
	return nil
}

func (e *Importer) outputCanBeAnswer(ctx context.Context) bool {
	const tried, mostBytes = 3, 1 << 20
	task, err := catalog.Open(e.Manifest, e.Tools())
	if err != nil {
		return false
	}
	tests := task.Suite().Tests
	for _, test := range tests[:min(len(tests), tried)] {
		c, loadErr := test.Load(ctx)
		input, readErr := c.Input.Head(mostBytes + 1)
		if len(input) > mostBytes {
			continue
		}
		output, solveErr := task.(problem.Solver).Solve(ctx, input)
		c.Answer = problem.File{Content: output}
		judgement, checkErr := task.Check(ctx, c, output)
		if cmp.Or(loadErr, readErr, solveErr, checkErr) != nil || judgement.Verdict != problem.Accepted {
			return false
		}
	}
	return true
}

// Verify runs every example under the settled manifest. Exhaustive is as in grade.Options.
func (e *Importer) Verify(ctx context.Context, exhaustive bool) (results []Result, err error) {
	for i, example := range e.Manifest.Examples {
		e.show(i, len(e.Manifest.Examples), "step.solving", "Name", example.Path())
		result, err := e.run(ctx, e.Manifest, example, grade.Options{Exhaustive: exhaustive, Known: e.known(example)})
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}

// known are the results, from settling, that were within the final time limit.
func (e *Importer) known(example problem.Example) report.KnownResults {
	graded := e.reports[example.Path()]
	known := report.KnownResults{Toolchain: graded.Toolchain, Tests: map[int]report.TestResult{}}
	for _, test := range graded.Tests {
		if test.Usage.CPUMillis < int64(e.Manifest.Limits.CPUMillis) && test.Usage.WallMillis < e.Manifest.Limits.Wall(1).Milliseconds() {
			known.Tests[test.Number] = test
		}
	}
	return known
}
