// Package job holds the values that pass between the server and its workers. All of them are stored or
// sent as JSON, so a field's name and meaning are part of the data format.
package job

// Kind says what a worker is asked to do.
type Kind string

// Grade runs a source on a problem's tests.
const Grade Kind = "grade"

// Ticket names one attempt at one job. A result is accepted once, and only for the latest attempt.
type Ticket struct {
	JobID   int64 `json:"job_id"`
	Attempt int   `json:"attempt"`
}

// Job is everything a worker needs, apart from the files that the manifest names.
type Job struct {
	Ticket   Ticket   `json:"ticket"`
	Kind     Kind     `json:"kind"`
	Source   Source   `json:"source"`
	Manifest Manifest `json:"manifest"`
}

// Result ends an attempt.
type Result struct {
	Ticket Ticket `json:"ticket"`
	Report Report `json:"report,omitzero"`
	// Failure is set when the judge, not the program, failed. The queue then decides whether to retry.
	Failure string `json:"failure,omitempty"`
}

// Filter says which jobs a worker can take now.
type Filter struct {
	Kinds     []Kind
	Languages []string
}
