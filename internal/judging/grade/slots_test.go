package grade

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// schedule starts each need a second after the last, as work that takes ten, and gives the second at which each ended.
func schedule(t *testing.T, s *slots, needs ...need) (ends []int) {
	ends = make([]int, len(needs))
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		var all sync.WaitGroup
		for i, n := range needs {
			if n.owner == nil {
				n.owner = &account{}
			}
			all.Go(func() {
				_ = s.do(t.Context(), n, func(ctx context.Context) error {
					select {
					case <-time.After(10 * time.Second):
						ends[i] = int(time.Since(start).Seconds())
					case <-ctx.Done():
					}
					return ctx.Err()
				})
			})
			time.Sleep(time.Second)
		}
		all.Wait()
	})
	return ends
}

func TestSlots(t *testing.T) {
	for name, c := range map[string]struct {
		needs []need
		want  [3]int
	}{
		"cores bound the runs":          {[]need{{}, {}, {}}, [3]int{10, 11, 20}},
		"memory bounds them too":        {[]need{{memoryBytes: 60}, {memoryBytes: 600}, {memoryBytes: 1}}, [3]int{10, 20, 30}},
		"alone waits and is left alone": {[]need{{}, {aloneFor: time.Hour}, {}}, [3]int{10, 20, 30}},
		"the least served goes first":   {[]need{{aloneFor: time.Hour}, {memoryBytes: 60, owner: &account{held: time.Hour}}, {memoryBytes: 60}}, [3]int{10, 30, 20}},
		"background gives way at once":  {[]need{{}, {priority: Background}, {}}, [3]int{10, 20, 12}},
	} {
		if got := schedule(t, &slots{cores: 2, memoryBytes: 100}, c.needs...); [3]int(got) != c.want {
			t.Errorf("%s: ended at %v, want %v", name, got, c.want)
		}
	}
}

func TestSlotTimeLeavesOutWaitingAndCountsCoresKeptIdle(t *testing.T) {
	for name, c := range map[string]struct {
		need need
		want time.Duration
	}{
		"small runs":                   {need{memoryBytes: 50}, 3 * time.Second},
		"runs that fill the memory":    {need{memoryBytes: 60}, 6 * time.Second},
		"runs that must be left alone": {need{aloneFor: time.Hour}, 6 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := &slots{cores: 2, memoryBytes: 100}
			ctx, slotTime := WithSlotMeter(t.Context())
			c.need.owner = &account{}
			var runs sync.WaitGroup
			for range 3 {
				runs.Go(func() {
					_ = s.do(ctx, c.need, func(context.Context) error {
						time.Sleep(time.Second)
						return nil
					})
				})
			}
			if runs.Wait(); slotTime() != c.want {
				t.Errorf("three %s of a second each took %v of slots, want %v", name, slotTime(), c.want)
			}
		})
	}
}
