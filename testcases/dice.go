package testcases

import "hash/fnv"

// dice is SplitMix64. It is written out because boards must be the same bytes under every Go release, and
// math/rand promises that only for its raw streams.
type dice struct{ state uint64 }

// newDice gives each name its own stream for a seed.
func newDice(name string, seed uint64) *dice {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	d := &dice{state: seed}
	d.state = d.next() ^ hash.Sum64()
	return d
}

func (d *dice) next() uint64 {
	d.state += 0x9E3779B97F4A7C15
	z := (d.state ^ d.state>>30) * 0xBF58476D1CE4E5B9
	z = (z ^ z>>27) * 0x94D049BB133111EB
	return z ^ z>>31
}

func (d *dice) below(n int) int           { return int(d.next() % uint64(n)) }
func (d *dice) between(low, high int) int { return low + d.below(max(low, high)-low+1) }
func (d *dice) percent(chance int) bool   { return d.below(100) < chance }
func (d *dice) oneOf(values ...int) int   { return values[d.below(len(values))] }

// order is 0 to n-1, shuffled.
func (d *dice) order(n int) []int {
	values := make([]int, n)
	for i := range values {
		j := d.below(i + 1)
		values[i] = values[j]
		values[j] = i
	}
	return values
}
