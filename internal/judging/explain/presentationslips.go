package explain

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"judge/internal/base/textfile"
	"judge/internal/value/problem"
)

const (
	// minRunTogether is how long an answer must be before the same digits, grouped differently, are no coincidence.
	minRunTogether = 6
	// A rounded number must keep these many significant digits: 3 is near 3.4 for many reasons, and 0.5 near 0.46.
	minRoundedDigits, minRoundedWholeDigits = 2, 3
)

var (
	number       = regexp.MustCompile(`-?\d+(?:\.(\d+))?(?:[eE]([+-]?\d+))?`)
	word         = regexp.MustCompile(`\pL{2,}`)
	endingMark   = regexp.MustCompile(`([\pL\d)])[.,:;!?](\s|$)`)
	apostrophe   = regexp.MustCompile(`(\pL)['’](\pL)`)
	listBrackets = regexp.MustCompile(`[\[\](){},;'"]`)
)

// outputs are the answer and the output of one run, which the comparison rejected.
type outputs struct {
	comparison         problem.Comparison
	input, answer, got string
}

// outputsOf gives false if something other than a comparison rejected the output.
func outputsOf(t runResult) (outputs, bool) {
	comparison, compared := problem.ComparisonBehind(t.Cause)
	return outputs{comparison, string(t.input), string(t.answer), string(t.Stdout)}, compared
}

// plainSlip names a slip in the text around the values, which a wrong result does not imitate.
func (o outputs) plainSlip() string {
	switch {
	case strings.TrimSpace(o.got) == "":
		return ""
	case o.sameTokens(o.answer, o.got):
		return spacing
	case o.sameTokens(withoutInvisible(o.answer), withoutInvisible(o.got)):
		return invisibleCharacter
	case o.sameButForSpacing(o.answer, o.got):
		return spacing
	case o.sameButForSpacing(strings.ToLower(o.answer), strings.ToLower(o.got)):
		return letterCase
	case o.sameButForPunctuation(o.answer, o.got):
		return punctuation
	default:
		return o.promptSlip()
	}
}

// likelySlip names a slip that a wrong result can imitate.
func (o outputs) likelySlip() string {
	answerLines, gotLines := filledLines(o.answer), filledLines(o.got)
	wanted, answer := splitPrompts(o.answer, false)
	printed, results := splitPrompts(o.got, false)
	// Whether a line ends after a right prompt does not matter here, unless it does to the comparison.
	if !o.comparison.SpaceSensitive && o.sameTokens(strings.Join(wanted, " "), strings.Join(printed, " ")) {
		answerLines, gotLines = filledLines(answer), filledLines(results)
	}
	switch {
	case len(answerLines) == 0 || len(gotLines) == 0:
		return ""
	case o.isRounded():
		return rounding
	case hasOneLineMore(answerLines, gotLines, o.sameTokens):
		return missingLine
	case hasOneLineMore(gotLines, answerLines, func(got, answer string) bool { return o.sameTokens(answer, got) }):
		return extraLine
	case o.isReordered():
		return wrongOrder
	default:
		// A number in a prompt is no answer.
		return cmp.Or(o.decoration(o.answer, results), o.labelSlip())
	}
}

func (o outputs) sameTokens(answer, got string) bool {
	o.comparison.SpaceSensitive = false
	return o.comparison.Accepts([]byte(answer), []byte(got))
}

// sameButForSpacing also allows words that are run together, or that are split. Both at once make other values, and with no
// words other lines make another shape.
func (o outputs) sameButForSpacing(answer, got string) bool {
	if o.sameTokens(answer, got) {
		return true
	}
	joined := func(text string) string { return strings.Join(strings.Fields(text), "") }
	// The joined texts are not numbers, whatever they look like, so no tolerance applies.
	if exact := (problem.Comparison{CaseSensitive: o.comparison.CaseSensitive}); !exact.Accepts([]byte(joined(answer)), []byte(joined(got))) {
		return false
	}
	hasWords, lines := word.MatchString(answer), len(filledLines(got))
	if !splitsFurther(answer, got) && !splitsFurther(got, answer) || !hasWords && lines > 1 && lines != len(filledLines(answer)) {
		return false
	}
	return slices.Equal(number.FindAllString(answer, -1), number.FindAllString(got, -1)) || len(joined(answer)) >= minRunTogether && !hasWords
}

// splitsFurther is for two texts with the same characters. It reports whether each token of the fine one lies within a
// token of the coarse one.
func splitsFurther(fine, coarse string) bool {
	tokens, left := strings.Fields(coarse), 0
	for piece := range strings.FieldsSeq(fine) {
		if left == 0 && len(tokens) > 0 {
			left, tokens = len(tokens[0]), tokens[1:]
		}
		if left -= len(piece); left < 0 {
			return false
		}
	}
	return true
}

