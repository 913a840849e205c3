// Command judge is a self-hosted online judge for classrooms.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strconv"
	"syscall"

	"github.com/alecthomas/kong"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
)

// The exit codes.
const (
	exitOK = iota
	exitNotAccepted
	exitBadInput
	exitJudgeFailed
)

// errNotAccepted ends a command that has already printed its verdict.
var errNotAccepted = errors.New("not accepted")

type commands struct {
	Serve      serveCommand      `cmd:"" help:"Run the web app, with its own workers."`
	Worker     workerCommand     `cmd:"" help:"Grade for a server on another machine."`
	Grade      gradeCommand      `cmd:"" help:"Grade a program with no server, and explain a failure."`
	Submit     submitCommand     `cmd:"" help:"Submit a program to a running judge, and follow it to its verdict."`
	Similarity similarityCommand `cmd:"" help:"Find the programs in a folder that resemble each other."`
	Solve      solveCommand      `cmd:"" help:"Print the reference answer for one board."`
	Gen        genCommand        `cmd:"" help:"Print a generated board, or write the whole suite."`
	Doctor     doctorCommand     `cmd:"" help:"Show the isolation in force and the languages found."`
	User       userCommand       `cmd:"" help:"Manage accounts."`
	Problem    problemCommand    `cmd:"" help:"Work with problems."`
	Backup     backupCommand     `cmd:"" help:"Write everything to one archive, even while the server runs."`
	Restore    restoreCommand    `cmd:"" help:"Fill an empty data folder from such an archive."`
	Version    versionCommand    `cmd:"" help:"Print the version, its commit, the data format and the worker protocol."`
}

func main() { os.Exit(run()) }

func newParser(ctx context.Context) *kong.Kong {
	return kong.Must(&commands{},
		kong.Name("judge"),
		kong.Description("A self-hosted online judge for classrooms. Start with: judge serve"),
		kong.DefaultEnvars("JUDGE"),
		kong.Vars{"cores": strconv.Itoa(runtime.NumCPU()), "addr": defaultAddr},
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// After the first signal, a second one ends the process at once.
	context.AfterFunc(ctx, stop)

	args := slices.Clone(os.Args[1:])
	if len(args) > 0 && args[0] == "--version" {
		// As a flag, it would be set by any JUDGE_VERSION in the environment.
		args[0] = "version"
	}
	command, err := newParser(ctx).Parse(args)
	if err != nil {
		fmt.Fprint(os.Stderr, forOperator(fmt.Sprintf("judge: %v\nRun `judge --help` for usage.\n", err)))
		return exitBadInput
	}
	if err = becomeService(command); err == nil {
		err = command.Run()
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	code := exitCodeOf(err)
	if code > exitNotAccepted {
		fmt.Fprint(os.Stderr, forOperator(fmt.Sprintln("judge:", err)))
	}
	return code
}

func exitCodeOf(err error) int {
	_, refused := errors.AsType[message.Message](err)
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errNotAccepted):
		return exitNotAccepted
	case refused:
		return exitBadInput
	default:
		return exitJudgeFailed
	}
}

// encodingFlag is for every command that reads a user's files.
type encodingFlag struct {
	Encoding textfile.Encoding `placeholder:"NAME" help:"The encoding of files that are not Unicode, such as CP949, Windows-1250, Shift_JIS or GBK (default: CP949 in a Korean locale; else Windows-1252, or for submit your account's setting)."`
}

// encoding is empty if neither the flag nor the locale asks for one.
func (f encodingFlag) encoding() textfile.Encoding {
	return cmp.Or(f.Encoding, textfile.ForLocale(os.Getenv))
}

// readInput reads a file, or standard input for "-", to at most one byte past the limit.
func readInput(path string, limit int) ([]byte, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, fileRefusal("command.cannot-read", path, err)
		}
		defer file.Close()
	}
	content, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if err != nil {
		return nil, fileRefusal("command.cannot-read", path, err)
	}
	return content, nil
}

func fileRefusal(id, path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return message.New(id, "Path", path, "Cause", err)
}
