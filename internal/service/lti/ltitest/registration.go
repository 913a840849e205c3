package ltitest

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const (
	resourceLinkRequest = "LtiResourceLinkRequest"
	deepLinkingRequest  = "LtiDeepLinkingRequest"
	toolConfiguration   = "https://purl.imsglobal.org/spec/lti-tool-configuration"
)

var personalClaims = []string{"name", "given_name", "family_name", "email"}

// Tool is a tool's registration.
type Tool struct {
	LoginURL, KeySetURL, TargetLinkURL string
	DeepLinkingURL                     string // if empty, TargetLinkURL
	RedirectURLs                       []string
	Scopes                             []string // nil is all of them
	Claims                             []string // the personal claims that it is sent; nil is all of them
	Custom                             Custom
}

// Register registers the tool by hand, or changes its registration as an administrator may.
func (p *Platform) Register(tool Tool) {
	defer p.lock()()
	if tool.Scopes == nil {
		tool.Scopes = allScopes
	}
	if tool.Claims == nil {
		tool.Claims = personalClaims
	}
	p.tool = &tool
}

// RegistrationURL adds to the tool's own URL what starts a dynamic registration, with a token that works once.
func (p *Platform) RegistrationURL(toolURL string) string {
	defer p.lock()()
	token, separator := rand.Text(), "?"
	p.registrationTokens[token] = true
	if strings.Contains(toolURL, "?") {
		separator = "&"
	}
	return toolURL + separator + url.Values{"openid_configuration": {p.ConfigurationURL}, "registration_token": {token}}.Encode()
}

// RegistrationPageURL is a page that shows RegistrationURL in the iframe #tool. When the tool asks to be closed,
// the element #closed takes the frame's place.
func (p *Platform) RegistrationPageURL(toolURL string) string {
	source := p.RegistrationURL(toolURL)
	return p.addPage(func() view { return view{Title: "Register a tool", Frame: source} })
}

type message struct {
	Type          string   `json:"type"`
	TargetLinkURI string   `json:"target_link_uri,omitempty"`
	Placements    []string `json:"placements,omitempty"`
}

func (p *Platform) configuration(w http.ResponseWriter, _ *http.Request) error {
	configuration := map[string]any{
		"issuer": p.Issuer, "authorization_endpoint": p.AuthenticationURL, "jwks_uri": p.KeySetURL,
		"token_endpoint": p.TokenURL, "registration_endpoint": p.url + "/register",
		"token_endpoint_auth_methods_supported":            []string{"private_key_jwt"},
		"token_endpoint_auth_signing_alg_values_supported": []string{"RS256"},
		"id_token_signing_alg_values_supported":            []string{"RS256"},
		"response_types_supported":                         []string{"id_token"},
		"subject_types_supported":                          []string{"public"},
		"scopes_supported":                                 append([]string{"openid"}, allScopes...),
		"claims_supported":                                 append([]string{"iss", "sub"}, personalClaims...),
		"https://purl.imsglobal.org/spec/lti-platform-configuration": map[string]any{
			"product_family_code": "ltitest", "version": "1", "variables": []string{"Context.id.history"},
			"messages_supported": []message{{Type: resourceLinkRequest}, {Type: deepLinkingRequest, Placements: []string{"ContentArea"}}},
		},
	}
	if p.TokenAudience != p.TokenURL {
		configuration["authorization_server"] = p.TokenAudience
	}
	return writeJSON(w, http.StatusOK, "application/json", configuration)
}

