// Package problem defines what the judge needs of any problem.
//
// A problem has two forms. A Manifest is the stored one: an immutable version that names its tests and programs by
// their hashes. A Problem is the working one, which loads tests and checks output; package catalog makes it from a
// Manifest. Beyond that interface a Problem may implement Solver, Interactor and those in abilities.go, and the judge
// uses whichever it finds.
package problem

import (
	"context"
	"errors"
	"os"
	"time"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/value/program"
)

// Problem is one version of a task. Its methods are safe for concurrent use. An error that is a
// message.Message refuses the input; any other is the judge's failure.
type Problem interface {
	Suite() Suite
	// Validate takes an input as a person saved it and returns the form in which it is stored and run. The
	// encoding is for an input that is not Unicode.
	Validate(ctx context.Context, raw []byte, encoding textfile.Encoding) (Input, error)
	// Check judges the output of a program that ended normally.
	Check(ctx context.Context, c Case, output []byte) (Judgement, error)
}

// ErrCheckerFailed is wrapped by the error of a check whose program gave no verdict.
var ErrCheckerFailed = errors.New("the checker failed")

// Solver is a Problem that can supply the answer to any valid input.
type Solver interface {
	Solve(ctx context.Context, input []byte) (answer []byte, err error)
}

// Answer is Solve for an input that a Vetter has yet to accept.
func Answer(ctx context.Context, solver Solver, input []byte) ([]byte, error) {
	if vetter, ok := solver.(Vetter); ok {
		if err := vetter.Vet(ctx, input); err != nil {
			return nil, err
		}
	}
	return solver.Solve(ctx, input)
}

// Interactor is a Problem that judges a program by talking to it.
type Interactor interface {
	// Interaction does what may take long, such as compiling, before the program is started. Close it when done.
	Interaction(ctx context.Context) (Interaction, error)
}

// Interaction is the problem's side of a conversation.
type Interaction interface {
	// Judge reads the program's output from one pipe, writes its input to the other, and closes both. programWall is
	// the program's limit on wall time, for which the interactor may have to wait.
	Judge(ctx context.Context, c Case, fromProgram, toProgram *os.File, programWall time.Duration) (Judgement, error)
	Close()
}

// Suite is what a submission is graded on.
type Suite struct {
	Limits Limits
	// Groups share out the score. With none, the problem is all or nothing.
	Groups []Group
	// Scoring, if set, shares it out instead.
	Scoring *Scoring
	Tests   []Test
	// Harness is nil if solutions are whole programs.
	Harness program.Harness
	// Matching has no effect on grading.
	Matching Matching
	// FreshCheckerArgs are those of the last test. A package may give each group its tolerance and the problem none.
	FreshCheckerArgs []string
}

// FreshCase makes a case of an input that is none of the tests.
func (s Suite) FreshCase(input, answer []byte) Case {
	return Case{Input: File{Content: input}, Answer: File{Content: answer}, CheckerArgs: s.FreshCheckerArgs}
}

// Group is a set of tests whose points are earned by passing all of them.
type Group struct {
	Name   string  `json:"name"`
	Points float64 `json:"points"`
}

// Test is one entry of a suite.
type Test struct {
	Name   string
	Sample bool
	Group  string
	// Family names the generator that makes inputs like this one, if there is one.
	Family string
	// Key, unless empty, is equal for tests that are the same in all but name and group.
	Key string
	// Load is called only if the test is reached, so a quick failure never pays for large tests.
	Load func(ctx context.Context) (Case, error)
}

// Case is an input with its right answer.
type Case struct {
	Input, Answer File
	// CheckerArgs, unless nil, replace the problem's own for this case.
	CheckerArgs []string
}

// Input is a valid input in canonical form, with what was changed to get there.
type Input struct {
	Content []byte
	Notices []message.Message
}

// Judgement is a checker's decision on an output, whose Verdict is Accepted or WrongAnswer. Reason may quote the
// answer, so it is as secret as the test.
type Judgement struct {
	Verdict Verdict
	Reason  message.Message
	// StaffNote is a checker's message that no student may see.
	StaffNote string
	Credit    Credit
}
