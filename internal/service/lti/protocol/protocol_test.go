package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"judge/internal/base/testenv"
)

func TestOnlyRolesInTheCourseCount(t *testing.T) {
	const vocabulary = "http://purl.imsglobal.org/vocab/lis/v2/"
	for roles, want := range map[string]Role{
		"~membership#Instructor ~membership/Instructor#TeachingAssistant": Assistant,
		"~membership/Instructor#TeachingAssistantSection":                 Assistant,
		"~membership/Instructor#Lecturer":                                 Instructor,
		"~membership#Learner ~institution/person#Instructor":              Learner,
		"~membership#Learner ~membership#Instructor":                      Instructor,
		"Learner":                           Learner,
		"Instructor ~person#Administrator":  Instructor,
		"~institution/person#Administrator": NoRole,
		"~membership#ContentDeveloper":      NoRole,
		"https://other.example#Instructor":  NoRole,
	} {
		if got := (Person{Roles: strings.Fields(strings.ReplaceAll(roles, "~", vocabulary))}).Role(); got != want {
			t.Errorf("%s has the role %d, want %d", roles, got, want)
		}
	}
}

func TestTheNextPageIsFoundAmongOtherLinks(t *testing.T) {
	for header, want := range map[string]string{
		`<https://a.example/m?p=1>; rel="first",<https://a.example/m?p=2,3>; rel="next"`: "https://a.example/m?p=2,3",
		`<?p=2>;REL=Next`: "https://a.example/m?p=2",
		`</m?p=2>; title="x"; rel="last next", </m?since=1>; rel="differences"`: "https://a.example/m?p=2",
		`<https://a.example/next>; rel="current"`:                               "",
	} {
		if got := nextPage("https://a.example/m", http.Header{"Link": {header}}); got != want {
			t.Errorf("%s leads to %q, want %q", header, got, want)
		}
	}
}

func TestClaimsAreReadAsPlatformsWriteThem(t *testing.T) {
	var launch Launch
	err := json.Unmarshal([]byte(`{"name": "O&#039;Brien &amp; Co", "email": null, "https://purl.imsglobal.org/spec/lti/claim/custom": [],
		"https://purl.imsglobal.org/spec/lti/claim/context": {"id": 12345678901234567890, "type": ["CourseSection"]}}`), &launch)
	if err != nil || launch.Context.ID != "12345678901234567890" || launch.FullName() != "O'Brien & Co" {
		t.Errorf("read %+v, with the error %v", launch, err)
	}
}

// servicesOf gives a platform whose every address but that for tokens is served by the handler.
func servicesOf(t *testing.T, key Key, handler http.HandlerFunc) (s Services, site string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/token" {
			_, _ = io.WriteString(w, `{"access_token": "secret", "expires_in": "3600"}`)
			return
		}
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	return Services{Client: NewClient(time.Minute, time.Now), Registration: Registration{TokenURL: server.URL + "/token"}, Key: key, Scopes: wantedScopes}, server.URL
}

func TestOnlyARealSuccessPassesForAScoresArrival(t *testing.T) {
	key := testenv.Must(ParseKey(testenv.Must(GenerateKey())))
	for _, c := range []struct {
		status             int
		header, body, says string
		refused            bool
	}{
		{http.StatusFound, "Location: /signin", "", "302 Found", false},
		{http.StatusOK, "Content-Type: text/html", "<h1>Down for maintenance</h1>", "a web page", false},
		{http.StatusServiceUnavailable, "", "<html><h1>Down</h1>", "503 Service Unavailable”", false},
		{http.StatusBadRequest, "", "[]", "400 Bad Request”. Check", true},
		{http.StatusForbidden, "", "403 Forbidden (Rate Limit Exceeded)", "Rate Limit", false},
		{http.StatusUnprocessableEntity, "", `{"errors": {"type": "x", "message": "This assignment is still unpublished"}}`, ": This assignment is still unpublished", true},
	} {
		s, site := servicesOf(t, key, func(w http.ResponseWriter, _ *http.Request) {
			if name, value, ok := strings.Cut(c.header, ": "); ok {
				w.Header().Set(name, value)
			}
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		})
		failure, failed := errors.AsType[Failure](s.SendScore(t.Context(), site+"/item", Score{}))
		if !failed || !strings.Contains(failure.Error(), c.says) || failure.Refused() != c.refused {
			t.Errorf("the answer %d %s gave %q, and counts as refused: %t", c.status, c.body, failure, failure.Refused())
		}
	}

	s, site := servicesOf(t, key, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Link", fmt.Sprintf(`<http://%s/>; rel="next"`, strings.Replace(r.Host, "127.0.0.1", "localhost", 1)))
		_, _ = io.WriteString(w, `{"members": [{"user_id": 1}]}`)
	})
	if members, err := s.Members(t.Context(), site, 10); members != nil || !strings.Contains(fmt.Sprint(err), "goes on at another site") {
		t.Errorf("a roster that leaves its site gave %v, and the error %v", members, err)
	}
}

func TestRegisteringWithWhatCanvasOffers(t *testing.T) {
	var sent registrationRequest
	_, site := servicesOf(t, Key{}, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			_ = json.NewDecoder(r.Body).Decode(&sent)
			_, _ = io.WriteString(w, `{"client_id": 10000000000005}`)
			return
		}
		_, _ = io.WriteString(w, strings.NewReplacer("SITE", "http://"+r.Host, "~", "https://canvas.instructure.com/lti/").Replace(`{
			"issuer": "SITE", "authorization_endpoint": "SITE/a", "token_endpoint": "SITE/t", "jwks_uri": "SITE/k", "registration_endpoint": "SITE/r",
			"authorization_server": "canvas.example", "scopes_supported": ["openid", "`+scopeScores+`"],
			"https://purl.imsglobal.org/spec/lti-platform-configuration": {"product_family_code": "canvas", "messages_supported": [
				{"type": "LtiResourceLinkRequest", "placements": ["~course_navigation", "~assignment_selection"]},
				{"type": "LtiDeepLinkingRequest", "placements": ["~assignment_selection", "~editor_button", "ContentArea"]}]}}`))
	})
	r, _, err := NewClient(time.Minute, time.Now).Register(t.Context(), Tool{}, site+"/configuration", "")
	const want = "[{LtiDeepLinkingRequest  judge [https://canvas.instructure.com/lti/assignment_selection ContentArea]} " +
		"{LtiResourceLinkRequest  judge [https://canvas.instructure.com/lti/course_navigation]}]"
	if got := fmt.Sprint(sent.LTI.Messages); err != nil || got != want || sent.Scope != scopeScores || r.ClientID != "10000000000005" || r.TokenAudience != "" {
		t.Errorf("asked for %s and %q, and got %+v with the error %v", got, sent.Scope, r, err)
	}
}
