// Package protocol speaks LTI 1.3 Advantage as a tool: launches, deep linking, dynamic registration, the names and roles
// service, and the assignment and grade services. It stores nothing, and knows nothing of the judge's courses.
//
// A platform proves what it says by signing it with a key that it publishes. The tool does the same, and trades such a
// signed statement for the access token with which it calls the platform's services.
package protocol

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
)

const (
	// MaxURLLength bounds every address that a platform gives.
	MaxURLLength = 2000
	// maxAnswerBytes holds a roster of 10,000 in one page.
	maxAnswerBytes = 32 << 20
	maxRetryAfter  = time.Hour
	// Canvas refuses a request that does not name its sender.
	userAgent = "judge (LTI 1.3 tool)"
)

// Client makes the tool's requests to platforms. It is safe for concurrent use.
type Client struct {
	http    *http.Client
	now     func() time.Time
	keySets cache[string, keySet]
	tokens  cache[tokenKey, accessToken]
}

// NewClient gives a Client whose every request ends within the timeout.
func NewClient(timeout time.Duration, now func() time.Time) *Client {
	// Following a redirect would turn a score's POST into a GET, whose success would pass for the score's.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{http: &http.Client{Timeout: timeout, CheckRedirect: stay}, now: now}
}

// Failure is a request that a platform did not carry out.
type Failure struct {
	message.Message
	// Status is 0 if no answer came, or if it was that to another request, such as for a token.
	Status int
	// Silent means that the time for an answer ran out.
	Silent bool
	// RetryAfter is how long the platform asked to be left alone, or 0.
	RetryAfter time.Duration
}

// Unwrap gives the text for the user.
func (f Failure) Unwrap() error { return f.Message }

// Refused reports whether the platform is working and turned down just this request, so that others may succeed.
func (f Failure) Refused() bool {
	return f.Status/100 == 4 && f.Status != http.StatusUnauthorized && f.Status != http.StatusRequestTimeout && f.Status != http.StatusTooManyRequests
}

// Down reports whether the platform as a whole is taking no requests. An error of its own code, or a redirect, may be
// for just one address.
func (f Failure) Down() bool {
	return !f.Refused() && f.Status != http.StatusInternalServerError && f.Status/100 != 3
}

// Gone reports whether the platform no longer has what was asked for.
func (f Failure) Gone() bool { return f.Status == http.StatusNotFound || f.Status == http.StatusGone }

// CheckURL refuses an address to which a secret must not be sent. Plain HTTP passes only on loopback.
func CheckURL(address string) error {
	parsed, err := url.Parse(address)
	if err == nil && len(address) <= MaxURLLength && parsed.Hostname() != "" && parsed.User == nil {
		ip, _ := netip.ParseAddr(parsed.Hostname())
		if parsed.Scheme == "https" || parsed.Scheme == "http" && (ip.IsLoopback() || parsed.Hostname() == "localhost") {
			return nil
		}
	}
	return message.New("lti.bad-url", "URL", shorttext.Brief([]byte(address)), "Limit", MaxURLLength)
}

// OriginOf gives the scheme, host and port of an address, and is empty unless that passes CheckURL.
func OriginOf(address string) string {
	if CheckURL(address) != nil {
		return ""
	}
	parsed, _ := url.Parse(address)
	return parsed.Scheme + "://" + strings.ToLower(parsed.Host)
}

// request is a GET, unless it has a body.
type request struct {
	url, bearer string
	// accepts is the media type of the answer, and sends that of the body.
	accepts, sends string
	body           []byte
}

