package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/alecthomas/kong"

	"judge/internal/app"
	"judge/internal/base/message"
	"judge/internal/core/runners"
	"judge/internal/judging/language"
	"judge/internal/judging/runner"
	"judge/internal/judging/worker"
	"judge/internal/value/program"
	"judge/web"
)

const defaultAddr = "127.0.0.1:8080"

type serveCommand struct {
	Addr      string         `default:"${addr}" help:"The address to listen on."`
	PublicURL string         `name:"public-url" placeholder:"URL" help:"Where users reach the judge, such as https://judge.example.edu. A proxy and --acme need it."`
	Proxy     []netip.Prefix `placeholder:"CIDR" help:"A proxy on another machine, such as 10.0.0.5/32, whose word counts for an exam's addresses."`
	LogFormat string         `default:"text" enum:"text,json" help:"How to write logs: text or json."`
	dataFlags
	runnerFlags
	httpsFlags
	clusterFlags
	signInFlags
}

func (c serveCommand) Run(ctx context.Context, command *kong.Context) error {
	useLogFormat(c.LogFormat)
	for _, warning := range misspeltSettings(command, os.Environ()) {
		slog.Warn(warning.Error())
	}
	config, err := c.webConfig()
	if err = cmp.Or(err, c.check()); err != nil {
		return err
	}
	m := &machines{}
	return c.withApp(ctx, true, m, func(a *app.App) error {
		if c.Jobs == 0 {
			return c.serveWithoutWorkers(ctx, a, config, m)
		}
		return c.withRunner(runner.Config{Hide: []string{c.Data}}, func(r *runner.Runner) error {
			host, _ := os.Hostname()
			takes := func() []string { return c.languagesToTake(r.Languages.Languages()) }
			m.use(r)
			m.local = func() runners.Worker {
				return runners.Worker{Name: host, Jobs: c.Jobs, Accounting: string(r.Sandbox.Isolation().Accounting), Languages: takes()}
			}
			return c.serve(ctx, a, config, m, func(ctx context.Context) {
				r.Languages.CheckAll()
				worker.Worker{Queue: a.Queue, Files: a.Files(), Grader: r.Grader, Languages: takes, Jobs: c.Jobs}.Run(ctx)
			})
		})
	})
}

// languagesToTake leaves a language that this machine lacks to the workers. If there can be none, it takes that too,
// so that such a job ends as a judge error and does not wait for ever.
func (c serveCommand) languagesToTake(own program.Languages) []string {
	if c.on() {
		return own.Offered().Abilities()
	}
	all := own.IDs()
	for _, framework := range language.Frameworks() {
		all = append(all, program.FrameworkAbility(framework.ID))
	}
	return all
}

// serveWithoutWorkers starts a sandbox only when an instructor's request needs a problem's programs run.
func (c serveCommand) serveWithoutWorkers(ctx context.Context, a *app.App, config web.Config, m *machines) error {
	languages, err := language.Listed(c.Languages)
	if err != nil {
		return err
	}
	m.languages = func() program.Languages { return languages }
	stop := m.startOnDemand(runner.Config{Jobs: 1, Hide: []string{c.Data}, Languages: language.Config{File: c.Languages, OneShot: true}})
	return errors.Join(c.serve(ctx, a, config, m, func(context.Context) {}), stop())
}

func useLogFormat(format string) {
	if slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, nil))); format == "json" {
		slog.SetDefault(slog.New(slog.NewJSONHandler(os.Stderr, nil)))
	}
}

func (c serveCommand) webConfig() (config web.Config, err error) {
	config.Proxies = c.Proxy
	if c.PublicURL != "" {
		public, err := url.Parse(c.PublicURL)
		if err != nil || public.Scheme != "http" && public.Scheme != "https" || public.Host == "" || public.Path != "" && public.Path != "/" {
			return config, message.New("command.bad-public-url")
		}
		config.PublicURL = public
	}
	config.Certificate, err = c.certificateSource(config.PublicURL, c.Data)
	return config, err
}

// cannotListen words the failure of a flag's address as the message id, unless all that it lacks is the colon.
func cannotListen(id, flag, address string, err error) error {
	if _, notPort := strconv.ParseUint(address, 10, 16); notPort == nil {
		return message.New("setting.bare-port", "Name", flag, "Address", address)
	}
	return message.New(id, "Address", address, "Cause", cmp.Or(errors.Unwrap(err), err))
}

// serve runs the web app, and work beside it, until ctx ends.
func (c serveCommand) serve(ctx context.Context, a *app.App, config web.Config, m *machines, work func(context.Context)) error {
	release, err := a.Serve(ctx)
	if err != nil {
		return err
	}
	defer release()
	stopSweeping := a.StartSweeping(ctx)
	defer stopSweeping()
	// A server that was killed left its embedded NATS server's files, even if this one embeds none.
	_ = os.RemoveAll(filepath.Join(c.Data, natsDirName))
	others, err := c.start(ctx, a, c.Data)
	if err != nil {
		return err
	}
	defer others.close()
	m.dispatcher = others.dispatcher
	if err := c.configure(a, &config); err != nil {
		return err
	}
	server, err := web.New(a, config)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", c.Addr)
	if err != nil {
		return cannotListen("command.cannot-listen", "--addr", c.Addr, err)
	}
	defer listener.Close()
	secret, err := a.Courses.SetupSecret(ctx)
	if err != nil {
		return err
	}
	ctx, stopWork := context.WithCancel(ctx)
	defer stopWork()
	address := listener.Addr().(*net.TCPAddr)
	if err := c.startHTTPS(ctx, config, address.Port); err != nil {
		return err
	}
	fmt.Print(forOperator(welcome(address, config, secret)) + others.invitation)
	tellSystemd()

	var working sync.WaitGroup
	working.Go(func() { work(ctx) })
	working.Go(func() { a.Similarity.Run(ctx) })
	working.Go(func() { a.LTI.Run(ctx) })
	if others.dispatcher != nil {
		working.Go(func() { others.dispatcher.Run(ctx) })
	}
	err = server.Serve(ctx, listener)
	stopWork()
	working.Wait()
	slog.Info("stopped; unfinished submissions will be judged at the next start")
	return err
}
