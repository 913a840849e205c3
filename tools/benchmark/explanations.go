package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"judge/internal/judging/expansion"
	"judge/internal/value/program"
)

// explained is what one side did with a wrong program, turn after turn.
type explained []followed

func (e *explained) add(ctx context.Context, s *side, problemID string, source program.Source) error {
	final, err := s.submit(ctx, problemID, source)
	if err == nil && final.Counterexample == nil {
		err = fmt.Errorf("%s gets %s and no counterexample", source.Main().Path, final.Verdict)
	}
	*e = append(*e, final)
	return err
}

func (e explained) median(of func(followed) time.Duration) time.Duration {
	var times []time.Duration
	for _, turn := range e {
		times = append(times, of(turn))
	}
	return percentile(times, 50)
}

// result describes the largest of the counterexamples, so that a side cannot gain time by shrinking less.
func (e explained) result() string {
	if len(e) == 0 {
		return "–"
	}
	largest := slices.MaxFunc(e, func(a, b followed) int { return len(a.Counterexample.Input) - len(b.Counterexample.Input) })
	text := fmt.Sprint(len(largest.Counterexample.Input), " bytes")
	if largest.Diagnosis != nil {
		text += ", named"
	}
	if largest.Effort != nil {
		text += fmt.Sprint(", ", largest.Effort.Runs, " runs")
	}
	return text
}

var explanationColumns = []string{"", "Submit to verdict", "Verdict to explanation", "Submit to explanation", "Counterexample now", "The release's"}

func explanationRow(name string, ours, theirs explained) []string {
	both := func(of func(followed) time.Duration) string {
		a, b := ours.median(of), theirs.median(of)
		if b == 0 {
			return figure(a)
		}
		return figure(a) + " ÷ " + figure(b) + " = " + ratio(a, b)
	}
	return []string{
		name,
		both(func(f followed) time.Duration { return f.toVerdict }),
		both(func(f followed) time.Duration { return f.toExplanation - f.toVerdict }),
		both(func(f followed) time.Duration { return f.toExplanation }),
		ours.result(), theirs.result(),
	}
}

func (b *bench) explanations(ctx context.Context) error {
	sides, err := b.startSides(ctx)
	if err := errors.Join(err, b.settleSides(ctx)); err != nil {
		return err
	}
	rows := [][]string{explanationColumns}
	for _, source := range b.chosen(
		example("wrong_answer/straight-lines.c", "c"), example("wrong_answer/straight-lines.py", "python"),
		ownProgram("StraightLines.java", "java"), ownProgram("straight-lines.js", "javascript"), ownProgram("straight-lines.kt", "kotlin"),
	) {
		if err := b.warmSides(ctx, expansion.ID, source); err != nil {
			return err
		}
		var turns [2]explained
		var contenders []contender
		for i, s := range sides {
			contenders = append(contenders, contender{s.name, func() error { return turns[i].add(ctx, s, expansion.ID, source) }})
		}
		if _, err := race(b.Repeat, idlePause, contenders); err != nil {
			return err
		}
		rows = append(rows, explanationRow(source.Main().Path, counted(turns[0], b.Repeat), counted(turns[1], b.Repeat)))
	}
	printTable("A wrong program on the built-in problem: now ÷ release", rows)
	return b.explainImported(ctx, sides)
}

// explainImported gives each turn a problem that the server has never seen, and two students who fail it one after the
// other, with different mistakes.
func (b *bench) explainImported(ctx context.Context, all []*side) error {
	rows := [][]string{explanationColumns}
	for number, task := range []struct {
		files       func() (problemPackage, error)
		first, next program.Source
		sides       []*side
	}{
		{stretchPackage, packaged("best-stretch", "wrong_answer/empty_stretch.c", "c"), ownProgram("skips-first-day.c", "c"), all},
		{stretchPackage, packaged("best-stretch", "wrong_answer/stops_at_a_loss.py", "python"), ownProgram("skips-first-day.py", "python"), all},
		{functionPackage, packaged("recent-cache", "wrong_answer/evicts_on_update.py", "python"), packaged("recent-cache", "wrong_answer/get_is_no_use.py", "python"), all[:1]},
	} {
		if !b.wants(task.first.Language) {
			continue
		}
		var first, next [2]explained
		for turn := range b.Repeat {
			for i, s := range task.sides {
				problemID := fmt.Sprintf("explained-%d-%d", number, turn)
				files, err := task.files()
				if err == nil {
					err = s.importProblem(ctx, problemID, files)
				}
				if err == nil {
					time.Sleep(idlePause)
					err = first[i].add(ctx, s, problemID, task.first)
				}
				if err == nil {
					time.Sleep(idlePause)
					err = next[i].add(ctx, s, problemID, task.next)
				}
				if err != nil {
					return fmt.Errorf("%s: %w", s.name, err)
				}
			}
		}
		rows = append(rows, explanationRow(task.first.Main().Path+", first student", first[0], first[1]),
			explanationRow(task.next.Main().Path+", next", next[0], next[1]))
	}
	printTable("A wrong program on an imported problem: now ÷ release", rows)
	return nil
}
