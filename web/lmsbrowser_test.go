package web

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/lti/ltitest"
)

// lmsBrowser blocks third-party cookies.
type lmsBrowser struct{ *browser }

// frameOf opens one of the platform's pages, and gives its frame.
func (b lmsBrowser) frameOf(address string) lmsBrowser {
	b.run("open the platform", chromedp.Navigate(address))
	frame := *b.browser
	frame.inFrame = true
	return lmsBrowser{&frame}
}

func (b lmsBrowser) launchInFrame(launch ltitest.Launch) lmsBrowser {
	launch.In = ltitest.Frame
	return b.frameOf(launch.PageURL())
}

func (b lmsBrowser) press(selector string) {
	b.t.Helper()
	b.wait(selector)
	b.eval(fmt.Sprintf("document.querySelector(%q).click()", selector))
}

// pressForTab gives the tab that a button opens.
func (b lmsBrowser) pressForTab(selector string) *browser {
	opened := chromedp.WaitNewTarget(b.ctx, func(*target.Info) bool { return true })
	b.press(selector)
	ctx, closeTab := chromedp.NewContext(b.ctx, chromedp.WithTargetID(<-opened))
	b.t.Cleanup(closeTab)
	return &browser{t: b.t, ctx: ctx, origin: b.origin}
}

func (b lmsBrowser) registerByALink(r *lmsRoom) {
	b.become(r.teacher.who)
	b.visit("/course/lms")
	b.lookInBothLanguages("lms-unconnected")
	b.follow("main a.primary")
	b.follow("form[action$=invite] button")
	b.look("lms-registration-link")
	frame := b.frameOf(r.lms.RegistrationPageURL(b.text("#registration-link")))
	frame.expect("h1", "is registered")
	frame.look("lti-registered")
	frame.press("#close")
	b.wait("#closed")
	b.visit("/platforms")
	b.lookInBothLanguages("lms-platforms")
	b.follow("#platforms a")
	b.lookInBothLanguages("lms-platform")
}

func (b lmsBrowser) connectWhileLinking(r *lmsRoom) {
	frame := b.launchInFrame(r.course.DeepLinking("teacher"))
	frame.wait("#again")
	frame.look("lti-first-visit")
	tab := frame.pressForTab("#open")
	tab.wait("#launch-setup")
	tab.lookInBothLanguages("lti-setup")
	tab.click("[name=connect][value='1']")
	tab.fill("[name=current]", r.teacher.who.Password)
	tab.look("lti-setup-own-course")
	tab.follow("#launch-setup button.primary")
	tab.expect(".alert", "All set")
	frame.press("#again")
	frame.expect(".list", "Lab 1", "40")
	frame.look("lti-choose")
	frame.press("[name=assignment]")
	frame.wait("#platform")
}

func TestALearningSystemInABrowser(t *testing.T) {
	t.Parallel()
	r := newLMSRoom(t, "")
	r.must(r.LTI.DeletePlatform(t.Context(), access.Operator, apptest.Must(r.LTI.Installation(t.Context(), access.Operator)).Platforms[0].ID))
	b, key := lmsBrowser{openBrowser(t, r.Judge)}, r.assignedTask()
	b.origin = r.origin
	apptest.Must(chromedp.Call(b.ctx, network.SetCookieControls, network.SetCookieControlsParams{EnableThirdPartyCookieRestriction: true}))
	apptest.Must(chromedp.Call(b.ctx, network.SetCookie, network.SetCookieParams{Name: "third_party", Value: "1", URL: r.origin, Secure: new(true), SameSite: network.CookieSameSiteNone}))

	b.step("register by a link", func() { b.registerByALink(r) })
	b.step("connect the course while making a link", func() { b.connectWhileLinking(r) })
	link := r.course.Links()[1]
	b.step("a student comes through a frame", func() {
		frame := b.launchInFrame(link.Launch("ann"))
		frame.expect("main", "Lab 1", "Ann Lee")
		frame.look("lti-door")
		if cookies := *r.launchCookies.Load(); strings.Contains(cookies, "third_party") || !strings.Contains(cookies, "judge_login_") {
			b.t.Errorf("in the frame the launch had the cookies %q, want only its state's", cookies)
		}
		tab := frame.pressForTab("#open")
		tab.expect(".me", "Ann Lee")
		tab.expect("h1", "Essay")
		frame.pressForTab("#open").expect("h1", "Essay")
	})
	b.step("a student comes in a window", func() {
		b.run("launch", chromedp.Navigate(link.Launch("bo").PageURL()))
		b.expect(".me", "Bo Lee")
		if cookies := *r.launchCookies.Load(); !strings.Contains(cookies, "third_party") {
			b.t.Errorf("outside a frame the launch had only the cookies %q, so their absence in one shows nothing", cookies)
		}
	})
	b.step("a refusal shows in the frame", func() {
		expired := link.Launch("ann")
		expired.Edit = func(token *ltitest.IDToken) { token.Claims["exp"] = 1 }
		frame := b.launchInFrame(expired)
		frame.expect("[role=alert]", "not valid now")
		frame.look("lti-refusal")
	})
	b.step("the gradebook shows what has not arrived", func() {
		g := gradedRoom{lmsRoom: r, key: key, ann: r.enter(link, "ann"), bo: r.enter(link, "bo")}
		g.override(g.bo, new(38.0))
		g.work()
		r.homework()
		r.lms.Break(ltitest.Scores, ltitest.Fault{Status: http.StatusServiceUnavailable, Body: "Down for maintenance"})
		g.override(g.ann, new(12.5))
		g.override(r.User("visitor", store.Student), new(3.0))
		g.work()
		b.become(r.teacher.who)
		b.visit("/gradebook")
		b.lookInBothLanguages("lms-gradebook")
		b.click("#lms-failed summary")
		b.expect("#lms-failed", "Down for maintenance", "Ann Lee")
		b.look("lms-gradebook-open")
		b.follow("#lms-state a")
		b.lookInBothLanguages("lms-connected")
		r.lms.Mend(ltitest.Scores)
		b.follow("form[action$=send] button.primary")
		g.work()
		g.expectScores(link, "ann", "12.5/40")
	})
}
