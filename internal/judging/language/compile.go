package language

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"slices"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/value/program"
	"judge/sandbox"
)

const (
	maxProgramBytes  = 64 << 20
	maxMessagesBytes = 64 << 10
	copySource       = `cp -R /source/. out/`
)

var errHostOverloaded = errors.New("the host is too busy to finish compiling")

// Build is the outcome of compiling.
type Build struct {
	// Program is nil after a compile error.
	Program *Program
	// Output is the compiler's messages, with the student's own line numbers.
	Output string
	// WithTests is set if Output conceals unit tests after a compile error. It has the messages as they were, for staff.
	WithTests string
	// Notices say what was done to the source, and which limit the compiler passed.
	Notices []message.Message
}

// Compile builds a program that starts from the source's first file. A compile error gives a Build with no Program. An
// error means that the judge failed.
func (t *Toolchain) Compile(ctx context.Context, source program.Source) (Build, error) {
	c := t.cache.Load()
	if !c.intact() {
		c = nil
	}
	return t.compile(ctx, source, c, true)
}

// compile uses the cache c, unless that is nil. fromUser is false for the self-test and the second build, which try
// the toolchain exactly as it is given: with no resident compiler, no second attempt, and no self-test if it fails.
func (t *Toolchain) compile(ctx context.Context, given program.Source, c *cache, fromUser bool) (Build, error) {
	if len(given.Files) == 0 {
		return Build{Notices: []message.Message{message.New("source.empty")}}, nil
	}
	source, err := t.recipe.layOut(given)
	if err != nil {
		return Build{Notices: []message.Message{message.New("source.binary")}}, nil
	}
	return t.compileClean(ctx, source, c, fromUser)
}

func (t *Toolchain) compileClean(ctx context.Context, source cleanSource, c *cache, fromUser bool) (build Build, err error) {
	if refusal, refused := errors.AsType[message.Message](program.CheckPaths(source.files())); refused {
		return Build{Notices: []message.Message{refusal}}, nil
	}
	sources, err := t.writeFiles(source.files())
	if err != nil {
		return Build{}, err
	}
	program := &Program{toolchain: t, cache: c, sources: sources.Path, start: source.start()}
	defer func() {
		if build.Program == nil {
			program.Remove()
		} else if len(source.files()) == 1 || t.recipe.ID == scriptID {
			_ = os.RemoveAll(program.sources) // What stays goes when the sandbox closes.
			program.sources = ""
		}
	}()
	if program.dir, err = readableTempDir(t.box.WorkDir(), "program-"); err != nil {
		return Build{}, err
	}

	var result sandbox.Result
	if fromUser {
		result, err = t.compileForUser(ctx, source, sources, program.dir, c)
	} else {
		result, err = t.runCompiler(ctx, source, sources, program.dir, c)
	}
	if err != nil {
		return Build{}, err
	}
	if t.RunsUnitTests() && result.Succeeded() {
		if err := program.prepareCases(source); err != nil {
			return Build{}, err
		}
	}
	return t.interpret(result, source, program)
}

// compileForUser tries the resident compiler, then the cache, then the ordinary command. It gives a failed result only
// if the source is to blame for it.
func (t *Toolchain) compileForUser(ctx context.Context, source cleanSource, sources sandbox.Mount, into string, c *cache) (sandbox.Result, error) {
	if result, done := t.resident.compile(ctx, source, into); done {
		return result, nil
	}
	result, err := t.runCompiler(ctx, source, sources, into, c)
	if err != nil || result.Succeeded() {
		return result, err
	}
	if c != nil && result.End == sandbox.Exited && (source.compilerSaid(t.recipe.Cache.Unusable, messagesOf(result)) || !c.intact()) {
		return t.compileForUser(ctx, source, sources, into, nil)
	}
	err = t.toolFailure(ctx, result, source, c)
	if err != nil && c != nil && ctx.Err() == nil {
		return t.compileForUser(ctx, source, sources, into, nil)
	}
	return result, err
}

func readableTempDir(parent, prefix string) (string, error) {
	dir, err := os.MkdirTemp(parent, prefix)
	if err != nil {
		return "", err
	}
	return dir, os.Chmod(dir, 0o755)
}

