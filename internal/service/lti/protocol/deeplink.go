package protocol

import (
	"crypto/rand"
	"encoding/json"
	"math"
	"slices"
	"time"

	"github.com/go-jose/go-jose/v4/jwt"

	"judge/internal/base/message"
)

const (
	resourceLinkItem = "ltiResourceLink"
	// messageLifetime is how long something that the tool has signed is good for.
	messageLifetime = 5 * time.Minute
	// Moodle will not save an activity unless it is out of a whole number up to this. It scales each score to that.
	moodleMaximum = 100
)

type deepLinkingSettings struct {
	ReturnURL string   `json:"deep_link_return_url"`
	Types     []string `json:"accept_types"`
	Targets   []string `json:"accept_presentation_document_targets"`
	// Data goes back exactly as it came.
	Data json.RawMessage `json:"data"`
}

func (s deepLinkingSettings) check() error {
	if !slices.Contains(s.Types, resourceLinkItem) {
		return message.New("lti.takes-no-links")
	}
	return CheckURL(s.ReturnURL)
}

// Link is what an instructor has chosen to put into the platform's course.
type Link struct {
	Title, URL string
	// AssignmentID is empty for a link to the whole course. Column is nil for a link with no grade.
	AssignmentID string
	Column       *LineItem
}

// contentItem has pointers for what must be left out, since the library's encoder does not know omitzero. Moodle fails on an
// empty object.
type contentItem struct {
	Type     string    `json:"type"`
	Title    string    `json:"title"`
	URL      string    `json:"url"`
	Custom   *custom   `json:"custom,omitempty"`
	LineItem *LineItem `json:"lineItem,omitempty"`
	Window   *window   `json:"window,omitempty"`
}

type window struct {
	TargetName string `json:"targetName"`
}

type deepLinkingClaims struct {
	jwt.Claims
	Nonce        string          `json:"nonce"`
	Type         string          `json:"https://purl.imsglobal.org/spec/lti/claim/message_type"`
	Version      string          `json:"https://purl.imsglobal.org/spec/lti/claim/version"`
	DeploymentID text            `json:"https://purl.imsglobal.org/spec/lti/claim/deployment_id"`
	Data         json.RawMessage `json:"https://purl.imsglobal.org/spec/lti-dl/claim/data,omitempty"`
	Items        []contentItem   `json:"https://purl.imsglobal.org/spec/lti-dl/claim/content_items"`
}

// ColumnMaximum is what a new link's column must be out of, for an assignment that is worth some points.
func (l Launch) ColumnMaximum(points float64) float64 {
	if l.Product.Code == moodle && (points > moodleMaximum || points != math.Trunc(points)) {
		return moodleMaximum
	}
	return points
}

// AnswerWithLink gives the token that the browser is to post to the return address of a deep linking launch.
func (c *Client) AnswerWithLink(r Registration, key Key, launch Launch, link Link) (string, error) {
	item := contentItem{Type: resourceLinkItem, Title: link.Title, URL: link.URL, LineItem: link.Column}
	if link.AssignmentID != "" {
		item.Custom = &custom{text(link.AssignmentID)}
	}
	if slices.Contains(launch.DeepLinking.Targets, "window") {
		// The judge's pages may not be framed, so this saves students a click.
		item.Window = &window{TargetName: "_blank"}
	}
	return key.sign(deepLinkingClaims{
		Claims: c.claimsFor(r.ClientID, r.Issuer), Nonce: rand.Text(), Type: deepLinkingResponse, Version: version,
		DeploymentID: launch.DeploymentID, Data: launch.DeepLinking.Data, Items: []contentItem{item},
	})
}

// claimsFor starts a message of the tool's. It is dated back a little, since a platform refuses one from its future.
func (c *Client) claimsFor(clientID, audience string) jwt.Claims {
	const early = 10 * time.Second
	issued := c.now().Add(-early)
	return jwt.Claims{
		Issuer: clientID, Subject: clientID, Audience: jwt.Audience{audience}, ID: rand.Text(),
		IssuedAt: jwt.NewNumericDate(issued), Expiry: jwt.NewNumericDate(issued.Add(messageLifetime)),
	}
}
