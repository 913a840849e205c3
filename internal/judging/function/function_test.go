package function_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/base/testenv"
	"judge/internal/format/bundle"
	"judge/internal/format/signature"
	"judge/internal/judging/catalog"
	"judge/internal/judging/explain"
	"judge/internal/judging/function"
	"judge/internal/judging/grade"
	"judge/internal/judging/importer"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

func TestMain(m *testing.M) { runnertest.Main(m) }

// open imports a package with the signature, and with further files given as paths and contents.
func open(t *testing.T, signature string, pathsAndContents ...string) problem.Problem {
	t.Helper()
	folder := fstest.MapFS{
		"problem.yaml": {Data: []byte("limits: {time_limit: 5}\n")},
		"judge.yaml":   {Data: []byte("signature: |\n  " + strings.ReplaceAll(signature, "\n", "\n  "))},
	}
	for i := 0; i < len(pathsAndContents); i += 2 {
		folder[pathsAndContents[i]] = &fstest.MapFile{Data: []byte(pathsAndContents[i+1])}
	}
	tree, err := bundle.FolderTree(folder, "")
	if err != nil {
		t.Fatal(err)
	}
	r := runnertest.Shared(t, "python")
	im := &importer.Importer{Grader: r.Grader, Languages: r.Languages.Languages(), Files: blob.Temporary(t.TempDir()), Progress: func(importer.Step) {}}
	if err := im.Read(t.Context(), tree); err != nil {
		t.Fatal(err)
	}
	if err := im.Calibrate(t.Context()); err != nil {
		t.Fatal(err)
	}
	task, err := catalog.Open(im.Manifest, im.Tools())
	if err != nil {
		t.Fatal(err)
	}
	return task
}

func source(t *testing.T, pathsAndContents ...string) program.Source {
	t.Helper()
	s := runnertest.Source(t, pathsAndContents[0], []byte(pathsAndContents[1]))
	for i := 2; i < len(pathsAndContents); i += 2 {
		s.Files = append(s.Files, program.File{Path: pathsAndContents[i], Content: []byte(pathsAndContents[i+1])})
	}
	return s
}

func judge(t *testing.T, task problem.Problem, s program.Source, explains bool) report.Public {
	t.Helper()
	compiled, err := runnertest.Shared(t, s.Language).Grader.CompileSolution(t.Context(), s, task.Suite().Harness, grade.Foreground)
	if err != nil {
		t.Fatal(err)
	}
	defer compiled.Close()
	graded, err := compiled.Grade(t.Context(), task, grade.Options{})
	var explanation *report.Explanation
	if failed, ok := graded.FirstFailure(); ok && explains {
		explanation, err = explain.Explain(t.Context(), compiled, task, failed.Number, failed.Verdict)
	}
	if err != nil {
		t.Fatal(err)
	}
	return graded.Public(message.English, explanation)
}

// said is all that a report says in words.
func said(p report.Public) string {
	text := p.CompileOutput + strings.Join(p.Notices, "\n")
	for _, test := range p.Tests {
		text += test.Cause + test.Stderr
	}
	return text
}

const everyType = `class Box(n: int)
  union(a: long, b: float, c: bool, d: str, e: optional[int]) -> tuple[long, float, bool, str, optional[int]]
  keep(rows: list[list[str]], flags: tuple[bool, ...])
  rows() -> list[list[str]]`

func openEveryType(t *testing.T) problem.Problem {
	const text = `"한 \"\\\n\ud83d\ude00"`
	return open(t, everyType,
		"data/sample/1.in", `[["Box", -2147483648], ["union", 9223372036854775807, 1, true, `+text+`, null],
			["union", -5, 2.5e-7, false, "", 7], ["keep", [[], ["a", ""]], [true]], ["rows"]]`,
		"data/sample/1.ans", `[null, [9223372036854775807, 1.0, true, `+text+`, null], [-5, 0.00000025, false, "", 7], null, [[], ["a", ""]]]`,
		"data/secret/1.in", "\uFEFFbox = Box(1)\r\nbox.rows()\r\n", "data/secret/1.ans", "[None, []]\r\n")
}

