package statement_test

import (
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/blob"
	"judge/internal/judging/statement"
	"judge/internal/value/problem"
)

func TestFilesNamedWithSpaces(t *testing.T) {
	files := problem.Statement{
		Files:       []blob.File{{Path: "a b.png"}, {Path: "Screenshot (1).png"}, {Path: "at 10:30, 100% done.png"}, {Path: "그림 1.png"}},
		Attachments: []blob.File{{Path: "my tool.py"}},
	}
	for source, want := range map[string]string{
		`![a *map*](a b.png) (see it)`:      `<img src="/files/a%20b.png" alt="a map"/> (see it)`,
		`![]( ./a b.png "The title" )`:      `src="/files/a%20b.png" alt="" title="The title"`,
		`![](<a b.png>)`:                    `src="/files/a%20b.png"`,
		`![](a b)`:                          `src="/files/a%20b.png"`,
		`![](Screenshot (1).png)`:           `src="/files/Screenshot%20%281%29.png"`,
		`![](at 10:30, 100% done.png)`:      `src="/files/at%2010:30,%20100%25%20done.png"`,
		`![](그림 1.png)`:                     `src="/files/%EA%B7%B8%EB%A6%BC%201.png"`,
		`<img width=9 src="a b.png">`:       `src="/files/a%20b.png"`,
		`[the tool](my tool.py)`:            `href="/files/my%20tool.py"`,
		`[![](a b.png)](my tool.py)`:        `><img src="/files/a%20b.png" alt=""/></a>`,
		"a|b\n-|-\n![](a b.png)|last":       `<td><img src="/files/a%20b.png" alt=""/></td>`,
		`![a cat](not uploaded yet.png)`:    `<span>[a cat]</span>`,
		"`![](a b.png)`":                    `<code>![](a b.png)</code>`,
		`f[i](x + y.z) is no link, ](a b)`:  `f[i](x + y.z) is no link, ](a b)`,
		`![](gone.png) and then (a b.png).`: `</span> and then (a b.png).`,
	} {
		if got := string(apptest.Must(statement.Render(problem.StatementText{Source: source}, files, "/files/"))); !strings.Contains(got, want) {
			t.Errorf("%s gave %s, want %s", source, got, want)
		}
	}
}
