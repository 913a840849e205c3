package app_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"

	"judge/internal/core/store"
)

func init() {
	moreUseCases = append(moreUseCases, (*twoCourses).ltiUseCases)
	for _, method := range []string{"Visit", "Admit", "SignIn", "SetupChoices", "SetUp", "LinkChoices", "MakeLink"} {
		withoutActor["LTI."+method] = "the ticket of a checked launch is the credential"
	}
	withoutActor["LTI.BeginLogin"] = "it only sends the browser to the platform"
	withoutActor["LTI.Launch"] = "the platform's signature is the credential"
	withoutActor["LTI.Register"] = "the registration's secret is the credential"
	withoutActor["LTI.PublicKeys"] = "they are public"
	withoutActor["LTI.Run"] = "the server keeps the connected courses in step"
	withoutActor["LTI.RunOnce"] = "it is one turn of Run"
}

// connectBoth ties each course to a platform that agrees to everything.
func (c *twoCourses) connectBoth(platformID string) {
	var site *httptest.Server
	site = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := "[]"
		if r.Method == http.MethodPost {
			answer = `{"access_token": "any", "id": "` + site.URL + `/column"}`
		}
		_, _ = io.WriteString(w, answer)
	}))
	c.t.Cleanup(site.Close)
	c.GiveSigningKeys()
	for id, title := range map[int64]string{store.FirstCourse: ofStaff, c.secondCourse: ofSecond} {
		c.arrange(c.t, id, func(q store.CourseQueries) error {
			return errors.Join(q.SavePlatform(store.Platform{ID: platformID, Name: "Campus", TokenURL: site.URL}), q.SaveConnection(store.Connection{
				Context: store.Context{PlatformID: platformID, ContextID: title}, Title: title, SyncAt: c.Now(), Pause: store.Pause{Count: 1},
				LineItemsURL: site.URL, Scopes: []string{"https://purl.imsglobal.org/spec/lti-ags/scope/lineitem"},
			}))
		})
	}
}

func (c *twoCourses) ltiUseCases() []useCase {
	const platformID = "campus"
	// The test that only lists the use cases has no judge.
	if c.Judge != nil {
		c.connectBoth(platformID)
	}
	return []useCase{
		{name: "LTI.Status", allowed: staff, about: ownCourse, call: func(r request) (any, error) { return r.LTI.Status(r.ctx, r.actor) }},
		{name: "LTI.Sync", allowed: instructors, about: ownCourse, call: func(r request) (any, error) { return nil, r.LTI.Sync(r.ctx, r.actor) }},
		{name: "LTI.SendNow", allowed: instructors, about: ownCourse, call: func(r request) (any, error) { return nil, r.LTI.SendNow(r.ctx, r.actor, true) }},
		{name: "LTI.Disconnect", allowed: instructors, about: ownCourse, call: func(r request) (any, error) { return nil, r.LTI.Disconnect(r.ctx, r.actor) }},
		{name: "LTI.AddColumn", allowed: instructors, about: firstCourse, refusalID: "lms.assignment-gone", call: func(r request) (any, error) {
			return nil, r.LTI.AddColumn(r.ctx, r.actor, c.assignment)
		}},
		{name: "LTI.Installation", allowed: onlyAdministrator, call: func(r request) (any, error) { return r.LTI.Installation(r.ctx, r.actor) }},
		{name: "LTI.InvitePlatform", allowed: onlyAdministrator, call: func(r request) (any, error) { return r.LTI.InvitePlatform(r.ctx, r.actor, "") }},
		{name: "LTI.RotateKeys", allowed: onlyAdministrator, call: func(r request) (any, error) { return nil, r.LTI.RotateKeys(r.ctx, r.actor, false) }},
		{name: "LTI.DeletePlatform", allowed: onlyAdministrator, call: func(r request) (any, error) { return nil, r.LTI.DeletePlatform(r.ctx, r.actor, platformID) }},
		{name: "LTI.SavePlatform", allowed: onlyAdministrator, call: func(r request) (any, error) {
			return nil, r.LTI.SavePlatform(r.ctx, r.actor, store.Platform{ID: platformID})
		}},
	}
}
