package web

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/app/backup"
	"judge/internal/app/upgradetest"
	"judge/internal/base/testenv"
)

// upgraded is a judge that serves the data of an earlier format, at the time when that data was recorded.
type upgraded struct {
	upgradetest.Fixture
	judge  *apptest.Judge
	server *Server
}

func upgrade(t *testing.T, fixture upgradetest.Fixture, dir string) upgraded {
	t.Helper()
	judge := apptest.Start(t, app.Config{Dir: dir, Now: func() time.Time { return fixture.RecordedAt }})
	return upgraded{fixture, judge, apptest.Must(New(judge.App, Config{}))}
}

func eachUpgraded(t *testing.T, test func(*testing.T, upgraded)) {
	t.Helper()
	upgradetest.Each(t, func(t *testing.T, fixture upgradetest.Fixture) { test(t, upgrade(t, fixture, fixture.Folder(t))) })
}

func (u upgraded) with(secrets upgradetest.Account) visitor {
	return visitor{u.server, apptest.Account{Session: secrets.Session, Token: secrets.Token}}
}

func (u upgraded) as(name string) visitor { return u.with(u.Accounts[name]) }

func (u upgraded) stranger() visitor { return u.with(upgradetest.Account{}) }

// reportOf is what the teacher gets from the API for a submission of the fixture.
func (u upgraded) reportOf(description string) reply {
	return u.as("teacher").get("/api/v1/submissions/" + u.Submissions[description])
}

func (u upgraded) awaitVerdict(t *testing.T, description string) reply {
	t.Helper()
	apptest.Eventually(t, description+" is judged", func() bool { return strings.Contains(u.reportOf(description).body, `"status":"done"`) })
	return u.reportOf(description)
}

// expectPoints compares a mark of the API's gradebook, written as JSON.
func (u upgraded) expectPoints(t *testing.T, student, problem, want string) {
	t.Helper()
	var book struct {
		Students []struct {
			User  string
			Marks []struct {
				Problem string
				Points  json.RawMessage
			}
		}
	}
	if err := json.Unmarshal([]byte(u.as("teacher").get("/api/v1/gradebook").body), &book); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, row := range book.Students {
		for _, mark := range row.Marks {
			if row.User == student && mark.Problem == problem {
				got = append(got, string(mark.Points))
			}
		}
	}
	if len(got) != 1 || got[0] != want {
		t.Errorf("%s has the points %v on %s, want %s", student, got, problem, want)
	}
}

