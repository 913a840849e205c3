package web

import (
	"cmp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/store"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/value/job"
	"judge/internal/value/report"
)

const searchLab = `
-- problem.yaml --
name: Search
-- judge.yaml --
signature: "search(x: int, seq: list[int]) -> int"
-- statement/problem.en.md --
Return the index of the first number of the list that is at least x, or the list's length if there is none.
-- data/sample/1.in --
[2, [1, 3]]
-- data/sample/1.ans --
1
-- data/secret/1.in --
[7, [1, 3, 5]]
-- data/secret/1.ans --
3
-- data/secret/2.in --
[1, [1]]
-- data/secret/2.ans --
0
-- submissions/accepted/ref.py --
def search(x, seq):
    return next((i for i, item in enumerate(seq) if item >= x), len(seq))
`

func TestFromStarterCodeThroughAFailingCallToAcceptedInABrowser(t *testing.T) {
	t.Parallel()
	runnertest.Shared(t, "python")
	judge := apptest.Start(t, app.Config{}).Work()
	apptest.Must(judge.ImportText(searchLab))
	student, b := judge.User("student", store.Student), openBrowser(t, judge)
	b.become(student)
	b.visit("/problems/search")
	b.eval("window.neverLeft = true")

	b.step("the starter code has the signature in each language", func() {
		b.chooseLanguage("java")
		b.expect(shownFile, "int search(int x, ")
		b.chooseLanguage("python")
		b.expect(shownFile, "def search(x: int, seq: list[int]) -> int:")
		b.look("workspace")
	})
	b.step("a first version passes the sample", func() {
		_, body, _ := strings.Cut(b.text(shownFile), "-> int:")
		b.selectCode(body)
		b.press("\ni = 0\nwhile seq[i] < x:\ni += 1\n" + kb.Backspace + "return i")
		b.click("[name=samples]")
		b.expect("#run [data-samples=AC]", "1 of 1")
		b.look("workspace-samples")
	})
	b.step("the verdict names a failing call, and marks its line", func() {
		b.submitCode()
		b.expect("#explanation[data-explaining=false]:has([name=counterexample])", "search(")
		b.expect("#line .located", "Line 3")
		b.wait(".current [data-marked-line='3']")
		b.look("workspace-verdict")
	})
	b.step("the mark follows its line until that is changed", func() {
		b.selectCode("i = 0")
		b.press("n = len(seq)\ni = 0")
		b.wait(".current [data-marked-line='4']")
		b.selectCode("while")
		b.press("while i < n and")
		b.wait(".current [data-marked-line='']")
	})
	b.step("one click tries the corrected code on that call", func() {
		b.click("[name=counterexample]")
		b.expect("#run .result.ac", "right")
		b.expect("[name=input]", "search(")
		b.look("workspace-run")
	})
	b.step("a typed call is run, and a mistyped one is explained", func() {
		b.fill("[name=input]", "serch(1, [1])")
		b.click("#run-input")
		b.expect("#run .alert", "serch")
		b.fill("[name=input]", "search(1, [1])")
		b.click("#run-input")
		b.wait("#run .result.ac")
	})
	b.step("it is accepted, at the second attempt, on the same page", func() {
		b.submitCode()
		b.wait("#verdict[data-verdict=AC]")
		b.wait("#recent li:first-child .verdict.ac")
		b.until("window.neverLeft", "true")
		if made, _, err := judge.Submissions.List(t.Context(), student.Actor, store.SubmissionFilter{}); len(made) != 2 {
			b.t.Errorf("there are %d submissions (%v)", len(made), err)
		}
	})
}

// openEditor is a student at the built-in problem, with no worker.
func openEditor(t *testing.T) (*room, apptest.Account, *browser) {
	r := newRoom(t)
	student, b := r.User("student", store.Student), openBrowser(t, r.Judge)
	b.become(student)
	b.visit(builtIn)
	return r, student, b
}

