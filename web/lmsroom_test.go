package web

import (
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/lti"
	"judge/internal/service/lti/ltitest"
)

// lmsRoom is a room with a strict platform. Its course there has the teacher, and the students ann and bo.
type lmsRoom struct {
	*room
	lms    *ltitest.Platform
	course *ltitest.Course
	// home is a link to the whole course.
	home   *ltitest.Link
	origin string
	// ahead is how far the judge's clock runs before the platform's.
	ahead atomic.Int64
	// server answers at the origin, and can be replaced as by a restart.
	server atomic.Pointer[Server]
	// launchCookies are those that came with the last launch.
	launchCookies atomic.Pointer[string]
}

func learner(id string) ltitest.Member {
	return ltitest.Member{ID: id, Roles: []string{ltitest.Learner}, Name: strings.ToUpper(id[:1]) + id[1:] + " Lee", FamilyName: "Lee", Email: id + "@example.edu"}
}

func staffMember(id string, roles ...string) ltitest.Member {
	member := learner(id)
	member.Roles = append([]string{ltitest.Instructor}, roles...)
	return member
}

// newLMSRoom has the platform registered, and no course connected.
func newLMSRoom(t *testing.T, matchBy string) *lmsRoom {
	r := &lmsRoom{}
	r.room = newRoomWith(t, app.Config{Now: func() time.Time { return time.Now().Add(time.Duration(r.ahead.Load())) }}).withTeacher()
	return r.withPlatform(matchBy)
}

func (r *lmsRoom) withPlatform(matchBy string) *lmsRoom {
	r.server.Store(r.stranger.server)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path == lti.LaunchPath {
			r.launchCookies.Store(new(request.Header.Get("Cookie")))
		}
		r.server.Load().ServeHTTP(w, request)
	}))
	r.t.Cleanup(site.Close)
	r.origin, r.lms = site.URL, ltitest.New(r.t)
	r.lms.WholeSeconds = true
	r.GiveSigningKeys()
	r.Register(r.lms, lti.ToolAt(r.origin), matchBy)
	r.course = r.lms.AddCourse("c1", "CS101", "Programming")
	r.course.Enrol(staffMember("teacher"), learner("ann"), learner("bo"))
	r.home = r.course.AddLink(ltitest.Item{Title: "judge"})
	return r
}

// connectedRoom has the teacher's own account and first course tied to the platform.
func connectedRoom(t *testing.T) *lmsRoom { return newLMSRoom(t, "").connect() }

func (r *lmsRoom) connect() *lmsRoom {
	client := r.clientOf(r.teacher.who)
	form := r.home.Launch("teacher").Run(client).Form("ticket")
	form.Fields.Set("connect", "1")
	form.Fields.Set("current", r.teacher.who.Password)
	r.expectPage(form.Submit(client), http.StatusOK, "/gradebook")
	return r
}

// restart stops the judge, and starts another on its data.
func (r *lmsRoom) restart() {
	r.Stop()
	r.Judge = apptest.Start(r.t, app.Config{Dir: r.Dir, Now: r.Now})
	r.server.Store(apptest.Must(New(r.App, Config{})))
	r.teacher.server, r.stranger.server = r.server.Load(), r.server.Load()
}

func newClient() *http.Client { return &http.Client{Jar: apptest.Must(cookiejar.New(nil))} }

func (r *lmsRoom) clientOf(who apptest.Account) *http.Client {
	client := newClient()
	client.Jar.SetCookies(apptest.Must(url.Parse(r.origin)), []*http.Cookie{{Name: sessionCookie, Value: who.Session}})
	return client
}

// signedIn is zero if the client has no session.
func (r *lmsRoom) signedIn(client *http.Client) (who apptest.Account) {
	for _, cookie := range client.Jar.Cookies(apptest.Must(url.Parse(r.origin))) {
		if cookie.Name == sessionCookie {
			who.Session, who.Actor = cookie.Value, apptest.Must(r.Accounts.SessionActor(r.t.Context(), cookie.Value))
		}
	}
	return who
}

// enter launches in a new browser, and makes a new account if it is asked.
func (r *lmsRoom) enter(link *ltitest.Link, id string) apptest.Account {
	r.t.Helper()
	client := newClient()
	page := link.Launch(id).Run(client)
	if page.URL.Path == launchSetupPath {
		page = page.Form("ticket").Submit(client)
	}
	r.expectPage(page, http.StatusOK, "/signout")
	return r.signedIn(client)
}

func (r *lmsRoom) expectPage(page ltitest.Page, status int, parts ...string) {
	r.t.Helper()
	reply{page.Status, page.Header, page.Body}.expect(r.t, status, parts...)
}

// linkTo makes a link by deep linking, as the teacher.
func (r *lmsRoom) linkTo(assignmentID string) *ltitest.Link {
	r.t.Helper()
	return r.choose(r.course.DeepLinking("teacher"), assignmentID)
}

func (r *lmsRoom) choose(deepLinking ltitest.Launch, assignmentID string) *ltitest.Link {
	r.t.Helper()
	client := newClient()
	form := deepLinking.Run(client).Form("assignment")
	form.Fields.Set("assignment", assignmentID)
	form.Submit(client).Form("JWT").Submit(client)
	links := r.course.Links()
	return links[len(links)-1]
}

// work does what the server's couriers would by now.
func (r *lmsRoom) work() {
	r.t.Helper()
	r.must(r.LTI.RunOnce(r.t.Context()))
}

// workAfter first moves the judge's clock on.
func (r *lmsRoom) workAfter(wait time.Duration) {
	r.t.Helper()
	r.ahead.Add(int64(wait))
	r.work()
}

// expectScores takes all that the platform has accepted for a student, such as "20/40 cleared".
func (r *lmsRoom) expectScores(link *ltitest.Link, id, want string) {
	r.t.Helper()
	if got := scoresIn(link, id); got != want {
		r.t.Fatalf("the platform has had the scores %q of %s, want %q", got, id, want)
	}
}

func scoresIn(link *ltitest.Link, id string) string {
	var all []string
	for _, score := range link.Scores(id) {
		if all = append(all, "cleared"); score.Given != nil {
			all[len(all)-1] = fmt.Sprintf("%v/%v", *score.Given, score.Maximum)
		}
	}
	return strings.Join(all, " ")
}

// expectPeople takes the first course's, by sign-in name, such as "ann@example.edu:student teacher:instructor-inactive".
func (r *lmsRoom) expectPeople(want ...string) {
	r.t.Helper()
	var got []string
	for _, person := range apptest.Must(r.Courses.People(r.t.Context(), access.Operator)) {
		name, _, _ := strings.Cut(person.Name, "@")
		got = append(got, name+":"+string(person.Role)+map[bool]string{false: "-inactive"}[person.Active])
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		r.t.Fatalf("the course has %v, want %v", got, want)
	}
}

func (r *lmsRoom) changePerson(who apptest.Account, role store.Role, active bool) {
	who.Role, who.Active = role, active
	apptest.Must(r.Courses.SavePerson(apptest.Agreeing(r.t), access.Operator, who.User))
}
