// Package runner starts and stops the parts that run programs: the sandbox, the languages and the grader.
package runner

import (
	"errors"

	"judge/internal/judging/grade"
	"judge/internal/judging/language"
	"judge/sandbox"
)

// Config sets up an Engine.
type Config struct {
	// Jobs is the most programs that run at once.
	Jobs      int
	Languages language.Config
	// Hide lists folders that no program may see, wherever they are.
	Hide []string
}

// Runner is one process's means of running programs.
type Runner struct {
	Sandbox   *sandbox.Sandbox
	Languages *language.Table
	Grader    *grade.Grader
}

// Start tests no language yet.
func Start(config Config) (*Runner, error) {
	box, err := sandbox.Open(sandbox.Config{Hide: config.Hide})
	if err != nil {
		return nil, err
	}
	languages, err := language.NewTable(box, config.Languages)
	if err != nil {
		return nil, errors.Join(err, box.Close())
	}
	return &Runner{Sandbox: box, Languages: languages, Grader: grade.New(box, languages, config.Jobs)}, nil
}

// Close removes everything that the Engine made, apart from its caches.
func (e *Runner) Close() error {
	e.Languages.Close()
	return e.Sandbox.Close()
}
