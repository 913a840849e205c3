package web

import (
	"net/http"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/account"
	"judge/internal/service/oidc"
)

func init() {
	for _, route := range []string{"GET /signin/link/:secret", "POST /signin/link/:secret", "POST /oidc/start", "GET /oidc/callback"} {
		whoMay[route] = everyone
	}
	whoMay["POST /people/:person/disconnect"] = teaching
	// It only sets a cookie, and its page hands back what it carries.
	switches = append(switches, "/oidc/start")
	formCases["/signin/link/:secret"] = formCase{prepare: func(r *room) func() tab {
		return asStranger(r, "/signin/link/"+apptest.Must(r.Accounts.OperatorsLink(r.t.Context(), "teacher")))
	}}
	formCases["/people/:person/disconnect"] = formCase{prepare: func(r *room) func() tab {
		page := "/people/" + r.person("student")
		r.launched("student")
		return onPage(page, page+"/disconnect")(r)
	}, meanwhile: func(r *room, open func() tab) {
		open().submit().expect(r.t, http.StatusSeeOther)
		r.launched("student")
	}}
}

// launched gives someone who has come from a learning system to the account with a sign-in name.
func (r *room) launched(name string) visitor {
	person := account.Person{Provider: store.PlatformPrefix + "https://lms.example", Subject: "17", Detail: account.ByName, Value: name}
	return visitor{r.stranger.server, apptest.Account{Session: apptest.Must(r.Accounts.SignInPerson(r.t.Context(), person)).Session}}
}

func TestPasswordsCanBeSwitchedOff(t *testing.T) {
	t.Parallel()
	r := newCampusRoom(t)
	code := apptest.Must(r.Courses.Summary(t.Context(), access.Operator)).JoinCode
	invitation := apptest.Must(r.Courses.Invite(t.Context(), access.Operator, ""))[0].Secret
	r.Accounts.SwitchOffPasswords()

	const refusal = "Passwords are switched off"
	fields := []string{"code", code, "name", "teacher", "password", r.teacher.who.Password, "current", r.teacher.who.Password}
	for _, path := range []string{"/signin", "/join", "/join/signin", "/invitation/" + invitation} {
		r.stranger.post(path, fields...).expect(t, http.StatusUnprocessableEntity, refusal)
	}
	for _, path := range []string{"/account/password", "/invitations", "/people/" + r.kim + "/reset"} {
		r.teacher.post(path, fields...).expect(t, http.StatusUnprocessableEntity, refusal)
	}
	_, resetErr := r.Accounts.ResetPassword(t.Context(), access.Operator, "kim", false)
	_, addErr := r.Courses.AddUser(t.Context(), access.Operator, "new", store.Student)
	if resetErr == nil || addErr == nil {
		t.Errorf("resetting gives %v, and adding %v", resetErr, addErr)
	}

	for _, provider := range []*oidc.Provider{r.stranger.server.config.OIDC, nil} {
		r.stranger.server.config.OIDC = provider
		for _, path := range []string{"/signin", "/join?code=" + code, "/join/signin?code=" + code} {
			page := r.stranger.get(path).expect(t, http.StatusOK, map[bool]string{true: "in the learning system", false: `id="campus"`}[provider == nil])
			page.lacks(t, "assword")
		}
		for _, path := range []string{"/", "/people", "/people/new", "/people/" + r.kim} {
			r.teacher.get(path).expect(t, http.StatusOK).lacks(t, "assword", "/invitations", "/reset")
		}
		r.teacher.get("/account").expect(t, http.StatusOK, "does not work while").lacks(t, `type="password"`)
	}
}

func TestAJudgeWithOnlyALearningSystem(t *testing.T) {
	t.Parallel()
	r := newRoom(t)
	r.Accounts.SwitchOffPasswords()
	setup := r.stranger.open(t, "/setup/"+apptest.Must(r.Courses.SetupSecret(t.Context())))
	if setup.fields.Has("password") {
		t.Error("setting up asks for a password")
	}
	teacher := visitor{r.stranger.server, apptest.Account{Session: setup.with("name", "teacher").submit().expect(t, http.StatusSeeOther).session()}}
	teacher.get("/account").expect(t, http.StatusOK, "no other way to sign in")

	link := "/signin/link/" + apptest.Must(r.Accounts.OperatorsLink(t.Context(), "Teacher"))
	r.stranger.get(link).expect(t, http.StatusOK)
	teacher.who.Session = r.stranger.open(t, link).submit().expect(t, http.StatusSeeOther).session()
	teacher.get("/log").expect(t, http.StatusOK, "Made a sign-in link for teacher")
	r.stranger.post(link).expect(t, http.StatusUnprocessableEntity, "has been used")

	r.person("student")
	student := r.launched("student")
	form := student.formIn(t, student.get("/account").expect(t, http.StatusOK, "From the learning system at https://lms.example"), "/account/tokens")
	next := student.post("/signout").header.Get("Location")
	r.stranger.get(next).expect(t, http.StatusOK, "one click there")

	// What was typed waits for a launch in another tab.
	resume := student.formIn(t, form.with("label", "my laptop").submit().expect(t, http.StatusUnauthorized, "another tab"), "/account/tokens")
	resume.visitor = r.launched("student")
	if page := resume.submit().expect(t, http.StatusOK, `value="my laptop"`); strings.Contains(page.body, `id="new-token"`) {
		t.Error("the form was acted on")
	}
}
