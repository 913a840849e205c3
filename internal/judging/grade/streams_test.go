package grade_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"judge/internal/judging/grade"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

func TestOutputIsWholeWhenNodeExitsAtOnce(t *testing.T) {
	const source = `const rl=require('readline').createInterface({input:process.stdin});
rl.once('line',l=>{const o=[];for(let i=1;i<=+l;i++)o.push(i);console.log(o.join('\n'));process.exit();});`
	suite := problem.Suite{Limits: problem.Limits{CPUMillis: 10_000, MemoryMiB: 256, OutputMiB: 8}}
	for _, count := range []int{15_000, 30_000, 500_000} {
		var answer strings.Builder
		for i := range count {
			fmt.Fprintln(&answer, i+1)
		}
		suite.Tests = append(suite.Tests, sum(strconv.Itoa(count), answer.String(), ""))
	}
	report := gradeOn(t, program.SingleFile("", "javascript", []byte(source)), suite, grade.Options{})
	if failed, ok := report.FirstFailure(); ok {
		t.Errorf("counting to %s gets %s: %s", failed.Name, failed.Verdict, failed.Failure.Cause)
	}
}
