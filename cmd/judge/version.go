package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"judge/internal/core/store"
	"judge/internal/judging/cluster"
)

// tools/package sets these with the linker, since Go records no commit in a linked worktree or outside git.
var packagedCommit, packagedTime, packagedModified string

const unknown = "unknown"

type versionCommand struct {
	JSON bool `name:"json" help:"Print it as JSON."`
}

type versionReport struct {
	Version        string `json:"version"`
	Commit         string `json:"commit"`
	Modified       bool   `json:"modified"`
	DataFormat     int    `json:"data_format"`
	WorkerProtocol int    `json:"worker_protocol"`
	Go             string `json:"go"`
	Platform       string `json:"platform"`
}

func (c versionCommand) Run(ctx context.Context) error {
	built := cmp.Or(revision{packagedCommit, packagedTime, packagedModified == "true"}, recordedRevision())
	if built == (revision{}) && startedByGoRun() {
		_, thisFile, _, _ := runtime.Caller(0)
		built = revisionOf(ctx, thisFile)
	}
	report := versionReport{
		Version: built.version(), Commit: cmp.Or(built.commit, unknown), Modified: built.modified, DataFormat: store.FormatVersion,
		WorkerProtocol: cluster.Protocol, Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH,
	}
	if c.JSON {
		return printJSON(report)
	}
	if report.Modified {
		report.Commit += ", with changes that are not committed"
	} else if built == (revision{}) {
		report.Commit += "; Go records it only in a git clone, and not with -buildvcs=false"
	}
	_, err := fmt.Printf("judge %s\n  Commit           %s\n  Data format      %d\n  Worker protocol  %d\n  Go               %s %s\n",
		report.Version, report.Commit, report.DataFormat, report.WorkerProtocol, report.Go, report.Platform)
	return err
}

// revision is the source that a binary was built from. Its time is the commit's, in RFC 3339.
type revision struct {
	commit, time string
	modified     bool
}

// version sorts by time as a Debian version, and below any numbered release.
func (r revision) version() string {
	at, err := time.Parse(time.RFC3339, r.time)
	if err != nil {
		return unknown
	}
	version := "0.0.0+" + at.UTC().Format("20060102150405")
	if r.commit != "" {
		version += fmt.Sprintf(".g%.7s", r.commit)
	}
	if r.modified {
		version += ".modified"
	}
	return version
}

// recordedRevision is what `go build` and `go install` wrote into the binary.
func recordedRevision() (r revision) {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return r
	}
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			r.commit = setting.Value
		case "vcs.time":
			r.time = setting.Value
		case "vcs.modified":
			r.modified = setting.Value == "true"
		}
	}
	return r
}

// startedByGoRun is true of a binary in Go's work folder or cache. `go run` records no commit, but its binary is always
// that of the source as it is now. Any other may be older than its source.
func startedByGoRun() bool {
	path, _ := os.Executable()
	return strings.Contains(filepath.ToSlash(path), "/go-build")
}

// revisionOf asks git about the checkout that tracks a file. It is zero if none does.
func revisionOf(ctx context.Context, file string) revision {
	git := func(args ...string) (string, error) {
		output, err := exec.CommandContext(ctx, "git", append([]string{"-C", filepath.Dir(file)}, args...)...).Output()
		return strings.TrimSpace(string(output)), err
	}
	_, untracked := git("ls-files", "--error-unmatch", filepath.Base(file))
	head, noHead := git("-c", "log.showSignature=false", "log", "-1", "--format=%H %cI")
	changes, noStatus := git("status", "--porcelain")
	if cmp.Or(untracked, noHead, noStatus) != nil {
		return revision{}
	}
	commit, at, _ := strings.Cut(head, " ")
	return revision{commit, at, changes != ""}
}
