package statement_test

import (
	"errors"
	"fmt"
	"html"
	"strings"
	"testing"

	"judge/internal/base/message"
	"judge/internal/base/testenv"
	"judge/internal/judging/statement"
	"judge/internal/value/problem"
)

// filled repeats a piece after a start, up to the limit on a statement's size. %d in the piece counts the repeats.
func filled(start, piece string) string {
	var text strings.Builder
	text.WriteString(start)
	for i := 0; ; i++ {
		next := strings.ReplaceAll(piece, "%d", fmt.Sprint(i))
		if text.Len()+len(next) > problem.MaxStatementBytes {
			return text.String()
		}
		text.WriteString(next)
	}
}

func TestCheckNamesWhyATextCannotBeRendered(t *testing.T) {
	testenv.Slow(t)
	for name, c := range map[string]struct{ source, cause string }{
		"unclosed tags":    {strings.Repeat("<b>", 600), "statement.too-deep"},
		"nested quotes":    {strings.Repeat(">", 600), "statement.too-deep"},
		"unclosed links":   {filled("", "[a]("), "statement.too-complex"},
		"a padded table":   {strings.Repeat("|a", 2000) + "\n" + strings.Repeat("|-", 2000) + strings.Repeat("\na", 1000), "statement.too-complex"},
		"a long reference": {"[a]: /" + strings.Repeat("x", 10_000) + "\n\n" + strings.Repeat("[a]\n\n", 500), "statement.too-long"},
	} {
		err := statement.Check(problem.StatementText{Language: "ko", Format: problem.Markdown, Source: c.source})
		if refusal, _ := errors.AsType[message.Message](err); refusal.ID != c.cause {
			t.Errorf("%s: want %s, got %v", name, c.cause, err)
		} else if !strings.Contains(err.Error(), "(ko)") {
			t.Errorf("%s: the refusal does not name the statement's language: %v", name, err)
		}
	}
}

func TestStoredTextThatCannotBeRenderedIsShownPlainly(t *testing.T) {
	for _, source := range []string{strings.Repeat("<b>", 600), strings.Repeat(">", 600), filled("", "[a](")} {
		if got := render(problem.StatementText{Source: source}); got != `<pre class="plain-text">`+html.EscapeString(source)+"</pre>" {
			t.Errorf("%.20s… gave %.100s", source, got)
		}
	}
}

const ordinarySection = `## Part %d

There are $N$ castles on a **square** board, where $1 \le N \le 10^{%d}$. Each player moves in turn, and takes
every free cell within reach; see [the rules](https://example.com/rules) and print ` + "`-1`" + ` if *nobody* can move.

- 첫째 줄에 정수가 주어진다.
- The second line has the speeds.

| Group | Bound |
|---|---|
| 1 | $|S| \le 5$ |

`

func TestOrdinaryTextOfTheLargestSizePasses(t *testing.T) {
	testenv.Slow(t)
	text := problem.StatementText{Format: problem.Markdown, Source: filled("", ordinarySection)}
	if err := statement.Check(text); err != nil {
		t.Fatal(err)
	}
	if got, want := strings.Count(render(text), "<table>"), strings.Count(text.Source, "## Part"); got != want {
		t.Errorf("%d of %d tables were rendered", got, want)
	}
}
