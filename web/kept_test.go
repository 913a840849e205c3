package web

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/store"
	"judge/internal/service/statements"
	"judge/internal/value/program"
)

func TestAnUploadedSourceOfTheLargestSizeSurvivesSigningOut(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	source := strings.Repeat("\t\"\n", program.MaxSourceBytes/3)
	form := r.form(builtIn, builtIn+"/submit").with("file@main.c", source)
	form.visitor = r.stranger
	signIn := r.stranger.formIn(t, form.submit(), "/signin").with("name", "teacher")
	// A mistyped password must not lose it either.
	signIn = r.stranger.formIn(t, signIn.with("password", "mistyped").submit().expect(t, http.StatusUnprocessableEntity), "/signin")
	signIn = signIn.with("password", r.teacher.who.Password)
	signIn.action, signIn.who.Session = form.action, signIn.submit().expect(t, http.StatusTemporaryRedirect).session()
	resumed := r.teacher.formIn(t, signIn.submit(), form.action)
	resumed.expectField(t, "language", "c")
	if got := strings.ReplaceAll(resumed.fields.Get("source"), "\r\n", "\n"); got != source {
		t.Errorf("%d bytes of %d came back", len(got), len(source))
	}
}

func TestATypedStatementSurvivesSigningOutBesideALargePicture(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	form := r.teacher.open(t, own+"/edit").with("text", "An hour of typing.", "files@photo.png", strings.Repeat("x", statements.MaxFileBytes))
	form.visitor = r.stranger
	signIn := r.stranger.formIn(t, form.submit().expect(t, http.StatusUnauthorized), "/signin").with("name", "teacher", "password", r.teacher.who.Password)
	signIn.action, signIn.who.Session = form.action, signIn.submit().session()
	resumed := signIn.submit().expect(t, http.StatusOK, "if you need it: photo.png")
	r.teacher.formIn(t, resumed, form.action).expectField(t, "text", "An hour of typing.")
}

func TestAnotherSiteCannotFillInAForm(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	request := httptest.NewRequest(http.MethodPost, builtIn+"/submit", strings.NewReader("_form=1&source=planted+text"))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Sec-Fetch-Site", "cross-site")
	request.AddCookie(&http.Cookie{Name: sessionCookie, Value: r.teacher.who.Session})
	r.teacher.do(request).expect(t, http.StatusForbidden).lacks(t, "planted")
}

func TestTheSameProgramFromANewPageIsANewAttempt(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	first := r.form(builtIn, builtIn+"/submit").with(typedSource...).submit().expect(t, http.StatusSeeOther)
	second := r.form(builtIn, builtIn+"/submit").with(typedSource...).submit().expect(t, http.StatusSeeOther)
	if first.header.Get("Location") == second.header.Get("Location") {
		t.Error("both pages lead to one submission")
	}
}

func TestWhatWasTypedIsKeptInABrowser(t *testing.T) {
	t.Parallel()
	judge := apptest.Start(t, app.Config{})
	teacher, b := judge.User("teacher", store.Instructor), openBrowser(t, judge)
	b.become(teacher)

	b.visit(builtIn)
	b.fill("#submit [name=source]", "int main(void) { return 0; }")
	b.follow("#language button")
	b.expect("#submit [name=source]", "return 0;")

	b.withoutScripts()
	b.visit(builtIn)
	b.fill("#submit [name=source]", "int main(void) { return 1; }")
	if err := judge.Accounts.SignOut(t.Context(), teacher.Actor); err != nil {
		t.Fatal(err)
	}
	b.follow("#editor button.primary")
	b.look("signed-out-ko")
	b.follow("#language button")
	b.look("signed-out")
	b.fill("main [name=name]", "teacher", "main [name=password]", teacher.Password)
	b.follow("main form button.primary")
	b.expect("[role=alert]", "has not been sent")
	b.expect("#submit [name=source]", "return 1;")
	b.look("workspace-no-script")
	b.follow("#editor button.primary")
	b.expect("main", "number 1 in the queue", "return 1;")
}

func TestChangingTheLanguageKeepsAPreviewInABrowser(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	b := openBrowser(t, r.Judge)
	b.become(r.teacher.who)

	b.visit("/roster")
	b.upload("#file [name=file]", "roster.csv", []byte(classWithAnotherJSmith))
	b.follow("#file button")
	b.follow("#language button")
	b.expect("main", "Jane Smith", "가져오기")

	b.visit(own + "/add")
	b.upload("#upload [name=files]", "tests.zip", zipOf("9.in", "9\n", "9.ans", "81\n"))
	b.follow("#upload button")
	b.follow("#language button")
	b.expect("main", "Preview", "81")

	b.visit(own + "/program?duty=reference")
	b.upload("#program [name=file]", "mine.c", anySource.Main().Content)
	b.follow("#language button")
	b.expect("main", "mine.c")
}

func TestAPageThatIsShownOnceOffersNoChangeOfLanguage(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	r.form("/account", "/account/tokens").with("label", "laptop").submit().expect(t, http.StatusOK).lacks(t, `id="language"`)
}

func TestOlderTabsAndHistoryInABrowser(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	b := openBrowser(t, r.Judge)
	b.become(r.teacher.who)
	r.save(own+"/settings", "group-0", "small", "points-0", "20", "group-1", "large", "points-1", "80")
	r.save(own+"/edit", "text", "Print the number.")

	b.visit(own + "/tests")
	b.fill("[name=note-2]", "mine")
	r.save(own+"/tests", "retire-1", "on", "note-2", "theirs", "sample-3", "on")
	b.follow("#tests button.primary")
	b.expect("#changed", "theirs", "You changed this too")
	b.look("stale")
	b.follow("#language button")
	b.expect("[name=note-1]", "mine")
	b.look("stale-ko")

	for _, suffix := range []string{"-ko", ""} {
		for name, page := range map[string]string{"history": "/history", "restore": "/history?version=4", "revision": "/history?statement=1", "edit": "/edit"} {
			b.visit(own + page)
			b.look(name + suffix)
		}
		b.follow("#language button")
	}
	b.visit(own + "/history?version=4")
	b.follow("#restore button.primary")
	r.expectTests("a", "b", "c")
}
