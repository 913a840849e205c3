// Package catalog turns a stored manifest into a problem, and a problem into a manifest.
package catalog

import (
	"context"
	"fmt"

	"judge/internal/job"
	"judge/internal/problem"
	"judge/internal/problem/expansion"
)

// Files gives the local path of a file that a manifest names.
type Files interface {
	Path(ctx context.Context, hash job.Hash) (string, error)
}

// Open makes the problem that a manifest describes. It reads no file until a test is loaded.
func Open(manifest job.Manifest, files Files) (problem.Problem, error) {
	suite := problem.Suite{Limits: manifest.Limits, Groups: manifest.Groups}
	for _, test := range manifest.Tests {
		suite.Tests = append(suite.Tests, problem.Test{
			Name: test.Name, Sample: test.Sample, Group: test.Group, Family: test.Family,
			Load: func(ctx context.Context) (c problem.Case, err error) {
				if c.Input.Path, err = files.Path(ctx, test.Input); err == nil {
					c.Answer.Path, err = files.Path(ctx, test.Answer)
				}
				return c, err
			},
		})
	}
	if manifest.Kind != job.Expansion {
		return nil, fmt.Errorf("problems of the kind %q need a newer judge", manifest.Kind)
	}
	return expansion.New(suite), nil
}

// Save stores a problem's tests through put, and returns the manifest that names them.
func Save(ctx context.Context, kind job.ProblemKind, task problem.Problem, put func([]byte) (job.Hash, error)) (job.Manifest, error) {
	suite := task.Suite()
	manifest := job.Manifest{Kind: kind, Limits: suite.Limits, Groups: suite.Groups}
	store := func(file problem.File) (job.Hash, error) {
		content, err := file.Bytes()
		if err != nil {
			return "", err
		}
		return put(content)
	}
	for _, test := range suite.Tests {
		saved := job.Test{Name: test.Name, Sample: test.Sample, Group: test.Group, Family: test.Family}
		c, err := test.Load(ctx)
		if err == nil {
			saved.Input, err = store(c.Input)
		}
		if err == nil {
			saved.Answer, err = store(c.Answer)
		}
		if err != nil {
			return job.Manifest{}, fmt.Errorf("save test %s: %w", test.Name, err)
		}
		manifest.Tests = append(manifest.Tests, saved)
	}
	return manifest, nil
}
