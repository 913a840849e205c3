package web

import (
	"net/http"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/service/authoring"
	"judge/internal/value/problem"
)

// runSamples gives the run's page once it has ended.
func (d doubling) runSamples(problemPath, source string) reply {
	d.t.Helper()
	page := d.student.post(problemPath+"/try", "samples", "1", "language", "c", "source", source).expect(d.t, http.StatusSeeOther).header.Get("Location")
	apptest.Eventually(d.t, "the samples have run", func() bool { return !strings.Contains(d.student.get(page).body, "data-pending") })
	return d.student.get(page)
}

func TestSamplesRunWithNoReferenceAndCostNoAttempt(t *testing.T) {
	d := startDoubling(t)
	d.Work()
	d.student.post(doublingPath+"/try", "samples", "1", "language", "c", "source", "int x;").expect(t, http.StatusUnprocessableEntity, "no samples")
	d.addSample()
	d.configure(func(s *authoring.Settings) { s.Feedback = problem.VerdictOnly })
	d.runSamples(doublingPath, readingProgram(doubles)).expect(t, http.StatusOK, "Samples passed: 1 of 1")
	d.runSamples(doublingPath, readingProgram(`printf("%d\n", 76 + n);`)).expect(t, http.StatusOK, "Samples passed: 0 of 1", "Wrong answer", "77")
	d.runSamples(doublingPath, "int main(").expect(t, http.StatusOK, "Compile error", "main.c:1")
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
	d := startDoubling(t)
	d.Work()
	apptest.Must(d.ImportText(guessingGame))
	d.runSamples("/problems/guess", readingProgram(`printf("%d\n", 1000 * n);`)).expect(t, http.StatusOK, "Samples passed: 0 of 1", "5000").lacks(t, "SECRET", `name="input"`)
}
