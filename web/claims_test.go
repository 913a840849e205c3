package web

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/service/authoring"
	"judge/internal/service/rejudge"
	"judge/internal/service/statements"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

const doublesIn64MiB = `static volatile char room[64 << 20]; for (int i = 0; i < sizeof room; i += 512) room[i] = 1; ` + doubles

func TestStrengthRunsTheReferenceUnderTheLimits(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.Work()
	d.save("reference", doublesIn64MiB)
	d.audit("verify").expect(t, http.StatusOK, `<th scope="row">reference/main.c`).lacks(t, "Right programs that fail", "could not be run")
	d.save("wrong_answer", printsZero)
	d.configure(func(s *authoring.Settings) { s.Limits.MemoryMiB = 32 })
	d.audit("verify").expect(t, http.StatusOK, "Right programs that fail", "<li>reference/main.c").lacks(t, "alert good")
}

func TestAReferenceThatIsAKnownSolutionIsRunOnce(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.save("reference", doubles)
	d.save("accepted", doubles)
	d.teacher.post(doublingPath+"/verify").expect(t, http.StatusSeeOther)
	if s := d.strength(); len(s.Examples) != 1 || s.Verification.Remaining != 1 {
		t.Errorf("%d jobs for the rows %v, want one", s.Verification.Remaining, s.Examples)
	}
}

func TestSettingsSayThatTighterLimitsAreUntried(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	const notice = `id="untried"`
	r.save(own+"/settings", "memory", "200")
	r.teacher.get(own+"/settings").lacks(t, notice)
	r.saveProgram(authoring.Reference, echoing)
	r.save(own+"/settings", "seconds", "9")
	r.teacher.get(own+"/settings").lacks(t, notice)
	for _, tighter := range [][]string{{"seconds", "0.5"}, {"memory", "32"}, {"output", "1"}, {"flat", "on"}} {
		r.save(own+"/settings", tighter...)
		r.teacher.get(own+"/settings").expect(t, http.StatusOK, notice)
		r.teacher.post(own+"/verify").expect(t, http.StatusSeeOther)
		finishNext(t, r.Judge, true, job.Result{Report: report.Report{Verdict: problem.Accepted}})
		r.teacher.get(own+"/settings").lacks(t, notice)
	}
}

// failingRejudge gives the page of a finished rejudge that would take an accepted submission's verdict away.
func (r *room) failingRejudge() (page, submission string) {
	submission = apptest.Must(r.Submissions.Submit(r.t.Context(), r.teacher.who.Actor, "own", "", anySource))
	finishNext(r.t, r.Judge, false, job.Result{Report: report.Report{Verdict: problem.Accepted, Score: 100}})
	return r.rejudgeToFail(), submission
}

func (r *room) rejudgeToFail() (page string) {
	id := apptest.Must(r.Rejudges.Start(r.t.Context(), r.teacher.who.Actor, rejudge.Request{ProblemID: "own", Reason: "harder"}))
	finishNext(r.t, r.Judge, true, job.Result{Report: report.Report{Verdict: problem.WrongAnswer, Tests: []report.TestResult{{Number: 3, Name: "c", Verdict: problem.WrongAnswer, Failure: &failure}}}})
	return "/rejudges/" + id
}

func (r *room) expectVerdict(submission string, want problem.Verdict) {
	r.t.Helper()
	if got := apptest.Must(r.Submissions.Find(r.t.Context(), r.teacher.who.Actor, submission, 0)).Grading.Verdict; got != want {
		r.t.Errorf("the verdict is %s, want %s", got, want)
	}
}

func TestARejudgeOnARetiredTestCanOnlyBeDiscarded(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	page, submission := r.failingRejudge()
	older := r.teacher.formsIn(r.teacher.get(page), page)
	r.save(own+"/tests", "retire-3", "on")
	const cause, offer = "cannot be applied", own + "/rejudge?reason=harder"
	r.teacher.post(page, "apply", "1").expect(t, http.StatusUnprocessableEntity, cause, offer)
	r.teacher.get(page).expect(t, http.StatusOK, cause, offer).lacks(t, `name="apply"`)
	older[0].with("apply", "1").submit().expect(t, http.StatusConflict, cause, offer)
	older[1].submit().expect(t, http.StatusSeeOther)
	r.teacher.get(page).expect(t, http.StatusOK, "Discarded").lacks(t, cause)
	r.expectVerdict(submission, problem.Accepted)
}

func TestARejudgeOutlivesAChangeThatGradesAlike(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	page, submission := r.failingRejudge()
	older := r.form(page, page)
	r.save(own+"/tests", "note-3", "the largest")
	older.with("apply", "1").submit().expect(t, http.StatusSeeOther)
	r.expectVerdict(submission, problem.WrongAnswer)
}

// withGroups puts the test a into the group small, and b and c into large.
func (r *room) withGroups() *room {
	r.save(own+"/settings", "group-0", "small", "points-0", "30", "group-1", "large", "points-1", "60", "group-2", "spare", "points-2", "10")
	r.save(own+"/tests", "group-2", "large", "group-3", "large")
	return r
}

