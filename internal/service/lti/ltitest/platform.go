// Package ltitest is a strict LTI 1.3 platform on loopback, for testing a tool. It shares no code with the tool.
// What the specifications forbid gets an error status and fails the test at its end, naming the cause. What a tool
// cannot foresee, such as a revoked token or a student who has left, only gets the status.
//
//	p := ltitest.New(t)
//	ltitest.Get(t, client, p.RegistrationURL(toolsRegistrationURL)) // or p.Register(ltitest.Tool{...})
//	course := p.AddCourse("c1", "CS101", "Programming")
//	course.Enrol(ltitest.Member{ID: "t", Roles: []string{ltitest.Instructor}},
//		ltitest.Member{ID: "s", Name: "Ada", Roles: []string{ltitest.Learner}})
//
//	page := course.DeepLinking("t").Run(client)       // the tool's picker
//	page.Form().Submit(client).Form().Submit(client) // choose, and post the response back
//	link := course.Links()[0]
//	page = link.Launch("s").Run(client) // in a browser, open link.Launch("s").PageURL()
//
//	expired := link.Launch("s")
//	expired.Edit = func(token *ltitest.IDToken) { token.Claims["exp"] = 1 }
//	page = expired.Run(client)
//
//	p.Break(ltitest.Scores, ltitest.Fault{Status: 503, Times: 2})
//	scores := link.Scores("s") // those accepted so far, oldest first
//
// The platform's host is localhost, so that to a browser a tool at 127.0.0.1 is another site.
package ltitest

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"mime"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// Platform is an LMS with room for one tool. Change its fields before the tool first calls. Its methods, and those of
// its courses and links, may be called at any time.
type Platform struct {
	Issuer, ClientID, DeploymentID                           string
	ConfigurationURL, AuthenticationURL, KeySetURL, TokenURL string

	TokenAudience string        // what a client assertion must be addressed to; at first TokenURL
	TokenLifetime time.Duration // at first an hour
	PageSize      int           // of members and line items; at first 2
	WholeSeconds  bool          // refuse a score unless stamped a later second than the last one arrived, as Moodle does
	Client        *http.Client  // fetches the tool's key set; at first from loopback only

	t          testing.TB
	url        string
	ended      chan struct{}
	unanswered atomic.Int64

	mu                 sync.Mutex
	violations         []string
	faults             map[Endpoint]*Fault
	requests           map[Endpoint]int
	used               map[string]bool // nonces and assertions' ids
	firstKey, lastKey  int             // the range of keys that are published; the last one signs
	toolKeys           map[string]string
	tool               *Tool
	registrationTokens map[string]bool
	grants             map[string]grant
	courses            map[string]*Course
	pages              map[string]func() view
	logins, selections map[string]Launch // by lti_message_hint, and by the data of a deep linking request
	lastID             int
}

