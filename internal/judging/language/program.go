package language

import (
	"bytes"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"judge/internal/base/message"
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
	// sources is the folder of a program of several files, which it may open while it runs. Otherwise it is "".
	sources string
	views   views
	// start is the path of the file that it starts from.
	start     string
	mainClass string
	// staticBytes is the memory that a native program's global variables take.
	staticBytes    int64
	failureNotices []message.Message
}

// Remove deletes the program's files. What it cannot delete goes when the sandbox closes.
func (p *Program) Remove() {
	_, _, _ = os.RemoveAll(p.dir), os.RemoveAll(p.sources), os.RemoveAll(p.views.dir)
}

// inspect examines a program that has compiled, to find its main class or its static memory, and the notices for a
// failure. It returns a message if the program cannot be started.
func (p *Program) inspect(source cleanSource) (message.Message, error) {
	r := p.toolchain.recipe
	var executable []byte
	switch {
	case r.Framework != nil: // Its runner is what starts.
	case r.Dialect == javaDialect || r.Dialect == jvmDialect:
		main, err := findMainClass(p.dir, filepath.Base(p.start), source.libraries())
		if err != nil || main.name == "" {
			return r.noMain(), err
		}
		if p.mainClass = main.name; main.candidates > 1 && source.entry == "" {
			p.failureNotices = append(p.failureNotices, message.New("notice.several-mains", "Class", shorten(main.name)))
		}
		if !main.startable {
			p.failureNotices = append(p.failureNotices, r.noMain())
		}
	case r.Run[0] == programDir+"/"+executableName:
		var err error
		if executable, err = os.ReadFile(filepath.Join(p.dir, executableName)); err != nil {
			return message.Message{}, err
		}
		if binary, err := elf.NewFile(bytes.NewReader(executable)); err == nil {
			for _, segment := range binary.Progs {
				p.staticBytes = max(p.staticBytes, int64(segment.Memsz))
			}
		} else if !bytes.HasPrefix(executable, []byte("#!")) {
			return r.noMain(), nil
		}
	}
	regions := r.regions(source.content)
	// Even in code some look-alikes compile, as part of a name.
	inTheCode, inStrings := lookAlikes(source.content, regions)
	p.failureNotices = slices.Concat(p.failureNotices, inTheCode, inStrings)
	if len(source.files()) == 1 {
		p.failureNotices = append(p.failureNotices, r.namedFiles(withoutComments(source.content, regions), executable)...)
	}
	return message.Message{}, nil
}

// Command runs the program under limits. The caller supplies the input.
func (p *Program) Command(limits Limits) sandbox.Command {
	if quicker := p.toolchain.recipe.Cache.Run; len(quicker) > 0 && p.cache.intact() {
		return p.command(quicker, limits, p.cache.mount())
	}
	return p.command(p.toolchain.recipe.Run, limits)
}

// command fills in one of the recipe's lists of words.
func (p *Program) command(words []string, limits Limits, more ...sandbox.Mount) sandbox.Command {
	r := p.toolchain.recipe
	mounts := slices.Concat(p.toolchain.mounts, []sandbox.Mount{{Path: p.dir, At: programDir}}, more)
	if p.sources != "" {
		mounts = append(mounts, sandbox.Mount{Path: p.sources, At: sourceDir, Linked: true})
	}
	known := p.toolchain.tools.with(p.toolchain.memoryVariables(limits.MemoryBytes)).with(r.Variables)
	known["MAIN_CLASS"], known["MAIN"] = p.mainClass, programDir+"/"+p.start

	var args []string
	for _, word := range words {
		// A word that is only one of the recipe's variables holds a list of options, and is split at spaces.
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

// memoryVariables gives the sizes of heap and stack for a virtual machine. They make it collect garbage before it
// reaches the memory limit, and lift any lower cap of its own.
func (t *Toolchain) memoryVariables(limitBytes int64) map[string]string {
	limit := int(limitBytes >> 20)
	heap := max(limit-runtimeOverheadMiB, limit/2)
	stack := max(1, min(limit/2, 1024))
	return map[string]string{
		"MEMORY_MIB": strconv.Itoa(limit), "HEAP_MIB": strconv.Itoa(heap), "HALF_HEAP_MIB": strconv.Itoa(heap / 2), "YOUNG_MIB": strconv.Itoa(max(1, heap/8)),
		"HEAP_HEX":  strconv.FormatInt(int64(heap)<<20, 16),
		"STACK_MIB": strconv.Itoa(stack), "STACK_KIB": strconv.Itoa(stack << 10), "SEMI_SPACE_MIB": strconv.Itoa(t.semiSpaceMiB(limit)),
	}
}

// semiSpaceMiB sizes Node's young generation, which takes up to three semi-spaces beside the heap. Up to Node 22 its own
// choice is 16, and less can make a program three times as slow. Later versions hold more garbage, so that under a low
// limit 16 gives MLE to a program with little alive.
func (t *Toolchain) semiSpaceMiB(limitMiB int) int {
	var major int
	if _, err := fmt.Sscanf(t.version, "Node.js v%d", &major); err == nil && major > 22 && limitMiB < 256 {
		return 4
	}
	return 16
}
