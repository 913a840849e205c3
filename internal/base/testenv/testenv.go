// Package testenv tells tests what this machine has.
package testenv

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Missing skips the test for want of something, or fails it under CI=true, where nothing may be missing.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("CI needs %s", what)
	}
	t.Skipf("needs %s", what)
}

// Tool returns the path of the first of the named programs that is on PATH.
func Tool(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, strings.Join(names, " or "))
	return ""
}

// Count picks between the quick count of an ordinary test run and the full one that JUDGE_SOAK=1 asks for.
func Count(quick, full int) int {
	if os.Getenv("JUDGE_SOAK") == "1" {
		return full
	}
	return quick
}

// Soak skips a test that an ordinary run has no time for.
func Soak(t testing.TB) {
	t.Helper()
	if Count(0, 1) == 0 {
		t.Skip("needs JUDGE_SOAK=1")
	}
}

// Slow skips, under -short, a long test that shows the race detector nothing that a shorter one does not.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("slow")
	}
}

// Must unwraps a result that a test cannot go on without.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
