package web

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/store"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

const essayProgram = `#include <stdio.h>

int main(void) {
    int n, x, m = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%d", &x);
        if (x > m) m = x; // This line is long, so that it has to wrap on a narrow screen rather than scroll sideways.
    }
    printf("%d\n", m);
}
`

func (b *browser) waitForScripts() { b.until("document.readyState", "complete") }

// pressToLeave presses keys of which the last leads to another page, and waits for that page.
func (b *browser) pressToLeave(keys string) {
	b.t.Helper()
	b.waitForScripts()
	b.eval("document.body.classList.add('left')")
	b.press(keys)
	b.wait("body:not(.left)")
}

func TestTwoAssistantsMarkAClassInABrowser(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	r := newMarkingRoom(t)
	r.must(r.Reviews.DeleteRubric(t.Context(), r.teacher.who.Actor, r.key))
	second, source := r.User("second", store.Assistant), program.SingleFile("main.c", "", []byte(essayProgram))
	students, work := map[string]apptest.Account{}, map[string]string{}
	mistake := report.Explanation{Diagnosis: &report.Diagnosis{ID: "exact-distance"}}
	// ann and bo are half right, with one mistake. cy is right, dee is right and a day late, and eve hands in nothing.
	for _, name := range []string{"ann", "bo", "cy", "dee", "eve"} {
		students[name] = r.User(name, store.Student)
	}
	for i, name := range []string{"ann", "bo", "cy", "dee"} {
		if name == "dee" {
			r.now = r.now.Add(2 * time.Hour)
		}
		work[name] = r.handIn(students[name], r.key.ProblemID, []report.Report{halfRight, accepted}[i/2], source, mistake)
	}
	b := openBrowser(t, r.Judge)
	b.step("the instructor writes a rubric and divides the work", func() { b.setUpMarking(r, second) })
	b.step("the first assistant marks by keyboard", func() { b.markFirstShare(r) })
	b.step("the second assistant marks the rest", func() {
		b.become(second)
		b.visit(r.path)
		b.follow("#start")
		b.expect("h1", "cy")
		b.pressToLeave("s")
		b.expect("h1", "dee")
		b.pressToLeave("12s")
		b.expect("#progress", "4 of 4")
	})
	b.step("the instructor changes an item and releases", func() {
		b.become(r.teacher.who)
		b.visit(r.path + "/rubric")
		b.fill(".rubric-item .worth input", "-1.5")
		b.follow("#rubric button.primary")
		b.expect("#moves", "ann", "bo", "dee")
		b.look("rubric-preview")
		b.follow("#agree button")
		b.visit("/gradebook")
		b.lookInBothLanguages("gradebook-unreleased")
		b.visit(r.path)
		b.follow("#release button")
		b.follow("#agree button")
	})
	b.step("a student asks for a regrade and gets it", func() { b.regrade(r, students["ann"], work["ann"]) })
	b.step("the totals are right everywhere", func() {
		// ann: 40 × 50% + (10 − 1.5 + 0.5). bo: 40 × 50% + (10 − 1.5 − 0.25). cy: 40 + 10. dee: (40 + 10 − 1.5 − 3) × 75% = 30 + 4.13.
		for name, total := range map[string]float64{"ann": 29, "bo": 28.25, "cy": 50, "dee": 34.13, "eve": 0} {
			r.as(students[name]).get("/").expect(b.t, http.StatusOK, fmt.Sprintf("%v of 50", total))
			r.teacher.get("/exports/grades.csv").expect(b.t, http.StatusOK, "Essay (50)", fmt.Sprintf(",%s,,%v,0,%[2]v\r\n", name, total))
			r.teacher.get("/api/v1/gradebook").expect(b.t, http.StatusOK, fmt.Sprintf(`"user":"%s","total":%v,`, name, total))
		}
		b.visit("/gradebook")
		if got := strings.Fields(b.eval("[...document.querySelectorAll('#grades tbody .total')].map(e => e.textContent).join(' ')")); fmt.Sprint(got) != "[29 28.25 50 34.13 0]" {
			b.t.Errorf("the gradebook's totals are %v", got)
		}
	})
}

