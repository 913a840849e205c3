// Package bounded limits what the server spends on users' text. The libraries that lay out such text take
// quadratic time or memory on some inputs, and cannot be interrupted. A Task runs one of them in a child process
// that ends itself at a limit, and a Cache keeps the result so that the work is done once.
package bounded

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"syscall"
	"time"
)

// The errors of a Task that was stopped at a limit.
var (
	ErrTime   = errors.New("the task needs too much CPU time")
	ErrMemory = errors.New("the task needs too much memory")
)

const (
	// taskVariable tells a child process which task to do.
	taskVariable = "JUDGE_BOUNDED_TASK"
	// maxMemoryBytes is what a task may allocate. Garbage is first collected at collectAtBytes, so that an
	// ordinary task spends none of its time on that.
	maxMemoryBytes = 56 << 20
	collectAtBytes = 44 << 20
	// wallLimit ends a child that something outside the judge has frozen.
	wallLimit = time.Minute

	exitFailed = 1
	exitTime   = 10
	exitMemory = 11
)

// running lets only a few children exist at once, which bounds their memory together.
var running = make(chan struct{}, 2)

// Task is a function that runs in a child process, which is this same executable. In and Out travel as gob.
type Task[In, Out any] struct {
	Name string
	Do   func(In) Out
}

type order[In any] struct {
	Input In
	CPU   time.Duration
}

// Run gives Do's result, or ErrTime or ErrMemory. Time is counted on the CPU, so a busy machine gives the same answer.
func (t Task[In, Out]) Run(input In, cpu time.Duration) (output Out, err error) {
	var sent, received, complaints bytes.Buffer
	if err := gob.NewEncoder(&sent).Encode(order[In]{input, cpu}); err != nil {
		return output, err
	}
	executable, err := ownExecutable()
	if err != nil {
		return output, err
	}
	running <- struct{}{}
	defer func() { <-running }()
	ctx, cancel := context.WithTimeout(context.Background(), wallLimit)
	defer cancel()
	child := exec.CommandContext(ctx, executable)
	child.Args, child.Env = []string{"judge-" + t.Name}, []string{taskVariable + "=" + t.Name, "GOMAXPROCS=1", "GOGC=off"}
	child.Stdin, child.Stdout, child.Stderr = &sent, &received, &complaints
	switch err := child.Run(); {
	case err == nil:
		err = gob.NewDecoder(&received).Decode(&output)
		return output, err
	case child.ProcessState.ExitCode() == exitTime:
		return output, ErrTime
	case child.ProcessState.ExitCode() == exitMemory:
		return output, ErrMemory
	default:
		return output, fmt.Errorf("task %s: %w: %.300s", t.Name, err, &complaints)
	}
}

// ServeIfAsked must be called from the init function of the package that declares the task. In a child that Run
// started, it does the task and ends the process. In any other process it does nothing.
func (t Task[In, Out]) ServeIfAsked() {
	if os.Getenv(taskVariable) != t.Name {
		return
	}
	debug.SetMemoryLimit(collectAtBytes)
	var asked order[In]
	err := gob.NewDecoder(os.Stdin).Decode(&asked)
	if err == nil {
		go exitAtLimit(processTime() + asked.CPU)
		err = gob.NewEncoder(os.Stdout).Encode(t.Do(asked.Input))
	}
	if err != nil {
		fmt.Fprint(os.Stderr, err)
		syscall.Exit(exitFailed)
	}
	// With os.Exit, a binary built with the race detector would wait a second first.
	syscall.Exit(0)
}

func exitAtLimit(deadline time.Duration) {
	memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(5 * time.Millisecond) {
		if metrics.Read(memory); memory[0].Value.Uint64()-memory[1].Value.Uint64() > maxMemoryBytes {
			syscall.Exit(exitMemory)
		}
		if processTime() > deadline {
			syscall.Exit(exitTime)
		}
	}
}

func ownExecutable() (string, error) {
	// This path still works after an upgrade has replaced the file.
	if runtime.GOOS == "linux" {
		return "/proc/self/exe", nil
	}
	return os.Executable()
}