func TestEveryTypeReachesEachLanguageAndComesBackWhateverIsPrinted(t *testing.T) {
	task := openEveryType(t)
	for name, code := range map[string]string{
		"box.py": `import os
print("[1]")
class Box:
    def __init__(self, n): self.kept = []
    def union(self, *all): os.write(1, b"2\n"); return all
    def keep(self, rows, flags): self.kept = rows; assert flags == (True,); return self
    def rows(self): return self.kept
if __name__ == "__main__": exit(1)`,
		"box.js": `console.log("[1]");
class Box {
  kept = [];
  union(...all) { process.stdout.write("2\n"); require("fs").writeSync(1, "3"); return all; }
  keep(rows) { this.kept = rows; }
  rows() { return this.kept; }
}
if (require.main === module) process.exit(1);`,
		"box.mjs": `import fs from "fs";
class Box { kept = []; union(...all) { console.log(1); return all; } keep(rows) { this.kept = rows; } rows() { return this.kept; } }`,
		"Box.java": `package lab; import java.util.*;
class Box {
  static { System.out.println("[1]"); }
  private List<List<String>> kept = List.of();
  private Box(int n) {}
  List<Object> union(long a, double b, boolean c, String d, Integer e) { System.out.print(2); return Arrays.asList(a, b, c, d, e); }
  void keep(List<List<String>> rows, boolean[] flags) { kept = rows; }
  List<List<String>> rows() { return kept; }
  public static void main(String[] args) { System.exit(1); }
}`,
		"box.cpp": `#include <iostream>
using namespace std;
int count = printf("[1]\n"), link, judge;
struct Box {
  vector<vector<string>> kept;
  Box(int) {}
  tuple<long long, double, bool, string, optional<int>> union_(long long a, double b, bool c, const string &d, optional<int> e) { cout << 2; return {a, b, c, d, e}; }
  void keep(vector<vector<string>> &rows, vector<bool>) { kept = rows; }
  const vector<vector<string>> &rows() const { return kept; }
};
int main() { return 1; }`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := judge(t, task, source(t, name, code), false); got.Verdict != problem.Accepted {
				t.Errorf("got %s: %s", got.Verdict, said(got))
			}
		})
	}
}

func TestEachStarterRunsAndItsFailingCallCanBeTypedBack(t *testing.T) {
	task := openEveryType(t)
	s, err := signature.Parse(everyType)
	if err != nil {
		t.Fatal(err)
	}
	for language, first := range map[string]string{
		"python": "box = Box(-2147483648)", "javascript": "const box = new Box(-2147483648);", "java": "Box box = new Box(-2147483648);", "cpp": "Box box(-2147483648);",
	} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			got := judge(t, task, function.Starter(s, language), false)
			if got.Verdict != problem.WrongAnswer || !strings.Contains(said(got), " returned ") {
				t.Fatalf("got %s, want a wrong result: %s", got.Verdict, said(got))
			}
			if lines := strings.Split(got.Tests[0].Call, "\n"); len(lines) != 2 || lines[0] != first {
				t.Errorf("the calls are %q, want %q and the first method", lines, first)
			}
			if _, err := task.Validate(t.Context(), []byte(got.Tests[0].Call), ""); err != nil {
				t.Errorf("%s is refused as an input: %v", got.Tests[0].Call, err)
			}
		})
	}
}

func TestLargeNumbersAndClassesNamedLikeTheLibrarysAreRight(t *testing.T) {
	task := open(t, "whole() -> long\nreal() -> float", "data/sample/1.in", "whole(); real()", "data/sample/1.ans", "[1152921504606846976, 1e20]")
	for name, code := range map[string]string{
		"a.py":          "def whole(): return 2 ** 60\ndef real(): return 10 ** 20",
		"a.js":          "const whole = () => 2 ** 60, real = () => 1e20;",
		"Solution.java": "class Character {} class Number {} class Solution { long whole() { return 1L << 60; } double real() { return 1e20; } }",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := judge(t, task, source(t, name, code), false); got.Verdict != problem.Accepted {
				t.Errorf("got %s: %s", got.Verdict, said(got))
			}
		})
	}
}

