package web

import (
	"fmt"
	"html/template"
	"math"
	"strconv"
	"strings"
	"time"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/problemset"
	"judge/internal/service/lti"
	"judge/internal/value/problem"
)

func functions(locale message.Locale) template.FuncMap {
	return template.FuncMap{
		"t":              func(id string, namesAndValues ...any) string { return locale.Text(message.New(id, namesAndValues...)) },
		"say":            locale.Text,
		"problemTitle":   func(stored string) string { return locale.Text(problemset.Title(stored)) },
		"asset":          assetPath,
		"verdicts":       problem.Verdicts,
		"verdictIcon":    verdictIcon,
		"groupOptions":   groupOptions,
		"encodings":      encodingOptions,
		"board":          newBoard,
		"figureViews":    newFigureViews,
		"differenceView": newDifferenceView,
		"number":         plainNumber,
		"signed":         signedPoints,
		"commentHTML":    commentHTML,
		"itemHTML":       itemHTML,
		"brief":          func(text string) string { return shorttext.Brief([]byte(text)) },
		"matches":        func() []string { return lti.Matches },
		"taskPath":       taskPath,
		"seconds":        func(d time.Duration) string { return plainNumber(d.Seconds()) },
		"minutes":        func(d time.Duration) int { return int(d.Minutes()) },
		"kib":            func(kib int64) string { return byteSize(kib << 10) },
		"bytes":          byteSize,
		"add":            func(a, b int) int { return a + b },
		"lower":          func(v problem.Verdict) string { return strings.ToLower(string(v)) },
	}
}

// verdictIcon is a shape for each verdict, so that colour is never the only sign.
func verdictIcon(v problem.Verdict) string {
	switch v {
	case "":
		return "…"
	case problem.Accepted:
		return "✓"
	case problem.JudgeError, problem.CompileError:
		return "!"
	default:
		return "✕"
	}
}

// plainNumber has at most two decimals, and no trailing zeros.
func plainNumber(number float64) string {
	return strconv.FormatFloat(math.Round(number*100)/100, 'f', -1, 64)
}

// signedPoints shows whether points are added or deducted.
func signedPoints(points float64) string {
	if points > 0 {
		return "+" + plainNumber(points)
	}
	return strings.Replace(plainNumber(points), "-", "−", 1)
}

func byteSize(bytes int64) string {
	switch {
	case bytes < 1<<10:
		return fmt.Sprintf("%d B", bytes)
	case bytes < 1<<20:
		return fmt.Sprintf("%d KiB", (bytes+512)>>10)
	default:
		return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(bytes)/(1<<20)), ".0") + " MiB"
	}
}
