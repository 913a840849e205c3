package inputformat

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// spread is how numbers are drawn from their range.
type spread int

const (
	uniform spread = iota
	// window draws from the few values nearest to 0, so that many are equal.
	window
	// logarithmic makes every magnitude as likely as any other.
	logarithmic
	// nearBounds draws the bounds, their neighbours, and 0.
	nearBounds
	nearTop
	top
	bottom
	// repeated draws one value, and keeps to it.
	repeated
)

// style is how one field's values are drawn throughout one input.
type style struct {
	spread spread
	width  int64
	// echo is the chance that a value is an earlier one again, or nearly.
	echo float64
	// decimals is how many a real gets, and variety how many of an alphabet's characters or a field's choices are used.
	decimals, variety int
	// The fields below are filled in when they are first needed.
	kept       *int64
	characters []rune
	lastText   []rune
}

func pick[T any](g *generator, choices ...T) T { return choices[g.random.IntN(len(choices))] }

func (g *generator) newStyle() style {
	s := style{
		spread: pick(g, uniform, uniform, window, window, window, logarithmic, logarithmic, nearBounds),
		width:  pick[int64](g, 1, 2, 3, 5, 5, 10, 10, 20, 50, 100, 1000), echo: pick(g, 0, 0, 0.15, 0.4),
		decimals: pick(g, 0, 1, 1, 2, 3, 6), variety: pick(g, 2, 2, 3, 4, 6, math.MaxInt, math.MaxInt),
	}
	switch g.family {
	case SmallValues:
		s.spread, s.width = window, pick[int64](g, 1, 2, 3, 4, 6, 9)
	case Extreme:
		s.spread, s.width = pick(g, nearBounds, nearTop, top), pick[int64](g, 1, 3, 100)
	case Equal:
		s.spread, s.variety, s.echo = repeated, 1, 0
	case Least:
		s.spread, s.variety, s.echo = bottom, 1, 0
	case Greatest:
		s.spread, s.variety, s.echo = top, 1, 0
	case Path, Star:
		s.spread = pick(g, s.spread, top)
	case Random, Ascending, Descending:
		if g.exact {
			s.spread, s.variety, s.echo = uniform, math.MaxInt, 0
		} else if g.plain {
			s.spread, s.width, s.variety, s.echo = window, pick[int64](g, 9, 20, 99), math.MaxInt, 0
		}
	}
	return s
}

// drawn is a value with the text that stands for it in the input.
type drawn struct {
	value
	text string
}

func drawnInteger(n int64) drawn { return drawn{wholeValue(n), strconv.FormatInt(n, 10)} }

// orderOf gives the order that the field asks for, or else the one that the family does.
func (g *generator) orderOf(f *field) int {
	switch {
	case f.order != 0:
		return f.order
	case g.family == Ascending:
		return 1
	case g.family == Descending:
		return -1
	default:
		return 0
	}
}

// drawMany draws a field's values together, so that they can be distinct and in order.
func (g *generator) drawMany(f *field, count int64) (all []drawn) {
	if !g.fits(2 * count) {
		return nil
	}
	if f.distinct && f.kind == integerKind {
		all = g.distinctIntegers(f, count)
	} else {
		all = g.drawEach(f, count)
	}
	if order := g.orderOf(f); order != 0 {
		slices.SortFunc(all, func(a, b drawn) int {
			return order * entryOf(f, a.value, []byte(a.text)).compare(entryOf(f, b.value, []byte(b.text)))
		})
	}
	return all
}

func (g *generator) drawEach(f *field, count int64) (all []drawn) {
	size, wasRetrying := g.size, g.retrying
	defer func() { g.size, g.retrying = size, wasRetrying }()
	g.size = min(size, max(fewCases, maxCells/max(1, count)))
	seen, written := map[entry]bool{}, int64(0)
	for collisions := 0; int64(len(all)) < count && collisions < maxRetries && g.fits(written); {
		d := g.draw(f)
		if e := entryOf(f, d.value, []byte(d.text)); f.distinct && seen[e] {
			collisions++
			g.work, g.retrying, g.size = g.work+len(d.text), true, max(g.size, int64(collisions))
			continue
		} else if f.distinct {
			seen[e] = true
		}
		all, collisions, written = append(all, d), 0, written+int64(len(d.text))+1
	}
	return all
}

// distinctIntegers shuffles a range, remembering only the places that it has touched.
func (g *generator) distinctIntegers(f *field, count int64) (all []drawn) {
	low, high := f.bounds.whole(g.values)
	if s := g.styles[f.slot]; !g.retrying && (s.spread == top || s.spread == nearTop) {
		low = max(low, saturated(high, -count-s.width+1))
	} else if !g.retrying && s.spread != uniform {
		low, high = windowOf(low, high, count+s.width-1)
	}
	moved := map[int64]int64{}
	at := func(place int64) int64 {
		if n, ok := moved[place]; ok {
			return n
		}
		return place
	}
	for i := int64(0); i < count && low <= high && uint64(i) <= uint64(high-low); i++ {
		place := g.between(low+i, high)
		all, moved[place] = append(all, drawnInteger(at(place))), at(low+i)
	}
	return all
}

