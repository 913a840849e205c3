package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"judge/internal/judging/language"
	"judge/internal/judging/runner"
)

// starts times a problem whose tests are so small that nearly all the time goes into starting programs.
func (b *bench) starts(ctx context.Context) error {
	const problemID, testCount = "small-tests", 40
	sides, err := b.startSides(ctx)
	if err != nil {
		return err
	}
	files := smallTestsPackage(testCount)
	tests, err := files.writeCases(filepath.Join(b.dir, problemID))
	for _, s := range sides {
		err = errors.Join(err, s.importProblem(ctx, problemID, files))
	}
	if err != nil {
		return err
	}
	tools, err := runner.Start(runner.Config{Jobs: 1, Languages: language.Config{OneShot: true}})
	if err != nil {
		return err
	}
	defer tools.Close()
	if err := b.settleSides(ctx); err != nil {
		return err
	}
	rows := [][]string{{"", "Now", "Release", "No sandbox", "now ÷ release", "now ÷ no sandbox"}}
	for _, source := range b.chosen(
		packaged("best-stretch", "accepted/running_sum.c", "c"), packaged("best-stretch", "accepted/prefix_sums.py", "python"),
		ownProgram("BestStretch.java", "java"), ownProgram("best-stretch.js", "javascript"),
	) {
		if err := b.warmSides(ctx, problemID, source); err != nil {
			return err
		}
		baseline, err := b.newUnsandboxed(ctx, tools.Languages, source)
		if err != nil {
			return err
		}
		contenders := []contender{{noSandbox, func() error { return baseline.grade(ctx, unseen(source), tests) }}}
		for _, s := range sides {
			contenders = append(contenders, s.accepting(ctx, problemID, source))
		}
		m, err := race(b.Repeat, idlePause, contenders)
		if err != nil {
			return fmt.Errorf("%s: %w", source.Language, err)
		}
		rows = append(rows, []string{source.Main().Path, figure(m[now]), figure(m[release]), figure(m[noSandbox]), ratio(m[now], m[release]), ratio(m[now], m[noSandbox])})
	}
	printTable(fmt.Sprintf("Submit to verdict, for a right program on %d small tests", len(tests)), rows)
	return nil
}
