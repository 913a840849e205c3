package ltitest

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"judge/internal/base/testenv"
)

func TestAViolationFailsTheTest(t *testing.T) {
	spy := &spy{TB: t}
	Get(t, http.DefaultClient, New(spy).Issuer+"/nowhere")
	spy.cleanup()
	if !strings.Contains(spy.failure, "GET /nowhere") {
		t.Errorf("the test failed with %q", spy.failure)
	}
}

type spy struct {
	testing.TB
	cleanup func()
	failure string
}

func (s *spy) Cleanup(f func())                  { s.cleanup = f }
func (s *spy) Errorf(format string, args ...any) { s.failure += fmt.Sprintf(format, args...) }

func TestDynamicRegistration(t *testing.T) {
	x := newTool(t)
	start := testenv.Must(url.Parse(x.RegistrationURL(x.origin + "/register?code=1"))).Query()
	var configuration struct {
		Endpoint string `json:"registration_endpoint"`
	}
	x.send(http.MethodGet, start.Get("openid_configuration"), "", "", "").decode(&configuration)
	lti := object{"domain": hostOf(x.origin), "target_link_uri": x.origin + "/launch", "claims": []string{"sub"},
		"messages": []message{{Type: deepLinkingRequest, TargetLinkURI: x.origin + "/choose"}}}
	register := func(token string, changes object) answer {
		return x.send(http.MethodPost, configuration.Endpoint, token, "application/json", asJSON(with(object{
			"application_type": "web", "grant_types": []string{"implicit", "client_credentials"}, "response_types": []string{"id_token"},
			"token_endpoint_auth_method": "private_key_jwt", "client_name": "Tool", "initiate_login_uri": x.origin + "/login",
			"redirect_uris": []string{x.origin + "/launch"}, "jwks_uri": x.origin + "/keys", "scope": ScopeScores, toolConfiguration: lti,
		}, changes)))
	}
	token := start.Get("registration_token")
	for cause, changes := range map[string]object{
		"grant_types": {"grant_types": []string{"implicit"}}, "scope": {"scope": "admin"}, "HTTPS": {"jwks_uri": "/keys"},
		"domain": {toolConfiguration: with(lti, object{"domain": x.origin})},
		"null":   {toolConfiguration: with(lti, object{"custom_parameters": object{"a": nil}})},
	} {
		register(token, changes).want(400, cause)
	}
	register("", nil).want(401, "registration token")
	if body := string(register(token, nil).want(201, "").body); !strings.Contains(body, x.ClientID) {
		t.Errorf("no client id in %s", body)
	}
	register(token, nil).want(401, "")
	claims := testenv.Must(x.launch(x.course.DeepLinking("s")))
	if claims["name"] != nil || claims[ClaimMembers] != nil || claims[Claim+"target_link_uri"] != x.origin+"/choose" {
		t.Errorf("the launch does not follow the registration: %v", claims)
	}
}

func TestLaunchesAndKeys(t *testing.T) {
	x := newTool(t)
	launch := x.link.Launch("s")
	launch.Method = http.MethodGet
	x.RotateKey()
	claims := testenv.Must(x.launch(launch))
	if claims["name"] != "김민준" || claims[ClaimGrades].(object)["lineitem"] != x.course.LineItems()[0].ID {
		t.Errorf("got %v", claims)
	}
	launch.Edit = func(token *IDToken) { token.KeyID, token.Key = platformKey(0) }
	if _, err := x.launch(launch); err != nil {
		t.Errorf("the old key is not published: %v", err)
	}
	x.RetireOldKeys()
	for name, edit := range map[string]func(*IDToken){
		"retired": launch.Edit, "stranger's": func(token *IDToken) { token.Key = StrangersKey() },
		"unsigned": func(token *IDToken) { token.Algorithm = "none" },
		"HS256":    func(token *IDToken) { token.Algorithm, token.Key = "HS256", make([]byte, 32) },
	} {
		launch.Edit = edit
		if _, err := x.launch(launch); err == nil {
			t.Errorf("the %s token verifies", name)
		}
	}
	for name := range x.authentication(nil) {
		query := x.authentication(launch.Login().Fields)
		query.Del(name)
		x.send(http.MethodGet, x.AuthenticationURL+"?"+query.Encode(), "", "", "").want(400, name)
	}
	login := Get(t, http.DefaultClient, x.link.Launch("s").PageURL()).Form("lti_message_hint")
	for _, want := range []int{200, 400} {
		if page := login.Submit(http.DefaultClient); page.Status != want || len(x.TakeViolations()) != want/400 {
			t.Errorf("a login, sent twice, got %d %s, want %d", page.Status, page.Body, want)
		}
	}
}

