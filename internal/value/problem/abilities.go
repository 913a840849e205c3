package problem

import (
	"context"
	"iter"
	"time"

	"judge/internal/base/message"
)

// The interfaces here are optional. Each one that a Problem has makes its explanations better. Every input
// that they take or give is valid and canonical, unless the Problem is a Vetter.

// Vetter is a Problem whose generated and reduced inputs may be invalid.
type Vetter interface {
	// Vet refuses an invalid input with a message.Message.
	Vet(ctx context.Context, input []byte) error
}

// Cautious is a Problem whose fresh inputs keep to more rules than its valid ones do.
type Cautious interface {
	// IsFair reports whether an input that was made in some other way keeps to them too.
	IsFair(input []byte) bool
}

// Caller is a Problem whose tests are calls of a student's functions.
type Caller interface {
	// Transcribe words a run, whose output may be unfinished, as a language writes calls.
	Transcribe(language string, c Case, output []byte) (Transcript, error)
}

// WrongCall is the id of a Caller's Judgement.Reason, which the Cause of a Transcript says more precisely.
const WrongCall = "function.wrong"

// Transcript is a run of a function problem.
type Transcript struct {
	// Calls has one on each line, up to the first that gave a wrong result or none. Expected and Got are that call's results
	// or, if all were right, a line for each.
	Calls, Expected, Got string
	// Cause is zero if all were right.
	Cause message.Message
	// Output is the results so far, as JSON.
	Output []byte
}

// Hurrier is a Solver whose programs may never end on an input that only seems valid.
type Hurrier interface {
	// Hurried gives the same Solver, except that it refuses an input that takes longer than this.
	Hurried(cpu time.Duration) Solver
}

// CrossChecker is a Problem that has further right solutions beside the one that answers fresh inputs.
type CrossChecker interface {
	// CrossCheck refuses, with a message.Message, a case on which one of them is wrong or crashes, or whose
	// own answer the problem would reject.
	CrossCheck(ctx context.Context, c Case) error
}

// Generator is a Problem that can make fresh inputs.
type Generator interface {
	Families() []Family
	Generate(ctx context.Context, family string, seed uint64, size int) ([]byte, error)
}

// Varier is a Problem that knows too little of its inputs' rules to generate many valid ones.
type Varier interface {
	// Vary makes one small change to a valid input, which often leaves it valid. It gives nil if there is no need to.
	Vary(input []byte, seed uint64) []byte
}

// Family is a kind of input, and the sizes in which it comes.
type Family struct {
	Name                          string
	Title                         message.Message
	MinSize, DefaultSize, MaxSize int
}

// Prober is a Problem that knows small inputs on which programs often fail.
type Prober interface {
	Probes() [][]byte
}

// Reducer is a Problem whose inputs can be made simpler.
type Reducer interface {
	// Complexity orders inputs when compared element by element.
	Complexity(input []byte) []int
	// Reductions yields inputs of lower complexity, the boldest steps first.
	Reductions(input []byte) iter.Seq[[]byte]
}

// Diagnoser is a Problem that can recognise mistakes from what a program prints.
type Diagnoser interface {
	// Diagnose returns nil unless one mistake clearly fits.
	Diagnose(observe Observer) (Mistake, error)
}

// Observer runs a program on inputs and gives its outputs, with nil for a run that did not end normally.
type Observer func(inputs [][]byte) ([][]byte, error)

// Mistake is a known misunderstanding. The catalogue describes it under "mistake." and its ID.
type Mistake interface {
	ID() string
	// Explains reports whether this mistake gives that wrong output on that input. The picture, which may be nil, shows
	// how.
	Explains(input, output []byte) (*Picture, bool)
}

// Scaler is a Problem that can say which inputs show how a program's cost grows.
type Scaler interface {
	// Scales lists what to try on a program that was too slow on the given family, which may be empty.
	Scales(family string) []Scale
}

// Scale is a series of inputs in which one quantity grows.
type Scale struct {
	// ID names the finding, as a Mistake's does, if a program's time outgrows its limit on this scale.
	ID string
	// Title names the kind of input, and Axis the quantity.
	Title, Axis message.Message
	// Sketch is a small input of the kind.
	Sketch []byte
	Steps  []Step
}

// Step is one input of a Scale, built on demand. Input gives nil if that fails.
type Step struct {
	Value int64
	Input func() []byte
}

// Drawer is a Problem whose inputs can be shown as pictures.
type Drawer interface {
	// Draw returns nil for an input that is too large to draw.
	Draw(input []byte) *Picture
	// Describe gives the input's size in a few words.
	Describe(input []byte) message.Message
}

// Picture is a grid that fills up frame by frame. Frame 0 is the start.
type Picture struct {
	Cols   int     `json:"cols"`
	Tiles  []Tile  `json:"tiles"`
	Frames []Frame `json:"frames"`
}

// Tile is one square of a Picture.
type Tile struct {
	Solid bool `json:"solid,omitempty"`
	// Owner is 0 for nobody. Otherwise it holds the tile from Frame on, and in that frame the tile also shows the
	// number Mark.
	Owner int `json:"owner,omitempty"`
	Frame int `json:"frame,omitempty"`
	Mark  int `json:"mark,omitempty"`
}

// Frame is one step of a Picture, with each owner's total after it.
type Frame struct {
	Caption message.Message `json:"caption"`
	Totals  []int           `json:"totals"`
}
