package versioned

import (
	"errors"
	"testing"
)

func TestAValueLastsUntilItsVersionChanges(t *testing.T) {
	var cache Cache[string, int, int]
	computed := 0
	for _, step := range []struct {
		what, key     string
		version, want int
	}{{"the first", "a", 1, 1}, {"the same again", "a", 1, 1}, {"another key", "b", 1, 2}, {"another version", "a", 2, 3}, {"the other key again", "b", 1, 2}} {
		got, _ := cache.Get(step.key, step.version, func() (int, error) {
			computed++
			return computed, nil
		})
		if got != step.want {
			t.Errorf("%s gives computation %d, want %d", step.what, got, step.want)
		}
	}
}

func TestAFailureIsNotKept(t *testing.T) {
	var cache Cache[string, int, string]
	if _, err := cache.Get("a", 1, func() (string, error) { return "half", errors.New("busy") }); err == nil {
		t.Error("the failure was not passed on")
	}
	if got, _ := cache.Get("a", 1, func() (string, error) { return "whole", nil }); got != "whole" {
		t.Errorf("after a failure the value is %q", got)
	}
}