func TestDeepLinkingAndCopying(t *testing.T) {
	x := newTool(t)
	settings := testenv.Must(x.launch(x.course.DeepLinking("t")))[ClaimDeepLinking].(object)
	const data, items = "https://purl.imsglobal.org/spec/lti-dl/claim/data", "https://purl.imsglobal.org/spec/lti-dl/claim/content_items"
	item := object{"type": "ltiResourceLink", "title": "Week 2", "custom": object{"week": "2"}, "lineItem": object{"scoreMaximum": 5}}
	respond := func(nonce string, changes object) answer {
		return x.send(http.MethodPost, settings["deep_link_return_url"].(string), "", formType, "JWT="+x.sign(object{
			"aud": x.Issuer, "nonce": nonce, Claim + "message_type": "LtiDeepLinkingResponse", Claim + "version": "1.3.0",
			Claim + "deployment_id": x.DeploymentID, data: settings["data"], items: []object{item},
		}, changes))
	}
	for cause, changes := range map[string]object{
		"data": {data: nil}, "aud": {"aud": x.TokenURL}, "deployment_id": {Claim + "deployment_id": "other"}, "nonce": {"nonce": nil},
		"accept_multiple": {items: []object{item, item}}, "accept_types": {items: []object{{"type": "file"}}},
		"scoreMaximum": {items: []object{with(item, object{"lineItem": object{}})}},
		"strings":      {items: []object{with(item, object{"custom": object{"week": 2}})}},
	} {
		respond(cause, changes).want(400, cause)
	}
	respond("once", nil).want(200, "")
	respond("once", nil).want(400, "nonce")
	next := x.course.Copy("c2", "CS101", "Next term")
	next.Enrol(Member{ID: "t", Roles: []string{Instructor}})
	custom := asJSON(testenv.Must(x.launch(next.Links()[1].Launch("t")))[Claim+"custom"])
	if columns := next.LineItems(); custom != `{"history":"c1","week":"2"}` || len(columns) != 2 || columns[1].Label != "Week 2" {
		t.Errorf("the copy has %s and %v", custom, columns)
	}
}

func TestTokens(t *testing.T) {
	x := newTool(t)
	for cause, changes := range map[string]object{
		"iss": {"iss": x.origin}, "sub": {"sub": nil}, "aud": {"aud": x.Issuer}, "exp": {"exp": 1}, "iat": {"iat": 1 << 40}, "jti": {"jti": nil},
	} {
		x.askForToken(ScopeScores, changes).want(400, cause)
	}
	x.askForToken(ScopeScores, object{"jti": "once"}).want(200, "")
	x.askForToken(ScopeScores, object{"jti": "once"}).want(400, "jti")
	x.askForToken("admin", nil).want(400, "")
	x.postScore("made-up", nil).want(401, "bearer")
	x.postScore(x.token(ScopeMembers), nil).want(403, ScopeScores)
	token := x.token(ScopeScores)
	x.RevokeTokens()
	x.postScore(token, nil).want(401, "")
}

func TestMembersComeInPages(t *testing.T) {
	x := newTool(t)
	const mediaType = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
	token, got := x.token(ScopeMembers), ""
	for next := []string{"", x.course.url("members")}; next != nil; got += "|" {
		var page struct{ Members []Member }
		a := x.send(http.MethodGet, next[1], token, mediaType, "").want(200, "")
		a.decode(&page)
		for _, m := range page.Members {
			got += m.ID + " "
		}
		next = regexp.MustCompile(`<([^>]*)>; rel="next"`).FindStringSubmatch(a.header.Get("Link"))
	}
	if got != "t s |away |" {
		t.Errorf("the pages are %q", got)
	}
	x.send(http.MethodGet, x.course.url("members"), token, "application/json", "").want(406, "Accept")
}

