package web

import (
	"net/http"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/format/bundle"
	"judge/internal/service/authoring"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

const overflowsOnLine8 = `#include <stdio.h>

/* Doubles a number,
   by way of <b>billions</b>. */
int main(void) {
    int n, billion = 1000000000;
    scanf("%d", &n);
    int twice = (n + 1) * billion + 2 * billion;
    printf("%d\n", twice / billion);
    return 0;
}
`

func (d doubling) addSample() {
	apptest.Must(d.Authoring.AddTest(d.t.Context(), access.Operator, "doubling", authoring.NewTest{Name: "shown", Sample: true},
		bundle.TextUpload("", "1 \n"), new(bundle.TextUpload("", "2\n"))))
}

func (d doubling) handOverflow() string {
	source := program.SingleFile("twice.c", "", []byte(overflowsOnLine8))
	return apptest.Must(d.Submissions.Submit(d.t.Context(), d.student.who.Actor, "doubling", "", source))
}

func TestTheLineArrivesOnAnOpenPageInABrowser(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	d := startDoubling(t)
	d.addSample()
	page, b := "/submissions/"+d.handOverflow(), openBrowser(t, d.Judge)
	b.become(d.student.who)
	b.visit(page)
	b.wait("#verdict[data-status=queued]")
	d.Work()
	b.expect("#line .located", "on the sample", "Line 8", "2000000000 + 2000000000 does not fit in an int", "may not be the reason")
	b.expect("#line .marked", "8", "int twice")
	b.expect("figure.source #marked-line.marked", "8", "int twice")
	b.look("line")

	b.eval("(document.cookie = '" + languageCookie + "=ko; path=/')")
	b.visit(page)
	b.expect("#line .located", "8번째 줄")
	b.expect("figure.source #marked-line.marked", "8", "int twice")
	b.look("line-ko")
}

func TestTheLineObeysTheFeedbackLevelAndKeepsHiddenTestsHidden(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.Work()
	hidden := d.Settled(d.teacher.who, d.handOverflow())
	d.student.get("/submissions/"+hidden.ID).expect(t, http.StatusOK, "hidden").lacks(t, "does not fit", "marked-line")

	d.addSample()
	page := "/submissions/" + d.Settled(d.teacher.who, d.handOverflow()).ID
	d.student.get(page).expect(t, http.StatusOK, "does not fit", `id="marked-line"`).lacks(t, "<b>billions")
	d.configure(func(s *authoring.Settings) { s.Feedback = problem.WithCounterexample })
	d.student.get(page).expect(t, http.StatusOK).lacks(t, "does not fit", "marked-line")
	d.teacher.get(page).expect(t, http.StatusOK, "does not fit")
}

func TestLinesAreCutFromInsideAToken(t *testing.T) {
	t.Parallel()
	html := string(apptest.Must(highlightLines(t.Context(), program.SingleFile("", "c", []byte(overflowsOnLine8)), 4, 5)))
	if strings.Contains(html, "Doubles") || !strings.Contains(html, "billions") || strings.Count(html, `class="line"`) != 2 {
		t.Errorf("lines 4 and 5 are shown as %s", html)
	}
}