func restored(t *testing.T, archive string) string {
	t.Helper()
	dir := t.TempDir()
	if err := backup.Restore(t.Context(), archive, dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestOldDataGivesTheAnswersThatItGave(t *testing.T) {
	eachUpgraded(t, func(t *testing.T, u upgraded) { u.expectRecordedAnswers(t) })
}

func TestOldDataFromABackupGivesTheSameAnswers(t *testing.T) {
	testenv.Slow(t)
	upgradetest.Each(t, func(t *testing.T, fixture upgradetest.Fixture) {
		upgrade(t, fixture, restored(t, fixture.Backup(t))).expectRecordedAnswers(t)
	})
}

func TestOldDataLosesOnlyUnusedFilesInASweep(t *testing.T) {
	t.Parallel()
	upgradetest.Each(t, func(t *testing.T, fixture upgradetest.Fixture) {
		dir := fixture.Folder(t)
		unneeded := filepath.Join(dir, "files", strings.Repeat("0", 64))
		if err := os.WriteFile(unneeded, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		u := upgrade(t, fixture, dir)
		// The copy of the old database and the files' youth would each keep every file, whatever the new database says.
		for _, kept := range apptest.Must(filepath.Glob(filepath.Join(dir, "judge.db.format-*"))) {
			if err := os.Remove(kept); err != nil {
				t.Fatal(err)
			}
		}
		for _, file := range apptest.Must(filepath.Glob(filepath.Join(dir, "files", "*"))) {
			if err := os.Chtimes(file, time.Time{}, time.Unix(1, 0)); err != nil {
				t.Fatal(err)
			}
		}
		if err := u.judge.RemoveUnusedFiles(t.Context()); err != nil {
			t.Fatal(err)
		}
		if _, err := os.Stat(unneeded); err == nil {
			t.Error("the sweep left a file that nothing needs")
		}
		for _, needed := range fixture.NeededFiles() {
			if _, err := os.Stat(filepath.Join(dir, needed)); err != nil {
				t.Errorf("the sweep removed %s", needed)
			}
		}
	})
}

func TestOldDataKeepsItsPasswordsAndTokens(t *testing.T) {
	fixture := upgradetest.Of(1)
	u := upgrade(t, fixture, fixture.Folder(t))
	// These were chosen at the set-up, made by a command, and chosen on an invitation.
	for _, name := range []string{"teacher", "assistant", "student-3"} {
		t.Run("the password of "+name, func(t *testing.T) {
			session := u.stranger().post("/signin", "name", name, "password", u.Accounts[name].Password).expect(t, http.StatusSeeOther).session()
			u.with(upgradetest.Account{Session: session}).get("/account").expect(t, http.StatusOK, name)
		})
	}
	t.Run("a deactivated student's", func(t *testing.T) {
		if u.stranger().post("/signin", "name", "deactivated", "password", u.Deactivated.Password).session() != "" {
			t.Error("the password begins a session")
		}
		u.with(u.Deactivated).get("/account").expect(t, http.StatusSeeOther)
		u.with(u.Deactivated).get("/api/v1/problems").expect(t, http.StatusUnauthorized)
	})
	t.Run("a session in the students' view", func(t *testing.T) {
		u.with(upgradetest.Account{Session: u.PreviewSession}).get("/problems/draft").expect(t, http.StatusNotFound)
		u.as("assistant").get("/problems/draft").expect(t, http.StatusOK)
	})
	t.Run("an invitation", func(t *testing.T) {
		if u.stranger().post("/signin", "name", "invited", "password", "").session() != "" {
			t.Error("an empty password begins a session")
		}
		session := u.stranger().post("/invitation/"+u.Invitation, "password", "a new password").expect(t, http.StatusSeeOther).session()
		u.with(upgradetest.Account{Session: session}).get("/").expect(t, http.StatusOK, "Week 2")
		u.stranger().post("/signin", "name", "invited", "password", "a new password").expect(t, http.StatusSeeOther)
	})
	t.Run("the join code", func(t *testing.T) {
		u.stranger().post("/join", "code", u.JoinCode, "name", "student-4", "password", "a new password").expect(t, http.StatusSeeOther)
		u.expectPoints(t, "student-4", "sum", "0")
	})
}

func TestOldDataHasItsWaitingJobsJudged(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	eachUpgraded(t, func(t *testing.T, u upgraded) {
		u.judge.Work()
		t.Run("a submission", func(t *testing.T) {
			u.awaitVerdict(t, "queued").expect(t, http.StatusOK, `"verdict":"AC"`)
		})
		t.Run("a submission in CP949", func(t *testing.T) {
			u.awaitVerdict(t, "cp949-queued").expect(t, http.StatusOK, `"verdict":"AC"`, "CP949")
			u.expectPoints(t, "student-3", "degrees", "10")
		})
		t.Run("a rejudge of sources in every encoding", func(t *testing.T) {
			page, teacher := "/rejudges/"+u.Rejudges["unfinished"], u.as("teacher")
			apptest.Eventually(t, "the rejudge has ended", func() bool { return strings.Contains(teacher.get(page).body, `data-remaining="0"`) })
			if changes := storedPartsOf(teacher.get(page).body, page); changes != "" {
				t.Errorf("the rejudge changes verdicts:\n%s", changes)
			}
			teacher.get(page).lacks(t, "The judge failed")
			teacher.post(page, "apply", "1").expect(t, http.StatusSeeOther)
		})
		t.Run("a new submission to the imported problem", func(t *testing.T) {
			source := u.as("teacher").get("/submissions/" + u.Submissions["large-counterexample"] + "/source").body
			page := u.as("student-3").post("/problems/sum/submit", "file@main.c", source).expect(t, http.StatusSeeOther).header.Get("Location")
			apptest.Eventually(t, "it is judged", func() bool { return strings.Contains(u.as("student-3").get("/api/v1"+page).body, `"status":"done"`) })
			u.as("student-3").get("/api/v1"+page).expect(t, http.StatusOK, `"verdict":"WA"`, `"score":40`)
		})
	})
}

func TestOldDataHasARejudgeThatCanBeApplied(t *testing.T) {
	eachUpgraded(t, func(t *testing.T, u upgraded) {
		u.expectPoints(t, "student-2", "twice", "7.5")
		u.as("teacher").open(t, "/rejudges/"+u.Rejudges["open"]).with("apply", "1").submit().expect(t, http.StatusSeeOther)
		u.reportOf("to-be-rejudged").expect(t, http.StatusOK, `"verdict":"WA"`)
		u.expectPoints(t, "student-2", "twice", "0")
	})
}

func TestOldDataHasARerunThatSearchesAgain(t *testing.T) {
	fixture := upgradetest.Of(2)
	u := upgrade(t, fixture, fixture.Folder(t))
	u.as("teacher").post("/rejudges/"+u.Rejudges["rerun"], "apply", "1").expect(t, http.StatusSeeOther)
	u.reportOf("large-counterexample").expect(t, http.StatusOK, `"explaining":true`)
}

func TestOldDataHasAStatementThatCanBeEditedAndRestored(t *testing.T) {
	eachUpgraded(t, func(t *testing.T, u upgraded) {
		teacher := u.as("teacher")
		form := teacher.open(t, "/problems/sum/edit")
		form.with("text", "Rewritten.").submit().expect(t, http.StatusSeeOther)
		teacher.post("/problems/sum/restore", "statement", "1").expect(t, http.StatusSeeOther)
		teacher.open(t, "/problems/sum/edit").expectField(t, "text", strings.ReplaceAll(form.fields.Get("text"), "\r\n", "\n"))
	})
}
