// Package runners is what the services know of the machines that run programs.
package runners

import (
	"errors"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/judging/custom"
	"judge/internal/judging/grade"
	"judge/internal/judging/statement"
	"judge/internal/value/program"
	"judge/sandbox"
)

// Runners is implemented by the command that starts those machines. Its methods are safe for concurrent use.
type Runners interface {
	// Languages lists every language with its state, over all machines.
	Languages() program.Languages
	Workers() []Worker
	// TurnedAway says, of each machine that has joined but is of another version, what to do about it.
	TurnedAway() []message.Message
	// Grader runs on this machine what an instructor waits for, such as a problem's validator.
	Grader() (*grade.Grader, error)
}

// Worker describes one machine that takes jobs.
type Worker struct {
	Name, Accounting string
	Jobs             int
	Remote           bool
	// Languages are those whose jobs it takes.
	Languages []string
}

// None is the Runners of a command that only reads and changes the data folder.
type None struct{}

// Languages implements Runners.
func (None) Languages() program.Languages { return nil }

// Workers implements Runners.
func (None) Workers() []Worker { return nil }

// TurnedAway implements Runners.
func (None) TurnedAway() []message.Message { return nil }

// Grader implements Runners.
func (None) Grader() (*grade.Grader, error) { return nil, errors.New("this command runs no programs") }

// Tools lets a problem run its checkers, validators and reference on this machine.
func Tools(r Runners, files *blob.Store) custom.Tools {
	return custom.Tools{Files: files, Grader: r.Grader}
}

// Converter converts statements in this machine's sandbox.
func Converter(r Runners) statement.Box {
	return func() (*sandbox.Sandbox, error) {
		grader, err := r.Grader()
		if err != nil {
			return nil, err
		}
		return grader.Sandbox(), nil
	}
}
