package web

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/judging/runner/runnertest"
)

// patience only keeps a broken test from hanging.
const patience = 4 * time.Minute

func TestMain(m *testing.M) { runnertest.Main(m) }

func serve(t *testing.T, judge *apptest.Judge) *httptest.Server {
	server := httptest.NewServer(apptest.Must(New(judge.App, Config{})))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server
}

// browser drives real Chromium. Any script error or breach of the content policy fails the test.
type browser struct {
	t      *testing.T
	ctx    context.Context
	origin string
	server *Server
	// inFrame makes scripts run in the page's first frame.
	inFrame bool
}

func openBrowser(t *testing.T, judge *apptest.Judge) *browser {
	// The headless shell is the same engine without the rest of the browser, and takes much less time.
	program := testenv.Tool(t, "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
	site := serve(t, judge)
	b := &browser{t: t, origin: site.URL, server: site.Config.Handler.(*Server)}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program),
		chromedp.DisableGPU, chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"), chromedp.WindowSize(1280, 900),
		chromedp.Flag("disable-site-isolation-trials", true),
		chromedp.WSURLReadTimeout(2*time.Minute))...)
	t.Cleanup(cancel)
	b.ctx, cancel = chromedp.NewContext(ctx, chromedp.WithErrorf(func(string, ...any) {}))
	t.Cleanup(cancel)
	console := chromedp.Console(b.ctx)
	var listening sync.WaitGroup
	listening.Go(func() {
		for message, err := range console {
			if err != nil {
				return
			}
			if message.IsException() || message.Source == "security" {
				t.Errorf("in the browser: %s", message)
			}
		}
	})
	t.Cleanup(func() {
		cancel()
		listening.Wait()
	})
	return b
}

// step runs one part of a scenario as a subtest, so that a failure says which. Later steps build on it, so they are not run then.
func (b *browser) step(name string, do func()) {
	scenario := b.t
	defer func() { b.t = scenario }()
	if !scenario.Run(name, func(t *testing.T) { b.t = t; do() }) {
		scenario.FailNow()
	}
}

func (b *browser) run(what string, actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.t.Fatalf("%s: %v", what, err)
	}
}

// scriptOptions leaves a script no context if the frame is missing, so that it fails.
func (b *browser) scriptOptions(script *runtime.EvaluateParams) {
	if !b.inFrame {
		return
	}
	script.ContextID, script.UserGesture = -1, new(true)
	if tree, err := chromedp.Call(b.ctx, cdppage.GetFrameTree, cdp.Empty{}); err == nil && len(tree.FrameTree.ChildFrames) > 0 {
		if world, err := chromedp.Call(b.ctx, cdppage.CreateIsolatedWorld, cdppage.CreateIsolatedWorldParams{FrameID: tree.FrameTree.ChildFrames[0].Frame.ID}); err == nil {
			script.ContextID = world.ExecutionContextID
		}
	}
}

func (b *browser) eval(expression string) string {
	b.t.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")", b.scriptOptions))
	if err != nil {
		b.t.Fatalf("%s: %v", expression, err)
	}
	return result
}

func (b *browser) visit(address string) {
	b.t.Helper()
	b.run("visit "+address, chromedp.Navigate(b.origin+strings.TrimPrefix(address, b.origin)))
}

func (b *browser) become(who apptest.Account) {
	apptest.Must(chromedp.Call(b.ctx, network.SetCookie, network.SetCookieParams{Name: sessionCookie, Value: who.Session, URL: b.origin}))
}

// wait lasts until something matches, and shows the page if nothing does.
func (b *browser) wait(selector string) {
	b.t.Helper()
	check := chromedp.Evaluate[bool](fmt.Sprintf("document.readyState == 'complete' && document.querySelector(%q) != null", selector), b.scriptOptions)
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		// Evaluating fails while one page gives way to the next.
		if found, _ := chromedp.Run(b.ctx, check); found {
			return
		}
	}
	b.t.Fatalf("nothing matches %s on:\n%s", selector, b.eval("document.body.innerText"))
}

func (b *browser) text(selector string) string {
	b.t.Helper()
	b.wait(selector)
	return b.eval(fmt.Sprintf("(e => e.matches('input, textarea') ? e.value : e.innerText)(document.querySelector(%q))", selector))
}

func (b *browser) expect(selector string, parts ...string) {
	b.t.Helper()
	text := b.text(selector)
	for _, part := range parts {
		if !strings.Contains(text, part) {
			b.t.Fatalf("%s lacks %q:\n%s", selector, part, text)
		}
	}
}

func (b *browser) fill(selectorsAndValues ...string) {
	b.t.Helper()
	for i := 0; i < len(selectorsAndValues); i += 2 {
		b.wait(selectorsAndValues[i])
		b.eval(fmt.Sprintf("(e => (e.value = %q, e.dispatchEvent(new Event('input', {bubbles: true}))))(document.querySelector(%q))", selectorsAndValues[i+1], selectorsAndValues[i]))
	}
}

func (b *browser) click(selector string) {
	b.t.Helper()
	b.wait(selector)
	b.run("click "+selector, chromedp.Click(chromedp.CSS(selector)))
}

// follow clicks something that leads to another page, and waits for that page.
func (b *browser) follow(selector string) {
	b.t.Helper()
	b.wait(selector)
	b.eval("document.body.classList.add('left')")
	b.click(selector)
	b.wait("body:not(.left)")
}

func (b *browser) upload(selector, name string, content []byte) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), filepath.Base(name))
	if err := os.WriteFile(path, content, 0o600); err != nil {
		b.t.Fatal(err)
	}
	b.run("upload "+name, chromedp.SetUploadFiles(chromedp.CSS(selector), []string{path}))
}

func takesScreenshots() bool { return os.Getenv("JUDGE_SCREENSHOTS") != "" }

// look checks that the page fits a phone, and saves pictures of it if JUDGE_SCREENSHOTS names a folder.
func (b *browser) look(name string) {
	b.t.Helper()
	for _, view := range []struct {
		suffix, scheme string
		width          int64
	}{{"-phone", "dark", 390}, {"", "light", 1280}} {
		b.run("resize", chromedp.EmulateViewport(view.width, 800))
		apptest.Must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
			{Name: "prefers-color-scheme", Value: view.scheme}, {Name: "prefers-reduced-motion", Value: "reduce"},
		}}))
		if b.eval("document.documentElement.scrollWidth > innerWidth") == "true" {
			b.t.Errorf("%s scrolls sideways at %d pixels", name, view.width)
		}
		if dir := os.Getenv("JUDGE_SCREENSHOTS"); dir != "" {
			picture := apptest.Must(chromedp.Run(b.ctx, chromedp.FullScreenshot(100)))
			if err := os.WriteFile(filepath.Join(dir, name+view.suffix+".png"), picture, 0o644); err != nil {
				b.t.Fatal(err)
			}
		}
	}
}

// lookInBothLanguages is look, and when pictures are taken, in Korean too. It needs a page that is no form's answer, and
// leaves it in English.
func (b *browser) lookInBothLanguages(name string) {
	b.t.Helper()
	if b.look(name); takesScreenshots() {
		b.follow("#language button")
		b.look(name + "-korean")
		b.follow("#language button")
	}
}
