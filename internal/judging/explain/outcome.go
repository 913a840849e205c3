package explain

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strconv"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/resemblance"
	"judge/internal/judging/grade"
	"judge/internal/value/problem"
)

const (
	// crashPrefix starts the outcome of a crash, and silence is that of a wrong answer with no output.
	crashPrefix                     = "crash "
	silence     resemblance.Outcome = "silence"
	// comparedDecimals is where real numbers are rounded, since languages print different numbers of digits.
	comparedDecimals = 4
)

// sharedCrashes are those that each language has its own word for.
var sharedCrashes = map[string]*regexp.Regexp{
	"division by zero":   regexp.MustCompile(`ZeroDivisionError|ArithmeticException|SIGFPE`),
	"index out of range": regexp.MustCompile(`IndexError|IndexOutOfBounds|out_of_range`),
	"too deep":           regexp.MustCompile(`^crash\.too-deep`),
}

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:12])
}

// outcomeOf reduces a run to what is compared. A run that passed a limit says nothing of why it did.
func outcomeOf(run grade.Outcome, comparison problem.Comparison) resemblance.Outcome {
	switch {
	case run.Verdict == problem.Accepted:
		return resemblance.Right
	case run.Verdict == problem.RuntimeError:
		return resemblance.Outcome(crashPrefix + kindOfCrash(run.Cause))
	case run.Verdict != problem.WrongAnswer:
		return resemblance.Unknown
	case len(run.Dialogue) > 0:
		return printed(run.Dialogue, comparison)
	default:
		return printed(run.Stdout, comparison)
	}
}

func kindOfCrash(cause message.Message) string {
	kind := cause.ID + " " + cause.Args["Type"] + cause.Args["Signal"]
	for shared, words := range sharedCrashes {
		if words.MatchString(kind) {
			return shared
		}
	}
	return kind
}

func isCrash(o resemblance.Outcome) bool { return strings.HasPrefix(string(o), crashPrefix) }

// printed is the same for outputs that differ only in what the comparison ignores.
func printed(output []byte, comparison problem.Comparison) resemblance.Outcome {
	if len(bytes.TrimSpace(output)) == 0 {
		return silence
	}
	if !comparison.CaseSensitive {
		output = bytes.ToLower(output)
	}
	if comparison.SpaceSensitive {
		return resemblance.Outcome(digest(output))
	}
	tokens := make([]byte, 0, len(output)+1)
	for token := range bytes.FieldsSeq(output) {
		if cmp.Or(comparison.Absolute, comparison.Relative) != nil {
			token = rounded(token)
		}
		tokens = append(append(tokens, token...), ' ')
	}
	return resemblance.Outcome(digest(tokens))
}

// rounded leaves a whole number or a word as it is.
func rounded(token []byte) []byte {
	if !bytes.ContainsAny(token, ".eE") {
		return token
	}
	value, isNumber := problem.ParseNumber(token)
	if !isNumber {
		return token
	}
	text := strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(value, 'f', comparedDecimals, 64), "0"), ".")
	if text == "-0" {
		text = "0"
	}
	return []byte(text)
}
