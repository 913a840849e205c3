package grade

import (
	"testing"
	"time"

	"judge/sandbox"
)

func TestWhichRunsAreRepeatedAlone(t *testing.T) {
	const cpu, wall = time.Second, 4 * time.Second
	for name, c := range map[string]struct {
		result sandbox.Result
		want   bool
	}{
		"in time":           {sandbox.Result{End: sandbox.Exited, CPU: cpu}, false},
		"narrowly late":     {sandbox.Result{End: sandbox.Exited, CPU: cpu + 1}, true},
		"plainly too slow":  {sandbox.Result{End: sandbox.CPULimit, CPU: 2 * cpu}, false},
		"asleep":            {sandbox.Result{End: sandbox.WallLimit, Wall: wall}, false},
		"waiting for a CPU": {sandbox.Result{End: sandbox.WallLimit, Wall: wall, CPU: cpu / 4, CPUWait: wall - cpu/4}, true},
	} {
		if got := deservesRerun(c.result, cpu, wall); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
