package inputformat

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"judge/internal/base/message"
	"judge/internal/value/problem"
)

func TestCheckNamesThePlaceAndTheCause(t *testing.T) {
	eachExample(t, func(t *testing.T, e example, f *Format) {
		for _, valid := range []string{e.valid, strings.ReplaceAll(e.valid, "\n", "\r\n"), strings.TrimRight(e.valid, "\n"), e.valid + "\n \n"} {
			if err := f.Check([]byte(valid)); err != nil {
				t.Errorf("%q is refused: %v", valid, err)
			}
		}
		for input, want := range e.invalid {
			if err := f.Check([]byte(input)); err == nil || !strings.HasPrefix(err.Error(), want) {
				t.Errorf("%.60q: got %v, want %s", input, err, want)
			}
		}
	})
}

var faultyFormats = map[string]string{
	"# nothing\n":                  "Line 1, column 1: The format is empty",
	"n: 1..":                       "Line 1, column 7: The line stops",
	"n: 1..5\nm 1..5":              "Line 2, column 3: “1..5” cannot stand here",
	"n: 1..5 m: 1..5":              "Line 1, column 9: “m: 1..5” cannot stand here",
	"n: 1…5":                       "Line 1, column 5: “…5” cannot stand here",
	"s: word of 3 from \"ab":       "Line 1, column 19: Close the quote",
	"s: word of 3 from “ab”":       "Line 1, column 19: Use straight double quotes",
	"n: 5..1":                      "Line 1, column 4: The range is empty",
	"n: 1..10^19":                  "Line 1, column 7: This number does not fit",
	"n: 1..k":                      "Line 1, column 7: No value called k",
	"2 lines: n: 1..5\na[n]: 1..5": "Line 2, column 3: No value called n",
	"n: 1..5, n: 1..5":             "Line 1, column 10: The name n is in use",
	"n, m":                         "Line 1, column 1: Say what n can be",
	"x: 0..1.5\nx lines: y: 1..2":  "Line 2, column 1: This must be a whole number",
	"a[3]: 1..5, b: 1..a":          "Line 1, column 19: a cannot be used here",
	"n: 1..5\n  m: 1..5":           "Line 2, column 1: This line is indented differently",
	"3 lines:\nn: 1..5":            "Line 1, column 1: Say what is repeated",
	"or n: 1..5":                   "Line 1, column 1: “or” must follow",
	"a, b: 1..5, distinct":         "Line 1, column 13: “distinct” applies to a list",
	"t: text of 1..5, n: 1..5":     "Line 1, column 18: t takes the rest",
	"1..5 lines until the end: a: 1..2\nb: 1..2":  "Line 2, column 1: Nothing can follow",
	"n: 1..5\ngraph of n nodes":                   "Line 2, column 1: Say how many edges",
	"n: 1..5\ntree of n nodes: w: 1..5":           "Line 2, column 18: Start an edge",
	"grid of 2 by 2 from \".#\", exactly 1 \"S\"": "Line 1, column 37: \"S\" is not one of",
	"a[2][3]: 1..5, symmetric":                    "Line 1, column 1: “symmetric” and “diagonal” apply",
	"s: word of 3, n: 1..length(s+3)":             "Line 1, column 21: length(…) is not known",
	"n: 1..10**5":                                 "Line 1, column 10: Write a power with ^",
	"a, b, c: 1..9, where a < b < c":              "Line 1, column 28: Give each comparison",
	"3 lines, sorted: t: 1..20":                   "Line 1, column 8: Put the order after",
	"n: 1..sqrt(4)":                               "Line 1, column 7: sqrt(…) is not known",
	strings.Repeat("blank line\n", MaxLines+1):    "Line 1, column 1: A format may have",
	"n: 1.." + strings.Repeat("(", MaxLineLength): "Line 1, column 601: A line may have",
}

func TestParseNamesThePlaceAndTheCause(t *testing.T) {
	for text, want := range faultyFormats {
		if _, err := Parse(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

func TestAnotherFormOfABlankLineKeepsTheEarlierNames(t *testing.T) {
	if err := parse(t, "n: 1..5\nblank line\nor x: 1..3\na[n]: 1..3").Check([]byte("2\n3\n1 2\n")); err != nil {
		t.Error(err)
	}
}

func TestAFormatWorksAtItsLimits(t *testing.T) {
	const depth = (MaxLineLength - len("n: 1..2")) / 2
	for _, text := range []string{strings.Repeat("blank line\n", MaxLines), "n: 1.." + strings.Repeat("(", depth) + "2" + strings.Repeat(")", depth)} {
		if _, err := parse(t, text).Generate(Random, 1, 1); err != nil {
			t.Errorf("%.30q: %v", text, err)
		}
	}
}

func TestFiguresAreTheInputsGridsAndGraphs(t *testing.T) {
	f := parse(t, "n: 1..99\ngrid of n by 2 from \".#\"\ngraph of n nodes, from 0, directed, in 1 lines: u, v, w: 1..9\ntree of n nodes, as parents")
	want := []problem.Figure{
		{Rows: []string{".#", "##"}},
		{Graph: &problem.Graph{Nodes: 2, Directed: true, Edges: []problem.Edge{{From: 1, To: 0, Label: "7"}}}},
		{Graph: &problem.Graph{Nodes: 2, First: 1, Tree: true, Edges: []problem.Edge{{From: 1, To: 2}}}},
	}
	if got := f.Figures([]byte("2\n.#\n##\n1 0 7\n1\n")); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if large, err := f.Generate(Random, 1, 99); err != nil || len(f.Figures(large)) > 0 {
		t.Errorf("an input of 99 nodes is drawn, or could not be made: %v", err)
	}
}

// Whatever the text, it is refused with a place, or else everything that can be done with it ends and keeps its promise.
func FuzzParse(f *testing.F) {
	for _, e := range examples {
		f.Add(e.format, e.valid)
	}
	for text := range faultyFormats {
		f.Add(text, "")
	}
	f.Fuzz(func(t *testing.T, text, input string) {
		format, err := Parse(text)
		if refusal, ok := errors.AsType[message.Message](err); err != nil {
			if !ok || !message.Known(refusal.ID) || refusal.Args["Line"] == "" || refusal.Args["Column"] == "" {
				t.Fatalf("the refusal has no place or no text: %#v", err)
			}
			return
		}
		format.PythonValidator()
		format.Scales("")
		generated, _ := format.Generate(Random, uint64(len(input)), format.Families()[0].DefaultSize)
		for _, start := range [][]byte{generated, []byte(input)} {
			if format.Figures(start); len(start) < 300 {
				expectValidReductions(t, format, start)
			}
		}
	})
}
