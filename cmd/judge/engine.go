package main

import (
	"errors"

	"judge/internal/engine"
	"judge/internal/language"
	"judge/internal/message"
	"judge/internal/problem"
	"judge/internal/problem/expansion"
)

const (
	maxJobs = 256
	// commandSeed is the seed of the suite that commands use. A server has a secret one.
	commandSeed = 1
)

// engineFlags are for every command that runs programs.
type engineFlags struct {
	Jobs      int    `default:"${cores}" placeholder:"N" help:"Programs to run at once (default: the ${cores} cores)."`
	Languages string `placeholder:"FILE" help:"A YAML file that adds or changes languages."`
}

// withEngine starts an engine for the length of use.
func (f engineFlags) withEngine(config engine.Config, use func(*engine.Engine) error) error {
	if f.Jobs < 0 || f.Jobs > maxJobs {
		return message.New("command.bad-jobs", "Max", maxJobs)
	}
	config.Jobs, config.Languages.File = f.Jobs, f.Languages
	started, err := engine.Start(config)
	if err != nil {
		return err
	}
	err = use(started)
	if closeErr := started.Close(); closeErr != nil {
		return errors.Join(err, closeErr)
	}
	return err
}

var oneShot = engine.Config{Languages: language.Config{OneShot: true}}

func openProblem(name string) (problem.Problem, error) {
	if name != expansion.ID {
		return nil, message.New("command.unknown-problem", "Name", name)
	}
	return expansion.BuiltIn(commandSeed), nil
}
