package submission

import (
	"io"
	"strings"

	"judge/internal/base/message"
	"judge/internal/value/report"
)

// CounterexampleInput opens the whole input of a counterexample that Excerpt gave.
func (svc *Service) CounterexampleInput(c report.Counterexample) (io.ReadCloser, error) {
	if c.InputHash == "" {
		return io.NopCloser(strings.NewReader(c.Input)), nil
	}
	return svc.files.Open(c.InputHash)
}

// CounterexampleToTry is CounterexampleInput as text. It refuses an input that is too large for a custom run.
func (svc *Service) CounterexampleToTry(c report.Counterexample) (string, error) {
	input, err := svc.CounterexampleInput(c)
	if err != nil {
		return "", err
	}
	defer input.Close()
	head, err := io.ReadAll(io.LimitReader(input, maxRunInputBytes+1))
	if len(head) > maxRunInputBytes {
		return "", message.New("try.counterexample-too-large", "LimitMiB", maxRunInputBytes>>20)
	}
	return string(head), err
}
