package signature

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"judge/internal/base/message"
	"judge/internal/base/testenv"
)

func mustParse(t *testing.T, text string) *Signature {
	t.Helper()
	s, err := Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return s
}

func idOf(err error) string {
	refusal, _ := errors.AsType[message.Message](err)
	return refusal.ID
}

func TestSignaturesAsPeopleWriteThem(t *testing.T) {
	for written, want := range map[string]string{
		"longest(words: list[str], limit: int) -> str":                                                                                              "",
		"def f(a: List[Tuple[str, int]], b: int | None,\n c: double) -> bool:":                                                                      "f(a: list[tuple[str, int]], b: optional[int], c: float) -> bool",
		"f(n: int 1..2*10^5, a: list[long -2^63..2^63-1] of n sorted) -> long":                                                                      "f(n: int 1..200000, a: list[long -9223372036854775808..9223372036854775807] of n..n sorted) -> long",
		"f(a: tuple[int, ...] of 1..9, k: int 0..min(5, len(a) - 1)) -> int?":                                                                       "f(a: tuple[int, ...] of 1..9, k: int 0..min(5, length(a)-1)) -> optional[int]",
		`f(p: list[tuple[str one of "M" "F", int 1..99 distinct]]) -> int`:                                                                          "",
		`f(g: list[str from "a-f#-" single spaces] rectangular) -> float`:                                                                           "",
		"def sort(a: list[int], changes: int) -> None:":                                                                                             "sort(a: list[int], changes: int) changes a",
		"f(a: list[int], b: list[int]) -> None changes b":                                                                                           "f(a: list[int], b: list[int]) changes b",
		"f(x: float -1e-9..0.5) -> int; g() -> str # two":                                                                                           "f(x: float -1e-09..0.5) -> int\ng() -> str",
		"class Stack:\r\n  def __init__(self, size: int):\n  def push(self, x: int 0..size) -> None: ...\n  def pop(self) -> int: pass\n1..9 calls": "class Stack(size: int)\n  push(x: int 0..size)\n  pop() -> int\n  1..9 calls",
	} {
		if want == "" {
			want = written
		}
		if got := mustParse(t, written).String(); got != want {
			t.Errorf("%s\nreads as %s\n    want %s", written, got, want)
		} else if again := mustParse(t, got).String(); again != got {
			t.Errorf("%s\nreads back as %s", got, again)
		}
	}
}

func TestAFaultySignatureIsRefusedByItsCause(t *testing.T) {
	for text, want := range map[string]string{
		"": "no-result", "f(x: int)": "no-result", "f(x) -> int": "no-type", "f(x: int": "unfinished", "int f(int x)": "unreadable",
		"f(x: dict[str, int]) -> int": "unknown-type", "f(x: list) -> int": "bad-parts", "f(x: int, x: int) -> int": "name-twice",
		"f(x: int 5..1) -> int": "empty-range", "f(x: int 0..n) -> int": "unknown-name", "f(x: list[int] 1..9) -> int": "misplaced-bound",
		"f(x: long 0..10^30) -> int": "bad-bound", "f(x: long 0..9^99999) -> int": "bad-bound", "f(s: str, x: int 0..s) -> int": "bad-bound",
		"f() -> int\nclass A": "class-not-first", "f(x: " + strings.Repeat("list[", 7) + "int" + strings.Repeat("]", 7) + ") -> int": "too-deep",
		strings.Repeat(" ", MaxBytes+1): "too-long", "f(a: list[int], b: list[int]) -> None": "no-result", "f(a: list[int])": "no-result", "f(a: tuple[int, ...]) changes a": "changes-no-list",
		"f(a: list[int]) changes b": "changes-no-list", "f(a: list[int]) -> int changes a": "returns-and-changes",
	} {
		if _, err := Parse(text); idOf(err) != "signature."+want {
			t.Errorf("%.60q gives %q (%v), want %s", text, idOf(err), err, want)
		}
	}
}

