package language

import (
	"bytes"
	"debug/elf"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"judge/internal/message"
	"judge/sandbox"
)

const (
	runScratchBytes = 16 << 20
	runTasks        = 64
	// runtimeOverheadMiB is what a virtual machine needs beside its heap.
	runtimeOverheadMiB = 56
	executableName     = "main"
)

// Limits bound one run.
type Limits struct {
	CPU, Wall                time.Duration
	MemoryBytes, OutputBytes int64
}

// Program is a compiled source, ready to run any number of times at once.
type Program struct {
	toolchain *Toolchain
	dir       string
	cache     *cache
	// mainClass was chosen from among mainClasses.
	mainClass   string
	mainClasses int
	// staticBytes is the memory that a native program's global variables take.
	staticBytes int64
	localFile   string
}

// Remove deletes the program's files. What it cannot delete goes when the sandbox closes.
func (p *Program) Remove() { _ = os.RemoveAll(p.dir) }

// inspect learns what running and explaining need. Its message, if any, refuses the program.
func (p *Program) inspect(source cleanSource) (message.Message, error) {
	r := p.toolchain.recipe
	if r.Dialect == javaDialect || r.Dialect == jvmDialect {
		var err error
		if p.mainClass, p.mainClasses, err = findMainClass(p.dir, source.name); err != nil || p.mainClass == "" {
			return message.New("compile.no-main"), err
		}
	}
	if r.Run[0] != programDir+"/"+executableName {
		return message.Message{}, nil
	}
	executable, err := os.ReadFile(filepath.Join(p.dir, executableName))
	if err != nil {
		return message.Message{}, err
	}
	if binary, err := elf.NewFile(bytes.NewReader(executable)); err == nil {
		for _, segment := range binary.Progs {
			p.staticBytes = max(p.staticBytes, int64(segment.Memsz))
		}
	} else if !bytes.HasPrefix(executable, []byte("#!")) {
		return message.New("compile.no-main"), nil
	}
	// A name that the compiler left out was in a comment or an unused branch.
	for _, name := range r.OpensFile.captures(source.content) {
		if !strings.HasPrefix(name, "/dev/") && bytes.Contains(executable, []byte(name)) {
			p.localFile = name
		}
	}
	return message.Message{}, nil
}

// Command runs the program under limits. The caller supplies the input.
func (p *Program) Command(limits Limits) sandbox.Command {
	r := p.toolchain.recipe
	template := r.Run
	mounts := append(slices.Clone(p.toolchain.mounts), sandbox.Mount{Path: p.dir, At: programDir})
	if len(r.Cache.Run) > 0 && p.cache.intact() {
		template, mounts = r.Cache.Run, append(mounts, p.cache.mount())
	}
	known := p.toolchain.tools.with(memoryVariables(limits.MemoryBytes)).with(r.Variables)
	known["MAIN_CLASS"] = p.mainClass

	var args []string
	for _, word := range template {
		// One of the recipe's own variables, standing alone, is a list of options.
		if _, isList := r.Variables[strings.TrimPrefix(word, "$")]; isList {
			args = append(args, strings.Fields(known.expand(word))...)
		} else {
			args = append(args, known.expand(word))
		}
	}
	environment := baseEnvironment()
	for name, value := range r.Environment {
		environment[name] = known.expand(value)
	}
	return sandbox.Command{
		Args: args, Env: environment.environment(), Mounts: mounts,
		Limits: sandbox.Limits{
			CPU: limits.CPU, Wall: limits.Wall, MemoryBytes: limits.MemoryBytes, OutputBytes: limits.OutputBytes,
			ScratchBytes: runScratchBytes, Tasks: runTasks,
		},
	}
}

// memoryVariables size a run-time so that it collects garbage before the limit, and has no lower cap of its own.
func memoryVariables(limitBytes int64) map[string]string {
	limit := int(limitBytes >> 20)
	heap := max(limit-runtimeOverheadMiB, limit/2)
	stack := max(1, min(limit/2, 1024))
	return map[string]string{
		"MEMORY_MIB": strconv.Itoa(limit), "HEAP_MIB": strconv.Itoa(heap), "HALF_HEAP_MIB": strconv.Itoa(heap / 2), "YOUNG_MIB": strconv.Itoa(max(1, heap/8)),
		"STACK_MIB": strconv.Itoa(stack), "STACK_KIB": strconv.Itoa(stack << 10),
	}
}
