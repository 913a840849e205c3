package inputformat

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"judge/internal/base/testenv"
)

func expectValidReductions(t *testing.T, f *Format, input []byte) {
	t.Helper()
	before := f.Complexity(input)
	for reduced := range f.Reductions(input) {
		if err := f.Check(reduced); err != nil {
			t.Fatalf("%q became the invalid %q: %v", input, reduced, err)
		}
		if slices.Compare(f.Complexity(reduced), before) >= 0 {
			t.Fatalf("%q became %q, which is no simpler", input, reduced)
		}
	}
}

// shrink takes the first reduction that fails, until none does or a search would have run out of budget.
func shrink(f *Format, input []byte, fails func([]byte) bool) []byte {
	const mostSteps = 300
	for steps, found := 0, true; found && steps < mostSteps; steps++ {
		found = false
		for reduced := range f.Reductions(input) {
			if found = fails(reduced); found {
				input = reduced
				break
			}
		}
	}
	return input
}

func TestEveryReductionIsValidAndSimpler(t *testing.T) {
	eachExample(t, func(t *testing.T, e example, f *Format) {
		for _, input := range append(smallInputs(t, f, testenv.Count(2, 50)), []byte(e.valid)) {
			if len(input) < 500 {
				expectValidReductions(t, f, input)
			}
		}
	})
}

func TestAnyInputShrinksToAsFewWordsAsTheLeast(t *testing.T) {
	eachExample(t, func(t *testing.T, _ example, f *Format) {
		least := testenv.Must(f.Generate(Least, 1, 1))
		for _, input := range smallInputs(t, f, 2) {
			if got := shrink(f, input, func([]byte) bool { return true }); len(bytes.Fields(got)) > len(bytes.Fields(least))+2 {
				t.Errorf("%q stops at %q, and the least is %q", input, got, least)
			}
		}
	})
}

func TestReductionsKeepTheStructure(t *testing.T) {
	const graph = "n: 1..9, m: 0..20\nc[n]: 1..9\ngraph of n nodes, connected, simple, in m lines: u, v, w: 1..9\ns: 1..n"
	for _, c := range []struct{ name, format, from, to string }{
		{"drop a node and renumber", graph, "3 3\n4 5 6\n1 2 7\n2 3 8\n1 3 9\n3\n", "2 1\n4 6\n1 2 9\n2\n"},
		{"contract an edge", graph, "4 3\n1 2 3 4\n1 3 7\n3 2 8\n2 4 9\n4\n", "3 2\n1 2 4\n1 2 7\n2 3 9\n3\n"},
		{"merge two nodes", graph, "4 4\n1 2 3 4\n1 2 5\n1 3 6\n2 4 7\n3 4 8\n3\n", "3 2\n1 2 4\n1 2 5\n2 3 7\n2\n"},
		{"drop an edge", graph, "3 3\n4 5 6\n1 2 7\n2 3 8\n1 3 9\n3\n", "3 2\n4 5 6\n1 2 7\n1 3 9\n3\n"},
		{"a permutation", "n: 1..9\np[n]: permutation of 1..n", "4\n3 4 2 1\n", "3\n3 2 1\n"},
		{"a grid's column", "n, m: 1..9\ngrid of n by m from \".#\"", "2 3\n.#.\n#..\n", "2 2\n..\n#.\n"},
		{"a row with its column", "n: 1..9\nd[n][n]: 0..9, symmetric", "3\n0 4 5\n4 0 6\n5 6 0\n", "2\n0 5\n5 0\n"},
		{"a case", "t: 1..9\nt cases:\n  n: 1..9\n  a[n]: 1..9", "2\n1\n7\n2\n8 9\n", "1\n2\n8 9\n"},
		{"a query's bounds", "n: 1..9\na[n]: 1..9\nl: 1..n, r: l..n", "4\n5 6 7 8\n3 4\n", "2\n7 8\n1 2\n"},
		{"ranks", "a[3]: 0..10^9", "500 9000 70\n", "1 2 0\n"},
		{"a word of a text", "t: text of 1..99", "one two\n", "one\n"},
	} {
		if !slices.ContainsFunc(slices.Collect(parse(t, c.format).Reductions([]byte(c.from))), func(got []byte) bool { return string(got) == c.to }) {
			t.Errorf("%s: %q never becomes %q", c.name, c.from, c.to)
		}
	}
}

// farthest gives the longest of the shortest routes from node 1.
func farthest(input []byte) int64 {
	var numbers []int64
	for word := range bytes.FieldsSeq(input) {
		n, _ := ParseInteger(word)
		numbers = append(numbers, n)
	}
	distances := slices.Repeat([]int64{math.MaxInt64 / 2}, int(numbers[0])+1)
	distances[1] = 0
	for range numbers[0] {
		for edge := range slices.Chunk(numbers[2:], 3) {
			distances[edge[0]] = min(distances[edge[0]], distances[edge[1]]+edge[2])
			distances[edge[1]] = min(distances[edge[1]], distances[edge[0]]+edge[2])
		}
	}
	return slices.Max(distances[1:])
}

func TestAnOverflowOnARouteShrinksToFourNodes(t *testing.T) {
	f := parse(t, "n: 2..100000, m: 1..200000\ngraph of n nodes, connected, in m lines: u, v, w: 1..10^9")
	overflows, tried := func(input []byte) bool { return farthest(input) > math.MaxInt32 }, 0
	for seed := range uint64(60) {
		if input := testenv.Must(f.Generate(Random, seed, 60)); overflows(input) {
			tried++
			if got := shrink(f, input, overflows); !strings.HasPrefix(string(got), "4 3\n") {
				t.Errorf("seed %d stops at %q", seed, got)
			}
		}
	}
	if tried < 3 {
		t.Errorf("only %d of the inputs overflow", tried)
	}
}
