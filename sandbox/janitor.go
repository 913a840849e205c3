//go:build linux && cgo

package sandbox

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	janitorVariable = "JUDGE_SANDBOX_JANITOR"
	// namePrefix starts the name of every work folder and cgroup home.
	namePrefix = "judge-sandbox-"
)

// leftovers is what a Sandbox puts on the host.
type leftovers struct {
	WorkDir string
	Cgroups *cgroupHome
}

// janitor is a process that removes the leftovers when its standard input closes, as it does when the
// judge dies in any way.
type janitor struct {
	process    *exec.Cmd
	leash      io.Closer
	complaints bytes.Buffer
}

func init() {
	encoded, asked := os.LookupEnv(janitorVariable)
	if !asked {
		return
	}
	// A service manager signals the judge and its janitor together.
	signal.Ignore(unix.SIGINT, unix.SIGTERM, unix.SIGHUP, unix.SIGPIPE)
	var l leftovers
	err := json.Unmarshal([]byte(encoded), &l)
	if err == nil {
		_, _ = io.Copy(io.Discard, os.Stdin)
		err = l.remove()
	}
	if err != nil {
		fmt.Fprint(os.Stderr, err)
		os.Exit(1)
	}
	syscall.Exit(0)
}

func (l leftovers) remove() error {
	err := os.RemoveAll(l.WorkDir)
	if l.Cgroups != nil {
		err = errors.Join(err, l.Cgroups.remove())
	}
	return err
}

func startJanitor(l leftovers) (*janitor, error) {
	encoded, err := json.Marshal(l)
	if err != nil {
		return nil, err
	}
	j := &janitor{}
	j.process = &exec.Cmd{
		Path: selfExecutable, Args: []string{"judge-janitor"}, Dir: "/", Stderr: &j.complaints,
		// A binary built with the race detector would otherwise wait a second before it exits.
		Env:         []string{janitorVariable + "=" + string(encoded), "GORACE=atexit_sleep_ms=0"},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if j.leash, err = j.process.StdinPipe(); err != nil {
		return nil, err
	}
	return j, j.process.Start()
}

// finish has the janitor clean up now.
func (j *janitor) finish() error {
	j.leash.Close()
	if err := j.process.Wait(); err != nil {
		return fmt.Errorf("clean up after the sandbox: %w: %s", err, j.complaints.String())
	}
	return nil
}

// claim locks a folder to show that its Sandbox is alive, until the result is closed.
func claim(dir string) (*os.File, error) {
	folder, err := os.OpenFile(dir, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	if err := unix.Flock(int(folder.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		folder.Close()
		return nil, err
	}
	return folder, nil
}

// sweep removes from parent this user's unclaimed leftovers, whose janitor was killed with its judge.
// A young one may belong to a Sandbox that is about to claim it.
func sweep(parent string, remove func(string) error) {
	const minAge = time.Minute
	candidates, _ := filepath.Glob(filepath.Join(parent, namePrefix+"*"))
	for _, dir := range candidates {
		var info unix.Stat_t
		if unix.Lstat(dir, &info) != nil || int(info.Uid) != os.Geteuid() || time.Since(time.Unix(info.Mtim.Unix())) < minAge {
			continue
		}
		if folder, err := claim(dir); err == nil {
			_ = remove(dir) // The next start tries again.
			folder.Close()
		}
	}
}
