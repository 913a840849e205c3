package protocol

import (
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4/jwt"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
)

// The kinds of message, and the version of LTI.
const (
	resourceLinkRequest = "LtiResourceLinkRequest"
	deepLinkingRequest  = "LtiDeepLinkingRequest"
	deepLinkingResponse = "LtiDeepLinkingResponse"
	version             = "1.3.0"
)

const (
	// moodle is that product's code.
	moodle = "moodle"
	// clockSkew is how far a platform's clock may differ from the judge's.
	clockSkew = time.Minute
	// maxIDLength is the specification's limit for the id of a person, a context or a deployment.
	maxIDLength = 255
)

// Registration is what a platform and the tool have agreed on.
type Registration struct {
	Issuer, ClientID string
	// Deployments are the only ones that may launch, unless there are none.
	Deployments                 []string
	LoginURL, TokenURL, KeysURL string
	// TokenAudience is empty if it is TokenURL.
	TokenAudience string
}

// Login is how a platform begins a launch. Nothing in it is signed.
type Login struct {
	Issuer       string `form:"iss"`
	ClientID     string `form:"client_id"`
	DeploymentID string `form:"lti_deployment_id"`
	LoginHint    string `form:"login_hint"`
	MessageHint  string `form:"lti_message_hint"`
}

// AuthenticationURL is where to send the browser, so that the platform posts a launch to the redirect address.
func (r Registration) AuthenticationURL(login Login, redirect, state, nonce string) (string, error) {
	address, err := url.Parse(r.LoginURL)
	if err != nil {
		return "", err
	}
	query := address.Query()
	for name, value := range map[string]string{
		"scope": "openid", "response_type": "id_token", "response_mode": "form_post", "prompt": "none", "client_id": r.ClientID,
		"redirect_uri": redirect, "state": state, "nonce": nonce, "login_hint": login.LoginHint, "lti_message_hint": login.MessageHint,
	} {
		if value != "" {
			query.Set(name, value)
		}
	}
	address.RawQuery = query.Encode()
	return address.String(), nil
}

// Launch is what a platform has signed when someone follows a link to the tool, or asks to make one.
type Launch struct {
	Person
	Type         string `json:"https://purl.imsglobal.org/spec/lti/claim/message_type"`
	DeploymentID text   `json:"https://purl.imsglobal.org/spec/lti/claim/deployment_id"`
	Context      struct {
		ID    text `json:"id"`
		Label text `json:"label"`
		Title text `json:"title"`
	} `json:"https://purl.imsglobal.org/spec/lti/claim/context"`
	Link struct {
		ID    text `json:"id"`
		Title text `json:"title"`
	} `json:"https://purl.imsglobal.org/spec/lti/claim/resource_link"`
	Custom       custom `json:"https://purl.imsglobal.org/spec/lti/claim/custom"`
	Presentation struct {
		ReturnURL text `json:"return_url"`
		Locale    text `json:"locale"`
	} `json:"https://purl.imsglobal.org/spec/lti/claim/launch_presentation"`
	Roster struct {
		URL string `json:"context_memberships_url"`
	} `json:"https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"`
	Gradebook struct {
		Scopes       []string `json:"scope"`
		LineItemsURL string   `json:"lineitems"`
		// LineItemURL is that of the link's own column, if it has one.
		LineItemURL string `json:"lineitem"`
	} `json:"https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"`
	Extras struct {
		Username text `json:"user_username"`
	} `json:"https://purl.imsglobal.org/spec/lti/claim/ext"`
	Product struct {
		Code text `json:"product_family_code"`
	} `json:"https://purl.imsglobal.org/spec/lti/claim/tool_platform"`
	DeepLinking deepLinkingSettings `json:"https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"`
}

// IsDeepLinking reports whether the person asks to choose what a new link leads to.
func (l Launch) IsDeepLinking() bool { return l.Type == deepLinkingRequest }

// envelope has the claims that are only checked, or that stand elsewhere in a roster's Person.
type envelope struct {
	jwt.Claims
	AuthorisedParty string    `json:"azp"`
	Nonce           string    `json:"nonce"`
	Version         string    `json:"https://purl.imsglobal.org/spec/lti/claim/version"`
	Target          string    `json:"https://purl.imsglobal.org/spec/lti/claim/target_link_uri"`
	Roles           *[]string `json:"https://purl.imsglobal.org/spec/lti/claim/roles"`
	LIS             struct {
		Number text `json:"person_sourcedid"`
	} `json:"https://purl.imsglobal.org/spec/lti/claim/lis"`
}

