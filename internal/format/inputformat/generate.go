package inputformat

import (
	"bytes"
	"math/rand/v2"
	"slices"
)

const (
	// maxRetries is how often a line or a repetition is written again when it breaks a rule.
	maxRetries = 60
	// maxCells bounds a count times the sizes within each repetition.
	maxCells = 1_000_000
	// fewCases bounds the cases of an input, and in the family of many cases it is the least bound on the size of each.
	fewCases = 3
	// workPerRepetition is what a repetition counts for beside its bytes, so that empty ones are bounded too.
	workPerRepetition = 8
)

// generator writes one input. It keeps to the format's rules where that is easy, and leaves the rest to be caught by
// the reader.
type generator struct {
	recipe
	format *Format
	random *rand.Rand
	out    []byte
	values values
	styles []style
	// frame is the innermost block being written, or nil.
	frame *frame
	// room holds further upper bounds, which keep sums within their limits.
	room map[*field]int64
	// retrying means that the styles are set aside, since what they gave broke a rule.
	retrying bool
	// recent holds some of the integers written so far.
	recent []int64
	// needle is the first word written, which other fields borrow if borrows is set.
	needle      []rune
	needleField *field
	borrows     bool
	// work counts what was done that left no bytes in out.
	work     int
	tooLarge bool
}

// frame is one run through a block.
type frame struct {
	*block
	count, row int64
	// series holds all the values of each sorted or distinct field, which are drawn together.
	series map[*field][]drawn
	// fixed holds values that the block has chosen for the line being written.
	fixed map[*field][]drawn
}

func newGenerator(f *Format, r recipe, random *rand.Rand) *generator {
	g := &generator{recipe: r, format: f, random: random, values: make(values, len(f.fields)), room: map[*field]int64{}}
	g.borrows = !r.plain && !r.exact && g.chance(0.3)
	common := g.newStyle()
	for range f.fields {
		// Most fields share a style, so that their values are of one magnitude and often meet.
		if g.chance(0.7) {
			g.styles = append(g.styles, common)
		} else {
			g.styles = append(g.styles, g.newStyle())
		}
	}
	return g
}

func (g *generator) chance(p float64) bool { return g.random.Float64() < p }

// between draws uniformly. It gives low if the range is empty.
func (g *generator) between(low, high int64) int64 {
	if low >= high {
		return low
	}
	return low + int64(g.random.Uint64N(max(uint64(high-low)+1, uint64(high-low))))
}

// fits reports whether there is room for that many more things, each of a byte or two.
func (g *generator) fits(count int64) bool {
	g.tooLarge = g.tooLarge || count > int64(g.maxBytes-len(g.out)) || g.work > g.maxBytes
	return !g.tooLarge
}

func (g *generator) steps(steps []step) {
	for _, s := range steps {
		if s.block != nil {
			g.block(s.block)
			continue
		}
		line := s.forms[0]
		if len(s.forms) > 1 {
			line = s.forms[g.random.IntN(len(s.forms))]
		}
		g.retry(func() { g.form(line) }, func([]byte) bool {
			return !slices.ContainsFunc(line.conditions, func(c condition) bool { return !c.holds(g.values) })
		})
	}
}

// retry calls write until what it writes is good, or it has tried often enough.
func (g *generator) retry(write func(), good func(written []byte) bool) {
	start, wasRetrying := len(g.out), g.retrying
	for attempt := 1; g.fits(0); attempt++ {
		if write(); good(g.out[start:]) || attempt == maxRetries {
			break
		}
		g.work += len(g.out) - start + 1
		g.out, g.retrying = g.out[:start], wasRetrying || attempt > maxRetries/4
	}
	g.retrying = wasRetrying
}

func (g *generator) form(line *form) {
	first := true
	for _, f := range line.fields {
		for _, d := range g.field(f) {
			if !first && d.text != "" {
				g.out = append(g.out, ' ')
			}
			g.out, g.values[f.slot], first = append(g.out, d.text...), d.value, false
		}
	}
	g.out = append(g.out, '\n')
}

// field gives the values that a field has on this line.
func (g *generator) field(f *field) []drawn {
	if g.frame != nil && g.frame.fixed[f] != nil {
		return g.frame.fixed[f]
	}
	count := int64(1)
	if f.list != nil {
		count = g.count(*f.list, g.size)
	}
	sortedAnyway := g.orderOf(f) != 0 && f.list == nil && !f.isSize && f.bounds.low.isConstant() && g.frame != nil && !g.frame.ofCases
	if f.across == nil && !sortedAnyway {
		return g.drawMany(f, count)
	}
	if g.frame.series[f] == nil {
		g.frame.series[f] = g.drawMany(f, count*min(g.frame.count, MaxGeneratedBytes))
	}
	if all := g.frame.series[f]; int64(len(all)) >= (g.frame.row+1)*count {
		return all[g.frame.row*count:][:count]
	}
	return nil
}

