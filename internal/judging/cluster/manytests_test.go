package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"judge/internal/base/blob"
	"judge/internal/base/testenv"
	"judge/internal/judging/worker/workertest"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

// fileSite is a server whose dispatcher the test steps by hand, and a worker that has none of its files.
type fileSite struct {
	versionSite
	jobs     *workertest.Queue
	store    *blob.Store
	worker   *Queue
	manifest problem.Manifest
}

// newFileSite makes a problem with a test for each input. Every answer is empty.
func newFileSite(t *testing.T, inputs ...string) *fileSite {
	t.Parallel()
	embedded := testenv.Must(Embed("127.0.0.1:0", t.TempDir(), Config{Token: "secret"}))
	t.Cleanup(embedded.Close)
	s := &fileSite{jobs: &workertest.Queue{}, store: blob.Temporary(t.TempDir())}
	d := testenv.Must(NewDispatcher(t.Context(), embedded.Config(), 100*MinPatience, s.jobs, s.store, onlyC))
	t.Cleanup(d.Close)
	t.Cleanup(d.running.Wait)
	s.versionSite = versionSite{Dispatcher: d, t: t, nats: embedded.Config()}
	for _, input := range inputs {
		s.manifest.Tests = append(s.manifest.Tests, problem.ManifestTest{Input: testenv.Must(s.store.Put([]byte(input))), Answer: testenv.Must(s.store.Put(nil))})
	}
	s.worker = s.join()
	testenv.Must(s.worker.announce(t.Context(), "worker", Member{Jobs: 1, Languages: onlyC}))
	return s
}

func (s *fileSite) listen(subject string, handle func(context.Context, *nats.Msg)) *nats.Subscription {
	subscription := testenv.Must(s.Subscribe(subject, func(m *nats.Msg) { handle(s.t.Context(), m) }))
	if err := s.Flush(); err != nil {
		s.t.Fatal(err)
	}
	return subscription
}

// take queues a job of the problem, and has the worker take it.
func (s *fileSite) take() (job.Ticket, *workertest.Entry) {
	entry := s.jobs.Add(job.Job{Kind: job.Grade, Source: program.SingleFile("", "c", []byte("x")), Manifest: s.manifest})
	s.step()
	ticket := testenv.Must(s.worker.Take(s.t.Context(), job.Filter{})).Ticket
	s.t.Cleanup(func() { s.worker.drop(ticket) })
	return ticket, entry
}

// awaitFiles waits until the worker has every file without being asked for any.
func (s *fileSite) awaitFiles() {
	for _, hash := range s.manifest.Files() {
		workertest.Await(s.t, "the worker has fetched every file ahead", func() bool {
			_, verified := s.worker.cache.verified.Load(hash)
			return verified
		})
		if got := testenv.Must(os.ReadFile(testenv.Must(s.worker.Path(s.t.Context(), hash)))); !bytes.Equal(got, testenv.Must(s.store.Read(hash))) {
			s.t.Fatalf("the worker's copy of %.12s is %.20q", hash, got)
		}
	}
}

func (s *fileSite) objects() int {
	list, err := testenv.Must(s.js.ObjectStore(s.t.Context(), filesBucket)).List(s.t.Context())
	if err != nil && !errors.Is(err, jetstream.ErrNoObjectsFound) {
		s.t.Fatal(err)
	}
	return len(list)
}

func TestSmallFilesTravelInAFewBatchesAndLargeOnesThroughTheObjectStore(t *testing.T) {
	inputs := []string{strings.Repeat("large", 250_000)}
	for i := range 200 {
		// The first few are too much for one message together.
		inputs = append(inputs, fmt.Sprint(i, strings.Repeat(" ", max(0, 250_000-i*i*i*200))))
	}
	s := newFileSite(t, inputs...)
	requests := s.listen(batchSubject, s.answerBatch)
	s.take()
	s.awaitFiles()
	if count := testenv.Must(requests.Delivered()); count > 6 {
		t.Errorf("%d tests took %d requests, want at most 6", len(inputs), count)
	}
	if count := s.objects(); count != 1 {
		t.Errorf("the object store has %d files, want only the large one", count)
	}
}

