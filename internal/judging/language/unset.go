package language

import (
	"bytes"
	"fmt"
	"maps"
	"strings"
	"time"

	"judge/sandbox"
)

// No sanitizer of gcc notices a variable that is used before it is set, and the compiler's warnings are guesses. So the
// second build finds out by experiment. Each variable that is declared with no value gets a filler, which gives it
// zeros or junk as the environment says. If junk in one variable, and no other change, makes the program behave
// differently, then the program has read that variable before setting it. The result of a function that reaches its end
// with no return is tried out in the same way.

const (
	maxUnsetValues = 64
	// maxProbedCPU is the longest that a run may take for the experiment to be made.
	maxProbedCPU = 500 * time.Millisecond
	// probeConfirmations is how often the two runs that tell a value apart are repeated, in case the program is random.
	probeConfirmations = 2
	fillVariable       = "JUDGE_FILL"
	// junkByte makes a large positive number of every type, and a letter.
	junkByte = 'K'
)

// fillSetting gives junk to the first values, and zeros to the rest.
func fillSetting(filled, all int) string {
	return fillVariable + "=" + strings.Repeat("1", filled) + strings.Repeat("0", all-filled)
}

// withFillers adds code that gives each value its zeros or its junk. Every line keeps its number.
func withFillers(content []byte, values []unsetValue) []byte {
	var filled []byte
	done := 0
	for i, value := range values {
		filled, done = append(filled, content[done:value.offset]...), value.offset
		// This declares getenv under another name, since the source need not include its header.
		fill := fmt.Sprintf(`({ extern char *__judge_getenv(const char *) __asm__("getenv"); (__judge_getenv(%q)[%d] - '0') * %d; })`, fillVariable, i, junkByte)
		if value.variable == "" {
			filled = fmt.Appendf(filled, "; return %s;", fill)
		} else {
			filled = fmt.Appendf(filled, ", __judge_filler%d = !__builtin_memset((void *)&%s, %s, sizeof %[2]s)", i, value.variable, fill)
		}
	}
	return append(filled, content[done:]...)
}

// behaviour is what one run of a second build did.
type behaviour struct {
	sandbox.Result
	finding Finding
}

func (b behaviour) failsLike(other behaviour) bool {
	return b.finding.SameLine(other.finding) && b.finding.What.ID == other.finding.What.ID && maps.Equal(b.finding.What.Args, other.finding.What.Args)
}

func (b behaviour) equals(other behaviour) bool {
	return b.End == other.End && b.ExitCode == other.ExitCode && bytes.Equal(b.Stdout, other.Stdout) && b.failsLike(other)
}

// findUsed gives a value whose junk changes what the program does, or nil. usual is the run with zeros in all of them,
// and run gives junk to the first few.
func findUsed(values []unsetValue, usual behaviour, limits Limits, run func(limits Limits, filled int) (behaviour, error)) (*unsetValue, error) {
	if len(values) == 0 || usual.End != sandbox.Exited || usual.CPU > maxProbedCPU {
		return nil, nil
	}
	// Junk often makes a loop all but endless, so these runs get only a wide margin over the usual one.
	limits.CPU = maxProbedCPU + 3*usual.CPU
	junk, err := run(limits, len(values))
	// A check that fails in the same way whatever the variables hold has found a mistake of its own.
	if err != nil || junk.equals(usual) || usual.finding.Found() && junk.failsLike(usual) {
		return nil, err
	}
	same, different := 0, len(values)
	for different-same > 1 {
		middle := (same + different) / 2
		tried, err := run(limits, middle)
		if err != nil {
			return nil, err
		}
		if tried.equals(usual) {
			same = middle
		} else {
			different = middle
		}
	}
	for range probeConfirmations {
		for _, filled := range []int{different, same} {
			// A run that reached the wall limit shows only that the machine was busy.
			if tried, err := run(limits, filled); err != nil || tried.End == sandbox.WallLimit || tried.equals(usual) != (filled == same) {
				return nil, err
			}
		}
	}
	return &values[same], nil
}
