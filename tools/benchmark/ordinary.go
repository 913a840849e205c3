package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"judge/internal/judging/language"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// ordinary is how a judge with no tuning compiles and runs a language, with the judge's own tools and standards.
type ordinary struct {
	source       string
	compile, run []string
	environment  []string
}

var publicClass = regexp.MustCompile(`public\s+(?:final\s+)?class\s+(\w+)`)

// ordinaryCommands takes the path of the language's first tool.
func ordinaryCommands(source program.Source, tool string) (ordinary, error) {
	class := "Main"
	if match := publicClass.FindSubmatch(source.Main().Content); match != nil {
		class = string(match[1])
	}
	native := []string{"./main"}
	o, known := map[string]ordinary{
		"c":          {source: "main.c", compile: []string{tool, "-std=gnu17", "-O2", "-o", "main", "main.c", "-lm"}, run: native},
		"cpp":        {source: "main.cpp", compile: []string{tool, "-std=gnu++20", "-O2", "-o", "main", "main.cpp"}, run: native},
		"go":         {source: "main.go", compile: []string{tool, "build", "-o", "main", "main.go"}, run: native},
		"rust":       {source: "main.rs", compile: []string{tool, "--edition", "2021", "-O", "-o", "main", "main.rs"}, run: native},
		"java":       {source: class + ".java", compile: []string{tool + "c", "-encoding", "UTF-8", class + ".java"}, run: []string{tool, class}},
		"javascript": {source: "main.js", run: []string{tool, "main.js"}},
		"python":     {source: "main.py", run: []string{tool, "main.py"}},
	}[source.Language]
	if o.environment = []string{"PATH=/usr/bin:/bin", "HOME=/tmp", "CGO_ENABLED=0", "GOTOOLCHAIN=local"}; !known {
		return o, fmt.Errorf("there are no ordinary commands for %s", source.Language)
	}
	return o, nil
}

// eachTest runs as many tests at once as the judge does, and checks what each printed.
func eachTest(tests []problem.Case, run func(index int) ([]byte, error)) error {
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for i, test := range tests {
		group.Go(func() error {
			printed, err := run(i)
			if err != nil {
				return err
			}
			judgement, err := problem.Comparison{}.Compare(test.Answer, printed)
			if err == nil && judgement.Verdict != problem.Accepted {
				err = judgement.Reason
			}
			return err
		})
	}
	return group.Wait()
}

// unsandboxed is the baseline. It remembers which files compiling makes.
type unsandboxed struct {
	ordinary
	dir  string
	made []string
}

const noSandbox = "no sandbox"

// newUnsandboxed compiles the source once, so that no turn pays for a cold build cache.
func (b *bench) newUnsandboxed(ctx context.Context, languages *language.Table, source program.Source) (*unsandboxed, error) {
	toolchain, err := languages.Toolchain(ctx, source.Language)
	if err != nil {
		return nil, err
	}
	commands, err := ordinaryCommands(source, toolchain.Tool())
	if err != nil {
		return nil, err
	}
	u := &unsandboxed{ordinary: commands, dir: b.dir}
	return u, u.grade(ctx, source, nil)
}

func (u *unsandboxed) grade(ctx context.Context, source program.Source, tests []problem.Case) error {
	dir, err := os.MkdirTemp(u.dir, "ordinary-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	command := func(args []string) *exec.Cmd {
		c := exec.CommandContext(ctx, args[0], args[1:]...)
		c.Dir, c.Env = dir, append(slices.Clone(u.environment), "GOCACHE="+filepath.Join(u.dir, "gocache"))
		return c
	}
	if err = os.WriteFile(filepath.Join(dir, u.source), source.Main().Content, 0o600); err == nil && u.compile != nil {
		_, err = output(command(u.compile))
	}
	entries, listErr := os.ReadDir(dir)
	if err := errors.Join(err, listErr); err != nil {
		return err
	}
	u.made = nil
	for _, entry := range entries {
		if entry.Name() != u.source {
			u.made = append(u.made, entry.Name())
		}
	}
	return eachTest(tests, func(index int) ([]byte, error) {
		input, err := os.Open(tests[index].Input.Path)
		if err != nil {
			return nil, err
		}
		defer input.Close()
		run := command(u.run)
		run.Stdin = input
		return output(run)
	})
}

// grade takes the names of the files that compiling makes, and the tests' inputs as go-judge has stored them.
func (g goJudge) grade(o ordinary, source program.Source, made []string, tests []problem.Case, inputs []goJudgeFile) error {
	files := map[string]goJudgeFile{o.source: {Content: new(string(source.Main().Content))}}
	environment := append(slices.Clone(o.environment), "GOCACHE=/gocache")
	if o.compile != nil {
		result, err := g.run(goJudgeCommand{Args: o.compile, Env: environment, CopyIn: files, CopyOutCached: made}, goJudgeFile{Content: new("")})
		if err != nil {
			return err
		}
		clear(files)
		for name, id := range result.FileIDs {
			files[name] = goJudgeFile{ID: id}
			defer g.forget(files[name])
		}
	}
	return eachTest(tests, func(index int) ([]byte, error) {
		result, err := g.run(goJudgeCommand{Args: o.run, Env: environment, CopyIn: files}, inputs[index])
		return []byte(result.Files["stdout"]), err
	})
}
