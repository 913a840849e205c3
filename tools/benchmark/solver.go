package main

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"judge/reference"
)

// solver sets the reference, as the judge calls it, against the example in C++, as a process that reads a file.
func (b *bench) solver(ctx context.Context) error {
	const side = reference.MaxSide
	board := reference.Board{Rows: side, Cols: side, Speeds: []int{1, 2}, Cells: slices.Repeat([]byte{reference.Empty}, side*side)}
	board.Cells[0], board.Cells[len(board.Cells)-1] = '1', '2'
	input, program := filepath.Join(b.dir, "board"), filepath.Join(b.dir, "bfs")
	if err := errors.Join(os.WriteFile(input, board.Format(), 0o600), os.WriteFile(program+".cpp", example("accepted/frontier.cpp", "cpp").Main().Content, 0o600)); err != nil {
		return err
	}
	if err := running(ctx, "g++", "-O2", "-static", "-o", program, program+".cpp")(); err != nil {
		return err
	}
	var ours []byte
	m, err := race(b.Repeat*5, 0, []contender{
		{"reference", func() error {
			text, readErr := os.ReadFile(input)
			parsed, err := reference.Parse(text)
			ours = reference.FormatAnswer(reference.Solve(parsed))
			return errors.Join(readErr, err)
		}},
		{"C++", func() error {
			file, err := os.Open(input)
			if err != nil {
				return err
			}
			defer file.Close()
			command := exec.CommandContext(ctx, program)
			command.Stdin = file
			theirs, err := output(command)
			if err == nil && !bytes.Equal(bytes.TrimSpace(theirs), bytes.TrimSpace(ours)) {
				err = errors.New("the answers differ")
			}
			return err
		}},
	})
	printTable("A 1000 × 1000 board, with parsing", [][]string{{"Reference", "A plain BFS in C++", "Ratio"}, {figure(m["reference"]), figure(m["C++"]), ratio(m["reference"], m["C++"])}})
	return err
}
