package main

import (
	"errors"

	"judge/internal/app"
	"judge/internal/engine"
	"judge/internal/grade"
	"judge/internal/language"
	"judge/internal/message"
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

// workshopOf is the part of a workshop that one engine makes.
func workshopOf(e *engine.Engine) app.Workshop {
	return app.Workshop{Languages: e.Languages.Languages, Grader: func() (*grade.Grader, error) { return e.Grader, nil }}
}
