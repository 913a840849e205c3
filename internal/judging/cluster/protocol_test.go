package cluster

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/base/testenv"
	"judge/internal/judging/worker/workertest"
	"judge/internal/value/job"
	"judge/internal/value/program"
)

var onlyC = program.Languages{{ID: "c", Flags: "-std=gnu17 -O2 -DONLINE_JUDGE -lm", TimeFactor: 1, State: program.Ready}}

// A worker of the first protocol that has only C announces itself like this, and takes jobs from this work queue.
const (
	firstAnnouncement = `{"name":"lab-1","accounting":"cgroup v2","jobs":2,"languages":` +
		`[{"id":"c","name":"C","extensions":[".c"],"time_factor":1,"flags":"-std=gnu17 -O2 -DONLINE_JUDGE -lm","state":"ready"}]}`
	firstWorkQueue = "0db2e00f892f-foreground"
)

// versionSite is a dispatcher that the test steps by hand, and a queue with one waiting job.
type versionSite struct {
	*Dispatcher
	t    *testing.T
	nats Config
}

func newVersionSite(t *testing.T) versionSite {
	nats, queue := testenv.Must(Embed("127.0.0.1:0", t.TempDir(), Config{Token: "secret"})), &workertest.Queue{}
	t.Cleanup(nats.Close)
	// With this patience, no announcement expires during a test.
	d := testenv.Must(NewDispatcher(t.Context(), nats.Config(), 100*MinPatience, queue, blob.Temporary(t.TempDir()), onlyC))
	t.Cleanup(d.Close)
	t.Cleanup(d.running.Wait)
	queue.Add(job.Job{Kind: job.Grade, Source: program.SingleFile("", "c", []byte("x"))})
	return versionSite{Dispatcher: d, t: t, nats: nats.Config()}
}

func (s versionSite) bucket() jetstream.KeyValue {
	return testenv.Must(s.js.KeyValue(s.t.Context(), workersBucket))
}

func (s versionSite) step() {
	s.t.Helper()
	if err := s.supervise(s.t.Context()); err != nil {
		s.t.Fatal(err)
	}
}

func (s versionSite) join() *Queue {
	queue := testenv.Must(Join(s.nats, blob.Temporary(s.t.TempDir())))
	s.t.Cleanup(queue.Close)
	return queue
}

func TestAWorkerOfAnotherVersionIsNamedAndNotCountedOn(t *testing.T) {
	for name, c := range map[string]struct{ announcement, want string }{
		"older":                    {firstAnnouncement, "cluster.older-worker"},
		"newer":                    {fmt.Sprintf(`{"name":"lab-1","protocol":%d,"slots":2,"languages":[{"id":"c"}]}`, Protocol+1), "cluster.newer-worker"},
		"newer, with other fields": {fmt.Sprintf(`{"name":"lab-1","protocol":%d,"slots":{},"languages":"all"}`, Protocol+1), "cluster.newer-worker"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newVersionSite(t)
			testenv.Must(s.bucket().PutString(t.Context(), "key", c.announcement))
			s.step()
			if members := s.Members(); len(members) > 0 {
				t.Errorf("the server counts on %v", members)
			}
			if got := s.Languages(program.Languages{{ID: "c", State: program.Unavailable}}).Offered(); len(got) > 0 {
				t.Errorf("the server offers the worker's languages: %v", got.IDs())
			}
			refusals := s.TurnedAway()
			if len(refusals) != 1 {
				t.Fatalf("the server turns away %v, want the one worker", refusals)
			}
			if got := refusals[0]; got.ID != c.want {
				t.Errorf("the server says %q, want %s", got, c.want)
			}
			if got := refusals[0].Error(); !strings.Contains(got, "lab-1") {
				t.Errorf("%q does not name the worker", got)
			}

			if err := s.bucket().Delete(t.Context(), "key"); err != nil {
				t.Fatal(err)
			}
			if s.step(); len(s.TurnedAway()) > 0 {
				t.Errorf("after the worker has left, the server still says %v", s.TurnedAway())
			}
		})
	}
}

func TestAWorkerOfTheFirstProtocolGetsOnlyAReminder(t *testing.T) {
	s, ctx := newVersionSite(t), t.Context()
	testenv.Must(s.js.Publish(ctx, jobSubject(firstWorkQueue, "left-by-an-older-server"), []byte(`{"id":"left-by-an-older-server","job":{}}`)))
	testenv.Must(s.bucket().PutString(ctx, "old", firstAnnouncement))
	current := s.join()
	testenv.Must(current.announce(ctx, "current", Member{Name: "lab-2", Jobs: 1, Languages: onlyC}))
	s.step()
	s.step()
	if taken := testenv.Must(current.Take(ctx, job.Filter{})); string(taken.Source.Main().Content) != "x" {
		t.Errorf("a current worker with the same languages took %+v, want the waiting job", taken)
	}
	defer current.drop(job.Ticket{Attempt: 1})

	consumer := testenv.Must(s.js.Consumer(ctx, jobsStream, firstWorkQueue))
	if got := consumer.CachedInfo().NumPending; got != 1 {
		t.Fatalf("the old worker's queue has %d messages, want only the reminder", got)
	}
	_, err := receive[dispatch](ctx, s.link, testenv.Must(consumer.Next()))
	if !strings.Contains(fmt.Sprint(err), "lab-1 is an older version") {
		t.Errorf("decoding the reminder gives the error %v, which does not tell the worker why it is idle", err)
	}
}

func TestAWorkerRefusesAServerOfAnotherVersion(t *testing.T) {
	for description, want := range map[string]string{
		"":                                     "cluster.older-server",
		fmt.Sprintf(protocolLabel, Protocol):   "",
		fmt.Sprintf(protocolLabel, Protocol+1): "cluster.newer-server",
	} {
		s := newVersionSite(t)
		config := testenv.Must(s.bucket().Status(t.Context())).Config()
		config.Description = description
		testenv.Must(s.js.UpdateKeyValue(t.Context(), config))
		_, err := s.join().announce(t.Context(), "key", Member{Jobs: 1, Languages: onlyC})
		if refusal, _ := errors.AsType[message.Message](err); refusal.ID != want {
			t.Errorf("with a server that says %q, the worker says %v, want %q", description, err, want)
		}
	}
}

func TestAServerOfTheFirstProtocolDoesNotCountOnThisWorker(t *testing.T) {
	s := newVersionSite(t)
	testenv.Must(s.join().announce(t.Context(), "key", Member{Jobs: 1, Languages: onlyC}))
	// Such a server passes over a worker for which this is 0.
	var seen struct{ Jobs int }
	if err := json.Unmarshal(testenv.Must(s.bucket().Get(t.Context(), "key")).Value(), &seen); err != nil {
		t.Fatal(err)
	}
	if seen.Jobs != 0 {
		t.Errorf("it would send this worker %d jobs at a time", seen.Jobs)
	}
}
