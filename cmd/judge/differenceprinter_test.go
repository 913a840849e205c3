package main

import (
	"encoding/json"
	"strings"
	"testing"

	"judge/internal/base/message"
	"judge/internal/base/testenv"
	"judge/internal/judging/grade"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

func TestTheDifferenceIsPrintedAlikeHereAndFromAServer(t *testing.T) {
	test, output := problem.Case{Answer: problem.File{Content: []byte("a\n합 2\nb\nc\n")}}, []byte("a\n합 3\x1b\nc")
	judgement := testenv.Must(problem.Comparison{}.Compare(test.Answer, output))
	failure := testenv.Must(grade.Outcome{Cause: judgement.Reason, Stdout: output}.Evidence(test))
	local := report.Report{Verdict: judgement.Verdict, Tests: []report.TestResult{{Number: 1, Sample: true, Verdict: judgement.Verdict, Failure: failure}}}
	var sent report.Public
	if err := json.Unmarshal(testenv.Must(json.Marshal(local.Public(message.English, nil))), &sent); err != nil {
		t.Fatal(err)
	}
	const want = `
             1  a↵
    expected 2  합·2↵
                   ^
    got      2  합·3<U+001B>↵
                   ^^^^^^^^^
    expected 3  b↵
    got         (no such line)
             3  c (no line end)
`
	for command, r := range map[string]report.Report{"grade": local, "submit": reportOf(sent, false)} {
		var printed strings.Builder
		if (reportPrinter{out: &printed}).report(r); !strings.HasSuffix(printed.String(), want) {
			t.Errorf("%s prints\n%s\nwhich does not end with%s", command, printed.String(), want)
		}
	}
}
