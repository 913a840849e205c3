package bundle

import (
	"fmt"
	"path"
	"strings"
	"testing"
)

// pairing describes the tests that the named files make: INPUT>ANSWER, * for a sample, and the id of any doubt
// or refusal. Ignored files follow, each after a minus sign.
func pairing(names string, loose bool) string {
	var files []File
	for name := range strings.FieldsSeq(names) {
		files = append(files, File{Path: name})
	}
	Sort(files)
	tests, ignored := Pair(files, loose)
	var parts []string
	for _, test := range tests {
		text := ""
		if test.Input != nil {
			text = test.Input.Path
		}
		for _, answer := range test.Answers {
			text += ">" + answer.Path
		}
		if test.Sample {
			text += "*"
		}
		if !test.Refusal.IsZero() {
			text += "!" + test.Refusal.ID
		}
		if !test.Doubt.IsZero() {
			text += "?" + test.Doubt.ID
		}
		parts = append(parts, text)
	}
	for _, name := range ignored {
		parts = append(parts, "-"+name)
	}
	return strings.Join(parts, " ")
}

func TestNamesThatDifferByARoleArePaired(t *testing.T) {
	for layout := range strings.FieldsSeq(`
		#.in>#.out #.IN>#.OUT #.in>#.ans #.inp>#.out #.in>#.sol #.in>#.exp #.in>#.ok #.dat>#.res #.dat>#.ans #.in>#.expected #.stdin>#.stdout
		0#>0#.a #.txt>#.ans #.tst>#.ans #.txt>#.txt.out #.in>#.in.out #.in.txt>#.out.txt #.in.dat>#.out.dat test.#.in>test.#.out input.#>output.#
		sum.in.#a>sum.out.#a sum.i#>sum.o# I.#>O.# in#>out# input#.txt>output#.txt input#.dat>output#.dat input#a.txt>output#a.txt
		INPUT#.TXT>OUTPUT#.TXT input00#.txt>output#.txt input_#.txt>expected_output_#.txt input#.txt>input#_expected.txt #_input.txt>#_output.txt
		testInput#.txt>testOutput#.txt test#.txt>test#_out.txt test#.txt>answer#.txt data#.txt>result#.txt input#.txt>sol#.txt
		input_no_answer#.txt>output_no_answer#.txt no_answer#.in>no_answer#.out max_output_#.in>max_output_#.ans
		in/#.txt>out/#.txt in/#.in>out/#.out in/#.in>out/#.in in/#>out/# Input/input#.txt>Output/output#.txt inputs/input#.txt>outputs/input#.txt
		test_in/#.txt>test_out/#.txt in/g1/#.txt>out/g1/#.txt g#/in/1.txt>g#/out/1.txt tests/#.txt>answers/#.txt input/#.txt>expected/#.txt
		input/#.in>input/#.out in/no_answer#.txt>out/no_answer#.txt input/#.txt>results/#.txt
		#/input.txt>#/output.txt test#/in>test#/out case#/input>case#/expected_output #/data.in>#/data.ans
		입력#.txt>출력#.txt 입력_#.txt>정답_#.txt 입력/#.txt>출력/#.txt 테스트#_입력.txt>테스트#_출력.txt 테스트입력#.txt>테스트출력#.txt 큰수#.in>큰수#.out`) {
		var want []string
		for _, number := range []string{"1", "2", "10"} {
			want = append(want, strings.ReplaceAll(layout, "#", number))
		}
		names := strings.ReplaceAll(want[2]+" "+want[0]+" "+want[1], ">", " ")
		for _, loose := range []bool{false, true} {
			if got := pairing(names, loose); got != strings.Join(want, " ") {
				t.Errorf("%s gave %s", layout, got)
			}
		}
	}
}

