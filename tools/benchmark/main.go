// Command benchmark measures the judge beside its peers, and under load. Run it from the repository's top:
//
//	go run ./tools/benchmark --help
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

type options struct {
	Parts      []string      `arg:"" optional:"" enum:"${parts}" help:"Any of ${parts} (default: all)."`
	Release    string        `placeholder:"PATH" type:"existingfile" help:"The judge binary of an earlier release, to measure beside this one."`
	Repeat     int           `default:"7" help:"Repetitions of each verdict and page."`
	GoJudge    string        `name:"go-judge" placeholder:"URL" help:"A running go-judge that can see this machine's toolchains, and write to /gocache."`
	Isolate    string        `placeholder:"PATH" help:"isolate, set up for --cg."`
	Bubblewrap string        `placeholder:"PATH" help:"bwrap."`
	Languages  []string      `help:"The only languages to time in verdicts, starts, labs and explanations."`
	Busy       bool          `help:"Do not wait for an idle machine in those four parts. Their times then mean little."`
	Program    []string      `placeholder:"FILE" type:"existingfile" help:"A solution of the built-in problem to time. A right one replaces the example in its language."`
	Students   int           `default:"300" help:"The size of the class in rush, scale and similarity."`
	BigClass   int           `default:"3000" help:"The size of the class in gradebook and similarity."`
	ManyTests  int           `default:"5000" help:"The number of tests in workers."`
	LinkDelay  time.Duration `default:"20ms" help:"The delay each way between server and worker, in workers and remote-rush."`
	IRPlag     string        `name:"irplag" placeholder:"DIR" type:"existingdir" help:"An unpacked copy of the IR-Plag data set, on which similarity also measures its accuracy."`
}

// bench is one run of the benchmark.
type bench struct {
	options
	// dir holds everything that the run makes, and judge is the binary built there.
	dir, judge string
	// sides is nil until a part needs them.
	sides []*side
}

// part is one subject of the benchmark, which prints its own tables.
type part struct {
	name string
	run  func(*bench, context.Context) error
}

// parts run in this order. A file may append its own from init.
var parts = []part{
	{"runs", (*bench).runs},
	{"verdicts", (*bench).verdicts},
	{"starts", (*bench).starts},
	{"labs", (*bench).labs},
	{"explanations", (*bench).explanations},
	{"solver", (*bench).solver},
	{"rush", (*bench).rush},
	{"fairness", (*bench).fairness},
	{"scale", (*bench).scale},
	{"gradebook", (*bench).gradebook},
	{"refusals", (*bench).refusals},
	{"similarity", (*bench).similarity},
}

func main() {
	var b bench
	var names []string
	for _, part := range parts {
		names = append(names, part.name)
	}
	command := kong.Parse(&b.options, kong.Vars{"parts": strings.Join(names, ", ")},
		kong.Description("Measures the judge beside its peers. Trust the ratios, not the times."))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := b.run(ctx)
	stop()
	command.FatalIfErrorf(err)
}

func (b *bench) run(ctx context.Context) (err error) {
	if b.Repeat < 1 || b.Students < 1 || b.BigClass < 1 {
		return errors.New("--repeat, --students and --big-class must be at least 1")
	}
	if b.dir, err = os.MkdirTemp("", "judge-benchmark-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	defer b.stopSides()
	b.judge = filepath.Join(b.dir, "judge")
	if _, err := output(exec.CommandContext(ctx, "go", "build", "-o", b.judge, "judge/cmd/judge")); err != nil {
		return err
	}
	fmt.Printf("%d cores. Figures are medians of turns taken in alternation.\n", runtime.NumCPU())
	for _, part := range parts {
		if len(b.Parts) > 0 && !slices.Contains(b.Parts, part.name) {
			continue
		}
		if err := part.run(b, ctx); err != nil {
			return fmt.Errorf("%s: %w", part.name, err)
		}
	}
	return nil
}
