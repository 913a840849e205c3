package web

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/account"
	"judge/internal/service/oidc"
)

func init() {
	whoMay["POST /account/disconnect"] = whoMay["POST /account/password"]
	formCases["/account/disconnect"] = formCase{prepare: func(r *room) func() tab {
		r.connectTeacher("https://login.example.edu")
		return onPage("/account", "/account/disconnect")(r)
	}, meanwhile: func(r *room, open func() tab) {
		open().submit().expect(r.t, http.StatusSeeOther)
		r.connectTeacher("https://login.example.edu")
	}}
}

func (r *room) connectTeacher(provider string) {
	r.must(r.Accounts.ProveOwner(r.t.Context(), r.teacher.who.Actor, r.teacher.who.Password, "test"))
	r.must(r.Accounts.Connect(r.t.Context(), r.teacher.who.Actor, account.Person{Provider: provider, Subject: "17"}))
}

func TestConnectingNeedsThePasswordAndCanBeUndone(t *testing.T) {
	t.Parallel()
	r := newCampusRoom(t)
	b := r.browser(r.teacher.who.Session)
	b.post("/oidc/start", "connect", "1").expect(t, http.StatusUnprocessableEntity, "current password is wrong", `name="current"`)

	// The trip's cookie is the browser's to change, so it proves nothing.
	edited := trip{Attempt: oidc.NewAttempt(), Errand: errand{Connect: true}, Session: r.teacher.who.TokenID}
	b.jar.SetCookies(&url.URL{Scheme: "http", Host: "example.com"},
		[]*http.Cookie{{Name: tripCookiePrefix + edited.State, Path: "/oidc", Value: base64.RawURLEncoding.EncodeToString(apptest.Must(json.Marshal(edited)))}})
	address := apptest.Must(r.stranger.server.config.OIDC.SignInURL(edited.Attempt, "", false))
	b.comeBack(apptest.Must(url.Parse(address)).Query(), verified("lee")).expect(t, http.StatusForbidden, "too old, or has been used")

	asked := b.leave("/oidc/start", "connect", "1", "next", "/account", "current", r.teacher.who.Password)
	b.comeBack(asked, verified("lee")).expect(t, http.StatusOK, "Known there as lee")
	other := r.browser("")
	other.signIn(verified("lee")).expect(t, http.StatusOK, "Log of changes")
	r.form("/account", "/account/disconnect").submit().expect(t, http.StatusSeeOther)
	r.teacher.get("/log").expect(t, http.StatusOK, "Connected teacher to “Some One · lee@example.edu”", "Disconnected teacher from")
	other.expectRefusal(t, other.signIn(verified("lee")), "No course here has")
}

func TestConnectingWithoutAPasswordNeedsAFreshSession(t *testing.T) {
	t.Parallel()
	var minutes atomic.Int64
	r := campusAround(newRoomWith(t, app.Config{Now: func() time.Time { return time.Now().Add(time.Duration(minutes.Load()) * time.Minute) }}))
	b := r.browser(r.launched("kim").who.Session)
	asked := b.leave("/oidc/start", "connect", "1")
	minutes.Store(6)
	b.post("/oidc/start", "connect", "1").expect(t, http.StatusUnprocessableEntity, "sign out and in again").lacks(t, `name="current"`)
	minutes.Store(16)
	b.comeBack(asked, verified("kim")).expect(t, http.StatusForbidden, "too old")

	b = r.browser(r.launched("kim").who.Session)
	b.comeBack(b.leave("/oidc/start", "connect", "1"), verified("kim")).expect(t, http.StatusOK, "is connected")
	b.post("/account/disconnect", "provider", store.PlatformPrefix+"https://lms.example", "subject", "17").expect(t, http.StatusForbidden)
	// That learning system is not registered, so it is no way in.
	b.post("/account/disconnect", "provider", r.provider.URL, "subject", "kim").expect(t, http.StatusUnprocessableEntity, "no other way")
}

func TestChangingTheIssuer(t *testing.T) {
	t.Parallel()
	r := newCampusRoom(t)
	const old = "https://old.example.edu"
	marker := store.User{Account: store.Account{Name: "marker", Email: "marker@example.edu"}, Enrolment: store.Enrolment{Role: store.Assistant, Active: true}}
	apptest.Must(r.Courses.AddPerson(t.Context(), access.Operator, marker, ""))
	apptest.Must(r.Accounts.SignInPerson(t.Context(), account.Person{Provider: old, Subject: "1", Detail: account.ByEmail, Value: marker.Email}))
	r.connectTeacher(old)
	b, kim := r.browser(""), r.browser("")
	kim.signIn(verified("kim"))
	b.expectRefusal(t, b.signIn(verified("marker")), "staff account")

	if _, err := r.Accounts.DisconnectIssuer(t.Context(), old+"/"); err == nil || !strings.HasSuffix(err.Error(), ", "+old) {
		t.Errorf("a mistyped issuer gives %v", err)
	}
	if count := apptest.Must(r.Accounts.DisconnectIssuer(t.Context(), old)); count != 2 {
		t.Errorf("%d accounts were disconnected", count)
	}
	b.signIn(verified("marker")).expect(t, http.StatusOK, `href="/account">marker<`)
	kim.get("/account").expect(t, http.StatusOK, "Campus account")
}

func TestAColleagueCannotLockTheAdministratorOut(t *testing.T) {
	t.Parallel()
	r := newCampusRoom(t)
	r.connectTeacher(r.provider.URL)
	colleague, page := visitor{r.stranger.server, r.User("colleague", store.Instructor)}, "/people/"+r.teacher.who.ID
	colleague.get(page).expect(t, http.StatusOK, "Only its owner").lacks(t, page+"/disconnect")
	colleague.post(page+"/disconnect", "provider", r.provider.URL, "subject", "17").expect(t, http.StatusUnprocessableEntity, "Only its owner")
	r.teacher.get("/people/"+colleague.who.ID).expect(t, http.StatusOK, "can lock them out")
	r.must(r.Accounts.Disconnect(t.Context(), access.Operator, "teacher", store.Identity{Provider: r.provider.URL, Subject: "17"}))
}
