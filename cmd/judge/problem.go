package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"judge/internal/catalog"
	"judge/internal/engine"
	"judge/internal/grade"
	"judge/internal/job"
	"judge/internal/problem"
)

type problemCommand struct {
	Verify verifyCommand `cmd:"" help:"Run a problem's example programs, and show which test catches which."`
}

type verifyCommand struct {
	Problem string `arg:"" help:"The problem: expansion."`
	JSON    bool   `name:"json" help:"Print the results as JSON."`
	engineFlags
}

type verification struct {
	Warnings    []string          `json:"warnings"`
	Submissions []verifiedExample `json:"submissions"`
}

type verifiedExample struct {
	Path     string          `json:"path"`
	Expected problem.Verdict `json:"expected"`
	Verdict  problem.Verdict `json:"verdict,omitempty"`
	OK       *bool           `json:"ok,omitempty"`
	Skipped  string          `json:"skipped,omitempty"`
	CaughtBy []string        `json:"caught_by,omitempty"`

	tests []job.TestResult
}

func (v verifiedExample) failed() bool { return v.OK != nil && !*v.OK }

func (c verifyCommand) Run(ctx context.Context) error {
	task, err := openProblem(c.Problem)
	if err != nil {
		return err
	}
	examples, err := catalog.Examples(job.Manifest{Kind: job.Expansion})
	if err != nil {
		return err
	}
	result := verification{Warnings: []string{}}
	err = c.withEngine(oneShot, func(e *engine.Engine) error {
		status := newStatusLine()
		defer status.clear()
		for i, example := range examples {
			status.show(fmt.Sprintf("%d of %d: %s", i+1, len(examples), example.Path))
			verified, err := verifyExample(ctx, e, task, example)
			if err != nil {
				return fmt.Errorf("%s: %w", example.Path, err)
			}
			if example.Expected != problem.Accepted && verified.Verdict == problem.Accepted {
				result.Warnings = append(result.Warnings, "No test catches "+example.Path+".")
			}
			result.Submissions = append(result.Submissions, verified)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if c.JSON {
		err = printJSON(result)
	} else {
		printMatrix(result, task.Suite().Tests)
	}
	if err == nil && slices.ContainsFunc(result.Submissions, verifiedExample.failed) {
		return errNotAccepted
	}
	return err
}

func verifyExample(ctx context.Context, e *engine.Engine, task problem.Problem, example catalog.Example) (verifiedExample, error) {
	verified := verifiedExample{Path: example.Path, Expected: example.Expected}
	language, err := readyLanguage(ctx, e, "", example.Path)
	if err != nil {
		verified.Skipped = err.Error()
		return verified, ctx.Err()
	}
	report, err := e.Grader.Grade(ctx, job.Source{Language: language, Content: example.Content}, task, grade.Foreground, grade.Options{Exhaustive: true})
	verified.Verdict, verified.OK, verified.tests = report.Verdict, new(report.Verdict == example.Expected), report.Tests
	for _, test := range report.Tests {
		if test.Verdict != problem.Accepted {
			verified.CaughtBy = append(verified.CaughtBy, test.Name)
		}
	}
	return verified, err
}

func printMatrix(result verification, tests []problem.Test) {
	colours, width := painterFor(os.Stdout), 0
	for _, v := range result.Submissions {
		width = max(width, len(v.Path))
	}
	var ruler strings.Builder
	for number := 1; number <= len(tests); number += 10 {
		fmt.Fprintf(&ruler, "%-10s", strconv.Itoa(number))
	}
	fmt.Printf("%-*s  Want  Got        %s\n", width, "Program", strings.TrimSpace(ruler.String()))
	for _, v := range result.Submissions {
		if v.Skipped != "" {
			fmt.Printf("%-*s  %-4s  skipped: %s\n", width, v.Path, v.Expected, v.Skipped)
			continue
		}
		marks, outcome := []byte(strings.Repeat(" ", len(tests))), colours.paint(green, "ok   ")
		for _, test := range v.tests {
			if marks[test.Number-1] = test.Verdict[0]; test.Verdict == problem.Accepted {
				marks[test.Number-1] = '.'
			}
		}
		if v.failed() {
			outcome = colours.paint(red, "WRONG")
		}
		fmt.Printf("%-*s  %-4s  %-4s %s %s\n", width, v.Path, v.Expected, v.Verdict, outcome, strings.TrimRight(string(marks), " "))
	}
	fmt.Println("\nA column is a test: . passed, a letter is the verdict that caught the program, blank was not run.")
	for i, test := range tests {
		fmt.Printf("%3d %-26s%s", i+1, test.Name, map[bool]string{true: "\n"}[i%4 == 3 || i == len(tests)-1])
	}
	for _, warning := range result.Warnings {
		fmt.Println(colours.paint(red, "Warning: ") + warning)
	}
}
