package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"judge/internal/app"
	"judge/internal/client"
	"judge/internal/core/access"
	"judge/internal/core/store"
)

// server is a real `judge serve` on the loopback address, with its data folder open beside it.
type server struct {
	// App is nil for a release's server, since opening its folder would upgrade it.
	*app.App
	process *exec.Cmd
	// binary is the judge that owns the data folder.
	binary, dir, origin string
}

// newServer makes the data folder, and starts nothing.
func (b *bench) newServer(ctx context.Context) (s *server, err error) {
	s = &server{binary: b.judge}
	if s.dir, err = os.MkdirTemp(b.dir, "data-"); err == nil {
		s.App, err = app.Open(ctx, app.Config{Dir: s.dir})
	}
	return s, err
}

// newReleaseServer is newServer for the binary of --release. Start it with s.start(s.binary).
func (b *bench) newReleaseServer() (s *server, err error) {
	s = &server{binary: b.Release}
	s.dir, err = os.MkdirTemp(b.dir, "release-data-")
	return s, err
}

// command runs one of the judge's commands on the data folder, and gives what it printed.
func (s *server) command(ctx context.Context, args ...string) (string, error) {
	printed, err := output(exec.CommandContext(ctx, s.binary, append(args, "--data", s.dir)...))
	return strings.TrimSpace(string(printed)), err
}

func (s *server) addUser(ctx context.Context, name string, role store.Role) (password string, err error) {
	if s.App == nil {
		return s.command(ctx, "user", "add", name, "--role", string(role))
	}
	return s.Courses.AddUser(ctx, access.Operator, name, role)
}

// newClient creates an account that uses the API of the running server.
func (s *server) newClient(ctx context.Context, name string, role store.Role) (api client.Client, err error) {
	if _, err = s.addUser(ctx, name, role); err == nil {
		api.Server = s.origin
		api.Token, err = s.command(ctx, "user", "token", name)
	}
	return api, err
}

func (s *server) start(judge string, flags ...string) error {
	s.process = exec.Command(judge, append([]string{"serve", "--addr", "127.0.0.1:0", "--data", s.dir}, flags...)...)
	welcome, err := s.process.StdoutPipe()
	if err := errors.Join(err, s.process.Start()); err != nil {
		return err
	}
	line, err := bufio.NewReader(welcome).ReadString('\n')
	s.origin = strings.TrimSpace(line[max(0, strings.Index(line, "http://")):])
	return err
}

// halt ends the process, after which start may be called again.
func (s *server) halt() {
	if s.process != nil && s.process.Process != nil {
		_, _ = s.process.Process.Signal(syscall.SIGTERM), s.process.Wait()
	}
}

func (s *server) stop() {
	if s.halt(); s.App != nil {
		_ = s.Close()
	}
}

// settle waits until the server has stopped checking its languages and building their caches, which shows in
// the whole machine being idle.
func settle(ctx context.Context) error {
	const busyTicksPerSecond, patience = 25, 5 * time.Minute
	busy := func() (ticks int) {
		stat, _ := os.ReadFile("/proc/stat")
		var user, nice, system int
		_, _ = fmt.Sscanf(string(stat), "cpu %d %d %d", &user, &nice, &system)
		return user + nice + system
	}
	for began, before := time.Now(), busy(); time.Since(began) < patience && ctx.Err() == nil; before = busy() {
		if time.Sleep(time.Second); busy()-before < busyTicksPerSecond {
			return nil
		}
	}
	return errors.Join(ctx.Err(), errors.New("the machine does not become idle"))
}

// pollPause is as often as one account may ask.
const pollPause = 20 * time.Millisecond

var peakMemory = regexp.MustCompile(`VmHWM:\s*(\d+)`)

func (s *server) peakMiB() int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Process.Pid))
	if match := peakMemory.FindSubmatch(status); match != nil {
		kib, _ := strconv.Atoi(string(match[1]))
		return kib >> 10
	}
	return 0
}

// cpuTime is what the process has used so far, to a hundredth of a second.
func (s *server) cpuTime() time.Duration {
	const userField, systemField, tick = 13, 14, 10 * time.Millisecond
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.process.Process.Pid))
	fields := strings.Fields(string(stat))
	if len(fields) <= systemField {
		return 0
	}
	user, _ := strconv.Atoi(fields[userField])
	system, _ := strconv.Atoi(fields[systemField])
	return time.Duration(user+system) * tick
}

// browser is one person's, with connections and cookies of its own.
type browser struct {
	http.Client
	origin, csrf string
	// token is for the API, and may be empty.
	token string
}

type page struct {
	status   int
	body     string
	location string
	took     time.Duration
}

var csrfField = regexp.MustCompile(`name="_csrf" value="([^"]+)"`)

// signIn creates the account too.
func (s *server) signIn(ctx context.Context, name string, role store.Role) (*browser, error) {
	password, err := s.addUser(ctx, name, role)
	if err != nil {
		return nil, err
	}
	b := &browser{origin: s.origin}
	b.Transport, b.CheckRedirect = &http.Transport{}, func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	b.Jar, _ = cookiejar.New(nil)
	form, err := b.send(ctx, "/signin", nil)
	if match := csrfField.FindStringSubmatch(form.body); match != nil {
		b.csrf = match[1]
		form, err = b.send(ctx, "/signin", url.Values{"name": {name}, "password": {password}})
	}
	if err == nil && form.status != http.StatusSeeOther {
		err = fmt.Errorf("signing in gave %d", form.status)
	}
	return b, err
}

// send posts the form, if there is one.
func (b *browser) send(ctx context.Context, path string, form url.Values) (page, error) {
	method := http.MethodGet
	if form != nil {
		method, form["_csrf"] = http.MethodPost, []string{b.csrf}
	}
	request, err := http.NewRequestWithContext(ctx, method, b.origin+path, strings.NewReader(form.Encode()))
	if err != nil {
		return page{}, err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if b.token != "" && strings.HasPrefix(path, "/api/") {
		request.Header.Set("Authorization", "Bearer "+b.token)
	}
	began := time.Now()
	response, err := b.Do(request)
	if err != nil {
		return page{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return page{status: response.StatusCode, body: string(body), location: response.Header.Get("Location"), took: time.Since(began)}, err
}
