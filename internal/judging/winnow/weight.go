package winnow

import "math"

const (
	// fullWeight is that of a fingerprint which at most two authors have. Weights are whole numbers, so sums are exact.
	fullWeight = 64
	// leastWeight is the share of it that is left if a whole large class has the fingerprint. It is not 0, since most of a
	// class may have copied one program.
	leastWeight = 0.1
	// unseenAuthors are added to every class, so that three of three is not yet taken for a habit.
	unseenAuthors = 4
	// maxDoubt is the share of its score that a pair loses for having only a little, and only common code.
	maxDoubt = 0.5
	// doubtfulTokens is how many tokens of full weight a pair must share for that loss to be halved.
	doubtfulTokens = 20
	// shortTokens is about the length of the least program with a loop. Below it, honest authors often write the same.
	shortTokens = 22
	// leastFactor is what is left of the score of the very shortest works.
	leastFactor = 0.2
	// containedScore is that of a work which lies whole within a longer one. It leaves the top to plain copies.
	containedScore = 0.9
	// Containment starts to count at so many rare tokens in common, and counts in full from so many.
	leastContained, fullyContained = 10, 24
	// rareWeight is about that of a fingerprint which three authors in 30 have, or four in 300. A usual way to read the
	// input has less.
	rareWeight = 54
)

// weightOf is a fingerprint's inverse document frequency, scaled to lie between leastWeight and fullWeight.
func weightOf(holders, authors int) int32 {
	if holders <= 2 {
		return fullWeight
	}
	class := float64(authors + unseenAuthors)
	rarity := math.Log(class/float64(holders)) / math.Log(class/2)
	return int32(math.Round(fullWeight * (leastWeight + (1-leastWeight)*rarity)))
}

// heft is how much a work has to compare.
type heft struct {
	tokens, prints int
	// weight is the sum over the prints, and rare that over those with at least rareWeight.
	weight, rare int32
}

func (h *heft) add(weight int32) {
	if h.weight += weight; weight >= rareWeight {
		h.rare += weight
	}
}

// share is the part of the work that a shared weight is.
func (h heft) share(shared int32) float64 {
	if h.weight == 0 {
		return 1
	}
	return float64(shared) / float64(h.weight)
}

// isShort says that two works share fewer than shortTokens, whatever those weigh.
func isShort(shared int32, a, b heft) bool {
	return max(a.share(shared)*float64(a.tokens), b.share(shared)*float64(b.tokens)) < shortTokens
}

// lengthFactor lowers the score of a work of a few tokens, however rare they are, and even if the other has the same text.
func lengthFactor(a, b heft) float64 {
	length := float64(min(a.tokens, b.tokens)) / shortTokens
	return min(1, leastFactor+(1-leastFactor)*length*length*length)
}

// strengthOf discounts a score by how little evidence there is for it.
func strengthOf(score float64, shared int32, span float64) float64 {
	tokens := float64(shared) * span / fullWeight
	return score * tokens / (tokens + doubtfulTokens)
}

// scoreOf compares two works that share some weight. Each print stands for span tokens.
func scoreOf(shared int32, a, b heft, span float64) float64 {
	if b.weight < a.weight {
		a, b = b, a
	}
	return max(likeness(shared, a, b, span), containment(shared, a, span)) * lengthFactor(a, b)
}

// likeness is the Dice coefficient of two works' weights. That alone is 1 for the short program that a whole class writes
// alike, so it is lowered where the shared code is both short and common.
func likeness(shared int32, a, b heft, span float64) float64 {
	total := float64(a.weight + b.weight)
	common := 1 - total/float64(fullWeight*(a.prints+b.prints))
	evidence := float64(shared) * span / (fullWeight * doubtfulTokens)
	return 2 * float64(shared) / total * (1 - maxDoubt*common/(1+evidence*evidence))
}

// containment scores a work that lies within another, whatever else that has, so that padding does not hide a copy. It
// counts only as far as nearly all of the lighter work is shared, and enough of that is rare in the class.
func containment(shared int32, lighter heft, span float64) float64 {
	// At worst, all that the work does not share is rare.
	rareTokens := float64(lighter.rare-(lighter.weight-shared)) * span / fullWeight
	trust, share := min(max((rareTokens-leastContained)/(fullyContained-leastContained), 0), 1), lighter.share(shared)
	return containedScore * share * share * share * trust
}
