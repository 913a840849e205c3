package infer

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"judge/internal/base/testenv"
	"judge/internal/format/inputformat"
)

// testsOf makes the first input the only sample.
func testsOf(inputs ...string) (tests []Test) {
	for i, input := range inputs {
		tests = append(tests, Test{Name: fmt.Sprint("t", i+1), Sample: i == 0, Size: int64(len(input)), Read: func() ([]byte, error) { return []byte(input), nil }})
	}
	return tests
}

func propose(t *testing.T, inputs ...string) (text string) {
	t.Helper()
	proposal, err := Propose(context.Background(), testsOf(inputs...))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(proposal) {
		if !strings.HasPrefix(line, "#") {
			text += line
		}
	}
	return strings.TrimSpace(text)
}

// suiteOf stands for an instructor's tests: a spread of the format's inputs, up to size 60.
func suiteOf(f *inputformat.Format, seed uint64) (inputs []string) {
	for _, family := range f.Families() {
		for i, size := range []int{5, 1, 3, 9, 25, 60} {
			inputs = append(inputs, string(testenv.Must(f.Generate(family.Name, seed+uint64(i), min(size, family.MaxSize)))))
		}
	}
	return inputs
}

// A proposal is fair if every input that it makes obeys the rules that the tests were made by, which it never saw.
func TestAProposalFindsTheRulesBehindTheTests(t *testing.T) {
	for _, c := range []struct{ rules, want string }{
		{"n: 1..60, k: 1..n\na[n]: -10^9..10^9, sorted", "[n]: -10^9..10^9, sorted"},
		{"n: 1..60\na[n]: 0..1000, distinct\nq: 1..60\nq lines: l: 1..n, r: l..n", "1..n, where b <= c"},
		{"n: 1..60\np[n]: permutation of 1..n", "permutation of 1..n"},
		{"n: 2..60\ntree of n nodes: u, v, w: 1..100", "tree of n nodes: u, v, w: 1..100"},
		{"n: 2..60\ntree of n nodes, from 0, as parents", "tree of n nodes, from 0, as parents"},
		{"n: 2..60, m: 1..120\ngraph of n nodes, connected, simple, in m lines: u, v, w: 1..10^9", "graph of n nodes, simple, connected, in m lines: u, v, w: 1..10^9"},
		{"n: 2..60, m: 1..120\ngraph of n nodes, directed, acyclic, in m lines", "directed, acyclic, in m lines"},
		{"n, m: 2..60\ngrid of n by m from \".#SE\", exactly one \"S\", exactly one \"E\"", "exactly one \"E\", exactly one \"S\""},
		{"n: 1..60\ngrid of n by n from \"01\"", "grid of n by n from \"01\""},
		{"n: 1..60\nd[n][n]: 1..99, symmetric, diagonal 0", "symmetric, diagonal 0"},
		{"t: 1..60\nt cases, sum of n at most 200:\n  n: 1..60\n  a[n]: 1..100", "cases, sum of m at most"},
		{"1..60 cases until \"0\":\n  n: 1..60\n  n lines: x, y: 1..99", "cases until \"0\""},
		{"1..60 lines until the end: a, b: 0..10^15", "lines until the end"},
		{"q: 1..60\nq lines: \"push\", x: 1..1000 or \"pop\"", "\"pop\"\n  or \"push\", a: 1..1000"},
		{"n: 1..60\nn lines: k: 0..9, a[k]: 1..500", "n lines: m: 0..9, a[m]: 1..500"},
		{"x: real 0..100 with exactly 2 decimals, op: one of \"+\" \"-\"", "with exactly 2 decimals, s: one of \"+\" \"-\""},
		{"s: word of 1..60\nq: 1..60\nq lines: l: 1..length(s), r: l..length(s)", "1..length(s), where a <= b"},
		{"x: word of 20..60 from \"0-9\", no leading zero", "no leading zero"},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Parallel()
			rules := testenv.Must(inputformat.Parse(c.rules))
			text := propose(t, suiteOf(rules, 7)...)
			if !strings.Contains(text, c.want) {
				t.Errorf("the proposal lacks %q:\n%s", c.want, text)
			}
			for _, input := range suiteOf(testenv.Must(inputformat.Parse(text)), 99) {
				if err := rules.Check([]byte(input)); err != nil {
					t.Fatalf("the proposal\n%s\nmakes the unfair input %.200q: %v", text, input, err)
				}
			}
		})
	}
}

