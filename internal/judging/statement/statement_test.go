package statement_test

import (
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/blob"
	"judge/internal/base/testenv"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/judging/statement"
	"judge/internal/value/problem"
	"judge/sandbox"
)

func TestMain(m *testing.M) { runnertest.Main(m) }

func render(text problem.StatementText) string {
	files := problem.Statement{Files: []blob.File{{Path: "a b.png"}, {Path: "plot.pdf"}}, Attachments: []blob.File{{Path: "tool.py"}}}
	return string(apptest.Must(statement.Render(text, files, "/files/")))
}

func TestMarkdown(t *testing.T) {
	for source, want := range map[string]string{
		`$1 \le a_i < 10^{9}$`:                    `<span class="formula">1 ≤ a<sub>i</sub> &lt; 10<sup>9</sup></span>`,
		"$$a *\nb * c$$":                          `<span class="formula display">a * b * c</span>`,
		`It costs $5 or $6, and \$x\$.`:           `It costs $5 or $6, and $x$.`,
		"`$x$`":                                   `<code>$x$</code>`,
		`![](./a%20b)`:                            `src="/files/a%20b.png"`,
		`![](plot)`:                               `<a href="/files/plot.pdf">[plot.pdf]</a>`,
		`[tool](attachments/tool.py)`:             `href="/files/tool.py"`,
		`![a cat](https://example.com/cat.png)`:   `<span>[a cat]</span>`,
		`<script>alert(1)</script><b onclick=x>a`: `<b>a</b>`,
		`[x](javascript:alert(1))`:                `<p>x</p>`,
		`</div></article><table><tr><td>open`:     `<table><tbody><tr><td>open</td></tr></tbody></table>`,
		`$<img src=x>$ {{nextsample}}`:            `&lt;img src=x&gt;</span></p>`,
	} {
		switch got := render(problem.StatementText{Source: source}); {
		case !strings.Contains(got, want):
			t.Errorf("%s gave %s, which lacks %s", source, got, want)
		case strings.Contains(got, "</article>"):
			t.Errorf("%s closes the page's own element: %s", source, got)
		case strings.Contains(got, "<script"):
			t.Errorf("%s lets a script through: %s", source, got)
		}
	}
}

func TestPandocConvertsLaTeXAndReadsNoFile(t *testing.T) {
	testenv.Tool(t, statement.Converter)
	box := statement.Box(func() (*sandbox.Sandbox, error) { return runnertest.Shared(t).Sandbox, nil })
	text, warning := box.Prepare(t.Context(), problem.StatementText{Format: problem.LaTeX, Source: `\problemname{Title}
\illustration{0.5}{a b}{A caption} Add $\frac{a}{b}$ and $\nosuchthing$. \input{/etc/passwd}
\begin{Input} One \texttt{line}. \end{Input}
\begin{tabular}{ll} a & b \\ $|x| \le 5$ & last \end{tabular}`})
	page := render(text)
	for _, want := range []string{"<mfrac>", `\nosuchthing`, "<h2>Input</h2>", "<code>line</code>", `src="/files/a%20b.png"`, "A caption", "<mn>5</mn>", "last</td>"} {
		switch {
		case !warning.IsZero():
			t.Fatalf("the conversion warns: %v", warning)
		case !strings.Contains(page, want):
			t.Fatalf("the page lacks %s:\n%s", want, page)
		case strings.Contains(page, "root:"):
			t.Fatalf("the page includes a file of the host:\n%s", page)
		case strings.Contains(page, "Title"):
			t.Fatalf("the page repeats the title:\n%s", page)
		}
	}
	if text, warning = box.Prepare(t.Context(), problem.StatementText{Format: problem.LaTeX, Source: `\begin{itemize} {`}); text.Format != problem.LaTeX {
		t.Errorf("broken LaTeX was converted: %+v", text)
	} else if warning.IsZero() {
		t.Error("broken LaTeX gave no warning")
	}
}
