package web

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/course"
	"judge/internal/service/lti/ltitest"
)

func setClaim(name string, value any) func(*ltitest.IDToken) {
	return func(token *ltitest.IDToken) {
		if token.Claims[name] = value; value == nil {
			delete(token.Claims, name)
		}
	}
}

func TestABadLaunchIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	r := connectedRoom(t)
	for name, c := range map[string]struct {
		edit  func(*ltitest.IDToken)
		cause string
	}{
		"expired":                {setClaim("exp", time.Now().Add(-2*time.Minute).Unix()), "not valid now"},
		"from the future":        {setClaim("iat", time.Now().Add(time.Hour).Unix()), "not valid now"},
		"with no end":            {setClaim("exp", nil), "lacks a valid exp"},
		"a stranger's key":       {func(token *ltitest.IDToken) { token.Key = ltitest.StrangersKey() }, "not signed with any"},
		"an unknown key":         {func(token *ltitest.IDToken) { token.KeyID = "other" }, "not signed with any"},
		"a shared secret":        {func(token *ltitest.IDToken) { token.Algorithm, token.Key = "HS256", make([]byte, 32) }, "not a token signed with RSA"},
		"unsigned":               {func(token *ltitest.IDToken) { token.Algorithm = "none" }, "not a token signed with RSA"},
		"another issuer":         {setClaim("iss", "https://other.example"), "comes from https://other.example"},
		"another audience":       {setClaim("aud", "other"), "addressed to another tool"},
		"a further audience":     {setClaim("aud", []string{r.lms.ClientID, "other"}), "addressed to another tool"},
		"no audience":            {setClaim("aud", nil), "addressed to another tool"},
		"another party":          {setClaim("azp", "other"), "addressed to another tool"},
		"another nonce":          {setClaim("nonce", "other"), "answers another sign-in"},
		"another deployment":     {setClaim(ltitest.Claim+"deployment_id", "<second>"), "“&lt;second&gt;” is not registered"},
		"another target":         {setClaim(ltitest.Claim+"target_link_uri", "https://other.example/"), "addressed to https://other.example/"},
		"another version":        {setClaim(ltitest.Claim+"version", "1.1"), "version “1.1”"},
		"another kind":           {setClaim(ltitest.Claim+"message_type", "LtiStartProctoring"), "kind “LtiStartProctoring”"},
		"anonymous":              {setClaim("sub", nil), "did not say who you are"},
		"outside a course":       {setClaim(ltitest.Claim+"context", nil), "only from within a course"},
		"with no link":           {setClaim(ltitest.Claim+"resource_link", nil), "lacks a valid resource_link"},
		"with no roles":          {setClaim(ltitest.Claim+"roles", nil), "lacks a valid roles"},
		"an observer":            {setClaim(ltitest.Claim+"roles", []string{ltitest.Mentor}), "does not list you"},
		"a campus administrator": {setClaim(ltitest.Claim+"roles", []string{ltitest.Administrator}), "does not list you"},
		"Moodle's guest": {func(token *ltitest.IDToken) {
			token.Claims[ltitest.Claim+"tool_platform"], token.Claims[ltitest.Claim+"ext"] = map[string]string{"product_family_code": "moodle"}, map[string]string{"user_username": "guest"}
		}, "did not say who you are"},
		"malformed": {setClaim(ltitest.Claim+"roles", 7), "cannot be read"},
	} {
		t.Run(name, func(t *testing.T) {
			launch, client := r.home.Launch("ann"), newClient()
			launch.Edit = c.edit
			page := launch.Run(client)
			reply{page.Status, page.Header, page.Body}.expect(t, http.StatusUnprocessableEntity, c.cause)
			if r.signedIn(client).SignedIn() {
				t.Error("it began a session")
			}
		})
	}
	r.expectPeople("teacher:instructor")

	login := r.home.Launch("ann").Login()
	login.Fields.Set("client_id", "other")
	r.expectPage(login.Submit(newClient()), http.StatusUnprocessableEntity, "is not registered with the judge", "client ID other")
	login.Fields.Set("iss", r.lms.Issuer+"/")
	r.expectPage(login.Submit(newClient()), http.StatusUnprocessableEntity, "another last slash")
	r.lms.RotateKey()
	r.lms.Break(ltitest.KeySet, ltitest.Fault{Status: http.StatusBadGateway, Times: 1})
	r.expectPage(r.home.Launch("ann").Run(newClient()), http.StatusUnprocessableEntity, "keys could not be fetched", "502")
}

