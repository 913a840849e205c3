package grade_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"

	"judge/internal/base/testenv"
	"judge/internal/base/textfile"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// soakLanguages are those whose toolchains only the soak installs.
var soakLanguages = []string{"csharp", "ruby", "haskell", "pascal", "r"}

// needLanguage skips the test unless this run is one that tries the language.
func needLanguage(t *testing.T, id string) {
	t.Helper()
	if slices.Contains(soakLanguages, id) {
		testenv.Soak(t)
	}
}

// severalFiles gives the language's program of testdata/several-files.txtar, with each file as save gives it.
func severalFiles(language string, save func(string) string) program.Source {
	source := program.Source{Language: language}
	for _, file := range testenv.Must(txtar.ParseFile("testdata/several-files.txtar")).Files {
		if name, own := strings.CutPrefix(file.Name, language+"/"); own {
			source.Files = append(source.Files, program.File{Path: name, Content: []byte(save(string(file.Data)))})
		}
	}
	return source.WithEncoding(textfile.CP949)
}

func TestSoakLanguagesTakeSeveralFilesAsPeopleSaveThem(t *testing.T) {
	testenv.Soak(t)
	for _, language := range soakLanguages {
		for name, save := range map[string]func(string) string{
			"plain":   func(s string) string { return s },
			"Notepad": func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n") },
			"pasted":  func(s string) string { return strings.ReplaceAll(s, " ", "\u00A0") },
			"CP949":   func(s string) string { return testenv.Must(korean.EUCKR.NewEncoder().String(s)) },
			"UTF-16": func(s string) string {
				return testenv.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s))
			},
			"a comment in Shift_JIS": func(s string) string { return strings.ReplaceAll(s, "더하기", "\x95\x5C \x85 \x95\x5C") },
		} {
			t.Run(language+"/"+name, func(t *testing.T) {
				t.Parallel()
				if report := gradeSum(t, severalFiles(language, save), generousLimits); report.Verdict != problem.Accepted {
					t.Errorf("want AC, got %.1500s", wording(t, report))
				}
			})
		}
	}
}

func TestSoakLanguagesGiveTheLineInAFurtherFile(t *testing.T) {
	testenv.Soak(t)
	for _, language := range soakLanguages {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			source := severalFiles(language, strings.NewReplacer("1000", "10").Replace)
			further := source.Files[1]
			before, _, _ := strings.Cut(string(further.Content), "HERE")
			want := 1 + strings.Count(before, "\n")
			if verdict, got := locate(t, source, adding, generousLimits); got == nil || got.File != further.Path || got.Line != want {
				t.Errorf("got %s at %+v, want %s:%d", verdict, got, further.Path, want)
			}
		})
	}
}

func TestSoakTodaysCSharpNeedsDotNet(t *testing.T) {
	testenv.Soak(t)
	t.Run("csharp", func(t *testing.T) {
		want := problem.CompileError
		if strings.HasPrefix(runnertest.Shared(t, "csharp").Languages.Languages().Find("csharp").Version, ".NET") {
			want = problem.Accepted
		}
		const source = `string? line = Console.ReadLine();
			PriorityQueue<Term, int> terms = new();
			foreach (var n in line!.Split().Select(int.Parse)) terms.Enqueue(new(n), n);
			Console.WriteLine(terms.Dequeue().Value + terms.Dequeue().Value);
			record Term(int Value);`
		if report := gradeSum(t, program.SingleFile("", "csharp", []byte(source)), generousLimits); report.Verdict != want {
			t.Errorf("want %s, got %.1500s", want, wording(t, report))
		}
	})
}
