package statement

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"judge/internal/base/message"
	"judge/internal/judging/language"
	"judge/internal/value/problem"
	"judge/internal/value/report"
	"judge/sandbox"
)

// Converter is the program that this package needs, and PandocFix says how to get it.
const (
	Converter = "pandoc"
	PandocFix = "install pandoc (Debian and Ubuntu: apt install pandoc)"
)

var errNoPandoc = errors.New("pandoc is not installed")

// preamble defines the package format's own commands.
const preamble = `\newcommand{\problemname}[1]{}
\newcommand{\illustration}[3]{\par\includegraphics{#2}\par\emph{#3}\par}
\renewcommand{\caption}[1]{\par\emph{#1}\par}
\newcommand{\displaysample}[1]{}\newcommand{\nextsample}{}\newcommand{\remainingsamples}{}
\newenvironment{Input}{\section*{Input}}{}\newenvironment{Output}{\section*{Output}}{}
\newenvironment{Interaction}{\section*{Interaction}}{}
\newif\ifplastex\plastextrue
`

var (
	// layout matches the sizes of pictures, references to figures by number, and minipages, none of which a web page
	// needs.
	layout        = regexp.MustCompile(`(\\includegraphics)\s*\[[^\]]*\]|\\minipage\{[^}]*\}|\\endminipage|~?\\ref\{[^}]*\}`)
	inlineFormula = regexp.MustCompile(`\$[^$]+\$`)
	// A bar in a formula would end its cell in a table.
	bars = strings.NewReplacer(`\|`, `\Vert `, `|`, `\vert `)
	// pandoc leaves the spaces in a picture's name, which ends it in Markdown.
	spacedPicture = regexp.MustCompile(`(!\[image\]\()([^()<>\n]* [^()<>\n]*)\)`)
	mathBlock     = regexp.MustCompile(`(?s)<math .*</math>`)
)

// Box gives the sandbox in which pandoc runs, and starts it if need be.
type Box func() (*sandbox.Sandbox, error)

func (b Box) pandoc(ctx context.Context, input string, args ...string) (string, error) {
	command, found := language.Utility(ctx, Converter, append(args, "--wrap=none")...)
	if !found {
		return "", errNoPandoc
	}
	box, err := b()
	if err != nil {
		return "", err
	}
	command.Stdin.Content = []byte(input)
	result, err := box.Run(ctx, command)
	if err == nil && !result.Succeeded() {
		said := strings.Join(strings.Fields(report.NewExcerpt(result.Stderr[:min(len(result.Stderr), 300)]).Text), " ")
		err = fmt.Errorf("%s: %s", result.End, said)
	}
	return string(result.Stdout), err
}

// Check reports why pandoc cannot be used, if it cannot.
func (b Box) Check(ctx context.Context) error {
	_, err := b.pandoc(ctx, "$x$", "--mathml")
	return err
}

// Prepare turns LaTeX into Markdown and typesets the formulas. What it cannot do leaves the text readable as
// it is, and is described in the warning.
func (b Box) Prepare(ctx context.Context, t problem.StatementText) (prepared problem.StatementText, warning message.Message) {
	if t.Format == problem.LaTeX {
		if strings.Contains(t.Source, `\begin{tikzpicture}`) {
			warning = message.New("statement.drawings")
		}
		markdown, err := b.pandoc(ctx, preamble+simplified(t.Source),
			"--from=latex", "--to=commonmark+tex_math_dollars+pipe_tables+footnotes", "--shift-heading-level-by=1", "--mathml")
		if errors.Is(err, errNoPandoc) {
			return t, message.New("statement.no-pandoc")
		} else if err != nil || len(markdown) > problem.MaxStatementBytes {
			return t, message.New("statement.not-converted", "Language", t.Language, "Cause", err)
		}
		t.Format, t.Source = problem.Markdown, spacedPicture.ReplaceAllString(markdown, "$1<$2>)")
	}
	if t.Format == problem.Markdown {
		t.MathML = b.typeset(ctx, formulasIn(t.Source))
	}
	return t, warning
}

func simplified(latex string) string {
	return inlineFormula.ReplaceAllStringFunc(layout.ReplaceAllString(latex, "$1"), func(formula string) string {
		if strings.Contains(formula, `\begin`) || strings.Contains(formula, `\verb`) {
			return formula
		}
		return strings.Replace(bars.Replace(formula), " $", "$", 1)
	})
}

// formulasIn lists the formulas of a Markdown text. It lists none for a text that cannot be rendered, which Check then
// refuses.
func formulasIn(source string) []string {
	if !strings.Contains(source, "$") {
		return nil
	}
	laidOut, _ := cachedPage(document{Source: source}, checkTime)
	return laidOut.Formulas
}

// typeset converts formulas to MathML, and leaves out those that pandoc does not understand.
func (b Box) typeset(ctx context.Context, formulas []string) map[string]string {
	if len(formulas) == 0 {
		return nil
	}
	converted, err := b.pandoc(ctx, strings.Join(formulas, "\n\n***\n\n"), "--from=commonmark+tex_math_dollars", "--to=html", "--mathml")
	parts := strings.Split(converted, "<hr />")
	if err != nil || len(parts) != len(formulas) {
		return nil
	}
	typeset := map[string]string{}
	for i, part := range parts {
		if mathML := mathBlock.FindString(part); mathML != "" {
			typeset[formulas[i]] = mathML
		}
	}
	return typeset
}
