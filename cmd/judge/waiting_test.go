package main

import (
	"strings"
	"testing"

	"judge/internal/client"
)

func TestSubmitShowsTheServersEstimateIfItHasOne(t *testing.T) {
	for seconds, want := range map[int]string{
		0:   "Number 7 in the queue…",
		5:   "Number 7 in the queue… Probably a few more seconds.",
		40:  "Number 7 in the queue… Probably about 40 more seconds.",
		60:  "Number 7 in the queue… Probably about one more minute.",
		900: "Number 7 in the queue… Probably about 15 more minutes.",
	} {
		if got := progressOf(client.Submission{Status: "queued", Place: 7, WaitSeconds: seconds}); got != want {
			t.Errorf("a wait of %d s is shown as %q, want %q", seconds, got, want)
		}
	}
	if got := progressOf(client.Submission{Status: "queued", Place: 7, WaitSeconds: 40, WaitMayGrow: true}); !strings.Contains(got, "40 more seconds, or longer") {
		t.Errorf("a wait that may grow is shown as %q", got)
	}
}