// sameButForPunctuation applies only to an answer with words. Elsewhere, as in a grid, such marks may be the result.
func (o outputs) sameButForPunctuation(answer, got string) bool {
	bare := func(text string) string {
		return apostrophe.ReplaceAllString(endingMark.ReplaceAllString(text, "$1$2"), "$1$2")
	}
	return word.MatchString(answer) && o.sameButForSpacing(bare(answer), bare(got))
}

func withoutInvisible(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case textfile.IsInvisible(r):
			return -1
		default:
			return r
		}
	}, text)
}

func filledLines(text string) []string {
	return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
}

// hasOneLineMore reports whether the longer list is the shorter with one line put in.
func hasOneLineMore(longer, shorter []string, same func(ofLonger, ofShorter string) bool) bool {
	if len(longer) != len(shorter)+1 {
		return false
	}
	at := 0
	for at < len(shorter) && same(longer[at], shorter[at]) {
		at++
	}
	return slices.EqualFunc(longer[at+1:], shorter[at:], same)
}

// isRounded reports whether the outputs differ only in how many digits their numbers are written with.
func (o outputs) isRounded() bool {
	if !o.sameTokens(number.ReplaceAllString(o.answer, "0"), number.ReplaceAllString(o.got, "0")) {
		return false
	}
	return slices.EqualFunc(number.FindAllStringSubmatch(o.answer, -1), number.FindAllStringSubmatch(o.got, -1), func(expected, got []string) bool {
		return o.sameTokens(expected[0], got[0]) || o.roundsAlike(readDecimal(expected), readDecimal(got))
	})
}

// decimal is a number as it was written.
type decimal struct {
	// unit is the worth of its last digit.
	value, unit float64
	isWhole     bool
}

func readDecimal(match []string) decimal {
	value, _ := strconv.ParseFloat(match[0], 64) // One that is too large is infinite, and so near nothing.
	exponent, _ := strconv.Atoi(match[2])        // Without one, it is 0.
	return decimal{value, math.Pow10(exponent - len(match[1])), match[1] == "" && match[2] == ""}
}

func (d decimal) isPrecise() bool {
	digits := minRoundedDigits
	if d.isWhole {
		digits = minRoundedWholeDigits
	}
	return math.Round(math.Abs(d.value)/d.unit) >= math.Pow10(digits-1)
}

// roundsAlike reports whether the shorter of two numbers is the longer one rounded. The program's may also be cut off.
func (o outputs) roundsAlike(expected, got decimal) bool {
	const slack = 1e-6
	off := math.Abs(expected.value - got.value)
	switch {
	case expected.unit == got.unit:
		return false
	case off == 0:
		return true
	case got.unit > expected.unit:
		return got.isPrecise() && (off <= got.unit*(0.5+slack) || math.Abs(got.value) < math.Abs(expected.value) && off < got.unit*(1-slack))
	default:
		// With a tolerance, more digits are never the fault.
		return o.comparison.Absolute == nil && o.comparison.Relative == nil && expected.isPrecise() && off <= expected.unit*(0.5+slack)
	}
}

// isReordered reports whether the output has the answer's tokens in another order. Two wrong verdicts, such as YES and
// NO or 1 and 0, look like a swap too, so what has moved must be more telling than that.
func (o outputs) isReordered() bool {
	tokens := func(text string) []string {
		if !o.comparison.CaseSensitive {
			text = strings.ToLower(text)
		}
		return strings.Fields(text)
	}
	answer, got := tokens(o.answer), tokens(o.got)
	if !slices.Equal(slices.Sorted(slices.Values(answer)), slices.Sorted(slices.Values(got))) {
		return false
	}
	moved := map[string]bool{}
	for i, token := range answer {
		if token != got[i] {
			moved[token] = true
		}
	}
	if len(moved) > 2 {
		return true
	}
	input, fromInput, areNumbers := tokens(o.input), true, true
	for token := range moved {
		fromInput, areNumbers = fromInput && slices.Contains(input, token), areNumbers && number.MatchString(token)
	}
	if moved["0"] && moved["1"] {
		return false
	}
	return fromInput || areNumbers
}

// decoration gives extraOutput if the answer is only numbers, and the output is just those among words. It gives
// outputFormat if they are only written as a list.
func (o outputs) decoration(answer, got string) string {
	switch {
	case strings.TrimSpace(answer) == "":
		return ""
	case o.sameTokens(answer, listBrackets.ReplaceAllString(got, " ")):
		return outputFormat
	case word.MatchString(got) && o.sameTokens(answer, strings.Join(number.FindAllString(got, -1), " ")):
		return extraOutput
	default:
		return ""
	}
}
