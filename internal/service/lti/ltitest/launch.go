package ltitest

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// The names of the claims that are URLs. Claim is the prefix of LTI Core's, such as Claim + "roles".
const (
	Claim            = "https://purl.imsglobal.org/spec/lti/claim/"
	ClaimGrades      = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
	ClaimMembers     = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
	ClaimDeepLinking = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"
)

// Frame makes a launch open in the iframe #tool.
const Frame = "tool"

// Launch is a member's way into the tool. It can be used any number of times.
type Launch struct {
	In             string // Frame, or empty for the same window
	Method         string // of the login initiation; at first POST
	DeploymentID   string
	AcceptMultiple bool           // of a deep linking request
	Edit           func(*IDToken) // changes the token before it is signed; it may not call the platform

	course *Course
	link   *Link // nil in a deep linking request
	userID string
}

// DeepLinking asks the tool, as a member, for links to add to the course.
func (c *Course) DeepLinking(userID string) Launch {
	return Launch{Method: http.MethodPost, DeploymentID: c.p.DeploymentID, course: c, userID: userID}
}

// Launch follows the link as a member.
func (l *Link) Launch(userID string) Launch {
	launch := l.course.DeepLinking(userID)
	launch.link = l
	return launch
}

// PageURL is a course page that starts the launch each time that a browser opens it.
func (l Launch) PageURL() string {
	l.mustBePossible()
	return l.course.p.addPage(func() view {
		v := view{Title: l.course.Title, Form: new(l.login()), Target: l.In}
		if l.In == Frame {
			v.Frame = "about:blank"
		}
		return v
	})
}

// Login is the form that initiates the login at the tool. Its lti_message_hint works once, as Moodle's does.
func (l Launch) Login() Form {
	l.mustBePossible()
	defer l.course.p.lock()()
	return l.login()
}

// Authenticate logs in, and returns the form that would bring the ID token to the tool, for a test to change or replay.
func (l Launch) Authenticate(client *http.Client) Form {
	p := l.course.p
	p.t.Helper()
	page := l.Login().Submit(client)
	if page.Status != http.StatusOK || !strings.HasPrefix(page.URL.String(), p.AuthenticationURL) {
		p.t.Fatalf("the login led to no ID token, but to %d at %s:\n%s", page.Status, page.URL, page.Body)
	}
	return page.Form()
}

// Run does the whole launch as a browser would, and returns the page where it ends.
func (l Launch) Run(client *http.Client) Page {
	l.course.p.t.Helper()
	return l.Authenticate(client).Submit(client)
}

func (l Launch) mustBePossible() {
	p := l.course.p
	defer p.lock()()
	if p.tool == nil || l.course.indexOf(l.userID) < 0 {
		p.t.Fatalf("a launch needs a registered tool, and %q enrolled in %s", l.userID, l.course.ID)
	}
}

func (l Launch) login() Form {
	p := l.course.p
	hint := fmt.Sprintf(`{"launch": "%s+&="}`, rand.Text()) // Spoilt unless the tool escapes it.
	p.logins[hint] = l
	return Form{Method: l.Method, Action: p.tool.LoginURL, t: p.t, origin: p.url, framed: l.In == Frame, Fields: url.Values{
		"iss": {p.Issuer}, "client_id": {p.ClientID}, "lti_deployment_id": {l.DeploymentID},
		"login_hint": {"hint " + l.userID}, "lti_message_hint": {hint}, "target_link_uri": {l.target()},
	}}
}

func (l Launch) target() string {
	tool := l.course.p.tool
	if l.link == nil {
		return cmp.Or(tool.DeepLinkingURL, tool.TargetLinkURL)
	}
	return cmp.Or(l.link.URL, tool.TargetLinkURL)
}

