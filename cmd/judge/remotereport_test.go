package main

import (
	"strings"
	"testing"

	"judge/internal/base/message"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

func TestCallsAndCasesArePrintedAlikeHereAndFromAServer(t *testing.T) {
	for want, failure := range map[string]report.Failure{
		"search(1, [1])": {Input: excerptOf("[1,[1]]"), Expected: excerptOf("0"), Got: excerptOf("1"),
			Call: &report.Call{Text: excerptOf("search(1, [1])"), Expected: excerptOf("0"), Got: excerptOf("1")}},
		"s.pop()": {Expected: excerptOf("[null,7,8]"), Got: excerptOf("[null,5,8]"),
			Call: &report.Call{Text: excerptOf("s = Stack()\ns.pop()"), Expected: excerptOf("7"), Got: excerptOf("5")}},
		"3 != 4": {Unit: &report.UnitFailure{Message: excerptOf("3 != 4"), Printed: excerptOf("here")}},
	} {
		failure.Cause = serverText("It went wrong.")
		local := report.Report{Verdict: problem.WrongAnswer, TestCount: 3, Tests: []report.TestResult{
			{Number: 1, Name: "one", Sample: true, Verdict: problem.Accepted},
			{Number: 2, Name: "two", Sample: true, Verdict: problem.WrongAnswer, Failure: &failure},
			{Number: 3, Name: "three", Verdict: problem.WrongAnswer, Failure: &failure},
		}}
		var graded, submitted strings.Builder
		reportPrinter{out: &graded}.report(local)
		reportPrinter{out: &submitted}.report(reportOf(local.ForStudent().Public(message.English, nil), failure.Unit != nil))
		if graded.String() != submitted.String() || !strings.Contains(submitted.String(), want) {
			t.Errorf("for %s, grade prints\n%s\nand submit prints\n%s", want, &graded, &submitted)
		}
	}
}
