// Package statement turns a problem's text into HTML that is safe to show, and has pandoc, where it is
// installed, convert LaTeX and typeset formulas.
//
// Markdown is parsed only in a child process with limits on time and memory (see package bounded), because a
// short text can make the parsers work for minutes.
package statement

import (
	"context"
	"encoding/json"
	"errors"
	"html/template"
	"log/slog"
	"slices"
	"time"

	"judge/internal/base/bounded"
	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/value/problem"
)

const (
	// Showing a text may take longer than checking it, so that a text that passed narrowly is still laid out.
	checkTime  = 350 * time.Millisecond
	renderTime = 750 * time.Millisecond

	maxCachedBytes = 32 << 20
)

var (
	layoutTask = bounded.Task[document, page]{Name: "statement", Do: document.layOut}
	pages      = bounded.NewCache(maxCachedBytes, page.size)
)

func init() { layoutTask.ServeIfAsked() }

// Check refuses, with a message.Message that names the cause, a Markdown text that cannot be rendered within the
// limits. Call it on the text that Prepare gives, which is the one that is stored. Other formats always pass.
func Check(text problem.StatementText) error {
	if text.Format == problem.LaTeX || text.Format == problem.PDF {
		return nil
	}
	laidOut, err := cachedPage(document{Source: text.Source, MathML: text.MathML}, checkTime)
	if err != nil || laidOut.Refusal == "" {
		return err
	}
	return message.New(laidOut.Refusal, "Language", text.Language, "LimitMiB", maxHTMLBytes>>20)
}

// Render gives a Markdown text as HTML whose pictures and links to files start with base. A text that cannot be
// rendered, such as one that was stored without a Check, is given as plain text.
func Render(text problem.StatementText, s problem.Statement, base string) (template.HTML, error) {
	d := document{Source: text.Source, MathML: text.MathML, Base: base}
	for _, file := range slices.Concat(s.Files, s.Attachments) {
		d.Files = append(d.Files, file.Path)
	}
	laidOut, err := cachedPage(d, renderTime)
	if err != nil {
		slog.Error("cannot render a statement", "cause", err)
	}
	if err != nil || laidOut.Refusal != "" {
		return template.HTML(`<pre class="plain-text">` + template.HTMLEscapeString(textfile.Printable([]byte(text.Source))) + "</pre>"), nil
	}
	return template.HTML(laidOut.HTML), nil
}

// cachedPage renders a document, or finds it in the cache. A refusal is cached too, since reaching a limit is what
// costs the most.
func cachedPage(d document, cpu time.Duration) (page, error) {
	if d.Source == "" {
		return page{}, nil
	}
	key, err := json.Marshal(d)
	if err != nil {
		return page{}, err
	}
	return pages.Get(context.Background(), append(key, cpu.String()...), func() (page, error) {
		laidOut, err := layoutTask.Run(d, cpu)
		if errors.Is(err, bounded.ErrTime) || errors.Is(err, bounded.ErrMemory) {
			return page{Refusal: "statement.too-complex"}, nil
		}
		return laidOut, err
	})
}
