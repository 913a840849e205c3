package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"judge/internal/value/program"
)

// labs times a function problem and unit tests. The first release has neither.
func (b *bench) labs(ctx context.Context) error {
	sides, err := b.startSides(ctx)
	if err != nil {
		return err
	}
	java := packaged("recent-cache", "accepted/RecentCache.java", "java")
	python := program.SingleFile("recent_cache.py", "python", packaged("recent-cache", "accepted/ordered.py", "python").Main().Content)
	function, err := functionPackage()
	type lab struct {
		problemID string
		files     problemPackage
		solution  program.Source
	}
	labs := slices.DeleteFunc([]lab{
		{"function-python", function, python},
		{"function-java", function, java},
		{"unittest", unitTestsPackage("unittest", ownProgram("test_recent_cache.py", "python"), python), python},
		{"junit5", unitTestsPackage("junit5", ownProgram("RecentCacheTest.java", "java"), java), java},
	}, func(l lab) bool { return !b.wants(l.solution.Language) })
	for _, l := range labs {
		err = errors.Join(err, sides[0].importProblem(ctx, l.problemID, l.files))
	}
	if err := errors.Join(err, b.settleSides(ctx)); err != nil {
		return err
	}
	rows := [][]string{{"", "Tests", "Verdict", "÷ tests"}}
	for _, l := range labs {
		var final followed
		m, err := race(b.Repeat, idlePause, []contender{{now, func() (err error) {
			final, err = sides[0].submitRight(ctx, l.problemID, l.solution)
			return err
		}}})
		if err != nil {
			return fmt.Errorf("%s: %w", l.problemID, err)
		}
		rows = append(rows, []string{l.problemID, fmt.Sprint(final.TestCount), figure(m[now]), figure(m[now] / time.Duration(final.TestCount))})
	}
	printTable("Submit to verdict, for a right class in a function problem and under unit tests", rows)
	return nil
}
