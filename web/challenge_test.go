package web

import (
	"net/http"
	"testing"
	"time"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/authoring"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

func TestAChallengeSaysHowManyInputsItTried(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.Work()
	d.equip(doubles)
	d.judged(d.student, doubles)
	d.audit("challenge").expect(t, http.StatusOK, "The accepted submission held", "4 fresh inputs")

	d.judged(d.student, addsOne)
	d.teacher.get(doublingPath+"/strength").expect(t, http.StatusOK, "One accepted submission was not part of this challenge").lacks(t, "alert good")
}

func TestAChallengeWhoseInputsAreAllRefusedCheckedNothing(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.Work()
	d.save("reference", doubles)
	d.teacher.post(doublingPath+"/program", "duty", "generator", "size", "1", "file@large.c", readingProgram(`puts("999");`)).expect(t, http.StatusSeeOther)
	d.save("validator", `puts("TOO LARGE"); return n < 10 ? 42 : 43;`)
	d.judged(d.student, addsOne)
	d.audit("challenge").expect(t, http.StatusOK, "Nothing was checked", "TOO LARGE").lacks(t, "held", "alert good")
}

// scriptedChallenge starts a challenge of accepted submissions to the built-in problem, and ends each of its jobs
// with one of the results. A failure is repeated until the judge gives up.
func scriptedChallenge(t *testing.T, results ...job.Result) reply {
	now := time.Now()
	judge := apptest.Start(t, app.Config{Now: func() time.Time { return now }})
	teacher := visitor{apptest.Must(New(judge.App, Config{})), judge.User("instructor", store.Instructor)}
	for range results {
		apptest.Must(judge.Submissions.Submit(t.Context(), teacher.who.Actor, "expansion", "", anySource))
		finishNext(t, judge, false, job.Result{Report: report.Report{Verdict: problem.Accepted}})
	}
	teacher.post("/problems/expansion/challenge").expect(t, http.StatusSeeOther)
	for _, result := range results {
		finishNext(t, judge, true, result)
		for attempt := 1; result.Failure != "" && attempt < 3; attempt++ {
			now = now.Add(time.Minute)
			finishNext(t, judge, true, result)
		}
	}
	return teacher.get("/problems/expansion/strength")
}

func TestAChallengeThatTheJudgeFailedAtCheckedNothing(t *testing.T) {
	scriptedChallenge(t, job.Result{Failure: "the disk is full"}).
		expect(t, http.StatusOK, "Nothing was checked", "the disk is full").lacks(t, "held", "alert good")
}

func TestAChallengeCountsOnlyTheSubmissionsThatItRan(t *testing.T) {
	held := job.Result{Explanation: &report.Explanation{Coverage: &report.Coverage{Tried: 17}}}
	scriptedChallenge(t, held, job.Result{Failure: "the disk is full"}).
		expect(t, http.StatusOK, "1 of 2 accepted submissions held", "17 fresh inputs", "the disk is full").lacks(t, "Nothing was checked", "alert good")
}

func TestAChallengeStoredWithNoCountClaimsNone(t *testing.T) {
	scriptedChallenge(t, job.Result{Explanation: &report.Explanation{Effort: &report.Effort{Runs: 60}}}).
		expect(t, http.StatusOK, "was not recorded").lacks(t, "held", "Nothing was checked", "alert good")
}

func TestFindingsThatRestOnAnOldReferenceAreMarked(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.Work()
	d.equip(addsOne)
	d.judged(d.student, doubles)
	const warning = "may no longer be true"
	d.audit("challenge").expect(t, http.StatusOK, "card break").lacks(t, warning)
	d.save("wrong_answer", printsZero)
	d.teacher.get(doublingPath+"/strength").lacks(t, warning)
	d.save("reference", doubles)
	d.teacher.get(doublingPath+"/strength").expect(t, http.StatusOK, warning)
}

func TestAnAdoptedCounterexampleJoinsTheChosenGroup(t *testing.T) {
	t.Parallel()
	for chosen, want := range map[string]string{"small": "small", "": "large"} {
		d := startDoubling(t)
		d.Work()
		d.equip(doubles)
		d.judged(d.student, addsOne)
		d.configure(func(s *authoring.Settings) {
			s.Groups = []authoring.GroupEdit{{Group: problem.Group{Name: "small", Points: 30}}, {Group: problem.Group{Name: "large", Points: 70}}}
		})
		d.audit("challenge").expect(t, http.StatusOK, `<select name="group" required>`)
		adopt := doublingPath + "/challenge/" + d.strength().FailingInputs[0].ID
		d.teacher.post(adopt, "group", "gone").expect(t, http.StatusUnprocessableEntity)
		d.teacher.post(adopt, "group", chosen).expect(t, http.StatusSeeOther)
		if got := apptest.Must(d.Authoring.Suite(t.Context(), access.Operator, "doubling")).Tests[1].Group; got != want {
			t.Errorf("choosing %q put the test in %q", chosen, got)
		}
	}
}
