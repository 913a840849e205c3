//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/judging/cluster"
)

// stream submits right and wrong programs, whether or not the server is there, until stop is called.
func (i *installation) stream() (stop func()) {
	ctx, cancel := context.WithCancel(i.t.Context())
	var streaming sync.WaitGroup
	streaming.Go(func() {
		for n := 0; ctx.Err() == nil; n++ {
			reply, status := i.submit([]string{"AC", "WA"}[n%2])
			if status != 0 && status != http.StatusAccepted && (status != http.StatusTooManyRequests || reply.Error == "") {
				i.t.Errorf("%d: %s", status, reply.Error)
			}
			time.Sleep(200 * time.Millisecond)
		}
	})
	return func() {
		cancel()
		streaming.Wait()
	}
}

func TestKilledServerLosesNothingAndLeavesNothing(t *testing.T) {
	i := install(t)
	server, welcome := i.serve()
	if !strings.Contains(welcome, i.address+"/setup/") {
		t.Errorf("the first start printed %q", welcome)
	}
	i.inMidRun()
	stop, moments := i.stream(), rand.New(rand.NewPCG(1, 2))
	for range testenv.Count(3, 1000) {
		kill(server)
		server, _ = i.serve()
		time.Sleep(time.Duration(moments.IntN(1000)) * time.Millisecond)
	}
	stop()
	i.audit()

	i.write("wrong.c", apptest.Example("wrong_answer/straight-lines.c").Main().Content)
	submit := i.command("submit", "wrong.c", "--server", "http://"+i.address)
	submit.Env = append(submit.Env, "JUDGE_TOKEN="+i.token)
	out, _ := submit.Output()
	if submit.ProcessState.ExitCode() != exitNotAccepted {
		t.Errorf("submit ended with %v:\n%s", submit.ProcessState, out)
	}
	for _, want := range []string{"straight-lines", "2 × 2 board"} {
		if !strings.Contains(string(out), want) {
			t.Errorf("submit does not print %q:\n%s", want, out)
		}
	}
	i.stopGracefully(server)
	apptest.Eventually(t, "no work folder is left", func() bool { return len(apptest.Must(filepath.Glob(i.dir+"/judge-sandbox-*"))) == 0 })
}

func TestKilledAndFrozenWorkersLoseNothing(t *testing.T) {
	i, nats := install(t), freeAddress()
	flags := []string{"--jobs", "0", "--nats-listen", nats, "--nats-patience", "2s"}
	startWorker := func() *exec.Cmd { return i.start(i.command("worker", "--nats", "nats://"+nats)) }
	server, _ := i.serve(flags...)
	worker := startWorker()
	for range testenv.Count(1, 10) {
		id := i.inMidRun()
		kill(worker)
		worker = startWorker()
		i.await(id)

		id = i.inMidRun()
		_ = worker.Process.Signal(syscall.SIGSTOP)
		relief := startWorker()
		i.await(id)
		// The thawed worker's result is late. It must go on working, and alone.
		_ = worker.Process.Signal(syscall.SIGCONT)
		i.stopGracefully(relief)

		id = i.inMidRun()
		kill(server)
		server, _ = i.serve(flags...)
		i.await(id)
	}
	i.submit("WA")
	i.audit()
	i.stopGracefully(worker)
	i.stopGracefully(server)
}

// runNATS is the test binary's stand-in for an installed nats-server. It is the same server, with nothing stored.
func runNATS() {
	apptest.Must(cluster.Embed(os.Args[1], os.Args[2], cluster.Config{Token: "secret"}))
	fmt.Println("ready")
	time.Sleep(2 * time.Hour)
}

