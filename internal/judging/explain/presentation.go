package explain

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"judge/internal/value/problem"
)

// The ids of the mistakes in presentation, or slips, that any problem can have.
const (
	spacing            = "spacing"
	letterCase         = "letter-case"
	invisibleCharacter = "invisible-character"
	punctuation        = "punctuation"
	extraPrompt        = "extra-prompt"
	missingPrompt      = "missing-prompt"
	promptWording      = "prompt-wording"
	rounding           = "rounding"
	missingLine        = "missing-line"
	extraLine          = "extra-line"
	wrongOrder         = "wrong-order"
	outputFormat       = "output-format"
	extraOutput        = "extra-output"
)

const (
	// minDistinctAnswers keeps a program that happens to print one right answer from being told that it is right.
	minDistinctAnswers = 5
	// maxConsultedBytes bounds the output that is read from other runs, to see whether a slip is a habit.
	maxConsultedBytes = 1 << 20
)

var (
	numberOrWord = regexp.MustCompile(`-?\d+(?:\.\d+)?|\pL+`)
	zeroFraction = regexp.MustCompile(`\.0+$`)
)

// presentationMistake gives the id of a slip that accounts for all that is wrong with the shown output, or "".
//
// Some slips are plain from that one output. Others are what a wrong result can look like by chance, above all on an
// input that was shrunk, so the program's other wrong outputs, if there are any, must bear them out.
func presentationMistake(shown runResult, history []runResult) string {
	if !isWhollyKept(shown) {
		return ""
	}
	others := otherWrongRuns(shown, history)
	o, compared := outputsOf(shown)
	if !compared {
		// A checker may accept other outputs than the answer, so one difference from it shows nothing.
		return habitualPresentation(shown, others)
	}
	if id := o.plainSlip(); id != "" {
		return id
	}
	id := o.likelySlip()
	if habit := habitualPresentation(shown, others); habit != "" && id != rounding {
		return habit
	}
	alike := 1
	for _, t := range others {
		if other, compared := outputsOf(t); id != "" && compared && other.likelySlip() == id {
			alike++
		}
	}
	if 2*alike <= 1+len(others) {
		return ""
	}
	return id
}

func isWhollyKept(t runResult) bool { return max(len(t.answer), len(t.Stdout)) < keptOutputBytes }

func otherWrongRuns(shown runResult, history []runResult) (others []runResult) {
	room := maxConsultedBytes
	for _, t := range history {
		if size := len(t.answer) + len(t.Stdout); t.Verdict == problem.WrongAnswer && isWhollyKept(t) && size <= room && !bytes.Equal(t.input, shown.input) {
			others, room = append(others, t), room-size
		}
	}
	return others
}

// habitualPresentation gives outputFormat, extraOutput or "". It finds one if the shown output holds the right answer in
// the wrong form, and so do most other wrong outputs. The rest may show a second mistake, which the student will meet
// once this one is mended.
func habitualPresentation(shown runResult, others []runResult) string {
	id := presentation(shown.answer, shown.Stdout)
	if id == "" {
		return ""
	}
	answers, balance := map[string]bool{string(shown.answer): true}, 1
	for _, t := range others {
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
