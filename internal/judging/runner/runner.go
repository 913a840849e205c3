// Package runner starts and stops the parts that run programs: the sandbox, the table of languages and the grader. A
// process has one Runner, which its commands and workers share.
package runner

import (
	"errors"

	"judge/internal/judging/grade"
	"judge/internal/judging/language"
	"judge/sandbox"
)

// Config sets up a Runner.
type Config struct {
	// Jobs is the most programs that run at once.
	Jobs      int
	Languages language.Config
	// Hide lists folders that no program may see, wherever they are.
	Hide []string
}

// Runner holds everything that one process needs to compile and run programs.
type Runner struct {
	Sandbox   *sandbox.Sandbox
	Languages *language.Table
	Grader    *grade.Grader
}

// Start opens the sandbox and reads the table of languages. It runs no self-test: a language is tested when it is first
// used, or when Languages.CheckAll is called.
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

// Close stops the Runner and removes its temporary files. The toolchains' caches stay for the next start.
func (r *Runner) Close() error {
	r.Languages.Close()
	return r.Sandbox.Close()
}