// ReadLaunch checks an ID token, and refuses it with a message.Message that names the cause. nonce is the one that went
// into the AuthenticationURL, and tool is the tool's origin.
func (c *Client) ReadLaunch(ctx context.Context, r Registration, idToken, nonce, tool string) (Launch, error) {
	payload, err := c.signedPayload(ctx, r.KeysURL, idToken)
	if err != nil {
		return Launch{}, err
	}
	var claims envelope
	var launch Launch
	for _, target := range []any{&claims, &launch} {
		if err := json.Unmarshal(payload, target); err != nil {
			return Launch{}, message.New("lti.unreadable-launch", "Cause", shorttext.Brief([]byte(err.Error())))
		}
	}
	if err := claims.check(r, nonce, tool, c.now()); err != nil {
		return Launch{}, err
	}
	launch.Subject, launch.Roles, launch.Number, launch.Status = text(claims.Subject), *claims.Roles, claims.LIS.Number, ""
	return launch, launch.check(r)
}

func (e envelope) check(r Registration, nonce, tool string, now time.Time) error {
	quote := func(value string) string { return shorttext.Brief([]byte(value)) }
	switch {
	case e.Issuer != r.Issuer:
		return message.New("lti.other-issuer", "Issuer", quote(e.Issuer))
	case len(e.Audience) == 0, slices.ContainsFunc(e.Audience, func(id string) bool { return id != r.ClientID }),
		e.AuthorisedParty != "" && e.AuthorisedParty != r.ClientID:
		// The security framework says to refuse any further audience that the tool does not trust.
		return message.New("lti.other-audience")
	case e.Nonce != nonce:
		return message.New("lti.other-nonce")
	case e.Expiry == nil, e.IssuedAt == nil:
		return message.New("lti.missing-claim", "Claim", "exp, iat")
	case e.ValidateWithLeeway(jwt.Expected{Time: now}, clockSkew) != nil:
		return message.New("lti.expired", "Issued", e.IssuedAt.Time().UTC().Format(time.DateTime), "Now", now.UTC().Format(time.DateTime))
	case e.Version != version:
		return message.New("lti.other-version", "Version", quote(e.Version))
	case e.Roles == nil:
		return message.New("lti.missing-claim", "Claim", "roles")
	case e.Target != "" && !sameHost(e.Target, tool):
		return message.New("lti.other-target", "URL", quote(e.Target), "Origin", tool)
	}
	return nil
}

func sameHost(a, b string) bool {
	first, firstErr := url.Parse(a)
	second, secondErr := url.Parse(b)
	return firstErr == nil && secondErr == nil && strings.EqualFold(first.Hostname(), second.Hostname())
}

func (l Launch) check(r Registration) error {
	switch {
	case l.Type != resourceLinkRequest && l.Type != deepLinkingRequest:
		return message.New("lti.other-message", "Type", shorttext.Brief([]byte(l.Type)))
	case !l.DeploymentID.isID():
		return message.New("lti.missing-claim", "Claim", "deployment_id")
	case len(r.Deployments) > 0 && !slices.Contains(r.Deployments, string(l.DeploymentID)):
		return message.New("lti.other-deployment", "ID", l.DeploymentID)
	case !l.Subject.isID(), l.Product.Code == moodle && l.Extras.Username == "guest":
		// All of Moodle's guests are one learner.
		return message.New("lti.anonymous")
	case !l.Context.ID.isID():
		return message.New("lti.no-context")
	case l.IsDeepLinking():
		return l.DeepLinking.check()
	case l.Link.ID == "":
		return message.New("lti.missing-claim", "Claim", "resource_link")
	}
	return nil
}

// Origins are those that a signed launch shows to be its platform's. The issuer need not be among the ones that its
// pages have: all of Canvas's schools share one.
func (l Launch) Origins(r Registration) (origins []string) {
	for _, address := range []string{r.Issuer, r.LoginURL, string(l.Presentation.ReturnURL), l.DeepLinking.ReturnURL, l.Roster.URL, l.Gradebook.LineItemsURL} {
		// These go into a header, where some characters of a host would have a meaning.
		if origin := OriginOf(address); origin != "" && !strings.ContainsAny(origin, "*;,'") && !slices.Contains(origins, origin) {
			origins = append(origins, origin)
		}
	}
	return origins
}
