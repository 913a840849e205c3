//go:build linux

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/judging/language"
)

// installation is a folder from which the real command is run. It remembers what its server acknowledged.
type installation struct {
	t                *testing.T
	dir, data, token string
	// address stays the same across restarts, as a class would need it to.
	address string
	// prefix comes before every command.
	prefix []string

	mutex        sync.Mutex
	acknowledged map[string]expected
}

type expected struct{ verdict, receivedAt string }

// givenAddresses has those that freeAddress has returned. The kernel may offer a port again until something listens on it.
var givenAddresses sync.Map

func freeAddress() string {
	for {
		listener := apptest.Must(net.Listen("tcp", "127.0.0.1:0"))
		_ = listener.Close()
		if _, given := givenAddresses.LoadOrStore(listener.Addr().String(), true); !given {
			return listener.Addr().String()
		}
	}
}

func install(t *testing.T) *installation {
	testenv.Slow(t)
	t.Parallel()
	i := &installation{t: t, dir: t.TempDir(), address: freeAddress(), acknowledged: map[string]expected{}}
	i.data = filepath.Join(i.dir, "judge-data")
	var others string
	for _, id := range apptest.Must(language.Listed("")).IDs() {
		others += fmt.Sprintf("- {id: %s, disabled: %t}\n", id, id != "c")
	}
	i.write("only-c.yaml", []byte(others))
	if out, err := i.command("doctor").CombinedOutput(); err != nil || !strings.Contains(string(out), "ready") {
		testenv.Missing(t, "a sandbox and gcc: "+string(out))
	}
	return i
}

func (i *installation) write(name string, content []byte) {
	if err := os.WriteFile(filepath.Join(i.dir, name), content, 0o600); err != nil {
		i.t.Fatal(err)
	}
}

func (i *installation) command(args ...string) *exec.Cmd {
	line := slices.Concat(i.prefix, []string{"judge"}, args)
	command := exec.Command(line[0], line[1:]...)
	command.Dir = i.dir
	command.Env = append(os.Environ(), "TMPDIR="+i.dir, "XDG_CACHE_HOME="+i.dir+"/cache", "JUDGE_DATA="+i.data,
		"JUDGE_LANGUAGES=only-c.yaml", "JUDGE_NATS_TOKEN=secret")
	return command
}

func kill(process *exec.Cmd) { _, _ = process.Process.Kill(), process.Wait() }

func (i *installation) start(process *exec.Cmd) *exec.Cmd {
	process.Stderr = i.t.Output()
	if err := process.Start(); err != nil {
		i.t.Fatal(err)
	}
	i.t.Cleanup(func() { kill(process) })
	return process
}

// serve returns once the server listens, with what it printed.
func (i *installation) serve(flags ...string) (server *exec.Cmd, welcome string) {
	server = i.command(append([]string{"serve", "--addr", i.address}, flags...)...)
	output := bufio.NewReader(apptest.Must(server.StdoutPipe()))
	i.start(server)
	apptest.Must(output.Peek(1))
	if i.token == "" {
		apptest.Must(i.command("user", "add", "student").Output())
		i.token = strings.TrimSpace(string(apptest.Must(i.command("user", "token", "student").Output())))
	}
	return server, string(apptest.Must(output.Peek(output.Buffered())))
}

type apiReply struct {
	ID, Status, Verdict, Error string
	ReceivedAt                 string `json:"received_at"`
	Tests                      []struct{ Verdict string }
}

// call gives the status 0 if no whole reply came.
func (i *installation) call(method, path string, form url.Values) (reply apiReply, status int) {
	request := apptest.Must(http.NewRequest(method, "http://"+i.address+"/api/v1"+path, strings.NewReader(form.Encode())))
	request.Header.Set("Authorization", "Bearer "+i.token)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reply, 0
	}
	defer response.Body.Close()
	if json.NewDecoder(response.Body).Decode(&reply) != nil {
		return reply, 0
	}
	return reply, response.StatusCode
}

func (i *installation) look(id string) apiReply {
	reply, _ := i.call(http.MethodGet, "/submissions/"+id, nil)
	return reply
}

// submit sends a program that deserves the verdict, AC or WA.
func (i *installation) submit(verdict string) (reply apiReply, status int) {
	source := apptest.Example(map[string]string{"AC": "accepted/linked.c", "WA": "wrong_answer/turn-order.c"}[verdict])
	reply, status = i.call(http.MethodPost, "/submissions", url.Values{"problem": {"expansion"}, "language": {"c"}, "file": {string(source.Main().Content)}})
	if status == http.StatusAccepted {
		receivedAt := i.look(reply.ID).ReceivedAt
		i.mutex.Lock()
		defer i.mutex.Unlock()
		i.acknowledged[reply.ID] = expected{verdict, receivedAt}
	}
	return reply, status
}

// inMidRun submits a right program, and returns once a worker has begun it.
func (i *installation) inMidRun() (id string) {
	reply, status := i.submit("AC")
	if status != http.StatusAccepted {
		i.t.Fatalf("%d: %s", status, reply.Error)
	}
	apptest.Eventually(i.t, "it has begun", func() bool { return len(i.look(reply.ID).Tests) > 0 })
	return reply.ID
}

// await returns the first reply that shows the submission as judged. Another look might be refused, since an audit of
// thousands asks more often than one account may.
func (i *installation) await(id string) (judged apiReply) {
	i.t.Helper()
	apptest.Eventually(i.t, "it is judged", func() bool {
		judged = i.look(id)
		return judged.Status == "done"
	})
	return judged
}

// audit checks that everything acknowledged has one verdict, the true one, and its first time, and that the database is sound.
func (i *installation) audit() {
	for id, want := range i.acknowledged {
		if got := i.await(id); got.Verdict != want.verdict || want.receivedAt != "" && got.ReceivedAt != want.receivedAt {
			i.t.Errorf("got %s at %s, want %+v", got.Verdict, got.ReceivedAt, want)
		}
	}
	// Restoring runs SQLite's integrity check.
	for _, args := range [][]string{{"backup", "all.zip"}, {"restore", "all.zip", "--data", "copy"}, {"user", "password", "student", "--data", "copy"}} {
		if out, err := i.command(args...).CombinedOutput(); err != nil {
			i.t.Errorf("%v: %v: %s", args, err, out)
		}
	}
	restored, ctx := apptest.Start(i.t, app.Config{Dir: filepath.Join(i.dir, "copy")}), i.t.Context()
	for id := range i.acknowledged {
		if gradings := apptest.Must(restored.Submissions.Find(ctx, access.Operator, id, 0)).History; len(gradings) != 1 {
			i.t.Errorf("a submission has the gradings %v", gradings)
		}
	}
	if i.t.Logf("%d submissions were acknowledged", len(i.acknowledged)); len(i.acknowledged) == 0 {
		i.t.Fail()
	}
}

func (i *installation) stopGracefully(process *exec.Cmd) {
	if _ = process.Process.Signal(syscall.SIGTERM); process.Wait() != nil {
		i.t.Errorf("a graceful stop ended with %v", process.ProcessState)
	}
}
