package explain

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"judge/internal/value/problem"
)

// The ids of the two mistakes that any problem can have.
const (
	outputFormat = "output-format"
	extraOutput  = "extra-output"
)

// minDistinctAnswers keeps a program that happens to print one right answer from being told that it is right.
const minDistinctAnswers = 5

var (
	numberOrWord = regexp.MustCompile(`-?\d+(?:\.\d+)?|\pL+`)
	zeroFraction = regexp.MustCompile(`\.0+$`)
)

// presentationMistake gives the id of a mistake in presentation, or "". It finds one if the counterexample's output
// holds the right answer in the wrong form, and so do most other wrong outputs. The rest may show a second mistake,
// which the student will meet once this one is mended.
func presentationMistake(counterexample runResult, results []runResult) string {
	id, answers, balance := presentation(counterexample.answer, counterexample.Stdout), map[string]bool{}, 0
	for _, t := range results {
		if t.Verdict != problem.WrongAnswer || len(t.Stdout) >= keptOutputBytes {
			continue
		}
		if presentation(t.answer, t.Stdout) == "" {
			balance--
		} else {
			balance, answers[string(t.answer)] = balance+1, true
		}
	}
	if len(answers) < minDistinctAnswers || balance <= 0 {
		return ""
	}
	return id
}

func isNumber(item string) bool { return item[0] == '-' || item[0] >= '0' && item[0] <= '9' }

// items lists a text's numbers and, if asked for, its words, without the punctuation between them.
func items(text []byte, withWords bool) []string {
	var found []string
	for _, match := range numberOrWord.FindAll(text, -1) {
		if item := strings.ToLower(string(match)); withWords || isNumber(item) {
			found = append(found, zeroFraction.ReplaceAllString(item, ""))
		}
	}
	return found
}

// presentation says in which way, if any, the output holds the answer.
func presentation(answer, output []byte) string {
	want := items(answer, true)
	hasWords := slices.ContainsFunc(want, func(item string) bool { return !isNumber(item) })
	got := items(output, hasWords)

	var lineEnds []string
	for line := range bytes.Lines(output) {
		if onLine := items(line, hasWords); len(onLine) > 0 {
			lineEnds = append(lineEnds, onLine[len(onLine)-1])
		}
	}
	amongOtherTokens := bytes.Contains(spaced(output), spaced(answer)) && len(bytes.Fields(output)) > len(bytes.Fields(answer))
	switch {
	case len(want) == 0:
		return ""
	case amongOtherTokens:
		return extraOutput
	case strings.Join(got, "") == strings.Join(want, ""), slices.Equal(lineEnds, want):
		return outputFormat
	case strings.Contains(" "+strings.Join(got, " ")+" ", " "+strings.Join(want, " ")+" "):
		return extraOutput
	default:
		return ""
	}
}

// spaced puts one space around every token, so that a run of whole tokens can be looked for.
func spaced(text []byte) []byte {
	return slices.Concat([]byte(" "), bytes.Join(bytes.Fields(text), []byte(" ")), []byte(" "))
}