// count chooses how many there are of something, at most most if the format leaves that open.
func (g *generator) count(bounds interval, most int64) int64 {
	low, high := bounds.whole(g.values)
	count := max(0, g.sizeWithin(low, high, most))
	if !g.fits(count) {
		return 0
	}
	return count
}

func (g *generator) sizeWithin(low, high, most int64) int64 {
	high = max(low, min(high, most))
	switch {
	case g.family == Least && !g.retrying:
		return low
	case g.retrying && g.chance(0.5):
		// A bound on a product of sizes is met only if one of them is much smaller.
		return max(low, high>>g.random.IntN(20))
	case !g.retrying && (g.exact || g.plain || g.chance(0.5)):
		return high
	default:
		return g.between(low, high)
	}
}

func (g *generator) mostCases() int64 {
	switch {
	case g.family == ManyCases:
		return g.size
	case g.exact:
		return 1
	default:
		return min(g.size, fewCases)
	}
}

func (g *generator) block(b *block) {
	most := g.size
	if b.ofCases {
		most = g.mostCases()
	}
	outer, size := g.frame, g.size
	g.frame = &frame{block: b, count: g.count(b.count, most), series: map[*field][]drawn{}, fixed: map[*field][]drawn{}}
	defer func() { g.frame, g.size = outer, size }()
	if g.size = min(size, max(fewCases, maxCells/max(1, g.frame.count))); b.ofCases && g.family == ManyCases {
		g.size = min(size, max(fewCases, size/max(1, g.frame.count)))
	}
	switch {
	case b.grid != nil:
		g.grid(b.grid)
	case b.graph != nil:
		g.graph(b.graph)
	case b.matrix != nil:
		g.matrix(b.matrix)
	default:
		g.repetitions(b)
	}
}

func (g *generator) repetitions(b *block) {
	seen, totals := map[string]bool{}, make([]int64, len(b.sums))
	for ; g.frame.row < g.frame.count && g.fits(0); g.frame.row++ {
		g.work += workPerRepetition
		share := func(i int) int64 {
			return (b.sums[i].limit.whole(g.values) - totals[i]) / (g.frame.count - g.frame.row)
		}
		for i, s := range b.sums {
			for _, f := range s.term.fields() {
				g.room[f] = share(i)
			}
		}
		g.retry(func() { g.steps(b.steps) }, func(written []byte) bool {
			if g.narrowsIfOverShare(b, share) {
				return false
			}
			firstLine, _, _ := bytes.Cut(written, []byte("\n"))
			if seen[string(written)] || b.sentinel != "" && string(firstLine) == b.sentinel {
				return false
			}
			if b.distinct {
				seen[string(written)] = true
			}
			return true
		})
		for i, s := range b.sums {
			totals[i] += s.term.whole(g.values)
		}
	}
	if b.sentinel != "" {
		g.out = append(g.out, b.sentinel+"\n"...)
	}
}

// narrowsIfOverShare reports whether a repetition took more than its share of one of the block's sums. It then halves the
// room of a value in that sum, for the next try.
func (g *generator) narrowsIfOverShare(b *block, share func(sum int) int64) bool {
	for i, s := range b.sums {
		if fields := s.term.fields(); len(fields) > 0 && s.term.whole(g.values) > share(i) {
			f := fields[g.random.IntN(len(fields))]
			g.room[f] = g.values[f.slot].whole / 2
			return true
		}
	}
	return false
}

func (g *generator) matrix(m *matrix) {
	rows, columns := g.frame.count, g.count(*m.row.list, 0)
	cells := g.drawMany(m.row, rows*columns)
	for row := range rows {
		if !g.fits(columns) || int64(len(cells)) < rows*columns {
			return
		}
		line := cells[row*columns:][:columns]
		for column := int64(0); m.symmetric && column < row; column++ {
			line[column] = cells[column*columns+row]
		}
		if m.diagonal != nil {
			line[row] = drawnInteger(m.diagonal.whole(g.values))
		}
		g.frame.fixed[m.row] = line
		g.steps(g.frame.steps)
	}
}

func (g *generator) grid(rule *grid) {
	rows, columns := int(g.frame.count), int(g.count(rule.row.bounds, 0))
	if !g.fits(int64(rows) * int64(columns+1)) {
		return
	}
	inset := 0
	if rule.border != 0 {
		inset = 1
	}
	innerRows, innerColumns := max(0, rows-2*inset), max(0, columns-2*inset)
	inner := g.characters(rule.row, innerRows*innerColumns, rule.tallies)
	for row := range rows {
		line := slices.Repeat([]rune{rule.border}, columns)
		if row >= inset && row < rows-inset && innerColumns > 0 {
			copy(line[inset:], inner[(row-inset)*innerColumns:][:innerColumns])
		}
		g.out = append(append(g.out, string(line)...), '\n')
	}
}