// do reads a successful answer's JSON into result, unless that is nil. Its error is a Failure, or that of ctx.
func (c *Client) do(ctx context.Context, r request, result any) (http.Header, error) {
	if refusal, refused := errors.AsType[message.Message](CheckURL(r.url)); refused {
		return nil, Failure{Message: refusal}
	}
	method := http.MethodGet
	if r.body != nil {
		method = http.MethodPost
	}
	sent, err := http.NewRequestWithContext(ctx, method, r.url, bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	if r.bearer != "" {
		sent.Header.Set("Authorization", "Bearer "+r.bearer)
	}
	for name, value := range map[string]string{"User-Agent": userAgent, "Accept": r.accepts, "Content-Type": r.sends} {
		if value != "" {
			sent.Header.Set(name, value)
		}
	}
	answer, err := c.http.Do(sent)
	if err != nil {
		return nil, c.noAnswer(ctx, sent.URL.Host, err)
	}
	defer answer.Body.Close()
	body, err := io.ReadAll(io.LimitReader(answer.Body, maxAnswerBytes))
	switch {
	case err != nil:
		return nil, c.noAnswer(ctx, sent.URL.Host, err)
	case answer.StatusCode/100 != 2:
		return nil, c.failureOf(answer, body)
	case result == nil && strings.HasPrefix(answer.Header.Get("Content-Type"), "text/html") && len(bytes.TrimSpace(body)) > 0:
		// A maintenance page or a sign-in page is no receipt, whatever its status.
		err = errors.New("a web page")
	case result != nil:
		err = json.Unmarshal(body, result)
	}
	if err != nil {
		return nil, Failure{Message: message.New("lti.unreadable-answer", "Host", sent.URL.Host, "Cause", shorttext.Brief([]byte(err.Error())))}
	}
	return answer.Header, nil
}

func (c *Client) noAnswer(ctx context.Context, host string, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if network, ok := errors.AsType[net.Error](err); ok && network.Timeout() {
		return Failure{Message: message.New("lti.timeout", "Host", host, "Seconds", c.http.Timeout.Seconds()), Silent: true}
	}
	if outer, ok := errors.AsType[*url.Error](err); ok {
		err = outer.Err
	}
	return Failure{Message: message.New("lti.unreachable", "Host", host, "Cause", err)}
}

func (c *Client) failureOf(answer *http.Response, body []byte) Failure {
	// Moodle puts its reason into the status line, followed by the whole request.
	said, _, _ := strings.Cut(answer.Status, "{")
	said = shorttext.Brief([]byte(said))
	if reason := reasonIn(body); !strings.Contains(said, reason) {
		said += ": " + reason
	}
	failure := Failure{Message: message.New("lti.answered", "Host", answer.Request.URL.Host, "Answer", said), Status: answer.StatusCode}
	if answer.StatusCode == http.StatusForbidden && bytes.Contains(body, []byte("Rate Limit Exceeded")) {
		// This is Canvas's way of saying 429.
		failure.Status = http.StatusTooManyRequests
	}
	wait := answer.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(wait, 10, 31); err == nil {
		failure.RetryAfter = min(time.Duration(seconds)*time.Second, maxRetryAfter)
	} else if until, err := http.ParseTime(wait); err == nil {
		failure.RetryAfter = min(until.Sub(c.now()), maxRetryAfter)
	}
	return failure
}

// reasonIn gives the start of what an error's answer says. A web page is left out, since its start says nothing.
func reasonIn(body []byte) string {
	var known struct {
		// OAuth has a description, Moodle a reason, Canvas errors, and Blackboard a message.
		Description string `json:"error_description"`
		Reason      string `json:"reason"`
		Message     string `json:"message"`
		Errors      struct {
			Message string `json:"message"`
		} `json:"errors"`
	}
	_ = json.Unmarshal(body, &known) // Any other answer is quoted as it is.
	if reason := cmp.Or(known.Description, known.Reason, known.Message, known.Errors.Message); reason != "" {
		return shorttext.Brief([]byte(reason))
	}
	if text := shorttext.Brief(body); !strings.HasPrefix(text, "<") && strings.ContainsFunc(text, unicode.IsLetter) {
		return text
	}
	return ""
}
