package inputformat

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"judge/internal/base/testenv"
	"judge/reference"
	"judge/testcases"
)

// smallInputs gives inputs of every family at the sizes that a search starts with.
func smallInputs(t *testing.T, f *Format, each int) (inputs [][]byte) {
	t.Helper()
	for _, family := range f.Families() {
		for seed := range each {
			input, err := f.Generate(family.Name, uint64(seed), 1+(seed+3)%family.DefaultSize)
			if err != nil {
				t.Fatalf("%s, seed %d: %v", family.Name, seed, err)
			}
			inputs = append(inputs, input)
		}
	}
	return inputs
}

func TestGeneratedInputsAreValidVariedAndRepeatable(t *testing.T) {
	eachExample(t, func(t *testing.T, _ example, f *Format) {
		count := testenv.Count(20, 1000)
		inputs, different := append(smallInputs(t, f, count), f.Probes()...), map[string]bool{}
		for _, input := range inputs {
			if different[string(input)] = true; f.Check(input) != nil {
				t.Errorf("%q is invalid: %v", input, f.Check(input))
			}
		}
		if len(different) < 25 {
			t.Errorf("only %d of %d inputs differ", len(different), len(inputs))
		}
		if !slices.EqualFunc(inputs, append(smallInputs(t, f, count), f.Probes()...), bytes.Equal) {
			t.Error("the same seeds gave other inputs")
		}
	})
}

func TestScalesReachTheFormatsBounds(t *testing.T) {
	testenv.Slow(t)
	for _, c := range []struct{ format, start string }{
		{"n: 2..100000, m: 1..200000\ngraph of n nodes, connected, simple, in m lines: u, v, w: 1..10^9", "100000 200000\n"},
		{"n: 1..300, m: 0..n*(n-1)/2\ngraph of n nodes, simple, in m lines", "300 44850\n"},
		{"t: 1..10^4\nt cases, sum of n at most 10^5:\n  n: 1..10^5\n  p[n]: permutation of 1..n", "1\n100000\n"},
		{expansionFormat, "1000 1000 9\n"},
		{"n: 1..10^18", "99"},
	} {
		steps := parse(t, c.format).Scales("")[0].Steps
		if input := steps[len(steps)-1].Input(); !bytes.HasPrefix(input, []byte(c.start)) {
			t.Errorf("%q: the largest input starts with %.30q, want %q", c.format, input, c.start)
		}
	}
}

func TestEachStepOfAScaleHasTheSizeThatItIsLabelledWith(t *testing.T) {
	for _, step := range parse(t, "n: 150..5000\na[n]: 1..9").Scales("")[0].Steps {
		if input := step.Input(); !bytes.HasPrefix(input, fmt.Appendln(nil, step.Value)) {
			t.Errorf("the step n = %d starts with %.10q", step.Value, input)
		}
	}
}

func TestWhatCannotBeMadeIsRefusedWithTheRule(t *testing.T) {
	testenv.Slow(t)
	for text, want := range map[string]string{
		"a[5]: 1..3, distinct":                           "a has only 3 of its 5 values",
		"a, b: 1..9, where a + b > 20":                   "The line must have a+b > 20",
		"10^9 lines: a: 1..2":                            "larger than 16384 KiB",
		"10^6 cases:\n  10^6 cases:\n    0 lines: \"x\"": "larger than 16384 KiB",
	} {
		if _, err := parse(t, text).Generate(Random, 1, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

// The built-in problem's own parser was written apart from this package, so each checks the other.
func TestTheExpansionGameIsExpressible(t *testing.T) {
	f := parse(t, expansionFormat)
	for _, input := range smallInputs(t, f, 20) {
		if _, err := reference.Parse(input); err != nil {
			t.Errorf("%q is no board: %v", input, err)
		}
	}
	for _, board := range testcases.Probes() {
		if err := f.Check(board.Format()); err != nil {
			t.Errorf("%q is refused: %v", board.Format(), err)
		}
	}
}

// damaged changes one byte, word or line of an input.
func damaged(random *rand.Rand, input []byte) []byte {
	at := random.IntN(len(input))
	switch random.IntN(4) {
	case 0:
		return slices.Delete(slices.Clone(input), at, at+1)
	case 1:
		return slices.Insert(slices.Clone(input), at, " \n-0.9a#"[random.IntN(8)])
	case 2:
		return slices.Concat(input[:at], []byte{input[random.IntN(len(input))]}, input[at+1:])
	default:
		return slices.Concat(input[:at], []byte(strconv.Itoa(random.IntN(4))), input[at+1:])
	}
}

// runEach runs a validator's source on each file of a folder in one process, and prints the exit codes.
const runEach = `
import io, os, sys
code = compile(open(sys.argv[1]).read(), "validator", "exec")
for i in range(len(os.listdir(sys.argv[2]))):
    sys.stdin = io.TextIOWrapper(open(os.path.join(sys.argv[2], str(i)), "rb"))
    try:
        exec(code, {})
    except SystemExit as end:
        print(end.code)
`

// The exported validator is a second implementation of the rules, so this also checks the reader and the generator.
func TestThePythonValidatorAgreesWithCheck(t *testing.T) {
	python := testenv.Tool(t, "/usr/bin/python3", "python3")
	eachExample(t, func(t *testing.T, e example, f *Format) {
		inputs, random := append(smallInputs(t, f, testenv.Count(4, 100)), []byte(e.valid)), rand.New(rand.NewPCG(1, 2))
		for _, valid := range slices.Clone(inputs) {
			inputs = append(inputs, damaged(random, valid), damaged(random, valid), damaged(random, valid))
		}
		inputs = slices.AppendSeq(inputs, f.Reductions([]byte(e.valid)))
		for invalid := range e.invalid {
			inputs = append(inputs, []byte(invalid))
		}
		dir, validator := t.TempDir(), filepath.Join(t.TempDir(), "validator.py")
		err := os.WriteFile(validator, []byte(f.PythonValidator()), 0o600)
		for i, input := range inputs {
			err = errors.Join(err, os.WriteFile(filepath.Join(dir, strconv.Itoa(i)), input, 0o600))
		}
		var said bytes.Buffer
		command := exec.CommandContext(context.Background(), python, "-c", runEach, validator, dir)
		command.Stderr = &said
		output, runErr := command.Output()
		codes := strings.Fields(string(output))
		if err != nil || runErr != nil || len(codes) != len(inputs) {
			t.Fatalf("%d of %d inputs were judged: %v %v\n%s", len(codes), len(inputs), err, runErr, said.Bytes()[max(0, said.Len()-600):])
		}
		for i, input := range inputs {
			if refusal := f.Check(input); (refusal == nil) != (codes[i] == "42") {
				t.Errorf("%.200q: Python exits with %s, and Check says %v", input, codes[i], refusal)
			}
		}
	})
}
