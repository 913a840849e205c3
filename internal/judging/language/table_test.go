package language_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"judge/internal/base/message"
	"judge/internal/judging/language"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/value/program"
)

func TestMain(m *testing.M) { runnertest.Main(m) }

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

func tableWith(t *testing.T, rows, cacheDir string) *language.Table {
	t.Helper()
	config := language.Config{File: write(t, t.TempDir()+"/languages.yaml", rows), CacheDir: cacheDir, OneShot: true}
	table, err := language.NewTable(runnertest.Shared(t).Sandbox, config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(table.Close)
	return table
}

// run compiles and runs a source, and gives all that the compiler, the judge and the program said.
func run(t *testing.T, table *language.Table, id, source string) string {
	t.Helper()
	toolchain, err := table.Toolchain(t.Context(), id)
	if err != nil {
		t.Fatal(err)
	}
	build, err := toolchain.Compile(t.Context(), program.SingleFile("", "", []byte(source)))
	if err != nil {
		t.Fatal(err)
	}
	said := build.Output + strings.Join(message.English.Texts(build.Notices), " ")
	if build.Program == nil {
		return said
	}
	defer build.Program.Remove()
	result, err := runnertest.Shared(t).Sandbox.Run(t.Context(), build.Program.Command(language.Limits{CPU: time.Minute, Wall: time.Minute, MemoryBytes: 1 << 28, OutputBytes: 1 << 20}))
	if err != nil {
		t.Fatal(err)
	}
	return said + string(result.Stdout)
}

const shellRow = `
- id: shell
  name: Shell
  extensions: [SH]
  tools: [{variable: SHELL, programs: [%s], real: '"$FOUND" --where'}]
  version: echo 1
  source: main.sh
  run: [$SHELL, /program/main.sh]
  self_test: read a b; echo $((a + b))
`

func TestToolchainBehindAShimIsFoundAndTheHomeFolderIsNot(t *testing.T) {
	runnertest.Shared(t)
	home := t.TempDir()
	installed := write(t, home+"/.manager/versions/1/bin/own-shell", "#!/bin/sh\nexec /bin/sh \"$@\"\n")
	write(t, home+"/.manager/versions/1/lib/part", "library ")
	write(t, home+"/.manager/versions/1/credentials", "secret ")
	write(t, home+"/notes", "secret ")
	write(t, home+"/broken/own-shell", "#!/bin/sh\nexit 127\n")
	write(t, home+"/.manager/shims/own-shell", "#!/bin/sh\necho "+installed+"\n")
	t.Setenv("HOME", home)
	t.Setenv("PATH", home+"/broken:"+home+"/.manager/shims:"+os.Getenv("PATH"))

	table := tableWith(t, fmt.Sprintf(shellRow, "own-shell"), t.TempDir())
	if got := run(t, table, "shell", fmt.Sprintf("cd %s; cat .manager/versions/1/lib/part .manager/versions/1/credentials notes", home)); got != "library " {
		t.Errorf("the program read %q", got)
	}
	if chosen, err := table.Languages().Choose("", "과제 1.Sh"); err != nil {
		t.Errorf("no language was chosen by the file's extension: %v", err)
	} else if chosen.State != program.Ready {
		t.Errorf("the chosen language is not ready: %+v", chosen)
	}
}

func TestLanguageThatFailsItsSelfTestIsNotOffered(t *testing.T) {
	runnertest.Shared(t, "c")
	table := tableWith(t, "[{id: c, flags: --no-such-flag}, {id: java, disabled: true}]"+"\n", t.TempDir())
	_, err := table.Toolchain(t.Context(), "c")
	switch offered := strings.Join(table.Languages().Offered().IDs(), " ") + " "; {
	case err == nil || !strings.Contains(err.Error(), "no-such-flag"):
		t.Errorf("the error does not name the flag that the compiler refuses: %v", err)
	case strings.HasPrefix(offered, "c "):
		t.Errorf("C is offered though its self-test fails: %s", offered)
	case strings.Contains(offered, "java "):
		t.Errorf("Java is offered though the operator's file rules it out: %s", offered)
	}
}

func TestBadLanguageFileNamesItsFault(t *testing.T) {
	for rows, want := range map[string]string{
		"- {id: c, flag: -O3}": "field flag not found", "- {id: zig}": "needs name", "- {id: c, time_factor: 0}": "time_factor", "- {id: c, exception: '('}": "regexp",
	} {
		if _, err := language.Listed(write(t, t.TempDir()+"/l.yaml", rows)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", rows, err)
		}
	}
}

func TestCompilerLimitsAreNamed(t *testing.T) {
	runnertest.Shared(t, "c")
	table := tableWith(t, "- {id: c, compile_seconds: 1, compile: 'case $(cat \"$SOURCE\") in *slow*) timeout 20 sh -c \"while :; do :; done\";; esac; \"$CC\" -o out/main \"$SOURCE\"'}", t.TempDir())
	if got := run(t, table, "c", "int slow;"); !strings.Contains(got, "limit of 1 s") {
		t.Errorf("a slow compiler: %.300s", got)
	}
	// This expands to ten million tokens, which need some hundreds of megabytes.
	bomb := "#define A(x) x x x x x x x x x x\nint a[] = {A(A(A(A(A(A(A(+1)))))))};"
	if got := run(t, tableWith(t, "- {id: c, compile_memory_mib: 96}", t.TempDir()), "c", bomb); !strings.Contains(got, "limit of 96 MiB") {
		t.Errorf("a hungry compiler: %.300s", got)
	}
}

func TestCompilerReadsOnlyItsToolchain(t *testing.T) {
	runnertest.Shared(t, "c")
	secret := write(t, t.TempDir()+"/answer.h", `"the answer"`)
	exposing := fmt.Sprintf("- {id: c, tools: [{variable: CC, programs: [gcc], expose: [%s]}]}", secret)
	for _, source := range []string{
		fmt.Sprintf("#include <stdio.h>\nint main(void) { puts(\n#include %q\n); }", secret),
		fmt.Sprintf(`#include <stdio.h>`+"\n"+`__asm__(".data\nloot: .incbin \"%s\"\n.byte 0\n.text"); extern char loot[]; int main(void) { puts(loot); }`, secret),
	} {
		if got := run(t, runnertest.Shared(t).Languages, "c", source); strings.Contains(got, "the answer") {
			t.Errorf("the compiler read the file: %s", got)
		}
		if got := run(t, tableWith(t, exposing, t.TempDir()), "c", source); !strings.Contains(got, "the answer") {
			t.Errorf("it cannot even when the file is exposed, so the test proves nothing: %s", got)
		}
	}
}

func TestDamagedCacheFallsBack(t *testing.T) {
	runnertest.Shared(t, "c")
	const rows = `- {id: c, cache: {build: 'echo -DCACHED > out/flags', compile: '"$CC" $(cat /cache/flags) -o out/main "$SOURCE"'}}`
	const source = "#include <stdio.h>\nint main(void) {\n#ifdef CACHED\nprintf(\"cached \");\n#endif\nprintf(\"ran\"); }"
	cacheDir := t.TempDir()
	toolchain, err := tableWith(t, rows, cacheDir).Toolchain(t.Context(), "c")
	files, _ := filepath.Glob(cacheDir + "/c-*/flags")
	if err != nil {
		t.Fatalf("listing the cache: %v", err)
	} else if len(files) != 1 {
		t.Fatalf("the cache holds %v, want one file", files)
	}
	write(t, files[0], "--damaged")
	if build, err := toolchain.Compile(t.Context(), program.SingleFile("", "", []byte(source))); err != nil {
		t.Errorf("with a damaged cache the judge fails: %v", err)
	} else if build.Program == nil {
		t.Errorf("with a damaged cache a right source does not compile: %+v", build)
	}
	if got := run(t, tableWith(t, rows, cacheDir), "c", source); got != "cached ran" {
		t.Errorf("after a restart: %q", got)
	}
}