// New starts a platform that stops when the test ends.
func New(t testing.TB) *Platform {
	mux := http.NewServeMux()
	server := httptest.NewUnstartedServer(mux)
	server.Config.SetKeepAlivesEnabled(false) // A client would quietly repeat a request dropped on a kept connection.
	url := "http://" + strings.Replace(server.Listener.Addr().String(), "127.0.0.1", "localhost", 1)
	p := &Platform{
		Issuer: url, ClientID: "client-" + rand.Text(), DeploymentID: "deployment-1",
		ConfigurationURL: url + "/openid-configuration", AuthenticationURL: url + "/authenticate",
		KeySetURL: url + "/keys", TokenURL: url + "/token", TokenAudience: url + "/token",
		TokenLifetime: time.Hour, PageSize: 2,
		Client: &http.Client{Timeout: time.Minute, Transport: &http.Transport{DialContext: dialLoopback, DisableKeepAlives: true}},
		t:      t, url: url, ended: make(chan struct{}),
		faults: map[Endpoint]*Fault{}, requests: map[Endpoint]int{}, used: map[string]bool{}, toolKeys: map[string]string{},
		registrationTokens: map[string]bool{}, grants: map[string]grant{}, courses: map[string]*Course{},
		pages: map[string]func() view{}, logins: map[string]Launch{}, selections: map[string]Launch{},
	}
	mux.Handle("GET /openid-configuration", p.endpoint(Configuration, p.configuration))
	mux.Handle("POST /register", p.endpoint(Registration, p.register))
	mux.Handle("GET /keys", p.endpoint(KeySet, p.keySet))
	mux.Handle("GET /authenticate", p.endpoint(Authentication, p.authenticate))
	mux.Handle("POST /authenticate", p.endpoint(Authentication, p.authenticate))
	mux.Handle("POST /deep-links", p.endpoint(DeepLinkReturn, p.returnFromDeepLinking))
	mux.Handle("POST /token", p.endpoint(Tokens, p.issueToken))
	mux.Handle("GET /courses/{course}/members", p.endpoint(Members, p.listMembers))
	mux.Handle("GET /courses/{course}/lineitems", p.endpoint(LineItems, p.listLineItems))
	mux.Handle("POST /courses/{course}/lineitems", p.endpoint(LineItems, p.createLineItem))
	mux.Handle("GET /courses/{course}/lineitems/{item}", p.endpoint(LineItems, p.showLineItem))
	mux.Handle("PUT /courses/{course}/lineitems/{item}", p.endpoint(LineItems, p.updateLineItem))
	mux.Handle("POST /courses/{course}/lineitems/{item}/scores", p.endpoint(Scores, p.acceptScore))
	mux.Handle("GET /pages/{page}", p.endpoint("pages", p.showPage))
	mux.Handle("GET /favicon.ico", http.NotFoundHandler())
	mux.Handle("/", p.endpoint("addresses", func(http.ResponseWriter, *http.Request) error {
		return violation(http.StatusNotFound, "not_found", "the platform has no such endpoint")
	}))
	server.Start()
	t.Cleanup(func() {
		close(p.ended)
		server.Close()
		for _, v := range p.TakeViolations() {
			t.Errorf("the tool broke the LTI specifications: %s", v)
		}
	})
	return p
}

// TakeViolations returns what the tool has done wrong so far. Those that are taken do not fail the test.
func (p *Platform) TakeViolations() []string {
	defer p.lock()()
	taken := p.violations
	p.violations = nil
	return taken
}

func (p *Platform) lock() (unlock func()) {
	p.mu.Lock()
	return p.mu.Unlock
}

func (p *Platform) newID(kind string) string {
	p.lastID++
	return fmt.Sprintf("%s-%d", kind, p.lastID)
}

// useOnce reports whether a nonce or the like is given and is new.
func (p *Platform) useOnce(kind, value string) bool {
	fresh := value != "" && !p.used[kind+" "+value]
	p.used[kind+" "+value] = true
	return fresh
}

// refusal is an error answer, in OAuth's form.
type refusal struct {
	Code      string `json:"error"`
	Cause     string `json:"error_description"`
	status    int
	violation bool
}

func (r *refusal) Error() string { return r.Cause }

func refuse(status int, code, cause string) error {
	return &refusal{Code: code, Cause: cause, status: status}
}

func violation(status int, code, format string, args ...any) error {
	return &refusal{Code: code, Cause: fmt.Sprintf(format, args...), status: status, violation: true}
}

// rules pairs what must be true of a request with what to say when it is not.
type rules []struct {
	holds bool
	cause string
}

// check answers the first broken rule with 400 and the error code.
func (rs rules) check(code string) error {
	for _, r := range rs {
		if !r.holds {
			return violation(http.StatusBadRequest, code, "%s", r.cause)
		}
	}
	return nil
}

func wantContentType(r *http.Request, want string) error {
	if got, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); got != want {
		return violation(http.StatusUnsupportedMediaType, "invalid_request", "Content-Type is %q, not %s", got, want)
	}
	return nil
}

func readJSON(r *http.Request, mediaType string, into any) error {
	if err := wantContentType(r, mediaType); err != nil {
		return err
	}
	return json.NewDecoder(r.Body).Decode(into)
}

func writeJSON(w http.ResponseWriter, status int, mediaType string, value any) error {
	w.Header().Set("Content-Type", mediaType)
	w.WriteHeader(status)
	return json.NewEncoder(w).Encode(value)
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

func dialLoopback(ctx context.Context, network, address string) (net.Conn, error) {
	if host, _, _ := net.SplitHostPort(address); !isLoopback(host) {
		return nil, fmt.Errorf("%s is not on loopback", address)
	}
	return new(net.Dialer).DialContext(ctx, network, address)
}
