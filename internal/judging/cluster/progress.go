package cluster

import (
	"context"
	"encoding/json"
	"time"

	"judge/internal/value/job"
	"judge/internal/value/report"
)

// After a message of progress, a job's next one waits for minProgressGap, or for longer if it would otherwise pass
// progressBytesPerSecond. Each message holds the whole report, so a lost one does no harm.
const (
	minProgressGap         = 50 * time.Millisecond
	progressBytesPerSecond = 256 << 10
)

type progress struct {
	ID     string        `json:"id"`
	Report report.Report `json:"report"`
}

// Progress implements worker.Queue. It returns at once, and the report replaces any that has not been sent yet.
func (q *Queue) Progress(_ context.Context, ticket job.Ticket, unfinished report.Report) {
	if h := q.oldest(ticket); h != nil {
		h.unsent.Store(&unfinished)
		select {
		case h.progressed <- struct{}{}:
		default:
		}
	}
}

// sendProgress sends a job's reports until ctx ends.
func (q *Queue) sendProgress(ctx context.Context, h *held) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-h.progressed:
		}
		if latest := h.unsent.Swap(nil); latest != nil {
			size := q.publishProgress(h.id, *latest)
			sleep(ctx, max(minProgressGap, time.Duration(size)*time.Second/progressBytesPerSecond))
		}
	}
}

// publishProgress gives the size of the message. It leaves out the evidence, which pages show only at the end. If the
// report is still too large for a message, it keeps only each test's number and verdict.
func (q *Queue) publishProgress(id string, unfinished report.Report) (size int) {
	tests := make([]report.TestResult, len(unfinished.Tests))
	for i, test := range unfinished.Tests {
		test.Failure = nil
		tests[i] = test
	}
	unfinished.Tests = tests
	data, err := json.Marshal(progress{ID: id, Report: unfinished})
	if int64(len(data)) > q.MaxPayload() {
		for i, test := range tests {
			tests[i] = report.TestResult{Number: test.Number, Verdict: test.Verdict}
		}
		data, err = json.Marshal(progress{ID: id, Report: unfinished})
	}
	if err == nil {
		_ = q.Publish(progressSubject, data)
	}
	return len(data)
}

func (d *Dispatcher) showProgress(ctx context.Context, data []byte) {
	var p progress
	if json.Unmarshal(data, &p) != nil {
		return
	}
	d.mutex.Lock()
	o := d.out[p.ID]
	if o != nil {
		o.started = true
	}
	d.mutex.Unlock()
	if o != nil {
		d.queue.Progress(ctx, o.ticket, p.Report)
	}
}
