package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"judge/internal/base/textfile"
	"judge/internal/judging/winnow"
)

const (
	shownGroups, shownMembers = 20, 12
	histogramWidth            = 40
)

func (c *class) print(ctx context.Context, out io.Writer, result winnow.Result) error {
	if result.All.Count == 0 {
		return nil
	}
	fmt.Fprintf(out, "Authors: %d. A typical pair scores %.2f, and nine in ten at most %.2f. Pairs from %.2f stand out (*).\n",
		result.Highest.Count, result.All.Median, result.All.Ninetieth, result.Threshold)
	printHistogram(out, result.Highest)
	if err := c.printPairs(ctx, out, result); err != nil {
		return err
	}
	c.printGroups(out, result.Groups)
	_, err := fmt.Fprintln(out, "\nA score is evidence for a person to weigh. Read both programs before you conclude anything.")
	return err
}

// printHistogram has a bar for each tenth.
func printHistogram(out io.Writer, scores winnow.Distribution) {
	var tenths [10]int
	for bin, count := range scores.Histogram {
		tenths[bin*len(tenths)/winnow.Bins] += count
	}
	fmt.Fprintln(out, "\nEach author's highest score")
	tallest := max(slices.Max(tenths[:]), histogramWidth)
	for i, count := range slices.Backward(tenths[:]) {
		bar := strings.Repeat("█", (count*histogramWidth+tallest-1)/tallest)
		fmt.Fprintln(out, strings.TrimRight(fmt.Sprintf("  %.1f–%.1f %5d  %s", float64(i)/10, float64(i+1)/10, count, bar), " "))
	}
}

func (c *class) printPairs(ctx context.Context, out io.Writer, result winnow.Result) error {
	if len(result.Pairs) == 0 {
		fmt.Fprintln(out, "\nNo two authors have any code of their own in common.")
		return nil
	}
	fmt.Fprintln(out, "\nMost similar pairs, with how much of each work the other has, and their longest matching passage")
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, pair := range result.Pairs {
		evidence, err := c.evidence(ctx, pair)
		if err != nil {
			return err
		}
		mark := " "
		if pair.Score >= result.Threshold {
			mark = "*"
		}
		if pair.Short {
			evidence += " (too short to mean much)"
		}
		fmt.Fprintf(table, "%s %.2f\t%s\t%3.0f%%\t%s\t%3.0f%%\t%s\n",
			mark, pair.Score, shownName(c.names[pair.A]), 100*pair.ShareA, shownName(c.names[pair.B]), 100*pair.ShareB, evidence)
	}
	if result.Omitted > 0 {
		fmt.Fprintf(table, "  … and %d more. --top N shows them.\n", result.Omitted)
	}
	return table.Flush()
}

func (c *class) evidence(ctx context.Context, pair winnow.Pair) (string, error) {
	if pair.Identical {
		return "identical", nil
	}
	passages, err := winnow.Passages(ctx, c.works[pair.A].Code, c.works[pair.B].Code, c.starter)
	if len(passages) == 0 {
		return "fragments only", err
	}
	longest := slices.MaxFunc(passages, func(p, q winnow.Passage) int { return p.Tokens - q.Tokens })
	lines := func(l winnow.Lines) string { return fmt.Sprintf("%s:%d–%d", shownName(l.Path), l.First, l.Last) }
	text := lines(longest.A) + " and " + lines(longest.B)
	if len(passages) > 1 {
		text += fmt.Sprintf(", and %d more", len(passages)-1)
	}
	return text, nil
}

func (c *class) printGroups(out io.Writer, groups []winnow.Group) {
	if len(groups) > 0 {
		fmt.Fprintln(out, "\nGroups that such pairs link")
	}
	for _, group := range groups[:min(len(groups), shownGroups)] {
		names := c.namesOf(group)
		if len(names) > shownMembers {
			names = append(names[:shownMembers], "…")
		}
		fmt.Fprintf(out, "  %.2f–%.2f  %d authors: %s\n", group.Weakest, group.Score, len(group.Works), shownName(strings.Join(names, ", ")))
	}
	if len(groups) > shownGroups {
		fmt.Fprintf(out, "  … and %d more. --json lists them.\n", len(groups)-shownGroups)
	}
}

// shownName keeps a file's name from driving the terminal or breaking a line.
func shownName(name string) string {
	return textfile.Printable([]byte(strings.Join(strings.Fields(name), " ")))
}
