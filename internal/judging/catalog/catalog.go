// Package catalog connects stored manifests with the code for each kind of problem. Open picks that code by the
// manifest's Kind, so a new kind of problem is added there. BuiltIn goes the other way, and stores the built-in problem
// as a manifest.
package catalog

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"judge/internal/base/blob"
	"judge/internal/judging/custom"
	"judge/internal/judging/expansion"
	"judge/internal/judging/grade"
	"judge/internal/judging/harness"
	"judge/internal/judging/unittest"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// Open makes the problem that a manifest describes. It reads no file until a test is loaded.
func Open(manifest problem.Manifest, tools custom.Tools) (problem.Problem, error) {
	suite := problem.Suite{Limits: manifest.Limits, Groups: manifest.Groups, Scoring: manifest.Scoring, Matching: manifest.Matching(tools.Files)}
	suite.Harness = harness.For(manifest, tools.Files)
	for _, test := range manifest.Tests {
		suite.FreshCheckerArgs = test.CheckerArgs
		suite.Tests = append(suite.Tests, problem.Test{
			Name: test.Name, Sample: test.Sample, Group: test.Group, Family: test.Family, Key: test.Key(),
			Load: func(ctx context.Context) (c problem.Case, err error) {
				c.CheckerArgs = test.CheckerArgs
				if c.Input.Path, err = tools.Files.Path(ctx, test.Input); err == nil {
					c.Answer.Path, err = tools.Files.Path(ctx, test.Answer)
				}
				return c, err
			},
		})
	}
	if manifest.Lab.UnitTests != nil {
		return unittest.New(suite), nil
	}
	switch manifest.Kind {
	case problem.ExpansionKind:
		return expansion.New(suite), nil
	case problem.CustomKind:
		return custom.New(manifest, suite, tools)
	default:
		return nil, fmt.Errorf("problems of the kind %q need a newer judge", manifest.Kind)
	}
}

// Rescore recomputes the points of an imported problem's groups, and its highest score, after its tests have changed.
// It does nothing to a problem with no Scoring.
func Rescore(m *problem.Manifest) {
	if m.Scoring == nil {
		return
	}
	scoring, held := *m.Scoring, map[string]bool{}
	suite := problem.Suite{Scoring: &scoring}
	for _, test := range m.Tests {
		suite.Tests, held[test.Group] = append(suite.Tests, problem.Test{Group: test.Group}), true
	}
	best := grade.BestScores(suite)
	if scoring.Counted {
		scoring.Max = best[""]
	}
	// Unit tests that weigh the same are in no group.
	held[""] = held[""] && m.Lab.UnitTests == nil
	listed := m.Groups
	m.Scoring, m.Groups = &scoring, nil
	for _, rule := range scoring.Rules {
		if !held[rule.Group] && !slices.ContainsFunc(listed, func(g problem.Group) bool { return g.Name == rule.Group }) {
			continue
		}
		group := problem.Group{Name: rule.Group, Points: rule.Max}
		if rule.Ignored || scoring.Max == 0 {
			group.Points = 0
		} else if scoring.Counted {
			group.Points = best[rule.Group]
		}
		m.Groups = append(m.Groups, group)
	}
}

// Put stores content and gives its hash.
type Put func([]byte) (blob.Hash, error)

// BuiltIn generates the Expansion Game's tests from a seed, stores them and the example solutions, and returns the
// manifest.
func BuiltIn(ctx context.Context, seed uint64, put Put) (problem.Manifest, error) {
	suite := expansion.BuiltIn(seed).Suite()
	manifest := problem.Manifest{Kind: problem.ExpansionKind, Limits: suite.Limits}
	for _, test := range suite.Tests {
		saved := problem.ManifestTest{Name: test.Name, Sample: test.Sample, Family: test.Family}
		c, err := test.Load(ctx)
		if err == nil {
			saved.Input, err = put(c.Input.Content)
		}
		if err == nil {
			saved.Answer, err = put(c.Answer.Content)
		}
		if err != nil {
			return problem.Manifest{}, fmt.Errorf("save test %s: %w", test.Name, err)
		}
		manifest.Tests = append(manifest.Tests, saved)
	}
	var err error
	manifest.Examples, err = builtInExamples(put)
	return manifest, err
}

func builtInExamples(put Put) (examples []problem.Example, err error) {
	for _, folder := range []string{problem.AcceptedFolder, problem.WrongFolder, problem.CrashFolder, problem.SlowFolder} {
		paths, _ := fs.Glob(expansion.Examples(), folder+"/*")
		for _, name := range paths {
			content, err := fs.ReadFile(expansion.Examples(), name)
			if err != nil {
				return nil, err
			}
			example := problem.Example{Folder: folder}
			example.Expected, _ = problem.FolderExpectation(folder)
			if example.Program, err = put.Program(program.SingleFile(path.Base(name), "", content)); err != nil {
				return nil, err
			}
			examples = append(examples, example)
		}
	}
	return examples, nil
}

// Program stores every file of a source.
func (put Put) Program(source program.Source) (program.Program, error) {
	for _, file := range source.Files {
		if _, err := put(file.Content); err != nil {
			return program.Program{}, err
		}
	}
	return source.Describe(), nil
}
