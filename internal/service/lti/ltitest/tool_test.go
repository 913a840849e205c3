package ltitest

import (
	"crypto/rand"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"judge/internal/base/testenv"
)

// tool does the least that LTI asks, and lets a test spoil any request. Its launch page is the ID token.
type tool struct {
	*Platform
	t      *testing.T
	origin string
	course *Course
	link   *Link
}

func newTool(t *testing.T) *tool {
	t.Parallel()
	p, mux := New(t), http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	x := &tool{Platform: p, t: t, origin: server.URL, course: p.AddCourse("c1", "CS101", "Programming")}
	mux.HandleFunc("/keys", func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{KeyID: "tool", Key: StrangersKey().Public()}}})
	})
	mux.HandleFunc("/login", func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm()
		http.Redirect(w, r, p.AuthenticationURL+"?"+x.authentication(r.Form).Encode(), http.StatusSeeOther)
	})
	mux.HandleFunc("/launch", func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.PostFormValue("id_token")) })
	p.Register(Tool{LoginURL: x.origin + "/login", KeySetURL: x.origin + "/keys", TargetLinkURL: x.origin + "/launch",
		RedirectURLs: []string{x.origin + "/launch"}, Custom: Custom{"history": "$Context.id.history"}})
	x.course.Enrol(Member{ID: "t", Roles: []string{Instructor}}, Member{ID: "s", Name: "김민준", Roles: []string{Learner}},
		Member{ID: "away", Roles: []string{Learner}, Status: "Inactive"})
	x.link = x.course.AddLink(Item{Title: "Week 1", LineItem: &LineItem{ScoreMaximum: 10}})
	return x
}

func (x *tool) authentication(login url.Values) url.Values {
	return url.Values{
		"scope": {"openid"}, "response_type": {"id_token"}, "response_mode": {"form_post"}, "prompt": {"none"},
		"client_id": login["client_id"], "login_hint": login["login_hint"], "lti_message_hint": login["lti_message_hint"],
		"redirect_uri": {x.origin + "/launch"}, "state": {"state"}, "nonce": {rand.Text()},
	}
}

// launch returns the claims, if they were signed with a published key.
func (x *tool) launch(l Launch) (claims object, err error) {
	token, err := jwt.ParseSigned(l.Run(http.DefaultClient).Body, []jose.SignatureAlgorithm{jose.RS256})
	if err != nil {
		return nil, err
	}
	var set jose.JSONWebKeySet
	x.send(http.MethodGet, x.KeySetURL, "", "", "").decode(&set)
	return claims, token.Claims(set, &claims)
}

// with returns base with some fields changed, and without those changed to nil.
func with(base, changes object) object {
	changed := maps.Clone(base)
	maps.Copy(changed, changes)
	maps.DeleteFunc(changed, func(_ string, value any) bool { return value == nil })
	return changed
}

func asJSON(value any) string { return string(testenv.Must(json.Marshal(value))) }

func (x *tool) sign(claims, changes object) string {
	claims = with(claims, object{"iss": x.ClientID, "iat": time.Now().Unix(), "exp": time.Now().Unix() + 60})
	return testenv.Must(IDToken{Claims: with(claims, changes), Algorithm: "RS256", KeyID: "tool", Key: StrangersKey()}.sign())
}

func (x *tool) askForToken(scope string, changes object) answer {
	return x.send(http.MethodPost, x.TokenURL, "", formType, url.Values{
		"grant_type": {"client_credentials"}, "client_assertion_type": {"urn:ietf:params:oauth:client-assertion-type:jwt-bearer"},
		"scope": {scope}, "client_assertion": {x.sign(object{"sub": x.ClientID, "aud": x.TokenURL, "jti": rand.Text()}, changes)},
	}.Encode())
}

func (x *tool) token(scope string) string {
	var granted struct {
		Token string `json:"access_token"`
	}
	x.askForToken(scope, nil).want(http.StatusOK, "").decode(&granted)
	return granted.Token
}

func (x *tool) postScore(token string, changes object) answer {
	score := object{"userId": "s", "scoreGiven": 7, "scoreMaximum": 10, "timestamp": "2026-01-01T00:00:01.000Z",
		"activityProgress": "Completed", "gradingProgress": "FullyGraded"}
	address := strings.Replace(x.course.LineItems()[0].ID, "?", "/scores?", 1)
	return x.send(http.MethodPost, address, token, "application/vnd.ims.lis.v1.score+json", asJSON(with(score, changes)))
}

// answer has the status 0 if there was none.
type answer struct {
	x      *tool
	status int
	header http.Header
	body   []byte
}

func (x *tool) send(method, address, token, mediaType, body string) answer {
	request := testenv.Must(http.NewRequest(method, address, strings.NewReader(body)))
	request.Header = http.Header{"Content-Type": {mediaType}, "Accept": {mediaType}}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return answer{x: x}
	}
	defer response.Body.Close()
	return answer{x, response.StatusCode, response.Header, testenv.Must(io.ReadAll(response.Body))}
}

// want checks the status, and that a violation naming the cause was recorded, or none if there is no cause.
func (a answer) want(status int, cause string) answer {
	a.x.t.Helper()
	recorded := strings.Join(a.x.TakeViolations(), "\n")
	if a.status != status || !strings.Contains(recorded, cause) || cause == "" && recorded != "" {
		a.x.t.Errorf("got %d %s and the violations %q, want %d and %q", a.status, a.body, recorded, status, cause)
	}
	return a
}

func (a answer) decode(into any) {
	a.x.t.Helper()
	if err := json.Unmarshal(a.body, into); err != nil {
		a.x.t.Fatalf("%s: %v", a.body, err)
	}
}