func (t *Toolchain) writeFiles(files []program.File) (sandbox.Mount, error) {
	dir, err := WriteReadable(t.box, files)
	return sandbox.Mount{Path: dir, At: sourceDir}, err
}

// WriteReadable puts files into a new folder that a program can read whatever the judge's umask. The caller removes it.
func WriteReadable(box *sandbox.Sandbox, files []program.File) (string, error) {
	dir, err := readableTempDir(box.WorkDir(), "files-")
	if err == nil {
		err = writeReadable(dir, files)
	}
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(dir))
	}
	return dir, nil
}

// writeReadable fails for a path that leads out of dir.
func writeReadable(dir string, files []program.File) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range files {
		err = errors.Join(root.MkdirAll(path.Dir(file.Path), 0o755), root.WriteFile(file.Path, file.Content, 0o644))
		for name := file.Path; name != "." && err == nil; name = path.Dir(name) {
			err = root.Chmod(name, 0o755)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *Toolchain) runCompiler(ctx context.Context, source cleanSource, sources sandbox.Mount, into string, c *cache) (sandbox.Result, error) {
	script, mounts := cmp.Or(t.recipe.Compile, copySource), []sandbox.Mount{sources}
	if c != nil && t.recipe.Cache.Compile != "" {
		script, mounts = t.recipe.Cache.Compile, append(mounts, c.mount())
	}
	command := t.script(script, source.start())
	command.Env = append(command.Env, "SUBMITTED="+sourceDir+"/"+source.name)
	command.Args = append(command.Args, t.recipe.headerOptions(source)...)
	for _, file := range t.recipe.compiledFiles(source)[1:] {
		command.Args = append(command.Args, sourceDir+"/"+file.Path)
	}
	command.Mounts = append(command.Mounts, mounts...)
	command.Keep = &sandbox.Keep{From: outputDir, To: into, MaxBytes: maxProgramBytes}
	result, err := t.box.Run(ctx, command)
	if err == nil && result.End == sandbox.WallLimit && result.CPUWait > result.Wall/2 {
		err = errHostOverloaded
	}
	return result, err
}

func messagesOf(result sandbox.Result) []byte { return slices.Concat(result.Stdout, result.Stderr) }

// readable gives a compiler's messages as people are shown them, and whether they had to be cut short.
func (s cleanSource) readable(messages []byte) (text string, cut bool) {
	messages = bytes.ReplaceAll(messages, []byte(sourceDir+"/"), nil)
	if s.noise != nil {
		messages = s.noise.ReplaceAll(messages, nil)
	}
	return textfile.Printable(messages[:min(len(messages), maxMessagesBytes)]), len(messages) > maxMessagesBytes
}

func (t *Toolchain) interpret(result sandbox.Result, source cleanSource, program *Program) (Build, error) {
	messages := messagesOf(result)
	var withTests string
	if t.RunsUnitTests() {
		whole, concealed := messages, false
		if messages, concealed = source.withoutTests(whole); concealed && !result.Succeeded() {
			source.notices = append(source.notices, message.New("unit.tests-do-not-compile"))
			withTests, _ = source.readable(whole)
		}
	}
	output, cut := source.readable(messages)
	build := Build{Output: output, WithTests: withTests, Notices: source.notices}
	if cut || len(result.StderrEnd) > 0 {
		build.Notices = append(build.Notices, message.New("compile.messages-cut", "LimitKiB", maxMessagesBytes>>10))
	}
	var refusal message.Message
	if result.Succeeded() {
		var err error
		if refusal, err = program.inspect(source); err != nil {
			return Build{}, err
		}
		if refusal.IsZero() {
			build.Program = program
		}
	} else {
		refusal = t.refusal(result, source)
	}
	if !refusal.IsZero() {
		build.Notices = append(build.Notices, refusal)
	}
	if build.Program == nil {
		inTheCode, _ := lookAlikes(source.content, t.recipe.regions(source.content))
		build.Notices = append(build.Notices, inTheCode...)
	}
	return build, nil
}
