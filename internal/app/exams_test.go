package app_test

import (
	"errors"
	"net/netip"
	"strings"
	"testing"
	"time"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/course"
	"judge/internal/service/submission"
	"judge/internal/value/job"
	"judge/internal/value/marking"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// examDay has an exam of 60 minutes on the built-in problem, whose window of three hours has just opened.
type examDay struct {
	*oneStudent
	exam store.Assignment
}

func (c *oneStudent) withExam(settings store.Exam) examDay {
	c.pass(time.Second)
	d := examDay{c, c.homework("Exam", 40, 0, 3, 3)}
	settings.Minutes, d.exam.Exam = 60, &settings
	d.exam.ID = c.save(d.exam)
	c.pass(time.Second)
	return d
}

func (d examDay) start(code string) error {
	return d.Exams.Start(d.t.Context(), d.student.Actor, d.exam.ID, code)
}

func (d examDay) ends() time.Time {
	return apptest.Must(d.Exams.Find(d.t.Context(), d.student.Actor, d.exam.ID)).Clock.Ends()
}

func (c *oneStudent) sees(problemID string) bool {
	_, err := c.Problems.Find(c.t.Context(), c.student.Actor, problemID)
	return apptest.Must(store.Found(err))
}

func TestAnExamShowsItsProblemsOnlyAfterTheStart(t *testing.T) {
	d := startOneStudent(t).withExam(store.Exam{AccessCode: "Blue Fox"})
	refused(t, d.start("red fox"), "exam.wrong-code")
	if _, err := d.handIn(""); d.sees("expansion") || !errors.Is(err, store.ErrNotFound) {
		t.Errorf("before the start, the problem is to be had; submitting gives %v", err)
	}
	if check(t, d.start(" ｂlueFOX")); !d.sees("expansion") {
		t.Error("the problem is hidden after the start")
	}
}

func TestAccessCodesCannotBeTriedWithoutEnd(t *testing.T) {
	d := startOneStudent(t).withExam(store.Exam{AccessCode: "7"})
	for range 10 {
		refused(t, d.start("0"), "exam.wrong-code")
	}
	refused(t, d.start("7"), "exam.too-many-codes")
	d.pass(time.Minute)
	check(t, d.start("7"))
}

func TestAnExamEndsByTheServersClock(t *testing.T) {
	d := startOneStudent(t).withExam(store.Exam{})
	check(t, d.start(""))
	ends := d.ends()
	d.pass(59 * time.Minute)
	if check(t, d.start("")); !d.ends().Equal(ends) {
		t.Errorf("starting again moved the end from %v to %v", ends, d.ends())
	}
	apptest.Must(d.handIn(""))
	d.pass(time.Minute)
	_, err := d.handIn("")
	refused(t, err, "exam.over")
	refused(t, d.start(""), "exam.over")
	finish(t, d.Judge, take(t, d.Judge, false), problem.Accepted)
	d.expectMarks("a verdict that came after the end", 40)
	check(t, d.Exams.SetExtraTime(t.Context(), access.Operator, d.exam.ID, d.student.ID, 10))
	apptest.Must(d.handIn(""))
}

func TestFinishingEarlyKeepsThePointsAndCanBeUndone(t *testing.T) {
	d := startOneStudent(t).withExam(store.Exam{})
	check(t, d.start(""))
	d.solve("")
	check(t, d.Exams.Finish(t.Context(), d.student.Actor, d.exam.ID))
	d.expectMarks("finishing", 40)
	_, err := d.handIn("")
	refused(t, err, "exam.over")
	check(t, d.Exams.Resume(t.Context(), access.Operator, d.exam.ID, d.student.ID))
	d.solve("")
}

func TestAnExamClosesOtherProblemsAndEarlierCode(t *testing.T) {
	c, ctx := startOneStudent(t), t.Context()
	practice, me := c.EchoProblem("Practice"), c.student.Actor
	check(t, c.Authoring.Publish(ctx, access.Operator, practice))
	homework := c.save(c.homework("Homework", 10, -1, 9, 9))
	earlier := apptest.Must(c.handIn(homework))
	run := apptest.Must(c.Submissions.RunSamples(ctx, me, "expansion", sourceWith("earlier")))
	apptest.Must(c.Submissions.SaveDraft(ctx, me, "expansion", store.Draft{Source: sourceWith("earlier")}))
	d := c.withExam(store.Exam{})
	found := func(_ any, err error) bool { return apptest.Must(store.Found(err)) }
	expectOpen := func(when string, want bool) {
		listed, _, err := c.Submissions.List(ctx, me, store.SubmissionFilter{})
		check(t, err)
		for what, open := range map[string]bool{
			"the practice problem": c.sees(practice), "the list of earlier submissions": len(listed) > 0,
			"an earlier submission": found(c.Submissions.Find(ctx, me, earlier, 0)), "its source": found(c.Submissions.Source(ctx, me, earlier)),
			"an earlier run": found(c.Submissions.CustomRun(ctx, me, run)), "an earlier draft": len(apptest.Must(c.Submissions.Drafts(ctx, me, "expansion")).Saved) > 0,
		} {
			if open != want {
				t.Errorf("%s, %s is open: %t", when, what, open)
			}
		}
	}
	expectOpen("before the start", true)
	check(t, d.start(""))
	expectOpen("during the exam", false)
	_, err := c.handIn(homework)
	refused(t, err, "submit.other-assignment")
	c.pass(time.Hour)
	expectOpen("after the exam", true)
}

func TestAnExamNeitherHandsOutNorOverwritesAnEarlierDraft(t *testing.T) {
	c := startOneStudent(t)
	save := func(text string, revision int) (store.Draft, error) {
		return c.Submissions.SaveDraft(t.Context(), c.student.Actor, "expansion", store.Draft{Source: sourceWith(text), Revision: revision})
	}
	apptest.Must(save("earlier", 0))
	check(t, c.withExam(store.Exam{}).start(""))
	inExam := apptest.Must(save("in the exam", 0))
	c.pass(time.Hour)
	if stored, err := save("after the end", inExam.Revision); !errors.Is(err, submission.ErrNewerDraft) || string(stored.Source.Main().Content) != "earlier" {
		t.Errorf("a late save from the exam's page leaves %q, with the error %v", stored.Source.Main().Content, err)
	}
}

func TestAnExamClosesTheStudentsOtherCourses(t *testing.T) {
	c, ctx := startOneStudent(t), t.Context()
	other := apptest.Must(c.Courses.Create(ctx, c.User("t", store.Instructor).Actor, course.Details{Name: "Other", TimeZone: "UTC"}, false))
	apptest.Must(c.Courses.JoinAnother(ctx, c.student.Actor, apptest.Must(c.Courses.Summary(ctx, access.OperatorIn(other))).JoinCode))
	check(t, c.withExam(store.Exam{}).start(""))
	if _, err := c.Accounts.InCourse(ctx, c.student.Actor, "Other"); err == nil {
		t.Error("the other course is open during the exam")
	}
	c.pass(time.Hour)
	apptest.Must(c.Accounts.InCourse(ctx, c.student.Actor, "Other"))
}

func TestAnExamIsTakenOnlyInItsRoom(t *testing.T) {
	d := startOneStudent(t).withExam(store.Exam{Addresses: []netip.Prefix{netip.MustParsePrefix("10.1.2.0/24")}})
	home, room := netip.MustParseAddr("10.1.3.1"), netip.MustParseAddr("10.1.2.200")
	d.student.Address = home
	refused(t, d.start(""), "exam.outside-room")
	d.student.Address = room
	check(t, d.start(""))
	d.solve("")
	d.student.Address = home
	if _, err := d.handIn(""); d.sees("expansion") || err == nil {
		t.Error("the exam can be continued from outside its room")
	}
	if d.pass(3 * time.Hour); !d.sees("expansion") {
		t.Error("the problem stays closed at home after the exam has ended")
	}
}

func TestExplanationsAreHeldUntilTheLastStudentHasEnded(t *testing.T) {
	d := startOneStudent(t).withExam(store.Exam{HoldsFeedback: true})
	check(t, d.Exams.SetExtraTime(t.Context(), access.Operator, d.exam.ID, d.User("slow", store.Student).ID, 30))
	check(t, d.start(""))
	id := apptest.Must(d.handIn(""))
	failed := report.Report{Verdict: problem.WrongAnswer, Tests: []report.TestResult{{Number: 4, Verdict: problem.WrongAnswer, Failure: &report.Failure{}}}}
	check(t, d.Queue.Finish(t.Context(), job.Result{Ticket: take(t, d.Judge, false).Ticket, Report: failed}))
	explanation := &report.Explanation{Counterexample: &report.Counterexample{Verdict: problem.WrongAnswer, Input: smallBoard}, Diagnosis: &report.Diagnosis{ID: "overflow"}}
	check(t, d.Queue.Finish(t.Context(), job.Result{Ticket: take(t, d.Judge, true).Ticket, Explanation: explanation}))
	for _, step := range []struct {
		when     string
		after    time.Duration
		released bool
	}{{"during the exam", 0, false}, {"while another has extra time", 3 * time.Hour, false}, {"after that", 30 * time.Minute, true}} {
		d.pass(step.after)
		v := apptest.Must(d.Submissions.Find(t.Context(), d.student.Actor, id, 0))
		if released := v.Explanation != nil && v.Explanation.Counterexample != nil && v.Explanation.Diagnosis != nil; released != step.released || v.Report.Verdict != problem.WrongAnswer {
			t.Errorf("%s, the student gets %s and %+v", step.when, v.Report.Verdict, v.Explanation)
		}
	}
}

func TestARestartCostsNoTimeAndNoWork(t *testing.T) {
	d := startOneStudent(t).withExam(store.Exam{})
	check(t, d.start(""))
	d.pass(55 * time.Minute)
	apptest.Must(d.handIn(""))
	apptest.Must(d.Submissions.SaveDraft(t.Context(), d.student.Actor, "expansion", store.Draft{Source: sourceWith("half done")}))
	d.Stop()
	d.pass(20 * time.Minute)
	d.Judge = apptest.Start(t, app.Config{Dir: d.Dir, Now: d.now})
	v := apptest.Must(d.Exams.Find(t.Context(), d.student.Actor, d.exam.ID))
	if left := v.Clock.Ends().Sub(v.Now).Round(time.Minute); v.State != marking.Sitting || left != 5*time.Minute {
		t.Errorf("after the restart the student is %s, with %v left of the 5 minutes", v.State, left)
	}
	if drafts := apptest.Must(d.Submissions.Drafts(t.Context(), d.student.Actor, "expansion")).Saved; len(drafts) != 1 {
		t.Errorf("there are %d drafts", len(drafts))
	}
	finish(t, d.Judge, take(t, d.Judge, false), problem.Accepted)
	d.expectMarks("the restart", 40)
}

func TestAPostponedExamIsStartedAgainWithItsCode(t *testing.T) {
	d := startOneStudent(t).withExam(store.Exam{})
	check(t, d.start(""))
	d.exam.Opens, d.exam.Due, d.exam.Exam.AccessCode = d.exam.Opens.AddDate(0, 0, 7), d.exam.Due.AddDate(0, 0, 7), "new"
	d.save(d.exam)
	if d.pass(7 * 24 * time.Hour); d.sees("expansion") {
		t.Error("last week's start opens the problems")
	}
	check(t, d.start("new"))
	if d.solve(""); d.ends().Sub(d.now()).Round(time.Minute) != time.Hour {
		t.Errorf("the new sitting ends in %v", d.ends().Sub(d.now()))
	}
}

func TestStartingAfreshKeepsTheHoldAndTheStudentsOwnWork(t *testing.T) {
	c := startOneStudent(t)
	c.save(c.homework("Homework", 10, -1, 9, 9))
	d := c.withExam(store.Exam{HoldsFeedback: true})
	check(t, d.start(""))
	id := apptest.Must(d.handIn(""))
	check(t, d.Exams.Reset(apptest.Agreeing(t), access.Operator, d.exam.ID, d.student.ID))
	if apptest.Must(d.Problems.Find(t.Context(), d.student.Actor, "expansion")).Feedback != problem.VerdictOnly {
		t.Error("the homework gives the exam's explanations")
	}
	d.pass(50 * time.Minute)
	check(t, d.start(""))
	if _, err := d.Submissions.Source(t.Context(), d.student.Actor, id); err != nil || d.ends().Sub(d.now()).Round(time.Minute) != time.Hour {
		t.Errorf("it ends in %v, and the first go's source gives the error %v", d.ends().Sub(d.now()), err)
	}
}

func TestAMakeUpIsNoLongerThanTheWindowWas(t *testing.T) {
	d := startOneStudent(t).withExam(store.Exam{})
	d.exam.Exam.Minutes = 0
	d.save(d.exam)
	check(t, d.Courses.Extend(t.Context(), access.Operator, d.exam.ID, d.student.ID, d.now().AddDate(0, 0, 7)))
	d.pass(48 * time.Hour)
	if check(t, d.start("")); d.ends().Sub(d.now()).Round(time.Minute) != 3*time.Hour {
		t.Errorf("the student has %v, and the others had 3 hours", d.ends().Sub(d.now()))
	}
}

func TestASittingKeepsItsWindowWhenTheStudentChangesSection(t *testing.T) {
	d := startOneStudent(t).withExam(store.Exam{})
	d.student.SectionID = apptest.Must(d.Courses.SaveSection(t.Context(), access.Operator, "", "Tomorrow"))
	d.exam.SectionDates = map[string]store.Dates{d.student.SectionID: {Opens: d.exam.Opens.AddDate(0, 0, 1), Due: d.exam.Due.AddDate(0, 0, 1)}}
	d.save(d.exam)
	moved := d.student.User
	d.student.SectionID = ""
	check(t, d.start(""))
	d.solve("")
	apptest.Must(d.Courses.SavePerson(t.Context(), access.Operator, moved))
	d.solve("")
	d.pass(24 * time.Hour)
	refused(t, d.start(""), "exam.over")
	d.expectMarks("changing section", 40)
}

func TestExtraTimeThatHasRunOutAlreadyIsRefused(t *testing.T) {
	d := startOneStudent(t).withExam(store.Exam{})
	check(t, d.start(""))
	d.pass(70 * time.Minute)
	err := d.Exams.SetExtraTime(t.Context(), access.Operator, d.exam.ID, d.student.ID, 5)
	if refused(t, err, "exam.extra-too-little"); !strings.Contains(err.Error(), "11") {
		t.Errorf("the refusal does not say how much it takes: %v", err)
	}
}

func TestAnExamHoldsNoFeedbackOnEarlierWork(t *testing.T) {
	c := startOneStudent(t)
	earlier := apptest.Must(c.handIn(c.save(c.homework("Homework", 10, -1, 9, 9))))
	check(t, c.withExam(store.Exam{HoldsFeedback: true}).start(""))
	c.pass(time.Hour)
	for id, want := range map[string]problem.Feedback{earlier: problem.WithDiagnosis, apptest.Must(c.handIn("")): problem.VerdictOnly} {
		if got := apptest.Must(c.Submissions.Find(t.Context(), c.student.Actor, id, 0)).Problem.Feedback; got != want {
			t.Errorf("the feedback is %s, want %s", got, want)
		}
	}
}

func TestFinishingAMakeUpEarlyReleasesNothing(t *testing.T) {
	d := startOneStudent(t).withExam(store.Exam{HoldsFeedback: true})
	check(t, d.Courses.Extend(t.Context(), access.Operator, d.exam.ID, d.student.ID, d.now().AddDate(0, 0, 7)))
	d.pass(48 * time.Hour)
	check(t, errors.Join(d.start(""), d.Exams.Finish(t.Context(), d.student.Actor, d.exam.ID)))
	if apptest.Must(d.Problems.Find(t.Context(), d.student.Actor, "expansion")).HeldUntil.IsZero() {
		t.Error("the explanations are out, and the finish can still be undone")
	}
}

func TestHomeworkSentBetweenTwoGoesIsClosedInTheSecond(t *testing.T) {
	c := startOneStudent(t)
	homework := c.save(c.homework("Homework", 10, -1, 9, 9))
	d := c.withExam(store.Exam{})
	check(t, errors.Join(d.start(""), d.Exams.Reset(apptest.Agreeing(t), access.Operator, d.exam.ID, d.student.ID)))
	between := apptest.Must(c.handIn(homework))
	check(t, d.start(""))
	listed, _, err := c.Submissions.List(t.Context(), c.student.Actor, store.SubmissionFilter{})
	if _, sourceErr := c.Submissions.Source(t.Context(), c.student.Actor, between); err != nil || len(listed) > 0 || !errors.Is(sourceErr, store.ErrNotFound) {
		t.Errorf("%d submissions are listed (%v), and reading the source gives %v", len(listed), err, sourceErr)
	}
}

func TestAnExamsDraftOutlastsAGapInItsTime(t *testing.T) {
	d := startOneStudent(t).withExam(store.Exam{})
	var draft store.Draft
	save := func(text string) {
		draft = apptest.Must(d.Submissions.SaveDraft(t.Context(), d.student.Actor, "expansion", store.Draft{Source: sourceWith(text), Revision: draft.Revision}))
	}
	check(t, d.start(""))
	save("first")
	d.pass(time.Hour)
	save("just too late")
	check(t, d.Exams.SetExtraTime(t.Context(), access.Operator, d.exam.ID, d.student.ID, 10))
	save("final")
	d.pass(time.Hour)
	if got := apptest.Must(d.Submissions.Drafts(t.Context(), d.student.Actor, "expansion")).Saved[0].Source.Main().Content; string(got) != "final" {
		t.Errorf("afterwards the editor has %q", got)
	}
}
