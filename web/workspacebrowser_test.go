package web

import (
	"fmt"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"judge/internal/app/apptest"
)

// These drive the workspace as a student does.

const (
	shownFile  = ".file.current textarea"
	draftSaved = "#draft-status[data-state=saved]"
)

func (b *browser) withoutScripts() {
	apptest.Must(chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}))
}

// until waits for a script's expression to have a value.
func (b *browser) until(expression, want string) {
	b.t.Helper()
	for deadline := time.Now().Add(patience); b.eval(expression) != want; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("%s is %q, want %q", expression, b.eval(expression), want)
		}
	}
}

func (b *browser) expectCode(want string) {
	b.t.Helper()
	b.wait(shownFile)
	b.until(fmt.Sprintf("document.querySelector(%q).value", shownFile), want)
}

func (b *browser) expectTabs(names string) {
	b.t.Helper()
	b.until("[...document.querySelectorAll('.file-tabs button')].map(tab => tab.ariaPressed == 'true' ? `[${tab.innerText}]` : tab.innerText).join(' ')", names)
}

// press types into whatever has the focus.
func (b *browser) press(keys string, held ...kb.Modifier) {
	b.t.Helper()
	for _, key := range keys {
		// Only a key press that carries its own text can be cancelled by the page, as a real one can.
		events := kb.Encode(key)
		down, up := *events[0], *events[len(events)-1]
		for _, modifier := range held {
			down.Modifiers |= int64(modifier)
		}
		if len(events) == 3 && len(held) == 0 {
			down.Text = events[1].Text
		}
		apptest.Must(chromedp.Call(b.ctx, input.DispatchKeyEvent, down))
		apptest.Must(chromedp.Call(b.ctx, input.DispatchKeyEvent, up))
	}
}

// selectCode selects the first occurrence of a text in the file that is shown. With no text, the caret goes to the end.
func (b *browser) selectCode(text string) {
	b.t.Helper()
	b.wait(shownFile)
	b.eval(fmt.Sprintf("((area, text) => { const at = text ? area.value.indexOf(text) : area.value.length; area.focus(); area.setSelectionRange(at, at + text.length) })(document.querySelector(%q), %q)", shownFile, text))
}

func (b *browser) chooseLanguage(id string) {
	b.t.Helper()
	b.wait(shownFile)
	b.eval(fmt.Sprintf("(list => (list.value = %q, list.dispatchEvent(new Event('change'))))(document.querySelector('#editor [name=language]'))", id))
}

func (b *browser) useFileMenu(action string) {
	b.t.Helper()
	b.click(".file-menu summary")
	b.click(".file-menu [data-does=" + action + "]")
}

func (b *browser) openFile(name string, content []byte) {
	b.t.Helper()
	b.wait(shownFile)
	b.eval("document.querySelector('#note-change')?.remove()")
	b.upload("#editor [name=file]", name, content)
	b.wait("#note-change")
}

// submitFile opens a file in the editor, and submits it.
func (b *browser) submitFile(name string, content []byte) {
	b.t.Helper()
	b.openFile(name, content)
	b.submitCode()
}

// submitCode returns once the verdict's pane is about the new submission.
func (b *browser) submitCode() {
	b.t.Helper()
	b.eval("document.querySelectorAll('#recent a').forEach(link => link.className = 'earlier')")
	b.click("#editor button.primary")
	b.wait("#recent a:not(.earlier)")
}

// openSubmission goes from the workspace to the page of the latest submission.
func (b *browser) openSubmission() {
	b.t.Helper()
	b.visit(b.eval("document.querySelector('#recent a').href"))
}
