package grade_test

import (
	"strings"
	"testing"

	"judge/internal/base/message"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

func TestASlowPythonProgramIsToldOfPyPy(t *testing.T) {
	runnertest.Shared(t, "python", "pypy")
	const slow = "for _ in range(10**11): pass"
	for _, c := range []struct {
		language, source string
		cpuMillis        int
		told             bool
	}{{"python", slow, 100, true}, {"pypy", slow, 100, false}, {"python", "print(41)", 10_000, false}} {
		limits := problem.Limits{CPUMillis: c.cpuMillis, MemoryMiB: 128, OutputMiB: 1, Flat: true}
		report := gradeSum(t, program.SingleFile("", c.language, []byte(c.source)), limits).ForStudent()
		if notices := strings.Join(message.English.Texts(report.Notices), " "); strings.Contains(notices, "PyPy") != c.told {
			t.Errorf("%s in %s comes with the notices %q", report.Verdict, c.language, notices)
		}
	}
}
