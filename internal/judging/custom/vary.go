package custom

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"

	"judge/internal/base/message"
	"judge/internal/value/problem"
)

// Samples beyond this many, or larger than this, are not varied.
const maxVariedSamples, maxVariedBytes = 16, 16 << 10

// varySample makes a few small changes to one of the samples, which it knows nothing about. Many of the results are
// invalid, and are weeded out by the validators. It never reads a hidden test.
func (p *basic) varySample(ctx context.Context, seed uint64) ([]byte, error) {
	var samples []text
	for _, test := range p.suite.Tests {
		if !test.Sample || len(samples) == maxVariedSamples {
			continue
		}
		c, err := test.Load(ctx)
		if err != nil {
			return nil, err
		}
		input, err := c.Input.Head(maxVariedBytes + 1)
		if err != nil {
			return nil, err
		}
		if sample := textOf(input); len(input) <= maxVariedBytes && len(sample.places()) > 0 {
			samples = append(samples, sample)
		}
	}
	if len(samples) == 0 {
		return nil, message.New("input.no-sample")
	}
	return vary(rand.New(rand.NewPCG(seed, 0)), samples).bytes(), nil
}

// Vary implements problem.Varier.
func (p generating) Vary(input []byte, seed uint64) []byte {
	t := textOf(input)
	if p.manifest.Format.Accepted() != "" || p.manifest.Vetting != problem.Strict || len(t.places()) == 0 {
		return nil
	}
	v := varier{rand.New(rand.NewPCG(seed, 0)), t}
	return v.change(t).bytes()
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func vary(random *rand.Rand, samples []text) text {
	v := varier{random, oneOf(random, samples...)}
	t := v.donor
	for range oneOf(random, 1, 1, 2, 2, 3, 4, 6) {
		v.donor = oneOf(random, samples...)
		t = v.change(t)
	}
	return t
}

// varier's methods each give a changed copy of a text.
type varier struct {
	random *rand.Rand
	// donor is a sample from which values are borrowed.
	donor text
}

func (v varier) change(t text) text {
	change := oneOf(v.random, v.changeToken, v.changeToken, v.changeToken, v.changeToken, v.copyToken, v.swapTokens, v.copyLine, v.repeatLine, v.repeatToken, v.dropSomething)
	if places := t.places(); len(places) > 0 {
		return change(t, oneOf(v.random, places...))
	}
	return t
}

func (t text) places() (all []place) {
	for line, tokens := range t {
		for token := range tokens {
			all = append(all, place{line, token})
		}
	}
	return all
}

func (t text) at(p place) string { return t[p.line][p.token] }

func (v varier) changeToken(t text, at place) text {
	const mostDigits, hugeNumber = 10, 1 << 60
	if n, isNumber := t.number(at); isNumber && n > -hugeNumber && n < hugeNumber {
		size, power := max(n, -n), int64(1)
		for range v.random.IntN(mostDigits) {
			power *= 10
		}
		return t.with(at, oneOf(v.random, n+1, n-1, n+2, n/2, 2*n, -n, 0, 1, v.random.Int64N(size+2), v.random.Int64N(2*size+10), power, v.random.Int64N(power+1)))
	}
	word, borrowed := []rune(t.at(at)), []rune(v.like(t, at))
	i, c := v.random.IntN(len(word)), oneOf(v.random, borrowed...)
	if _, err := strconv.Atoi(string(word[i])); err == nil {
		c = '0' + v.random.Int32N(10)
	}
	switch v.random.IntN(6) {
	case 0:
		word = slices.Insert(word, i, c)
	case 1:
		word = append(word, word[i:]...)
	case 2:
		word = append(word[:i], word[min(i+1, len(word)-1):]...)
	default:
		word[i] = c
	}
	return t.withToken(at, string(word))
}

// like gives a token of the donor that stands where this one does in a line of the same length, or else any.
func (v varier) like(t text, at place) string {
	all := v.donor.places()
	alike := slices.DeleteFunc(slices.Clone(all), func(p place) bool { return p.token != at.token || len(v.donor[p.line]) != len(t[at.line]) })
	if len(alike) < 2 || v.random.IntN(4) == 0 {
		alike = all
	}
	return v.donor.at(oneOf(v.random, alike...))
}

func (v varier) copyToken(t text, at place) text { return t.withToken(at, v.like(t, at)) }

func (v varier) swapTokens(t text, at place) text {
	other := place{at.line, v.random.IntN(len(t[at.line]))}
	if line := v.random.IntN(len(t)); other == at && len(t[line]) == len(t[at.line]) {
		other.line = line
	}
	return t.withToken(at, t.at(other)).withToken(other, t.at(at))
}

func (v varier) copyLine(t text, at place) text {
	changed := slices.Clone(t)
	changed[at.line] = oneOf(v.random, v.donor...)
	return changed
}

// repeatLine adds a changed copy of a line, and raises a number that may count such lines.
func (v varier) repeatLine(t text, at place) text {
	longer := v.changeToken(slices.Insert(slices.Clone(t), at.line, t[at.line]), at)
	return v.raiseOne(longer, t.counters(place{at.line, 0}, func(n int64, counter place) bool { return n > 0 && n <= int64(len(t)-counter.line) }))
}

// repeatToken does the same within a line.
func (v varier) repeatToken(t text, at place) text {
	longer, length := slices.Clone(t), int64(len(t[at.line]))
	longer[at.line] = slices.Insert(slices.Clone(t[at.line]), at.token, v.like(t, at))
	return v.raiseOne(longer, t.counters(at, func(n int64, _ place) bool { return n >= length-1 && n <= length+1 }))
}

func (v varier) raiseOne(t text, counters []place) text {
	if len(counters) == 0 {
		return t
	}
	return t.lowered(oneOf(v.random, counters...), -1)
}

func (v varier) dropSomething(t text, _ place) text {
	const considered = 30
	skipped := v.random.IntN(considered)
	for shorter := range oneOf(v.random, t.withoutLines, t.withoutTokens) {
		if skipped--; skipped < 0 {
			return shorter
		}
	}
	return t
}
