package web

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/core/store"
	"judge/internal/service/contest"
)

func (v visitor) announce(t *testing.T, path, section, text string) {
	t.Helper()
	v.post(path, "section", section, "text", text).expect(t, http.StatusSeeOther)
}

func (v visitor) pollFrom(t *testing.T, version string) (news bulletinNews) {
	t.Helper()
	if err := json.Unmarshal([]byte(v.get(bulletinPath+"?version="+version).expect(t, http.StatusOK).body), &news); err != nil {
		t.Fatal(err)
	}
	return news
}

func TestAnExamsAnnouncementsReachOnlyThoseWhoSitIt(t *testing.T) {
	t.Parallel()
	r, _ := startContest(t, store.Exam{Minutes: 60}, 1)
	teacher, proctor := r.member("Teacher", store.Instructor, ""), r.member("Proctor", store.Assistant, "")
	morning, evening, later := r.sitter("Ann", "am", 0), r.sitter("Bo", "pm", 5), r.member("Cy", store.Student, "am")
	r.goToMinute(10)
	proctor.announce(t, finalAnnouncements, "", "<script>N can be 0")
	proctor.post("/api/v1"+finalAnnouncements, "section", "Morning", "text", "Use the left door").expect(t, http.StatusCreated, `"id":2`)

	for _, path := range []string{"/", "/account", "/problems/p0", bulletinPath, finalAnnouncements, "/api/v1" + finalAnnouncements, "/api/v1/announcements"} {
		morning.get(path).expect(t, http.StatusOK, "N can be 0", "left door").lacks(t, "<script>N", "Proctor")
		evening.get(path).expect(t, http.StatusOK, "N can be 0").lacks(t, "left door")
		later.get(path).lacks(t, "N can be 0", "left door")
	}
	teacher.get(finalAnnouncements).expect(t, http.StatusOK, "Proctor", "Only Morning")

	news := evening.pollFrom(t, "")
	if same := evening.pollFrom(t, news.Version); same.HTML != nil || same.Now != r.minute(10).UnixMilli() || same.Ends != r.minute(65).UnixMilli() {
		t.Errorf("a poll with no news gave %+v", same)
	}
	if waiting := later.pollFrom(t, ""); waiting.Ends != 0 {
		t.Errorf("a student who has not started has an end: %+v", waiting)
	}
	proctor.post(finalAnnouncements+"/1/withdraw").expect(t, http.StatusSeeOther)
	if after := evening.pollFrom(t, news.Version); after.HTML == nil || *after.HTML != "" {
		t.Errorf("a poll after the only announcement was withdrawn gave %+v", after)
	}
	teacher.get("/log").expect(t, http.StatusOK, "Announced to Morning for “Final”: Use the left door", "Withdrew an announcement for “Final”: &lt;script&gt;N can be 0")

	r.goToMinute(180)
	later.get(finalAnnouncements).expect(t, http.StatusOK, "left door")
	morning.get("/").expect(t, http.StatusOK).lacks(t, "left door", "bulletin.js")
}

func TestAnAssignmentsAnnouncementsShowWhileItIsOpen(t *testing.T) {
	t.Parallel()
	r, _ := startContest(t, store.Exam{Minutes: 60}, 1)
	homework := store.Assignment{ID: "homework", Title: "Homework", Problems: []store.AssignedProblem{{ProblemID: "expansion"}}}
	homework.Opens, homework.Due, homework.Closes = r.minute(-60), r.minute(200), r.minute(200)
	r.arrange(func(q store.CourseQueries) error { return q.SaveAssignment(homework) })
	const page = "/assignments/homework/announcements"
	teacher, student := r.member("Teacher", store.Instructor, ""), r.member("Ann", store.Student, "")
	teacher.announce(t, page, "", "Think of a queue")
	expectOn := func(when string, shown map[string]bool) {
		t.Helper()
		for path, want := range shown {
			if got := strings.Contains(student.get(path).body, "Think of a queue"); got != want {
				t.Errorf("%s, %s shows the announcement: %t", when, path, got)
			}
		}
	}
	r.goToMinute(-61)
	expectOn("before the opening", map[string]bool{"/": false, page: false})
	r.goToMinute(-1)
	expectOn("while it is open", map[string]bool{"/": true, builtIn: true, page: true, "/account": false, bulletinPath + "?problem=expansion": true, bulletinPath + "?start": true})
	student.get("/").lacks(t, "data-poll")
	r.arrange(func(q store.CourseQueries) error {
		return q.SaveSitting(store.Sitting{AssignmentID: "final", UserID: student.who.ID, Started: r.minute(0)})
	})
	r.goToMinute(1)
	expectOn("during an exam", map[string]bool{"/": false, page: false, "/api/v1" + page: false, bulletinPath + "?start": false})
	r.goToMinute(201)
	expectOn("after it has closed", map[string]bool{"/": false, builtIn: false, page: true})
}

