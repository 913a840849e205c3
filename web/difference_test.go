package web

import (
	"fmt"
	"strings"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/message"
	"judge/internal/base/testenv"
	"judge/internal/judging/grade"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

func evidenceOf(c problem.Comparison, answer, output string) report.Failure {
	test := problem.Case{Input: problem.File{Content: []byte("2 6 8\n")}, Answer: problem.File{Content: []byte(answer)}}
	judgement := apptest.Must(c.Compare(test.Answer, []byte(output)))
	return *apptest.Must(grade.Outcome{Verdict: judgement.Verdict, Cause: judgement.Reason, Stdout: []byte(output)}.Evidence(test))
}

func TestTheDifferenceInABrowser(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	b, exact := openBrowser(t, apptest.Start(t, app.Config{})), problem.Comparison{CaseSensitive: true, SpaceSensitive: true}
	const odd = "\na  b\tc \r\n<b>\u200B\n\nend"
	const asks = "Enter thresholds for A, B, C, D\nin that order, decreasing percentages > Thank you. Now enter student score (percent) >"
	many := strings.Repeat("1\n", 5000)
	byChecker, stored := evidenceOf(exact, "1 2 3\n", "3 2 2\n"), evidenceOf(exact, "7\n", "8\n")
	byChecker.Cause, byChecker.Difference = message.New("checker.rejected"), nil
	stored.Cause, stored.Difference = message.New("compare.different", "Position", 1, "Expected", "7", "Got", "8"), nil
	failures := []report.Failure{
		evidenceOf(exact, "\na b c\n<b>\n\nend\n", odd),
		evidenceOf(problem.Comparison{}, asks+"Student has an A grade\nBye\n", asks+" Student has an A grade\nBye\n"),
		evidenceOf(problem.Comparison{}, "4\n3\n2\n1\n", "4\n2\n1\n"),
		evidenceOf(problem.Comparison{}, many+"NO\n"+many, many+"YES\n"+many),
		evidenceOf(problem.Comparison{}, strings.Repeat("12 ", 5000)+"7 8\n", strings.Repeat("12 ", 5000)+"9 8\n"),
		evidenceOf(exact, "합계: 3\n", "합계: 3"), evidenceOf(exact, "1\n2\n", ""), byChecker, stored,
	}
	showPart(b, message.English, "evidence", failures...)
	b.look("difference")
	const all = `document.querySelectorAll(".side-by-side")`
	tops := func(column int) string {
		return fmt.Sprintf(`[...%s[1].children[%d].querySelectorAll(".output-line")].map(l => l.getBoundingClientRect().top).join()`, all, column)
	}
	for what, c := range map[string]struct{ expression, want string }{
		"the text":            {all + `[0].querySelectorAll("pre")[1].textContent`, odd},
		"a selection's text":  {`(getSelection().selectAllChildren(` + all + `[0].querySelectorAll("pre")[1]), getSelection().toString())`, odd},
		"the marks":           {`[...` + all + `].map(d => [...d.querySelectorAll("mark")].map(m => m.textContent).join("/")).join("|")`, "/ |>Student/>|3|NO/YES|7/9|/|1||"},
		"level after a wrap":  {tops(0) + "==" + tops(1), "true"},
		"markup in an output": {`document.querySelectorAll("b").length`, "0"},
		"the folded excerpts": {`document.querySelectorAll("details").length`, "2"},
	} {
		if got := b.eval(c.expression); got != c.want {
			t.Errorf("%s: got %q, want %q", what, got, c.want)
		}
	}
	b.expect("main", "need not be the mistake", "carriage return")
	showPart(b, message.Korean, "evidence", failures...)
	b.expect("main", "처음으로 다른 곳")
	b.look("difference-ko")
}