func TestALaunchWorksOnceAndInItsOwnBrowser(t *testing.T) {
	t.Parallel()
	r := connectedRoom(t)
	own, victim := newClient(), newClient()
	form := r.home.Launch("ann").Authenticate(own)
	r.expectPage(form.Submit(victim), http.StatusUnprocessableEntity, "did not begin in this browser")
	r.expectPage(form.Submit(own), http.StatusOK, "Ann Lee")
	r.expectPage(form.Submit(own), http.StatusUnprocessableEntity, "has been used")
	fresh := r.home.Launch("ann").Authenticate(victim)
	fresh.Fields.Set("id_token", form.Fields.Get("id_token"))
	if r.expectPage(fresh.Submit(victim), http.StatusUnprocessableEntity, "answers another sign-in"); r.signedIn(victim).SignedIn() {
		t.Error("a replayed token began a session")
	}

	slow := r.home.Launch("ann").Authenticate(own)
	r.ahead.Store(int64(11 * time.Minute))
	r.expectPage(slow.Submit(own), http.StatusUnprocessableEntity, "is too old")
}

func TestAFrameWithNoCookiesGetsADoorThatOnlyThePlatformMayShow(t *testing.T) {
	t.Parallel()
	r := connectedRoom(t)
	launch := r.home.Launch("ann")
	launch.In = ltitest.Frame
	token := launch.Authenticate(http.DefaultClient)
	door := token.Submit(http.DefaultClient)
	r.expectPage(door, http.StatusOK, "as Ann Lee")
	if policy := door.Header.Get("Content-Security-Policy"); !strings.HasSuffix(policy, "; frame-ancestors "+r.lms.Issuer) || door.Header.Get("Set-Cookie") != "" {
		t.Errorf("the door has the policy %q and the cookie %q", policy, door.Header.Get("Set-Cookie"))
	}
	r.expectPage(token.Submit(http.DefaultClient), http.StatusUnprocessableEntity, "has been used")

	// The platform's form stands for any other site's.
	forged, victim := launch.Login(), newClient()
	forged.Action, forged.Fields = door.Form().Action, door.Form().Fields
	r.expectPage(forged.Submit(victim), http.StatusUnprocessableEntity, "did not begin in this browser")

	tab := newClient()
	inside := door.Form().Submit(tab)
	if r.expectPage(inside, http.StatusOK, "Ann Lee"); inside.Header.Get("X-Frame-Options") != "DENY" || !strings.Contains(inside.Header.Get("Content-Security-Policy"), "frame-ancestors 'none'") {
		t.Errorf("the judge's own page may be framed: %v", inside.Header)
	}
	r.expectPage(door.Form().Submit(tab), http.StatusOK, "Ann Lee")
	if r.expectPage(door.Form().Submit(victim), http.StatusUnprocessableEntity, "has been used"); r.signedIn(victim).SignedIn() {
		t.Error("the door's ticket began a second session")
	}
}

func TestKeysRotateOnBothSides(t *testing.T) {
	t.Parallel()
	r := connectedRoom(t)
	r.lms.RotateKey()
	r.lms.RetireOldKeys()
	r.enter(r.home, "ann")

	published := func() string { return r.stranger.get("/lti/keys.json").expect(t, http.StatusOK).body }
	before := published()
	if link := r.linkTo(""); link.Custom != nil || link.LineItem != nil {
		t.Errorf("a link to the whole course is %+v", link.Item)
	}
	r.form("/platforms", "/platforms/keys").submit().expect(t, http.StatusSeeOther)
	r.linkTo("")
	if after := published(); strings.Count(after, `"kid"`) != 3 || !strings.HasSuffix(after, strings.TrimPrefix(before, `{"keys":[`)) || strings.Contains(after, `"d"`) {
		t.Errorf("the keys were %s\nand are %s", before, after)
	}
	r.form("/platforms", "/platforms/keys").with("leaked", "on").submit().expect(t, http.StatusSeeOther)
	r.linkTo("")
	if _, id, _ := strings.Cut(before, `"kid"`); strings.Contains(published(), id[:30]) || len(r.course.Links()) != 4 {
		t.Errorf("after a leak there are %d links, and the keys %s", len(r.course.Links()), published())
	}
}

