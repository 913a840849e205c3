package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"judge/internal/app/apptest"
	"judge/internal/testenv"
)

// installation is a folder from which the real command is run.
type installation struct {
	t           *testing.T
	dir, origin string
	token       string
}

func (i *installation) command(args ...string) *exec.Cmd {
	command := exec.Command("judge", args...)
	command.Dir, command.Env = i.dir, append(os.Environ(), "TMPDIR="+i.dir, "JUDGE_LANGUAGES=only-c.yaml")
	return command
}

func (i *installation) serve() (server *exec.Cmd, output *bufio.Reader) {
	server = i.command("serve", "--addr", "127.0.0.1:0")
	server.Stderr = os.Stderr
	output = bufio.NewReader(apptest.Must(server.StdoutPipe()))
	if err := server.Start(); err != nil {
		i.t.Fatal(err)
	}
	i.t.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
	i.origin = strings.TrimSpace(strings.TrimPrefix(apptest.Must(output.ReadString('\n')), "The judge is running at "))
	return server, output
}

type apiReply struct{ ID, Status, Verdict, Error string }

func (i *installation) call(method, path string, form url.Values) (reply apiReply) {
	request := apptest.Must(http.NewRequest(method, i.origin+"/api/v1"+path, strings.NewReader(form.Encode())))
	request.Header.Set("Authorization", "Bearer "+i.token)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		i.t.Fatal(err)
	}
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(&reply); err != nil || reply.Error != "" {
		i.t.Fatal(err, reply.Error)
	}
	return reply
}

func TestKilledServerLosesNothingAndLeavesNothing(t *testing.T) {
	testenv.Slow(t)
	i := &installation{t: t, dir: t.TempDir()}
	var others string
	for _, id := range strings.Fields("cpp java python pypy javascript go rust kotlin") {
		others += fmt.Sprintf("- {id: %s, disabled: true}\n", id)
	}
	if err := os.WriteFile(filepath.Join(i.dir, "only-c.yaml"), []byte(others), 0o600); err != nil {
		t.Fatal(err)
	}
	if out, err := i.command("doctor").CombinedOutput(); err != nil || !strings.Contains(string(out), "ready") {
		testenv.Missing(t, "a sandbox and gcc: "+string(out))
	}
	server, output := i.serve()
	if welcome := string(apptest.Must(output.Peek(output.Buffered()))); !strings.Contains(welcome, i.origin+"/setup/") {
		t.Errorf("the first start printed %q", welcome)
	}
	apptest.Must(i.command("user", "add", "student").Output())
	i.token = strings.TrimSpace(string(apptest.Must(i.command("user", "token", "student").Output())))

	want, moments := map[string]string{}, rand.New(rand.NewPCG(1, 2))
	for range testenv.Count(3, 50) {
		for verdict, path := range map[string]string{"AC": "accepted/linked.c", "WA": "wrong_answer/turn-order.c"} {
			// A student may have only so many waiting.
			if len(want) < 24 {
				form := url.Values{"problem": {"expansion"}, "language": {"c"}, "file": {string(apptest.Example(path).Content)}}
				want[i.call(http.MethodPost, "/submissions", form).ID] = verdict
			}
		}
		time.Sleep(time.Duration(moments.IntN(800)) * time.Millisecond)
		_, _ = server.Process.Kill(), server.Wait()
		server, _ = i.serve()
	}
	for id, verdict := range want {
		apptest.Eventually(t, "it is judged", func() bool { return i.call(http.MethodGet, "/submissions/"+id, nil).Status == "done" })
		if got := i.call(http.MethodGet, "/submissions/"+id, nil).Verdict; got != verdict {
			t.Errorf("got %s, want %s", got, verdict)
		}
	}
	i.submitAndBackUp()
	if _ = server.Process.Signal(syscall.SIGTERM); server.Wait() != nil {
		t.Errorf("a graceful stop ended with %v", server.ProcessState)
	}
	apptest.Eventually(t, "no work folder is left", func() bool { return len(apptest.Must(filepath.Glob(i.dir+"/judge-sandbox-*"))) == 0 })
}

func (i *installation) submitAndBackUp() {
	if err := os.WriteFile(filepath.Join(i.dir, "wrong.c"), apptest.Example("wrong_answer/straight-lines.c").Content, 0o600); err != nil {
		i.t.Fatal(err)
	}
	submit := i.command("submit", "wrong.c", "--server", i.origin)
	submit.Env = append(submit.Env, "JUDGE_TOKEN="+i.token)
	out, _ := submit.Output()
	if submit.ProcessState.ExitCode() != exitNotAccepted || !strings.Contains(string(out), "straight-lines") || !strings.Contains(string(out), "2 × 2 board") {
		i.t.Errorf("submit ended with %v:\n%s", submit.ProcessState, out)
	}
	// Restoring checks the integrity of the database, which has been through every kill.
	for _, args := range [][]string{{"backup", "all.zip"}, {"restore", "all.zip", "--data", "copy"}, {"user", "password", "student", "--data", "copy"}} {
		if out, err := i.command(args...).CombinedOutput(); err != nil {
			i.t.Errorf("%v: %v: %s", args, err, out)
		}
	}
}
