package explain

import (
	"fmt"
	"strings"
	"testing"

	"judge/internal/base/message"
	"judge/internal/base/testenv"
	"judge/internal/judging/grade"
	"judge/internal/value/problem"
)

func comparedRun(t *testing.T, flags, input, answer, output string) runResult {
	t.Helper()
	judgement := testenv.Must(testenv.Must(problem.ParseComparison(strings.Fields(flags))).Compare(problem.File{Content: []byte(answer)}, []byte(output)))
	if judgement.Verdict != problem.WrongAnswer {
		t.Fatalf("%q is accepted for %q under %q", output, answer, flags)
	}
	return runResult{input: []byte(input), answer: []byte(answer), Outcome: grade.Outcome{Verdict: judgement.Verdict, Cause: judgement.Reason, Stdout: []byte(output)}}
}

const (
	exact, cased, tolerant = "case_sensitive space_change_sensitive", "case_sensitive", "float_tolerance 1e-6"
	asks                   = "Please enter 3 numbers > "
)

var slipCases = []struct{ flags, answer, output, want string }{
	{exact, "1 2\n", "1 2 \n", spacing},
	{exact, "1 2\n", "1 2", spacing},
	{"", "Sum: 3", "Sum:3", spacing},
	{"", "101\n010\n", "1 0 1\n0 1 0\n", spacing},
	{"", "**\n**\n", "****", spacing},
	{"", "*\n**\n***\n", "***\n**\n*\n", ""},
	{"", "****\n****\n", "**\n**\n**\n**\n", ""},
	{"", "12 3456", "123 456", ""},
	{"", "1 2", "12", ""},
	{"", "-5", "- 5", ""},
	{cased, "YES\n", "Yes\n", letterCase},
	{cased, "YES\n", "no\n", ""},
	{"", "abc\n", "abc\x00\n", invisibleCharacter},
	{"", "a b\n", "\uFEFFa\u00A0b\n", invisibleCharacter},
	{"", "The sum is 5.", "The sum is 5", punctuation},
	{"", "That's all", "Thats all!", punctuation},
	{"", "Check sum is .", "Check sum is ,", ""},
	{"", "It is 1.5", "It is 15", ""},
	{"", "S.\n", "S\n", ""},

	{"", "7\n", "Enter two numbers: 7\n", extraPrompt},
	{"", "YES\n", "Enter a: Enter b: YES\n", extraPrompt},
	{"", "7\n", "Enter 2 numbers\nThe sum is 7\n", extraPrompt},
	{"", "7\n", "두 수를 입력하세요: 7\n", extraPrompt},
	{"", "7\n", "Enter two numbers: 8\n", ""},
	{"", "2\n", "Enter 2 numbers: 8\n", ""},
	{"", "2\n", "Enter 2 numbers: ", ""},
	{"", asks + "6 is the median", "6 is the median", missingPrompt},
	{"", asks + "6 is the median", "Enter three numbers: 6 is the median", promptWording},
	{"", asks + "6 is the median", "Enter three numbers: 2 is the median", ""},
	{"", asks + "6 is the median", asks + "6 is the smallest", ""},
	{"", asks + "6 is the median", asks, ""},
	{"", "Input is even: 4", "Input is odd: 4", ""},
	{"", "Enter room A\n5", "Enter room B\n5", ""},
	{"", "Enter guess: Too high, please try again\nBye", "Enter guess: Too low, please try again\nBye", ""},
	{"", "Enter n: Sum is 10. Enter n: Bye", "Enter n: Sum is 99. Enter n: Bye", ""},
	{"", "Enter n: Sum is 10. Enter n: Bye", "Enter a: Sum is 10. Enter a: Bye", promptWording},
	{"", "Name: Hello, ann", "Hello, ann", missingPrompt},
	{"", "Name: Score: Score: Ann has 81", "Score: Score: Ann has 81", missingPrompt},
	{"", "Hello, ann", "Name: Hello, ann", extraOutput},
	{"", "Name: Hello, ann", "Hello, bob", ""},
	{"", "Not prime: 9", "Prime: 9", ""},
	{"", "Input 12: composite", "Input 7: composite", ""},

	{"", "3.14", "3.141593", rounding},
	{"", "Area: 2.50", "Area: 2.5", rounding},
	{"", "13", "13.0", rounding},
	{"", "1234567.0", "1.23457e+06", rounding},
	{tolerant, "0.666666667 1", "0.67 1.0", rounding},
	{tolerant, "0.33", "0.3312", ""},
	{"", "3.14", "3.15", ""},
	{"", "2.50", "2.00", ""},
	{"", "2.4", "2", ""},
	{"", "1000", "1001", ""},
	{"", "3.14 7", "3.141593 8", ""},

	{"", "1\n2\n3\n", "1\n3\n", missingLine},
	{"", "1\n2\n3\n", "0\n1\n2\n3\n", extraLine},
	{"", "Enter n:\n8\nBye\n", "Enter n: 8\n0\nBye\n", extraLine},
	{"", "1\n2\n3\n", "1\n4\n", ""},
	{"", "1\n", "", ""},
	{"", "1 2 3\n", "3 1 2\n", wrongOrder},
	{"", "4 9\n", "9 4\n", wrongOrder},
	{"", "ann\nbob\n", "bob\nann\n", wrongOrder},
	{"", "Case #1: YES\nCase #2: NO\n", "Case #1: NO\nCase #2: YES\n", ""},
	{"", "0\n1\n", "1\n0\n", ""},
	{"", "1 1 2\n", "1 2 2\n", ""},

	{"", "13 5", "[13, 5]", outputFormat},
	{"", "7", "The sum is 7", extraOutput},
	{"", "7", "The sum is -7", ""},
	{"", "prime", "not prime", ""},
	{"", "7 is prime", "7 is composite", ""},
}

func TestTheSlipInOneOutput(t *testing.T) {
	for _, c := range slipCases {
		got := presentationMistake(comparedRun(t, c.flags, "bob ann", c.answer, c.output), nil)
		if got != c.want {
			t.Errorf("%q for %q under %q is %q, not %q", c.output, c.answer, c.flags, got, c.want)
		} else if got != "" && (!message.Known("mistake."+got+".title") || !message.Known("mistake."+got+".text")) {
			t.Errorf("the catalogue does not describe %s", got)
		}
	}
}

func TestOtherRunsMustBearOutASlipThatChanceCanImitate(t *testing.T) {
	history := func(output string) (runs []runResult) {
		for n := 10; n < 16; n++ {
			runs = append(runs, comparedRun(t, "", fmt.Sprint(n), fmt.Sprintf("%d 2", n), fmt.Sprintf(output, n)))
		}
		return runs
	}
	for _, c := range []struct{ shown, others, want string }{
		{"2 3", "2 %d", wrongOrder},
		{"2 3", "%d 7", ""},
		{"3.0 2.0", "%d.0 2.0", rounding},
		{"debug\n3 2", "debug\n%d 2", extraOutput},
		{"Enter n: 3 2", "Enter n: %d 7", extraPrompt},
	} {
		if got := presentationMistake(comparedRun(t, "", "3", "3 2", c.shown), history(c.others)); got != c.want {
			t.Errorf("%q among outputs like %q is %q, not %q", c.shown, c.others, got, c.want)
		}
	}
}

func TestOneOutputThatACheckerRejectedNamesNoSlip(t *testing.T) {
	run := comparedRun(t, "", "", "1 2 3", "3 2 1")
	run.Cause = message.New("checker.rejected")
	if got := presentationMistake(run, nil); got != "" {
		t.Errorf("it is named %s", got)
	}
}
