package report

import "slices"

// The steps to which a student's peak figures are rounded up. A program controls its time and memory,
// and could spell out a hidden input with exact ones.
const (
	cpuStepMillis = 100
	memoryStepKiB = 16 << 10
)

// ForStudent keeps, of each hidden test, only its number, group and verdict, and rounds the peak up.
func (r Report) ForStudent() Report {
	r.Tests = slices.Clone(r.Tests)
	for i, test := range r.Tests {
		if !test.Sample {
			r.Tests[i] = TestResult{Number: test.Number, Group: test.Group, Verdict: test.Verdict}
		} else if test.Failure != nil {
			r.Tests[i].Failure = new(test.Failure.ForStudent())
		}
	}
	if r.Peak != nil {
		r.Peak = &Peak{
			CPUMillis: roundUp(r.Peak.CPUMillis, cpuStepMillis),
			MemoryKiB: roundUp(r.Peak.MemoryKiB, memoryStepKiB),
		}
	}
	return r
}

// ForStudent drops the checker's note for staff. The rest may be shown only if it comes from a sample or a fresh input.
func (f Failure) ForStudent() Failure {
	f.StaffNote = Excerpt{}
	return f
}

func roundUp(value, step int64) int64 {
	return max(1, (value+step-1)/step) * step
}
