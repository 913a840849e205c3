// Package worker takes jobs from a queue, does them, and hands back the results.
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
	// Release hands back a job that this worker gave up through no fault of the job's, as at shutdown.
	Release(ctx context.Context, ticket job.Ticket) error
}
