// Package expansion is the built-in problem, the Expansion Game, with every optional ability.
package expansion

import (
	"context"
	"errors"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/value/problem"
	"judge/reference"
	"judge/testcases"
)

// ID names the problem in commands and routes.
const ID = "expansion"

// MaxInputBytes has room for the largest board in UTF-16 with spaces between its cells.
const MaxInputBytes = 8 << 20

// Game is the game with some suite of tests.
type Game struct {
	suite problem.Suite
}

// New makes the problem with the given tests.
func New(suite problem.Suite) *Game { return &Game{suite: suite} }

// BuiltIn makes the problem with the generated suite for a seed.
func BuiltIn(seed uint64) *Game {
	suite := problem.Suite{Limits: problem.Limits{CPUMillis: 2000, MemoryMiB: 512, OutputMiB: 8}}
	for _, test := range testcases.Suite(seed) {
		suite.Tests = append(suite.Tests, problem.Test{
			Name: test.Name, Sample: test.Sample, Family: test.Family,
			Load: func(context.Context) (problem.Case, error) {
				board := test.Board()
				return problem.Case{Input: problem.File{Content: board.Format()}, Answer: problem.File{Content: answer(board)}}, nil
			},
		})
	}
	return New(suite)
}

func answer(board reference.Board) []byte { return reference.FormatAnswer(reference.Solve(board)) }

// Suite implements problem.Problem.
func (p *Game) Suite() problem.Suite { return p.suite }

// Validate implements problem.Problem.
func (*Game) Validate(_ context.Context, raw []byte, encoding textfile.Encoding) (problem.Input, error) {
	if len(raw) > MaxInputBytes {
		return problem.Input{}, message.New("input.too-large", "LimitMiB", MaxInputBytes>>20)
	}
	text, err := encoding.Decode(raw)
	if err != nil {
		return problem.Input{}, message.New("input.binary")
	}
	board, err := reference.Parse(text.Content)
	if fault, ok := errors.AsType[*reference.ParseError](err); ok {
		return problem.Input{}, message.New("board."+string(fault.Cause),
			"Line", fault.Line, "Column", fault.Column, "Subject", fault.Subject, "Got", fault.Got, "Want", fault.Want)
	}
	input := problem.Input{Content: board.Format(), Notices: text.Notices()}
	// A missing final line end is how everyone types into a form, and not worth a notice.
	if canonical := string(input.Content); canonical != string(text.Content) && canonical != string(text.Content)+"\n" {
		input.Notices = append(input.Notices, message.New("notice.respaced"))
	}
	return input, err
}

// Check implements problem.Problem.
func (*Game) Check(_ context.Context, c problem.Case, output []byte) (problem.Judgement, error) {
	return problem.Comparison{}.Compare(c.Answer, output)
}

// Solve implements problem.Solver.
func (*Game) Solve(_ context.Context, input []byte) ([]byte, error) {
	board, err := reference.Parse(input)
	if err != nil {
		return nil, err
	}
	return answer(board), nil
}
