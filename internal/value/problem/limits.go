package problem

import (
	"time"

	"judge/internal/base/message"
	"judge/internal/value/program"
)

// Limits bound one run of a solution on one test.
type Limits struct {
	CPUMillis int `json:"cpu_ms"`
	MemoryMiB int `json:"memory_mib"`
	OutputMiB int `json:"output_mib"`
	// Flat gives every language the same time, as a problem package expects.
	Flat bool `json:"flat,omitempty"`
	// CodeKiB, unless 0, is a package's bound on the size of a program's source.
	CodeKiB int `json:"code_kib,omitempty"`
}

// CheckCode refuses, with a message.Message, a source that is larger than CodeKiB.
func (l Limits) CheckCode(source program.Source) error {
	if l.CodeKiB > 0 && source.Size() > l.CodeKiB<<10 {
		return message.New("source.too-large", "LimitKiB", l.CodeKiB)
	}
	return nil
}

// CPU is the time limit for a language with the given multiplier.
func (l Limits) CPU(timeFactor float64) time.Duration {
	if l.Flat {
		timeFactor = 1
	}
	return time.Duration(float64(l.CPUMillis) * timeFactor * float64(time.Millisecond))
}

// Wall is the limit on elapsed time, which stops a program that sleeps or waits.
func (l Limits) Wall(timeFactor float64) time.Duration {
	return 3*l.CPU(timeFactor) + time.Second
}