func TestAClassAsStudentsGetItWrongOrSplitIt(t *testing.T) {
	const todo = "class Todo\nlist() -> list[int]\nsize(of: list[int]) -> int"
	task := open(t, todo, "data/sample/1.in", "Todo(); size([1])", "data/sample/1.ans", "[null, 1]")
	for want, code := range map[string]program.Source{
		"returned None":        function.Starter(testenv.Must(signature.Parse(todo)), program.Python),
		"cannot call size":     source(t, "a.py", "class Todo:\n  def __init__(self): self.size = 0\n  def size(self, of): return 1"),
		"rename the variable":  source(t, "a.js", "class Todo { constructor() { this.size = 0; } size() { return 1; } }"),
		"returned 2, expected": source(t, "a.js", "import { two } from './b.js';\nexport default class Todo { size() { return two; } }", "b.js", "export const two = 2;"),
	} {
		if got := judge(t, task, code, false); !strings.Contains(said(got), want) {
			t.Errorf("%s\ngets %s: %s\nwant %q", code.Main().Content, got.Verdict, said(got), want)
		}
	}
}

func TestRightCodeInAnotherShapeIsAcceptedWithNoFalseWarning(t *testing.T) {
	task := open(t, "twice(n: int) -> int", "data/sample/1.in", "twice(4)", "data/sample/1.ans", "8")
	const right, stale = "def twice(n): return 2 * n\n", "def twice(n): return 0\n"
	for name, c := range map[string]struct {
		code program.Source
		says string
	}{
		"typed input":    {code: source(t, "a.py", right+"print(twice(int(input())))")},
		"a read":         {code: source(t, "a.py", right+"import sys\nn = int(sys.stdin.buffer.readline())")},
		"an exit":        {code: source(t, "a.py", right+"exit(1)")},
		"Python's class": {code: source(t, "a.py", "class Solution:\n  def twice(self, n): return 2 * n")},
		"C++'s class":    {code: source(t, "a.cpp", "class Solution {\npublic:\n  int twice(int n) { return 2 * n; }\n};\nint main() {}")},
		"a struct":       {code: source(t, "a.cpp", "struct Solution { int n; };\nint twice(int n) { return Solution{2 * n}.n; }\nint main() { if (twice(1)) return 1; }")},
		"a left-over":    {source(t, "lab - Copy.py", stale, "lab.py", right), "twice was taken from lab.py, but lab - Copy.py"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := judge(t, task, c.code, false); got.Verdict != problem.Accepted || !strings.HasPrefix(said(got), c.says) || c.says == "" && said(got) != "" {
				t.Errorf("got %s: %s\nwant AC: %s", got.Verdict, said(got), c.says)
			}
		})
	}
}

func TestAResultTooLongToKeepIsGivenNoLength(t *testing.T) {
	s := testenv.Must(signature.Parse("f() -> list[int]"))
	run := testenv.Must(function.NewRun(s, []byte("[]"), []byte("[1]"), []byte("["+strings.Repeat("1,", 9999)+"1]"), problem.Comparison{}))
	if cause := run.Transcribe("python").Cause; run.Right() || cause.ID != "function.returned" {
		t.Errorf("got %v", cause)
	}
}

func openSearch(t *testing.T) problem.Problem {
	return open(t, "search(x: int, seq: list[int]) -> int",
		"data/sample/1.in", "[42, [1, 5, 10]]", "data/sample/1.ans", "3", "data/secret/1.in", "[3, [1, 3, 5, 7]]", "data/secret/1.ans", "1",
		"data/secret/2.in", "[1, []]", "data/secret/2.ans", "0",
		"submissions/accepted/count.py", "def search(x, seq): return sum(item < x for item in seq)")
}

func TestAWrongFunctionIsExplainedAsTheSmallestCall(t *testing.T) {
	task := openSearch(t)
	got := judge(t, task, source(t, "a.py", "def search(x, seq): return sum(item <= x for item in seq)"), true)
	if c := got.Counterexample; c == nil || c.Call != "search(1, [1])" || c.Cause != "search(1, [1]) returned 1, expected 0." || c.Input != "[1, [1]]\n" {
		t.Errorf("the counterexample is %+v", c)
	}
}

