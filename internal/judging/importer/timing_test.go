package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/judging/runner/runnertest"
)

// burner takes a quarter of a second on the input 2, and gives a wrong answer to every input.
const burner = `#include <stdio.h>
#include <time.h>
int main(void) { if (getchar() == '2') while (clock() < CLOCKS_PER_SEC / 4); return puts("0") && STATUS; }
`

const timedTests = `-- data/secret/1.in --
1
-- data/secret/1.ans --
1
-- data/secret/2.in --
2
-- data/secret/2.ans --
2
`

func TestEverySolutionThatMayNotTimeOutBoundsTheTimeLimit(t *testing.T) {
	testenv.Slow(t)
	const newest = "problem_format_version: 2025-09\nlimits: {time_resolution: 0.4}\n"
	for name, c := range map[string]struct {
		config, folder, status, expectations string
		wantMillis                           int
	}{
		"wrong, and slow on a later test": {newest, "wrong_answer", "0", "", 800},
		"crashing":                        {newest, "run_time_error", "1", "", 800},
		"opted in":                        {newest, "rejected", "0", "rejected: {use_for_time_limit: lower}", 800},
		"opted out":                       {newest, "wrong_answer", "0", "wrong_answer: {use_for_time_limit: false}", 400},
		"permitted to time out":           {newest, "rejected", "0", "", 400},
		"legacy":                          {"", "wrong_answer", "0", "", 1000},
	} {
		t.Run(name, func(t *testing.T) {
			e, _ := verify(t, apptest.Package("-- problem.yaml --\n"+c.config+timedTests+
				"-- submissions/submissions.yaml --\n"+c.expectations+"\n"+
				"-- submissions/accepted/echo.c --\n#include <stdio.h>\nint main(void) { putchar(getchar()); }\n"+
				"-- submissions/"+c.folder+"/slow.c --\n"+strings.Replace(burner, "STATUS", c.status, 1)))
			if got := e.Manifest.Limits.CPUMillis; got != c.wantMillis {
				t.Errorf("the limit is %d ms, and should be %d", got, c.wantMillis)
			}
		})
	}
}

// needsPyPy loops for five seconds under any other interpreter.
const needsPyPy = `
import sys, time
while sys.implementation.name != "pypy" and time.process_time() < 5:
    pass
`

func TestAPythonSolutionThatNeedsPyPyIsRunWithIt(t *testing.T) {
	testenv.Slow(t)
	runnertest.Shared(t, "pypy")
	e, results := verify(t, apptest.Package("-- problem.yaml --\nlimits: {time_limit: 0.6}\n"+timedTests+
		"-- submissions/accepted/a-plain.py --\nprint(input())\n"+
		"-- submissions/accepted/loops.py --"+needsPyPy+"print(input())\n"+
		"-- submissions/wrong_answer/wrong.py --"+needsPyPy+"print(0)\n"+
		"-- submissions/time_limit_exceeded/slow.py --"+needsPyPy+"print(input())\n"))
	for name, want := range map[string]string{"a-plain.py": "python", "loops.py": "pypy", "wrong.py": "pypy", "slow.py": "python"} {
		if got := results[name].Report.Language; got != want {
			t.Errorf("%s ran as %s", name, got)
		}
	}
	if got := e.Manifest.Examples[1]; got.Language != "pypy" {
		t.Errorf("the manifest gives the slow solution the language %q, want pypy", got.Language)
	} else if !strings.Contains(fmt.Sprint(e.Warnings), "loops.py") {
		t.Errorf("no warning names the solution that needs PyPy: %v", e.Warnings)
	}
}