func TestRemovingAGroupThatHasTestsAsksFirst(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem().withGroups()
	r.save(own+"/settings", "group-2", "", "group-0", "tiny")
	agreeing := func(form tab, question string) tab {
		t.Helper()
		before := r.version()
		page := form.submit().expect(t, http.StatusUnprocessableEntity, question)
		if r.version() != before {
			t.Fatal("the settings were saved")
		}
		_, box, _ := strings.Cut(page.body, `name="agreed"`)
		page.body = strings.Replace(page.body, box, " checked"+box, 1)
		return r.teacher.formIn(t, page, form.action)
	}
	form := agreeing(r.teacher.open(t, own+"/settings").with("group-1", "", "memory", "100"), "2 tests of large would move to “tiny”")
	form.expectField(t, "group-1", "")
	form.expectField(t, "memory", "100")
	// An answer holds only for the question that was asked.
	agreeing(form.with("group-0", ""), "3 tests of large, tiny would be in no group")
	form.submit().expect(t, http.StatusSeeOther)
	r.teacher.open(t, own+"/tests").expectField(t, "group-3", "tiny")
}

func TestAClientThatCannotBeAskedRemovesAGroupAtOnce(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem().withGroups()
	r.teacher.open(t, own+"/settings").without(idField, basisField).with("group-1", "").submit().expect(t, http.StatusSeeOther)
	r.teacher.open(t, own+"/tests").expectField(t, "group-3", "small")
}

func TestAVersionThatCannotBeRestoredIsNotOffered(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	const offer, button = `?version=1">Restore`, ">Restore</button>"
	r.teacher.get(own+"/history").expect(t, http.StatusOK, offer)
	r.teacher.get(own+"/history?version=1").expect(t, http.StatusOK, button)
	r.teacher.post(own+"/publish").expect(t, http.StatusSeeOther)
	for _, list := range []string{"/history", "/tests"} {
		r.teacher.get(own+list).expect(t, http.StatusOK, `?version=2">Restore`).lacks(t, offer)
	}
	r.teacher.get(own+"/history?version=1").expect(t, http.StatusOK, "cannot be restored").lacks(t, button)
}

func TestTheHistorySaysWhatEachStatementChanged(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	for _, step := range []struct {
		edit statements.Edit
		want string
	}{
		{statements.Edit{Title: "Own", Text: problem.StatementText{Language: "ko", Source: "하나"}, Add: []bundle.Upload{bundle.TextUpload("map.png", "1")}}, "Added: the text in ko, map.png."},
		{statements.Edit{Title: "Own", Text: problem.StatementText{Language: "ko", Source: "둘"}}, "Changed: the text in ko."},
		{statements.Edit{Title: "Sum", Text: problem.StatementText{Language: "ko", Source: "둘"}, Add: []bundle.Upload{bundle.TextUpload("map.png", "2")}}, "Renamed from “Own”. Changed: map.png."},
		{statements.Edit{Title: "Sum", Text: problem.StatementText{Language: "ko"}, Remove: []string{"map.png"}}, "Removed: the text in ko, map.png."},
	} {
		step.edit.Text.Format = problem.Markdown
		apptest.Must(r.Statements.Edit(t.Context(), access.Operator, "own", step.edit))
		_, rows, _ := strings.Cut(r.teacher.get(own+"/history").body, `id="revisions"`)
		if newest, _, _ := strings.Cut(rows, "</li>"); !strings.Contains(newest, step.want) {
			t.Errorf("the newest row lacks %q: %s", step.want, newest)
		}
	}
	for n := range 20 {
		apptest.Must(r.Statements.Edit(t.Context(), access.Operator, "own", statements.Edit{Title: fmt.Sprint("Sum ", n), Text: problem.StatementText{Language: "ko", Format: problem.Markdown}}))
	}
	r.teacher.get(own+"/history").expect(t, http.StatusOK, "Renamed from “Sum”", "?from=5#").lacks(t, "map.png")
	r.teacher.get(own+"/history?from=5").expect(t, http.StatusOK, "Removed: ", "?statement=5", "?statement=1").lacks(t, "Older statements")
}

func TestARefusedGeneratorShowsWhatItMade(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.save("validator", "return n == 1 ? 42 : 43;")
	d.teacher.post(doublingPath+"/program", "duty", "generator", "size", "7", "file@sizes.c", printsItsSize).
		expect(t, http.StatusUnprocessableEntity, "the seed 2 and the size 7", `7\n`)
}

func TestTwoWrongProgramsAreBoth(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.Work()
	d.save("wrong_answer", printsZero)
	d.save("wrong_answer", `puts("1");`)
	d.audit("verify").expect(t, http.StatusOK, "Both wrong programs are caught")
}

func TestARejudgeTellsNamesakesApart(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	for _, name := range []string{"kim1", "kim2"} {
		apptest.Must(r.Courses.SavePerson(t.Context(), access.Operator, store.User{Account: store.Account{Name: name, FullName: "Kim Minsu"}, Enrolment: store.Enrolment{Role: store.Student, Active: true}}))
	}
	r.teacher.get(builtIn+"/rejudge").expect(t, http.StatusOK, "Kim Minsu (kim1)", "Kim Minsu (kim2)", ">teacher</option>")
}

func TestARejudgesChangesFitAPhone(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	page, _ := r.failingRejudge()
	b := openBrowser(t, r.Judge)
	b.become(r.teacher.who)
	b.visit(page)
	b.run("resize", chromedp.EmulateViewport(390, 800))
	if b.eval(`document.querySelector("#changes td:last-child").getBoundingClientRect().right > document.querySelector("#changes").getBoundingClientRect().right + 1`) != "false" {
		t.Error("the table is cut off")
	}
}
