package protocol

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"judge/internal/base/message"
)

// The scopes of access tokens.
const (
	scopeRoster        = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
	scopeLineItems     = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem"
	scopeReadLineItems = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem.readonly"
	scopeScores        = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
)

// maxPages ends a listing whose pages go round in a circle. It allows 10,000 people in pages of ten.
const maxPages = 1000

// Services calls one platform's services.
type Services struct {
	*Client
	Registration Registration
	Key          Key
	// Scopes are those that launches have offered for the gradebook.
	Scopes []string
}

type tokenKey struct{ url, clientID, scope string }

type accessToken struct {
	Secret string `json:"access_token"`
	// Lifetime is in seconds.
	Lifetime  text `json:"expires_in"`
	expiresAt time.Time
}

// token asks for one scope at a time, since some platforms refuse a whole request for one that is not granted.
func (s Services) token(ctx context.Context, key tokenKey) (accessToken, error) {
	assertion, err := s.Key.sign(s.claimsFor(key.clientID, cmp.Or(s.Registration.TokenAudience, key.url)))
	if err != nil {
		return accessToken{}, err
	}
	form := url.Values{
		"grant_type": {"client_credentials"}, "scope": {key.scope},
		"client_assertion_type": {"urn:ietf:params:oauth:client-assertion-type:jwt-bearer"}, "client_assertion": {assertion},
	}
	var token accessToken
	if _, err := s.do(ctx, request{url: key.url, accepts: "application/json", sends: "application/x-www-form-urlencoded", body: []byte(form.Encode())}, &token); err != nil {
		return token, wrapFailure("lti.no-token", err)
	}
	lifetime, _ := time.ParseDuration(string(token.Lifetime) + "s")
	token.expiresAt = s.now().Add(cmp.Or(lifetime, time.Hour) - clockSkew)
	s.tokens.put(key, token)
	return token, nil
}

// wrapFailure tells a Failure as that of a step on the way to another request. The message has the argument Cause.
func wrapFailure(id string, err error) error {
	if failure, ok := errors.AsType[Failure](err); ok {
		return Failure{Message: message.New(id, "Cause", failure.Message), Silent: failure.Silent, RetryAfter: failure.RetryAfter}
	}
	return err
}

// call is do with an access token. A token that the platform no longer takes is replaced once.
func (s Services) call(ctx context.Context, scope string, r request, result any) (http.Header, error) {
	key := tokenKey{s.Registration.TokenURL, s.Registration.ClientID, scope}
	if kept := s.tokens.get(key); s.now().Before(kept.expiresAt) {
		r.bearer = kept.Secret
		header, err := s.do(ctx, r, result)
		if failure, _ := errors.AsType[Failure](err); failure.Status != http.StatusUnauthorized {
			return header, err
		}
	}
	fresh, err := s.token(ctx, key)
	if err != nil {
		return nil, err
	}
	r.bearer = fresh.Secret
	return s.do(ctx, r, result)
}

// eachPage reads a listing, and stops at the first error. The token goes to no other origin than the first page's.
func eachPage[Page any](ctx context.Context, s Services, scope string, r request, use func(Page) error) error {
	origin := OriginOf(r.url)
	for range maxPages {
		var page Page
		header, err := s.call(ctx, scope, r, &page)
		if err == nil {
			err = use(page)
		}
		if r.url = nextPage(r.url, header); err != nil || r.url == "" {
			return err
		}
		if OriginOf(r.url) != origin {
			return Failure{Message: message.New("lti.page-elsewhere", "Origin", origin)}
		}
	}
	return Failure{Message: message.New("lti.too-many-pages", "Limit", maxPages)}
}

var (
	link     = regexp.MustCompile(`<([^>]*)>([^<]*)`)
	relation = regexp.MustCompile(`(?i);\s*rel\s*=\s*(?:"([^"]*)"|([^\s;,]+))`)
)

// nextPage is empty if the answer's Link headers name none.
func nextPage(current string, header http.Header) string {
	for _, found := range link.FindAllStringSubmatch(strings.Join(header.Values("Link"), ","), -1) {
		named := relation.FindStringSubmatch(found[2])
		if named == nil || !slices.Contains(strings.Fields(strings.ToLower(named[1]+named[2])), "next") {
			continue
		}
		base, _ := url.Parse(current)
		if next, err := base.Parse(found[1]); err == nil {
			return next.String()
		}
		return found[1]
	}
	return ""
}

// Members reads a whole roster, or nothing of it. It refuses one of more than limit people.
func (s Services) Members(ctx context.Context, address string, limit int) (members []Person, err error) {
	type container struct {
		Members []Person `json:"members"`
	}
	err = eachPage(ctx, s, scopeRoster, request{url: address, accepts: "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"}, func(page container) error {
		members = append(members, slices.DeleteFunc(page.Members, func(p Person) bool { return !p.Subject.isID() })...)
		if len(members) > limit {
			return Failure{Message: message.New("lti.too-many-members", "Limit", limit)}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return members, nil
}