func TestPairingOfMixedAndDoubtfulNames(t *testing.T) {
	for _, c := range []struct {
		subject string
		loose   bool
		want    string
	}{
		{"letters are names", false, "a.in>a.out i.in>i.out in.in>in.out o.in>o.out out.in>out.out"},
		{"letters in folders", false, "in/a.txt>out/a.txt in/i.txt>out/i.txt in/o.txt>out/o.txt"},
		{"near names stay apart", false, "1.in>1.out 01.in>01.out 1a.in>1a.out no.in>no.out no-answer.in>no-answer.out"},
		{"one test", true, "input.txt>output.txt"},
		{"samples", false, "00_sample_01.in* counter-example.in examples/1.in* sample1.in* secret/4-sample.in 예제입력1.txt>예제출력1.txt*"},
		{"a package", false, "tests/01>tests/01.a tests/02 -files/tests/checker-tests/01 -files/tests/checker-tests/01.a -input_check.cpp -output_check.cpp -notes.txt"},
		{"a folder of inputs", false, "input/1.txt input/2.txt"},
		{"inputs with no word", false, "01?pairing.taken-as-input 02?pairing.taken-as-input -LICENSE"},
		{"loose files with no word", true, "1.in maze.txt?pairing.taken-as-input solution.txt?pairing.taken-as-input -main.cpp"},
		{"an unknown extension", true, "1.in?pairing.unused-twin -1.xyz"},
		{"two unknown extensions", true, "1.abc?pairing.taken-as-input 1.xyz!pairing.which-is-which"},
		{"unrelated folders", false, "a/1.in>b/1.out?pairing.other-folder"},
		{"two inputs for an answer", false, "a/1.in b/1.in >c/1.out!pairing.which-input"},
		{"an answer alone", true, "input1.txt >output2.txt!tests.answer-alone"},
		{"leftovers", false, "1.in>1.out -1.in.bak -1.in.BAK2 -1.in.orig -.1.in.swp -1.in.tmp -#1.in# -1.in~ -1.in:Zone.Identifier -1.out.~1~ -.#2.in"},
		{"names like leftovers", true, "#1.in>#1.out old.in>old.out tmp.in"},
		{"both words", true, "input_to_output.txt?pairing.says-both"},
	} {
		var names []string
		for part := range strings.FieldsSeq(c.want) {
			part, _, _ = strings.Cut(strings.NewReplacer("*", "?", "!", "?").Replace(part), "?")
			names = append(names, strings.ReplaceAll(strings.TrimPrefix(part, "-"), ">", " "))
		}
		if got := pairing(strings.Join(names, " "), c.loose); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.subject, got, c.want)
		}
	}
}

func TestATestIsNamedByWhatTellsItApart(t *testing.T) {
	for name, want := range map[string]string{
		"input/input01.txt": "01", "big.in.txt": "big", "test.1.in": "test.1", "input.3": "3", "worst-case/input.txt": "worst-case",
		"input.txt": "input", "t/input": "t", "maze.txt": "maze", "max_output.in": "max_output", "a.in": "a",
	} {
		if tests, _ := Pair([]File{{Path: name}}, true); path.Base(tests[0].Name) != want {
			t.Errorf("%s is named %q, not %q", name, tests[0].Name, want)
		}
	}
}

func BenchmarkPairTheMostFiles(b *testing.B) {
	var files []File
	for i := range MaxEntries / 2 {
		name := fmt.Sprint(strings.Repeat("a1", 22), i)
		files = append(files, File{Path: "in/" + name}, File{Path: "out/" + name})
	}
	for b.Loop() {
		Sort(files)
		Pair(files, false)
	}
}

func TestOnlyANameThatPlainlySaysSoMakesASample(t *testing.T) {
	for name, want := range map[string]bool{
		"sample/g1/1": true, "data/examples/1": true, "examples/in/1": true, "public/example_02": true,
		"secret/examples/2": false, "Hidden Tests/example_02": false, "private/sample2": false, "비공개/예제1": false,
		"sample/secret/1": false, "example1/grading/07": false,
	} {
		if got := strings.HasSuffix(pairing(strings.ReplaceAll(name, " ", "_")+".in", false), "*"); got != want {
			t.Errorf("%s.in is a sample: %t, want %t", name, got, want)
		}
	}
}
