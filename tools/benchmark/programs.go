package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

const (
	programLines = 200
	// idioms is how many functions a class has learnt. About half of a program is made of them, some far more often than others.
	idioms = 60
	// One author in copyEvery has copied the one before, whose name theirs has before the copySuffix.
	copyEvery  = 30
	copySuffix = "-copy"
)

// generatedClass is a folder of C++ programs that look like students' and do nothing in particular.
type generatedClass struct {
	size int
	// allCopies makes every program a copy of the first.
	allCopies bool
	dir       string
	measured
}

func (c *generatedClass) name() string {
	if c.allCopies {
		return fmt.Sprint(c.size, ", all copies of one")
	}
	return fmt.Sprint(c.size)
}

func (c *generatedClass) write() error {
	if err := os.Mkdir(c.dir, 0o700); err != nil {
		return err
	}
	for author := range c.size {
		original, name := author, fmt.Sprint("s", author)
		if c.allCopies {
			original = 0
		} else if author%copyEvery == copyEvery-1 {
			original, name = author-1, fmt.Sprint("s", author-1, copySuffix)
		}
		if err := os.WriteFile(filepath.Join(c.dir, name+".cpp"), []byte(generatedProgram(original, author)), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// generatedProgram is the original author's program, as another hands it in: with their own names, their own order of
// functions, and a function more.
func generatedProgram(original, author int) string {
	choices, disguise := rand.New(rand.NewPCG(1, uint64(original))), rand.New(rand.NewPCG(2, uint64(author)))
	names := strings.Fields("count total index left right best value size step limit answer next")
	disguise.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	functions := []string{generatedFunction(disguise.Uint64(), names, 2)}
	for lines := 0; lines < programLines-20; {
		seed := choices.Uint64()
		if choices.IntN(2) == 0 {
			seed = uint64(choices.IntN(1 + choices.IntN(idioms)))
		}
		functions = append(functions, generatedFunction(seed, names, 7))
		lines += strings.Count(functions[len(functions)-1], "\n")
	}
	disguise.Shuffle(len(functions), func(i, j int) { functions[i], functions[j] = functions[j], functions[i] })
	return "#include <bits/stdc++.h>\nusing namespace std;\n\n" + strings.Join(functions, "")
}

// The letters in these stand for a name, an expression, a number and a word.
var (
	blockForms = []string{"for (int N = 0; N < E; N++) {", "if (N < E) {", "while (N > D && N != E) {", "if (E == D || data[N] >= N) {"}
	lineForms  = []string{
		"N = E;", "N += E;", "long long N = E;", "data[N] = E;", "data.push_back(E);", "cin >> N >> N;", `cout << "W: " << E << endl;`,
		"N = max(N, E);", "swap(data[N], data[E]);", "if (N % D == 0) continue; // W W W", "sort(data.begin(), data.end());",
	}
	expressionForms = []string{"N", "N", "D", "N + E", "N * D", "data[N] - E", "(E) / D", "min(N, E)", "data.size() - 1", "abs(N - N)"}
)

func generatedFunction(seed uint64, names []string, statements int) string {
	random := rand.New(rand.NewPCG(3, seed))
	var text strings.Builder
	var expand func(forms ...string)
	expand = func(forms ...string) {
		for _, letter := range forms[random.IntN(len(forms))] {
			switch letter {
			case 'N':
				text.WriteString(names[random.IntN(5)])
			case 'E':
				expand(expressionForms...)
			case 'D':
				fmt.Fprint(&text, 1+random.IntN(1+random.IntN(12)))
			case 'W':
				expand("result", "sum", "case", "found", "next", "check", "done", "error")
			default:
				text.WriteRune(letter)
			}
		}
	}
	fmt.Fprintf(&text, "int %s%d", names[5], seed%1000)
	expand("(vector<int> &data, int N) {\n")
	for range statements {
		if text.WriteString("    "); random.IntN(3) == 0 {
			expand(blockForms...)
			text.WriteString("\n        ")
			expand(lineForms...)
			text.WriteString("\n    }")
		} else {
			expand(lineForms...)
		}
		text.WriteString("\n")
	}
	expand("    return E;\n}\n\n")
	return text.String()
}