func TestASolutionThatReliesOnWhatEveryTestKeepsToIsNotChallengedUnfairly(t *testing.T) {
	testenv.Soak(t)
	task := openSearch(t)
	binary, err := runnertest.Shared(t).Grader.CompileSolution(t.Context(),
		source(t, "b.py", "import bisect\ndef search(x, seq): return bisect.bisect_left(seq, x)"), task.Suite().Harness, grade.Foreground)
	if err != nil {
		t.Fatal(err)
	}
	defer binary.Close()
	if found, err := explain.Challenge(t.Context(), binary, task, 1); err != nil || found.Counterexample != nil || found.Coverage.Tried < 30 {
		t.Errorf("a binary search was challenged with %+v, %+v, %v", found.Counterexample, found.Coverage, err)
	}
}

func TestACrashIsShownAtItsLineInTheStudentsFile(t *testing.T) {
	task := openSearch(t)
	for call, files := range map[string][]string{
		"search(1, [])": {"main.py", "from lib.find import first\ndef search(x, seq): return first(x, seq)",
			"lib/find.py", "def first(x, seq):\n    return 0 if x <= seq[0] else sum(i < x for i in seq)"},
		"search(1, {})": {"try.cpp", "int main() {}", "lib/find.cpp",
			"#include <vector>\nint search(int x, std::vector<int> seq) { int n = seq.at(0) * 0;\n for (int i : seq) n += i < x; return n; }"},
	} {
		t.Run(files[0], func(t *testing.T) {
			t.Parallel()
			got := judge(t, task, source(t, files...), true)
			if got.Verdict != problem.RuntimeError || got.Counterexample == nil || got.Counterexample.Call != call {
				t.Fatalf("got %s and %+v: %s", got.Verdict, got.Counterexample, said(got))
			}
			if at := got.Location; at == nil || at.File != files[2] || at.Line != 2 {
				t.Errorf("the line is %+v, want line 2 of %s", at, files[2])
			}
		})
	}
}

func TestCodeThatGivesNoResultIsToldWhy(t *testing.T) {
	task := openSearch(t)
	for _, c := range []struct {
		name, code string
		verdict    problem.Verdict
		says       string
	}{
		{"a.py", "def find(x, seq): return 3", problem.WrongAnswer, "It needs: def search(x: int, seq: list[int]) -> int"},
		{"a.py", "def search(x, seq): print(3)", problem.WrongAnswer, "search(42, [1, 5, 10]) returned None, expected 3"},
		{"a.py", "import os\ndef search(x, seq): print(3, flush=True); os._exit(0)", problem.WrongAnswer, "ended before search(42, [1, 5, 10]) returned"},
		{"a.py", "def search(x, seq): return {3}", problem.WrongAnswer, "returned {3}, expected 3"},
		{"a.py", "def search(x, seq): return '3'", problem.WrongAnswer, `returned "3", expected 3`},
		{"a.js", "function search(x, seq) {}", problem.WrongAnswer, "returned undefined, expected 3"},
		{"Main.java", "public class Main { static int search(int x, int[] seq) { return 3; } }", problem.WrongAnswer, "a class Solution with the method: public int search(int x, List<Integer> seq)"},
		{"a.cpp", "int search(int x) { return 3; }", problem.CompileError, "int search(int x, std::vector<int> seq)"},
		{"a.c", "int search(int x) { return 3; }", problem.CompileError, "cannot be solved in"},
	} {
		if got := judge(t, task, source(t, c.name, c.code), false); got.Verdict != c.verdict || !strings.Contains(said(got), c.says) {
			t.Errorf("%s\ngets %s: %s\nwant %s: %s", c.code, got.Verdict, said(got), c.verdict, c.says)
		}
	}
}

