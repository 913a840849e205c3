package winnow

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"judge/internal/base/testenv"
	"judge/internal/judging/language"
	"judge/internal/value/program"
)

// sample is a program of testdata, whose README says how it is laid out.
type sample struct{ language, path, text string }

func samples(t testing.TB) (all []sample) {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.txt")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		name := strings.TrimSuffix(filepath.Base(path), ".txt")
		all = append(all, sample{strings.TrimSuffix(name, filepath.Ext(name)), name, string(text)})
	}
	if len(all) == 0 {
		t.Fatal("testdata has no samples")
	}
	return all
}

// code takes the texts of one or more files.
func (s sample) code(texts ...string) Code {
	var files []File
	for i, text := range texts {
		files = append(files, File{Path: fmt.Sprint(i, s.path), Text: text})
	}
	return Tokenise(s.language, files)
}

// comments are what can be put at the end of a line. They hold what would open a string or be code.
func (s sample) comments() []string {
	switch s.language {
	case "python":
		return []string{`# it's "done`, "# x = 1"}
	case "ruby":
		return []string{`# it's "done`, "\n=begin\nx = 1\n=end"}
	case "r":
		return []string{`# it's "done`, "# x <- 1"}
	case "haskell":
		return []string{`-- it's "done`, "{- x = {- 1 -}\n y -}"}
	case "pascal":
		return []string{`// it's "done`, "{ x := 1\n }", "(* don't *)"}
	}
	return []string{`// it's "done /*`, "/* x = 1; // \n 변수 */"}
}

var (
	ownName = regexp.MustCompile(`\bmy[A-Z]\w*`)
	// spaceable finds the marks that may have spaces around them, and the strings, in which they may not.
	spaceable = regexp.MustCompile("\"(?:\\\\.|[^\"\n])*\"|'[^'\n]{1,4}'|`[^`]*`|[,()\\[\\];]")
)

func renamed(text string, random *rand.Rand) string {
	// Among the new names are words that some of chroma's lexers colour.
	spare := strings.Fields("value to index name get add field inner open event thread 합계 x")
	random.Shuffle(len(spare), func(i, j int) { spare[i], spare[j] = spare[j], spare[i] })
	spare = slices.DeleteFunc(spare, func(word string) bool { return strings.Contains(text, word) })
	names := map[string]string{}
	return ownName.ReplaceAllStringFunc(text, func(name string) string {
		if names[name] == "" && len(spare) > 0 {
			names[name], spare = spare[0], spare[1:]
		} else if names[name] == "" {
			names[name] = fmt.Sprint("v", len(names))
		}
		return names[name]
	})
}

func (s sample) laidOutAnew(text string, random *rand.Rand) string {
	text = spaceable.ReplaceAllStringFunc(text, func(mark string) string {
		if len(mark) > 1 {
			return mark
		}
		return mark + strings.Repeat(" ", random.IntN(3))
	})
	freeForm := slices.Contains([]string{"c", "cpp", "java", "csharp", "rust", "javascript"}, s.language)
	var out strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(text, "    ", []string{"\t", "  "}[random.IntN(2)])) {
		if freeForm && !strings.HasPrefix(line, "#") && random.IntN(2) == 0 {
			out.WriteString(strings.TrimSpace(line) + " ")
		} else {
			out.WriteString(line + strings.Repeat("\n", random.IntN(2)))
		}
	}
	return strings.ReplaceAll(out.String(), "\n", []string{"\n", "\r\n"}[random.IntN(2)])
}

func (s sample) commented(text string, random *rand.Rand) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if comments := s.comments(); random.IntN(2) == 0 {
			line = strings.TrimRight(line, "\r\n") + " " + comments[random.IntN(len(comments))] + "\n"
		}
		out.WriteString(line)
	}
	return out.String()
}

// reordered gives the sample's parts, with its functions shuffled.
func (s sample) reordered(random *rand.Rand) []string {
	parts := strings.SplitAfter(s.text, "\n\n")
	functions := parts[1 : len(parts)-1]
	random.Shuffle(len(functions), func(i, j int) { functions[i], functions[j] = functions[j], functions[i] })
	return parts
}

func TestDisguisesDoNotHideACopy(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(s.language, func(t *testing.T) {
			// Haskell's functions are not told apart, so the runs that pass from one to the next are lost.
			moved := 0.98
			if s.language == "haskell" {
				moved = 0.8
			}
			for seed := range uint64(testenv.Count(5, 200)) {
				random := rand.New(rand.NewPCG(seed, 0))
				all := func(text string) string { return s.commented(s.laidOutAnew(renamed(text, random), random), random) }
				parts := s.reordered(random)
				files := strings.Split(all(strings.Join(parts[:2], "")+"\n@@\n"+strings.Join(parts[2:], "")), "@@")
				for _, disguise := range []struct {
					name  string
					least float64
					files []string
				}{
					{"renamed", 1, []string{renamed(s.text, random)}},
					{"laid out anew", 1, []string{s.laidOutAnew(s.text, random)}},
					{"commented", 1, []string{s.commented(s.text, random)}},
					{"reordered", moved, []string{strings.Join(parts, "")}},
					{"split, with every other disguise", moved - 0.03, []string{files[1], files[0]}},
				} {
					if got := score(t, s.code(s.text), s.code(disguise.files...)); got < disguise.least {
						t.Fatalf("seed %d: %s, it scores %.3f, want %.2f:\n%s", seed, disguise.name, got, disguise.least, strings.Join(disguise.files, "\n----\n"))
					}
				}
			}
		})
	}
}

