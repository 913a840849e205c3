// Package cluster carries the queue to workers on other machines, over NATS JetStream.
//
// SQLite stays the truth, and alone decides the order of jobs. Workers that have the same languages form a
// pool with a work queue, and the Dispatcher puts a job into it only when the pool has room, so priorities and
// turns hold as on one machine. A worker keeps its job by reporting progress to JetStream, which otherwise
// delivers it to another. Results return through a second work queue, and workers announce themselves in a key-value
// bucket whose entries expire.
//
// Nothing waits for the network once for each test. A worker fetches a job's files ahead of their use (cache.go): small
// ones from the server, many to a request (batch.go), and large ones from an object store, several at once (files.go).
// It sends only the latest of a job's unfinished reports, and the larger they are the less often (progress.go).
//
// A server and a worker must have the same Protocol. Each states its own in the workers' bucket, and the number is part
// of a pool's name, so no job can reach a worker of another version, even one that an earlier server left in NATS.
//
// Nothing here has to survive: whatever NATS loses, the Dispatcher sends again.
package cluster

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"judge/internal/base/message"
	"judge/internal/value/job"
	"judge/internal/value/program"
)

// The names in NATS. One account serves one installation.
const (
	jobsStream          = "JUDGE_JOBS"
	resultsStream       = "JUDGE_RESULTS"
	workersBucket       = "judge_workers"
	filesBucket         = "judge_files"
	largeMessagesBucket = "judge_parcels"
	jobsSubject         = "judge.jobs"
	resultsSubject      = "judge.results"
	progressSubject     = "judge.progress"
	batchSubject        = "judge.files"
	largeMessageHeader  = "Judge-Parcel"
)

// Config says how to reach NATS. The paths are those of files.
type Config struct {
	URL, Token, Credentials string
	// CA, if given, is alone trusted for the server's certificate. Certificate and Key are this side's own.
	CA, Certificate, Key string

	inProcess nats.InProcessConnProvider
}

// link is a connection to NATS, which reconnects by itself until it is closed.
type link struct {
	*nats.Conn
	js jetstream.JetStream
}

// connect opens a connection. It refuses, with a message.Message, a server that cannot be reached or that rejects the
// credentials. If patient is set, a server that is not up yet is no error, and the connection keeps trying.
func connect(config Config, name string, patient bool) (link, error) {
	options := []nats.Option{
		nats.Name(name), nats.MaxReconnects(-1), nats.ReconnectWait(500 * time.Millisecond), nats.IgnoreAuthErrorAbort(),
		nats.PingInterval(10 * time.Second), nats.Token(config.Token), nats.InProcessServer(config.inProcess),
		// Sending what was meant for a server that has gone would only confuse the next one.
		nats.ReconnectBufSize(-1),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			if err != nil {
				slog.Warn("lost the connection to NATS; trying again", "cause", err)
			}
		}),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { slog.Warn("NATS reports trouble", "cause", err) }),
	}
	if config.Credentials != "" {
		options = append(options, nats.UserCredentials(config.Credentials))
	}
	if config.CA != "" {
		options = append(options, nats.RootCAs(config.CA))
	}
	if config.Certificate != "" {
		options = append(options, nats.ClientCert(config.Certificate, config.Key))
	}
	connection, err := nats.Connect(config.URL, options...)
	if patient && errors.Is(err, nats.ErrNoServers) {
		slog.Warn("NATS does not answer yet; trying again")
		connection, err = nats.Connect(config.URL, append(options, nats.RetryOnFailedConnect(true))...)
	}
	if err != nil {
		return link{}, message.New("cluster.cannot-connect", "Cause", err)
	}
	js, err := jetstream.New(connection)
	return link{Conn: connection, js: js}, err
}

// Member is a worker as it announces itself.
type Member struct {
	Name       string `json:"name"`
	Accounting string `json:"accounting"`
	// Jobs is not called "jobs" in JSON, because a server of the first protocol counts on any worker that has that field.
	Jobs      int               `json:"slots"`
	Languages program.Languages `json:"languages"`
	// AsksForBatches is set by the Queue. It is false for a worker that looks for every file in the object store. A server
	// that ignores it puts every file there.
	AsksForBatches bool `json:"asks_for_batches,omitempty"`
}

// pool names the workers that have this protocol and exactly the member's languages, with the same settings and
// frameworks.
func (m Member) pool() string {
	name, offered := fmt.Sprintf("v%d-%s", Protocol, m.settingsDigest()), m.Languages.Offered()
	if frameworks := offered.Abilities()[len(offered):]; len(frameworks) > 0 {
		name += fmt.Sprintf("-%.3x", sha256.Sum256(fmt.Append(nil, frameworks)))
	}
	return name
}

// settingsDigest is by itself the name of a pool in the first protocol.
func (m Member) settingsDigest() string {
	sum := sha256.New()
	for _, language := range m.Languages.Offered() {
		fmt.Fprintln(sum, settingsOf(language))
	}
	return fmt.Sprintf("%.6x", sum.Sum(nil))
}

// settingsOf gives the settings of a language that must be the same on every machine, so that a verdict does not depend
// on which machine gave it.
func settingsOf(l program.Language) string {
	return fmt.Sprintf("%s %q ×%v", l.ID, l.Flags, l.TimeFactor)
}

// workQueue names a pool's work queue for one priority class. The name is that of its JetStream consumer, and is part
// of its jobs' subjects.
func workQueue(pool string, background bool) string {
	if background {
		return pool + "-background"
	}
	return pool + "-foreground"
}

// dispatch is the message that carries a job to a worker. Each has a new ID, so that nothing from before a restart or a
// restore can be taken for the reply to it.
type dispatch struct {
	ID  string  `json:"id"`
	Job job.Job `json:"job"`
}

func jobSubject(workQueue, dispatchID string) string {
	return jobsSubject + "." + workQueue + "." + dispatchID
}

// dispatchID is the last part of a dispatch's subject.
func dispatchID(subject string) string { return subject[strings.LastIndexByte(subject, '.')+1:] }

// reply ends a dispatch, with no Result if the worker hands the job back.
type reply struct {
	ID     string      `json:"id"`
	Result *job.Result `json:"result,omitempty"`
	// SlotMillis carries the Result's SlotTime. A worker may leave it out, and a server may ignore it.
	SlotMillis int64 `json:"slot_ms,omitempty"`
}

// unbrokenSince reports whether the connection has been up ever since its count of Reconnects had the given value.
func (l link) unbrokenSince(reconnects uint64) bool {
	return l.IsConnected() && l.Stats().Reconnects == reconnects
}

// pullWait bounds one request for a message, and so how long a lost one can go unnoticed. It is well below
// MinPatience, so that a frozen worker's last request has lapsed when its job is delivered again.
const pullWait = time.Second

// MinPatience is the shortest time for which a silent worker may keep its jobs.
const MinPatience = 2 * time.Second

// pull waits for one message. It gives nil, and no error, if none came in time.
func pull(ctx context.Context, consumer jetstream.Consumer) (jetstream.Msg, error) {
	m, err := consumer.Next(jetstream.FetchMaxWait(pullWait))
	if errors.Is(err, nats.ErrTimeout) {
		return nil, ctx.Err()
	}
	return m, err
}

// sleep waits for d, and returns false if ctx ended first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// heartbeat is how often each side shows that it is alive, or looks whether the other is.
func heartbeat(patience time.Duration) time.Duration { return min(patience/8, time.Second) }
