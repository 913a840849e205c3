package language

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"judge/internal/base/message"
	"judge/sandbox"
)

// Where a compiler and a program find things inside the sandbox.
const (
	sourceDir  = "/source"
	programDir = "/program"
	cacheDir   = "/cache"
	outputDir  = "out"
)

const (
	compileScratchBytes = 256 << 20
	compileTasks        = 256
	compileOutputBytes  = 1 << 20
)

// Toolchain is a language whose tools have been found.
type Toolchain struct {
	recipe  recipe
	box     *sandbox.Sandbox
	mounts  []sandbox.Mount
	tools   variables
	version string
	// fingerprint changes when the recipe or a tool does.
	fingerprint string
	cache       atomic.Pointer[cache]
	passed      atomic.Pointer[passedSelfTest]
	// resident is nil unless the recipe has one and the process is long-lived.
	resident *resident
	// second makes the second build. It is nil unless the recipe has one.
	second *Toolchain
	// series builds and keeps the runner of a series. It is nil unless the recipe has one.
	series *Toolchain
	// templateHook gives the folder that makes Python a template. It is nil unless the recipe forks.
	templateHook func() (string, error)
}

// variables are what a recipe's commands can refer to.
type variables map[string]string

func (v variables) expand(text string) string {
	return os.Expand(text, func(name string) string { return v[name] })
}

// with adds variables whose values may refer to those already there.
func (v variables) with(more map[string]string) variables {
	all := maps.Clone(v)
	for name, value := range more {
		all[name] = v.expand(value)
	}
	return all
}

func (v variables) environment() []string {
	var list []string
	for _, name := range slices.Sorted(maps.Keys(v)) {
		list = append(list, name+"="+v[name])
	}
	return list
}

func baseEnvironment() variables {
	return variables{"PATH": "/usr/bin:/bin", "HOME": sandbox.Scratch, "LANG": "C.UTF-8"}
}

// newToolchain takes the real path of each of the recipe's tools.
func newToolchain(r recipe, box *sandbox.Sandbox, programs []string) (*Toolchain, error) {
	t := &Toolchain{recipe: r, box: box, tools: baseEnvironment()}
	identity := sha256.New()
	if err := json.NewEncoder(identity).Encode(r); err != nil {
		return nil, err
	}
	paths := withLinkTargets(systemPaths)
	for i, program := range programs {
		info, err := os.Stat(program)
		if err != nil {
			return nil, err
		}
		fmt.Fprintln(identity, program, info.Size(), info.ModTime().UnixNano())
		variable := r.Tools[i].Variable
		t.tools[variable], t.tools[variable+"_HOME"] = program, homeOf(program)
		t.tools["PATH"] = filepath.Dir(program) + ":" + t.tools["PATH"]
		paths = append(paths, r.Tools[i].hostPaths(program)...)
	}
	t.mounts = mountsOf(paths)
	t.fingerprint = hex.EncodeToString(identity.Sum(nil)[:8])
	if r.Forks {
		t.templateHook = sync.OnceValues(t.writeTemplateHook)
	}
	var secondErr, seriesErr error
	if r.SecondBuild.exists() {
		t.second, secondErr = newToolchain(r.forSecondBuild(), box, programs)
	}
	if r.Series.Runner != "" {
		t.series, seriesErr = newToolchain(r.forSeries(), box, programs)
	}
	return t, errors.Join(secondErr, seriesErr)
}

// ID is the language's id.
func (t *Toolchain) ID() string {
	if f := t.recipe.Framework; f != nil {
		return f.Language
	}
	return t.recipe.ID
}

// Tool is the path of the language's compiler or interpreter.
func (t *Toolchain) Tool() string { return t.tools[t.recipe.Tools[0].Variable] }

// TimeFactor multiplies a problem's time limit.
func (t *Toolchain) TimeFactor() float64 { return t.recipe.TimeFactor }

// Faster is the id of a language that runs the same source more quickly, or "".
func (t *Toolchain) Faster() string { return t.recipe.Advice.Faster }

// FlushIdiom is the code that flushes standard output, or "".
func (t *Toolchain) FlushIdiom() string { return t.recipe.Advice.Flush }

// Identity is equal for two toolchains only if their results are comparable.
func (t *Toolchain) Identity() string { return t.version + " (" + t.fingerprint + ")" }

// CompileMemoryBytes is the most that Compile may use.
func (t *Toolchain) CompileMemoryBytes() int64 { return int64(t.recipe.CompileMemoryMiB) << 20 }

// script makes a sandbox command of one of the recipe's shell scripts, under the compiler's limits. A user's text
// reaches the script only as the value of a variable or an argument.
func (t *Toolchain) script(text, sourceName string) sandbox.Command {
	environment := t.tools.with(t.recipe.Variables)
	environment["FLAGS"], environment["SOURCE"] = t.recipe.Flags, sourceDir+"/"+sourceName
	cpu := time.Duration(t.recipe.CompileSeconds) * time.Second
	return sandbox.Command{
		Args:   []string{"/bin/sh", "-c", "mkdir " + outputDir + " || exit\n" + text, "sh"},
		Env:    environment.environment(),
		Mounts: slices.Clone(t.mounts),
		Limits: sandbox.Limits{
			CPU: cpu, Wall: 3 * cpu, MemoryBytes: t.CompileMemoryBytes(),
			OutputBytes: compileOutputBytes, ScratchBytes: compileScratchBytes, Tasks: compileTasks,
		},
	}
}

func (t *Toolchain) askVersion(ctx context.Context) (string, error) {
	result, err := t.box.Run(ctx, t.script(t.recipe.Version, ""))
	if err != nil {
		return "", err
	}
	if !result.Succeeded() {
		return "", fmt.Errorf("it cannot tell its version: %s", describeFailure(result))
	}
	line, _, _ := strings.Cut(strings.TrimSpace(string(result.Stdout)), "\n")
	return cmp.Or(strings.Trim(line, "[] "), t.recipe.Name), nil
}

// selfTest compiles and runs the recipe's program that adds two numbers, with the given cache or none.
func (t *Toolchain) selfTest(ctx context.Context, c *cache) error {
	program, err := t.compileSelfTest(ctx, c)
	if err != nil {
		return err
	}
	defer program.Remove()
	command := program.Command(Limits{CPU: 20 * time.Second, Wall: time.Minute, MemoryBytes: 256 << 20, OutputBytes: 1 << 10})
	if t.RunsUnitTests() {
		return t.passCase(ctx, program, command)
	}
	command.Stdin.Content = []byte("20 22\n")
	result, err := t.box.Run(ctx, command)
	if err != nil {
		return err
	}
	if !result.Succeeded() || strings.TrimSpace(string(result.Stdout)) != "42" {
		return fmt.Errorf("its test program does not add 20 and 22: %s", describeFailure(result))
	}
	return nil
}

func (t *Toolchain) compileSelfTest(ctx context.Context, c *cache) (*Program, error) {
	build, err := t.compile(ctx, t.recipe.selfTestSource(), c, false)
	if err == nil && build.Program == nil {
		err = fmt.Errorf("its test program does not compile: %s", firstLines(strings.Join(append(message.English.Texts(build.Notices), build.Output), " ")))
	}
	return build.Program, err
}

func describeFailure(result sandbox.Result) string {
	return fmt.Sprintf("%s %s: %s", result.End, cmp.Or(result.Signal, fmt.Sprint(result.ExitCode)),
		firstLines(string(result.Stderr)+string(result.Stdout)))
}

func firstLines(text string) string {
	const most = 400
	return strings.ToValidUTF8(strings.TrimSpace(text[:min(len(text), most)]), "")
}
