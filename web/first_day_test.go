package web

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/store"
)

const password = "correct horse"

func (b *browser) signIn(name string) {
	b.t.Helper()
	b.follow("form[action='/signout'] button")
	b.fill("[name=name]", name, "[name=password]", password)
	b.follow("main button")
}

func (b *browser) submit(name string, content []byte, verdict string) {
	b.t.Helper()
	b.visit("/problems/expansion")
	b.submitFile(name, content)
	b.openSubmission()
	b.wait("#verdict[data-status=done]")
	if got := b.eval("document.querySelector('#verdict').dataset.verdict"); got != verdict {
		b.t.Fatalf("%s got %s:\n%s", name, got, b.text("main"))
	}
}

func TestFirstDayInABrowser(t *testing.T) {
	t.Parallel()
	judge := apptest.Start(t, app.Config{})
	b := openBrowser(t, judge)
	setupLink := "/setup/" + apptest.Must(judge.Courses.SetupSecret(t.Context()))
	// This program is right, but for one size of board that no built-in test has.
	flawed := []byte(strings.Replace(string(apptest.Example("accepted/linked.c").Main().Content), "for (int moving", "if (n == 1 && m == 13) total[0]++;\nfor (int moving", 1))
	var joinLink string
	b.step("the instructor sets the judge up", func() {
		b.visit(setupLink)
		b.look("setup")
		b.fill("[name=course]", "Algorithms", "[name=name]", "instructor", "[name=password]", password)
		b.follow("main button")
		joinLink = b.text("#join-link")
		b.look("home-instructor")
		b.visit(setupLink)
		b.expect("main", "no longer valid")
		b.look("error")
	})
	b.step("a student joins", func() {
		b.follow("form[action='/signout'] button")
		b.look("signin")
		b.visit(joinLink)
		b.look("join")
		b.fill("[name=name]", "student-1", "[name=password]", password)
		b.follow("main button")
		b.follow(".list .name")
		b.expect("article", "Sample 3", "What a turn looks like", "Python")
		b.look("problem")
	})
	b.step("the verdict arrives live", func() {
		b.submitFile("과제 1.C", flawed)
		b.expect("#verdict", "number 1 in the queue")
		b.eval("window.neverReloaded = true")
		b.look("submission-queued")
		judge.Work()
		b.expect("#verdict[data-verdict=AC]", "all 50 tests")
		if b.eval("window.neverReloaded") != "true" {
			b.t.Error("the verdict came by a reload, not live")
		}
		b.look("submission-accepted")
	})
	b.step("the instructor adds a test", func() {
		b.signIn("instructor")
		b.visit("/problems/expansion/add")
		b.fill("#paste [name=input]", "1 13 1\n1\n1...........\n")
		b.follow("#paste button.primary")
		b.expect("#draft", "Line 3, column 13")
		b.expect("#paste [name=input]", "1...........")
		b.fill("#paste [name=input]", "1 13 1\n1\n1............\n")
		b.follow("#paste button.primary")
		b.look("add-tests")
		b.follow("#draft button.primary")
		b.expect("main", "One test was added", "51 tests")
	})
	b.step("the new test catches the flaw", func() {
		b.signIn("student-1")
		b.submit("again.c", flawed, "WA")
		b.expect("#verdict", "test 51 of 51")
		b.lookAtOwnPages()
	})
}

func (b *browser) lookAtOwnPages() {
	b.visit("/submissions")
	b.look("submissions-student")
	b.visit("/")
	b.look("home-student")
	b.visit("/account")
	b.follow("form[action='/account/tokens'] button")
	b.wait("#new-token")
	b.look("account")
}

func TestWrongAnswerExplainsItselfInABrowser(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	judge := apptest.Start(t, app.Config{}).Work()
	b := openBrowser(t, judge)
	b.become(judge.User("student-1", store.Student))

	b.step("a wrong answer is named and replayed", func() {
		b.submit("main.c", apptest.Example("wrong_answer/fixed-distances.c").Main().Content, "WA")
		b.expect("[data-diagnosis=fixed-distances]", "Ignores castles built later")
		taken := func() string { return b.eval("document.querySelectorAll('.replay [data-frame]:not(.later)').length") }
		b.expect(".frames li:not([hidden])", "at the start")
		if taken() != "0" {
			b.t.Errorf("%s cells are taken at the start", taken())
		}
		b.click("[data-step='1']")
		b.expect(".frames li:not([hidden])", "Round 1: player 1")
		b.wait(".replay .fresh .mark")
		b.look("submission-wrong")
		b.run("step by keyboard", chromedp.Focus(chromedp.CSS(".replay")), chromedp.KeyEvent(kb.ArrowLeft))
		b.wait(".replay[data-replay='0']")
		b.click("[data-play]")
		b.wait(".frames li:last-child:not([hidden])")
		if taken() == "0" || b.eval("document.querySelectorAll('.later').length") != "0" {
			b.t.Errorf("%s cells are taken at the end", taken())
		}
	})
	b.step("the explanation is in Korean too", func() {
		b.follow("form[action='/language'] button")
		b.expect("main", "틀렸습니다", "나중에 지어진 성을 무시함")
		b.look("submission-korean")
		b.follow("form[action='/language'] button")
	})
	b.step("the counterexample can be painted and run", func() {
		b.follow("#explanation a[href*='/try']")
		b.expect("#try [name=input]", "3 2 2")
		b.click(".painter summary")
		b.fill("#try [name=input]", "2 2 1\n1\n1.\n..\n")
		b.click("[data-brush='#']")
		b.click(".canvas div:last-child button:last-child")
		b.expect("#try [name=input]", "1.\n.#")
		b.look("try")
		b.click("#run-input")
		b.expect("#run:has(.result)", "right for this input")
		b.look("try-result")
	})
	b.step("a slow program gets a chart", func() {
		b.submit("slow.c", apptest.Example("time_limit_exceeded/grows-with-board.rescans.c").Main().Content, "TLE")
		b.expect("#explanation:has(.chart)", "grows too fast", "winding corridor")
		b.expect("#verdict", "stopped after the limit of 2 s")
		b.look("submission-slow")
	})
	b.step("a compile error is shown and compared", func() {
		b.submit("broken.c", []byte("int main() {\n  return <b>x;\n}\n"), "CE")
		b.expect("#messages", "main.c:2:", "<b>x")
		b.look("submission-compile-error")
		b.follow("form[action$='/compare'] button")
		b.expect(".diff", "+  return <b>x;")
		b.look("compare")
	})
}
