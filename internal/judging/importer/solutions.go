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

// run grades one example. If a Python solution misses its expected result by timing out, it is tried again with PyPy,
// which other judges use for Python. If that helps, the manifest names PyPy as its language from then on. The only
// error returned is that of ctx.
func (im *Importer) run(ctx context.Context, manifest problem.Manifest, example problem.Example, options grade.Options) (Result, error) {
	result, err := im.runOnce(ctx, manifest, example, options)
	timedOut := slices.ContainsFunc(result.Report.Tests, func(t report.TestResult) bool { return t.Verdict == problem.TimeLimit })
	// A package's rules may accept a program that has lost points.
	missed := !result.OK() || example.Expected.Right() && result.Report.Verdict != problem.Accepted
	if err != nil || !missed || !timedOut || !im.mayNeedPyPy(example) {
		return result, err
	}
	example.Language = program.PyPy
	retried, err := im.runOnce(ctx, manifest, example, options)
	if err != nil || retried.Skipped != nil || !retried.OK() || result.OK() && retried.Report.Score <= result.Report.Score {
		return result, err
	}
	im.Manifest.Examples[slices.IndexFunc(im.Manifest.Examples, func(x problem.Example) bool { return x.Path() == example.Path() })] = example
	im.Warn("package.needs-pypy", "Name", example.Path())
	return retried, nil
}

func (im *Importer) mayNeedPyPy(example problem.Example) bool {
	language, err := example.LanguageIn(im.Languages)
	_, noPyPy := im.Languages.Choose(program.PyPy, "")
	return im.Manifest.Limits.Flat && err == nil && language.ID == program.Python && noPyPy == nil
}

func (im *Importer) runOnce(ctx context.Context, manifest problem.Manifest, example problem.Example, options grade.Options) (Result, error) {
	result := Result{Example: example}
	task, err := catalog.Open(manifest, im.Tools())
	if err != nil {
		return result, err
	}
	program, err := im.Grader.CompileSolution(ctx, example.In(im.Files), task.Suite().Harness, im.Priority)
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
func (im *Importer) runSolutions(ctx context.Context) error {
	if im.Manifest.Limits.CPUMillis == 0 && im.timed != nil && runsAlike(im.Manifest, *im.timed) && !im.timesNewSolutions() {
		im.Manifest.Limits.CPUMillis = im.timed.Limits.CPUMillis
	}
	provisional, deriving := im.Manifest, im.Manifest.Limits.CPUMillis == 0
	provisional.Limits.CPUMillis = cmp.Or(provisional.Limits.CPUMillis, derivingCPUMillis)
	if err := im.runRightSolutions(ctx, provisional, deriving || im.Unbounded); err != nil {
		return err
	}
	var mostPoints float64
	for _, report := range im.reports {
		mostPoints = max(mostPoints, report.Points)
	}
	if im.Unbounded && mostPoints > 0 {
		im.Manifest.Scoring.Max = mostPoints
		im.Warn("package.unbounded", "Points", math.Round(mostPoints*100)/100)
		catalog.Rescore(&im.Manifest)
	}
	if !deriving {
		return nil
	}
	return im.deriveTimeLimit(ctx, provisional)
}

// runRightSolutions grades the solutions that should be accepted. Unless all is set, once one has passed it runs only
// those that may need PyPy.
func (im *Importer) runRightSolutions(ctx context.Context, provisional problem.Manifest, all bool) error {
	right := slices.DeleteFunc(slices.Clone(provisional.Examples), func(x problem.Example) bool { return !x.Expected.Right() })
	slices.SortStableFunc(right, func(a, b problem.Example) int { return im.preference(a) - im.preference(b) })
	im.reports = map[string]report.Report{}
	for i, example := range right {
		if len(im.reports) > 0 && !all && !im.mayNeedPyPy(example) {
			continue
		}
		im.show(i, len(right), "step.solving", "Name", example.Path())
		result, err := im.run(ctx, provisional, example, grade.Options{Known: im.learned[example.Path()]})
		switch report := result.Report; {
		case err != nil:
			return err
		case result.Skipped != nil:
		case result.Failure != nil:
			im.Warn("package.judge-failed", "Name", example.Path(), "Cause", result.Failure)
		case report.Verdict != problem.Accepted && report.Ruling == problem.Accepted:
			im.Warn("package.right-partial", "Name", example.Path(), "Score", report.Score)
		case report.Verdict != problem.Accepted:
			im.Warn("package.right-fails", "Name", example.Path(), "Verdict", report.Verdict, "Cause", result.Cause())
		default:
			im.reports[example.Path()] = report
		}
	}
	return nil
}

// preference ranks a solution as a candidate for the reference, the lowest first: the one that the package names, and
// then those in the fastest languages.
func (im *Importer) preference(example problem.Example) int {
	language, err := example.LanguageIn(im.Languages)
	switch {
	case example.Path() == cmp.Or(im.Reference, im.earlierReference):
		return 0
	case err != nil:
		return math.MaxInt32
	default:
		return 1 + int(language.TimeFactor)
	}
}

// chooseReference takes the quickest right solution, if its output can stand for an answer. A checker may read
// answer files of some other form.
func (im *Importer) chooseReference(ctx context.Context) error {
	right := slices.DeleteFunc(slices.Clone(im.Manifest.Examples), func(x problem.Example) bool { return im.reports[x.Path()].Verdict == "" })
	if len(right) == 0 {
		return nil
	}
	best := slices.MinFunc(right, func(a, b problem.Example) int {
		x, y := im.reports[a.Path()], im.reports[b.Path()]
		return cmp.Or(min(1, im.preference(a))-min(1, im.preference(b)), cmp.Compare(y.Points, x.Points), cmp.Compare(x.Peak.CPUMillis, y.Peak.CPUMillis))
	})
	im.Manifest.Reference = &best.Program
	if len(im.Manifest.Checking.Checkers) > 0 && !im.Manifest.Checking.Interactive && !im.outputCanBeAnswer(ctx) {
		im.Manifest.Reference = nil
		im.Warn("package.no-reference")
	}
	return nil
}

func (im *Importer) outputCanBeAnswer(ctx context.Context) bool {
	const tried, mostBytes = 3, 1 << 20
	task, err := catalog.Open(im.Manifest, im.Tools())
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

// Verify runs every example under the calibrated manifest. exhaustive is as in grade.Options.
func (im *Importer) Verify(ctx context.Context, exhaustive bool) (results []Result, err error) {
	for i, example := range im.Manifest.Examples {
		im.show(i, len(im.Manifest.Examples), "step.solving", "Name", example.Path())
		result, err := im.run(ctx, im.Manifest, example, grade.Options{Exhaustive: exhaustive, Known: im.known(example)})
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}

// known gives those of the example's results from Calibrate that were within the final time limit, so that they need
// not be run again.
func (im *Importer) known(example problem.Example) report.KnownResults {
	graded := im.reports[example.Path()]
	known := report.KnownResults{Toolchain: graded.Toolchain, Tests: map[int]report.TestResult{}}
	for _, test := range graded.Tests {
		if test.Usage.CPUMillis < int64(im.Manifest.Limits.CPUMillis) && test.Usage.WallMillis < im.Manifest.Limits.Wall(1).Milliseconds() {
			known.Tests[test.Number] = test
		}
	}
	return known
}