func TestAWorkerThatAsksForNoBatchesFindsEveryFileInTheObjectStore(t *testing.T) {
	s := newFileSite(t, "1", "2")
	languages := testenv.Must(json.Marshal(onlyC))
	testenv.Must(s.bucket().PutString(t.Context(), "released", fmt.Sprintf(`{"name":"lab-1","protocol":%d,"slots":1,"languages":%s}`, Protocol, languages)))
	// Nothing answers requests for batches here, as with a server that knows none.
	s.take()
	if count := s.objects(); count != 3 {
		t.Fatalf("the object store has %d files, want all 3", count)
	}
	s.awaitFiles()
}

func TestAJobThatIsHandedBackNoLongerCountsOnBatches(t *testing.T) {
	s := newFileSite(t, "1")
	ticket, _ := s.take()
	if _, err := s.worker.Path(t.Context(), s.manifest.Tests[0].Input); err == nil {
		t.Fatal("the file was fetched, although no batch is sent and the object store should lack it")
	}
	s.worker.drop(ticket)
	s.worker.cache.failed.Store(nil)
	s.requeue(t.Context(), func(*outstanding) bool { return true }, false)
	defer s.worker.drop(testenv.Must(s.worker.Take(t.Context(), job.Filter{})).Ticket)
	if count := s.objects(); count != 2 {
		t.Errorf("at the second attempt the object store has %d files, want both", count)
	}
}

func TestAWorkerWhoseRequestsReachNobodyStopsAskingForBatches(t *testing.T) {
	s := newFileSite(t, "1")
	if _, err := s.worker.Path(t.Context(), s.manifest.Tests[0].Input); err == nil {
		t.Fatal("the file was fetched, although nothing has sent it")
	}
	s.worker.cache.failed.Store(nil)
	testenv.Must(s.worker.announce(t.Context(), "worker", Member{Jobs: 1, Languages: onlyC}))
	s.take()
	if count := s.objects(); count != 2 {
		t.Errorf("at the next job's first attempt the object store has %d files, want both", count)
	}
}

func TestAWorkerAsksForBatchesAgainOnceTheServerIsBack(t *testing.T) {
	s := newFileSite(t, "1")
	input := s.manifest.Tests[0].Input
	if _, err := s.worker.Path(t.Context(), input); err == nil {
		t.Fatal("the file was fetched, although nothing has sent it")
	}
	s.listen(batchSubject, s.answerBatch)
	if _, err := s.worker.Path(t.Context(), input); err != nil || !s.worker.cache.asksForBatches() {
		t.Errorf("with the server back, the fetch gives %v, and the worker asks for batches: %t", err, s.worker.cache.asksForBatches())
	}
}

func TestALargeFileIsFetchedAheadAloneAndNoneBeginsAfterItsJob(t *testing.T) {
	s := newFileSite(t, strings.Repeat("1", downloadWindow), strings.Repeat("2", downloadWindow))
	if err := s.upload(t.Context(), s.manifest, false); err != nil {
		t.Fatal(err)
	}
	slow, next := s.manifest.Tests[0].Input, s.manifest.Tests[1].Input
	// The first file's download joins this one, and so lasts until the test ends.
	s.worker.cache.fetching.DoChan(string(slow), func() (any, error) {
		<-t.Context().Done()
		return nil, t.Context().Err()
	})
	go s.worker.fetchAhead(t.Context(), []blob.Hash{slow})
	workertest.Await(t, "the first file fills the window", func() bool {
		room := s.worker.cache.window.TryAcquire(1)
		if room {
			s.worker.cache.window.Release(1)
		}
		return !room
	})
	held, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if s.worker.fetchAhead(held, []blob.Hash{next}); s.worker.cache.has(next) {
		t.Error("a second large file was fetched beside the first")
	}
}

