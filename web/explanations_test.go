package web

import (
	"net/http"
	"strconv"
	"testing"
	"time"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/service/authoring"
	"judge/internal/service/rejudge"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// A program that prints 2 only for 1 passes for a reference on the one test, and is wrong on every other input.
const (
	badReference = `printf("%d\n", n == 1 ? 2 : 777);`
	wrongOnOne   = `printf("%d\n", n == 1 ? 0 : 2 * n);`
	wrongOnAll   = `printf("%d\n", n == 1 ? 0 : -n);`
)

// skipsOne is a generator that never makes the one test's input.
const skipsOne = `puts("5");`

func (d doubling) equipBadly() {
	d.save("reference", badReference)
	d.save("generator", skipsOne, "size", "1")
}

func (d doubling) rejudge(rerun bool) string {
	return apptest.Must(d.Rejudges.Start(d.t.Context(), access.Operator, rejudge.Request{ProblemID: "doubling", Rerun: rerun}))
}

func (d doubling) apply(rejudge string) {
	apptest.Eventually(d.t, "the rejudge is applied", func() bool { return d.Rejudges.Decide(d.t.Context(), access.Operator, rejudge, true) == nil })
}

// expectedOutput is the one that a submission's counterexample gives, or empty if it has none.
func (d doubling) expectedOutput(id string) string {
	if found := d.Settled(d.teacher.who, id).Explanation; found != nil && found.Counterexample != nil {
		return found.Counterexample.Evidence.Expected.Text
	}
	return ""
}

func TestARejudgeAfterFixingTheReferenceDropsTheFalseCounterexample(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.Work()
	d.equipBadly()
	id := d.hand(d.student, wrongOnOne)
	if got := d.expectedOutput(id); got != "777\n" {
		t.Fatalf("the bad reference expects %q", got)
	}
	d.save("reference", doubles)
	d.apply(d.rejudge(true))
	if got := d.expectedOutput(id); got != "" {
		t.Errorf("a counterexample still expects %q", got)
	}
}

func TestFixingTheReferenceRenewsCounterexamplesWithNoRejudge(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.Work()
	d.equipBadly()
	id := d.judged(d.student, wrongOnAll).ID
	d.save("reference", doubles)
	if got := d.expectedOutput(id); got != "10\n" {
		t.Errorf("the counterexample expects %q", got)
	}
}

var failsTheTest = report.Report{Verdict: problem.WrongAnswer, Toolchain: "gcc 1", Tests: []report.TestResult{{Number: 1, Verdict: problem.WrongAnswer}}}

func TestAnExplanationThatStillWaitsUsesTheFixedReference(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.equipBadly()
	id := d.hand(d.student, wrongOnAll)
	finishNext(t, d.Judge, false, job.Result{Report: failsTheTest})
	d.save("reference", doubles)
	d.Work()
	if got := d.expectedOutput(id); got != "10\n" {
		t.Errorf("the counterexample expects %q", got)
	}
}

func TestARejudgeFromBeforeTheFixExplainsWithTheFixedReference(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.Work()
	d.equipBadly()
	id := d.judged(d.student, wrongOnAll).ID
	early := d.rejudge(true)
	d.save("reference", doubles)
	d.apply(early)
	if got := d.expectedOutput(id); got != "10\n" {
		t.Errorf("the counterexample expects %q", got)
	}
}

// scriptedExplanation gives a submission a failure and a diagnosed counterexample, with no worker.
func (d doubling) scriptedExplanation() string {
	id := d.hand(d.student, wrongOnAll)
	finishNext(d.t, d.Judge, false, job.Result{Report: failsTheTest})
	finishNext(d.t, d.Judge, true, job.Result{Explanation: &report.Explanation{
		Diagnosis:      &report.Diagnosis{ID: "output-format"},
		Counterexample: &report.Counterexample{Verdict: problem.WrongAnswer, Input: "5\n", Evidence: report.Failure{Got: report.Excerpt{Text: "OLD OUTPUT"}}},
	}})
	return id
}

func TestARejudgeReusesAnExplanationOnlyIfAllThatItRestsOnIsUnchanged(t *testing.T) {
	t.Parallel()
	addTest := func(d doubling) {
		apptest.Must(d.Authoring.AddTest(d.t.Context(), access.Operator, "doubling", authoring.NewTest{}, bundle.TextUpload("", "2\n"), nil))
	}
	for name, c := range map[string]struct {
		change        func(doubling)
		report        func(*report.Report)
		rerun, reused bool
	}{
		"nothing":          {reused: true},
		"another test":     {change: addTest, reused: true},
		"a known solution": {change: func(d doubling) { d.save("wrong_answer", printsZero) }, reused: true},
		"run again":        {rerun: true},
		"the reference":    {change: func(d doubling) { d.save("reference", doubles) }},
		"a validator":      {change: func(d doubling) { d.save("validator", acceptsAll) }},
		"the generator":    {change: func(d doubling) { d.save("generator", skipsOne, "size", "2") }},
		"a checker":        {change: func(d doubling) { d.save("checker", acceptsAll) }},
		"the comparison":   {change: func(d doubling) { d.teacher.post(doublingPath+"/programs", "comparison", "case") }},
		"the limits":       {change: func(d doubling) { d.configure(func(s *authoring.Settings) { s.Limits.MemoryMiB = 64 }) }},
		"the toolchain":    {report: func(r *report.Report) { r.Toolchain = "gcc 2" }},
		"the time factor":  {report: func(r *report.Report) { r.TimeLimitMillis = 6000 }},
		"the failed test":  {change: addTest, report: func(r *report.Report) { r.Tests = []report.TestResult{{Number: 2, Verdict: problem.WrongAnswer}} }},
		"a sample or not": {report: func(r *report.Report) {
			r.Tests = []report.TestResult{{Number: 1, Sample: true, Verdict: problem.WrongAnswer}}
		}},
		"the way of failing": {report: func(r *report.Report) { r.Tests = []report.TestResult{{Number: 1, Verdict: problem.RuntimeError}} }},
	} {
		t.Run(name, func(t *testing.T) {
			d, report := startDoubling(t), failsTheTest
			d.equipBadly()
			id := d.scriptedExplanation()
			if c.change != nil {
				c.change(d)
			}
			if c.report != nil {
				c.report(&report)
			}
			rejudge := d.rejudge(c.rerun)
			finishNext(t, d.Judge, true, job.Result{Report: report})
			d.apply(rejudge)
			got := apptest.Must(d.Submissions.Find(t.Context(), access.Operator, id, 0))
			if reused := got.Explanation != nil; reused != c.reused || got.Explaining == reused {
				t.Errorf("reused: %t, searching again: %t", reused, got.Explaining)
			}
		})
	}
}

func TestTheClassPageShowsNoExampleFromAnotherComparison(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.equipBadly()
	d.scriptedExplanation()
	d.teacher.get(doublingPath+"/class/output-format").expect(t, http.StatusOK, "OLD OUTPUT")
	d.teacher.post(doublingPath+"/programs", "comparison", "float", "tolerance", "100").expect(t, http.StatusSeeOther)
	d.teacher.get(doublingPath+"/class/output-format").expect(t, http.StatusOK, "no small example").lacks(t, "OLD OUTPUT")
	d.teacher.get(doublingPath+"/class").expect(t, http.StatusOK, "from an older version")
}

func TestARejudgeThatTheJudgeFailedAtClaimsNoComparison(t *testing.T) {
	t.Parallel()
	now := time.Now()
	judge := apptest.Start(t, app.Config{Now: func() time.Time { return now }})
	teacher := visitor{apptest.Must(New(judge.App, Config{})), judge.User("instructor", store.Instructor)}
	explainedSubmission(t, judge, teacher.who)
	page := teacher.post("/problems/expansion/rejudge").header.Get("Location")
	for range 3 {
		now = now.Add(time.Minute)
		finishNext(t, judge, true, job.Result{Failure: "the disk is full"})
	}
	teacher.get(page).expect(t, http.StatusOK, "No submission has a new result").lacks(t, "0 of 1")
}

func TestARejudgeThatALaterOneOvertookSaysSo(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.Work()
	d.judged(d.student, doubles)
	early := d.rejudge(false)
	d.apply(d.rejudge(false))
	apptest.Eventually(t, "the early rejudge ends", func() bool { return apptest.Must(d.Rejudges.Find(t.Context(), access.Operator, early)).Remaining == 0 })
	d.teacher.get("/rejudges/"+early).expect(t, http.StatusOK, "judged again since").lacks(t, "0 of 1")
}

func TestRestoringAGoodReferenceRenewsCounterexamples(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.Work()
	d.save("reference", doubles)
	d.save("generator", skipsOne, "size", "1")
	good := apptest.Must(d.Problems.Find(t.Context(), access.Operator, "doubling")).Version
	d.save("reference", badReference)
	id := d.judged(d.student, wrongOnAll).ID
	misled := d.expectedOutput(id)
	d.teacher.post(doublingPath+"/restore", "version", strconv.Itoa(good)).expect(t, http.StatusSeeOther)
	if got := d.expectedOutput(id); got == misled || got == "" {
		t.Errorf("the student was told to print %q, and after the restore %q", misled, got)
	}
}
