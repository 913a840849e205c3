package ltitest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
)

// Endpoint names a part of the platform that can be broken.
type Endpoint string

// The endpoints.
const (
	Configuration  Endpoint = "OpenID configuration"
	Registration   Endpoint = "registration"
	KeySet         Endpoint = "key set"
	Authentication Endpoint = "authentication"
	DeepLinkReturn Endpoint = "deep linking return"
	Tokens         Endpoint = "tokens"
	Members        Endpoint = "members"
	LineItems      Endpoint = "line items"
	Scores         Endpoint = "scores"
)

// Fault is a way for an endpoint to go wrong. With no Status, the connection closes unanswered.
type Fault struct {
	Status     int
	Body       string
	RetryAfter int  // seconds
	Accept     bool // do what was asked first, so that only the answer is lost
	After      int  // requests to let through before the fault begins
	Times      int  // requests to spoil; 0 is all of them, until Mend

	hold func() (released bool)
}

// Break gives an endpoint a fault, in place of any that it had.
func (p *Platform) Break(e Endpoint, f Fault) {
	defer p.lock()()
	p.faults[e] = &f
}

// Mend ends an endpoint's fault.
func (p *Platform) Mend(e Endpoint) {
	defer p.lock()()
	delete(p.faults, e)
}

// Hang holds an endpoint's requests until release is called or the test ends. The channel closes when the first one
// arrives. Released requests are carried out even if the tool has stopped waiting, as on a slow server.
func (p *Platform) Hang(e Endpoint) (arrived <-chan struct{}, release func()) {
	first, released := make(chan struct{}), make(chan struct{})
	announce := sync.OnceFunc(func() { close(first) })
	p.Break(e, Fault{hold: func() bool {
		announce()
		select {
		case <-released:
			return true
		case <-p.ended:
			return false
		}
	}})
	return first, sync.OnceFunc(func() { close(released) })
}

// Requests counts the requests that have reached an endpoint, whatever their answers.
func (p *Platform) Requests(e Endpoint) int {
	defer p.lock()()
	return p.requests[e]
}

// Unanswered counts the requests that the platform is still dealing with.
func (p *Platform) Unanswered() int { return int(p.unanswered.Load()) }

// nextFault counts a request, and returns its fault or nil.
func (p *Platform) nextFault(e Endpoint) *Fault {
	defer p.lock()()
	p.requests[e]++
	f := p.faults[e]
	if f == nil {
		return nil
	}
	if f.After > 0 {
		f.After--
		return nil
	}
	if f.Times--; f.Times == 0 {
		delete(p.faults, e)
	}
	return f
}

// handler runs under the platform's lock. An error that is not a refusal is the tool's fault, and is answered with 400.
type handler func(http.ResponseWriter, *http.Request) error

// endpoint puts the endpoint's faults in front of its handler.
func (p *Platform) endpoint(e Endpoint, handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		p.unanswered.Add(1)
		defer p.unanswered.Add(-1)
		body, err := io.ReadAll(r.Body)
		f := p.nextFault(e)
		if err != nil || f != nil && f.hold != nil && !f.hold() {
			panic(http.ErrAbortHandler)
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		if f == nil || f.hold != nil {
			answer := p.carryOut(e, handle, r)
			maps.Copy(w.Header(), answer.Header())
			w.WriteHeader(answer.Code)
			_, _ = answer.Body.WriteTo(w)
			return
		}
		if f.Accept {
			p.carryOut(e, handle, r)
		}
		if f.Status == 0 {
			panic(http.ErrAbortHandler)
		}
		if f.RetryAfter > 0 {
			w.Header().Set("Retry-After", strconv.Itoa(f.RetryAfter))
		}
		w.WriteHeader(f.Status)
		_, _ = io.WriteString(w, f.Body)
	}
}

func (p *Platform) carryOut(e Endpoint, handle handler, r *http.Request) *httptest.ResponseRecorder {
	defer p.lock()()
	answer := httptest.NewRecorder()
	err := handle(answer, r)
	if err == nil {
		return answer
	}
	refused := &refusal{Code: "invalid_request", Cause: err.Error(), status: http.StatusBadRequest, violation: true}
	errors.As(err, &refused)
	// A request that the tool gave up on may have been overtaken, or its tool stopped, through no fault of the tool's.
	if refused.violation && r.Context().Err() == nil {
		p.violations = append(p.violations, fmt.Sprintf("%s (%s %s): %s", e, r.Method, r.URL.Path, refused.Cause))
	}
	_ = writeJSON(answer, refused.status, "application/json", refused)
	return answer
}
