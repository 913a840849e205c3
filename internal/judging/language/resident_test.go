package language

import (
	"os"
	"strings"
	"testing"
	"time"

	"judge/internal/base/testenv"
	"judge/internal/value/program"
	"judge/sandbox"
)

func TestTheResidentCompilerAgreesWithTheOrdinaryOneAndKeepsNothing(t *testing.T) {
	testenv.Slow(t)
	const main = " public static void main(String[] a) { "
	checkResident(t, "java",
		"package 가.b; class Helper { static class 안 {} } public class 풀이 {"+main+`new java.util.ArrayList().add("é" + a); } }`,
		"package 가.b;\nclass Main {"+main+"new Helper(); Resident.main(a); } }",
		"class Main {"+main+"} }")
}

func TestTheResidentCompilerOfKotlinAgreesAndKeepsNothing(t *testing.T) {
	testenv.Soak(t)
	checkResident(t, "kotlin",
		`package b; data class Helper(val 안: Int); fun main() = println(listOf(Helper(1)).map { "é$it" })`,
		"package b\nfun main() { Helper(1); Resident.main(null) }",
		"fun main() {}")
}

// checkResident compiles a source, then one that refers to it, and after the resident compiler has died, a third.
func checkResident(t *testing.T, id, first, referring, third string) {
	box, err := sandbox.Open(sandbox.Config{})
	if err != nil {
		testenv.Missing(t, err.Error())
	}
	defer box.Close()
	table, err := NewTable(box, Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer table.Close()
	toolchain, err := table.Toolchain(t.Context(), id)
	if err != nil {
		testenv.Missing(t, err.Error())
	}
	awaitWarmth := func() {
		for deadline := time.Now().Add(3 * time.Minute); !toolchain.resident.warm.Load(); time.Sleep(50 * time.Millisecond) {
			if toolchain.resident.compile(t.Context(), cleanSource{}, t.TempDir()); time.Now().After(deadline) {
				t.Fatal("the resident compiler never becomes warm")
			}
		}
	}
	compare := func(source string) {
		t.Helper()
		given := program.SingleFile("", id, []byte(source))
		got, gotErr := toolchain.Compile(t.Context(), given)
		want, wantErr := toolchain.compile(t.Context(), given, nil, false)
		switch {
		case gotErr != nil:
			t.Errorf("%.80s: the resident compiler failed: %v", source, gotErr)
		case wantErr != nil:
			t.Errorf("%.80s: the ordinary compiler failed: %v", source, wantErr)
		case got.Output != want.Output:
			t.Errorf("%.80s gives the messages:\n%.600s\nand with the ordinary compiler:\n%.600s", source, got.Output, want.Output)
		case (got.Program == nil) != (want.Program == nil):
			t.Errorf("%.80s compiles: %v, and with the ordinary compiler: %v", source, got.Program != nil, want.Program != nil)
		case classesOf(got) != classesOf(want):
			t.Errorf("%.80s gives other classes than with the ordinary compiler", source)
		}
	}
	awaitWarmth()
	compare(first)
	compare(referring)
	if c := <-toolchain.resident.idle; c.compiles != 2 {
		t.Errorf("the resident compiled %d of the two sources", c.compiles)
	} else {
		c.end()
		toolchain.resident.idle <- c
	}
	compare(third)
	awaitWarmth()
}

func classesOf(build Build) string {
	if build.Program == nil {
		return ""
	}
	var all strings.Builder
	listing, _ := list(build.Program.dir)
	for line := range strings.Lines(listing) {
		name := strings.Fields(line)[0]
		content, _ := os.ReadFile(build.Program.dir + "/" + name)
		all.WriteString(name + string(content))
	}
	return all.String()
}
