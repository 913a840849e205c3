package language

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"judge/internal/job"
	"judge/internal/message"
	"judge/sandbox"
)

const (
	maxProgramBytes  = 64 << 20
	maxMessagesBytes = 64 << 10
	copySource       = `cp -R /source/. out/`
)

// A compiler's own child is the one that hits a limit, and the compiler then exits normally.
var (
	ranOutOfSpace  = regexp.MustCompile(`(?i)No space left on device|File size limit exceeded|File too large`)
	ranOutOfMemory = regexp.MustCompile(`(?m)^\S*: out of memory allocating|^virtual memory exhausted|^.{0,40}java\.lang\.OutOfMemoryError`)
)

var errHostOverloaded = errors.New("the host is too busy to finish compiling")

// Build is the outcome of compiling.
type Build struct {
	// Program is nil after a compile error.
	Program *Program
	// Output is the compiler's messages, with the student's own line numbers.
	Output string
	// Notices say what was done to the source, and which limit the compiler passed.
	Notices []message.Message
}

// File is one file of a program. Only the first of a program's files may have a Path that a student chose.
type File struct {
	Path    string
	Content []byte
}

// Compile builds a program whose first file is the one to start from. An error is the judge's failure.
func (t *Toolchain) Compile(ctx context.Context, files ...File) (Build, error) {
	c := t.cache.Load()
	if !c.intact() {
		c = nil
	}
	return t.compile(ctx, files, c, true)
}

func (t *Toolchain) compile(ctx context.Context, files []File, c *cache, mayFallBack bool) (Build, error) {
	source, err := t.recipe.clean(files[0].Path, files[0].Content)
	if err != nil {
		return Build{Notices: []message.Message{message.New("source.binary")}}, nil
	}
	if source.others = files[1:]; t.recipe.ID == scriptID {
		source.name = files[0].Path
	}
	sources, err := t.writeFiles(append(slices.Clone(source.others), File{source.name, source.content}))
	if err != nil {
		return Build{}, err
	}
	defer os.RemoveAll(sources.Path)
	dir, err := readableTempDir(t.box.WorkDir(), "program-")
	if err != nil {
		return Build{}, err
	}
	program := &Program{toolchain: t, dir: dir, cache: c}

	result, done := sandbox.Result{}, false
	if mayFallBack {
		result, done = t.resident.compile(ctx, source, dir)
	}
	if !done {
		result, err = t.runCompiler(ctx, source, sources, dir, c)
	}
	if err == nil && !done && c != nil && mayFallBack && result.End == sandbox.Exited && !result.Succeeded() &&
		(t.recipe.Cache.Unusable.matches(messagesOf(result)) || !c.intact()) {
		result, err = t.runCompiler(ctx, source, sources, dir, nil)
	}
	var build Build
	if err == nil {
		build, err = t.interpret(result, source, program)
	}
	if build.Program == nil {
		program.Remove()
	}
	return build, err
}

func readableTempDir(parent, prefix string) (string, error) {
	dir, err := os.MkdirTemp(parent, prefix)
	if err != nil {
		return "", err
	}
	return dir, os.Chmod(dir, 0o755)
}

func (t *Toolchain) writeFiles(files []File) (sandbox.Mount, error) {
	dir, err := WriteReadable(t.box, files)
	return sandbox.Mount{Path: dir, At: sourceDir}, err
}

// WriteReadable puts files into a new folder that a program can read whatever the judge's umask. The caller removes it.
func WriteReadable(box *sandbox.Sandbox, files []File) (string, error) {
	dir, err := readableTempDir(box.WorkDir(), "files-")
	if err == nil {
		err = writeReadable(dir, files)
	}
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(dir))
	}
	return dir, nil
}

func writeReadable(dir string, files []File) (err error) {
	for i := 0; i < len(files) && err == nil; i++ {
		if !filepath.IsLocal(files[i].Path) {
			return fmt.Errorf("the path %q leaves its folder", files[i].Path)
		}
		path := filepath.Join(dir, files[i].Path)
		err = errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, files[i].Content, 0o644))
		for ; path != dir && err == nil; path = filepath.Dir(path) {
			err = os.Chmod(path, 0o755)
		}
	}
	return err
}

func (t *Toolchain) runCompiler(ctx context.Context, source cleanSource, sources sandbox.Mount, into string, c *cache) (sandbox.Result, error) {
	script, mounts := cmp.Or(t.recipe.Compile, copySource), []sandbox.Mount{sources}
	if c != nil && t.recipe.Cache.Compile != "" {
		script, mounts = t.recipe.Cache.Compile, append(mounts, c.mount())
	}
	command := t.script(script, source.name)
	for _, file := range source.others {
		if slices.Contains(t.recipe.Extensions, filepath.Ext(file.Path)) && file.Path != source.name {
			command.Args = append(command.Args, sourceDir+"/"+file.Path)
		}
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

func (t *Toolchain) interpret(result sandbox.Result, source cleanSource, program *Program) (Build, error) {
	messages := bytes.ReplaceAll(messagesOf(result), []byte(sourceDir+"/"), nil)
	build := Build{Output: job.Printable(messages[:min(len(messages), maxMessagesBytes)]), Notices: source.notices}
	if len(messages) > maxMessagesBytes || len(result.StderrEnd) > 0 {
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
		refusal = t.limitPassed(result)
	}
	if !refusal.IsZero() {
		build.Notices = append(build.Notices, refusal)
	}
	return build, nil
}

// limitPassed is zero for an ordinary compile error.
func (t *Toolchain) limitPassed(result sandbox.Result) message.Message {
	switch {
	case result.End == sandbox.CPULimit, result.End == sandbox.WallLimit:
		return message.New("compile.time-limit", "Seconds", t.recipe.CompileSeconds)
	case result.End == sandbox.FileLimit, ranOutOfSpace.Match(result.Stderr):
		return message.New("compile.size-limit", "LimitMiB", maxProgramBytes>>20)
	case result.End == sandbox.MemoryLimit, ranOutOfMemory.Match(result.Stderr):
		return message.New("compile.memory-limit", "LimitMiB", t.recipe.CompileMemoryMiB)
	default:
		return message.Message{}
	}
}
