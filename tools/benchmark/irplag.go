package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// tuningCases is how many of IR-Plag's cases, from the first, the engine's constants were chosen on.
const tuningCases = 3

// caseScores has the scores against one case's original: of the independent solutions at 0, and of the copies at their level.
type caseScores [7][]float64

// irPlag measures how often a copy outranks an independent solution, with each case as a class and with each work alone
// beside its original.
func (b *bench) irPlag(ctx context.Context) error {
	cases, err := filepath.Glob(filepath.Join(b.IRPlag, "case-*"))
	if err != nil || len(cases) == 0 {
		return cmp.Or(err, fmt.Errorf("%s has no folder such as case-01", b.IRPlag))
	}
	var inClass, alone []caseScores
	for _, dir := range cases {
		together, apart, err := b.scoreCase(ctx, dir)
		if err != nil {
			return err
		}
		inClass, alone = append(inClass, together), append(alone, apart)
	}
	rows := [][]string{{"Folder", "Cases", "L1", "L2", "L3", "L4", "L5", "L6", "All"}}
	tuned := min(tuningCases, len(cases))
	for i, scores := range [][]caseScores{inClass, alone} {
		for k, span := range [][2]int{{0, tuned}, {tuned, len(cases)}, {0, len(cases)}} {
			if k == 0 || tuned < len(cases) {
				label := []string{[]string{"A whole case", "Two works"}[i], fmt.Sprintf("%d–%d", span[0]+1, span[1])}
				rows = append(rows, append(label, aucsOf(scores[span[0]:span[1]])...))
			}
		}
	}
	printTable("IR-Plag: AUC with the cases' scores pooled (and the mean of each case's own)", rows)
	return nil
}

func (b *bench) scoreCase(ctx context.Context, dir string) (together, apart caseScores, err error) {
	works, levels := map[string]string{"original": filepath.Join(dir, "original")}, map[string]int{}
	for level := range len(together) {
		folder := fmt.Sprint("plagiarized/L", level)
		if level == 0 {
			folder = "non-plagiarized"
		}
		found, _ := filepath.Glob(filepath.Join(dir, folder, "[0-9]*")) // The pattern is well formed.
		for _, work := range found {
			name := fmt.Sprint(level, "-", filepath.Base(work))
			works[name], levels[name] = work, level
		}
	}
	inClass, err := b.scoresAgainstOriginal(ctx, works)
	if err != nil {
		return together, apart, err
	}
	for name, level := range levels {
		alone, err := b.scoresAgainstOriginal(ctx, map[string]string{"original": works["original"], name: works[name]})
		if err != nil {
			return together, apart, err
		}
		together[level], apart[level] = append(together[level], inClass[name]), append(apart[level], alone[name])
	}
	return together, apart, nil
}

// scoresAgainstOriginal runs the command on a folder with a copy of each work under its name.
func (b *bench) scoresAgainstOriginal(ctx context.Context, works map[string]string) (map[string]float64, error) {
	dir := filepath.Join(b.dir, "irplag")
	defer os.RemoveAll(dir)
	for name, work := range works {
		if err := os.CopyFS(filepath.Join(dir, name), os.DirFS(work)); err != nil {
			return nil, err
		}
	}
	report, err := output(exec.CommandContext(ctx, b.judge, "similarity", dir, "--json"))
	if err != nil {
		return nil, err
	}
	pairs, err := pairsIn(report)
	scores := map[string]float64{}
	for _, pair := range pairs {
		if pair.A == "original" || pair.B == "original" {
			scores[strings.Replace(pair.A+pair.B, "original", "", 1)] = pair.Score
		}
	}
	return scores, err
}

// aucsOf has a cell for each level, and one for them all.
func aucsOf(cases []caseScores) (cells []string) {
	for _, levels := range [][2]int{{1, 2}, {2, 3}, {3, 4}, {4, 5}, {5, 6}, {6, 7}, {1, 7}} {
		var copies, independent []float64
		mean := 0.0
		for _, scores := range cases {
			own := slices.Concat(scores[levels[0]:levels[1]]...)
			copies, independent = append(copies, own...), append(independent, scores[0]...)
			mean += auc(own, scores[0]) / float64(len(cases))
		}
		cells = append(cells, fmt.Sprintf("%.3f (%.3f)", auc(copies, independent), mean))
	}
	return cells
}

// auc is the chance that a copy scores above an independent solution. A tie counts half.
func auc(copies, independent []float64) (chance float64) {
	for _, copied := range copies {
		for _, own := range independent {
			chance += float64(cmp.Compare(copied, own)+1) / 2
		}
	}
	return chance / float64(len(copies)*len(independent))
}
