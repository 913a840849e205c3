package web

import (
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"

	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/account"
	"judge/internal/service/course"
	"judge/internal/service/oidc"
)

const signedInAsKim = `href="/account">Kim Minji<`

// inLog starts the text of a cause, which is for the operator and not for the page.
const inLog = "log: "

func (r *campusRoom) expectLogged(t *testing.T, page reply, cause string) {
	t.Helper()
	if page.lacks(t, cause); !strings.Contains(r.log.String(), cause) {
		t.Errorf("the log lacks %q:\n%s", cause, &r.log)
	}
	r.log.Reset()
}

// expectRefusal also checks that the browser has no session.
func (b *traveller) expectRefusal(t *testing.T, page reply, parts ...string) {
	t.Helper()
	page.body = html.UnescapeString(page.body)
	for _, part := range append(parts, `id="again"`) {
		if cause, logged := strings.CutPrefix(part, inLog); logged {
			b.room.expectLogged(t, page, cause)
		} else {
			page.expect(t, http.StatusForbidden, part)
		}
	}
	if b.get("/account"); !strings.HasPrefix(b.at, "/signin") {
		t.Error("the browser is signed in")
	}
}

func TestTokensThatAreRefused(t *testing.T) {
	t.Parallel()
	r := newCampusRoom(t)
	r.provider.change(func() { r.provider.userInfo = said{"sub": "kim"} })
	for name, c := range map[string]struct {
		claims said
		want   string
	}{
		"another nonce":            {said{"nonce": "other"}, inLog + "nonce is not this"},
		"no nonce":                 {said{"nonce": nil}, inLog + "nonce is not this"},
		"another's code":           {said{"challenge": "other"}, inLog + "invalid_grant"},
		"another audience":         {said{"aud": "other"}, inLog + "expected audience"},
		"another authorised party": {said{"aud": []string{"judge", "other"}, "azp": "other"}, inLog + "another client"},
		"another issuer":           {said{"iss": "https://other.example"}, inLog + "different provider"},
		"expired":                  {said{"exp": 1}, inLog + "token is expired"},
		"no subject":               {said{"sub": ""}, inLog + "no usable subject"},
		"unverified":               {said{"email_verified": false}, "has not confirmed that kim@example.edu"},
		"not said to be verified":  {said{"email_verified": nil}, "has not confirmed"},
		"no email":                 {said{"email": nil}, "did not send one value for “email”"},
		"not on a roster":          {verified("<b>lee"), "No course here has <b>lee@example.edu"},
	} {
		t.Run(name, func(t *testing.T) {
			b := r.browser("")
			page := b.signIn(verified("kim").and(c.claims))
			page.lacks(t, "<b>lee")
			b.expectRefusal(t, page, c.want)
		})
	}
	b := r.browser("")
	b.expectRefusal(t, b.comeBack(r.browser("").leave("/oidc/start"), verified("kim")), "another browser")
	b.expectRefusal(t, b.get(OIDCCallbackPath+"?error=access_denied&error_description=Not+today&state="+b.leave("/oidc/start").Get("state")), "cancelled", inLog+"Not today")
	r.provider.change(func() { r.provider.signer = newSigningKey("first") })
	b.expectRefusal(t, b.signIn(verified("kim")), inLog+"signature")

	// The provider rotates its key.
	r.provider.change(func() { r.provider.signer = newSigningKey("second"); r.provider.published = r.provider.signer })
	b.signIn(verified("kim")).expect(t, http.StatusOK, signedInAsKim)
}

