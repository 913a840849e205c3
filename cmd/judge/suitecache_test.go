package main

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"judge/internal/judging/expansion"
	"judge/internal/value/problem"
)

func TestAKeptTestIsUsedOnlyIfItIsIntact(t *testing.T) {
	rewrite := func(change func([]byte) []byte) func(*suiteCache, string) error {
		return func(_ *suiteCache, file string) error {
			content, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			return os.WriteFile(file, change(content), 0o600)
		}
	}
	tests := expansion.BuiltIn(commandSeed).Suite().Tests[:2]
	want, err := tests[0].Load(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		meanwhile func(cache *suiteCache, file string) error
		// generated counts over three loads, with the change after the first.
		generated int
	}{
		"untouched":          {rewrite(func(b []byte) []byte { return b }), 1},
		"another answer":     {rewrite(func(b []byte) []byte { b[len(b)-2] ^= 1; return b }), 2},
		"half written":       {rewrite(func(b []byte) []byte { return b[:len(b)-2] }), 2},
		"empty":              {rewrite(func([]byte) []byte { return nil }), 2},
		"from another build": {func(c *suiteCache, _ string) error { c.maker = "newer"; return nil }, 2},
		"another test's":     {func(c *suiteCache, file string) error { return os.Rename(filepath.Join(c.dir, tests[1].Name), file) }, 2},
		"unwritable":         {func(c *suiteCache, file string) error { c.dir = filepath.Join(file, "beneath"); return nil }, 3},
	} {
		t.Run(name, func(t *testing.T) {
			cache, counted, generated := suiteCache{dir: t.TempDir()}, tests[0], 0
			counted.Load = func(ctx context.Context) (problem.Case, error) {
				generated++
				return tests[0].Load(ctx)
			}
			load := func() {
				suite := cache.keep(problem.Suite{Tests: []problem.Test{counted, tests[1]}})
				if got, err := suite.Tests[0].Load(t.Context()); err != nil || !reflect.DeepEqual(got, want) {
					t.Errorf("got the test %q with the answer %q: %v", got.Input.Content, got.Answer.Content, err)
				}
				if _, err := suite.Tests[1].Load(t.Context()); err != nil {
					t.Error(err)
				}
			}
			load()
			if err := c.meanwhile(&cache, filepath.Join(cache.dir, counted.Name)); err != nil {
				t.Fatal(err)
			}
			load()
			if load(); generated != c.generated {
				t.Errorf("the test was generated %d times, want %d", generated, c.generated)
			}
		})
	}
}
