package web

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"log/slog"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"golang.org/x/oauth2"

	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/oidc"
)

// said is a JSON object of the provider's, such as a token's claims.
type said map[string]any

func verified(login string) said {
	return said{"sub": login, "name": "Some One", "email": login + "@example.edu", "email_verified": true}
}

func (s said) and(more said) said {
	all := maps.Clone(s)
	maps.Copy(all, more)
	return all
}

// mockProvider gives the answers that a real provider cannot be made to give. A code is the token's claims themselves.
type mockProvider struct {
	*httptest.Server
	sync.Mutex
	// signer signs, and the public half of published is served.
	signer, published jose.JSONWebKey
	userInfo          said
	// broken answers for its paths in place of the provider.
	broken map[string]http.HandlerFunc
}

func newSigningKey(id string) jose.JSONWebKey {
	return jose.JSONWebKey{Key: apptest.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)), KeyID: id}
}

func (m *mockProvider) change(edit func()) {
	m.Lock()
	defer m.Unlock()
	edit()
}

func (m *mockProvider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.Lock()
	broken, answer := m.broken[r.URL.Path], m.answer(r)
	m.Unlock()
	if broken != nil {
		broken(w, r)
		return
	}
	if w.Header().Set("Content-Type", "application/json"); answer["error"] != nil {
		w.WriteHeader(http.StatusBadRequest)
	}
	_ = json.NewEncoder(w).Encode(answer)
}

const discoveryPath = "/.well-known/openid-configuration"

func (m *mockProvider) answer(r *http.Request) said {
	switch r.URL.Path {
	case discoveryPath:
		return said{"issuer": m.URL, "authorization_endpoint": m.URL + "/auth", "token_endpoint": m.URL + "/token", "jwks_uri": m.URL + "/keys",
			"userinfo_endpoint": m.URL + "/userinfo", "id_token_signing_alg_values_supported": []string{"ES256"}}
	case "/keys":
		return said{"keys": []jose.JSONWebKey{m.published.Public()}}
	case "/userinfo":
		return m.userInfo
	}
	var code struct{ Challenge string }
	_ = json.Unmarshal([]byte(r.FormValue("code")), &code)
	if _, secret, _ := r.BasicAuth(); secret != "secret" || code.Challenge != oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) {
		return said{"error": "invalid_grant"}
	}
	signed := apptest.Must(apptest.Must(jose.NewSigner(jose.SigningKey{Algorithm: jose.ES256, Key: m.signer}, nil)).Sign([]byte(r.FormValue("code"))))
	return said{"access_token": "access", "token_type": "Bearer", "id_token": apptest.Must(signed.CompactSerialize())}
}

// campusRoom is a room whose judge has a mockProvider, and kim on its roster.
type campusRoom struct {
	*room
	provider *mockProvider
	kim      string
	// log has what the judge has logged of the provider since the last expectLogged.
	log strings.Builder
}

func newCampusRoom(t *testing.T) *campusRoom { return campusAround(newRoom(t)) }

func campusAround(plain *room) *campusRoom {
	t, key := plain.t, newSigningKey("first")
	r := &campusRoom{room: plain.withTeacher(), provider: &mockProvider{signer: key, published: key}}
	r.provider.Server = httptest.NewUnstartedServer(r.provider)
	r.provider.Start()
	t.Cleanup(r.provider.Close)
	r.configure(oidc.Config{})
	r.kim = r.enrol(store.Account{Name: "kim", FullName: "Kim Minji", Email: "kim@example.edu", StudentNumber: "020261234567890123"})
	return r
}

func (r *campusRoom) configure(config oidc.Config) {
	config.Issuer, config.ClientID, config.ClientSecret = r.provider.URL, "judge", "secret"
	config.Log = slog.New(slog.NewTextHandler(&r.log, nil))
	r.stranger.server.config.OIDC = apptest.Must(oidc.New(config))
}

func (r *campusRoom) enrol(a store.Account) string {
	return apptest.Must(r.Courses.AddPerson(r.t.Context(), access.Operator, store.User{Account: a, Enrolment: store.Enrolment{Role: store.Student, Active: true}}, ""))
}

// traveller is a browser that keeps its cookies, and follows redirects within the judge.
type traveller struct {
	room *campusRoom
	jar  *cookiejar.Jar
	// at is the address of the last page.
	at string
}

func (r *campusRoom) browser(session string) *traveller {
	b := &traveller{room: r, jar: apptest.Must(cookiejar.New(nil))}
	b.jar.SetCookies(&url.URL{Scheme: "http", Host: "example.com"}, []*http.Cookie{{Name: csrfField, Value: "token"}, {Name: sessionCookie, Value: session}})
	return b
}

func (b *traveller) do(request *http.Request) reply {
	for _, cookie := range b.jar.Cookies(request.URL) {
		request.AddCookie(cookie)
	}
	answer := b.room.stranger.do(request)
	b.jar.SetCookies(request.URL, (&http.Response{Header: answer.header}).Cookies())
	if b.at = request.URL.RequestURI(); answer.status == http.StatusSeeOther {
		return b.get(answer.header.Get("Location"))
	}
	return answer
}

func (b *traveller) get(path string) reply {
	return b.do(httptest.NewRequest(http.MethodGet, "http://example.com"+path, nil))
}

func (b *traveller) post(path string, namesAndValues ...string) reply {
	fields := tab{fields: url.Values{csrfField: {"token"}}}.with(namesAndValues...).fields
	request := httptest.NewRequest(http.MethodPost, "http://example.com"+path, strings.NewReader(fields.Encode()))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return b.do(request)
}

// leave posts a form, and gives the query with which the browser would reach the provider.
func (b *traveller) leave(path string, namesAndValues ...string) url.Values {
	b.room.t.Helper()
	refresh := b.post(path, namesAndValues...).expect(b.room.t, http.StatusOK, `id="onwards"`).header.Get("Refresh")
	return apptest.Must(url.Parse(strings.TrimPrefix(refresh, "0; url="))).Query()
}

// comeBack returns with a code for a token that is valid, unless the claims say otherwise.
func (b *traveller) comeBack(asked url.Values, claims said) reply {
	code := said{"iss": b.room.provider.URL, "aud": "judge", "exp": time.Now().Add(time.Hour).Unix(), "nonce": asked.Get("nonce"), "challenge": asked.Get("code_challenge")}
	return b.get(OIDCCallbackPath + "?" + url.Values{"state": {asked.Get("state")}, "code": {string(apptest.Must(json.Marshal(code.and(claims))))}}.Encode())
}

func (b *traveller) signIn(claims said) reply { return b.comeBack(b.leave("/oidc/start"), claims) }
