package signature

import (
	"math"
	"slices"
)

func (g *generator) whole(t *Type) int64 {
	low, high := t.usualValues(g.known)
	simplest := max(low, min(0, high))
	near := func(distance int64) int64 {
		return g.within(max(low, term{offset: -distance}.from(simplest)), min(high, term{offset: distance}.from(simplest)))
	}
	var n int64
	switch {
	case g.ofNumbers && g.family == randomFamily && g.size > smallSize:
		n = g.within(min(g.size-g.size/4, high), min(g.size, high))
	case len(g.numbers) > 0 && g.oneIn(4):
		n = g.numbers[g.IntN(len(g.numbers))] + []int64{0, 0, 0, 1, -1}[g.IntN(5)]
	case g.family == extremeFamily && !g.oneIn(4):
		n = []int64{low, high, high, low + 1, high - 1, simplest}[g.IntN(6)]
	case g.family == closeFamily:
		n = near(g.spread)
	case g.oneIn(2):
		n = near(2*g.size + g.spread)
	default:
		n = g.within(low, high)
	}
	if n < low || n > high {
		n = g.within(low, high)
	}
	g.numbers = append(g.numbers, n)
	return n
}

// real has few decimals, unless the bounds leave no room for that.
func (g *generator) real(t *Type) float64 {
	low, high := t.usualReals()
	if simplest := max(low, min(0, high)); g.family == closeFamily {
		return max(low, min(simplest+float64(g.within(-g.spread, g.spread))/2, high))
	}
	share := g.Float64()
	if g.family == extremeFamily && g.oneIn(2) {
		share = math.Round(share)
	}
	x := max(low, min(low*(1-share)+high*share, high))
	if rounded := math.Round(x*100) / 100; rounded >= low && rounded <= high {
		return rounded + 0 // Adding zero turns a negative zero into a plain one.
	}
	return x
}

func (t *Type) usualReals() (low, high float64) {
	if t.reals == nil {
		return -usualValue, usualValue
	}
	return t.reals[0], t.reals[1]
}

func (t *Type) usualAlphabet() []rune {
	if t.alphabet == nil {
		return []rune(usualAlphabet)
	}
	return t.alphabet
}

// reusedText is None if a new text is to be made.
func (g *generator) reusedText(t *Type) Value {
	if len(g.texts) > 0 && g.oneIn(3) {
		if earlier := g.texts[g.IntN(len(g.texts))]; len(earlier.Text) <= usualLength && t.misfitIn(earlier, g.known) == nil {
			return earlier
		}
	}
	return Value{}
}

func (g *generator) text(t *Type, length int64) (made Value) {
	defer func() { g.texts = append(g.texts, made) }()
	if t.words != nil {
		return text(t.words[g.Int64N(g.choices(len(t.words)))])
	}
	alphabet := t.usualAlphabet()
	if g.family == extremeFamily {
		// A few characters from anywhere in the alphabet meet often, as the first few do in the close family.
		few := make([]rune, min(1+g.spread, 4*int64(len(alphabet))))
		for i := range few {
			few[i] = alphabet[g.IntN(len(alphabet))]
		}
		alphabet = few
	}
	characters := make([]rune, length)
	hasSpaces := slices.Contains(t.alphabet, ' ')
	for i := range characters {
		if characters[i] = alphabet[g.Int64N(g.choices(len(alphabet)))]; hasSpaces && g.oneIn(5) {
			characters[i] = ' '
		}
		if t.singleSpaces && characters[i] == ' ' && (i == 0 || i == len(characters)-1 || characters[i-1] == ' ') {
			characters[i] = t.usualAlphabet()[0]
		}
	}
	g.room -= length
	return text(string(characters))
}

// choices is how many of some words or characters are in use.
func (g *generator) choices(all int) int64 {
	if g.family == closeFamily {
		return min(int64(all), 1+g.spread)
	}
	return int64(all)
}
