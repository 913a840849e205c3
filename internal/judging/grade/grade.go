package grade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"judge/internal/base/panics"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

// Options adjust a grading.
type Options struct {
	// Progress, if set, gets the unfinished report after compiling, and then whenever it has more to show. It may keep the
	// report but must not change its Tests, which later reports share.
	Progress func(report.Report)
	// Known holds results that need not be run again, by test number, if their toolchain is the one in use.
	Known report.KnownResults
	// Exhaustive also runs the tests that no longer count, to learn which others the program fails. Those tests get
	// only a small share of the time limit, and none is run after the first that needs more.
	Exhaustive bool
}

const exhaustiveTimeDivisor = 8

// Grade compiles a source and runs it on the problem's tests. An error is the judge's failure.
func (g *Grader) Grade(ctx context.Context, source program.Source, task problem.Problem, priority Priority, options Options) (report.Report, error) {
	program, err := g.CompileSolution(ctx, source, task.Suite().Harness, priority)
	if err != nil {
		return report.Report{}, err
	}
	defer program.Close()
	return program.Grade(ctx, task, options)
}

// Grade runs the tests in order, several at once. A failure stops the tests that can no longer count, and the
// report is the same however many ran at once.
func (p *Program) Grade(ctx context.Context, task problem.Problem, options Options) (report.Report, error) {
	suite := task.Suite()
	graded := report.Report{
		Language: p.build.toolchain.ID(), Toolchain: p.build.toolchain.Identity(),
		CompileOutput: p.CompileOutput(), Notices: p.Notices(), TestCount: len(suite.Tests),
		TimeLimitMillis: suite.Limits.CPU(p.TimeFactor()).Milliseconds(),
	}
	if !p.Compiled() {
		graded.Verdict = problem.CompileError
		return graded, nil
	}
	if len(suite.Tests) == 0 {
		return report.Report{}, errors.New("the problem has no tests")
	}
	if options.Known.Toolchain != graded.Toolchain {
		options.Known = report.KnownResults{}
	}
	s := &session{
		program: p, task: task, suite: suite, options: options, report: graded, scoring: suite.Rules(), end: len(suite.Tests),
		results: make([]report.TestResult, len(suite.Tests)), errors: map[int]error{},
		running: map[int]context.CancelFunc{}, byKey: map[string]report.TestResult{},
	}
	s.tree = newTree(s.scoring.Rules, suite.Tests)
	if err := s.runTests(ctx); err != nil {
		return report.Report{}, err
	}
	return s.conclude(), nil
}

// session is the state of grading one program on one suite.
type session struct {
	program *Program
	task    problem.Problem
	suite   problem.Suite
	options Options
	report  report.Report
	scoring problem.Scoring
	tree    *group
	// results has an entry for each test. While tests run, tally says only which are needed; at the end it is whole.
	results []report.TestResult
	errors  map[int]error
	tally   tally
	// byKey lets a test that a package lists in several groups run once.
	byKey map[string]report.TestResult
	// running can cancel each test in progress, by its index.
	running map[int]context.CancelFunc
	// end is the index of the first test that an exhaustive session leaves out.
	end int
	// next is the index of the first test that has been neither started nor passed over.
	next int
	// settled is how many tests, from the first, have been considered for the report's Tests.
	settled int
}

type finishedTest struct {
	index  int
	result report.TestResult
	err    error
	// shortened means that the test was given less than the time limit.
	shortened bool
}

func (s *session) runTests(ctx context.Context) error {
	// If this goroutine panics, the tests in progress are stopped, and do not wait for it.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	finished := make(chan finishedTest, s.program.Parallelism())
	s.prune()
	s.showProgress()
	for {
		for ; s.next < len(s.suite.Tests) && len(s.running) < s.program.Parallelism() && ctx.Err() == nil; s.next++ {
			if !s.skippable(s.next) {
				s.start(ctx, s.next, finished)
			}
		}
		if len(s.running) == 0 {
			s.prune()
			s.settle()
			return cmp.Or(ctx.Err(), s.failure())
		}
		done := <-finished
		s.running[done.index]()
		delete(s.running, done.index)
		s.record(done)
		if s.settle() {
			s.showProgress()
		}
	}
}

