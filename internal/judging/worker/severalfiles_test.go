package worker_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"judge/internal/base/message"
	"judge/internal/base/testenv"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

var wrongInPython = sourceOf("python", `-- sum.py --
from lib.adding import add
print(add(*map(int, input().split())))
-- lib/adding.py --
def add(a, b):
    return -1 if a > 5 else a + b
`)

var wrongInJava = sourceOf("java", `-- Sum.java --
public class Sum {
    public static void main(String[] args) throws Exception {
        String[] words = new String(System.in.readAllBytes()).trim().split(" ");
        System.out.println(Adder.add(Integer.parseInt(words[0]), Integer.parseInt(words[1])));
    }
}
-- Adder.java --
public class Adder {
    static int add(int a, int b) { return a > 5 ? -1 : a + b; }
    public static void main(String[] args) { throw new Error("started from the wrong file"); }
}
`)

func TestASourceOfSeveralFilesIsGradedAndExplained(t *testing.T) {
	t.Parallel()
	for place, work := range map[string]func(*site, ...string) func(){"local": (*site).workLocally, "remote": (*site).workRemotely} {
		t.Run(place, func(t *testing.T) {
			t.Parallel()
			shared := newSite(t)
			work(shared, "c", "python", "java")
			for _, source := range []program.Source{wrong, wrongInPython, wrongInJava} {
				t.Run(source.Language, func(t *testing.T) {
					if source.Language == "java" {
						testenv.Soak(t) // Each of its many runs starts a JVM.
					}
					runnertest.Shared(t, source.Language)
					s := *shared
					s.t = t
					s.checkExplained(source)
				})
			}
		})
	}
}

// checkExplained takes a program whose last file answers -1 when the first number is above 5.
func (s *site) checkExplained(source program.Source) {
	graded := s.finish(job.Grade, source, job.Details{}).Report
	if failed, _ := graded.FirstFailure(); failed.Name != "large" {
		s.t.Fatalf("got %s on the test %q, want a failure on the test large only\n%s", graded.Verdict, failed.Name, graded.CompileOutput)
	}
	found := s.finish(job.Explain, source, job.Details{FailedTest: 2, Verdict: graded.Verdict}).Explanation.Counterexample
	if found == nil {
		s.t.Fatal("the explanation has no counterexample")
	}
	if got := found.Evidence.Got.Text; got != "-1\n" {
		s.t.Errorf("on the counterexample the program printed %q, want the -1 of its last file", got)
	}
	var a, b int
	if _, err := fmt.Sscan(found.Input, &a, &b); err != nil {
		s.t.Fatalf("the counterexample is %q: %v", found.Input, err)
	}
	if got, want := found.Evidence.Expected.Text, fmt.Sprintln(a+b); got != want {
		s.t.Errorf("the reference, which has several files too, answered %q, want %q", got, want)
	}
}

func with(source program.Source, path, content string) program.Source {
	source.Files = append(slices.Clone(source.Files), program.File{Path: path, Content: []byte(content)})
	return source
}

func TestTheNamesOfFurtherFilesAreOnlyNames(t *testing.T) {
	for _, c := range []struct {
		name    string
		source  program.Source
		verdict problem.Verdict
		notice  string
	}{
		{"a path out of the folder", with(right, "../escaped.c", ""), problem.CompileError, "source.bad-path"},
		{"a path twice", with(right, "lib/add.h", ""), problem.CompileError, "source.path-taken"},
		{"a folder named as the first file", with(right, right.Main().Path+"/x.h", ""), problem.CompileError, "source.path-taken"},
		{"a file named as a pasted one is compiled", with(right.WithMainPath(""), "main.c", "not C"), problem.Accepted, "notice.file-left-out"},
		{"names like an option and a command", with(with(right, "-E.c", ""), "a b; exit 1 $(x).c", ""), problem.Accepted, ""},
		{"no file at all", program.Source{Language: "c"}, problem.CompileError, "source.empty"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newSite(t)
			s.workLocally("c")
			graded := s.finish(job.Grade, c.source, job.Details{}).Report
			if graded.Verdict != c.verdict {
				t.Errorf("got %s, want %s\n%s", graded.Verdict, c.verdict, graded.CompileOutput)
			}
			if first := append(graded.Notices, message.Message{})[0]; first.ID != c.notice {
				t.Errorf("the first notice is %q, want %q", first.ID, c.notice)
			}
		})
	}
}

func TestACompileErrorNamesTheFileThatHasIt(t *testing.T) {
	s := newSite(t)
	s.workLocally("c")
	graded := s.finish(job.Grade, with(right, "lib/broken.c", "\nint x = ;"), job.Details{}).Report
	if !strings.HasPrefix(graded.CompileOutput, "lib/broken.c:2:") {
		t.Errorf("got %s, with the messages %q", graded.Verdict, graded.CompileOutput)
	}
}