type registrationRequest struct {
	ApplicationType string   `json:"application_type"`
	GrantTypes      []string `json:"grant_types"`
	ResponseTypes   []string `json:"response_types"`
	AuthMethod      string   `json:"token_endpoint_auth_method"`
	Name            string   `json:"client_name"`
	LoginURI        string   `json:"initiate_login_uri"`
	RedirectURIs    []string `json:"redirect_uris"`
	KeySetURI       string   `json:"jwks_uri"`
	Scope           string   `json:"scope"`
	ClientID        string   `json:"client_id"`
	LTI             struct {
		Domain        string    `json:"domain"`
		TargetLinkURI string    `json:"target_link_uri"`
		Claims        []string  `json:"claims"`
		Messages      []message `json:"messages"`
		Custom        Custom    `json:"custom_parameters,omitempty"`
		DeploymentID  string    `json:"deployment_id"`
	} `json:"https://purl.imsglobal.org/spec/lti-tool-configuration"`
}

func (q registrationRequest) check() error {
	host := hostOf(q.LTI.TargetLinkURI)
	rs := rules{
		{q.ApplicationType == "web", "application_type is not web"},
		{containsAll(q.GrantTypes, "implicit", "client_credentials"), "grant_types lacks implicit or client_credentials"},
		{slices.Contains(q.ResponseTypes, "id_token"), "response_types lacks id_token"},
		{q.AuthMethod == "private_key_jwt", "token_endpoint_auth_method is not private_key_jwt"},
		{q.Name != "", "client_name is missing"},
		{len(q.RedirectURIs) > 0, "redirect_uris is missing"},
		{containsAll(append([]string{"openid"}, allScopes...), strings.Fields(q.Scope)...), "scope has one that is not supported: " + q.Scope},
		{q.LTI.Claims != nil && q.LTI.Messages != nil, toolConfiguration + " lacks claims or messages"},
		{q.LTI.Domain == host, fmt.Sprintf("domain is %q, but the host of target_link_uri is %q", q.LTI.Domain, host)},
	}
	for _, uri := range append([]string{q.LoginURI, q.KeySetURI, q.LTI.TargetLinkURI}, q.RedirectURIs...) {
		rs = append(rs, rules{{hostOf(uri) != "", fmt.Sprintf("the URL %q is neither HTTPS nor on loopback", uri)}}...)
	}
	for _, m := range q.LTI.Messages {
		rs = append(rs, rules{{m.Type == resourceLinkRequest || m.Type == deepLinkingRequest, "unsupported message type " + m.Type}}...)
	}
	return rs.check("invalid_client_metadata")
}

func (p *Platform) register(w http.ResponseWriter, r *http.Request) error {
	unused, issued := p.registrationTokens[bearer(r)]
	if !issued {
		return violation(http.StatusUnauthorized, "invalid_token", "the registration token is not the bearer token")
	}
	if !unused {
		return refuse(http.StatusUnauthorized, "invalid_token", "the registration token has been used")
	}
	var q registrationRequest
	body, err := io.ReadAll(r.Body)
	if err := cmp.Or(err, wantContentType(r, "application/json"), json.Unmarshal(body, &q)); err != nil {
		return err
	}
	if err := q.check(); err != nil {
		return err
	}
	p.registrationTokens[bearer(r)] = false
	p.tool = &Tool{
		LoginURL: q.LoginURI, KeySetURL: q.KeySetURI, TargetLinkURL: q.LTI.TargetLinkURI, RedirectURLs: q.RedirectURIs,
		Scopes: strings.Fields(q.Scope), Claims: q.LTI.Claims, Custom: q.LTI.Custom,
	}
	if i := slices.IndexFunc(q.LTI.Messages, func(m message) bool { return m.Type == deepLinkingRequest }); i >= 0 {
		p.tool.DeepLinkingURL = q.LTI.Messages[i].TargetLinkURI
	}
	q.ClientID, q.LTI.DeploymentID = p.ClientID, p.DeploymentID
	return writeJSON(w, http.StatusCreated, "application/json", q)
}

// hostOf returns a URL's host and port, or nothing unless it is HTTPS or on loopback.
func hostOf(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "https" && (u.Scheme != "http" || !isLoopback(u.Hostname())) {
		return ""
	}
	return u.Host
}

func containsAll(list []string, wanted ...string) bool {
	return !slices.ContainsFunc(wanted, func(s string) bool { return !slices.Contains(list, s) })
}
