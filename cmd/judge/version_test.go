//go:build linux

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"judge/internal/base/testenv"
	"judge/internal/core/store"
	"judge/internal/judging/cluster"
)

func TestVersionNamesTheFormatAndTheProtocol(t *testing.T) {
	t.Parallel()
	var report versionReport
	if err := json.Unmarshal(testenv.Must(exec.Command("judge", "version", "--json").Output()), &report); err != nil {
		t.Fatal(err)
	}
	if report.DataFormat != store.FormatVersion || report.WorkerProtocol != cluster.Protocol {
		t.Errorf("got %+v", report)
	}
}

func TestVersionsSortByTimeForDpkg(t *testing.T) {
	t.Parallel()
	dpkg := testenv.Tool(t, "dpkg")
	rising := []string{
		revision{"ffffffff", "2026-12-31T23:00:00+09:00", false}.version(),
		revision{"ffffffff", "2026-12-31T23:00:00+09:00", true}.version(),
		revision{"00000000", "2026-12-31T15:00:00Z", false}.version(),
		revision{"", "2027-01-01T00:00:00Z", false}.version(),
		"0.0.1",
	}
	for i, later := range rising[1:] {
		if out, err := exec.Command(dpkg, "--compare-versions", rising[i], "lt", later).CombinedOutput(); err != nil || len(out) > 0 {
			t.Errorf("%s is not before %s: %s", rising[i], later, out)
		}
	}
}

func TestTheRevisionOfACheckout(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	file := filepath.Join(dir, "main.go")
	git := func(args ...string) string {
		command := exec.Command(testenv.Tool(t, "git"), append([]string{"-C", dir, "-c", "user.name=t", "-c", "user.email=t@judge.test"}, args...)...)
		command.Env = []string{"GIT_COMMITTER_DATE=2027-03-01T09:00:00+09:00"}
		return strings.TrimSpace(string(testenv.Must(command.Output())))
	}
	write := func(content string) { _ = os.WriteFile(file, []byte(content), 0o600) }
	expect := func(when, want string) {
		if got := revisionOf(t.Context(), file).version(); got != want {
			t.Errorf("%s: got %s, want %s", when, got, want)
		}
	}
	write("one")
	git("init")
	git("commit", "--allow-empty", "-m", "Another project")
	expect("inside another project's checkout", unknown)
	git("add", ".")
	git("commit", "-m", "Add")
	version := "0.0.0+20270301000000.g" + git("rev-parse", "HEAD")[:7]
	expect("committed", version)
	write("another")
	expect("changed", version+".modified")
}
