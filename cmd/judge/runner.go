package main

import (
	"errors"

	"judge/internal/base/message"
	"judge/internal/judging/language"
	"judge/internal/judging/runner"
)

const (
	maxJobs = 256
	// commandSeed is the seed of the suite that commands use. A server has a secret one.
	commandSeed = 1
)

// runnerFlags are for every command that runs programs.
type runnerFlags struct {
	Jobs      int    `default:"${cores}" placeholder:"N" help:"Programs to run at once (default: the ${cores} cores)."`
	Languages string `placeholder:"FILE" help:"A YAML file that adds or changes languages."`
}

// withRunner starts a runner, calls use with it, and stops it.
func (f runnerFlags) withRunner(config runner.Config, use func(*runner.Runner) error) error {
	if f.Jobs < 0 || f.Jobs > maxJobs {
		return message.New("command.bad-jobs", "Max", maxJobs)
	}
	config.Jobs, config.Languages.File = f.Jobs, f.Languages
	started, err := runner.Start(config)
	if err != nil {
		return err
	}
	err = use(started)
	if closeErr := started.Close(); closeErr != nil {
		return errors.Join(err, closeErr)
	}
	return err
}

var oneShot = runner.Config{Languages: language.Config{OneShot: true}}
