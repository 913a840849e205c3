package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"judge/internal/core/access"
	"judge/internal/judging/expansion"
	"judge/internal/judging/grade"
	"judge/internal/judging/language"
	"judge/internal/judging/runner"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// verdictTimer is the state of the verdicts part.
type verdictTimer struct {
	*bench
	runner *runner.Runner
	tests  []problem.Case
	peer   goJudge
	inputs []goJudgeFile
}

func (b *bench) verdicts(ctx context.Context) error {
	if _, err := b.startSides(ctx); err != nil {
		return err
	}
	var err error
	t := &verdictTimer{bench: b, peer: goJudge{ctx, b.GoJudge}}
	if t.runner, err = runner.Start(runner.Config{Jobs: 1, Languages: language.Config{OneShot: true}}); err != nil {
		return err
	}
	defer t.runner.Close()
	defer func() {
		for _, input := range t.inputs {
			t.peer.forget(input)
		}
	}()
	if err := errors.Join(t.prepare(ctx, b.sides[0]), b.settleSides(ctx)); err != nil {
		return err
	}
	right, wrong, err := t.programs(ctx)
	if err != nil {
		return err
	}
	rows := [][]string{{"", "judge serve", "judge grade", "Release", "No sandbox", "go-judge", "grade − serve", "serve ÷ release", "serve ÷ no sandbox", "serve ÷ go-judge"}}
	for _, source := range right {
		m, err := t.timeRight(ctx, source)
		if err != nil {
			return fmt.Errorf("%s: %w", source.Language, err)
		}
		rows = append(rows, []string{source.Main().Path, figure(m[now]), figure(m["grade"]), figure(m[release]), figure(m[noSandbox]), figure(m["go-judge"]),
			fmt.Sprintf("%+.2f s", (m["grade"] - m[now]).Seconds()), ratio(m[now], m[release]), ratio(m[now], m[noSandbox]), ratio(m[now], m["go-judge"])})
	}
	printTable(fmt.Sprintf("Submit to verdict, for a right program on %d tests", len(t.tests)), rows)
	return t.timeWrong(ctx, wrong)
}

// prepare gives every contender the server's own tests.
func (t *verdictTimer) prepare(ctx context.Context, s *side) error {
	suite, err := s.Authoring.Suite(ctx, access.Operator, expansion.ID)
	for i := 0; i < len(suite.Tests) && err == nil; i++ {
		var c problem.Case
		c.Input.Path, _ = s.Files().Path(ctx, suite.Tests[i].Input)
		c.Answer.Path, err = s.Files().Path(ctx, suite.Tests[i].Answer)
		if t.tests = append(t.tests, c); t.GoJudge != "" && err == nil {
			var input goJudgeFile
			input, err = t.peer.upload(c.Input.Path)
			t.inputs = append(t.inputs, input)
		}
	}
	return err
}

// programs sorts the ones on the command line in among the examples.
func (t *verdictTimer) programs(ctx context.Context) (right, wrong []program.Source, err error) {
	right = []program.Source{
		example("accepted/linked.c", "c"), example("accepted/frontier.cpp", "cpp"), example("accepted/slices.go", "go"),
		example("accepted/layers.rs", "rust"), example("accepted/Queues.java", "java"), example("accepted/layers.py", "python"),
	}
	wrong = []program.Source{example("wrong_answer/straight-lines.c", "c"), example("wrong_answer/straight-lines.py", "python")}
	for _, path := range t.Program {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, nil, err
		}
		source := program.SingleFile(filepath.Base(path), "", content)
		final, err := t.sides[0].submit(ctx, expansion.ID, source)
		if source.Language = final.Language; err != nil {
			return nil, nil, err
		} else if final.Verdict == problem.Accepted {
			right = append(slices.DeleteFunc(right, func(s program.Source) bool { return s.Language == source.Language }), source)
		} else {
			wrong = append(wrong, source)
		}
	}
	return t.chosen(right...), t.chosen(wrong...), nil
}

func (t *verdictTimer) timeRight(ctx context.Context, source program.Source) (map[string]time.Duration, error) {
	if err := t.warmSides(ctx, expansion.ID, source); err != nil {
		return nil, err
	}
	baseline, err := t.newUnsandboxed(ctx, t.runner.Languages, source)
	if err != nil {
		return nil, err
	}
	contenders := []contender{{noSandbox, func() error { return baseline.grade(ctx, unseen(source), t.tests) }}}
	for _, s := range t.sides {
		contenders = append(contenders, s.accepting(ctx, expansion.ID, source))
	}
	file := filepath.Join(t.dir, source.Main().Path)
	contenders = append(contenders, contender{"grade", func() error {
		return errors.Join(os.WriteFile(file, unseen(source).Main().Content, 0o600), running(ctx, t.judge, "grade", file)())
	}})
	if t.GoJudge != "" {
		onTests := func(tests []problem.Case) error {
			return t.peer.grade(baseline.ordinary, unseen(source), baseline.made, tests, t.inputs)
		}
		// Like the baseline, it has compiled once before its turns.
		if err := onTests(nil); err != nil {
			return nil, err
		}
		contenders = append(contenders, contender{"go-judge", func() error { return onTests(t.tests) }})
	}
	return race(t.Repeat, idlePause, contenders)
}

func (t *verdictTimer) timeWrong(ctx context.Context, programs []program.Source) error {
	rows := [][]string{{"", "Verdict", "Compiling + 3 runs", "Ratio"}}
	for _, source := range programs {
		var turns explained
		m, err := race(t.Repeat, idlePause, []contender{
			{now, func() error { return turns.add(ctx, t.sides[0], expansion.ID, source) }},
			{"allowed", func() error { return t.compileAndRunThrice(ctx, unseen(source)) }},
		})
		if err != nil {
			return err
		}
		verdict := explained(counted(turns, t.Repeat)).median(func(f followed) time.Duration { return f.toVerdict })
		rows = append(rows, []string{source.Main().Path, figure(verdict), figure(m["allowed"]), ratio(verdict, m["allowed"])})
	}
	printTable("Submit to verdict, for a program that fails a sample", rows)
	return nil
}

func (t *verdictTimer) compileAndRunThrice(ctx context.Context, source program.Source) error {
	program, err := t.runner.Grader.Compile(ctx, source, grade.Foreground)
	if err != nil {
		return err
	}
	defer program.Close()
	for i := 0; i < 3 && err == nil; i++ {
		_, err = program.Run(ctx, t.tests[i].Input, expansion.BuiltIn(1).Suite().Limits)
	}
	return err
}
