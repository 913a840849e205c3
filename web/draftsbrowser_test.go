package web

import (
	"slices"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"judge/internal/app/apptest"
	"judge/internal/core/store"
	"judge/internal/value/program"
)

// saveElsewhere changes a draft as another device does that has seen the latest.
func (r *room) saveElsewhere(who apptest.Account, text string) {
	saved := apptest.Must(r.Submissions.Drafts(r.t.Context(), who.Actor, "expansion")).Saved[0]
	saved.Source, saved.Writer = program.SingleFile("", saved.Source.Language, []byte(text)), "another device"
	apptest.Must(r.Submissions.SaveDraft(r.t.Context(), who.Actor, "expansion", saved))
}

// typeAndSave does not wait for the pause after which the page saves by itself.
func (b *browser) typeAndSave(text string) {
	b.t.Helper()
	b.fill(shownFile, text)
	b.eval("dispatchEvent(new Event('blur'))")
}

func TestADraftIsNeverLostInABrowser(t *testing.T) {
	t.Parallel()
	r, student, b := openEditor(t)
	b.step("each language keeps its code through a reload", func() {
		b.fill(shownFile, "in C")
		b.chooseLanguage("python")
		b.expectCode("")
		b.fill(shownFile, "in Python")
		b.wait(draftSaved)
		b.visit(builtIn)
		b.expectCode("in Python")
		b.chooseLanguage("c")
		b.expectCode("in C")
		b.chooseLanguage("python")
	})
	b.step("an idle page catches up with another device", func() {
		r.saveElsewhere(student, "from the phone")
		b.eval("dispatchEvent(new Event('focus'))")
		b.expectCode("from the phone")
	})
	b.step("an older page asks before it overwrites", func() {
		r.saveElsewhere(student, "newer")
		b.typeAndSave("older")
		b.expect("#note-conflict", "another device")
		r.expectDraft(student, "newer")
		b.look("workspace-conflict")
		b.visit(builtIn)
		b.expectCode("older")
		b.click("#note-conflict button")
		b.wait(draftSaved)
		r.expectDraft(student, "older")
	})
	b.step("typing while offline outlives the page", func() {
		// The browser's own offline mode would let the request of a closing page through.
		b.eval("window.fetch = () => Promise.reject(new TypeError('offline'))")
		b.typeAndSave("offline")
		b.expect("#note-saving", "cannot be reached")
		b.visit("/")
		r.expectDraft(student, "older")
		b.visit(builtIn)
		b.expectCode("offline")
		b.wait(draftSaved)
		r.expectDraft(student, "offline")
	})
	b.step("typing while signed out is saved for its author alone", func() { b.typeWhileSignedOut(r, student) })
}

func (b *browser) typeWhileSignedOut(r *room, student apptest.Account) {
	other := r.User("other", store.Student)
	b.become(other)
	b.typeAndSave("signed out")
	b.expect("#note-saving", "signed out")
	b.click("#editor button.primary")
	b.expect("#refused:not([hidden])", "Nothing was sent")
	b.visit(builtIn)
	b.expectCode("")
	b.become(student)
	b.visit(builtIn)
	b.expectCode("signed out")
	b.wait(draftSaved)
	r.expectDraft(student, "signed out")
	b.until("localStorage.length", "0")
}

