package grade_test

import (
	"context"
	"encoding/json"
	"path"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"

	"judge/internal/base/message"
	"judge/internal/base/testenv"
	"judge/internal/base/textfile"
	"judge/internal/judging/expansion"
	"judge/internal/judging/grade"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

func TestMain(m *testing.M) { runnertest.Main(m) }

var usualLimits = problem.Limits{CPUMillis: 1000, MemoryMiB: 128, OutputMiB: 8}

func sum(input, answer, group string) problem.Test {
	return problem.Test{Name: input, Group: group, Load: func(context.Context) (problem.Case, error) {
		return problem.Case{Input: problem.File{Content: []byte(input + "\n")}, Answer: problem.File{Content: []byte(answer)}}, nil
	}}
}

func gradeOn(t *testing.T, source program.Source, suite problem.Suite, options grade.Options) report.Report {
	t.Helper()
	report, err := runnertest.Shared(t, source.Language).Grader.Grade(t.Context(), source, expansion.New(suite), grade.Foreground, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func gradeSum(t *testing.T, source program.Source, limits problem.Limits) report.Report {
	t.Helper()
	return gradeOn(t, source, problem.Suite{Limits: limits, Tests: []problem.Test{sum("20 22", "42", "")}}, grade.Options{})
}

func wording(t *testing.T, report report.Report) string {
	t.Helper()
	text, err := json.Marshal(report.Public(message.English, nil))
	if err != nil {
		t.Fatalf("the report cannot be encoded as JSON: %v", err)
	} else if !utf8.Valid(text) {
		t.Fatal("the report's JSON is not UTF-8")
	}
	return string(text)
}

// checkCase grades one entry of an archive. testdata/README.md describes the settings in its name.
func checkCase(t *testing.T, language string, file txtar.File) {
	words := strings.Fields(file.Name)
	want, limits := problem.Verdict(path.Dir(words[0])), usualLimits
	if want != problem.TimeLimit {
		limits.CPUMillis = 10_000
	}
	texts := map[string][]string{}
	for _, setting := range words[1:] {
		name, value, _ := strings.Cut(setting, "=")
		number, _ := strconv.Atoi(value)
		switch name {
		case "cpu":
			limits.CPUMillis = number
		case "memory":
			limits.MemoryMiB = number
		case "soak":
			testenv.Soak(t)
		default:
			texts[name] = append(texts[name], strings.ReplaceAll(value, "+", " "))
		}
	}
	report := gradeSum(t, program.SingleFile(path.Base(words[0]), language, file.Data), limits)
	full, students := wording(t, report), wording(t, report.ForStudent())
	if report.Verdict != want {
		t.Fatalf("want %s, got %.1500s", want, full)
	} else if (report.Score > 0) != (want == problem.Accepted) {
		t.Fatalf("the verdict %s comes with the score %v", report.Verdict, report.Score)
	}
	for setting, wanted := range texts {
		shown, known := map[string]string{"says": full, "never": full, "tells": students, "hides": students}[setting]
		for _, text := range wanted {
			if !known {
				t.Errorf("the test's own setting %q is unknown", setting)
			} else if strings.Contains(shown, text) != (setting == "says" || setting == "tells") {
				t.Errorf("%s=%q does not hold for %.1500s", setting, text, shown)
			}
		}
	}
}

func TestVerdicts(t *testing.T) {
	testenv.Slow(t)
	for _, language := range runnertest.Shared(t).Languages.Languages().IDs() {
		archive, err := txtar.ParseFile("testdata/" + strings.Replace(language, "pypy", "python", 1) + ".txtar")
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			t.Run(language+"/"+strings.Fields(file.Name)[0], func(t *testing.T) {
				needLanguage(t, language)
				t.Parallel()
				checkCase(t, language, file)
			})
		}
	}
}

func TestFilesAsStudentsSaveThem(t *testing.T) {
	testenv.Slow(t)
	programs := map[string]string{
		"python": "# TEXT\ndef main():\n    print(sum(map(int, input().split(\" \"))) + len(\"TEXT\") - 4)\nmain()\n",
		"java":   "// TEXT\npublic class Main {\n    public static void main(String[] a) { System.out.println(38 + \"TEXT\".length()); }\n}\n",
		"c":      "// TEXT\n#include <stdio.h>\nint main(void) {\n    puts(\"42\");\n}\n",
	}
	savings := map[string]func(string) (string, error){
		"byte order mark": func(s string) (string, error) { return "\uFEFF" + s, nil },
		"line ends":       func(s string) (string, error) { return strings.ReplaceAll(s, "\n", "\r\n"), nil },
		"No-break":        func(s string) (string, error) { return strings.ReplaceAll(s, " ", "\u00A0"), nil },
		"UTF-16LE":        unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String,
		"CP949":           korean.EUCKR.NewEncoder().String,
		"Windows-1252": func(s string) (string, error) {
			return charmap.Windows1252.NewEncoder().String(strings.ReplaceAll(s, "확장게임", "José"))
		},
	}
	for language, template := range programs {
		for notice, save := range savings {
			t.Run(language+"/"+notice, func(t *testing.T) {
				t.Parallel()
				saved, err := save(strings.ReplaceAll(template, "TEXT", "확장게임"))
				if err != nil {
					t.Fatal(err)
				}
				setting := textfile.Windows1252
				if notice == "CP949" {
					setting = textfile.CP949
				}
				report := gradeSum(t, program.SingleFile("", language, []byte(saved)).WithEncoding(setting), usualLimits)
				if notices := strings.Join(message.English.Texts(report.Notices), " "); report.Verdict != problem.Accepted {
					t.Errorf("got %s, want AC\n%s", report.Verdict, report.CompileOutput)
				} else if !strings.Contains(notices, notice) {
					t.Errorf("the notices %q lack %q", notices, notice)
				}
			})
		}
	}
}
