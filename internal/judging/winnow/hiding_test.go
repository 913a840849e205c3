package winnow

import (
	"slices"
	"strings"
	"testing"
)

func TestNoLiteralOrEscapeTurnsAProgramIntoAComment(t *testing.T) {
	for language, openings := range map[string][]string{
		"javascript": {`f(/[-+/*]/);`, `if (f(a)) /\/*/.test(a);`, "return /[`/*]/g;", `f(a / 2, "/", "/*");`, `f(g(a) / 2, "/", "/*");`},
		"cpp":        {`f(R"("/*)");`, "f(u8R\"x()\"\n/*)x\");", "/\\\n/ /*"},
		"c":          {"/* mine *\\\n/", "// mine \\ \n/*"},
		"java":       {`/* mine \u002a/`, `// mine \uu000a`, `f("\\u0022/*");`},
		"rust":       {`f(r#""/*"#);`, `f(r"\", "/*");`, "f(\"\n/*\");"},
		"csharp":     {`f(@"\", "/*");`},
	} {
		for _, opening := range openings {
			ls := scan(lexiconFor(language, ""), opening+" found\n/* ` end */")
			at := slices.IndexFunc(ls, func(l lexeme) bool { return l.text == "found" })
			if inComment := strings.HasSuffix(opening, "/*"); inComment {
				ls = scan(lexiconFor(language, ""), opening+"\nfound /* end */")
				at, opening = len(ls)-1, opening+"\n"
			}
			if l := ls.at(at); l.text != "found" || int(l.line) != 1+strings.Count(opening, "\n") {
				t.Errorf("%s: after %q, the next word is lost or on the wrong line: %+v", language, opening, ls)
			}
		}
	}
}

func TestOnlyTheDataThatIsIncludedIsCode(t *testing.T) {
	const text = "int main() { return f(1) + 2; }"
	files := []File{{Path: "main.c", Text: `#include "doc/notes.txt"`}, {Path: "1.in", Text: "1 2 3"}, {Path: "doc/notes.txt", Text: "#include \"notes.txt\"\n" + text}}
	if !alike(t, Tokenise("c", files), codeOf("c", text)) {
		t.Error("the included file is not all of the work")
	}
}

func TestStatementsThatMatterAreKept(t *testing.T) {
	for _, c := range []struct{ language, text string }{
		{"python", "x = ? + g()"}, {"python", "x = ?\ny = x\nprint(y)"}, {"python", "x = ?\nprint(f'{x:3}')"}, {"python", "f(a,\n  end=?)"},
		{"python", "a.x = ?"}, {"python", "f('a'\n  '?'\n)"}, {"python", "x = ? if a else g()"}, {"ruby", "def f\n  '?'\nend"},
		{"c", "*p = ?;"}, {"c", "x = a[i++] + ?;"}, {"c", "#if 0 || A\nf(?);\n#endif"}, {"kotlin", "val x = ?\nprintln(\"$x\")"},
		{"python", "x = ?\nprint(f'{x:{w}.2f}')"}, {"python", "x = ?\nprint('%(x)d' % locals())"}, {"javascript", "const $x = ?;\nf(`${$x}`)"},
		{"kotlin", "fun f(y: Int): Boolean = y % 4 == ?"}, {"haskell", "f x = x * ?"},
	} {
		with := func(value string) Code {
			return codeOf(c.language, "start();\n"+strings.ReplaceAll(c.text, "?", value))
		}
		if alike(t, with("1"), with("2")) {
			t.Errorf("%s: the value in %q is dropped", c.language, c.text)
		}
	}
	split := func(value string) Code {
		return Tokenise("python", []File{{Path: "a.py", Text: "size = " + value}, {Path: "b.py", Text: "print(a.size)"}})
	}
	if alike(t, split("1"), split("2")) {
		t.Error("a value that another file reads is dropped")
	}
}

func TestAStartersConstantsAreLeftOutThoughOnlyItsUsersReadThem(t *testing.T) {
	const given = "primes = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37]\n"
	if got := score(t, codeOf("python", given+"print(primes)"), codeOf("python", given+"assert primes"), codeOf("python", given)); got > 0.1 {
		t.Errorf("the starter's table gives a score of %.2f", got)
	}
}

func TestJunkDoesNotBreakUpAPassage(t *testing.T) {
	text := madeUp(1, 20)
	junk := codeOf("python", strings.ReplaceAll(text, "\n", "\n    debug = 1\n"))
	if passages, _ := Passages(t.Context(), codeOf("python", text), junk, nil); len(passages) != 1 || passages[0].B != (Lines{"main", 1, 41}) {
		t.Errorf("the passages are %+v", passages)
	}
}
