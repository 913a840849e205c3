package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"judge/internal/base/message"
	"judge/internal/judging/expansion"
)

type solveCommand struct {
	File string `arg:"" optional:"" default:"-" help:"The board (default: standard input)."`
	encodingFlag
}

func (c solveCommand) Run(ctx context.Context) error {
	raw, err := readInput(c.File, expansion.MaxInputBytes)
	if err != nil {
		return err
	}
	task := expansion.BuiltIn(commandSeed)
	input, err := task.Validate(ctx, raw, c.encoding())
	if err != nil {
		return err
	}
	answer, err := task.Solve(ctx, input.Content)
	if err == nil {
		_, err = os.Stdout.Write(answer)
	}
	return err
}

type genCommand struct {
	Family string `arg:"" optional:"" help:"The kind of board; give none to list them."`
	Seed   uint64 `default:"1" placeholder:"N" help:"The same seed gives the same bytes."`
	Size   int    `placeholder:"N" help:"The longer side (default: the family's usual one)."`
	Suite  string `placeholder:"DIR" help:"Write the suite that grade uses, as NAME.in and NAME.ans."`
}

func (c genCommand) Run(ctx context.Context) error {
	task := expansion.BuiltIn(c.Seed)
	switch {
	case c.Suite != "" && c.Family != "":
		return message.New("command.family-or-suite")
	case c.Suite != "":
		return writeSuite(ctx, task, c.Suite)
	case c.Family == "":
		for _, f := range task.Families() {
			fmt.Fprintf(os.Stderr, "%-12s %s (size %d to %d)\n", f.Name, message.New("family."+f.Name), f.MinSize, f.MaxSize)
		}
		return message.New("command.family-or-suite")
	}
	board, err := task.Generate(ctx, c.Family, c.Seed, c.Size)
	if err == nil {
		_, err = os.Stdout.Write(board)
	}
	return err
}

func writeSuite(ctx context.Context, task *expansion.Game, dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fileRefusal("command.cannot-write", dir, err)
	}
	tests := task.Suite().Tests
	for _, test := range tests {
		c, err := test.Load(ctx)
		if err != nil {
			return err
		}
		path := filepath.Join(dir, test.Name)
		if err := errors.Join(os.WriteFile(path+".in", c.Input.Content, 0o666), os.WriteFile(path+".ans", c.Answer.Content, 0o666)); err != nil {
			return fileRefusal("command.cannot-write", path, err)
		}
	}
	fmt.Fprintf(os.Stderr, "Wrote %d tests to %s\n", len(tests), dir)
	return nil
}
