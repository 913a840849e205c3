package winnow

import (
	"math/bits"
	"slices"
)

const (
	// maxFingerprints is about the most that an index holds. A class that has more is winnowed down to them.
	maxFingerprints = 10 << 20
	// rowBits is the low part of an entry, which says whose it is. The rest is a fingerprint.
	rowBits = 22
	rowMask = 1<<rowBits - 1
	// partBits is the high part, by which entries are split so that they can be sorted and let go a part at a time.
	partBits = 6
	parts    = 1 << partBits
	// A fingerprint is dense if one work in denseShare has it, and at least minDense do.
	denseShare, minDense = 10, 16
)

// An index finds the weight that each two works share. Its rows are the works, with each author's together.
//
// Most fingerprints are rare, and have a list of their holders. For those that many works have, such lists would take
// time by the square of the class for each one, so they are bits instead, and are counted 64 at once.
type index struct {
	rows []row
	// lists has, for each rare fingerprint, its weight and then its holders in falling order.
	lists []int32
	// wordWeights has the weight of all the fingerprints in each word of a row's dense bits.
	wordWeights []int32
	// nextBits has, for each weight, the next free bit in its last word.
	nextBits [fullWeight + 1]int
	// span is how many tokens there are for each fingerprint.
	span float64
	// shared is scratch space for matches.
	shared []int32
}

type row struct {
	// work is its place among the caller's works, and author counts from 0.
	work, author, language int
	reference              bool
	// digest is zero if having the same text as another says nothing.
	digest digest
	// lists has where those of its fingerprints start that another row has too.
	lists []int32
	dense []uint64
	heft
}

// newIndex takes the works in the given order, and holds about limit fingerprints at most. It calls step for each
// work and each part, and stops if that fails.
func newIndex(works []Work, order []int, given starter, limit int, step func() error) (*index, error) {
	x := &index{rows: make([]row, len(order)), shared: make([]int32, len(order))}
	total := 0
	for _, work := range works {
		total += work.Code.Len() * len(views)
	}
	// Winnowing keeps about two hashes of every window+1.
	window := 1
	if total > limit {
		window = 2 * total / limit
	}
	x.span = float64(window+1) / float64(2*len(views))
	var entries [parts][]uint64
	for part := range entries {
		entries[part] = make([]uint64, 0, min(total, limit+limit/8)/parts)
	}
	languages, author := map[*lexicon]int{}, 0
	for r, i := range order {
		if err := step(); err != nil {
			return nil, err
		}
		code := works[i].Code
		if r > 0 && works[i].Author != works[order[r-1]].Author {
			author++
		}
		if _, seen := languages[code.language]; !seen {
			languages[code.language] = len(languages) % 64
		}
		x.rows[r] = row{work: i, author: author, language: languages[code.language], reference: works[i].Reference, digest: code.digest}
		prints, tokens := fingerprints(code, given, window)
		if x.rows[r].tokens = tokens; tokens == 0 && given.isIn(code) {
			x.rows[r].digest = digest{}
		}
		x.rows[r].prints = len(prints)
		for _, f := range prints {
			part := f >> (64 - partBits)
			entries[part] = append(entries[part], f&^rowMask|uint64(r))
		}
	}
	class := x.authorsByLanguage()
	for part := range entries {
		if err := step(); err != nil {
			return nil, err
		}
		slices.Sort(entries[part])
		x.fill(slices.Compact(entries[part]), &class)
		entries[part] = nil
	}
	return x, nil
}

// fill takes sorted entries.
func (x *index) fill(entries []uint64, class *[64]int) {
	for len(entries) > 0 {
		count := 1
		for count < len(entries) && entries[count]>>rowBits == entries[0]>>rowBits {
			count++
		}
		holders := entries[:count]
		entries = entries[count:]
		weight := x.weigh(holders, class)
		for _, entry := range holders {
			x.rows[entry&rowMask].add(weight)
		}
		if count >= max(minDense, len(x.rows)/denseShare) {
			x.addBit(weight, holders)
		} else if count > 1 {
			x.addList(weight, holders)
		}
	}
}

// authorsByLanguage counts those who wrote anything of their own in each language.
func (x *index) authorsByLanguage() (class [64]int) {
	var counted [64]int
	for _, row := range x.rows {
		if row.prints > 0 && counted[row.language] != row.author+1 {
			counted[row.language] = row.author + 1
			class[row.language]++
		}
	}
	return class
}

// weigh sets the authors who have a fingerprint against those who could: the ones who write in its holders' languages.
func (x *index) weigh(holders []uint64, class *[64]int) int32 {
	having, able, lastAuthor, languages := 0, 0, -1, uint64(0)
	for _, entry := range holders {
		row := &x.rows[entry&rowMask]
		if row.author != lastAuthor {
			having, lastAuthor = having+1, row.author
		}
		if bit := uint64(1) << row.language; languages&bit == 0 {
			able, languages = able+class[row.language], languages|bit
		}
	}
	return weightOf(having, able)
}

func (x *index) addList(weight int32, holders []uint64) {
	start := int32(len(x.lists))
	x.lists = append(x.lists, weight)
	for _, entry := range slices.Backward(holders) {
		row := &x.rows[entry&rowMask]
		x.lists, row.lists = append(x.lists, int32(entry&rowMask)), append(row.lists, start)
	}
}

func (x *index) addBit(weight int32, holders []uint64) {
	next := &x.nextBits[weight]
	if *next%64 == 0 {
		*next, x.wordWeights = 64*len(x.wordWeights), append(x.wordWeights, weight)
		for r := range x.rows {
			x.rows[r].dense = append(x.rows[r].dense, 0)
		}
	}
	for _, entry := range holders {
		x.rows[entry&rowMask].dense[*next/64] |= 1 << (*next % 64)
	}
	*next++
}

// matches scores a row against each row from a later one on, and tells visit whose that is.
func (x *index) matches(r, from int, visit func(author int, m match)) {
	clear(x.shared[from:])
	own := &x.rows[r]
	for _, start := range own.lists {
		// The row itself is in the list, which ends the loop.
		for weight, at := x.lists[start], start+1; int(x.lists[at]) >= from; at++ {
			x.shared[x.lists[at]] += weight
		}
	}
	for o := from; o < len(x.rows); o++ {
		other := &x.rows[o]
		if own.reference && other.reference {
			continue
		}
		shared := x.shared[o] + x.denseWeight(own.dense, other.dense)
		m := match{
			a: int32(min(own.work, other.work)), b: int32(max(own.work, other.work)),
			shared: shared, compared: true, current: !own.reference && !other.reference,
		}
		if m.identical = own.digest == other.digest && own.digest != (digest{}); m.identical {
			m.score = lengthFactor(own.heft, other.heft)
		} else if shared > 0 {
			m.score = scoreOf(shared, own.heft, other.heft, x.span)
		}
		visit(other.author, m)
	}
}

func (x *index) denseWeight(a, b []uint64) (sum int32) {
	a, b = a[:len(x.wordWeights)], b[:len(x.wordWeights)]
	for i, weight := range x.wordWeights {
		sum += weight * int32(bits.OnesCount64(a[i]&b[i]))
	}
	return sum
}
