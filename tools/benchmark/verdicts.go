package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"judge/internal/client"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/judging/expansion"
	"judge/internal/judging/grade"
	"judge/internal/judging/language"
	"judge/internal/judging/runner"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// pollPause is as often as one account may ask.
const pollPause = 20 * time.Millisecond

func example(path, id string) program.Source {
	content, _ := fs.ReadFile(expansion.Examples(), path)
	return program.SingleFile(filepath.Base(path), id, content)
}

// verdictTimer is the verdicts part's view of one server.
type verdictTimer struct {
	*bench
	runner *runner.Runner
	api    client.Client
	tests  []problem.Case
	peer   goJudge
	inputs []goJudgeFile
}

func (b *bench) verdicts(ctx context.Context) error {
	s, err := b.newServer(ctx)
	if err != nil {
		return err
	}
	defer s.stop()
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
	if err := errors.Join(s.start(b.judge), t.prepare(ctx, s), settle(ctx)); err != nil {
		return err
	}
	right, wrong, err := t.programs(ctx)
	if err != nil {
		return err
	}
	rows, accepted := [][]string{{"", "judge serve", "judge grade", "No sandbox", "go-judge", "serve ÷ no sandbox", "serve ÷ go-judge"}}, map[string]time.Duration{}
	for _, id := range b.Languages {
		m, err := t.timeRight(ctx, right[id])
		if err != nil {
			return fmt.Errorf("%s: %w", id, err)
		}
		accepted[id] = m["serve"]
		rows = append(rows, []string{right[id].Main().Path, figure(m["serve"]), figure(m["grade"]), figure(m["no sandbox"]), figure(m["go-judge"]),
			ratio(m["serve"], m["no sandbox"]), ratio(m["serve"], m["go-judge"])})
	}
	printTable(fmt.Sprintf("Submit to verdict, for a right program on %d tests", len(t.tests)), rows)
	return t.timeWrong(ctx, wrong, accepted)
}

// prepare gives every contender the server's own tests.
func (t *verdictTimer) prepare(ctx context.Context, s *server) (err error) {
	t.api.Server = s.origin
	if _, err := s.Courses.AddUser(ctx, access.Operator, "student", store.Student); err != nil {
		return err
	}
	if t.api.Token, err = s.Accounts.NewAPIToken(ctx, access.Operator, "student", ""); err != nil {
		return err
	}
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
func (t *verdictTimer) programs(ctx context.Context) (right map[string]program.Source, wrong []program.Source, err error) {
	right = map[string]program.Source{}
	for id, name := range map[string]string{"c": "linked.c", "cpp": "frontier.cpp", "go": "slices.go", "rust": "layers.rs", "java": "Queues.java", "python": "layers.py"} {
		right[id] = example("accepted/"+name, id)
	}
	wrong = []program.Source{example("wrong_answer/straight-lines.c", "c"), example("wrong_answer/straight-lines.py", "python")}
	for _, path := range t.Program {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, nil, err
		}
		source := program.SingleFile(filepath.Base(path), "", content)
		final, _, err := t.submit(ctx, source, true)
		if source.Language = final.Language; err != nil {
			return nil, nil, err
		} else if final.Verdict == problem.Accepted {
			right[source.Language] = source
		} else {
			wrong = append(wrong, source)
		}
	}
	return right, slices.DeleteFunc(wrong, func(s program.Source) bool { return !slices.Contains(t.Languages, s.Language) }), nil
}

// submit also gives the time to the verdict, if it goes on to wait for the explanation.
func (t *verdictTimer) submit(ctx context.Context, source program.Source, explained bool) (s client.Submission, toVerdict time.Duration, err error) {
	began := time.Now()
	id, err := t.api.Submit(ctx, expansion.ID, "", source)
	for err == nil {
		time.Sleep(pollPause)
		if s, err = t.api.Get(ctx, id); s.Status == "done" && toVerdict == 0 {
			toVerdict = time.Since(began)
		}
		if s.Status == "done" && (!explained || !s.Explaining) {
			break
		}
	}
	return s, toVerdict, err
}

func (t *verdictTimer) timeRight(ctx context.Context, source program.Source) (map[string]time.Duration, error) {
	toolchain, err := t.runner.Languages.Toolchain(ctx, source.Language)
	if err != nil {
		return nil, err
	}
	commands, err := ordinaryCommands(source, toolchain.Tool())
	if err != nil {
		return nil, err
	}
	baseline, file := &unsandboxed{ordinary: commands, dir: t.dir}, filepath.Join(t.dir, source.Main().Path)
	contenders := []contender{
		{"no sandbox", func() error { return baseline.grade(ctx, unseen(source), t.tests) }},
		{"serve", func() error {
			final, _, err := t.submit(ctx, unseen(source), false)
			if err == nil && final.Verdict != problem.Accepted {
				err = fmt.Errorf("the verdict is %s", final.Verdict)
			}
			return err
		}},
		{"grade", func() error {
			return errors.Join(os.WriteFile(file, unseen(source).Main().Content, 0o600), running(ctx, t.judge, "grade", file)())
		}},
	}
	if t.GoJudge != "" {
		contenders = append(contenders, contender{"go-judge", func() error { return t.peer.grade(commands, unseen(source), baseline.made, t.tests, t.inputs) }})
	}
	return race(t.Repeat, idlePause, contenders)
}

func (t *verdictTimer) timeWrong(ctx context.Context, programs []program.Source, accepted map[string]time.Duration) error {
	rows := [][]string{{"", "Verdict", "Compiling + 3 runs", "Ratio", "Counterexample", "÷ a right one's verdict"}}
	for _, source := range programs {
		var verdicts []time.Duration
		m, err := race(t.Repeat, idlePause, []contender{
			{"explained", func() error {
				final, toVerdict, err := t.submit(ctx, unseen(source), true)
				if verdicts = append(verdicts, toVerdict); err == nil && final.Counterexample == nil {
					err = fmt.Errorf("%s gets %s and no counterexample", source.Main().Path, final.Verdict)
				}
				return err
			}},
			{"allowed", func() error { return t.compileAndRunThrice(ctx, unseen(source)) }},
		})
		if err != nil {
			return err
		}
		verdict := percentile(verdicts[1:], 50)
		rows = append(rows, []string{source.Main().Path, figure(verdict), figure(m["allowed"]), ratio(verdict, m["allowed"]),
			figure(m["explained"] - verdict), ratio(m["explained"]-verdict, accepted[source.Language])})
	}
	printTable("A program that fails a sample; the counterexample's time starts at the verdict", rows)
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
