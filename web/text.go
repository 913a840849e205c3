package web

import (
	"bytes"
	"html/template"
	"strings"

	"github.com/alecthomas/chroma/v2"
	chromahtml "github.com/alecthomas/chroma/v2/formatters/html"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/alecthomas/chroma/v2/styles"
	"github.com/rogpeppe/go-internal/diff"

	"judge/internal/job"
)

// maxHighlightedBytes bounds the time that one page can spend in a lexer.
const maxHighlightedBytes = 32 << 10

var formatter = chromahtml.New(chromahtml.WithClasses(true), chromahtml.WithLineNumbers(true))

func highlight(source job.Source) (template.HTML, error) {
	lexer := lexers.Get(strings.Replace(source.Language, "pypy", "python", 1))
	if lexer == nil || len(source.Content) > maxHighlightedBytes {
		lexer = lexers.Fallback
	}
	tokens, err := chroma.Coalesce(lexer).Tokenise(nil, job.Printable([]byte(readable(source))))
	if err != nil {
		return "", err
	}
	var html bytes.Buffer
	err = formatter.Format(&html, styles.Fallback, tokens)
	return template.HTML(html.String()), err
}

// diffLine's Kind is added, removed, same or place.
type diffLine struct{ Kind, Text string }

func compareSources(before, after job.Source) []diffLine {
	ended := func(s job.Source) []byte { return []byte(strings.TrimRight(readable(s), "\n") + "\n") }
	kinds := map[byte]string{'+': "added", '-': "removed", ' ': "same", '@': "place"}
	var lines []diffLine
	for line := range bytes.Lines(diff.Diff("", ended(before), "", ended(after))) {
		// The header, which ends at the first place, only names files.
		if len(lines) > 0 || line[0] == '@' {
			lines = append(lines, diffLine{kinds[line[0]], job.Printable(bytes.TrimSuffix(line, []byte("\n")))})
		}
	}
	return lines
}
