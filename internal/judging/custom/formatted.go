package custom

import (
	"iter"
	"sync"

	"judge/internal/format/inputformat"
	"judge/internal/value/problem"
)

// Figures implements problem.Illustrator.
func (p *basic) Figures(input []byte) []problem.Figure {
	if p.format == nil {
		return nil
	}
	return p.format.Figures(input)
}

// formatted is a Problem whose input format makes, shrinks and grows its inputs.
type formatted struct {
	generating
	// shrinker is the format, loosened if it is only proposed.
	shrinker *inputformat.Format
	probes   func() [][]byte
}

func newFormatted(p generating) (_ formatted, err error) {
	shrinker := p.format
	if p.manifest.Format.Proposed {
		shrinker, err = inputformat.Loosened(p.manifest.Format.Text)
	}
	return formatted{generating: p, shrinker: shrinker, probes: sync.OnceValue(p.format.Probes)}, err
}

// Probes implements problem.Prober.
func (p formatted) Probes() [][]byte { return p.probes() }

// Scales implements problem.Scaler.
func (p formatted) Scales(family string) []problem.Scale { return p.format.Scales(family) }

// Complexity implements problem.Reducer.
func (p formatted) Complexity(input []byte) []int { return p.shrinker.Complexity(input) }

// Reductions implements problem.Reducer. A valid input need not fit a proposed format, and is then shrunk as plain text.
func (p formatted) Reductions(input []byte) iter.Seq[[]byte] {
	if p.manifest.Format.Proposed && p.shrinker.Check(input) != nil {
		return reducer{}.Reductions(input)
	}
	return p.shrinker.Reductions(input)
}
