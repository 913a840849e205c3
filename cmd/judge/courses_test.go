package main

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/course"
	"judge/web"
)

func TestCommandsChooseAmongCourses(t *testing.T) {
	t.Parallel()
	judge, ctx := apptest.Start(t, app.Config{}), t.Context()
	teacher := judge.User("teacher", store.Instructor)
	apptest.Must(judge.Courses.Create(ctx, teacher.Actor, course.Details{Name: "Compilers", TimeZone: "UTC"}, false))
	run := func(wantCode int, wantText string, args ...string) string {
		t.Helper()
		command := exec.Command("judge", args...)
		command.Env = append(os.Environ(), "JUDGE_DATA="+judge.Dir)
		out, _ := command.CombinedOutput()
		if code := command.ProcessState.ExitCode(); code != wantCode || !strings.Contains(string(out), wantText) {
			t.Fatalf("judge %v gave %d and %q, want %d and %q", args, code, out, wantCode, wantText)
		}
		return strings.TrimSpace(string(out))
	}

	run(exitOK, "number 1. Choose another with --course", "user", "add", "early")
	run(exitBadInput, "They are: 1, 2 (Compilers)", "user", "add", "ann", "--course", "Biology")
	run(exitOK, "", "user", "add", "ann", "--course", "compilers")
	token := run(exitOK, "", "user", "token", "ann")
	run(exitBadInput, "is taken", "user", "add", "ann", "--course", "1")
	run(exitOK, "", "user", "add", "ann", "--course", "1", "--role", "assistant", "--existing")
	run(exitBadInput, "already", "user", "add", "ann", "--course", "1", "--existing")
	run(exitOK, "number 1", "user", "token", "ann")
	run(exitOK, "", "user", "password", "ann")
	if ann := apptest.Must(judge.Accounts.TokenActor(ctx, token)); ann.CourseID != 2 || ann.Role != store.Student {
		t.Errorf("the token stands for %+v, want a student of course 2", ann.Enrolment)
	}

	if err := judge.Courses.End(ctx, access.Operator); err != nil {
		t.Fatal(err)
	}
	run(exitOK, "", "user", "add", "ben")
	server := httptest.NewServer(apptest.Must(web.New(judge.App, web.Config{})))
	defer server.Close()
	source := filepath.Join(t.TempDir(), "a.c")
	if err := os.WriteFile(source, []byte("int main(void) {}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	run(exitBadInput, "This course has ended", "submit", source, "--server", server.URL, "--token", token, "--course", "1")
}
