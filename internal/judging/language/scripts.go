package language

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"judge/internal/value/program"
	"judge/sandbox"
)

const scriptID = program.ScriptLanguage

// scriptRecipe is for a problem's program that brings its own build and run scripts. No student can choose it.
var scriptRecipe = recipe{
	ID: scriptID, Name: "Build and run scripts", TimeFactor: 1, CompileSeconds: 60, CompileMemoryMiB: 2048,
	Compile: `cp -R /source/. out/ && cd out && chmod -R u+rwx . && { [ ! -f build ] || ./build; } &&
		{ [ -f run ] || { echo "There is no file named run." >&2; exit 1; }; } &&
		echo 'cd /program && exec ./run "$@"' > .start`,
	// The program is started through a file, because Run cannot hold a shell's "$@".
	Run: []string{"/bin/sh", "/program/.start"},
}

// scriptToolchain makes the toolchain for build and run scripts. It has the tools that the package format promises
// them, cc, c++ and python3, as far as those work on this machine.
func (t *Table) scriptToolchain() *Toolchain {
	scripts := &Toolchain{recipe: scriptRecipe, box: t.box, tools: baseEnvironment(), mounts: mountsOf(withLinkTargets(systemPaths))}
	var folders []string
	for _, id := range []string{"python", "cpp", "c", "java"} {
		if found, err := t.Toolchain(t.ctx, id); err == nil {
			scripts.mounts = append(scripts.mounts, found.mounts...)
			folders = append(folders, filepath.Dir(found.Tool()))
		}
	}
	scripts.tools["PATH"] = strings.Join(append(folders, scripts.tools["PATH"]), ":")
	return scripts
}

func mountsOf(paths []string) []sandbox.Mount {
	var mounts []sandbox.Mount
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		mounts = append(mounts, sandbox.Mount{Path: path})
	}
	return mounts
}

// Utility finds a program of the host that is no compiler, and gives the command that runs it in the sandbox.
func Utility(ctx context.Context, name string, args ...string) (command sandbox.Command, found bool) {
	t := tool{Programs: []string{name}, Parts: []string{"share/" + name}}
	for program := range t.installations(ctx) {
		return sandbox.Command{
			Args: append([]string{program}, args...), Env: baseEnvironment().environment(),
			Mounts: mountsOf(append(withLinkTargets(systemPaths), t.hostPaths(program)...)),
			Limits: sandbox.Limits{
				CPU: 10 * time.Second, Wall: time.Minute, MemoryBytes: 512 << 20, OutputBytes: 8 << 20, ScratchBytes: runScratchBytes, Tasks: compileTasks,
			},
		}, true
	}
	return command, false
}