func TestLineItems(t *testing.T) {
	x := newTool(t)
	token, all := x.token(ScopeLineItems), x.course.url("lineitems"+lineItemQuery)
	x.send(http.MethodPost, all, token, lineItemType, `{"label":" ","scoreMaximum":1}`).want(400, "label")
	x.send(http.MethodPost, all, token, "application/json", `{}`).want(415, "Content-Type")
	x.send(http.MethodPost, all, token, lineItemType, `{"label":"A","scoreMaximum":1,"resourceLinkId":"x"}`).want(404, "resourceLinkId")
	x.send(http.MethodGet, all+"?tag=a", token, "", "").want(400, "type_id")
	var made LineItem
	x.send(http.MethodPost, all, token, lineItemType, `{"label":"A","scoreMaximum":1}`).want(201, "").decode(&made)
	x.send(http.MethodPut, made.ID, token, lineItemType, `{"label":"B","scoreMaximum":2,"tag":"b"}`).want(200, "")
	var found []LineItem
	x.send(http.MethodGet, all+"&tag=b", token, "application/vnd.ims.lis.v2.lineitemcontainer+json", "").want(200, "").decode(&found)
	if len(found) != 1 || found[0].ID != made.ID || found[0].Label != "B" {
		t.Errorf("found %v", found)
	}
	x.course.DeleteLineItem(made.ID)
	x.send(http.MethodGet, made.ID, token, lineItemType, "").want(404, "")
}

func TestScores(t *testing.T) {
	x := newTool(t)
	x.WholeSeconds = true
	token := x.token(ScopeScores)
	for cause, changes := range map[string]object{
		"fraction": {"timestamp": "2026-01-01T00:00:01Z"}, "scoreMaximum": {"scoreMaximum": nil}, "negative": {"scoreGiven": -1},
		"gradingProgress": {"gradingProgress": "Graded"}, "userID": {"userID": "s"}, "submittedAt": {"submission": object{"submittedAt": 1}},
	} {
		x.postScore(token, changes).want(400, cause)
	}
	for _, user := range []string{"t", "away", "nobody"} {
		x.postScore(token, object{"userId": user}).want(422, "")
	}
	x.postScore(token, nil).want(204, "")
	x.postScore(token, nil).want(409, "")
	x.postScore(token, object{"scoreGiven": 8}).want(409, "not after")
	x.postScore(token, object{"timestamp": "2026-01-01T00:00:02.000Z"}).want(409, "")
	x.postScore(token, object{"timestamp": "2100-01-01T00:00:00.000Z", "scoreGiven": nil}).want(204, "")
	x.postScore(token, object{"timestamp": "2100-01-01T00:00:00.500Z"}).want(409, "")
	if scores := x.link.Scores("s"); len(scores) != 2 || *scores[0].Given != 7 || scores[1].Given != nil {
		t.Errorf("accepted %v", scores)
	}
}

func TestFaults(t *testing.T) {
	x := newTool(t)
	token := x.token(ScopeScores)
	x.Break(KeySet, Fault{Status: 429, RetryAfter: 3, After: 1, Times: 2})
	for _, status := range []int{200, 429, 429, 200} {
		if a := x.send(http.MethodGet, x.KeySetURL, "", "", "").want(status, ""); status == 429 && a.header.Get("Retry-After") != "3" {
			t.Errorf("no Retry-After in %v", a.header)
		}
	}
	for accepted, fault := range []Fault{{}, {Accept: true}} {
		x.Break(Scores, fault)
		x.postScore(token, nil).want(0, "")
		if got := len(x.link.Scores("s")); got != accepted {
			t.Errorf("%+v accepted %d scores", fault, got)
		}
	}
	answers := make(chan answer, 2)
	post := func() { answers <- x.postScore(token, object{"timestamp": "2026-01-01T00:00:02.000Z"}) }
	arrived, release := x.Hang(Scores)
	go post()
	<-arrived
	if got := len(x.link.Scores("s")); got != 1 || x.Requests(Scores) != 3 {
		t.Errorf("while hanging, %d scores from %d requests", got, x.Requests(Scores))
	}
	release()
	(<-answers).want(204, "")
	x.Mend(Scores)
	x.postScore(token, object{"userId": "t"}).want(422, "")
	arrived, _ = x.Hang(Scores) // The test must end all the same.
	go post()
	<-arrived
}
