package web

import (
	"context"
	"html/template"
	"strings"
	"sync"
	"time"

	"github.com/alecthomas/chroma/v2"
	chromahtml "github.com/alecthomas/chroma/v2/formatters/html"
	"github.com/alecthomas/chroma/v2/lexers"

	"judge/internal/base/bounded"
	"judge/internal/value/program"
)

const (
	// A source is coloured only if it is this small and the lexer finishes within colouringTime on the CPU.
	maxColouredBytes = 32 << 10
	colouringTime    = 300 * time.Millisecond
	// matchTimeout ends one match of one of a lexer's patterns. The library notices it up to 0.2 s late.
	matchTimeout = 10 * time.Millisecond

	maxCachedSpanBytes = 16 << 20
)

// span is the length and the kind of one token. A source's spans are far smaller to keep than its HTML.
type span struct{ length, kind int32 }

var (
	// cachedSpans spares the lexer, which is most of a submission page's cost, when waiting students reload.
	cachedSpans = bounded.NewCache(maxCachedSpanBytes, func(spans []span) int { return 8*cap(spans) + bounded.EntryBytes })
	// impatientLexers has, for each language, a function that makes its lexer once.
	impatientLexers sync.Map
)

// highlight gives a source's first file as HTML, with colours and line numbers where those are cheap enough.
func highlight(ctx context.Context, source program.Source) (template.HTML, error) {
	text := shownText(source)
	if strings.Count(text, "\n") > maxListedLines {
		return plainListing(text), nil
	}
	tokens, err := tokensOf(ctx, source.Language, text)
	if err != nil {
		return "", err
	}
	return listing(tokens, 1)
}

func plainListing(text string) template.HTML {
	return template.HTML(`<pre tabindex="0"><code>` + template.HTMLEscapeString(text) + "</code></pre>")
}

// highlightLines gives the lines of a source from first to last, as far as it has them, in the form that highlight does.
func highlightLines(ctx context.Context, source program.Source, first, last int) (template.HTML, error) {
	tokens, err := tokensOf(ctx, source.Language, shownText(source))
	if err != nil {
		return "", err
	}
	var wanted []chroma.Token
	number := 1
	for _, token := range tokens {
		for part := range strings.Lines(token.Value) {
			if first <= number && number <= last {
				wanted = append(wanted, chroma.Token{Type: token.Type, Value: part})
			}
			number += strings.Count(part, "\n")
		}
	}
	return listing(wanted, first)
}

func tokensOf(ctx context.Context, language, text string) ([]chroma.Token, error) {
	spans, err := cachedSpans.Get(ctx, []byte(language+"\n"+text), func() ([]span, error) { return lex(ctx, language, text) })
	if err != nil {
		return nil, err
	}
	tokens := make([]chroma.Token, 0, len(spans)+1)
	for _, s := range spans {
		tokens, text = append(tokens, chroma.Token{Type: chroma.TokenType(s.kind), Value: text[:s.length]}), text[s.length:]
	}
	return append(tokens, chroma.Token{Type: chroma.Text, Value: text}), nil
}

// noStyle leaves the colours to the stylesheet. Importing chroma's own styles would have every command parse them all.
var noStyle = chroma.MustNewStyle("none", nil)

func listing(tokens []chroma.Token, firstLine int) (template.HTML, error) {
	var html strings.Builder
	formatter := chromahtml.New(chromahtml.WithClasses(true), chromahtml.WithLineNumbers(true), chromahtml.BaseLineNumber(firstLine))
	err := formatter.Format(&html, noStyle, chroma.Literator(tokens...))
	return template.HTML(html.String()), err
}

// markLine marks a listing's line, counted from 1, and gives it the id if there is one. static/page.js does the same
// after a live update.
func markLine(listing template.HTML, line int, id string) template.HTML {
	// The source's own text is escaped, so only the formatter can have written this.
	const plain = `<span class="line">`
	parts := strings.SplitN(string(listing), plain, line+1)
	if line < 1 || len(parts) <= line {
		return listing
	}
	marked := `<span class="line marked" role="mark"`
	if id != "" {
		marked += ` id="` + id + `"`
	}
	return template.HTML(strings.Join(parts[:line], plain) + marked + ">" + parts[line])
}

// lex gives no spans for a text that is to stay plain. It stops with an error when ctx ends.
func lex(ctx context.Context, language, text string) (spans []span, err error) {
	lexer := lexerFor(language)
	if lexer == nil || len(text) > maxColouredBytes {
		return nil, nil
	}
	next, err := lexer.Tokenise(nil, text)
	if err != nil {
		return nil, err
	}
	bounded.WithBudget(colouringTime, func(spent func() bool) {
		for token := next(); token != chroma.EOF && text != ""; token = next() {
			// Some rules drop a part of what they match, and the spans would then colour the wrong characters.
			rest, faithful := strings.CutPrefix(text, token.Value)
			if err = ctx.Err(); err != nil || !faithful || spent() {
				spans = nil
				return
			}
			if last := len(spans) - 1; last >= 0 && spans[last].kind == int32(token.Type) {
				spans[last].length += int32(len(token.Value))
			} else {
				spans = append(spans, span{int32(len(token.Value)), int32(token.Type)})
			}
			text = rest
		}
	})
	return spans, err
}

// lexerFor is nil for a language that cannot be coloured.
func lexerFor(language string) *chroma.RegexLexer {
	name := program.SourceLanguage(language)
	if name == "pascal" {
		name = "objectpascal" // As chroma calls it.
	}
	once, _ := impatientLexers.LoadOrStore(name, sync.OnceValue(func() *chroma.RegexLexer { return newImpatientLexer(name) }))
	return once.(func() *chroma.RegexLexer)()
}

// newImpatientLexer copies one of chroma's lexers, and gives its patterns a shorter timeout. With chroma's own, the
// search for a single token of C++ can take most of a second.
func newImpatientLexer(name string) *chroma.RegexLexer {
	// The other kinds of lexer read the whole text before they give a token, so they cannot be stopped.
	original, ok := lexers.Get(name).(*chroma.RegexLexer)
	if !ok {
		return nil
	}
	rules, err := original.Rules()
	if err != nil {
		return nil
	}
	// chroma shows its compiled patterns only to a rule that has matched, so one more state holds such a rule.
	const state = "set-timeouts"
	setTimeouts := chroma.MutatorFunc(func(lexing *chroma.LexerState) error {
		for _, compiled := range lexing.Rules {
			for _, rule := range compiled {
				rule.Regexp.MatchTimeout = matchTimeout
			}
		}
		return nil
	})
	rules = rules.Merge(chroma.Rules{state: {{Pattern: ".", Mutator: setTimeouts}}})
	lexer := chroma.MustNewLexer(original.Config(), func() chroma.Rules { return rules })
	lexer.SetRegistry(lexers.GlobalLexerRegistry)
	if _, err := chroma.Tokenise(lexer, &chroma.TokeniseOptions{State: state}, "."); err != nil {
		return nil
	}
	return lexer
}
