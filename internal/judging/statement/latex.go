package statement

import (
	"context"
	"regexp"
	"strings"

	"judge/internal/base/message"
)

// toPlainLaTeX replaces what pandoc writes for its own template with what a package's statement may use.
var toPlainLaTeX = []struct {
	pandoc *regexp.Regexp
	plain  string
}{
	{regexp.MustCompile(`\\(?:sub)?section\{`), `\section*{`},
	{regexp.MustCompile(`\\subsubsection\{`), `\subsection*{`},
	{regexp.MustCompile(`\\tightlist\n|\\noalign\{\}|\\end(?:first)?head\n|\\bottomrule.*\n\\endlastfoot\n|\\pandocbounded|\\def\\LTcaptype\{\w*\}`), ""},
	{regexp.MustCompile(`\\begin\{longtable\}\[\]\{@\{\}([lcr]+)@\{\}\}`), `\begin{tabular}{$1}`},
	{regexp.MustCompile(`\\end\{longtable\}`), `\end{tabular}`},
	{regexp.MustCompile(`\\(?:top|mid|bottom)rule(?:\(\))?`), `\hline`},
	{regexp.MustCompile(`\\include(?:svg|graphics)(?:\[[^\]]*\])?\{`), `\includegraphics[width=0.6\textwidth]{`},
	{regexp.MustCompile(`\\s(?:t|out)\{`), `{`},
}

// ToLaTeX converts a Markdown text for the legacy package format. Where pandoc cannot, it gives the text as it was
// written, with a warning.
func (b Box) ToLaTeX(ctx context.Context, markdown string) (latex string, warning message.Message) {
	if strings.TrimSpace(markdown) == "" {
		return "", warning
	}
	latex, err := b.pandoc(ctx, markdown, "--from=commonmark+tex_math_dollars+pipe_tables+footnotes", "--to=latex", "--no-highlight", "--columns=100000")
	if err != nil {
		const end = `\end{verbatim}`
		return "\\begin{verbatim}\n" + strings.ReplaceAll(markdown, end, `\end {verbatim}`) + "\n" + end + "\n", message.New("export.no-latex", "Cause", err)
	}
	for _, rule := range toPlainLaTeX {
		latex = rule.pandoc.ReplaceAllString(latex, rule.plain)
	}
	return latex, warning
}
