package web

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/course"
	"judge/internal/value/job"
	"judge/internal/value/marking"
	"judge/internal/value/report"
)

const twoSections = "Username,Last name,First name,Section\nkim1,Kim,Minsu,Morning\nkim2,Kim,Minsu,Evening\nzoe,Abbott,Zoe,Morning\n"

// sectioned is a class of twoSections.
type sectioned struct {
	*room
	students map[string]access.Actor
}

func newSectioned(t *testing.T) sectioned {
	s := sectioned{newRoom(t).withTeacher(), map[string]access.Actor{}}
	for _, row := range apptest.Must(s.Courses.ImportRoster(t.Context(), access.Operator, []byte(twoSections), course.RosterChoices{}, true)).Rows {
		s.students[row.User.Name] = access.Actor{User: apptest.Must(s.Courses.Person(t.Context(), access.Operator, row.User.ID))}
	}
	return s
}

// withWork gives both Kims a named mistake, an accepted program that a challenge broke, and a job that is running.
func (s sectioned) withWork() sectioned {
	ctx, kims := s.t.Context(), []access.Actor{s.students["kim1"], s.students["kim2"]}
	for _, kim := range kims {
		explainedSubmission(s.t, s.Judge, apptest.Account{Actor: kim})
		apptest.Must(s.Submissions.Submit(ctx, kim, "expansion", "", anySource))
		finishNext(s.t, s.Judge, false, job.Result{Report: report.Report{Verdict: "AC", Score: 100}})
	}
	s.must(s.Audits.Challenge(ctx, s.teacher.who.Actor, "expansion"))
	for range kims {
		finishNext(s.t, s.Judge, true, explained)
	}
	for _, kim := range kims {
		apptest.Must(s.Submissions.Submit(ctx, kim, "expansion", "", anySource))
		apptest.Must(s.Queue.Take(ctx, job.Filter{Languages: []string{"c"}}))
	}
	return s
}

var listsOfPeople = []string{"/people", "/submissions", builtIn + "/class", builtIn + "/strength", "/status"}

func TestASectionNarrowsEveryStaffList(t *testing.T) {
	t.Parallel()
	s := newSectioned(t).withWork()
	morning := s.students["kim1"].SectionID
	for _, page := range append(listsOfPeople, "/api/v1/submissions") {
		s.teacher.get(page).expect(t, http.StatusOK, "kim1", "kim2")
		s.teacher.get(page+"?section="+morning).expect(t, http.StatusOK, "kim1").lacks(t, "kim2")
		s.teacher.get(page+"?section=Evening").expect(t, http.StatusOK, "kim2").lacks(t, "kim1")
		s.teacher.get(page+"?section=Night").expect(t, http.StatusNotFound)
	}
	lecture := builtIn + "/class/exact-distance?section=" + morning
	s.teacher.get(builtIn+"/class?section=Morning").expect(t, http.StatusOK, lecture)
	s.teacher.get(lecture).expect(t, http.StatusOK, "“Morning” · One student")
	s.form("/people?section=Morning", "/invitations?section="+morning).submit().expect(t, http.StatusOK, "kim1 · Morning", "zoe").lacks(t, "kim2")
	if page := s.teacher.get("/people").body; strings.Index(page, "Zoe Abbott") > strings.Index(page, "Minsu Kim") {
		t.Error("people are not listed by family name")
	}
}

func TestACourseWithNoSectionsShowsNone(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	r.accepted()
	for _, page := range append(listsOfPeople, "/people/"+r.person("student"), "/people/new") {
		r.teacher.get(page).expect(t, http.StatusOK).lacks(t, "Section", `name="section"`)
	}
}

func TestARostersPreviewShowsItsSections(t *testing.T) {
	t.Parallel()
	s := newSectioned(t)
	preview := s.teacher.open(t, "/roster").with("file@class.csv", "Username,Section\nkim1,Night\nkim2,Evening\n").submit().
		expect(t, http.StatusOK, "One new section: <strong>Night</strong>", "One student changes section", "Morning → <strong>Night</strong>")
	again := s.teacher.formIn(t, preview, "/roster").with("whole-section", "morning", "apply", "1").submit().
		expect(t, http.StatusUnprocessableEntity, "Evening → <strong>Morning</strong>")
	s.teacher.formIn(t, again, "/roster").with("apply", "1").submit().expect(t, http.StatusSeeOther)
	s.teacher.get("/people?section=Morning").expect(t, http.StatusOK, "kim1", "kim2").lacks(t, "Night")
}

func TestAPersonsSectionAndDetailsAreChangedAndLogged(t *testing.T) {
	t.Parallel()
	s := newSectioned(t)
	page := "/people/" + s.students["zoe"].ID
	s.save(page, "section", s.students["kim2"].SectionID, "number", "2026")
	s.teacher.get("/log").expect(t, http.StatusOK, "Moved zoe from the section “Morning” to “Evening”", "from “Zoe Abbott” to “Zoe Abbott, 2026”")

	s.teacher.open(t, page).without("section", "family_name", basisField).submit().expect(t, http.StatusSeeOther)
	kept := s.teacher.open(t, page)
	kept.expectField(t, "section", s.students["kim2"].SectionID)
	kept.expectField(t, "family_name", "Abbott")
	kept.with("section", "deleted").submit().expect(t, http.StatusUnprocessableEntity, "has been deleted")
}

