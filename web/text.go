package web

import (
	"bytes"
	"crypto/sha256"
	"html/template"
	"strings"

	"github.com/alecthomas/chroma/v2"
	chromahtml "github.com/alecthomas/chroma/v2/formatters/html"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/alecthomas/chroma/v2/styles"
	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/rogpeppe/go-internal/diff"

	"judge/internal/job"
)

// maxHighlightedBytes bounds the time that one page can spend in a lexer.
const maxHighlightedBytes = 32 << 10

var formatter = chromahtml.New(chromahtml.WithClasses(true), chromahtml.WithLineNumbers(true))

// highlighted spares the lexer, which is most of a submission page's cost, when waiting students reload.
var highlighted, _ = lru.New[[sha256.Size]byte, template.HTML](400)

func highlight(source job.Source) (template.HTML, error) {
	const maxKeptBytes = 64 << 10
	key := sha256.Sum256(append([]byte(source.Language+"\n"), source.Content...))
	if html, kept := highlighted.Get(key); kept {
		return html, nil
	}
	html, err := lex(source)
	if err == nil && len(html) <= maxKeptBytes {
		highlighted.Add(key, html)
	}
	return html, err
}

func lex(source job.Source) (template.HTML, error) {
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