func (p *Platform) authenticate(w http.ResponseWriter, r *http.Request) error {
	l, begun := p.logins[r.FormValue("lti_message_hint")]
	delete(p.logins, r.FormValue("lti_message_hint"))
	if !begun {
		return fmt.Errorf("lti_message_hint is missing, altered or used: %q", r.FormValue("lti_message_hint"))
	}
	rs := rules{
		{slices.Contains(p.tool.RedirectURLs, r.FormValue("redirect_uri")), fmt.Sprintf("redirect_uri %q is not registered", r.FormValue("redirect_uri"))},
		{r.FormValue("state") != "", "state is missing"},
		{p.useOnce("login", r.FormValue("nonce")), "nonce is missing or has been used"},
	}
	for name, want := range map[string]string{
		"scope": "openid", "response_type": "id_token", "response_mode": "form_post", "prompt": "none",
		"client_id": p.ClientID, "login_hint": "hint " + l.userID,
	} {
		rs = append(rs, rules{{slices.Equal(r.Form[name], []string{want}), fmt.Sprintf("%s is %q, not %q", name, r.Form[name], want)}}...)
	}
	if err := rs.check("invalid_request"); err != nil {
		return err
	}
	i := l.course.indexOf(l.userID)
	if i < 0 {
		return refuse(http.StatusForbidden, "access_denied", "the user has left the course")
	}
	token := IDToken{Algorithm: "RS256", Claims: l.claims(l.course.members[i].sharedWith(p.tool), r.FormValue("nonce"))}
	token.KeyID, token.Key = platformKey(p.lastKey)
	if l.Edit != nil {
		l.Edit(&token)
	}
	signed, err := token.sign()
	if err != nil {
		return violation(http.StatusInternalServerError, "server_error", "the test's own token cannot be signed: %v", err)
	}
	fields := url.Values{"id_token": {signed}, "state": {r.FormValue("state")}}
	return view{Title: "Launching", Form: &Form{Method: http.MethodPost, Action: r.FormValue("redirect_uri"), Fields: fields}}.write(w)
}

// object is a JSON object among an IDToken's claims, which a test can reach as a map[string]any.
type object = map[string]any

func (l Launch) claims(m Member, nonce string) object {
	c, p, now := l.course, l.course.p, time.Now()
	presentation := object{"document_target": "window"}
	if l.In == Frame {
		presentation["document_target"] = "iframe"
	}
	claims := object{
		"iss": p.Issuer, "aud": p.ClientID, "azp": p.ClientID, "sub": m.ID, "nonce": nonce,
		"iat": now.Unix(), "exp": now.Add(5 * time.Minute).Unix(),
		"name": m.Name, "given_name": m.GivenName, "family_name": m.FamilyName, "email": m.Email,
		Claim + "version": "1.3.0", Claim + "deployment_id": l.DeploymentID, Claim + "target_link_uri": l.target(),
		Claim + "roles": m.Roles, Claim + "custom": l.custom(), Claim + "launch_presentation": presentation,
		Claim + "context":       object{"id": c.ID, "label": c.Label, "title": c.Title},
		Claim + "tool_platform": object{"guid": "ltitest", "product_family_code": "ltitest"},
	}
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == "" })
	if m.SourcedID != "" {
		claims[Claim+"lis"] = object{"person_sourcedid": m.SourcedID}
	}
	if slices.Contains(p.tool.Scopes, ScopeMembers) {
		claims[ClaimMembers] = object{"context_memberships_url": c.url("members"), "service_versions": []string{"2.0"}}
	}
	scopes := slices.DeleteFunc(slices.Clone(p.tool.Scopes), func(s string) bool { return !strings.Contains(s, "/lti-ags/") })
	grades := object{"scope": scopes, "lineitems": c.url("lineitems" + lineItemQuery)}
	if len(scopes) > 0 {
		claims[ClaimGrades] = grades
	}
	if l.link != nil {
		claims[Claim+"message_type"] = resourceLinkRequest
		claims[Claim+"resource_link"] = object{"id": l.link.ID, "title": l.link.Title}
		if items := l.link.lineItems(); len(items) == 1 {
			grades["lineitem"] = items[0].ID
		}
		return claims
	}
	data := rand.Text()
	p.selections[data] = l
	claims[Claim+"message_type"] = deepLinkingRequest
	claims[ClaimDeepLinking] = object{
		"deep_link_return_url": p.url + "/deep-links?course=" + url.QueryEscape(c.ID), "data": data,
		"accept_types": []string{"ltiResourceLink"}, "accept_presentation_document_targets": []string{"iframe", "window"},
		"accept_multiple": l.AcceptMultiple, "accept_lineitem": true,
	}
	return claims
}

// custom joins the tool's parameters and the link's. A variable that has no value stays as it was written.
func (l Launch) custom() object {
	parameters, custom := []Custom{l.course.p.tool.Custom}, object{}
	if l.link != nil {
		parameters = append(parameters, l.link.Custom)
	}
	for _, set := range parameters {
		for name, value := range set {
			if value == "$Context.id.history" {
				value = cmp.Or(strings.Join(l.course.copiedFrom, ","), value)
			}
			custom[name] = value
		}
	}
	return custom
}
