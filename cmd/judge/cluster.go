package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"judge/internal/app"
	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/judging/cluster"
	"judge/internal/judging/runner"
	"judge/internal/judging/worker"
)

// The embedded NATS server's files in the data folder.
const (
	tokenFileName = "nats-token"
	natsDirName   = "nats"
)

// natsFlags are for both sides of a cluster.
type natsFlags struct {
	NATS  string `name:"nats" placeholder:"URL" help:"A NATS server with JetStream, such as nats://host:4222 or tls://host:4222." group:"More machines"`
	Token string `name:"nats-token" placeholder:"TOKEN" help:"Its token; best given in the environment." group:"More machines"`
	Creds string `name:"nats-creds" placeholder:"FILE" help:"A NATS credentials file, in place of a token." group:"More machines"`
	CA    string `name:"nats-ca" placeholder:"FILE" help:"The certificate to trust for its TLS, in place of the system's." group:"More machines"`
	Cert  string `name:"nats-cert" placeholder:"FILE" help:"This side's own TLS certificate." group:"More machines"`
	Key   string `name:"nats-key" placeholder:"FILE" help:"That certificate's key." group:"More machines"`
}

func (f natsFlags) config() cluster.Config {
	return cluster.Config{URL: f.NATS, Token: strings.TrimSpace(f.Token), Credentials: f.Creds, CA: f.CA, Certificate: f.Cert, Key: f.Key}
}

func (f natsFlags) halfAKeyPair() bool { return (f.Cert == "") != (f.Key == "") }

// clusterFlags are the server's.
type clusterFlags struct {
	Listen   string        `name:"nats-listen" placeholder:"ADDR" help:"Embed a NATS server for workers to join, such as :4222." group:"More machines"`
	Patience time.Duration `name:"nats-patience" default:"10s" help:"How long a silent worker keeps its jobs." group:"More machines"`
	natsFlags
}

// remote is the server's part of a cluster. Its zero value is that of one machine.
type remote struct {
	dispatcher *cluster.Dispatcher
	embedded   *cluster.Embedded
	// invitation tells the operator how a worker joins.
	invitation string
}

func (f clusterFlags) on() bool { return f.Listen != "" || f.NATS != "" }

// check refuses a flag that would be ignored, since the operator may be relying on it for safety.
func (f clusterFlags) check() error {
	switch {
	case f.Listen != "" && f.NATS != "", f.Patience < cluster.MinPatience || f.Patience > time.Hour:
		return message.New("cluster.bad-flags")
	case f.halfAKeyPair(), !f.on() && f.Cert != "", f.NATS == "" && f.CA+f.Creds != "":
		return message.New("cluster.idle-flags")
	}
	return nil
}

func (f clusterFlags) start(ctx context.Context, a *app.App, dataDir string) (r remote, err error) {
	config := f.config()
	if !f.on() {
		return r, nil
	}
	if f.Listen != "" {
		source := "the token that you gave"
		if path := filepath.Join(dataDir, tokenFileName); config.Token == "" {
			source = "the content of " + path
			config.Token, err = storedToken(path)
		}
		if err == nil {
			r.embedded, err = cluster.Embed(f.Listen, filepath.Join(dataDir, natsDirName), config)
		}
		if err != nil {
			return r, err
		}
		config, r.invitation = r.embedded.Config(), invitation(r.embedded.Addr(), f.Cert != "", source)
	}
	if r.dispatcher, err = cluster.NewDispatcher(ctx, config, f.Patience, a.Queue, a.Files(), a.Languages()); err != nil {
		r.close()
	}
	return r, err
}

func storedToken(path string) (string, error) {
	token, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSpace(string(token)) == "" {
		token = []byte(rand.Text() + "\n")
		err = os.WriteFile(path, token, 0o600)
	}
	return strings.TrimSpace(string(token)), err
}

func invitation(address *net.TCPAddr, secure bool, tokenSource string) string {
	scheme, host := "nats", address.IP.String()
	if address.IP.IsUnspecified() {
		host = ownAddress()
	}
	if secure {
		scheme = "tls"
	}
	text := fmt.Sprintf("\nTo add a machine, set JUDGE_NATS_TOKEN there to %s, and run:\n\n    judge worker --nats %s://%s\n",
		tokenSource, scheme, net.JoinHostPort(host, strconv.Itoa(address.Port)))
	if !secure && !address.IP.IsLoopback() {
		text += "\nHidden tests and the token travel unencrypted. Beyond a trusted network, add --nats-cert and --nats-key.\n"
	}
	return text
}

func (r remote) close() {
	if r.dispatcher != nil {
		r.dispatcher.Close()
	}
	if r.embedded != nil {
		r.embedded.Close()
	}
}

type workerCommand struct {
	LogFormat string `default:"text" enum:"text,json" help:"How to write logs: text or json."`
	natsFlags
	runnerFlags
}

func (c workerCommand) Run(ctx context.Context) error {
	if useLogFormat(c.LogFormat); c.NATS == "" || c.Jobs < 1 {
		return message.New("cluster.worker-flags")
	}
	if c.halfAKeyPair() {
		return message.New("cluster.idle-flags")
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return message.New("command.cannot-write", "Path", "the user's cache folder", "Cause", err)
	}
	dir = filepath.Join(dir, "judge", "files")
	files, err := blob.OpenCache(dir)
	if err != nil {
		return fileRefusal("command.cannot-write", dir, err)
	}
	queue, err := cluster.Join(c.config(), files)
	if err != nil {
		return err
	}
	defer queue.Close()
	return c.withRunner(runner.Config{Hide: []string{dir}}, func(r *runner.Runner) error {
		r.Languages.CheckAll()
		host, _ := os.Hostname()
		// The worker leaves only once it has handed its jobs back.
		announcing, leave := context.WithCancel(context.WithoutCancel(ctx))
		var announcer sync.WaitGroup
		announcer.Go(func() {
			queue.Announce(announcing, func() cluster.Member {
				return cluster.Member{Name: host, Accounting: string(r.Sandbox.Isolation().Accounting), Jobs: c.Jobs, Languages: r.Languages.Languages()}
			})
		})
		takes := func() []string { return r.Languages.Languages().Offered().Abilities() }
		worker.Worker{Queue: queue, Files: queue, Grader: r.Grader, Languages: takes, Jobs: c.Jobs}.Run(ctx)
		leave()
		announcer.Wait()
		return nil
	})
}
