package web

import (
	"maps"
	"net/http"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/lti/ltitest"
)

// somePlatform is registered and never called.
func somePlatform(t *testing.T, judge *apptest.Judge, name string) string {
	const site = "https://lms.example"
	if err := judge.LTI.SavePlatform(t.Context(), access.Operator, store.Platform{Name: name, Issuer: site, ClientID: name, LoginURL: site, TokenURL: site, KeysURL: site}); err != nil {
		t.Fatal(err)
	}
	all := apptest.Must(judge.LTI.Installation(t.Context(), access.Operator)).Platforms
	return all[len(all)-1].ID
}

func onPlatformPage(action string) func(*room) func() tab {
	return func(r *room) func() tab {
		page := "/platforms/" + somePlatform(r.t, r.Judge, "Canvas")
		return onPage(page, page+action)(r)
	}
}

func onLMSPage(action string, prepare func(gradedRoom)) func(*room) func() tab {
	return func(r *room) func() tab {
		prepare(newGradedRoom((&lmsRoom{room: r}).withPlatform("").connect(), (*room).assignedTask))
		return onPage("/course/lms", "/course/lms/"+action)(r)
	}
}

func init() {
	for _, route := range []string{
		"GET /lti/keys.json", "GET /lti/canvas.json", "GET /lti/register/:secret", "GET /lti/login", "POST /lti/login", "GET /lti/launch", "POST /lti/launch",
		"POST /lti/open", "POST /lti/choose", "GET /lti/setup", "POST /lti/setup",
	} {
		whoMay[route] = everyone
	}
	for _, route := range []string{
		"POST /course/lms/sync", "POST /course/lms/send", "POST /course/lms/columns", "POST /course/lms/disconnect", "GET /platforms", "POST /platforms/invite",
		"POST /platforms/keys", "GET /platforms/new", "POST /platforms/new", "GET /platforms/:platform", "POST /platforms/:platform", "POST /platforms/:platform/delete",
	} {
		whoMay[route] = teaching
	}
	whoMay["GET /course/lms"] = allStaff
	morePaths = append(morePaths, func(t *testing.T, judge *apptest.Judge, _ map[string]apptest.Account) []string {
		judge.GiveSigningKeys()
		return []string{":platform/delete", somePlatform(t, judge, "A") + "/delete", ":platform", somePlatform(t, judge, "B")}
	})

	const site = "https://moodle.example"
	renamed := func(r *room, _ func() tab) {
		r.save("/platforms/"+apptest.Must(r.LTI.Installation(r.t.Context(), access.Operator)).Platforms[0].ID, "name", "Renamed")
	}
	maps.Copy(formCases, map[string]formCase{
		"/platforms/invite": {prepare: onPage("/platforms", "/platforms/invite")},
		"/platforms/keys": {prepare: func(r *room) func() tab {
			r.GiveSigningKeys()
			return onPage("/platforms", "/platforms/keys")(r)
		}},
		"/platforms/new": {
			prepare: onPage("/platforms/new", "/platforms/new"),
			typed:   []string{"issuer", site, "client", "7", "login", site + "/auth", "token", site + "/token", "keys", site + "/certs", "deployments", "1, 2"},
		},
		"/platforms/:platform":        {prepare: onPlatformPage(""), typed: []string{"name", "Our Canvas"}, meanwhile: renamed},
		"/platforms/:platform/delete": {prepare: onPlatformPage("/delete"), meanwhile: renamed},
		"/course/lms/sync":            {prepare: onLMSPage("sync", func(g gradedRoom) { g.course.Enrol(learner("cy")) })},
		"/course/lms/disconnect":      {prepare: onLMSPage("disconnect", func(gradedRoom) {}), meanwhile: renamed},
		"/course/lms/send": {chosen: []string{"again", "1"}, prepare: onLMSPage("send", func(g gradedRoom) {
			g.override(g.ann, new(1.0))
			g.work()
		})},
		"/course/lms/columns": {prepare: func(r *room) func() tab {
			var id string
			open := onLMSPage("columns", func(gradedRoom) { id = r.homework()[len("/assignments/"):] })(r)
			form := open().with("assignment", id)
			return func() tab { return form }
		}},
		launchSetupPath: {typed: []string{"course", "Algorithms"}, prepare: func(r *room) func() tab {
			lms := (&lmsRoom{room: r}).withPlatform("")
			launch := lms.home.Launch("teacher")
			launch.In = ltitest.Frame
			ticket := launch.Run(newClient()).Form().Fields.Get("ticket")
			return func() tab {
				request := apptest.Must(http.NewRequest(http.MethodGet, launchSetupPath, nil))
				request.AddCookie(&http.Cookie{Name: ticketCookie, Value: ticket})
				return r.stranger.formIn(r.t, r.stranger.do(request), launchSetupPath)
			}
		}},
	})
}
