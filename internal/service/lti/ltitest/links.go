package ltitest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
)

// Custom is a set of custom parameters.
type Custom map[string]string

// UnmarshalJSON refuses null, which LTI forbids and encoding/json would let pass.
func (c *Custom) UnmarshalJSON(data []byte) error {
	var values map[string]*string
	if err := json.Unmarshal(data, &values); err != nil || values == nil {
		return fmt.Errorf("the custom parameters %s are not an object of strings", data)
	}
	*c = Custom{}
	for name, value := range values {
		if value == nil {
			return fmt.Errorf("the custom parameter %s is null", name)
		}
		(*c)[name] = *value
	}
	return nil
}

// Item is a content item of a deep linking response.
type Item struct {
	Type     string    `json:"type"`
	Title    string    `json:"title"`
	URL      string    `json:"url"` // if empty, the tool's TargetLinkURL
	Custom   Custom    `json:"custom"`
	LineItem *LineItem `json:"lineItem"`
	Window   struct {
		TargetName string `json:"targetName"`
	} `json:"window"`
}

// Link is a resource link in a course.
type Link struct {
	ID string
	Item
	course *Course
}

// AddLink places a link without asking the tool, as an instructor who types its URL does.
func (c *Course) AddLink(item Item) *Link {
	defer c.p.lock()()
	return c.addLink(item)
}

func (c *Course) addLink(item Item) *Link {
	link := &Link{ID: c.p.newID("link"), Item: item, course: c}
	c.links = append(c.links, link)
	if item.LineItem != nil {
		lineItem := *item.LineItem
		lineItem.Label, lineItem.ResourceLinkID = cmp.Or(lineItem.Label, item.Title), link.ID
		c.addLineItem(lineItem)
	}
	return link
}

// Links returns the course's links, oldest first.
func (c *Course) Links() []*Link {
	defer c.p.lock()()
	return slices.Clone(c.links)
}

func (p *Platform) returnFromDeepLinking(w http.ResponseWriter, r *http.Request) error {
	var response struct {
		Nonce        string `json:"nonce"`
		Type         string `json:"https://purl.imsglobal.org/spec/lti/claim/message_type"`
		Version      string `json:"https://purl.imsglobal.org/spec/lti/claim/version"`
		DeploymentID string `json:"https://purl.imsglobal.org/spec/lti/claim/deployment_id"`
		Data         string `json:"https://purl.imsglobal.org/spec/lti-dl/claim/data"`
		Items        []Item `json:"https://purl.imsglobal.org/spec/lti-dl/claim/content_items"`
	}
	if _, err := p.verify(r.PostFormValue("JWT"), p.Issuer, &response); err != nil {
		return fmt.Errorf("the field JWT: %w", err)
	}
	request, asked := p.selections[response.Data]
	rs := rules{
		{asked, fmt.Sprintf("the data claim is %q, which no deep linking request had", response.Data)},
		{asked && r.URL.Query().Get("course") == request.course.ID, "the return URL has lost its query"},
		{response.Type == "LtiDeepLinkingResponse", "message_type is not LtiDeepLinkingResponse"},
		{response.Version == "1.3.0", "version is not 1.3.0"},
		{response.DeploymentID == request.DeploymentID, "deployment_id is not the request's"},
		{p.useOnce("response", response.Nonce), "nonce is missing or has been used"},
		{len(response.Items) <= 1 || request.AcceptMultiple, "there are several items, but accept_multiple was false"},
	}
	for _, item := range response.Items {
		rs = append(rs, rules{
			{item.Type == "ltiResourceLink", fmt.Sprintf("the type %q is not among accept_types", item.Type)},
			{item.URL == "" || hostOf(item.URL) == hostOf(p.tool.TargetLinkURL), fmt.Sprintf("the url %q is not on the tool's domain", item.URL)},
			{item.LineItem == nil || item.LineItem.ScoreMaximum > 0, "lineItem.scoreMaximum is not above 0"},
		}...)
	}
	if err := rs.check("invalid_request"); err != nil {
		return err
	}
	for _, item := range response.Items {
		request.course.addLink(item)
	}
	return view{Title: fmt.Sprintf("Links added: %d", len(response.Items))}.write(w)
}
