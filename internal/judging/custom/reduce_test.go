package custom

import (
	"slices"
	"testing"
)

func TestReductionsKeepCountsInStep(t *testing.T) {
	for _, c := range []struct{ name, from, to string }{
		{"a list", "3\n7 8 9\n", "2\n7 9\n"},
		{"a count on the same line", "3 7 8 9\n", "2 8 9\n"},
		{"two lists", "3\n7 8 9\n4 5 6\n", "2\n7 9\n4 6\n"},
		{"edges", "9 3\n1 2\n2 3\n3 4\n", "9 2\n1 2\n3 4\n"},
		{"a tree", "4\n1 2\n2 3\n3 4\n", "3\n1 2\n2 3\n"},
		{"cases of two lines", "2\n1\n7\n2\n8 9\n", "1\n2\n8 9\n"},
		{"a table's column", "2 3\n4 5 6\n7 8 9\n", "2 2\n4 6\n7 9\n"},
		{"a square table", "3\n0 4 5\n4 0 6\n5 6 0\n", "2\n0 5\n5 0\n"},
		{"a grid's column", "2 3\n.#.\n#..\n", "2 2\n..\n#.\n"},
		{"a word", "hello\n", "helo\n"},
		{"a word with its length", "5\nhello\n", "4\nhelo\n"},
		{"a number", "123456\n", "100000\n"},
		{"a sign", "-7\n", "7\n"},
		{"equal numbers", "40 40\n", "20 20\n"},
	} {
		found := false
		for reduced := range (reducer{}).Reductions([]byte(c.from)) {
			found = found || string(reduced) == c.to
			if slices.Compare(reducer{}.Complexity(reduced), reducer{}.Complexity([]byte(c.from))) >= 0 {
				t.Errorf("%s: %q is no simpler", c.name, reduced)
			}
		}
		if !found {
			t.Errorf("%s: %q never becomes %q", c.name, c.from, c.to)
		}
	}
}

func FuzzReductions(f *testing.F) {
	for _, seed := range []string{"", "\n\n", "2\n\n1 1\n", "1 1\n1\n1\n", "-9223372036854775808 9223372036854775807\n", "2\n가나\n다라\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		input = input[:min(len(input), 200)]
		for reduced := range (reducer{}).Reductions(input) {
			if slices.Compare(reducer{}.Complexity(reduced), reducer{}.Complexity(input)) >= 0 {
				t.Fatalf("%q is no simpler", reduced)
			}
		}
	})
}