// record keeps the outcome of a test, unless it no longer counts.
func (s *session) record(done finishedTest) {
	switch {
	case s.skippable(done.index):
		return
	case done.err != nil:
		// The judge's failure stops later tests as a verdict would. It is forgotten if an earlier test fails, so
		// that this one no longer counts.
		s.results[done.index].Verdict, s.errors[done.index] = problem.JudgeError, done.err
	case done.shortened && done.result.Verdict == problem.TimeLimit:
		s.end = done.index
		s.prune()
		return
	default:
		s.results[done.index] = done.result
		if key := s.suite.Tests[done.index].Key; key != "" {
			s.byKey[key] = done.result
		}
	}
	if !s.tally.absorb(done.index) {
		s.prune()
	}
}

// failure gives the judge's error on the first test that counts, or nil if there was none.
func (s *session) failure() error {
	for index, test := range s.suite.Tests {
		if err := s.errors[index]; err != nil && s.tally.needed[index] {
			return fmt.Errorf("test %s: %w", test.Name, err)
		}
		if s.tally.overscored[index] && !s.scoring.Legacy {
			return fmt.Errorf("test %s: the checker gives %g points, more than the test is worth", test.Name, *s.results[index].Credit.Points)
		}
	}
	return nil
}

func (s *session) start(ctx context.Context, index int, finished chan<- finishedTest) {
	ctx, s.running[index] = context.WithCancel(ctx)
	limits := s.suite.Limits
	shortened := !s.tally.needed[index]
	if shortened {
		limits.CPUMillis = max(1, limits.CPUMillis/exhaustiveTimeDivisor)
	}
	known, ok := s.options.Known.Tests[index+1]
	if !ok {
		known = s.byKey[s.suite.Tests[index].Key]
	}
	go func() {
		done := finishedTest{index: index, shortened: shortened}
		done.err = panics.Catch(func() (err error) {
			done.result, err = s.runTest(ctx, index, limits, known)
			return err
		})
		finished <- done
	}()
}

// runTest runs one test. If result already has a verdict, from an earlier run of the same test, it is reused under this
// test's number and name.
func (s *session) runTest(ctx context.Context, index int, limits problem.Limits, result report.TestResult) (report.TestResult, error) {
	test := s.suite.Tests[index]
	result.Number, result.Name, result.Sample, result.Group = index+1, test.Name, test.Sample, test.Group
	if result.Verdict != "" {
		return result, nil
	}
	c, err := test.Load(ctx)
	if err != nil {
		return result, err
	}
	outcome, err := s.program.Try(ctx, s.task, c, limits)
	if err != nil {
		return result, err
	}
	result.Verdict, result.Usage, result.Credit = outcome.Verdict, &outcome.Usage, outcome.Credit
	if outcome.Verdict != problem.Accepted {
		result.Failure, err = outcome.Evidence(c)
	}
	return result, err
}

// skippable reports whether a test need not be run.
func (s *session) skippable(index int) bool {
	return !s.tally.needed[index] && (!s.options.Exhaustive || index >= s.end)
}

// prune recomputes the tally, and cancels the runs of the tests that have become skippable. It also empties the report's
// Tests, for settle to fill without those tests.
func (s *session) prune() {
	s.tally, s.report.Tests, s.settled = newTally(s.tree, s.results), nil, 0
	for index, cancel := range s.running {
		if s.skippable(index) {
			cancel()
		}
	}
}

// settle adds results to the report up to the first test that is still running, and reports whether it added any. It
// holds back later results, which that test could still cancel: they would tell a student more about hidden tests than
// the final report does.
func (s *session) settle() (added bool) {
	for ; s.settled < s.next && s.running[s.settled] == nil; s.settled++ {
		if result := s.results[s.settled]; result.Verdict != "" && s.errors[s.settled] == nil && !s.skippable(s.settled) {
			s.report.Tests, added = append(s.report.Tests, result), true
		}
	}
	return added
}

// showProgress copies no result, so it costs the same however many tests there are.
func (s *session) showProgress() {
	if s.options.Progress != nil {
		unfinished := s.report
		unfinished.Tests = slices.Clip(unfinished.Tests)
		s.options.Progress(unfinished)
	}
}