func TestAnUploadOpensInTheEditorInABrowser(t *testing.T) {
	t.Parallel()
	r, student, b := openEditor(t)
	const picture, legacy = "\x89PNG\r\n\x1a\n\x00\x00\xff", "# caf\xe9\r\nLOGO = 'logo.png'\r\n"
	b.fill(shownFile, "typed first")
	b.openFile("project.zip", zipOf("hw/main.py", "import util\n", "hw/util.py", legacy, "hw/logo.png", picture, "__MACOSX/hw/._main.py", "\x00"))
	b.expectTabs("[main.py] logo.png util.py")
	b.expect("#note-encoding", "Windows-1252")
	b.click(".file-tabs button:nth-child(3)")
	b.expect(shownFile, "café")
	b.openFile("main.py", []byte("import util\nprint(1)\n"))
	b.expectTabs("[main.py] logo.png util.py")
	b.selectCode("1")
	b.press("2")
	b.eval("(document.cookie = '" + languageCookie + "=ko; path=/')")
	b.wait(draftSaved)
	b.visit(builtIn)
	b.click(".file-tabs button:nth-child(2)")
	b.look("workspace-binary-ko")
	// The page's clock stands still, so that the two clicks make a double click however slow the machine is.
	b.eval("(now => { Date.now = () => now; return true; })(Date.now())")
	b.click("#editor button.primary")
	b.click("#editor button.primary")
	b.wait("#recent .verdict.waiting")

	made, _, _ := r.Submissions.List(t.Context(), student.Actor, store.SubmissionFilter{})
	var got []string
	for _, file := range apptest.Must(r.Submissions.Source(t.Context(), student.Actor, made[0].ID)).Files {
		got = append(got, string(file.Content))
	}
	if want := []string{"import util\nprint(2)\n", picture, legacy}; !slices.Equal(got, want) || len(made) != 1 {
		t.Errorf("a double click made %d submissions of %q, want one of %q", len(made), got, want)
	}
	b.chooseLanguage("c")
	b.expectCode("typed first")

	// The file is chosen and Submit is pressed in one step, so the upload cannot have ended.
	b.eval(`(() => { const chosen = new DataTransfer(), field = document.querySelector("#editor [type=file]");
		chosen.items.add(new File(["int uploaded;"], "late.c")); field.files = chosen.files;
		field.dispatchEvent(new Event("change")); document.querySelector("#editor button.primary").click(); return true; })()`)
	b.wait("#recent li:nth-child(2)")
	made, _, _ = r.Submissions.List(t.Context(), student.Actor, store.SubmissionFilter{})
	if sent := apptest.Must(r.Submissions.Source(t.Context(), student.Actor, made[0].ID)).Main().Content; string(sent) != "int uploaded;" {
		t.Errorf("pressing Submit during an upload handed in %q", sent)
	}
}

func TestThePainterAndTheHistoryOnAPhoneInABrowser(t *testing.T) {
	t.Parallel()
	r, student, b := openEditor(t)
	b.run("resize", chromedp.EmulateViewport(390, 800, chromedp.EmulateTouch))
	apptest.Must(chromedp.Call(b.ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "Asia/Kolkata"}))
	b.step("Enter resizes the board, and a finger paints it", func() {
		b.fill(shownFile, "int main(void) {}", "[name=input]", "1 3 1\n1\n1..\n")
		b.click(".painter summary")
		b.eval("document.querySelector('[data-size=rows]').select()")
		b.press("2\n")
		b.click("[data-brush='#']")
		b.dragFinger(".canvas div:last-child button")
		b.until("document.querySelector('[name=input]').value", "2 3 1\n1\n1..\n###\n")
		b.until("document.querySelector('#latest-run').innerHTML + document.querySelector('#latest').innerHTML", "")
		b.click("#run-input")
		b.wait("#run .working")
		b.wait(".painter[open]")
	})
	b.step("a verdict arrives in the history, in view", func() {
		apptest.Must(r.Submissions.Submit(t.Context(), student.Actor, "expansion", "", anySource))
		b.visit("/submissions")
		b.wait("#history .verdict.waiting")
		finishNext(t, r.Judge, false, wrong)
		b.wait("#history:has(time small) .verdict.wa")
		b.until("document.querySelector('#history .verdict').getBoundingClientRect().right < innerWidth - 16", "true")
		b.look("history-two-zones")
	})
}

// dragFinger touches the first element that matches, and moves over each of the others.
func (b *browser) dragFinger(selector string) {
	b.eval(`document.querySelector("` + selector + `").scrollIntoView({block: "center"})`)
	centres := apptest.Must(chromedp.Run(b.ctx, chromedp.Evaluate[[][2]float64](
		`[...document.querySelectorAll("`+selector+`")].map(e => e.getBoundingClientRect()).map(r => [r.x + r.width / 2, r.y + r.height / 2])`)))
	kind := input.DispatchTouchEventTypeTouchStart
	for _, centre := range centres {
		apptest.Must(chromedp.Call(b.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: []*input.TouchPoint{{X: centre[0], Y: centre[1]}}}))
		kind = input.DispatchTouchEventTypeTouchMove
	}
	apptest.Must(chromedp.Call(b.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: input.DispatchTouchEventTypeTouchEnd, TouchPoints: []*input.TouchPoint{}}))
}

func TestAFileChosenBeforeTheEditorHasLoadedIsOpened(t *testing.T) {
	t.Parallel()
	_, _, b := openEditor(t)
	apptest.Must(chromedp.Call(b.ctx, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: `
		document.addEventListener("readystatechange", () => {
			const chosen = new DataTransfer();
			chosen.items.add(new File(["int early;"], "early.c"));
			document.querySelector("#editor [type=file]").files = chosen.files;
		}, { once: true })`}))
	b.visit(builtIn)
	b.wait("#note-change")
	b.expectCode("int early;")
}
