package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"judge/internal/judging/language"
	"judge/internal/value/program"
	"judge/sandbox"
)

const (
	// runsPerRepeat is several times the cgroups that the sandbox makes ahead.
	runsPerRepeat     = 200
	idleRunsPerRepeat = 10
	idlePause         = 60 * time.Millisecond
	isolateBox        = "--box-id=7"
	noOp              = "int main(void) { return 0; }\n"
)

// runs times a static program that does nothing, with all that a submission in C gets.
func (b *bench) runs(ctx context.Context) error {
	dir := filepath.Join(b.dir, "no-op")
	program := filepath.Join(dir, "main")
	if err := errors.Join(os.Mkdir(dir, 0o755), os.Chmod(b.dir, 0o755), os.WriteFile(program+".c", []byte(noOp), 0o644)); err != nil {
		return err
	}
	if _, err := output(exec.CommandContext(ctx, "gcc", "-O2", "-static", "-o", program, program+".c")); err != nil {
		return err
	}
	box, err := sandbox.Open(sandbox.Config{})
	if err != nil {
		return err
	}
	defer box.Close()
	command, err := commandInC(ctx, box, dir)
	if err != nil {
		return err
	}
	contenders := []contender{{"judge", func() error {
		result, err := box.Run(ctx, command)
		if err == nil && !result.Succeeded() {
			err = errors.New("the program ended with " + string(result.End))
		}
		return err
	}}, {"no sandbox", running(ctx, program)}}
	peers, done, err := b.runPeers(ctx, dir)
	if err != nil {
		return err
	}
	defer done()
	contenders = append(contenders, peers...)

	rows := [][]string{{"", "Back to back", "judge ÷ it", "After 60 ms idle", "judge ÷ it"}}
	busy, busyErr := race(b.Repeat, 0, inBursts(contenders))
	idle, idleErr := race(b.Repeat*idleRunsPerRepeat, idlePause, contenders)
	for _, c := range contenders {
		rows = append(rows, []string{c.name, figure(busy[c.name] / runsPerRepeat), ratio(busy["judge"], busy[c.name]), figure(idle[c.name]), ratio(idle["judge"], idle[c.name])})
	}
	printTable("One sandboxed run of a static no-op ("+string(box.Isolation().Accounting)+")", rows)
	return cmp.Or(busyErr, idleErr)
}

// inBursts makes each turn many runs in a row, so that work that a contender puts off is paid for within its own turn.
func inBursts(contenders []contender) (bursts []contender) {
	for _, c := range contenders {
		bursts = append(bursts, contender{c.name, func() (err error) {
			for i := 0; i < runsPerRepeat && err == nil; i++ {
				err = c.do()
			}
			return err
		}})
	}
	return bursts
}

// commandInC is the command of a submission in C, with the program in dir in its place.
func commandInC(ctx context.Context, box *sandbox.Sandbox, dir string) (command sandbox.Command, err error) {
	table, err := language.NewTable(box, language.Config{OneShot: true})
	if err != nil {
		return command, err
	}
	defer table.Close()
	toolchain, err := table.Toolchain(ctx, "c")
	if err != nil {
		return command, err
	}
	build, err := toolchain.Compile(ctx, program.SingleFile("", "", []byte(noOp)))
	if err != nil || build.Program == nil {
		return command, cmp.Or(err, errors.New(build.Output))
	}
	command = build.Program.Command(language.Limits{CPU: time.Second, Wall: 3 * time.Second, MemoryBytes: 256 << 20, OutputBytes: 1 << 20})
	for i, mount := range command.Mounts {
		if mount.At == filepath.Dir(command.Args[0]) {
			command.Mounts[i].Path = dir
		}
	}
	return command, nil
}

func running(ctx context.Context, program string, args ...string) func() error {
	return func() error {
		_, err := output(exec.CommandContext(ctx, program, args...))
		return err
	}
}

func (b *bench) runPeers(ctx context.Context, dir string) (peers []contender, done func(), err error) {
	if b.Bubblewrap != "" {
		peers = append(peers, contender{"bubblewrap", running(ctx, b.Bubblewrap, "--unshare-all", "--die-with-parent", "--new-session", "--ro-bind", "/usr", "/usr",
			"--ro-bind", dir, "/program", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "/program/main")})
	}
	if b.GoJudge != "" {
		peer := goJudge{ctx, b.GoJudge}
		stored, err := peer.upload(filepath.Join(dir, "main"))
		if err != nil {
			return nil, nil, err
		}
		peers = append(peers, contender{"go-judge", func() error {
			_, err := peer.run(goJudgeCommand{Args: []string{"main"}, CopyIn: map[string]goJudgeFile{"main": stored}}, goJudgeFile{Content: new("")})
			return err
		}})
	}
	if b.Isolate == "" {
		return peers, func() {}, nil
	}
	peers = append(peers, contender{"isolate", running(ctx, b.Isolate, "--cg", isolateBox, "--silent", "--dir=/program="+dir,
		"--time=1", "--wall-time=3", "--cg-mem=262144", "--run", "/program/main")})
	return peers, func() { _ = running(context.WithoutCancel(ctx), b.Isolate, "--cg", isolateBox, "--cleanup")() }, running(ctx, b.Isolate, "--cg", isolateBox, "--init")()
}
