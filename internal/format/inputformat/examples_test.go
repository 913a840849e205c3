package inputformat

import (
	"strings"
	"testing"
)

// example is a format with an input that it accepts, and inputs that it refuses with the start of the reason.
type example struct {
	name, format, valid string
	invalid             map[string]string
}

const expansionFormat = `n, m: 1..1000, p: 1..9, where p <= n*m
s[p]: 1..10^9
grid of n by m from ".#" and 1..p, at least one of each 1..p
`

// examples use every construct of the language.
var examples = []example{
	{"integers", "a: -5..5, b: a..a+10^18, where a != b", "-5 7\n", map[string]string{
		"6 7\n": "Line 1, column 1: a is 6, and must be from -5 to 5", "3 2\n": "Line 1, column 3: b is 2, and must be from 3 to",
		"3 3\n": "Line 1, column 4: The line must have a != b", "03 4\n": "Line 1, column 1: a must be a whole number",
		"1\n2\n": "Line 1, column 2: The line ends where b", "": "Line 1, column 1: The input ends where a",
		"1 2 3\n": "Line 1, column 5: The line should have ended", "1 2\n\n x\n": "Line 3, column 2: The input should have ended",
	}},
	{"all of 64 bits", "a[3]: -2^63..2^63-1, distinct", "-9223372036854775808 0 9223372036854775807", map[string]string{
		"9223372036854775808 1 2": "Line 1, column 1: a must be a whole number",
	}},
	{"reals", "x: real 0..1 with 3 decimals, y: x..2.5, z: -1..1 with exactly 2 decimals", "0.25 2.5 -0.50\n", map[string]string{
		"0.1234 1 0.00": "Line 1, column 1: x has 4 decimals", "0.5 0.4 0.00": "Line 1, column 5: y is 0.4", "0 1 0.5": "Line 1, column 5: z has 1 decimals",
		"1e0 1 0.00": "Line 1, column 1: x must be a number",
	}},
	{"words and text", "n: 1..2e5, op: one of \"add\" \"del\"\ns: word of n from \"a-c가\", exactly one \"c\"\nt: text of 0..length(s)+20", "3 del\na가c\nhi,  there!\n", map[string]string{
		"2 add\n가d\n": "Line 2, column 2: s may have only the characters", "2 add\nc\n": "Line 2, column 1: s has the length 1",
		"2 add\ncc\n": "Line 2, column 1: What starts here has 2 of \"c\"", "1 mul\nc\n": "Line 1, column 3: “mul” is none of",
	}},
	{"a long number", "x: word of 1..100 from \"0-9\", no leading zero", "100\n", map[string]string{"01": "Line 1, column 1: x must be a whole number"}},
	{"raw text", "k: 1..3, t: text of 1..5 from \"ab \", any spacing", "2  a b\n", map[string]string{"2   a b \n": "Line 1, column 3: t has the length 6"}},
	{"lists", "n: 0..10^5\na[n]: -10^9..10^9, sorted\np[n]: permutation of 1..n\nw[n]: word of 1..8, decreasing\nb[1..9]: 0..9", "2\n4 4\n2 1\nb a\n1 2 3\n", map[string]string{
		"2\n5 4\n": "Line 2, column 3: a is out of order at 4", "2\n4\n": "Line 2, column 2: a has only 1 of its 2 values",
		"2\n1 2\n1 1\n": "Line 3, column 3: p has the value 1 twice", "2\n1 2\n1 2\na a\n1\n": "Line 4, column 3: w has the value a twice",
	}},
	{"columns", "n: 1..1000\nn lines, distinct:\n  t: 0..10^9, increasing, x, y: 0..99\nn lines, distinct: a, b: 0..99", "2\n1 0 0\n2 0 0\n1 2\n2 1\n", map[string]string{
		"2\n2 0 0\n1 0 0\n": "Line 3, column 1: t is out of order", "2\n1 0 0\n2 0 0\n1 2\n1  2\n": "Line 5, column 1: “1 2” is there twice",
	}},
	{"a product of sizes", "n, m: 1..10^5, where n*m <= 10^5\na[n][m]: 1..10^9, distinct", "2 1\n1\n2\n", map[string]string{"2 1\n1\n1\n": "Line 3, column 1: a has the value 1 twice"}},
	{"distances", "n: 1..300\nd[n][n]: 1..1000, symmetric, diagonal 0", "2\n0 5\n5 0\n", map[string]string{
		"2\n0 5\n6 0\n": "Line 3, column 1: d must be symmetric", "2\n1 5\n5 0\n": "Line 2, column 1: d is 1, and must be from 0 to 0",
	}},
	{"a maze", "r, c: 4..500\ngrid of r by c from \".#SE\", exactly one \"S\", at least 1 \"E\", bordered by \"#\"", "4 4\n####\n#S.#\n#EE#\n####\n", map[string]string{
		"4 4\n####\n#SS#\n#EE#\n####\n": "Line 2, column 1: What starts here has 2 of \"S\"", "4 4\n####\n#S..\n#EE#\n####\n": "Line 3, column 1: The grid must have",
		"4 4\n####\n#S.#\n#..#\n####\n": "Line 2, column 1: What starts here has 0 of \"E\"",
	}},
	{"the Expansion Game", expansionFormat, "2 2 2\n1 1\n1.\n#2\n", map[string]string{
		"1 2 2\n1 1\n1.\n": "Line 3, column 1: What starts here has 0 of \"2\"", "1 2 1\n1\n12\n": "Line 3, column 2: grid may have only",
	}},
	{"a graph", "n: 2..100000, m: 1..200000\ngraph of n nodes, connected, simple, in m lines: u, v, w: 1..10^9\ns, t: 1..n", "3 2\n1 2 5\n3 2 5\n1 3\n", map[string]string{
		"3 1\n1 2 5\n1 1\n": "Line 2, column 1: The graph that starts here must be connected", "2 2\n1 2 5\n2 1 5\n": "Line 3, column 1: There is an edge",
		"2 1\n1 1 5\n": "Line 2, column 1: This edge joins node 1", "2 1\n1 3 5\n": "Line 2, column 3: v is 3",
	}},
	{"a rooted acyclic graph", "m: 0..3000, n: 1..1000\ngraph of n nodes, from 0, directed, acyclic, rooted, in m lines", "2 2\n0 1\n0 1\n", map[string]string{
		"3 3\n0 1\n1 2\n2 1\n": "Line 2, column 1: The graph that starts here has a cycle", "1 2\n1 0\n": "Line 2, column 1: In the graph that starts here",
	}},
	{"ordered edges", "n: 1..50, m: 0..n*(n-1)/2\ngraph of n nodes, simple, in m lines: a, b, where a < b", "3 1\n1 3\n", map[string]string{"3 1\n3 1\n": "Line 2, column 4: The line must"}},
	{"a tree", "n: 1..10^5\nc[n]: 1..9\ntree of n nodes", "3\n1 2 3\n1 2\n3 1\n", map[string]string{"3\n1 2 3\n1 2\n2 1\n": "Line 4, column 1: The edge between 2 and 1 closes"}},
	{"parents", "n: 1..10^5\ntree of n nodes, as parents", "3\n1 2\n", map[string]string{"3\n2 1\n": "Line 2, column 1: parent is 2"}},
	{"cases", "t: 1..10^4  # tests\n\nt cases, sum of n at most 10^4:\n\tblank line\n\tn: 1..10^4\n\ta[2*n]: 1..n", "1\n\n1\n1 1\n", map[string]string{
		"2\n\n1\n1 1\n\n10000\n" + strings.Repeat("1 ", 20000): "Line 5, column 1: The sum of n reaches 10001",
	}},
	{"a sentinel", "0..50 cases until \"0 0\":\n  n, k: 0..9\n  n lines: x: k..9\nz: 1..2", "1 2\n5\n0  0\n1\n", map[string]string{"1 2\n5\n": "Line 3, column 1: The closing line"}},
	{"to the end", "2..1000 lines until the end: a, b: 0..10^15", "1 2\n3 4\n\n", map[string]string{"1 2\n": "Line 2, column 1: There are only 1 of 2"}},
	{"queries", "n, q: 1..10^5\nq lines:\n  \"1\", i: 1..n, x: 0..10^9 or \"top\"\n  or \"2\", l: 1..n, r: l..n", "2 3\n1 2 0\ntop\n2 1 2\n", map[string]string{
		"2 1\n2 2 1\n": "Line 2, column 5: r is 1, and must be from 2 to 2",
	}},
	{"words as names", "text: 1..3, grid: 1..3, sorted: 1..3, real: 1..3\nk: 1..10, tree[2^k-1]: 0..min(text, grid)%2", "1 1 1 1\n2 0 1 0\n", nil},
}

func parse(t testing.TB, text string) *Format {
	t.Helper()
	f, err := Parse(text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return f
}

func eachExample(t *testing.T, test func(*testing.T, example, *Format)) {
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			t.Parallel()
			test(t, e, parse(t, e.format))
		})
	}
}