func TestDifferentProgramsScoreLow(t *testing.T) {
	all := samples(t)
	for i, a := range all {
		for _, b := range all[:i] {
			if got := score(t, a.code(a.text), b.code(b.text)); got > 0.35 {
				t.Errorf("%s and %s score %.2f", a.path, b.path, got)
			}
		}
	}
}

func TestEveryLanguageOfTheTableHasALexicon(t *testing.T) {
	languages, err := language.Listed("")
	if err != nil {
		t.Fatal(err)
	}
	for _, l := range languages {
		if lexerFor(program.SourceLanguage(l.ID)) == nil && lexerFor(l.MainPath()) == nil {
			t.Errorf("chroma knows %s neither by its id nor by its extension", l.ID)
		}
		learnt := lexiconFor(l.ID, l.MainPath())
		comments := slices.ContainsFunc(slices.Concat(learnt.enclosures[:]...), func(e enclosure) bool { return e.comment })
		if _, hasIf := learnt.keywords["if"]; !comments || !hasIf {
			t.Errorf("%s: learnt comments: %t, and the keyword if: %t", l.ID, comments, hasIf)
		}
	}
}

func TestRewritingThatChangesNothingIsSeenThrough(t *testing.T) {
	for _, c := range []struct{ name, language, a, b string }{
		{"declarations", "java", `double r = in.nextDouble(); Scanner s = make(r);`, `double r = 0, unused; Scanner s; r = in.nextDouble(); s = make(r);`},
		{"modifiers", "java", `class A { int f(int x) { return x * 2; } }`, `public final class A { @Override private long f(final long x) { return (x * 2); } }`},
		{"types", "java", `int[] a = new int[9]; Scanner s = new Scanner(a);`, `int a[] = new int[9]; java.util.Scanner s = new java.util.Scanner(a);`},
		{"braces", "c", `if (a) b = 1; else b = 2; f(b);`, `if (a) { b = 1; } else { b = 2; } f(b);`},
		{"loops and steps", "c", `for (; n > 1;) { n = n - 1; k++; } f(k);`, `while (n > 1) { n -= 1; ++k; } f(k);`},
		{"prototypes", "c", `int f(Node *n) { return f(n) + f(n); }`, "#include <math.h>\nint f(Node *n);\nint f(Node *n) { return f(n) + f(n); }"},
		{"names in strings", "javascript", "let a = read(); log(`is ${a}`)", "const b = read(); log(`is ${b}`)"},
		{"namespaces", "cpp", "using namespace std;\nvector<int> v = read(); cout << v[1];", `std::vector<int> v = read(); std::cout << v[1];`},
		{"quotes and docstrings", "python", "def f(a):\n  print('no', a)\n", "from os import (path,\n sep)\ndef f(a):\n  '''Says\n  no.'''\n  print(\"no\", a)\n"},
		{"self by another name", "python", "def f(self):\n  self.a = self.b", "def f(this):\n  this.a = this.b"},
		{"a variable called std", "java", "f(dev.size());", "f(std.size());"},
		{"this", "java", "f(this.a);", "f(a);"},
		{"bare strings", "python", "if a:\n  f(a)\ng(a)\n", "'one'\nif a:\n  f\"two\"\n  'three'\n  f(a)\n'four'; g(a)\n'five'"},
		{"bare strings", "javascript", "if (a) { f(a); }", `"one"; if (a) { "two"; f(a); 'three'; }`},
		{"disabled text", "c", "f(a);\n", "#if 0\nIt's prose.\n#ifdef A\nb\n#else\nc\n#endif\nmore\n#else\nf(a);\n#endif\n"},
		{"a disabled else", "cpp", "f(a);\n", "#if (1)\nf(a);\n#elif B\nprose\n#else\nmore\n#endif\n"},
		{"junk", "python", "a = g()\nif a:\n  f(a)\n", "x = 1\na = g()\ny: int = x + a\nif a:\n  y += [1, 2][a]\n  f(a)\nx = x * 2"},
		{"junk", "java", "if (a) f(a); g();", `static int x; int y = 2, z = -y; if (a) { x++; f(a); ++x; } String s = "hi"; g(); b = true;`},
		{"junk", "go", "f(a)\ng()\n", "x := 1\nf(a)\nx++\n_ = x\ng()\n"},
		{"junk", "r", "f(a)\n", "x <- 1\nf(a)\nx <- x + 1\n"},
		{
			"an extracted function", "python", "h = int(input())\narea = h * h * 3.14\nprint(area)\n",
			"def circle(h):\n  return h * h * 3.14\nh = int(input())\narea = circle(h)\nprint(area)\n",
		},
	} {
		if !alike(t, codeOf(c.language, c.a), codeOf(c.language, c.b)) {
			t.Errorf("%s: %q and %q differ", c.name, c.a, c.b)
		}
	}
}

func TestCaseIsIgnoredWhereTheLanguageIgnoresIt(t *testing.T) {
	const text = "begin WriteLn(Total + 1); Total := Abs(Total) end."
	for s, want := range map[sample]bool{{language: "pascal", path: "a.pas"}: true, {language: "c", path: "a.c"}: false} {
		if got := alike(t, s.code(text), s.code(strings.ToUpper(text))); got != want {
			t.Errorf("in %s, a copy in capitals is alike: %t", s.language, got)
		}
	}
}
