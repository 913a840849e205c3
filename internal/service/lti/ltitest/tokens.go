package ltitest

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// The services' scopes.
const (
	ScopeMembers       = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
	ScopeLineItems     = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem"
	ScopeReadLineItems = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem.readonly"
	ScopeReadResults   = "https://purl.imsglobal.org/spec/lti-ags/scope/result.readonly"
	ScopeScores        = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
)

const formType = "application/x-www-form-urlencoded"

var allScopes = []string{ScopeMembers, ScopeLineItems, ScopeReadLineItems, ScopeReadResults, ScopeScores}

// grant is what an access token allows.
type grant struct {
	scopes  []string
	expires time.Time
}

// RevokeTokens ends every access token that has been issued.
func (p *Platform) RevokeTokens() {
	defer p.lock()()
	for token := range p.grants {
		p.grants[token] = grant{}
	}
}

func (p *Platform) issueToken(w http.ResponseWriter, r *http.Request) error {
	if err := cmp.Or(
		wantContentType(r, formType),
		rules{{r.PostFormValue("grant_type") == "client_credentials", "grant_type is not client_credentials"}}.check("unsupported_grant_type"),
		rules{
			{r.PostFormValue("client_assertion_type") == "urn:ietf:params:oauth:client-assertion-type:jwt-bearer", "client_assertion_type is not jwt-bearer"},
			{r.Header.Get("Authorization") == "" && r.PostFormValue("client_secret") == "", "the client authenticates in two ways"},
			{r.PostFormValue("scope") != "", "scope is missing"},
		}.check("invalid_request"),
	); err != nil {
		return err
	}
	claims, err := p.verify(r.PostFormValue("client_assertion"), p.TokenAudience)
	if err != nil {
		return violation(http.StatusBadRequest, "invalid_client", "client_assertion: %v", err)
	}
	if err := (rules{
		{claims.Subject == p.ClientID, fmt.Sprintf("sub is %q, not the client id", claims.Subject)},
		{p.useOnce("jti", claims.ID), "jti is missing or has been used"},
	}).check("invalid_client"); err != nil {
		return err
	}
	scopes := strings.Fields(r.PostFormValue("scope"))
	if !containsAll(p.tool.Scopes, scopes...) { // An administrator may have taken it away, which the tool cannot know.
		return refuse(http.StatusBadRequest, "invalid_scope", fmt.Sprintf("the tool has not been granted all of %q", scopes))
	}
	token := rand.Text()
	p.grants[token] = grant{scopes, time.Now().Add(p.TokenLifetime)}
	w.Header().Set("Cache-Control", "no-store")
	return writeJSON(w, http.StatusOK, "application/json", struct {
		Token     string `json:"access_token"`
		Type      string `json:"token_type"`
		ExpiresIn int    `json:"expires_in"`
		Scope     string `json:"scope"`
	}{token, "bearer", int(p.TokenLifetime.Seconds()), strings.Join(scopes, " ")})
}

// authorize returns the course of a service's request, if its token has one of the scopes.
func (p *Platform) authorize(r *http.Request, scopes ...string) (*Course, error) {
	g, issued := p.grants[bearer(r)]
	course := p.courses[r.PathValue("course")]
	switch {
	case !issued:
		return nil, violation(http.StatusUnauthorized, "invalid_token", "the bearer token is not one that this platform issued")
	case !time.Now().Before(g.expires):
		return nil, refuse(http.StatusUnauthorized, "invalid_token", "the token has expired or been revoked")
	case !slices.ContainsFunc(scopes, func(s string) bool { return slices.Contains(g.scopes, s) }):
		return nil, violation(http.StatusForbidden, "insufficient_scope", "the token lacks the scope %s", scopes[0])
	case course == nil:
		return nil, violation(http.StatusNotFound, "not_found", "there is no such course")
	}
	return course, nil
}

func bearer(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return token
	}
	return ""
}