func TestAnAnnouncementsLimits(t *testing.T) {
	t.Parallel()
	r, _ := startContest(t, store.Exam{}, 1)
	teacher, student, api := r.member("Teacher", store.Instructor, ""), r.sitter("Ann", "", 0), "/api/v1"+finalAnnouncements
	longest := strings.Repeat("가\r\n", contest.MaxAnnouncementLength/2-1) + "나다"
	teacher.announce(t, finalAnnouncements, "", longest)
	teacher.post(finalAnnouncements, "text", longest+"라").expect(t, http.StatusUnprocessableEntity, "up to 1000 characters", "나다라</textarea>")
	teacher.post(api, "text", " \n\x00").expect(t, http.StatusUnprocessableEntity, "Write the text")
	teacher.post(api, "text", "Hello", "section", "Night").expect(t, http.StatusUnprocessableEntity, "no such section")
	teacher.send(http.MethodDelete, api+"/first").expect(t, http.StatusNotFound)

	r.arrange(func(q store.CourseQueries) (err error) {
		for i := range contest.MaxAnnouncements - 1 {
			_, failed := q.AddAnnouncement(store.Announcement{AssignmentID: "final", AuthorID: teacher.who.ID, At: r.minute(0), Text: fmt.Sprint("Note ", i, ".")})
			err = errors.Join(err, failed)
		}
		return err
	})
	teacher.post(api, "text", "One more").expect(t, http.StatusUnprocessableEntity, "can have 200 announcements")
	student.get("/").expect(t, http.StatusOK, "Note 198.", "Note 194.").lacks(t, "Note 193.")
	student.get(finalAnnouncements).expect(t, http.StatusOK, "Note 0.", "나다")
	teacher.send(http.MethodDelete, api+"/2").expect(t, http.StatusNoContent)
	teacher.send(http.MethodDelete, api+"/2").expect(t, http.StatusUnprocessableEntity, "withdrawn it already")
	teacher.post(api, "text", "One more").expect(t, http.StatusCreated)
}

func TestAnAnnouncementReachesTheWorkspaceInABrowser(t *testing.T) {
	t.Parallel()
	r, judge := startContest(t, store.Exam{Minutes: 60}, 1)
	teacher, student := r.member("Teacher", store.Instructor, ""), r.sitter("Ann", "am", 0)
	// The first poll meets a judge that is restarting.
	var polls atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path == bulletinPath && polls.Add(1) == 1 {
			http.Error(w, "restarting", http.StatusBadGateway)
			return
		}
		r.server.ServeHTTP(w, request)
	}))
	t.Cleanup(site.Close)
	b := openBrowser(t, judge)
	b.origin = site.URL
	b.become(student.who)
	b.visit("/problems/p0")
	b.wait(shownFile)
	b.selectCode("")
	b.press("int n;")
	b.eval("document.addEventListener('exam-clock', event => window.clock = event.detail)")
	// A page that is come back to asks at once, which spares the test its pauses.
	pollUntil := func(expression, want string) {
		t.Helper()
		b.until("(document.dispatchEvent(new Event('visibilitychange')), "+expression+")", want)
	}

	teacher.announce(t, finalAnnouncements, "", "In A, <n> can be 0.\nThe samples are unchanged.")
	apptest.Eventually(t, "the page polls", func() bool {
		b.eval("document.dispatchEvent(new Event('visibilitychange'))")
		return polls.Load() > 0
	})
	b.expect("#bulletin.unread", "In A, <n> can be 0.")
	b.expect("#bulletin-news[role=alert]", "New announcement: In A, <n> can be 0.")
	b.until("[clock.now, clock.ends]", fmt.Sprint(r.minute(0).UnixMilli(), ",", r.minute(60).UnixMilli()))
	b.press(" int m;")
	b.expectCode("int n; int m;")
	b.look("announcement")

	b.click("#bulletin button")
	b.press("!")
	b.expectCode("int n; int m;!")
	teacher.announce(t, finalAnnouncements, "am", "Ten minutes are left.")
	pollUntil("[...bulletin.querySelectorAll('li:not([hidden]) .announced')].map(p => p.innerText)", "Ten minutes are left.")
	b.click("#bulletin button")
	b.visit("/")
	b.wait("#bulletin ul[hidden]")
	b.follow("#bulletin a")
	teacher.announce(t, finalAnnouncements, "", "Time is up.")
	pollUntil("document.querySelectorAll('#all-announcements li').length", "3")

	b.become(teacher.who)
	b.visit(finalAnnouncements)
	b.follow("#language button")
	b.look("announcements-staff-ko")
}
