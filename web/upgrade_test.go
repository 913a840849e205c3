package web

import (
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/value/job"
	"judge/internal/value/report"
)

// releasedAnswers are an instructor's secrets in apptest.ReleasedFolder, and what the release answered from that folder.
type releasedAnswers struct {
	Password, Token, Session string
	At                       time.Time
	Answers                  map[string]string
}

func openReleasedFolder(t *testing.T) (*apptest.Judge, visitor, releasedAnswers) {
	var released releasedAnswers
	if err := json.Unmarshal(apptest.Must(os.ReadFile("testdata/format-1.json")), &released); err != nil {
		t.Fatal(err)
	}
	judge := apptest.Start(t, app.Config{Dir: apptest.ReleasedFolder(t), Now: func() time.Time { return released.At }})
	return judge, visitor{apptest.Must(New(judge.App, Config{})), apptest.Account{Token: released.Token, Session: released.Session}}, released
}

func TestReleasedDataGivesTheReleasesAnswers(t *testing.T) {
	t.Parallel()
	_, teacher, released := openReleasedFolder(t)
	for path, want := range released.Answers {
		// A mark has gained this field since, which breaks no client.
		if got := strings.ReplaceAll(teacher.get(path).body, `"extended":true,`, ""); got != want {
			t.Errorf("%s gives\n%s\nand the release gave\n%s", path, got, want)
		}
	}
	teacher.post("/signin", "name", "teacher", "password", released.Password).expect(t, http.StatusSeeOther)
}

func TestReleasedProblemsCanBeEditedAndRestored(t *testing.T) {
	t.Parallel()
	_, teacher, _ := openReleasedFolder(t)
	const sum = "/problems/sum"
	form := teacher.open(t, sum+"/edit")
	form.with("text", "Rewritten.").submit().expect(t, http.StatusSeeOther)
	teacher.post(sum+"/restore", "statement", "1").expect(t, http.StatusSeeOther)
	teacher.open(t, sum+"/edit").expectField(t, "text", strings.ReplaceAll(form.fields.Get("text"), "\r\n", "\n"))
}

func TestAReleasedJobThatStillWaitsCanBeTaken(t *testing.T) {
	t.Parallel()
	judge, teacher, _ := openReleasedFolder(t)
	const waiting = "/api/v1/submissions/d6d7187e-cb96-4fcc-8a33-81c4fa297b21"
	teacher.get(waiting).expect(t, http.StatusOK, `"status":"queued"`)
	finishNext(t, judge, false, job.Result{Report: report.Report{Verdict: "AC"}})
	teacher.get(waiting).expect(t, http.StatusOK, `"verdict":"AC"`)
}