// saturated adds, and stops at the ends of 64 bits.
func saturated(a, b int64) int64 {
	if b > 0 {
		return min(a, math.MaxInt64-b) + b
	}
	return max(a, math.MinInt64-b) + b
}

// windowOf narrows a range to the values within width of the one that is nearest to 0.
func windowOf(low, high, width int64) (int64, int64) {
	simplest := min(max(0, low), high)
	return max(low, saturated(simplest, -width)), min(high, saturated(simplest, width))
}

func (g *generator) draw(f *field) drawn {
	s := &g.styles[f.slot]
	switch f.kind {
	case integerKind:
		return drawnInteger(g.integer(f, s))
	case realKind:
		return g.real(f, s)
	case choiceKind:
		if g.retrying || s.variety > 1 {
			return drawn{text: pick(g, f.choices...)}
		}
		return drawn{text: f.choices[g.number(s, 0, int64(len(f.choices)-1), 1)]}
	default:
		text := g.writing(f, s)
		return drawn{wholeValue(int64(len(text))), string(text)}
	}
}

func (g *generator) boundsOf(f *field) (low, high int64) {
	low, high = f.bounds.whole(g.values)
	if room, bounded := g.room[f]; bounded {
		high = max(low, min(high, room))
	}
	return low, high
}

func (g *generator) integer(f *field, s *style) (n int64) {
	const remembered = 32
	switch low, high := g.boundsOf(f); {
	case f.edgesOf != nil && !slices.ContainsFunc(f.edgesOf.nodes.fields(), func(nodes *field) bool { return nodes.slot > f.slot }):
		return g.edgeCount(f, low, high)
	case f.countsCases && g.family == ManyCases && !g.retrying:
		return g.sizeWithin(max(low, min(high, g.size)/2), high, g.size)
	case f.countsCases:
		return g.sizeWithin(low, high, g.mostCases())
	case f.isSize:
		return g.sizeWithin(low, high, g.size)
	case g.near > 0 && !g.retrying:
		high = max(low, min(high, g.near))
		return g.between(max(low, high-high/100), high)
	case len(g.recent) > 0 && !g.retrying && g.chance(s.echo):
		n = min(max(saturated(pick(g, g.recent...), pick[int64](g, 0, 0, 1, -1)), low), high)
	default:
		n = g.number(s, low, high, 1)
	}
	if len(g.recent) < remembered {
		g.recent = append(g.recent, n)
	} else {
		g.recent[g.random.IntN(remembered)] = n
	}
	return n
}

// number draws from a range in the given style. A window's width is in multiples of unit.
func (g *generator) number(s *style, low, high, unit int64) int64 {
	how := s.spread
	if g.retrying {
		how = pick(g, uniform, logarithmic)
	}
	if low >= high {
		return low
	}
	switch how {
	case window:
		return g.between(windowOf(low, high, s.width*unit))
	case logarithmic:
		return g.between(windowOf(low, high, 1<<g.random.IntN(min(63, bits.Len64(uint64(high-low))+1))))
	case nearBounds:
		return min(max(pick(g, low, low, low+1, high, high, high-1, 0, unit, -unit), low), high)
	case nearTop:
		return g.between(max(low, saturated(high, -s.width*unit)), high)
	case top:
		return high
	case bottom:
		return low
	case repeated:
		if s.kept == nil {
			s.kept = new(g.number(&style{spread: pick(g, window, logarithmic, uniform), width: s.width}, low, high, unit))
		}
		return min(max(*s.kept, low), high)
	default:
		return g.between(low, high)
	}
}

// real draws a whole number of steps of a power of ten.
func (g *generator) real(f *field, s *style) drawn {
	const exactUpTo, mostDecimals = 1 << 52, 9
	low, high := f.bounds.low.real(g.values), f.bounds.high.real(g.values)
	decimals := min(s.decimals, f.decimals)
	if g.retrying {
		decimals = g.random.IntN(1 + min(f.decimals, mostDecimals))
	}
	steps := func(x float64) float64 { return min(max(x*math.Pow10(decimals), -exactUpTo), exactUpTo) }
	for decimals < min(f.decimals, mostDecimals) && !(math.Floor(steps(high))-math.Ceil(steps(low)) >= 2) {
		decimals++
	}
	// The product of a bound and a power of ten may be just off a whole number that it stands for.
	const slack = 1e-6
	n := g.number(s, int64(math.Ceil(steps(low)-slack)), int64(math.Floor(steps(high)+slack)), int64(math.Pow10(decimals)))
	x := float64(n) / math.Pow10(decimals)
	return drawn{value{real: x}, f.formatReal(x)}
}

func (f *field) formatReal(x float64) string {
	text := formatReal(x + 0) // Adding 0 turns -0 into 0.
	if _, fraction, hasPoint := strings.Cut(text, "."); f.exactDecimals && len(fraction) < f.decimals {
		if !hasPoint {
			text += "."
		}
		text += strings.Repeat("0", f.decimals-len(fraction))
	}
	return text
}
