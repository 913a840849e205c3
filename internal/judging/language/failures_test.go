package language_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"judge/internal/base/testenv"
	"judge/internal/judging/language"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/value/program"
)

const rightC = "#include <stdio.h>\nint main(void) { puts(\"42\"); } // trouble"

func compileIn(t *testing.T, table *language.Table, id, source string) (language.Build, error) {
	t.Helper()
	toolchain, err := table.Toolchain(t.Context(), id)
	if err != nil {
		t.Fatal(err)
	}
	return toolchain.Compile(t.Context(), program.SingleFile("", "", []byte(source)))
}

// Each compiler here passes its self-test, and has its accident only with the student's source.
func TestACompilersAccidentIsNoCompileError(t *testing.T) {
	runnertest.Shared(t, "c")
	const throughWrapper = `printf '#!/bin/sh\nkill -%s $$\n' > wrapper; chmod +x wrapper; "$CC" -wrapper ./wrapper "$SOURCE"; exit`
	for name, accident := range map[string]string{
		"killed":                 "kill -KILL $$",
		"its child is killed":    `sh -c 'kill -KILL $$'; exit`,
		"cc1 is killed":          fmt.Sprintf(throughWrapper, "KILL"),
		"cc1 crashes":            fmt.Sprintf(throughWrapper, "SEGV"),
		"a part is missing":      "/no/such/linker; exit",
		"silent":                 "exit 1",
		"no program is made":     "exit 0",
		"the disk fails":         `echo "main.c:1:10: fatal error: /usr/include/stdio.h: Input/output error" >&2; exit 1`,
		"killed after a warning": `echo "$SOURCE:1:1: warning: unused" >&2; ` + fmt.Sprintf(throughWrapper, "KILL"),
		"the JVM crashes":        `echo "# A fatal error has been detected by the Java Runtime Environment:"; exit 1`,
		"Go's compiler panics":   `printf 'panic: runtime error\n\ngoroutine 1 [running]:\n' >&2; exit 2`,
	} {
		script := "if grep -q trouble \"$SOURCE\"; then " + accident + "; fi; \"$CC\" -o out/main \"$SOURCE\""
		if build, err := compileIn(t, tableWith(t, fmt.Sprintf("- {id: c, compile: %q}", script), t.TempDir()), "c", rightC); err == nil {
			t.Errorf("%s: the student is told %q %v", name, build.Output, build.Notices)
		}
	}
}

// standIn is a built-in row whose compiler is gcc, after a shell command of the test's. more is further keys.
func standIn(t *testing.T, id, command, more string) *language.Table {
	t.Helper()
	runnertest.Shared(t, "c")
	const row = `- {id: %s, tools: [{variable: CC, programs: [gcc], parts: ['*-linux-gnu']}], version: echo, source: main.c, dialect: "",
  run: [/program/main], self_test: %q, compile: %q, %s}`
	const selfTest = `int puts(const char *); int main(void) { puts("42"); }`
	return tableWith(t, fmt.Sprintf(row, id, selfTest, command+`; "$CC" -o out/main "$SOURCE"`, more), t.TempDir())
}

func TestAnExitCodeMeansWhatItsCompilerMeansByIt(t *testing.T) {
	for _, c := range []struct {
		id       string
		code     int
		accident bool
	}{{"c", 4, true}, {"cpp", 4, true}, {"java", 3, true}, {"java", 4, true}, {"kotlin", 2, true}, {"rust", 101, true}, {"go", 2, false}, {"java", 1, false}} {
		table := standIn(t, c.id, fmt.Sprintf(`if grep -q trouble "$SOURCE"; then echo sorry >&2; exit %d; fi`, c.code), "")
		if _, err := compileIn(t, table, c.id, rightC); (err != nil) != c.accident {
			t.Errorf("%s, exit code %d: the judge's failure is %v", c.id, c.code, err)
		}
	}
}

func TestOnlyTheCompilersOwnWordsSetItsCacheAside(t *testing.T) {
	const cache = `cache: {first: true, build: touch out/a, unusable: /cache/,
  compile: 'if grep -q trouble "$SOURCE"; then echo cannot read /cache/a >&2; exit 1; fi; "$CC" -o out/main "$SOURCE"'}`
	table := standIn(t, "c", "echo the slow way >&2", cache)
	for source, slow := range map[string]bool{rightC: true, `#include "example.com/cache/lru"`: false} {
		if build, err := compileIn(t, table, "c", source); err != nil {
			t.Errorf("compiling %s: %v", source, err)
		} else if strings.Contains(build.Output, "the slow way") != slow {
			t.Errorf("%s gives %q; it was to be compiled the slow way: %v", source, build.Output, slow)
		}
	}
}

