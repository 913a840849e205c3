//go:build linux && cgo

package sandbox

import (
	"strings"
	"testing"
	"time"
)

func startSeries(t *testing.T) *Series {
	t.Helper()
	command := probe("series")
	command.Limits.OutputBytes = 100
	series, err := shared.StartSeries(t.Context(), command)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(series.Close)
	return series
}

func TestASeriesGivesEachInputItsOwnStreams(t *testing.T) {
	series := startSeries(t)
	for _, input := range []string{"a long first input", "", "short"} {
		got, err := series.Next(t.Context(), []byte(input), time.Minute)
		if err != nil || string(got.Stdout) != input || got.ExitCode != len(input) {
			t.Errorf("%q gives %q, the exit code %d and the error %v", input, got.Stdout, got.ExitCode, err)
		}
	}
}

func TestASeriesGivesNoResultThatAnOrdinaryRunMightNot(t *testing.T) {
	for input, want := range map[string]string{"exit": "no reply", "sleep": "no reply", "file": "left a file", strings.Repeat("x", 101): "too much"} {
		patience := time.Minute
		if input == "sleep" {
			patience = 50 * time.Millisecond
		}
		if _, err := startSeries(t).Next(t.Context(), []byte(input), patience); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.10q gives the error %v, want one with %q", input, err, want)
		}
	}
	if _, err := shared.StartSeries(t.Context(), probe("exit", 0)); err == nil {
		t.Error("a program that is never ready makes a series")
	}
}
