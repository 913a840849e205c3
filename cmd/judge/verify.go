package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"judge/internal/base/message"
	"judge/internal/judging/importer"
	"judge/internal/judging/runner"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// maxMatrixTests is the most tests that get a column each.
const maxMatrixTests = 100

type verifyCommand struct {
	Problem string `arg:"" help:"expansion, or a package: a folder or a zip."`
	JSON    bool   `name:"json" help:"Print the results as JSON."`
	packageFlags
	runnerFlags
}

type verification struct {
	Warnings    []string          `json:"warnings"`
	Limits      problem.Limits    `json:"limits"`
	Submissions []verifiedExample `json:"submissions"`
}

type verifiedExample struct {
	Path     string `json:"path"`
	Expected string `json:"expected"`
	// Partial means that only part of the score is expected.
	Partial bool            `json:"partial,omitempty"`
	Verdict problem.Verdict `json:"verdict,omitempty"`
	OK      *bool           `json:"ok,omitempty"`
	Score   *float64        `json:"score,omitempty"`
	Skipped string          `json:"skipped,omitempty"`
	// Cause is for a result that was not expected.
	Cause    string   `json:"cause,omitempty"`
	CaughtBy []string `json:"caught_by,omitempty"`
	// Language is the one that it was run in, which for a slow Python solution is PyPy.
	Language string `json:"language,omitempty"`

	tests []report.TestResult
}

func (v verifiedExample) failed() bool { return v.OK != nil && !*v.OK }

func (c verifyCommand) Run(ctx context.Context) error {
	return c.withRunner(oneShot, func(r *runner.Runner) error {
		status := newStatusLine()
		defer status.clear()
		imp, err := c.readProblem(ctx, r, c.Problem, status)
		if err == nil && imp.Manifest.Kind == problem.CustomKind {
			if err = imp.Calibrate(ctx); err == nil {
				err = imp.PrepareStatement(ctx)
			}
		}
		if err != nil {
			return err
		}
		results, err := imp.Verify(ctx, len(imp.Manifest.Tests) <= maxMatrixTests)
		if status.clear(); err != nil {
			return err
		}
		v := newVerification(imp, results)
		if c.JSON {
			err = printJSON(v)
		} else {
			v.print(imp.Manifest.Tests)
		}
		if err == nil && slices.ContainsFunc(v.Submissions, verifiedExample.failed) {
			return errNotAccepted
		}
		return err
	})
}

func newVerification(imp *importer.Importer, results []importer.Result) verification {
	v := verification{Warnings: append([]string{}, message.English.Texts(imp.Warnings)...), Limits: imp.Manifest.Limits, Submissions: []verifiedExample{}}
	for _, r := range results {
		verified := verifiedExample{Path: r.Path(), Language: r.Report.Language, Expected: r.Expected.String(), Partial: r.Expected.Partial, Verdict: r.Report.VerdictAgainst(r.Expected), tests: r.Report.Tests}
		if r.Skipped != nil {
			verified.Skipped = r.Skipped.Error()
		} else if verified.OK = new(r.OK()); r.Failure == nil {
			verified.Score = &r.Report.Score
		}
		for _, test := range r.Report.Tests {
			if test.Verdict != problem.Accepted {
				verified.CaughtBy = append(verified.CaughtBy, test.Name)
			}
		}
		if !r.OK() {
			verified.Cause = r.Cause()
			if r.Expected.Wrong() && r.Report.Verdict == problem.Accepted {
				v.Warnings = append(v.Warnings, "No test catches "+r.Path()+".")
			}
		}
		v.Submissions = append(v.Submissions, verified)
	}
	if !slices.ContainsFunc(results, func(r importer.Result) bool { return r.Skipped == nil }) {
		v.Warnings = append(v.Warnings, "No solution could be run, so nothing was verified.")
	}
	return v
}

func (v verification) print(tests []problem.ManifestTest) {
	colours, width := painterFor(os.Stdout), len("Program")
	for _, s := range v.Submissions {
		width = max(width, len(s.Path))
	}
	fmt.Printf("%d tests, %g s, %d MiB\n\n", len(tests), v.Limits.CPU(1).Seconds(), v.Limits.MemoryMiB)
	if len(tests) > maxMatrixTests {
		tests = nil
	}
	var ruler strings.Builder
	for number := 1; number <= len(tests); number += 10 {
		fmt.Fprintf(&ruler, "%-10s", strconv.Itoa(number))
	}
	fmt.Printf("%-*s  Want     Got  Score       %s\n", width, "Program", strings.TrimSpace(ruler.String()))
	for _, s := range v.Submissions {
		if s.Partial {
			s.Expected = "partial"
		}
		fmt.Printf("%-*s  %-8s %s\n", width, s.Path, s.Expected, s.outcome(colours, len(tests)))
		if s.Cause != "" {
			fmt.Println("    " + s.Cause)
		}
	}
	if len(tests) > 0 {
		fmt.Println("\nA column is a test: . passed, a letter is the verdict that caught the program, blank was not run.")
	}
	const columns = 3
	for i, test := range tests {
		if fmt.Printf("%3d %-34s", i+1, test.Name); i%columns == columns-1 || i == len(tests)-1 {
			fmt.Println()
		}
	}
	for _, warning := range v.Warnings {
		fmt.Println(colours.paint(red, "Warning: ") + warning)
	}
}

func (v verifiedExample) outcome(colours painter, columns int) string {
	if v.Skipped != "" {
		return "skipped: " + v.Skipped
	}
	marks, word, score := []byte(strings.Repeat(" ", columns)), colours.paint(green, "ok   "), ""
	for _, test := range v.tests[:min(len(v.tests), columns)] {
		if marks[test.Number-1] = test.Verdict[0]; test.Verdict == problem.Accepted {
			marks[test.Number-1] = '.'
		}
	}
	if v.failed() {
		word = colours.paint(red, "WRONG")
	}
	if v.Score != nil {
		score = fmt.Sprintf("%.4g", *v.Score)
	}
	return strings.TrimRight(fmt.Sprintf("%-4s %5s %s %s", v.Verdict, score, word, marks), " ")
}
