package grade_test

import (
	"strings"
	"testing"

	"judge/internal/base/testenv"
	"judge/internal/base/textfile"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

func TestCommentsInAnotherEncodingChangeNoVerdict(t *testing.T) {
	testenv.Slow(t)
	// In Shift_JIS 95 5C is one character. In GB18030 81 36 A6 35 is a line separator, and in Latin-1 85 is a control.
	const comment = "\x95\x5Cuser \x81\x36\xA6\x35 oops \x85 \x95\x5C"
	for _, c := range []struct {
		language, source string
		settings         []textfile.Encoding
	}{
		{"c", "#include <stdio.h>\nint main(void) { /* \x95*/ // TEXT\nputs(\"42\");\n}\n", []textfile.Encoding{"", "Shift_JIS", textfile.CP949, textfile.UTF16LE}},
		{"java", "class Main { // TEXT\npublic static void main(String[] a) { System.out.println(42); } }\n", []textfile.Encoding{""}},
		{"javascript", "// TEXT\nconsole.log(42)\n", []textfile.Encoding{"GB18030"}},
		{"python", "# TEXT\nprint(42)\n", []textfile.Encoding{"ISO-8859-1"}},
	} {
		for _, setting := range c.settings {
			t.Run(c.language+"/"+string(setting), func(t *testing.T) {
				t.Parallel()
				source := program.SingleFile("", c.language, []byte(strings.ReplaceAll(c.source, "TEXT", comment)))
				if report := gradeSum(t, source.WithEncoding(setting), usualLimits); report.Verdict != problem.Accepted {
					t.Errorf("%s\n%s", report.Verdict, report.CompileOutput)
				}
			})
		}
	}
}

func TestTheSameBytesUnderAnotherEncodingAreAnotherProgram(t *testing.T) {
	source := program.SingleFile("", "c", []byte("#include <stdio.h>\nint main(void) { printf(\"%d\", 38 + (int)sizeof \"\xC7\xD1\"); }\n"))
	for setting, want := range map[textfile.Encoding]problem.Verdict{textfile.CP949: problem.Accepted, textfile.Windows1252: problem.WrongAnswer} {
		if got := gradeSum(t, source.WithEncoding(setting), usualLimits).Verdict; got != want {
			t.Errorf("under %s the verdict is %s, want %s", setting, got, want)
		}
	}
}
