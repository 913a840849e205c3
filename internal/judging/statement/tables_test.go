package statement_test

import (
	"regexp"
	"strings"
	"testing"

	"judge/internal/value/problem"
)

func TestBarsInAFormulaOrCodeDoNotEndItsCell(t *testing.T) {
	cell, tag := regexp.MustCompile(`<t[hd]>(.*)</t[hd]>`), regexp.MustCompile(`<[^>]*>`)
	for source, want := range map[string]string{
		"| a | b |\n|---|---|\n| $|x|$ | last |":           "a; b; |x|; last",
		"| a | b |\n|---|---|\n| $\\|x\\|$ | last |":       "a; b; ‖x‖; last",
		"| $|S| \\le 5$ | b |\n|---|---|\n| 1 | $$|y|$$ |": "|S| ≤ 5; b; 1; |y|",
		"Text.\na | b\n--|--\n$a | b$ | $|x| + |y|$":       "a; b; a | b; |x| + |y|",
		"> a | b\n> --|--\n> $|x|$ | last":                 "a; b; |x|; last",
		"| cost ($) | tax ($) |\n|-|-|\n|5$|6$|":           "cost ($); tax ($); 5$; 6$",
		"|a|b|c|\n|-|-|-|\n| `$` | `$` | $|x|$ |":          "a; b; c; $; $; |x|",
		"|a|b|\n|-|-|\n| `a|b` | costs $5 |":               "a; b; a|b; costs $5",
		"|`a||b`|b|\n|-|-|\n| ``x`|y`` | $|x|$ |":          "a||b; b; x`|y; |x|",
		"|a|b|c|\n|-|-|-|\n| `$a` | `b$` | $a | b$ |":      "a; b; c; $a; b$; a | b",
		"|a|b|\n|-|-|\n| `a\\|b` | `c|d` |\n| ` | ` |":     "a; b; a|b; c|d; `; `",
	} {
		var cells []string
		for _, match := range cell.FindAllStringSubmatch(render(problem.StatementText{Source: source}), -1) {
			cells = append(cells, tag.ReplaceAllString(match[1], ""))
		}
		if got := strings.Join(cells, "; "); got != want {
			t.Errorf("%q has the cells %q, want %q", source, got, want)
		}
	}
}
