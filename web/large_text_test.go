package web

import (
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/queue"
	"judge/internal/core/store"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

const colouredKeyword = `<span class="k`

func submitted(t *testing.T, judge *apptest.Judge, who visitor, language, source string) string {
	return apptest.Must(judge.Submissions.Submit(t.Context(), who.who.Actor, "expansion", "", program.SingleFile("", language, []byte(source))))
}

// shownSource is the text of a submission page's source, without its line numbers.
func shownSource(page string) string {
	_, pane, _ := strings.Cut(page, `<figure class="pane source">`)
	_, pane, _ = strings.Cut(pane, "</figcaption>")
	pane, _, _ = strings.Cut(pane, "</pre>")
	return html.UnescapeString(regexp.MustCompile(`<span class="ln">[ \d]*|<[^>]*>`).ReplaceAllString(pane, ""))
}

func TestOrdinarySourceIsColouredInEveryLanguage(t *testing.T) {
	judge, student := signedInAs(t, store.Student)
	for language, name := range map[string]string{
		"c": "linked.c", "cpp": "frontier.cpp", "java": "Queues.java", "python": "layers.py", "pypy": "layers.py",
		"javascript": "layers.js", "go": "slices.go", "rust": "layers.rs", "kotlin": "layers.kt",
	} {
		source := string(apptest.Example("accepted/" + name).Main().Content)
		id := submitted(t, judge, student, language, strings.ReplaceAll(source, "\n", "\r\n"))
		if page := student.get("/submissions/"+id).expect(t, http.StatusOK, colouredKeyword); shownSource(page.body) != source {
			t.Errorf("the %s source is shown as:\n%s", language, shownSource(page.body))
		}
	}
}

func TestSourceThatIsSlowToColourIsShownPlainly(t *testing.T) {
	testenv.Slow(t)
	judge, student := signedInAs(t, store.Student)
	for language, slow := range map[string]string{"java": strings.Repeat("a ", 16_000), "cpp": "a " + strings.Repeat("a()", 10_000)} {
		source := "return;\n" + slow + "\n"
		page := student.get("/submissions/"+submitted(t, judge, student, language, source)).expect(t, http.StatusOK)
		if page.lacks(t, colouredKeyword); shownSource(page.body) != source {
			t.Errorf("the %s source is not shown whole", language)
		}
	}
}

func TestSourceOfEmptyLinesMakesASmallPage(t *testing.T) {
	judge, student := signedInAs(t, store.Student)
	for _, lineEnd := range []string{"\n", "\r"} {
		source := "<" + strings.Repeat(lineEnd, program.MaxSourceBytes-1)
		page := student.get("/submissions/"+submitted(t, judge, student, "c", source)).expect(t, http.StatusOK)
		if len(page.body) > 2*program.MaxSourceBytes {
			t.Fatalf("the page has %d bytes", len(page.body))
		}
		if shownSource(page.body) != strings.ReplaceAll(source, "\r", "\n") {
			t.Errorf("the source with %q is not shown whole", lineEnd)
		}
	}
}

func TestComparisonOfTooManyLinesIsRefused(t *testing.T) {
	judge, student := signedInAs(t, store.Student)
	compare := func(lines int) reply {
		before, after := submitted(t, judge, student, "c", strings.Repeat("a\n", lines)), submitted(t, judge, student, "c", strings.Repeat("b\n", lines))
		return student.get("/submissions/" + after + "/compare?with=" + before)
	}
	compare(program.MaxSourceBytes/2).expect(t, http.StatusOK, "more than 10000 lines").lacks(t, `class="added"`, "are the same")
	if added := strings.Count(compare(10_000).body, `class="added"`); added != 10_000 {
		t.Errorf("at the limit, %d lines are shown as added", added)
	}
}

func TestPageShowsTheEvidenceOfOnlyTheFirstFailures(t *testing.T) {
	_, teacher := signedInAs(t, store.Instructor)
	var view submissionView
	view.Status, view.Report = queue.Done, report.Report{Verdict: problem.WrongAnswer, TestCount: problem.MaxTests}
	for i := range problem.MaxTests {
		failure := &report.Failure{Got: report.Excerpt{Text: "printed-" + strings.Repeat("x", 100)}}
		view.Report.Tests = append(view.Report.Tests, report.TestResult{Number: i + 1, Verdict: problem.WrongAnswer, Failure: failure})
	}
	page := string(apptest.Must(execute(teacher.server, frame{Actor: teacher.who.Actor, Locale: "en"}, "submission", "live", view)))
	if shown := strings.Count(page, "printed-"); shown != 50 || !strings.Contains(page, "4950 more") {
		t.Errorf("the evidence of %d failures is shown, or the rest is not mentioned", shown)
	}
}