func TestRestartedNATSLosesNothing(t *testing.T) {
	i, address := install(t), freeAddress()
	startNATS := func() *exec.Cmd {
		nats := exec.Command("nats-server", address, filepath.Join(i.dir, "nats"))
		output := apptest.Must(nats.StdoutPipe())
		i.start(nats)
		apptest.Must(output.Read(make([]byte, 1)))
		return nats
	}
	nats := startNATS()
	i.start(i.command("worker", "--nats", "nats://"+address))
	i.serve("--jobs", "0", "--nats", "nats://"+address, "--nats-patience", "2s")
	for n := range testenv.Count(2, 10) {
		id := i.inMidRun()
		kill(nats)
		if reply, status := i.submit("WA"); status != http.StatusAccepted {
			t.Errorf("without NATS: %d, %s", status, reply.Error)
		}
		// Every other outage outlasts the patience.
		time.Sleep(time.Duration(n%2) * 3 * time.Second)
		nats = startNATS()
		i.await(id)
	}
	i.audit()
}

// useSmallDisk moves the data to a tmpfs in a mount namespace that only the installation's commands enter. It returns
// a path that leads there from outside.
func (i *installation) useSmallDisk(size string) string {
	dir, leave, enter := i.t.TempDir(), []string{"--mount"}, []string{"--mount"}
	if os.Getuid() != 0 {
		leave, enter = append(leave, "--map-current-user", "--keep-caps"), append(enter, "--user", "--preserve-credentials")
	}
	holder := exec.Command(testenv.Tool(i.t, "unshare"), append(leave, "sh", "-c", `mount -t tmpfs -o size=$1 tmpfs "$0" && echo && exec sleep 2h`, dir, size)...)
	holder.Dir = i.dir
	output := apptest.Must(holder.StdoutPipe())
	i.start(holder)
	if _, err := output.Read(make([]byte, 1)); err != nil {
		testenv.Missing(i.t, "a namespace to mount a tmpfs in")
	}
	i.data, i.prefix = dir+"/data", append([]string{"nsenter", fmt.Sprint("--target=", holder.Process.Pid), "--wd"}, enter...)
	return fmt.Sprintf("/proc/%d/root%s", holder.Process.Pid, dir)
}

func TestFullDiskRefusesClearlyAndLosesNothing(t *testing.T) {
	i := install(t)
	disk := i.useSmallDisk("48m")
	i.serve()
	for range testenv.Count(1, 5) {
		id, ballast := i.inMidRun(), filepath.Join(disk, "ballast")
		if err := os.WriteFile(ballast, make([]byte, 48<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("filling the disk gave %v", err)
		}
		reply, status := i.submit("WA")
		for tries := 0; status != http.StatusInsufficientStorage && tries < 200; tries++ {
			time.Sleep(50 * time.Millisecond)
			reply, status = i.submit("WA")
		}
		if !strings.Contains(reply.Error, "disk is full") || i.look(id).ID != id {
			t.Errorf("a submission gives %d (%s), and reading one %+v", status, reply.Error, i.look(id))
		}
		time.Sleep(time.Second)
		if err := os.Remove(ballast); err != nil {
			t.Fatal(err)
		}
		i.await(id)
	}
	i.inMidRun()
	i.audit()
}

func TestEmbeddedNATSRecoversFromAFullDisk(t *testing.T) {
	i, nats := install(t), freeAddress()
	ballast := filepath.Join(i.useSmallDisk("64m"), "ballast")
	i.serve("--jobs", "0", "--nats-listen", nats, "--nats-patience", "2s")
	i.start(i.command("worker", "--nats", "nats://"+nats))
	// There is room left for a submission, but not for NATS's copy of the tests.
	var disk syscall.Statfs_t
	if err := syscall.Statfs(filepath.Dir(ballast), &disk); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(ballast, make([]byte, int64(disk.Bavail)*disk.Bsize-2<<20), 0o600); err != nil {
		t.Fatal(err)
	}
	reply, _ := i.submit("AC")
	apptest.Eventually(t, "it is on its way", func() bool { return i.look(reply.ID).Status == "running" })
	if time.Sleep(3 * time.Second); len(i.look(reply.ID).Tests) > 0 {
		t.Error("the disk was not full")
	}
	if err := os.Remove(ballast); err != nil {
		t.Fatal(err)
	}
	i.audit()
}