func TestTypingCodeInABrowser(t *testing.T) {
	t.Parallel()
	r, _, b := openEditor(t)
	const typed = "int main() {\n    if (1) { // why {\n        f();\n    }\n}"
	b.step("Enter and a closing brace indent", func() {
		b.selectCode("")
		b.press("int main() {\nif (1) { // why {\nf();\n}\n}")
		b.expectCode(typed)
		b.until("[...document.querySelectorAll('.letters :is(.k, .c)')].map(span => span.innerText).join('|')", "int|if|// why {")
		b.until("document.querySelector('.numbers').textContent", "12345")
	})
	b.step("Tab indents, and is undone", func() {
		b.selectCode("f();\n    }")
		b.press("\t")
		b.expectCode(strings.Replace(typed, "f();\n", "    f();\n    ", 1))
		b.press("z", kb.ModifierCtrl)
		b.expectCode(typed)
		b.selectCode("f();")
		b.press("\t", kb.ModifierShift)
		b.expectCode(strings.Replace(typed, "    f", "f", 1))
		b.press("z", kb.ModifierCtrl)
		b.selectCode("")
		b.press("\n\t " + kb.Backspace + kb.Backspace + kb.Backspace)
		b.expectCode(typed)
	})
	b.step("Escape and Tab leave the editor", func() {
		b.press(kb.Escape + "\t")
		b.until("document.activeElement.name", "samples")
	})
	b.step("Korean is composed, and Enter after it indents", func() {
		b.selectCode("why {")
		for _, syllable := range [][]string{{"ㅎ", "하", "한"}, {"ㄱ", "그", "글"}} {
			for _, sofar := range syllable {
				apptest.Must(chromedp.Call(b.ctx, input.ImeSetComposition, input.ImeSetCompositionParams{Text: sofar, SelectionStart: 1, SelectionEnd: 1}))
				b.expect(".letters .c", sofar)
			}
			apptest.Must(chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: syllable[2]}))
		}
		b.press("\n")
		b.expectCode(strings.Replace(typed, "why {", "한글\n        ", 1))
	})
	b.step("files are added, renamed and removed, and undo outlives a change of tab", func() { b.changeFiles() })
	b.step("a verdict's line is marked in its own file", func() {
		b.click(".file-tabs button")
		b.submitCode()
		finishNext(t, r.Judge, false, wrong)
		finishNext(t, r.Judge, true, job.Result{Explanation: &report.Explanation{Location: &report.Location{File: "lib/util.h", Line: 1, What: plainText("here")}}})
		b.expectTabs("main.c [lib/util.h]")
		b.wait(".current [data-marked-line='1']")
	})
	b.step("every language has colours", func() {
		for _, language := range b.server.app.Languages().Offered() {
			b.chooseLanguage(language.ID)
			b.fill(shownFile, cmp.Or(map[string]string{"pascal": "Begin 'text'"}[language.ID], `return "text"`))
			b.until("[...document.querySelectorAll('.current .letters span')].map(span => span.className).join()", "k,s")
		}
	})
}

func (b *browser) changeFiles() {
	main := b.text(shownFile)
	b.press("g();")
	b.click(".file-bar > [data-does=add]")
	b.press("main.c\n")
	b.wait("dialog[open] input:invalid")
	b.press(kb.Backspace + "h\n")
	b.expectTabs("main.c [main.h]")
	b.press("int g;")
	b.click(".file-tabs button")
	b.press("z", kb.ModifierCtrl)
	b.expectTabs("[main.c] main.h")
	b.expectCode(main)
	b.press("y", kb.ModifierCtrl)
	b.expect(shownFile, "g();")
	b.click(".file-tabs button:last-child")
	b.expectCode("int g;")
	b.press("zz", kb.ModifierCtrl)
	b.expectCode("")
	b.press("z", kb.ModifierCtrl, kb.ModifierShift)
	b.expectCode("int g;")

	b.useFileMenu("rename")
	b.press("lib/util.h\n")
	b.expectTabs("main.c [lib/util.h]")
	b.useFileMenu("remove")
	b.expectTabs("[main.c]")
	b.click("#note-change button")
	b.expectTabs("main.c [lib/util.h]")
	b.expectCode("int g;")
	b.click(".file-menu summary")
	b.look("workspace-files")
	b.click(".file-menu summary")
}