func TestProposalsForFirstYearExercises(t *testing.T) {
	for want, inputs := range map[string][]string{
		"a, b, c: 0..9":                                              {"2 9 8\n", "0 0 0", "9 2 0\r\n", "1 0 9 \n\n"},
		"s: text of 1..8 from \"abc! \"":                             {"a b c\n", "b\n", "cab! cab\n"},
		"s: text of 3..4 from \"ab \", any spacing":                  {"a b\n", "a  b\n", " ab\n"},
		"a: 80..90, b: 70..80, where a > b\nc: 45..95":               {"80 70\n45\n", "90 80 95\n", "90 70 50\n"},
		"n: 0..3\na[n]: 1..7":                                        {"3\n4 7 1\n", "0\n", "2\n5 5\n"},
		"1..2 lines until the end: s: text of 2..5 from \"deh-ko \"": {"joke\n", "hi ho\nod\n"},
	} {
		if got := propose(t, inputs...); got != want {
			t.Errorf("%q: got\n%s\nwant\n%s", inputs, got, want)
		}
	}
}

func TestAProposalGivesNoHiddenValueAway(t *testing.T) {
	text := propose(t, "250 cat\n", "987654321 secret\n", "-123456 dog\n", "300 cat\n")
	text += propose(t, "2\nadd 1\nadd 2\n", "4\nadd 5\nswordfish\nswordfish\nadd 9\n")
	for _, hidden := range []string{"987654321", "123456", "secret", "swordfish"} {
		if strings.Contains(text, hidden) {
			t.Errorf("%s is in %s", hidden, text)
		}
	}
}

func TestALargeTestCorrectsWhatTheSmallOnesSuggest(t *testing.T) {
	small := []string{"2\n1 2\n", "3\n1 5 9\n", "1\n4\n", "4\n2 3 5 7\n"}
	large := "200000\n" + strings.Repeat("9 1 ", 100000) + "\n"
	if before, after := propose(t, small...), propose(t, append(small, large)...); !strings.Contains(before, "increasing") || after != "n: 1..2*10^5\na[n]: 1..9" {
		t.Errorf("without it:\n%s\nwith it:\n%s", before, after)
	}
}

func TestAFewTestsOfWhichSomeAreLargeGetAProposal(t *testing.T) {
	testenv.Slow(t)
	lines := func(n int) string { return fmt.Sprintln(n) + strings.Repeat("7\n1\n", n/2) }
	if got := propose(t, lines(2), lines(4), lines(999_998), lines(1_000_000)); got != "n: 2..10^6\nn lines: a: 1..7" {
		t.Errorf("got %s", got)
	}
}

func TestWhenNothingFitsTheReasonIsGiven(t *testing.T) {
	for want, inputs := range map[string][]string{
		"There is no test with any input":     {"", ""},
		"the test t2 is not plain UTF-8 text": {"1\n", "\x00\x01"},
		"the tests share no pattern of lines": {"{1: [2,\n3]}\n", "(x 1\n2) 3 4\n5 (6)\n7\n", "[1, [2]]\n"},
	} {
		if _, err := Propose(context.Background(), testsOf(inputs...)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", inputs, err, want)
		}
	}
}

func FuzzPropose(f *testing.F) {
	f.Add("2\n1 2\n", "3\n1 5 9\n", "0\n")
	f.Add("2 2\n.#\n#.\n", "1 3\n..#\n", "3 2\n1 2\n2 3\n")
	f.Add("1\n\n1 a\n", "2\n\n1 a\n\n2 b c\n", "-9223372036854775808 1.5\n")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		if text, err := Propose(context.Background(), testsOf(a, b, c)); err == nil {
			if _, err := inputformat.Parse(text); err != nil {
				t.Errorf("the proposal %q does not parse: %v", text, err)
			}
		}
	})
}
