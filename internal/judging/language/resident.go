package language

import (
	"bufio"
	"context"
	_ "embed"
	"encoding/binary"
	"errors"
	"io"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"judge/internal/value/program"
	"judge/sandbox"
)

//go:embed Resident.java
var residentSource []byte

const (
	// The resident compiler may take the ordinary one's limit, divided by patienceDivisor, over one source. A source that
	// needs longer goes to the ordinary compiler, whose limits decide.
	patienceDivisor  = 6
	residentLifetime = 24 * time.Hour
	residentCompiles = 1000
	residentWarmUps  = 12
	// residentRest is the pause after a resident compiler has failed to start, so that it is not tried again for every
	// submission.
	residentRest = time.Minute
	maxClasses   = 4000
)

var errBadReply = errors.New("the resident compiler's reply is beyond the limits")

// compilerInTrouble is what javac reports as if it were the source's error.
const compilerInTrouble pattern = `(?m)^(The system is out of resources|An exception has occurred in the compiler|(?:Caused by: )?java\.lang\.(?:OutOfMemory|StackOverflow)Error)`

// resident is a compile server: a javac or kotlinc that stays running, in a sandbox of its own, so that a submission need
// not wait for a JVM to start. It only ever saves time. Whenever it is not there, or anything goes wrong with it, the
// ordinary compiler runs, and a new resident is started.
type resident struct {
	toolchain *Toolchain
	ctx       context.Context
	running   *sync.WaitGroup

	// idle holds the compiler while it is warm and free.
	idle chan *compiler
	// alive is set from a compiler's start to its end, and warm from the end of its warm-up.
	alive, warm atomic.Bool
}

// compiler is one process of the resident compiler.
type compiler struct {
	to, from *os.File
	replies  *bufio.Reader
	end      context.CancelFunc
	compiles int
}

// compile compiles a source and, if that succeeds, puts the classes into dir. ok is false if the ordinary compiler must
// be used instead.
func (r *resident) compile(ctx context.Context, source cleanSource, dir string) (result sandbox.Result, ok bool) {
	if r == nil {
		return result, false
	}
	if r.alive.CompareAndSwap(false, true) {
		r.running.Go(r.live)
	}
	if !r.warm.Load() {
		return result, false
	}
	var c *compiler
	select {
	case c = <-r.idle:
	case <-ctx.Done():
		return result, false
	case <-time.After(time.Second):
		return result, false
	}
	recipe := r.toolchain.recipe
	result, classes, err := c.ask(source, recipe.compiledFiles(source), time.Duration(recipe.CompileSeconds)*time.Second/patienceDivisor)
	if c.compiles++; err != nil || c.compiles == residentCompiles {
		r.warm.Store(false)
		c.end()
	} else {
		r.idle <- c
	}
	if err == nil && result.Succeeded() {
		if err = writeReadable(dir, classes); err != nil {
			_ = os.RemoveAll(dir) // The ordinary compiler makes it anew.
		}
	}
	return result, err == nil
}

func (r *resident) live() {
	defer r.alive.Store(false)
	began := time.Now()
	if err := r.run(); err != nil && r.ctx.Err() == nil {
		slog.Warn("compiling without a resident compiler", "language", r.toolchain.ID(), "cause", err)
		select {
		case <-r.ctx.Done():
		case <-time.After(residentRest - time.Since(began)):
		}
	}
}

// run returns when the compiler has ended, with an error if it never became warm.
func (r *resident) run() error {
	t := r.toolchain
	sources, err := t.writeFiles([]program.File{{Path: "Resident.java", Content: residentSource}})
	if err != nil {
		return err
	}
	defer os.RemoveAll(sources.Path)
	command := t.script(t.recipe.Resident, "Resident.java")
	command.Mounts, command.Pipes = append(command.Mounts, sources), &sandbox.Pipes{}
	command.Limits.CPU, command.Limits.Wall = time.Hour, residentLifetime

	ctx, end := context.WithCancel(r.ctx)
	defer end()
	c := &compiler{end: end}
	var inputErr, outputErr error
	command.Pipes.Stdin, c.to, inputErr = os.Pipe()
	c.from, command.Pipes.Stdout, outputErr = os.Pipe()
	defer c.to.Close()
	defer c.from.Close()
	c.replies = bufio.NewReader(c.from)

	warmed := make(chan error)
	go func() { warmed <- errors.Join(inputErr, outputErr, r.warmUp(c)) }()
	result, _ := t.box.Run(ctx, command)
	if err := <-warmed; err != nil {
		return errors.Join(err, errors.New(firstLines(string(result.Stderr))))
	}
	r.warm.Store(false)
	return nil
}

func (r *resident) warmUp(c *compiler) error {
	recipe := r.toolchain.recipe
	for range residentWarmUps {
		source := cleanSource{name: recipe.Source, content: []byte(recipe.SelfTest)}
		result, _, err := c.ask(source, source.files(), time.Minute)
		if err == nil && !result.Succeeded() {
			err = errors.New(firstLines(string(result.Stderr)))
		}
		if err != nil {
			c.end()
			return err
		}
	}
	// One that ended while it was idle may still be there.
	select {
	case <-r.idle:
	default:
	}
	r.idle <- c
	r.warm.Store(true)
	return nil
}

// ask sends the paths and contents of a source's files, and reads a status, the messages, and the classes' paths and
// contents. Numbers take four bytes, and each string or list follows its length.
func (c *compiler) ask(source cleanSource, files []program.File, patience time.Duration) (result sandbox.Result, classes []program.File, err error) {
	request := binary.BigEndian.AppendUint32(nil, uint32(len(files)))
	for _, file := range files {
		for _, part := range [][]byte{[]byte(file.Path), file.Content} {
			request = append(binary.BigEndian.AppendUint32(request, uint32(len(part))), part...)
		}
	}
	deadline := time.Now().Add(patience)
	err = errors.Join(c.to.SetDeadline(deadline), c.from.SetDeadline(deadline))
	if err == nil {
		_, err = c.to.Write(request)
	}
	room := maxProgramBytes
	number := func(most int) int {
		var value uint32
		if err == nil {
			err = binary.Read(c.replies, binary.BigEndian, &value)
		}
		if err == nil && int64(value) > int64(most) {
			value, err = 0, errBadReply
		}
		return int(value)
	}
	text := func() []byte {
		content := make([]byte, number(room))
		if room -= len(content); err == nil {
			_, err = io.ReadFull(c.replies, content)
		}
		return content
	}
	result = sandbox.Result{End: sandbox.Exited, ExitCode: number(1), Stderr: text()}
	for range number(maxClasses) {
		classes = append(classes, program.File{Path: string(text()), Content: text()})
	}
	if err == nil && source.compilerSaid(compilerInTrouble, result.Stderr) {
		err = errBadReply
	}
	return result, classes, err
}
