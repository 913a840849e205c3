package worker_test

import (
	"context"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"judge/internal/base/blob"
	"judge/internal/base/testenv"
	"judge/internal/judging/catalog"
	"judge/internal/judging/cluster"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/judging/worker"
	"judge/internal/judging/worker/workertest"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

func TestMain(m *testing.M) { runnertest.Main(m) }

// sourceOf reads files in the txtar format, where "-- NAME --" starts each.
func sourceOf(language, archive string) program.Source {
	source := program.Source{Language: language}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		source.Files = append(source.Files, program.File{Path: file.Name, Content: file.Data})
	}
	return source
}

const mainInC = `-- sum.c --
#include <stdio.h>
#include "lib/add.h"
int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", add(a, b)); }
-- lib/add.h --
int add(int a, int b);
-- lib/add.c --
#include "add.h"
`

var (
	right = sourceOf("c", mainInC+"int add(int a, int b) { return a + b; }")
	// wrong has its mistake in its last file, and shows it only when the first number is above 5.
	wrong     = sourceOf("c", mainInC+"int add(int a, int b) { return a > 5 ? -1 : a + b; }")
	generator = program.SingleFile("gen.c", "c", []byte(`#include <stdio.h>
#include <stdlib.h>
int main(int n, char **args) { printf("%d %d\n", 5 + atoi(args[2]), atoi(args[1]) % 100); }`))
)

// site is a queue, and a stored problem in which two numbers are to be added.
type site struct {
	t        *testing.T
	queue    *workertest.Queue
	files    *blob.Store
	manifest problem.Manifest
}

func newSite(t *testing.T) *site {
	s := &site{t: t, queue: &workertest.Queue{}, files: blob.Temporary(t.TempDir())}
	put := catalog.Put(s.files.Put)
	test := func(name, input, answer string) problem.ManifestTest {
		return problem.ManifestTest{Name: name, Input: testenv.Must(put([]byte(input))), Answer: testenv.Must(put([]byte(answer)))}
	}
	s.manifest = problem.Manifest{
		Kind: problem.CustomKind, Limits: problem.Limits{CPUMillis: 10_000, MemoryMiB: 256, OutputMiB: 1},
		Tests:     []problem.ManifestTest{test("small", "1 2\n", "3\n"), test("large", "9 1\n", "10\n")},
		Reference: new(testenv.Must(put.Program(right))),
		Generator: &problem.GeneratorProgram{Program: testenv.Must(put.Program(generator)), MaxSize: 4},
		Examples:  []problem.Example{{Folder: problem.WrongFolder, Program: testenv.Must(put.Program(wrong))}},
	}
	return s
}

func (s *site) add(kind job.Kind, source program.Source, details job.Details) *workertest.Entry {
	return s.queue.Add(job.Job{Kind: kind, Source: source, Manifest: s.manifest, Details: details, Background: kind == job.Explain})
}

// finish does a job at which the judge must not fail.
func (s *site) finish(kind job.Kind, source program.Source, details job.Details) job.Result {
	s.t.Helper()
	result := s.add(kind, source, details).Result(s.t)
	if result.Failure != "" {
		s.t.Fatalf("the judge failed at a job of the kind %s: %s", kind, result.Failure)
	}
	return result
}

func (s *site) work(queue worker.Queue, files blob.Locator, languages ...string) (stop func()) {
	grader := runnertest.Shared(s.t, "c").Grader
	return workertest.Background(s.t, worker.Worker{Queue: queue, Files: files, Grader: grader, Languages: func() []string { return languages }, Jobs: 1}.Run)
}

func (s *site) workLocally(languages ...string) (stop func()) {
	return s.work(s.queue, s.files, languages...)
}

// workRemotely starts a worker that gets its jobs and files only through NATS.
func (s *site) workRemotely(languages ...string) (stop func()) {
	table := runnertest.Shared(s.t).Languages.Languages()
	nats := testenv.Must(cluster.Embed("127.0.0.1:0", s.t.TempDir(), cluster.Config{Token: "secret"}))
	s.t.Cleanup(nats.Close)
	dispatcher := testenv.Must(cluster.NewDispatcher(s.t.Context(), nats.Config(), 4*time.Second, s.queue, s.files, table))
	s.t.Cleanup(dispatcher.Close)
	workertest.Background(s.t, dispatcher.Run)
	remote := testenv.Must(cluster.Join(cluster.Config{URL: "nats://" + nats.Addr().String(), Token: "secret"}, testenv.Must(blob.OpenCache(s.t.TempDir()))))
	s.t.Cleanup(remote.Close)
	workertest.Background(s.t, func(ctx context.Context) {
		remote.Announce(ctx, func() cluster.Member { return cluster.Member{Name: "remote", Jobs: 1, Languages: table} })
	})
	return s.work(remote, remote, languages...)
}