func TestLaunchesMakeTheCourseAndGiveRoles(t *testing.T) {
	t.Parallel()
	r := newLMSRoom(t, "")
	const teachesElsewhere = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"
	r.course.Enrol(staffMember("prof"), staffMember("ta", ltitest.TeachingAssistant), ltitest.Member{ID: "shy", Roles: []string{teachesElsewhere, ltitest.Learner}})
	r.expectPage(r.home.Launch("ann").Run(newClient()), http.StatusUnprocessableEntity, "has not been set up")
	r.expectPage(r.home.Launch("ta").Run(newClient()), http.StatusUnprocessableEntity, "has not been set up")
	for _, want := range []struct {
		id, name string
		role     store.Role
	}{{"prof", "Prof Lee", store.Instructor}, {"ta", "Ta Lee", store.Assistant}, {"ann", "Ann Lee", store.Student}, {"shy", "user-", store.Student}} {
		first, again := r.enter(r.home, want.id), r.enter(r.home, want.id)
		if first.Role != want.role || first.CourseID != 2 || !strings.HasPrefix(first.DisplayName(), want.name) || again.ID != first.ID {
			t.Errorf("%s came as %+v, and then as %+v", want.id, first.User, again.User)
		}
	}
	prof := r.enter(r.home, "prof")
	r.as(prof).get("/course/lms").expect(t, http.StatusOK, "Campus · Programming").lacks(t, "/platforms")
	r.as(prof).get("/platforms").expect(t, http.StatusForbidden)
	r.expectPeople("teacher:instructor")

	r.expectPage(r.course.DeepLinking("ann").Run(newClient()), http.StatusUnprocessableEntity, "Only the course’s staff")
	r.must(r.Courses.End(t.Context(), prof.Actor))
	r.enter(r.home, "ann")
	r.expectPage(r.home.Launch("bo").Run(newClient()), http.StatusUnprocessableEntity, "ended")
}

func TestSettingUpConnectsOnlyOnesOwn(t *testing.T) {
	t.Parallel()
	r := newLMSRoom(t, "")
	client := newClient()
	form := r.home.Launch("teacher").Run(client).Form("ticket")
	form.Fields.Set("connect", "1")
	r.expectPage(form.Submit(client), http.StatusUnprocessableEntity, "cannot be connected")
	form.Fields.Set("account", r.teacher.who.ID)
	r.expectPage(form.Submit(client), http.StatusUnprocessableEntity, "no longer signed in")

	client = r.clientOf(r.teacher.who)
	r.expectPage(r.home.Launch("teacher").Run(client).Form("ticket").Submit(client), http.StatusUnprocessableEntity, "current password")

	// A student's account is offered to an instructor, but not chosen for them.
	client = r.clientOf(r.User("dummy", store.Student))
	if chosen := r.home.Launch("teacher").Run(client).Form("ticket").Fields.Get("account"); chosen != "" {
		t.Errorf("the account %s is chosen", chosen)
	}
	if r.connect(); r.enter(r.home, "teacher").ID != r.teacher.who.ID {
		t.Error("the teacher did not get the account that they had")
	}
}

