package winnow

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"judge/internal/base/testenv"
)

func TestPassagesFollowFunctionsIntoOtherFiles(t *testing.T) {
	first, second, third := madeUp(1, 9), madeUp(2, 4), madeUp(3, 6)
	a := Tokenise("pypy", []File{{Path: "a.py", Text: first + second + third}})
	b := Tokenise("python", []File{
		{Path: "x.py", Text: "# mine\r\n" + strings.ReplaceAll(renamed(third, rand.New(rand.NewPCG(1, 1))), "\n", "\r\n")},
		{Path: "notes.txt", Text: second},
		{Path: "y.py", Text: "\"\"\"Two\nlines.\"\"\"\n" + first + "    del myA\n"},
	})
	passages, err := Passages(t.Context(), a, b, nil)
	var got [][2]Lines
	for _, passage := range passages {
		got = append(got, [2]Lines{passage.A, passage.B})
	}
	if want := [][2]Lines{{{"a.py", 1, 10}, {"y.py", 3, 12}}, {{"a.py", 16, 22}, {"x.py", 2, 8}}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
}

func TestARenamedCopyIsOnePassage(t *testing.T) {
	for _, s := range samples(t) {
		original := s.code(s.text)
		passages, _ := Passages(t.Context(), original, s.code(renamed(s.text, rand.New(rand.NewPCG(1, 1)))), nil)
		if len(passages) != 1 || passages[0].A != passages[0].B || passages[0].Tokens != original.Len() {
			t.Errorf("%s has %d tokens, and the passages %+v", s.language, original.Len(), passages)
		}
	}
}

// checkAnyText holds for two texts whatever they are.
func checkAnyText(t *testing.T, s sample, a, b string) {
	t.Helper()
	left, right := s.code(a), s.code(b)
	if got := score(t, left, right); !(got >= 0 && got <= 1) || left.Len() > 0 && !alike(t, left, left) {
		t.Fatalf("%s: %.200q scores %v against %.200q, or is not like itself", s.language, a, got, b)
	}
	passages, _ := Passages(t.Context(), left, right, []Code{s.code(b[:len(b)/8])})
	lines, tokens := 1+strings.Count(a, "\n")+strings.Count(a, "\r"), 0
	for _, p := range passages {
		if tokens += p.Tokens; p.A.First < 1 || p.A.Last < p.A.First || p.A.Last > lines || tokens > min(left.Len(), right.Len()) {
			t.Fatalf("%s: %.200q and %.200q have the passage %+v", s.language, a, b, p)
		}
	}
}

func TestDamagedProgramsAreStillCompared(t *testing.T) {
	for _, s := range samples(t) {
		random := rand.New(rand.NewPCG(1, 1))
		for range testenv.Count(20, 3000) {
			text := s.text
			for range 4 {
				from, to := random.IntN(len(text)+1), random.IntN(len(s.text))
				text = text[:from] + s.text[to:min(len(s.text), to+random.IntN(200))] + text[min(len(text), from+random.IntN(900)):]
			}
			checkAnyText(t, s, text, s.text)
		}
	}
}

// Work that grew by the square of the length would not end within the test's time.
func TestHostileTextsOfTheLargestSize(t *testing.T) {
	testenv.Soak(t)
	for _, s := range []sample{{language: "cpp"}, {language: "python"}, {language: "haskell"}} {
		for _, parts := range [][2]string{
			{"/*", ""}, {`"\`, ""}, {`"""a`, ""}, {"'", ""}, {"a'", ""}, {"(", ")"}, {"{-", ""}, {"int a[", "];"}, {"a<", ">"}, {"T a,", ""}, {"a.", ""}, {"1.", ""},
			{"def f(", "):"}, {"f(){", "}"}, {"func (", ")"}, {"import (\n", ")"}, {"a + ", "b"}, {"def f():\n g()\n", ""}, {"\xff", ""}, {"*", ""},
		} {
			times := MaxBytes / len(parts[0]+parts[1])
			text := strings.Repeat(parts[0], times) + strings.Repeat(parts[1], times)
			checkAnyText(t, s, text, "x y "+text[len(text)/3:])
		}
	}
}

// Each of these starts a walk that must not be repeated from the next.
func TestRepeatedOpeningsOfTheLargestSize(t *testing.T) {
	testenv.Soak(t)
	for language, openings := range map[string][]string{
		"cpp": {"a=x y,", `R"a(`, "\\\n", "#if 0\n#else\n"}, "javascript": {"=/["}, "rust": {`r#"`}, "java": {`\uu`}, "python": {"a=[", "a=b+\n"},
	} {
		for _, opening := range openings {
			text := strings.Repeat(opening, MaxBytes/len(opening))
			checkAnyText(t, sample{language: language}, text, text[len(text)/3:])
		}
	}
}

func FuzzAnyText(f *testing.F) {
	all := samples(f)
	for i, s := range all {
		f.Add(uint8(i), s.text, s.text[len(s.text)/2:])
	}
	f.Fuzz(func(t *testing.T, language uint8, a, b string) { checkAnyText(t, all[int(language)%len(all)], a, b) })
}
