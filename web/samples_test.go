package web

import (
	"net/http"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/service/authoring"
	"judge/internal/value/problem"
)

// runSamples gives the run's page once it has ended.
func (d doubling) runSamples(problemPath, language, source string) reply {
	d.t.Helper()
	page := d.student.post(problemPath+"/try", "samples", "1", "language", language, "source", source).expect(d.t, http.StatusSeeOther).header.Get("Location")
	apptest.Eventually(d.t, "the samples have run", func() bool { return !strings.Contains(d.student.get(page).body, "data-pending") })
	return d.student.get(page)
}

func TestSamplesRunWithNoReferenceAndCostNoAttempt(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.Work()
	d.student.post(doublingPath+"/try", "samples", "1", "language", "c", "source", "int x;").expect(t, http.StatusUnprocessableEntity, "no samples")
	d.addSample()
	d.configure(func(s *authoring.Settings) { s.Feedback = problem.VerdictOnly })
	d.runSamples(doublingPath, "c", readingProgram(doubles)).expect(t, http.StatusOK, "Samples passed: 1 of 1")
	d.runSamples(doublingPath, "c", readingProgram(`printf("%d\n", 76 + n);`)).expect(t, http.StatusOK, "Samples passed: 0 of 1", "Wrong answer", "77")
	d.runSamples(doublingPath, "c", "int main(").expect(t, http.StatusOK, "Compile error", "main.c:1")
	d.student.get("/api/v1/submissions").expect(t, http.StatusOK, `"submissions":[]`)
}

const guessingGame = `
-- problem.yaml --
name: Guess
validation: custom interactive
-- problem_statement/problem.md --
Say the number that you are told.
-- data/sample/1.in --
5 SECRET
-- data/sample/1.ans --
-- data/secret/1.in --
6 SECRET
-- data/secret/1.ans --
-- output_validators/talk/talk.c --
#include <stdio.h>
int main(int count, char **words) {
    int told = 0, said = -1;
    fscanf(fopen(words[1], "r"), "%d", &told);
    printf("%d\n", told);
    fflush(stdout);
    scanf("%d", &said);
    return said == told ? 42 : 43;
}
`

func TestTheSamplesOfAnInteractiveProblemShowOnlyTheDialogue(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.Work()
	apptest.Must(d.ImportText(guessingGame))
	d.runSamples("/problems/guess", "c", readingProgram(`printf("%d\n", 1000 * n);`)).expect(t, http.StatusOK, "Samples passed: 0 of 1", "5000").lacks(t, "SECRET", `name="input"`)
}

const halvingLab = `
-- problem.yaml --
name: Halving
-- judge.yaml --
unit_tests: {framework: unittest}
-- unit_tests/test_half.py --
import unittest
from half import half

class Halves(unittest.TestCase):
    def test_even(self):
        self.assertEqual(half(4), 2)

    def test_zero(self):
        self.assertEqual(half(0), 0)

class Hidden(unittest.TestCase):
    def test_SECRET(self):
        self.assertEqual(half(7919), 3959)
-- submissions/accepted/half.py --
def half(n):
    return n // 2
`

func TestTheSamplesOfUnitTestsAreTheVisibleCases(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	runnertest.Shared(t, "python")
	d.Work()
	apptest.Must(d.ImportText(halvingLab))
	d.runSamples("/problems/halving", "python", "def half(n):\n    return n\n").
		expect(t, http.StatusOK, "Samples passed: 1 of 2", "test_even", "4 != 2").lacks(t, "SECRET", "7919", `name="input"`)
}
