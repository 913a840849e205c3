package web

import (
	"net/http"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/store"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

func TestStrengthWithNoWrongProgramAndAFailingRightOne(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.Work()
	d.save("accepted", printsZero)
	d.audit("verify").expect(t, http.StatusOK, "No wrong program was run", "Right programs that fail").lacks(t, "is caught", "alert good")
}

func TestStrengthIsGoodOnlyForTheCurrentVersion(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.Work()
	d.save("wrong_answer", printsZero)
	d.audit("verify").expect(t, http.StatusOK, "alert good", "The wrong program is caught")
	d.save("run_time_error", addsOne)
	d.teacher.get(doublingPath+"/strength").expect(t, http.StatusOK, "These results are for version").lacks(t, "alert good")
}

func TestAWrongProgramThatDoesNotCompileIsNotCaught(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.save("wrong_answer", printsZero)
	d.teacher.post(doublingPath+"/verify").expect(t, http.StatusSeeOther)
	finishNext(t, d.Judge, true, job.Result{Report: report.Report{Verdict: problem.CompileError}})
	d.teacher.get(doublingPath+"/strength").expect(t, http.StatusOK, "No wrong program was run", "It does not compile").lacks(t, "is caught", "alert good")
}

func TestAWrongProgramThatFailsInAnotherWayIsCaught(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.save("time_limit_exceeded", printsZero)
	d.teacher.post(doublingPath+"/verify").expect(t, http.StatusSeeOther)
	// A package's rules call a program with part of the score accepted.
	finishNext(t, d.Judge, true, job.Result{Report: report.Report{
		Verdict: problem.WrongAnswer, Ruling: problem.Accepted, Score: 40, Tests: []report.TestResult{{Number: 1, Verdict: problem.WrongAnswer}},
	}})
	d.teacher.get(doublingPath+"/strength").expect(t, http.StatusOK, "another result than expected").lacks(t, "Nothing catches", "alert good")
}

func TestAProgramInAMissingLanguageIsSaidToBeUnchecked(t *testing.T) {
	t.Parallel()
	judge := apptest.Start(t, app.Config{}).Work()
	id := apptest.Must(judge.ImportText(`-- problem.yaml --
name: Doubling
limits: {time_limit: 1}
-- data/secret/1.in --
1
-- data/secret/1.ans --
2
-- submissions/wrong_answer/old.py --
#!/usr/bin/env python2
print 0
-- submissions/wrong_answer/zero.c --
` + readingProgram(printsZero))).ID
	d := doubling{Judge: judge, t: t, teacher: visitor{apptest.Must(New(judge.App, Config{})), judge.User("instructor", store.Instructor)}}
	if id != "doubling" {
		t.Fatalf("the problem is %s", id)
	}
	d.audit("verify").expect(t, http.StatusOK, "could not be run", "The one wrong program that was run is caught").lacks(t, "alert good")
}
