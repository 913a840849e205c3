// Package job holds the values that pass between the server and its workers: a Job, and the Result of one attempt at
// it. They are stored and sent as JSON, so a field's name and meaning are part of the data format. A change to them, or
// to any type that they contain, needs a new cluster.Protocol.
package job

import (
	"time"

	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

// Kind says what a worker is asked to do.
type Kind string

// These are the kinds of job. Each comment ends with the field of a Result that the kind fills.
const (
	// Grade runs a source on a problem's tests: Report.
	Grade Kind = "grade"
	// Explain looks into the test that a source failed: Explanation.
	Explain Kind = "explain"
	// CustomRun runs a source on one input of the user's choice, or on the samples: CustomRun.
	CustomRun Kind = "try"
	// Challenge looks for a fresh input that an accepted source fails: Explanation.
	Challenge Kind = "challenge"
)

// Ticket names one attempt at one job. A result is accepted once, and only for the latest attempt.
type Ticket struct {
	JobID   int64 `json:"job_id"`
	Attempt int   `json:"attempt"`
}

// Job is everything a worker needs, apart from the files that the manifest names.
type Job struct {
	Ticket   Ticket           `json:"ticket"`
	Kind     Kind             `json:"kind"`
	Source   program.Source   `json:"source"`
	Manifest problem.Manifest `json:"manifest"`
	// User is the id of whoever waits for the result; a worker shares its slots among users. It is empty for a
	// rejudge or an audit.
	User string `json:"user,omitempty"`
	// QueuedMillis is how long the job waited to be taken.
	QueuedMillis int64 `json:"queued_ms,omitempty"`
	// Background jobs give way to verdicts and to runs on a user's input.
	Background bool    `json:"background,omitempty"`
	Details    Details `json:"details,omitzero"`
}

// Details are the parts of a job that only one kind has.
type Details struct {
	// Known and Exhaustive are for Grade; see grade.Options.
	Known      report.KnownResults `json:"known,omitzero"`
	Exhaustive bool                `json:"exhaustive,omitempty"`
	// Example is for Grade. Unless it is empty, the manifest's example with this path is graded in place of the source.
	Example string `json:"example,omitempty"`
	// FailedTest, a number in the suite, and Verdict are for Explain.
	FailedTest int             `json:"failed_test,omitempty"`
	Verdict    problem.Verdict `json:"verdict,omitempty"`
	// Input and Samples are for CustomRun. With Samples, the problem's samples are run in place of an input.
	Input   string `json:"input,omitempty"`
	Samples bool   `json:"samples,omitempty"`
	// Seed is for Challenge.
	Seed uint64 `json:"seed,omitempty"`
}

// Result is the outcome of one attempt at a job.
type Result struct {
	Ticket      Ticket              `json:"ticket"`
	Report      report.Report       `json:"report,omitzero"`
	Explanation *report.Explanation `json:"explanation,omitempty"`
	CustomRun   *report.CustomRun   `json:"trial,omitempty"`
	// Failure is set when the judge, not the program, failed. The queue then decides whether to retry.
	Failure string `json:"failure,omitempty"`
	// SlotTime is how long the job held the worker's slots, all added up, or 0 if the worker does not say. The queue
	// learns from it what such jobs cost. It is not stored.
	SlotTime time.Duration `json:"-"`
}

// Filter says which jobs a worker can take now.
type Filter struct {
	Background bool
	// OnlyAwaited skips rejudges and audits, which no user waits for.
	OnlyAwaited bool
	Languages   []string
	// MaxPerUser, unless it is 0, passes over the jobs of a user who already has that many running in this priority
	// class.
	MaxPerUser int
}