func TestInputsAsPeopleTypeThem(t *testing.T) {
	function, class := `f(x: long, p: list[tuple[str, optional[bool]]]) -> int`, "class Bag(n: int)\nadd(x: float)\nsize() -> int"
	const arguments, calls = "[5, [[\"it's\", true], [\"\", null]]]\n", "[[\"Bag\", 2],\n [\"add\", 0.5],\n [\"size\"]]\n"
	for _, c := range []struct{ signature, typed, want string }{
		{function, `[5,[["it's",true],["",null]]]`, arguments},
		{function, `f(5, [("it's", True), ('', None)])`, arguments},
		{function, `f(x=5, p=(('it\'s', True), ('', None),))`, arguments},
		{function, `f(5L, List.of(List.of("it's", true), Arrays.asList("", null)));`, arguments},
		{function, `f(5, new Object[][] {{"it's", true}, new Object[]{"", null}})`, arguments},
		{function, `f(5, {{"it's", true}, {"", std::nullopt}})`, arguments},
		{class, "bag = Bag(2)\nbag.add(0.5)\nbag.size()", calls},
		{class, "Bag bag = new Bag(2);\nbag.add(.5);\nbag.size();", calls},
		{class, "Bag bag(2); bag.add(0.5); bag.size();", calls},
		{class, "Bag(2)\nadd(0.5)\nsize()\n", calls},
		{function, `g(5, [])`, "call.unknown-function"},
		{function, `[5]`, "call.argument-count"},
		{function, `[5.5, []]`, "call.bad-argument"},
		{function, `[5, [["a"]]]`, "call.bad-argument"},
		{function, `5 []`, "call.unreadable"},
		{function, strings.Repeat("[", maxTypedBytes), "call.unreadable"},
		{function, strings.Repeat(`"\`, maxTypedBytes/2), "call.unreadable"},
		{class, `size()`, "call.constructor-first"},
		{class, `Bag(3000000000); size()`, "call.bad-argument"},
	} {
		got, err := mustParse(t, c.signature).AsJSON([]byte(c.typed))
		if string(got)+idOf(err) != c.want {
			t.Errorf("%.80s gives %q and %v, want %q", c.typed, got, err, c.want)
		}
	}
}

var variedSignatures = []string{
	"f(x: int, seq: list[int] sorted) -> int",
	"f(n: int 1..50, a: list[long 1..10^18] of n increasing, b: list[bool] of length(a), k: int 0..n-1) -> int",
	"f(p: list[int 1..length(p)] of 1..30 distinct) -> int",
	`f(g: list[str of 1..9 from ".#"] of 1..9 rectangular, m: list[list[float 0..1] of 2..5] rectangular) -> int`,
	`f(people: tuple[tuple[str one of "M" "F", int 1..99 distinct], ...], t: optional[str from "a-c " single spaces]) -> int`,
	"f(n: long 5..10^12, m: long n..10^12) -> int",
	"class Cache(size: int 1..4)\nput(key: str, value: int 0..size)\nget(key: str) -> int",
}

func TestGeneratedInputsFitAndShrinkToSimplerOnesThatFit(t *testing.T) {
	for _, text := range variedSignatures {
		s, different := mustParse(t, text), map[string]bool{}
		for seed := range 30 {
			family := s.Families()[seed%3]
			input, err := s.Generate(family.Name, uint64(seed), min(1+seed*seed/10, family.MaxSize))
			if err != nil {
				t.Fatalf("%s, seed %d: %v", text, seed, err)
			}
			different[string(input)] = true
			for steps := 0; input != nil; steps++ {
				if _, err := s.Read(input); err != nil || steps > 1000 {
					t.Fatalf("%s, seed %d, after %d steps: %s: %v", text, seed, steps, input, err)
				}
				input = firstReduction(s, input, func([]Call) bool { return true })
			}
		}
		if len(different) < 20 {
			t.Errorf("%s: only %d of 30 inputs differ", text, len(different))
		}
	}
}

func firstReduction(s *Signature, input []byte, fails func([]Call) bool) []byte {
	for simpler := range s.Reductions(input) {
		if calls, _ := s.Calls(simpler); fails(calls) {
			return simpler
		}
	}
	return nil
}

func TestShrinkingKeepsWhatAMistakeNeeds(t *testing.T) {
	for _, c := range []struct {
		signature, start, want string
		fails                  func([]Call) bool
	}{
		{variedSignatures[0], "[42, [-7, 3, 42, 90]]", "[0, [0]]\n", func(calls []Call) bool {
			return slices.ContainsFunc(calls[0].Arguments[1].Items, func(v Value) bool { return v.Int == calls[0].Arguments[0].Int })
		}},
		{variedSignatures[1], "[3, [5, 70, 900], [true, false, true], 2]", "[2, [1, 2], [false, false], 1]\n", func(calls []Call) bool {
			return calls[0].Arguments[3].Int > 0
		}},
		{variedSignatures[6], `[["Cache", 3], ["put", "zq", 3], ["put", "k", 1], ["get", "k"], ["get", "zq"]]`, "[[\"Cache\", 1],\n [\"put\", \"\", 0],\n [\"get\", \"\"]]\n", func(calls []Call) bool {
			last := calls[len(calls)-1]
			return len(calls) > 2 && last.Name == "get" && calls[1].Name == "put" && calls[1].Arguments[0].Text == last.Arguments[0].Text
		}},
	} {
		s, smallest := mustParse(t, c.signature), []byte(c.start)
		for next := smallest; next != nil; next = firstReduction(s, next, c.fails) {
			smallest = next
		}
		if string(smallest) != c.want {
			t.Errorf("%s shrinks to %s, want %s", c.start, smallest, c.want)
		}
	}
}

func TestInferredBoundsAreWhatEveryTestKeepsTo(t *testing.T) {
	for _, c := range []struct {
		signature, want string
		tests           []string
	}{
		{"f(x: int, seq: list[int]) -> int", "f(x: int -5..42, seq: list[int 1..10] of 0..3 increasing) -> int", []string{"[42, [1, 5, 10]]", "[-5, []]", "[3, [2, 7]]"}},
		{"f(a: list[int 0..99], k: int) -> int", "f(a: list[int 0..99] of 2..4, k: int 0..min(2, length(a))) -> int", []string{"[[4, 4], 2]", "[[9, 1, 5, 1], 0]"}},
		{"f(n: int, e: list[tuple[int, int]]) -> int", "f(n: int 3..5, e: list[tuple[int 0..min(4, n-1), int 0..min(2, n-1)]] of 3..3) -> int",
			[]string{"[3, [[0, 2], [2, 1], [0, 2]]]", "[5, [[4, 0], [1, 2], [1, 2]]]"}},
		{"f(p: list[tuple[str, int]]) -> int", `f(p: list[tuple[str one of "F" "M", int 17..35 distinct]] of 3..4) -> int`,
			[]string{`[[["M", 35], ["F", 18], ["M", 23]]]`, `[[["F", 30], ["M", 17], ["F", 19], ["F", 20]]]`}},
		// A word that only one hidden test has is a secret.
		{"f(w: list[str]) -> int", `f(w: list[str of 1..6 from "acerst"] of 3..4 sorted) -> int`, []string{`[["a", "a", "a"]]`, `[["a", "secret", "secret", "secret"]]`}},
	} {
		inference, err := NewInference(c.signature)
		for _, test := range c.tests {
			err = errors.Join(err, inference.Add([]byte(test), false))
		}
		got := inference.Finish()
		if err != nil || got != c.want {
			t.Errorf("%s\ngives %s, %v\n want %s", c.signature, got, err, c.want)
		}
	}
}

func TestEveryTestFitsTheBoundsInferredFromIt(t *testing.T) {
	for _, text := range variedSignatures {
		s := mustParse(t, text)
		var plain []string
		for _, f := range s.All() {
			plain = append(plain, f.Plain())
		}
		if s.Class != nil {
			plain[0] = "class " + plain[0]
		}
		inference, err := NewInference(strings.Join(plain, "\n"))
		tests := s.Probes()
		for _, test := range tests {
			err = errors.Join(err, inference.Add(test, false))
		}
		inferred := mustParse(t, inference.Finish())
		for _, test := range tests {
			_, misfit := inferred.Read(test)
			err = errors.Join(err, misfit)
		}
		if err != nil || len(inferred.Probes()) < 5 {
			t.Errorf("%s\ngives %s, with %d probes: %v", text, inferred, len(inferred.Probes()), err)
		}
	}
}

func TestAnOutputOfAnyShapeIsKeptOnlyAsFarAsThereIsRoom(t *testing.T) {
	tree := `{"foreign": "x"}`
	for range 12 {
		tree = "[" + tree + "," + tree + "]"
	}
	value, err := Decode([]byte(tree), 20)
	if err != nil || value.size() > 100 || !value.IsCut() {
		t.Errorf("%d values and characters are kept: %v", value.size(), err)
	}
}

func TestBoundsThatAllowOnlyHugeInputsAreRefused(t *testing.T) {
	for _, text := range []string{"f() -> int; g() -> int; 2*10^6 calls", "f(a: list[int] of 10^9) -> int"} {
		if _, err := mustParse(t, text).Generate(randomFamily, 1, 1); idOf(err) != "signature.too-tight" {
			t.Errorf("%s gives %v", text, err)
		}
	}
}

func TestALargeInputOfFixedLengthsHasNoReductions(t *testing.T) {
	s := mustParse(t, "f(rows: list[str of 300] of 300) -> int")
	if simpler := firstReduction(s, testenv.Must(s.Generate(randomFamily, 1, 1)), func([]Call) bool { return true }); simpler != nil {
		t.Errorf("it shrinks to %.80s", simpler)
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range variedSignatures {
		f.Add(text, "f(1, [2])")
	}
	f.Fuzz(func(t *testing.T, text, typed string) {
		s, err := Parse(text)
		if err != nil {
			return
		}
		if _, err := ParseInferred(s.String()); err != nil {
			t.Fatalf("%q is written as %q, which is refused: %v", text, s, err)
		}
		input, _ := s.AsJSON([]byte(typed))
		generated, _ := s.Generate(randomFamily, 1, 1)
		for _, valid := range [][]byte{input, generated} {
			if _, err := s.Read(valid); valid != nil && err != nil {
				t.Fatalf("%q makes %s, which it refuses: %v", text, valid, err)
			}
			firstReduction(s, valid, func([]Call) bool { return true })
		}
	})
}