func TestAPassedSelfTestServesTheNextErrorsInSources(t *testing.T) {
	flags := t.TempDir()
	if err := os.Chmod(flags, 0o755); err != nil {
		t.Fatal(err)
	}
	runnertest.Shared(t, "c")
	// Only the self-test reads numbers, so a failure shows that it was compiled.
	script := fmt.Sprintf(`test -e %s/broken && grep -q scanf "$SOURCE" && exit 1; "$CC" -o out/main "$SOURCE"`, flags)
	rows := fmt.Sprintf("- {id: c, compile: %q, tools: [{variable: CC, programs: [gcc], parts: ['*-linux-gnu'], expose: [%s]}]}", script, flags)
	table := tableWith(t, rows, t.TempDir())
	for range 2 {
		if _, err := compileIn(t, table, "c", rightC+"\n}"); err != nil {
			t.Fatal(err)
		}
		write(t, flags+"/broken", "")
	}
	if build, err := compileIn(t, table, "c", ""); err == nil {
		t.Errorf("a failure outside the source was not looked into: %q", build.Output)
	}
}

func TestAToolchainThatBreaksLaterBlamesNoSource(t *testing.T) {
	runnertest.Shared(t, "c")
	headers := t.TempDir()
	header := write(t, headers+"/stdio.h", "#include_next <stdio.h>\n")
	if err := os.Chmod(headers, 0o755); err != nil {
		t.Fatal(err)
	}
	rows := fmt.Sprintf("- {id: c, flags: -I%s, tools: [{variable: CC, programs: [gcc], parts: ['*-linux-gnu'], expose: [%[1]s]}]}", headers)
	table := tableWith(t, rows, t.TempDir())
	if got := run(t, table, "c", rightC); got != "42\n" {
		t.Fatalf("before the damage: %s", got)
	}
	write(t, header, "half of a header")
	if build, err := compileIn(t, table, "c", rightC); err == nil {
		t.Errorf("the student is told %q", build.Output)
	}
}

func TestEachLanguageCompilesWithItsCacheOff(t *testing.T) {
	testenv.Slow(t)
	for _, c := range []struct {
		id, right string
		soak      bool
	}{
		{"cpp", "#include <bits/stdc++.h>\nint main() { std::cout << 42; }", false},
		{"java", "public class Main { public static void main(String[] a) { System.out.print(42); } }", false},
		{"go", "package main\nimport (_ \"encoding/csv\"; \"fmt\")\nfunc main() { fmt.Print(42) }", true},
		{"kotlin", "fun main() = print(42)", true},
	} {
		t.Run(c.id, func(t *testing.T) {
			if c.soak {
				testenv.Soak(t)
			}
			t.Parallel()
			runnertest.Shared(t, c.id)
			table := tableWith(t, fmt.Sprintf("- {id: %s, cache: {build: exit 1}}", c.id), t.TempDir())
			if got := run(t, table, c.id, c.right); got != "42" {
				t.Errorf("a right program gives %q", got)
			}
			if build, err := compileIn(t, table, c.id, c.right+"}"); err != nil {
				t.Errorf("a stray brace is taken for the judge's failure: %v", err)
			} else if build.Program != nil {
				t.Error("a source with a stray brace compiles")
			}
		})
	}
}

// A toolchain that fails its self-test gives way to the next one found, so the other tests would pass without it.
func TestTheToolchainsUnderTestAreTheOnesInUse(t *testing.T) {
	prefix := os.Getenv("JUDGE_TOOLCHAINS")
	if prefix == "" {
		t.Skip("needs JUDGE_TOOLCHAINS, a folder whose bin comes first on PATH")
	}
	for _, id := range []string{"c", "cpp", "java", "python", "javascript"} {
		toolchain, err := runnertest.Shared(t).Languages.Toolchain(t.Context(), id)
		if err != nil {
			t.Fatal(err)
		}
		if t.Log(toolchain.Identity()); !strings.HasPrefix(toolchain.Tool(), prefix) {
			t.Errorf("%s uses %s, so the one under %s is missing or fails its self-test", id, toolchain.Tool(), prefix)
		}
	}
}
