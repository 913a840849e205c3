package protocol

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
)

const toolName = "judge"

// Tool is where platforms reach the tool. Every message goes to Launch.
type Tool struct {
	Origin, Login, Launch, Keys string
}

// Domain is the tool's host, with its port if it has one.
func (t Tool) Domain() string {
	_, host, _ := strings.Cut(t.Origin, "://")
	return host
}

// wantedScopes are all that the tool uses.
var wantedScopes = []string{scopeRoster, scopeLineItems, scopeReadLineItems, scopeScores}

type placement struct{ name, messageType string }

// placements are where Canvas is to offer the tool. Other platforms have one place for each kind of message.
var placements = []placement{
	{"assignment_selection", deepLinkingRequest}, {"link_selection", deepLinkingRequest}, {"course_navigation", resourceLinkRequest},
}

// platformConfiguration is the document in which a platform describes itself.
type platformConfiguration struct {
	Issuer          string   `json:"issuer"`
	LoginURL        string   `json:"authorization_endpoint"`
	TokenURL        string   `json:"token_endpoint"`
	KeysURL         string   `json:"jwks_uri"`
	RegistrationURL string   `json:"registration_endpoint"`
	TokenAudience   string   `json:"authorization_server"`
	Scopes          []string `json:"scopes_supported"`
	LTI             struct {
		Product string `json:"product_family_code"`
		// Messages are objects, but older Moodles list only their names.
		Messages []json.RawMessage `json:"messages_supported"`
	} `json:"https://purl.imsglobal.org/spec/lti-platform-configuration"`
}

// check refuses a document that does not come from its issuer, which could otherwise speak for another's people.
func (p platformConfiguration) check(address string) error {
	if err := cmp.Or(CheckURL(p.Issuer), CheckURL(p.LoginURL), CheckURL(p.TokenURL), CheckURL(p.KeysURL), CheckURL(p.RegistrationURL)); err != nil {
		return err
	}
	issuer, _ := url.Parse(p.Issuer)
	source, _ := url.Parse(address)
	if OriginOf(address) != OriginOf(p.Issuer) && !strings.HasSuffix(source.Host, "."+issuer.Host) {
		return message.New("lti.foreign-configuration", "Issuer", shorttext.Brief([]byte(p.Issuer)), "Host", source.Host)
	}
	return nil
}

type toolMessage struct {
	Type       string   `json:"type"`
	Target     string   `json:"target_link_uri,omitempty"`
	Label      string   `json:"label,omitempty"`
	Placements []string `json:"placements,omitempty"`
}

// messagesFor asks for those of the placements that the platform has, by the names that it gives them.
func (p platformConfiguration) messagesFor(tool Tool) []toolMessage {
	wanted := func(messageType string) toolMessage {
		own := toolMessage{Type: messageType, Target: tool.Launch, Label: toolName}
		for _, written := range p.LTI.Messages {
			var offered toolMessage
			if json.Unmarshal(written, &offered) != nil || offered.Type != messageType {
				continue
			}
			for _, name := range offered.Placements {
				short := name[strings.LastIndex(name, "/")+1:]
				if name == "ContentArea" && messageType == deepLinkingRequest || slices.Contains(placements, placement{short, messageType}) {
					own.Placements = append(own.Placements, name)
				}
			}
		}
		return own
	}
	// Every tool takes a plain launch, so that is named only to give it a place.
	if plain := wanted(resourceLinkRequest); len(plain.Placements) > 0 {
		return []toolMessage{wanted(deepLinkingRequest), plain}
	}
	return []toolMessage{wanted(deepLinkingRequest)}
}

type toolConfiguration struct {
	Domain   string        `json:"domain"`
	Target   string        `json:"target_link_uri"`
	Claims   []string      `json:"claims"`
	Messages []toolMessage `json:"messages"`
}

type registrationRequest struct {
	Kind           string            `json:"application_type"`
	ResponseTypes  []string          `json:"response_types"`
	GrantTypes     []string          `json:"grant_types"`
	Authentication string            `json:"token_endpoint_auth_method"`
	Name           string            `json:"client_name"`
	Login          string            `json:"initiate_login_uri"`
	Redirects      []string          `json:"redirect_uris"`
	Keys           string            `json:"jwks_uri"`
	Scope          string            `json:"scope"`
	LTI            toolConfiguration `json:"https://purl.imsglobal.org/spec/lti-tool-configuration"`
}

// Register is dynamic registration. The platform has opened the tool with the address of its configuration and,
// usually, a token. It also returns the product's code, such as "moodle".
func (c *Client) Register(ctx context.Context, tool Tool, configurationURL, token string) (r Registration, product string, err error) {
	var platform platformConfiguration
	if _, err := c.do(ctx, request{url: configurationURL, bearer: token, accepts: "application/json"}, &platform); err != nil {
		return r, "", err
	}
	if err := platform.check(configurationURL); err != nil {
		return r, "", err
	}
	scopes := slices.DeleteFunc(slices.Clone(wantedScopes), func(s string) bool { return platform.Scopes != nil && !slices.Contains(platform.Scopes, s) })
	body, err := json.Marshal(registrationRequest{
		Kind: "web", ResponseTypes: []string{"id_token"}, GrantTypes: []string{"implicit", "client_credentials"}, Authentication: "private_key_jwt",
		Name: toolName, Login: tool.Login, Redirects: []string{tool.Launch}, Keys: tool.Keys, Scope: strings.Join(scopes, " "),
		LTI: toolConfiguration{
			Domain: tool.Domain(), Target: tool.Launch, Claims: []string{"iss", "sub", "name", "given_name", "family_name", "email"}, Messages: platform.messagesFor(tool),
		},
	})
	if err != nil {
		return r, "", err
	}
	var answer struct {
		ClientID text `json:"client_id"`
		LTI      struct {
			DeploymentID text `json:"deployment_id"`
		} `json:"https://purl.imsglobal.org/spec/lti-tool-configuration"`
	}
	if _, err := c.do(ctx, request{url: platform.RegistrationURL, bearer: token, accepts: "application/json", sends: "application/json", body: body}, &answer); err != nil {
		return r, "", err
	}
	r = Registration{Issuer: platform.Issuer, ClientID: string(answer.ClientID), LoginURL: platform.LoginURL, TokenURL: platform.TokenURL, KeysURL: platform.KeysURL}
	if answer.LTI.DeploymentID != "" {
		r.Deployments = []string{string(answer.LTI.DeploymentID)}
	}
	// Canvas names its server by a bare host, but takes only the token's address as the audience.
	if platform.LTI.Product != "canvas" {
		r.TokenAudience = platform.TokenAudience
	}
	return r, platform.LTI.Product, nil
}
