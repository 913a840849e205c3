package app_test

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/queue"
	"judge/internal/core/store"
	"judge/internal/judging/worker"
	"judge/internal/service/authoring"
	"judge/internal/service/rejudge"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// patientPackage lets a program sleep for longer than a test waits for anything.
const patientPackage = `-- problem.yaml --
problem_format_version: 2025-09
name: Patient
limits:
  time_limit: 60
-- statement/problem.en.md --
Print the input.
-- data/secret/1.in --
1
-- data/secret/1.ans --
1
-- data/secret/2.in --
2
-- data/secret/2.ans --
2
`

func TestAStudentIsServedWhileAnothersProgramsSleepInEverySlot(t *testing.T) {
	judge, ctx := apptest.Start(t, app.Config{}).Work(), t.Context()
	judge.KeepTests(func(test authoring.ListedTest) bool { return test.Number == 1 })
	hog, student := judge.User("hog", store.Student), judge.User("student", store.Student)
	patient := apptest.Must(judge.ImportText(patientPackage)).ID
	var sleepers []string
	for range 30 {
		sleeper := program.SingleFile("", "c", []byte("#include <unistd.h>\nint main(void) { pause(); }"))
		sleepers = append(sleepers, apptest.Must(judge.Submissions.Submit(ctx, hog.Actor, patient, "", sleeper)))
	}
	apptest.Eventually(t, "the first sleeper is on its tests", func() bool {
		return apptest.Must(judge.Submissions.Find(ctx, hog.Actor, sleepers[0], 0)).Report.TestCount > 0
	})

	if v := judge.Judged(student, apptest.Example("wrong_answer/extra-output.c")); v.Report.Verdict != problem.WrongAnswer || v.Explanation.Counterexample == nil {
		t.Errorf("the student got %s, explained by %+v", v.Report.Verdict, v.Explanation)
	}
	run := apptest.Must(judge.Submissions.StartCustomRun(ctx, student.Actor, "expansion", apptest.Example("accepted/linked.c"), []byte("1 2 1\n9\n1.\n")))
	apptest.Eventually(t, "the student's run ends", func() bool {
		return apptest.Must(judge.Submissions.CustomRun(ctx, student.Actor, run)).Status == queue.Done
	})
	for i, id := range sleepers {
		if v := apptest.Must(judge.Submissions.Find(ctx, hog.Actor, id, 0)); v.Status == queue.Done {
			t.Errorf("sleeper %d got %s before the student was served", i+1, v.Report.Verdict)
		}
	}
}

func TestARejudgeOfSleepersLeavesRoomForAnExplanation(t *testing.T) {
	judge, ctx := apptest.Start(t, app.Config{}), t.Context()
	judge.KeepTests(func(test authoring.ListedTest) bool { return test.Number == 1 })
	patient := apptest.Must(judge.ImportText(patientPackage)).ID
	for i := range worker.Loops(2) {
		sleeper := program.SingleFile("", "c", []byte("#include <unistd.h>\nint main(void) { pause(); }"))
		apptest.Must(judge.Submissions.Submit(ctx, judge.User(fmt.Sprint("sleeper", i), store.Student).Actor, patient, "", sleeper))
		finish(t, judge, take(t, judge, false), problem.Accepted)
	}
	rejudge := apptest.Must(judge.Rejudges.Start(ctx, access.Operator, rejudge.Request{ProblemID: patient, Rerun: true}))
	judge.Work().Judged(judge.User("student", store.Student), apptest.Example("wrong_answer/extra-output.c"))
	if left := apptest.Must(judge.Rejudges.Find(ctx, access.Operator, rejudge)).Remaining; left < worker.Loops(2) {
		t.Errorf("the explanation waited until only %d sleepers were left", left)
	}
}

// damage changes the database behind the judge's back.
func damage(t *testing.T, judge *apptest.Judge, statement string) {
	t.Helper()
	db := apptest.Must(sql.Open("sqlite3", filepath.Join(judge.Dir, app.DatabaseName)+"?_busy_timeout=15000"))
	defer db.Close()
	apptest.Must(db.ExecContext(t.Context(), statement))
}

func TestAJobThatCannotBeReadIsAJudgeErrorAndBlocksNothing(t *testing.T) {
	const ofFirst = ` WHERE id = (SELECT min(id) FROM jobs)`
	for name, statement := range map[string]string{
		"details":        `UPDATE jobs SET details = '{'` + ofFirst,
		"missing source": `UPDATE jobs SET source_id = 999` + ofFirst,
		"version":        `UPDATE versions SET manifest = '{', needs = '{' WHERE problem_id <> 'expansion'`,
	} {
		t.Run(name, func(t *testing.T) {
			var c clock
			judge, ctx := apptest.Start(t, app.Config{Now: c.now}), t.Context()
			student, other := judge.User("a", store.Student), apptest.Must(judge.ImportText(patientPackage)).ID
			apptest.Must(judge.Submissions.Submit(ctx, student.Actor, other, "", program.SingleFile("", "c", []byte("damaged"))))
			damage(t, judge, statement)
			for range 3 {
				submit(t, judge, student, "whole")
				next := take(t, judge, false)
				if got := string(next.Source.Main().Content); got != "whole" {
					t.Fatalf("the next job is %q", got)
				}
				finish(t, judge, next, problem.Accepted)
				apptest.Must(judge.Status.Health(ctx, access.Operator))
				c.pass(time.Minute)
			}
			failed := apptest.Must(judge.Status.Health(ctx, access.Operator)).Failed
			if len(failed) != 1 || !strings.Contains(failed[0].LastError, "cannot be read") {
				t.Fatalf("the instructor sees %+v", failed)
			}
			// Without its version, no page of the problem can be shown.
			if name != "version" {
				if got := judge.Settled(student, failed[0].SubmissionID).Report.Verdict; got != problem.JudgeError {
					t.Errorf("the student sees %s", got)
				}
			}
		})
	}
}

func TestTheServerStartsThoughARunningJobCannotBeRead(t *testing.T) {
	judge := apptest.Start(t, app.Config{})
	student := judge.User("a", store.Student)
	submit(t, judge, student, "damaged")
	submit(t, judge, student, "whole")
	take(t, judge, false)
	judge.Stop()
	damage(t, judge, `UPDATE jobs SET details = '{' WHERE state = 'running'`)
	if got := string(take(t, apptest.Start(t, app.Config{Dir: judge.Dir}), false).Source.Main().Content); got != "whole" {
		t.Errorf("the next job is %q", got)
	}
}