func TestAFunctionThatWorksInPlaceIsJudgedByItsList(t *testing.T) {
	const rotate = "rotate(k: int, a: list[int]) -> None"
	task := open(t, rotate, "data/sample/1.in", "rotate(1, [1, 2, 3])", "data/sample/1.ans", "[2, 3, 1]")
	const right, unchanged = "", "left the list a unchanged, expected"
	for name, c := range map[string]struct {
		code program.Source
		says string
	}{
		"Python":          {source(t, "a.py", "def rotate(k, a): a[:] = a[k:] + a[:k]"), right},
		"JavaScript":      {source(t, "a.js", "function rotate(k, a) { return a.push(...a.splice(0, k)); }"), right},
		"Java":            {source(t, "Solution.java", "class Solution { void rotate(int k, int[] a) { int t = a[0]; a[0] = a[1]; a[1] = a[2]; a[2] = t; } }"), right},
		"C++":             {source(t, "a.cpp", "void rotate(int, std::vector<int> &a) { a = {a[1], a[2], a[0]}; }"), right},
		"the C++ starter": {function.Starter(testenv.Must(signature.Parse(rotate)), "cpp"), unchanged},
		"a returned copy": {source(t, "a.py", "def rotate(k, a): return a[k:] + a[:k]"), unchanged},
		"the other way":   {source(t, "a.py", "def rotate(k, a): a[:] = a[-k:] + a[:-k]"), "rotate(1, [1, 2, 3]) changed a to [3, 1, 2], expected [2, 3, 1]."},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := judge(t, task, c.code, false); (got.Verdict == problem.Accepted) != (c.says == right) || !strings.Contains(said(got), c.says) {
				t.Errorf("got %s: %s\nwant %q", got.Verdict, said(got), c.says)
			}
		})
	}
}

func TestTheLibrarysFunctionDoesNotStandInForAMissingOne(t *testing.T) {
	task := open(t, "max(a: int, b: int) -> int\ndiv(a: int, b: int) -> int", "data/sample/1.in", "max(1, 2); div(7, 2)", "data/sample/1.ans", "[2, 3]")
	const start = "#include <iostream>\nusing namespace std;\nint div_(int a, int b) { return a / b; }\n"
	for code, want := range map[string]problem.Verdict{
		"int maxx(int a, int b) { return 0; }":                               problem.CompileError,
		"int max(int a, int b) /* (the larger) */ { return a > b ? a : b; }": problem.Accepted,
	} {
		if got := judge(t, task, source(t, "a.cpp", start+code), false); got.Verdict != want {
			t.Errorf("%s\ngets %s, want %s: %s", code, got.Verdict, want, said(got))
		}
	}
}

func TestDriversWorkInASharedProcess(t *testing.T) {
	testenv.Slow(t)
	task := open(t, "twice(n: int) -> int", "data/secret/1.in", "[1]\n", "data/secret/1.ans", "2\n")
	for name, text := range map[string]string{
		"solution.py":   "calls = []\ndef twice(n):\n    print('noise'); calls.append(n); return n + sum(calls)",
		"solution.js":   "let sum = 0;\nfunction twice(n) { console.log('noise'); process.stdout.write('more'); return n + (sum += n); }",
		"Solution.java": `class Solution { static int sum; int twice(int n) { System.out.println("noise"); return n + (sum += n); } }`,
	} {
		s := source(t, name, text)
		compiled, err := runnertest.Shared(t, s.Language).Grader.CompileSolution(t.Context(), s, task.Suite().Harness, grade.Foreground)
		if err != nil {
			t.Fatal(err)
		}
		sharing, shared := &grade.Sharing{}, 0
		for n := 0; n < 8 || n < 80 && shared < 2; n++ {
			// On a busy host, runs may take so long that a Sharing gives up.
			if n%8 == 0 {
				sharing.Close()
			}
			c := task.Suite().FreshCase(fmt.Appendf(nil, "[%d]\n", n), fmt.Appendln(nil, 2*n))
			got, err := compiled.Try(sharing.Allow(t.Context()), task, c, task.Suite().Limits)
			if err != nil || got.Verdict != problem.Accepted {
				t.Errorf("%s: call %d gets %s, with the output %q and the error %v", name, n+1, got.Verdict, got.Stdout, err)
			}
			if got.Shared {
				shared++
			}
		}
		sharing.Close()
		if compiled.Close(); shared < 2 {
			t.Errorf("%s: only %d of its runs were shared", name, shared)
		}
	}
}
