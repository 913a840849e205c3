package expansion

import (
	"bytes"
	"context"
	"iter"
	"slices"
	"strconv"
	"strings"

	"judge/internal/base/message"
	"judge/internal/value/problem"
	"judge/reference"
	"judge/testcases"
)

// parsed is for an input that is known to be valid.
func parsed(input []byte) reference.Board {
	board, _ := reference.Parse(input)
	return board
}

func formatted(boards []reference.Board) [][]byte {
	inputs := make([][]byte, len(boards))
	for i, board := range boards {
		inputs[i] = board.Format()
	}
	return inputs
}

// Families implements problem.Generator.
func (*Game) Families() []problem.Family {
	var families []problem.Family
	for _, f := range testcases.Families() {
		families = append(families, problem.Family{
			Name: f.Name, Title: message.New("family." + f.Name), MinSize: f.MinSize, DefaultSize: f.DefaultSize, MaxSize: f.MaxSize,
		})
	}
	return families
}

// Generate implements problem.Generator. Size 0 is the family's default.
func (p *Game) Generate(_ context.Context, family string, seed uint64, size int) ([]byte, error) {
	board, err := testcases.Generate(family, seed, size)
	if err == nil {
		return board.Format(), nil
	}
	var names []string
	for _, f := range p.Families() {
		if f.Name == family {
			return nil, message.New("generate.bad-size", "Family", family, "Min", f.MinSize, "Max", f.MaxSize)
		}
		names = append(names, f.Name)
	}
	return nil, message.New("generate.unknown-family", "Family", family, "Offered", strings.Join(names, ", "))
}

// Probes implements problem.Prober.
func (*Game) Probes() [][]byte { return formatted(testcases.Probes()) }

// Complexity implements problem.Reducer.
func (*Game) Complexity(input []byte) []int { return testcases.Complexity(parsed(input)) }

// Reductions implements problem.Reducer.
func (*Game) Reductions(input []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for board := range testcases.Reductions(parsed(input)) {
			if !yield(board.Format()) {
				return
			}
		}
	}
}

// Diagnose implements problem.Diagnoser.
func (*Game) Diagnose(observe problem.Observer) (problem.Mistake, error) {
	found, ok, err := testcases.Identify(func(boards []reference.Board) ([][]int, error) {
		outputs, err := observe(formatted(boards))
		answers := make([][]int, len(outputs))
		for i, output := range outputs {
			answers[i] = numbers(output)
		}
		return answers, err
	})
	if !ok {
		return nil, err
	}
	return mistake{found}, nil
}

// numbers is nil for output that is anything but one number for each of some players.
func numbers(output []byte) []int {
	var values []int
	for word := range bytes.FieldsSeq(output) {
		value, err := strconv.Atoi(string(word))
		if err != nil || len(values) == reference.MaxPlayers {
			return nil
		}
		values = append(values, value)
	}
	return values
}

type mistake struct{ testcases.Mistake }

func (m mistake) ID() string { return m.Mistake.ID }

func (m mistake) Explains(input, output []byte) (*problem.Picture, bool) {
	board := parsed(input)
	ending, ok := m.Explain(board, numbers(output))
	if !ok {
		return nil, false
	}
	return drawEnding(board, ending), true
}

// scaleSeed is far from the suite's fixed seed, so that a scale shows no graded board.
const scaleSeed = 3 << 32

// Scales implements problem.Scaler. Speed comes first, because a small board rules the board's size out.
func (p *Game) Scales(family string) []problem.Scale {
	scales := []problem.Scale{speedScale()}
	names := []string{family, family, "serpentine", "castle-line", "castle-line", "open", "crowded", "maze"}
	for i, name := range names {
		if slices.ContainsFunc(p.Families(), func(f problem.Family) bool { return f.Name == name && f.MaxSize == reference.MaxSide }) {
			scales = append(scales, sizeScale(name, scaleSeed+uint64(i)))
		}
	}
	return scales
}

func generate(family string, seed uint64, size int) reference.Board {
	board, _ := testcases.Generate(family, seed, size)
	return board
}

func speedScale() problem.Scale {
	const side = 9
	withSpeed := func(speed int) []byte {
		board := generate("blocked", scaleSeed, side)
		for i := range board.Speeds {
			board.Speeds[i] = min(board.Speeds[i], speed)
		}
		return board.Format()
	}
	scale := problem.Scale{
		ID: "grows-with-speed", Title: message.New("family.blocked"), Axis: message.New("axis.speed"), Sketch: withSpeed(reference.MaxSpeed),
	}
	for speed := 1000; ; speed *= 10 {
		scale.Steps = append(scale.Steps, problem.Step{Value: int64(speed), Input: func() []byte { return withSpeed(speed) }})
		if speed == reference.MaxSpeed {
			return scale
		}
	}
}

func sizeScale(family string, seed uint64) problem.Scale {
	const sketchSide = 11
	scale := problem.Scale{
		ID: "grows-with-board", Title: message.New("family." + family), Axis: message.New("axis.side"),
		Sketch: generate(family, seed, sketchSide).Format(),
	}
	for _, side := range []int{8, 16, 32, 64, 125, 180, 250, 350, 500, 700, reference.MaxSide} {
		scale.Steps = append(scale.Steps, problem.Step{Value: int64(side), Input: func() []byte { return generate(family, seed, side).Format() }})
	}
	return scale
}