func (b *browser) setUpMarking(r *markingRoom, second apptest.Account) {
	b.become(r.teacher.who)
	b.visit("/")
	b.follow(".due a[href^='/marking']")
	b.lookInBothLanguages("marking-empty")
	b.follow(".list .button")
	b.fill("[name=name-new0]", "Names do not say what they hold", "[name=points-new0]", "-2", "[name=name-new1]", "Input is not checked", "[name=points-new1]", "-3")
	b.follow("#rubric button.primary")
	b.lookInBothLanguages("rubric")
	b.follow("#to-sheet")
	b.click("#markers summary")
	b.click("[name=among][value='" + r.assistant.ID + "']")
	b.click("[name=among][value='" + second.ID + "']")
	b.look("sheet-split")
	b.follow("#split button")
}

func (b *browser) markFirstShare(r *markingRoom) {
	b.become(r.assistant)
	b.visit(r.path)
	b.expect("#start", "2 left")
	b.follow("#start")
	b.waitForScripts()
	b.press("12")
	b.expect("#score", "5")
	b.click(".line:nth-child(4) .ln")
	b.press("What do `m` and `x` hold?")
	b.look("desk-commenting")
	b.click("#comment .actions button")
	b.expect(".commented-source .thread", "Line 4", "What do m and x hold?")
	b.expect("#score", "5")
	b.pressToLeave("s")

	b.expect("h1", "bo")
	b.waitForScripts()
	b.press("c6\t9\rhold")
	b.click(".suggestions button")
	b.press("\r", kb.ModifierCtrl)
	b.expect(".commented-source .thread", "Lines 6–9", "What do m and x hold?")
	// Saving the mark sends a comment that is only typed.
	b.press("c\rWell laid out." + kb.Escape)
	b.pressToLeave("1a-0.25\r")
	r.teacher.get(r.path+"?state=marked").expect(b.t, http.StatusOK, `data-label="Comments">2<`)
	b.expect("main", "Nothing is left to mark here")
	b.visit(r.path + "?order=similar")
	b.lookInBothLanguages("sheet")
}

func (b *browser) regrade(r *markingRoom, student apptest.Account, submissionID string) {
	b.become(student)
	b.visit("/")
	b.lookInBothLanguages("home-feedback")
	b.follow("#unread a")
	b.expect("#manual-mark", "5.5 / 10", "Input is not checked")
	b.expect(".commented-source", "What do m and x hold?")
	b.click("#ask-regrade summary")
	b.fill("[name=regrade]", "The statement promises that the input is valid.")
	b.look("feedback-asking")
	b.follow("#ask-regrade button")
	b.lookInBothLanguages("feedback")

	b.become(r.assistant)
	b.visit("/")
	b.follow(".top a[href='/marking']")
	b.lookInBothLanguages("marking")
	b.follow(".tabs a[href='/marking/requests']")
	b.lookInBothLanguages("requests")
	b.follow("#requests a")
	b.lookInBothLanguages("desk-regrade")
	b.waitForScripts()
	b.press("2")
	b.fill("[name=adjustment]", "0.5", ".reply textarea", "You are right.")
	b.expect("#mark", "not saved yet", "Saved as 5.5")
	b.look("desk-unsaved")
	b.answerAmidInterruptions(r, student, submissionID)
	b.visit("/marking/requests?answered=1")
	b.expect("#requests", "The statement promises")
	b.look("requests-answered")

	b.become(student)
	b.visit("/")
	b.follow("#unread a")
	b.expect("#feedback", "9 / 10", "You are right.")
	b.become(r.teacher.who)
}

// answerAmidInterruptions starts with a changed mark and a typed answer, and must lose neither.
func (b *browser) answerAmidInterruptions(r *markingRoom, student apptest.Account, submissionID string) {
	b.become(apptest.Account{Session: "ended"})
	b.click(".reply button")
	b.expect("#mark .alert", "This was not sent")
	r.assistant.Session = apptest.Must(r.Accounts.SignIn(b.t.Context(), r.assistant.Name, r.assistant.Password, "test"))
	b.become(r.assistant)

	r.mark(r.teacher.who, submissionID, "note", "Seen.")
	b.click(".reply button")
	b.expect("#mark #changed", "saved by teacher")
	b.look("desk-conflict")
	r.teacher.get("/marking/requests").expect(b.t, http.StatusOK, "The statement promises")

	apptest.Must(r.Reviews.AskRegrade(b.t.Context(), student.Actor, submissionID, "Any news?"))
	b.click(".reply button")
	b.expect(".reply #changed", "Any news?")
	b.expect("#mark", "Saved as 9")
	b.eval("document.activeElement.blur()")
	b.pressToLeave("s")
	b.expect("main", "Nothing is waiting")
}