func TestClaimsThatFindARostersRow(t *testing.T) {
	t.Parallel()
	r := newCampusRoom(t)
	byNumber := oidc.Config{Claim: "id", Detail: account.ByStudentNumber}
	byLogin := oidc.Config{Claim: "upn", Detail: account.ByName, Domain: "example.edu"}
	for name, c := range map[string]struct {
		config          oidc.Config
		token, userInfo said
		refusal         string
	}{
		"only from userinfo":          {userInfo: verified("kim")},
		"verified only in userinfo":   {token: said{"email": "kim@example.edu"}, userInfo: verified("kim")},
		"verified as text":            {token: verified("kim").and(said{"email_verified": "true"})},
		"verified by Entra ID":        {token: said{"email": "KIM@example.edu", "xms_edov": true}},
		"userinfo's email in a list":  {userInfo: verified("kim").and(said{"email": []string{"kim@example.edu"}})},
		"userinfo's verified as 1":    {userInfo: verified("kim").and(said{"email_verified": 1})},
		"userinfo's verified as null": {config: byNumber, userInfo: said{"sub": "kim", "id": "20261234567890123", "email_verified": nil}},
		"userinfo with no subject":    {userInfo: verified("kim").and(said{"sub": nil}), refusal: inLog + "another subject"},
		"a long number":               {config: byNumber, token: said{"id": json.Number("20261234567890123")}},
		"a list of one":               {config: byNumber, token: said{"id": []string{"20261234567890123"}}},
		"a login in the domain":       {config: byLogin, token: said{"upn": "Kim@Example.edu"}},
		"a list of two":               {config: byNumber, token: said{"id": []string{"20261234567890123", "2"}}, userInfo: said{"sub": "kim"}, refusal: "did not send one value"},
		"a login in another domain":   {config: byLogin, token: said{"upn": "kim@other.example"}, userInfo: said{"sub": "kim"}, refusal: "not an account of example.edu"},
		"another subject's userinfo":  {userInfo: verified("kim").and(said{"sub": "other"}), refusal: inLog + "another subject"},
		"another email is verified":   {token: said{"email": "kim@example.edu"}, userInfo: verified("lee").and(said{"sub": "kim"}), refusal: "has not confirmed"},
		"verified, with no email":     {token: said{"email_verified": true}, userInfo: said{"sub": "kim", "email": "kim@example.edu"}, refusal: "has not confirmed"},
		"an unverified email as name": {config: byLogin, token: said{"upn": "kim@example.edu", "email": "kim@example.edu", "email_verified": false}, userInfo: said{"sub": "kim"}, refusal: "has not confirmed"},
	} {
		t.Run(name, func(t *testing.T) {
			r.configure(c.config)
			r.provider.change(func() { r.provider.userInfo = c.userInfo })
			b := r.browser("")
			if page := b.signIn(said{"sub": "kim"}.and(c.token)); c.refusal != "" {
				b.expectRefusal(t, page, c.refusal)
			} else {
				page.expect(t, http.StatusOK, signedInAsKim)
				r.must(r.Accounts.Disconnect(t.Context(), access.Operator, "kim", store.Identity{Provider: r.provider.URL, Subject: "kim"}))
			}
		})
	}
}

func TestSignedUserInfo(t *testing.T) {
	t.Parallel()
	r := newCampusRoom(t)
	signedBy := func(key jose.JSONWebKey) {
		signer := apptest.Must(jose.NewSigner(jose.SigningKey{Algorithm: jose.ES256, Key: key}, nil))
		token := apptest.Must(apptest.Must(signer.Sign(apptest.Must(json.Marshal(verified("kim"))))).CompactSerialize())
		r.provider.change(func() {
			r.provider.broken = map[string]http.HandlerFunc{"/userinfo": func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "application/jwt")
				_, _ = io.WriteString(w, token)
			}}
		})
	}
	b := r.browser("")
	signedBy(newSigningKey("first"))
	b.expectRefusal(t, b.signIn(said{"sub": "kim"}), inLog+"signature")
	signedBy(r.provider.signer)
	b.signIn(said{"sub": "kim"}).expect(t, http.StatusOK, signedInAsKim)
}

func TestAProviderThatFails(t *testing.T) {
	t.Parallel()
	r := newCampusRoom(t)
	breakAt := func(path string, handler http.HandlerFunc) {
		r.provider.change(func() { r.provider.broken = map[string]http.HandlerFunc{path: handler} })
	}
	answering := func(text string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) }
	}
	b, now := r.browser(""), time.Now()

	breakAt(discoveryPath, func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() })
	r.configure(oidc.Config{Timeout: 50 * time.Millisecond})
	b.post("/oidc/start").expect(t, http.StatusServiceUnavailable, "not answering", "Sign in with a password")
	r.browser("").post("/signin", "name", "teacher", "password", r.teacher.who.Password).expect(t, http.StatusOK, "Sign out")

	r.configure(oidc.Config{Now: func() time.Time { return now }})
	for want, document := range map[string]string{
		"too large":            strings.Repeat(" ", 2<<20),
		"did not match":        `{"issuer": "https://other.example"}`,
		"not an https address": fmt.Sprintf(`{"issuer": %q, "authorization_endpoint": "javascript:alert(1)"}`, r.provider.URL),
	} {
		breakAt(discoveryPath, answering(document))
		r.expectLogged(t, b.post("/oidc/start").expect(t, http.StatusServiceUnavailable, "not answering"), want)
		now = now.Add(time.Minute)
	}

	breakAt("/token", func(w http.ResponseWriter, request *http.Request) {
		http.Redirect(w, request, "/moved", http.StatusTemporaryRedirect)
	})
	b.expectRefusal(t, b.signIn(verified("kim")), "not answering", inLog+"307 Temporary")
	breakAt("/keys", answering("<html>"))
	b.expectRefusal(t, b.signIn(verified("kim")), inLog+"keys")
	breakAt("/userinfo", answering("<html>"))
	b.expectRefusal(t, b.signIn(said{"sub": "kim"}), "not answering", inLog+"userinfo")
	b.signIn(verified("kim")).expect(t, http.StatusOK, signedInAsKim)
	r.browser("").signIn(said{"sub": "kim"}).expect(t, http.StatusOK, signedInAsKim)
}

