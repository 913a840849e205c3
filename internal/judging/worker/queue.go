// Package worker takes jobs from a Queue, does them, and hands back the results.
//
// A Worker runs several loops, each of which takes one job at a time. The loops only decide how many jobs are held:
// package grade shares the cores among them. A job carries its source and its problem's manifest, so a worker needs no
// database, and works the same whether its Queue is the server's own or one reached over NATS. When the judge itself
// fails, or panics, the result says so, and the queue decides whether to try again.
package worker

import (
	"context"

	"judge/internal/value/job"
	"judge/internal/value/report"
)

// Queue is where a worker gets its jobs. Its methods are safe for concurrent use.
type Queue interface {
	// Take waits for the most urgent job that passes the filter, and starts a new attempt at it.
	Take(ctx context.Context, filter job.Filter) (job.Job, error)
	// Progress shows an unfinished report to whoever is watching. It need not be durable.
	Progress(ctx context.Context, ticket job.Ticket, report report.Report)
	// Finish ends an attempt. A late or repeated result is ignored without error.
	Finish(ctx context.Context, result job.Result) error
	// Release puts a job back in the queue without counting a failure against it, as when the worker shuts down.
	Release(ctx context.Context, ticket job.Ticket) error
}