func TestACustomRunFetchesNoTestsAhead(t *testing.T) {
	manifest := problem.Manifest{Tests: []problem.ManifestTest{{Input: "input", Answer: "answer"}}}
	for kind, want := range map[job.Kind]int{job.Grade: 2, job.CustomRun: 0, job.Explain: 2} {
		if got := filesAhead(job.Job{Kind: kind, Manifest: manifest}); len(got) != want {
			t.Errorf("a job of the kind %q fetches %v ahead, want %d files", kind, got, want)
		}
	}
}

func TestADamagedFileInABatchIsTheServersFault(t *testing.T) {
	s := newFileSite(t, "1")
	s.listen(batchSubject, s.answerBatch)
	hash := s.manifest.Tests[0].Input
	path := testenv.Must(s.store.Path(t.Context(), hash))
	if err := errors.Join(os.Remove(path), os.WriteFile(path, []byte("2"), 0o600)); err != nil {
		t.Fatal(err)
	}
	if _, err := s.worker.Path(t.Context(), hash); !errors.Is(err, errDamaged) {
		t.Errorf("the worker says %v, want that the server's copy is damaged", err)
	}
	if s.worker.cache.failedSince(time.Time{}) {
		t.Error("the worker blames itself, so the job would be handed back for ever")
	}
}

func TestProgressOfManyTestsIsThinnedAndEndsWithTheLatest(t *testing.T) {
	s := newFileSite(t)
	s.listen(progressSubject, func(ctx context.Context, m *nats.Msg) { s.showProgress(ctx, m.Data) })
	ticket, entry := s.take()
	var tests []report.TestResult
	began := time.Now()
	for i := range 200 {
		tests = append(tests, report.TestResult{Number: i + 1, Verdict: problem.WrongAnswer, Failure: &report.Failure{}})
		s.worker.Progress(t.Context(), ticket, report.Report{Tests: tests})
	}
	var shown []report.Report
	workertest.Await(t, "the latest report shows", func() bool {
		shown = entry.History().Progress
		return len(shown) > 0 && len(shown[len(shown)-1].Tests) == len(tests)
	})
	if most := 2 + int(time.Since(began)/minProgressGap); len(shown) > most {
		t.Errorf("%d messages were sent, want at most %d", len(shown), most)
	}
	if shown[len(shown)-1].Tests[0].Failure != nil || tests[0].Failure == nil {
		t.Error("the evidence should be left out of the message, and stay in the worker's own report")
	}
}

func TestProgressThatIsTooLargeForAMessageStillShowsVerdicts(t *testing.T) {
	s := newFileSite(t)
	s.listen(progressSubject, func(ctx context.Context, m *nats.Msg) { s.showProgress(ctx, m.Data) })
	ticket, entry := s.take()
	long := report.TestResult{Number: 1, Name: strings.Repeat("n", int(s.MaxPayload())), Verdict: problem.Accepted}
	s.worker.Progress(t.Context(), ticket, report.Report{Tests: []report.TestResult{long}})
	workertest.Await(t, "the report shows", func() bool { return len(entry.History().Progress) == 2 })
	if got := entry.History().Progress[1].Tests; len(got) != 1 || got[0].Number != 1 || got[0].Verdict != problem.Accepted {
		t.Errorf("the server got %.100v", got)
	}
}

func TestAResultThatIsTooLargeForAMessageArrivesWithItsSlotTime(t *testing.T) {
	s := newFileSite(t)
	ticket, entry := s.take()
	sent := job.Result{Ticket: ticket, Report: report.Report{CompileOutput: strings.Repeat("x", int(s.MaxPayload()))}, SlotTime: 3 * time.Second}
	if err := s.worker.Finish(t.Context(), sent); err != nil {
		t.Fatal(err)
	}
	s.accept(t.Context(), testenv.Must(testenv.Must(s.js.Consumer(t.Context(), resultsStream, "server")).Next()))
	if got := entry.Result(t); got.Report.CompileOutput != sent.Report.CompileOutput || got.SlotTime != sent.SlotTime {
		t.Errorf("the server got %d bytes of output and the slot time %v", len(got.Report.CompileOutput), got.SlotTime)
	}
}