func TestTabsSignInAtOnce(t *testing.T) {
	t.Parallel()
	r := newCampusRoom(t)
	b := r.browser("")
	for range 20 {
		b.leave("/oidc/start", "next", "/"+strings.Repeat("a", 5000))
	}
	if count := len(b.jar.Cookies(apptest.Must(url.Parse("http://example.com/oidc/start")))); count != maxTrips+2 {
		t.Errorf("the browser has %d cookies", count)
	}
	targets := map[string]url.Values{
		"/submissions?problem=expansion": b.leave("/oidc/start", "next", "/submissions?problem=expansion"),
		"/account":                       b.leave("/oidc/start", "next", "/account"),
		"/":                              b.leave("/oidc/start", "next", "//other.example/"),
	}
	for want, asked := range targets {
		if b.comeBack(asked, verified("kim")).expect(t, http.StatusOK, "Kim Minji"); b.at != want || asked.Has("prompt") {
			t.Errorf("the tab for %s is at %s, after the prompt %q", want, b.at, asked.Get("prompt"))
		}
	}
	b.post("/signout").expect(t, http.StatusOK, `id="still-signed-in"`)
	b.expectRefusal(t, b.comeBack(targets["/"], verified("kim")), "took too long")
	if prompt := b.leave("/oidc/start").Get("prompt"); prompt != "login" {
		t.Errorf("after signing out, the prompt is %q", prompt)
	}
}

func TestAFormOutlivesACampusSignInThatFails(t *testing.T) {
	t.Parallel()
	r := newCampusRoom(t)
	b := r.browser("")
	keptIn := func(page reply, action string) string {
		return r.stranger.formIn(t, page, action).fields.Get(keptField)
	}
	page := b.post("/account/tokens", idField, "1", "label", "my laptop").expect(t, http.StatusUnauthorized)
	page = b.comeBack(b.leave("/oidc/start", keptField, keptIn(page, "/oidc/start")), verified("lee")).expect(t, http.StatusForbidden, "my laptop")
	page = b.comeBack(b.leave("/oidc/start", keptField, keptIn(page, "/oidc/start")), verified("kim"))
	outcome, kept := b.at, keptIn(page, "/account/tokens")
	b.post("/account/tokens", keptField, kept).expect(t, http.StatusOK, `value="my laptop"`, "has not been sent")
	r.configure(oidc.Config{})
	b.get(outcome).expect(t, http.StatusOK, "could not be kept")
}

func TestUndoingAWrongTie(t *testing.T) {
	t.Parallel()
	r := newCampusRoom(t)
	invitation, page := apptest.Must(r.Courses.Invite(t.Context(), access.Operator, ""))[0].Secret, "/people/"+r.kim
	r.person("no-email")
	r.teacher.get("/people").expect(t, http.StatusOK, "One person has no email", ">no-email</a>", "The others need no link", "not signed in yet").lacks(t, `id="invite"`)
	other, owner := r.browser(""), r.browser("")
	other.signIn(verified("kim").and(said{"sub": "other"})).expect(t, http.StatusOK, signedInAsKim)
	r.stranger.get("/invitation/"+invitation).expect(t, http.StatusUnprocessableEntity, "has been used")
	owner.expectRefusal(t, owner.signIn(verified("kim")), "connected to another sign-in")

	removal := r.teacher.formIn(t, r.teacher.get(page).expect(t, http.StatusOK, "Known there as other"), page+"/disconnect")
	removal.submit().expect(t, http.StatusSeeOther)
	other.get("/account").lacks(t, "Kim Minji")
	owner.signIn(verified("kim")).expect(t, http.StatusOK, signedInAsKim)
	removal.with(idField, "an older tab").submit().expect(t, http.StatusConflict, "Set up anew")
	r.teacher.get("/log").expect(t, http.StatusOK, "Disconnected kim from")

	// The tie holds when the email changes, and until the account is deactivated.
	r.browser("").signIn(verified("married").and(said{"sub": "kim"})).expect(t, http.StatusOK, signedInAsKim)
	r.teacher.open(t, page).without("active").submit().expect(t, http.StatusSeeOther)
	owner.expectRefusal(t, owner.signIn(verified("kim")), "deactivated", "kim@example.edu")
}

