package language

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/sandbox"
)

// secondRecipe says how to build a program again, with checks that find the line at which it goes wrong. What it leaves
// out is as in the first build. docs/languages.md describes the keys.
type secondRecipe struct {
	Checks      string            `yaml:"checks"`
	Install     string            `yaml:"install"`
	After       []problem.Verdict `yaml:"after"`
	Compile     string            `yaml:"compile"`
	Cache       cacheRecipe       `yaml:"cache"`
	Files       map[string]string `yaml:"files"`
	Run         []string          `yaml:"run"`
	Variables   map[string]string `yaml:"variables"`
	Environment map[string]string `yaml:"environment"`
	Trace       traceRecipe       `yaml:"trace"`
	Unset       unsetRecipe       `yaml:"unset"`
	SelfTest    string            `yaml:"self_test"`
}

func (s secondRecipe) exists() bool { return s.Checks != "" }

func (s secondRecipe) check() error {
	if s.SelfTest == "" && (s.exists() || s.Compile != "" || len(s.Run) > 0 || len(s.Files) > 0) {
		return errors.New("second_build needs checks and self_test")
	}
	return errors.Join(s.Trace.check(), s.Cache.Unusable.check())
}

// forSecondBuild gives the recipe with the second build's keys in place of its own.
func (r recipe) forSecondBuild() recipe {
	s := r.SecondBuild
	r.SecondBuild = secondRecipe{}
	r.dropQuickStarts()
	if s.Compile != "" {
		r.ID, r.Compile, r.Cache = r.ID+".second", s.Compile, s.Cache
	}
	if len(s.Run) > 0 {
		r.Run, r.Cache.Run = s.Run, s.Cache.Run
	}
	if s.Trace.Report != "" {
		r.Trace = s.Trace
	}
	r.Variables, r.Environment = merged(r.Variables, s.Variables), merged(r.Environment, s.Environment)
	return r
}

func merged(base, more map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, base)
	maps.Copy(all, more)
	return all
}

// SecondBuildHelps reports whether the language has a second build for runs that get the verdict.
func (t *Toolchain) SecondBuildHelps(verdict problem.Verdict) bool {
	after := t.recipe.SecondBuild.After
	return t.second != nil && (len(after) == 0 || slices.Contains(after, verdict))
}

// SecondBuild is a program that was built with checks. It is only for finding a line, and never gives a verdict.
type SecondBuild struct {
	program *Program
	reader  traceReader
	// unset are the values whose lack can be tried out.
	unset []unsetValue
}

// BuildAgain makes the second build of a source that has compiled. The caller removes it.
func (t *Toolchain) BuildAgain(ctx context.Context, given program.Source) (*SecondBuild, error) {
	recipe := t.recipe.SecondBuild
	source, err := t.recipe.layOut(given)
	if err != nil {
		return nil, err
	}
	b := &SecondBuild{reader: t.recipe.traceReader(t.second.recipe.Trace, given)}
	if b.unset = recipe.Unset.find(source.content, t.recipe.regions(source.content)); len(b.unset) > 0 && !source.replaces(source.name) {
		if b.program, err = t.compileAgain(ctx, source, withFillers(source.content, b.unset)); err == nil {
			return b, nil
		}
	}
	// C++ forbids a filler in a few places, such as between the cases of a switch.
	b.unset = nil
	if b.program, err = t.compileAgain(ctx, source, source.content); err != nil {
		return nil, err
	}
	return b, nil
}

// compileAgain compiles the source with the given UTF-8 text as its first file.
func (t *Toolchain) compileAgain(ctx context.Context, source cleanSource, text []byte) (*Program, error) {
	recipe := t.recipe.SecondBuild
	source.content, source.added = text, slices.Clone(source.added)
	for _, name := range slices.Sorted(maps.Keys(recipe.Files)) {
		source.added = append(source.added, program.File{Path: name, Content: []byte(recipe.Files[name])})
	}
	c := t.second.cache.Load()
	if recipe.Compile == "" {
		c = t.cache.Load()
	}
	if !c.intact() {
		c = nil
	}
	build, err := t.second.compileClean(ctx, source, c, false)
	if err == nil && build.Program == nil && c != nil && t.second.recipe.Cache.Unusable.matches([]byte(build.Output)) {
		build, err = t.second.compileClean(ctx, source, nil, false)
	}
	if err == nil && build.Program == nil {
		err = fmt.Errorf("the second build does not compile: %s", firstLines(build.Output))
	}
	return build.Program, err
}

// Remove deletes the build's files.
func (b *SecondBuild) Remove() { b.program.Remove() }

// Execute runs a command in the sandbox, on the input that is being examined.
type Execute func(sandbox.Command) (sandbox.Result, error)

// Examine runs the build, and gives the line at which a check fails, or the value that was used and never set.
func (b *SecondBuild) Examine(limits Limits, execute Execute) (Finding, error) {
	run := func(limits Limits, filled int) (behaviour, error) {
		command := b.program.Command(limits)
		command.Env = append(command.Env, fillSetting(filled, len(b.unset)))
		result, err := execute(command)
		return behaviour{result, b.reader.read(result)}, err
	}
	usual, err := run(limits, 0)
	if err != nil {
		return Finding{}, err
	}
	value, err := findUsed(b.unset, usual, limits, run)
	if value == nil || err != nil {
		return usual.finding, err
	}
	var found Finding
	found.File, found.Line, found.What = b.reader.files[0].sentAs, value.line, value.what
	return found, nil
}

// SecondBuildStatus is what a language's second build checks, and whether it works on this machine.
type SecondBuildStatus struct {
	Checks string
	// Trouble is nil if it works. Otherwise Fix says what to do.
	Trouble error
	Fix     string
}

// TrySecondBuild builds a ready language's faulty test program again, and sees whether that finds its line. It is false
// for a language with no second build.
func (t *Table) TrySecondBuild(ctx context.Context, id string) (SecondBuildStatus, bool) {
	toolchain, err := t.Toolchain(ctx, id)
	if err != nil || toolchain.second == nil {
		return SecondBuildStatus{}, false
	}
	recipe := toolchain.recipe.SecondBuild
	status := SecondBuildStatus{Checks: recipe.Checks, Trouble: toolchain.testSecondBuild(ctx), Fix: recipe.Install}
	if status.Trouble == nil {
		t.warmSecond(toolchain)
	}
	return status, true
}

func (t *Toolchain) testSecondBuild(ctx context.Context) error {
	build, err := t.BuildAgain(ctx, program.SingleFile("", t.recipe.ID, []byte(t.recipe.SecondBuild.SelfTest)))
	if err != nil {
		return err
	}
	defer build.Remove()
	var last sandbox.Result
	limits := Limits{CPU: 20 * time.Second, Wall: time.Minute, MemoryBytes: 512 << 20, OutputBytes: 1 << 10}
	found, err := build.Examine(limits, func(command sandbox.Command) (_ sandbox.Result, err error) {
		last, err = t.box.Run(ctx, command)
		return last, err
	})
	if err == nil && (!found.Found() || found.Vague) {
		err = fmt.Errorf("the mistake in its test program is not found: %s", describeFailure(last))
	}
	return err
}

// warmSecond builds the cache of a second build that has its own. Without it that build is only slower, and TrySecondBuild
// reports one that does not work, so a failure is of no interest here.
func (t *Table) warmSecond(toolchain *Toolchain) {
	if toolchain.second != nil && toolchain.recipe.SecondBuild.Compile != "" {
		_ = toolchain.second.prepareCache(t.ctx, t.config.CacheDir)
	}
}