func TestDeletingASectionAsksBeforeItsDatesMovePoints(t *testing.T) {
	t.Parallel()
	s, now := newSectioned(t), time.Now().Truncate(time.Minute)
	morning := s.students["zoe"].SectionID
	past := marking.DeadlinePolicy{Opens: now.Add(-72 * time.Hour), Due: now.Add(-48 * time.Hour), Closes: now.Add(-48 * time.Hour)}
	homework := store.Assignment{Title: "Homework", DeadlinePolicy: past, Problems: []store.AssignedProblem{{ProblemID: "expansion", Points: 50}}}
	homework.SectionDates = map[string]store.Dates{morning: {Opens: past.Opens, Due: now.Add(time.Hour), Closes: now.Add(time.Hour)}}
	apptest.Must(s.Courses.SaveAssignment(t.Context(), access.Operator, homework))
	apptest.Must(s.Submissions.Submit(t.Context(), s.students["zoe"], "expansion", "", anySource))
	finishNext(t, s.Judge, false, job.Result{Report: report.Report{Verdict: "AC", Score: 100}})

	page := "/people/sections/" + morning
	question := s.form(page, page+"/delete").submit().expect(t, http.StatusConflict, "Zoe Abbott", "50")
	s.teacher.get(page).expect(t, http.StatusOK)
	s.teacher.formIn(t, question, page+"/delete").submit().expect(t, http.StatusSeeOther)
	s.teacher.get("/people").expect(t, http.StatusOK, "Zoe Abbott", "Evening").lacks(t, "Morning")
	s.teacher.get("/log").expect(t, http.StatusOK, "Deleted the section “Morning”")
}

func TestInvitationsToALoopbackAddressCarryAWarning(t *testing.T) {
	t.Parallel()
	s := newSectioned(t)
	const warning = "works only on this computer"
	s.must(s.Courses.SetJoining(t.Context(), access.Operator, false))
	for origin, warns := range map[string]bool{"http://127.0.0.1:8080": true, "http://judge.example": false} {
		for what, got := range map[string]reply{
			"the offer": s.teacher.get(origin + "/people"), "the page": s.teacher.post(origin + "/invitations"), "the CSV": s.teacher.post(origin+"/invitations", "csv", "1"),
			"a reset": s.teacher.post(origin + "/people/" + s.students["zoe"].ID + "/reset"),
		} {
			if strings.Contains(got.expect(t, http.StatusOK).body, warning) != warns {
				t.Errorf("at %s, %s has the warning: %t", origin, what, !warns)
			}
		}
	}
}

func TestAColleaguesAccountIsAddedAfterAQuestion(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	other := apptest.Must(r.Courses.Create(t.Context(), r.User("colleague", store.Instructor).Actor, course.Details{Name: "Secret course", TimeZone: "UTC"}, false))
	r.UserIn(other, "helper", store.Student)
	question := r.teacher.open(t, "/people/new").with("name", "helper", "role", "assistant").submit().
		expect(t, http.StatusUnprocessableEntity, "outside this course has this sign-in name", "helper-2")
	question.lacks(t, "Secret course")
	_, id, _ := strings.Cut(question.body, `name="account" value="`)
	id, _, _ = strings.Cut(id, `"`)
	r.teacher.formIn(t, question, "/people/new").with("account", id).submit().expect(t, http.StatusSeeOther)
	if added := apptest.Must(r.Courses.Person(t.Context(), access.Operator, id)); added.Role != store.Assistant || !added.CanSignIn {
		t.Errorf("the account is added as %+v", added)
	}
}

func TestSectionsInABrowser(t *testing.T) {
	t.Parallel()
	testenv.Soak(t)
	s := newSectioned(t).withWork()
	other := apptest.Must(s.Courses.Create(t.Context(), s.User("colleague", store.Instructor).Actor, course.Details{Name: "Other", TimeZone: "UTC"}, false))
	s.UserIn(other, "helper", store.Student)
	b := openBrowser(t, s.Judge)
	b.become(s.teacher.who)
	for _, language := range []string{"en", "ko"} {
		b.visit("/roster")
		b.upload("#file [name=file]", "roster.csv", []byte("Username,Name,Section\nkim1,Minsu Kim,CS101-2027-Spring-Laboratory-03\nnew,Al New,Evening\nnew,Al New,Morning\nhelper,Hal Per,Evening\n"))
		b.follow("#file button")
		b.expect("#new-sections", "Laboratory-03")
		b.look("roster-sections-" + language)
		b.visit("/people/new")
		b.fill("#person [name=name]", "helper")
		b.follow("#person button")
		b.expect(".conflict", "helper-2")
		b.look("person-doubt-" + language)
		b.visit("/people/sections")
		b.look("sections-" + language)
		b.follow(".sections .name")
		b.expect("h1", "Evening")
		b.look("section-" + language)
		for _, page := range listsOfPeople {
			b.visit(page + "?section=Morning")
			b.expect("main", "kim1")
			b.look("narrowed" + strings.ReplaceAll(page, "/", "-") + "-" + language)
		}
		b.follow("form[action='/language'] button")
	}
}