func TestALinkLeadsToItsAssignmentAlsoInACopiedCourse(t *testing.T) {
	t.Parallel()
	r := connectedRoom(t)
	key := r.assignedTask()
	link := r.linkTo(key.AssignmentID)
	if link.Title != "Lab 1" || link.LineItem.ScoreMaximum != 40 || link.Window.TargetName != "_blank" {
		t.Fatalf("the link is %+v, with %+v", link.Item, link.LineItem)
	}
	inMoodle := r.course.DeepLinking("teacher")
	inMoodle.Edit = setClaim(ltitest.Claim+"tool_platform", map[string]string{"product_family_code": "moodle"})
	large := r.homework()[len("/assignments/"):]
	homework := apptest.Must(r.Courses.Assignment(t.Context(), access.Operator, large))
	homework.Opens, homework.Problems[0].Points = r.Now(), 150
	apptest.Must(r.Courses.SaveAssignment(t.Context(), access.Operator, homework))
	if got := r.choose(inMoodle, large).LineItem.ScoreMaximum; got != 100 {
		t.Errorf("Moodle is offered a column out of %v", got)
	}
	r.must(r.Courses.DeleteAssignment(t.Context(), access.Operator, large))
	if got := link.Launch("ann").Run(newClient()).URL; got.Path != "/problems/"+key.ProblemID || got.Query().Get("assignment") != key.AssignmentID {
		t.Errorf("the link leads to %s", got)
	}

	// A new term moves the dates by as much as the first opening moves.
	assignment := apptest.Must(r.Courses.Assignment(t.Context(), access.Operator, key.AssignmentID))
	assignment.Opens = r.Now().AddDate(0, 0, -3)
	apptest.Must(r.Courses.SaveAssignment(t.Context(), access.Operator, assignment))
	term := apptest.Must(r.Courses.StartNextTerm(t.Context(), r.teacher.who.Actor, course.NextTerm{Details: course.Details{Name: "Autumn", TimeZone: "UTC"}, FirstDay: r.Now().AddDate(0, 0, -1).Format(time.DateOnly)}))
	copied := r.course.Copy("c2", "CS101", "Autumn")
	copied.Enrol(staffMember("teacher"), learner("cy"))
	link, client := copied.Links()[1], newClient()
	form := link.Launch("teacher").Run(client).Form("ticket")
	form.Fields.Set("connect", "2")
	form.Submit(client)
	status := apptest.Must(r.LTI.Status(t.Context(), access.OperatorIn(term)))
	if got := link.Launch("cy").Run(newClient()).URL.Query(); got.Get("assignment") != status.Assignments[0].ID || status.Assignments[0].Columns != 1 {
		t.Errorf("the copied link leads to %v, and the new course has %+v", got, status.Assignments)
	}
	r.must(r.Courses.DeleteAssignment(apptest.Agreeing(t), access.OperatorIn(term), status.Assignments[0].ID))
	r.expectPage(link.Launch("cy").Run(newClient()), http.StatusOK, "an assignment that this course does not have")
}

func TestDynamicRegistrationNeedsAnUnusedLink(t *testing.T) {
	t.Parallel()
	r, second := newLMSRoom(t, ""), ltitest.New(t)
	link := r.origin + registrationPath + apptest.Must(r.LTI.InvitePlatform(t.Context(), access.Operator, "email"))
	register := func(address string) ltitest.Page { return ltitest.Get(t, newClient(), address) }
	r.expectPage(register(link), http.StatusUnprocessableEntity, "Paste it")
	r.expectPage(register(second.RegistrationURL(link+"x")), http.StatusUnprocessableEntity, "has been used")
	elsewhere := strings.Replace(second.ConfigurationURL, "localhost", "127.0.0.1", 1)
	r.expectPage(register(link+"?openid_configuration="+url.QueryEscape(elsewhere)), http.StatusUnprocessableEntity, "names another site")
	second.Break(ltitest.Registration, ltitest.Fault{Status: http.StatusBadRequest, Body: "invalid_scope", Times: 1})
	r.expectPage(register(second.RegistrationURL(link)), http.StatusUnprocessableEntity, "invalid_scope")
	r.expectPage(register(second.RegistrationURL(link)), http.StatusOK, "is registered")
	r.expectPage(register(second.RegistrationURL(link)), http.StatusUnprocessableEntity, "has been used")

	platforms := apptest.Must(r.LTI.Installation(t.Context(), access.Operator)).Platforms
	if got := platforms[len(platforms)-1]; len(platforms) != 2 || got.ClientID != second.ClientID || got.MatchBy != "email" {
		t.Errorf("the platforms are %+v", platforms)
	}
}
