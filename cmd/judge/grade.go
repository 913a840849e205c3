package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"judge/internal/base/message"
	"judge/internal/judging/explain"
	"judge/internal/judging/grade"
	"judge/internal/judging/language"
	"judge/internal/judging/runner"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

type gradeCommand struct {
	Files   []string `arg:"" name:"file" sep:"none" help:"The program to grade: a file, several files, a folder or a zip."`
	Problem string   `default:"expansion" help:"expansion, or a package: a folder or a zip."`
	Lang    string   `placeholder:"ID" help:"The language, if the extension does not tell it."`
	JSON    bool     `name:"json" help:"Print the report as JSON."`
	Explain bool     `default:"true" negatable:"" help:"Look for a counterexample after a failure."`
	Save    string   `placeholder:"FILE" help:"Write the counterexample's input to this file."`
	packageFlags
	runnerFlags
}

func (c gradeCommand) Run(ctx context.Context) (err error) {
	source, err := c.source()
	if err != nil {
		return err
	}
	err = c.withRunner(oneShot, func(r *runner.Runner) error {
		if source.Language, err = readyLanguage(ctx, r, source.Language, source.Main().Path); err != nil {
			return err
		}
		task, err := c.openProblem(ctx, r, c.Problem)
		if err == nil {
			err = task.Suite().Limits.CheckCode(source)
		}
		if err != nil {
			return err
		}
		return c.grade(ctx, r.Grader, source, task)
	})
	if c.JSON && exitCodeOf(err) == exitJudgeFailed {
		_ = printJSON(report.Public{Verdict: problem.JudgeError, Language: source.Language, Notices: []string{err.Error()}})
	}
	return err
}

// source reads the program, and says what it left out.
func (c gradeCommand) source() (program.Source, error) {
	project, err := readProject(c.Files, c.encoding())
	if err != nil {
		return program.Source{}, err
	}
	languages, err := language.Listed(c.Languages)
	if err != nil {
		return program.Source{}, err
	}
	source, notices, err := project.Source(c.Lang, languages)
	if err != nil {
		return source, err
	}
	printNotices(message.English.Texts(notices))
	return source, source.Check()
}

func readyLanguage(ctx context.Context, r *runner.Runner, id, fileName string) (string, error) {
	return r.Languages.Ready(ctx, func(languages program.Languages) (program.Language, error) {
		chosen, err := languages.Choose(id, fileName)
		if err != nil {
			err = fmt.Errorf("%w `judge doctor` shows what was found", err)
		}
		return chosen, err
	})
}

func (c gradeCommand) grade(ctx context.Context, grader *grade.Grader, source program.Source, task problem.Problem) error {
	status := newStatusLine()
	defer status.clear()
	status.show("Compiling…")
	// The compiler leaves a core idle, and the report will need the texts.
	go message.English.Load()
	program, err := grader.CompileSolution(ctx, source, task.Suite().Harness, grade.Foreground)
	if err != nil {
		return err
	}
	defer program.Close()
	graded, err := program.Grade(ctx, task, grade.Options{Progress: func(r report.Report) {
		status.show(fmt.Sprintf("Test %d of %d…", min(len(r.Tests)+1, r.TestCount), r.TestCount))
	}})
	if err != nil {
		return err
	}
	status.clear()
	out := newReportPrinter(os.Stdout, task)
	if !c.JSON {
		out.report(graded)
	}

	var explanation *report.Explanation
	if failed, ok := graded.FirstFailure(); ok && c.Explain {
		status.show("Looking for a small input that fails…")
		explanation, err = explain.Explain(ctx, program, task, failed.Number, failed.Verdict)
		if status.clear(); err != nil {
			// The verdict stands without it.
			fmt.Fprintln(os.Stderr, "judge: the explanation failed:", err)
			explanation = nil
		}
	}
	if c.JSON {
		err = printJSON(graded.Public(message.English, explanation))
	} else {
		out.explanation(explanation)
	}
	if err == nil {
		err = c.save(explanation)
	}
	if err == nil && graded.Verdict != problem.Accepted {
		return errNotAccepted
	}
	return err
}

func (c gradeCommand) save(e *report.Explanation) error {
	if c.Save == "" || e == nil || e.Counterexample == nil {
		return nil
	}
	if err := os.WriteFile(c.Save, []byte(e.Counterexample.Input), 0o666); err != nil {
		return fileRefusal("command.cannot-write", c.Save, err)
	}
	return nil
}

func printJSON[T any](value T) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