func TestCampusAccountsMeetPasswords(t *testing.T) {
	t.Parallel()
	r := newCampusRoom(t)
	password := apptest.Must(r.Accounts.ResetPassword(t.Context(), access.Operator, "kim", false)).Password
	r.browser("").signIn(verified("kim")).expect(t, http.StatusOK, signedInAsKim, "earlier password")
	r.browser("").post("/signin", "name", "kim", "password", password).expect(t, http.StatusUnprocessableEntity)

	r.save("/people/"+r.teacher.who.ID, "email", "teacher@example.edu")
	stranger, teacher := r.browser(""), r.browser(r.teacher.who.Session)
	stranger.expectRefusal(t, stranger.signIn(verified("teacher")), "staff account", "connect it there")
	connect := func() url.Values {
		return teacher.leave("/oidc/start", "connect", "1", "next", "/account", "current", r.teacher.who.Password)
	}
	teacher.comeBack(connect(), verified("kim")).expect(t, http.StatusForbidden, "connected to the account kim").lacks(t, "campus account is connected")
	teacher.get(teacher.at+"&done=connected").expect(t, http.StatusForbidden).lacks(t, "campus account is connected")
	asked := connect()
	teacher.post("/signin", "name", "teacher", "password", r.teacher.who.Password)
	teacher.comeBack(asked, verified("teacher")).expect(t, http.StatusForbidden, "since you asked")
	teacher.comeBack(connect(), verified("teacher")).expect(t, http.StatusOK, "is connected", "Change your password")
	stranger.signIn(verified("teacher")).expect(t, http.StatusOK, "Log of changes")
}

func TestJoiningWithACampusAccount(t *testing.T) {
	t.Parallel()
	r := newCampusRoom(t)
	r.Accounts.SwitchOffPasswords()
	r.provider.change(func() { r.provider.userInfo = said{"sub": "lee"} })
	b, code := r.browser(""), apptest.Must(r.Courses.Summary(t.Context(), access.Operator)).JoinCode
	join := func(claims said) reply { return b.comeBack(b.leave("/join", "campus", "1", "code", code), claims) }
	b.post("/join", "campus", "1", "code", "wrong").expect(t, http.StatusUnprocessableEntity, "join code")
	b.expectRefusal(t, join(verified("lee").and(said{"email_verified": false})), "has not confirmed")
	for range 2 {
		join(verified("lee").and(said{"name": "Lee\n" + strings.Repeat("가", 100)})).expect(t, http.StatusOK, "Lee "+strings.Repeat("가", 76)+"<")
	}
	join(verified("kim")).expect(t, http.StatusOK, signedInAsKim)
	var names []string
	for _, person := range apptest.Must(r.Courses.People(t.Context(), access.Operator)) {
		names = append(names, person.Name+" "+person.Email)
	}
	if got := strings.Join(names, ", "); len(names) != 3 || !strings.Contains(got, "lee@example.edu lee@example.edu") {
		t.Errorf("the course has %s", got)
	}
}

func TestALoginThatIsAnEmailFindsItsAccount(t *testing.T) {
	t.Parallel()
	r := newCampusRoom(t)
	const gradebook = "Student,ID,SIS User ID,SIS Login ID,Section\nSeán,102,0020262,sean@example.edu,A\nPat,103,0020263,o'brien@example.edu,A\n"
	apptest.Must(r.Courses.ImportRoster(t.Context(), access.Operator, []byte(gradebook), course.RosterChoices{}, true))
	other := r.browser("")
	other.expectRefusal(t, other.signIn(verified("obrien")), "No course here has")
	other.signIn(verified("o'brien")).expect(t, http.StatusOK, `href="/account">Pat<`)
	r.teacher.get("/people").expect(t, http.StatusOK, "Those on this list need no link").lacks(t, `id="unmatchable"`)
	b, code := r.browser(""), apptest.Must(r.Courses.Summary(t.Context(), access.Operator)).JoinCode
	b.comeBack(b.leave("/join", "campus", "1", "code", code), verified("sean")).expect(t, http.StatusOK, `href="/account">Seán<`)
}

func TestJoiningIsOfferedOnlyWhileItIsOpen(t *testing.T) {
	t.Parallel()
	r := newCampusRoom(t)
	for _, open := range []bool{true, false} {
		r.must(r.Courses.SetJoining(t.Context(), access.Operator, open))
		b := r.browser("")
		for name, page := range map[string]reply{"sign-in": b.get("/signin"), "kept form's": b.post("/account/tokens", idField, "1"), "refusal's": b.signIn(verified("lee"))} {
			if offered := strings.Contains(page.body, `href="/join"`); offered != open {
				t.Errorf("joining is open: %t, but the %s page offers it: %t", open, name, offered)
			}
		}
	}
}
