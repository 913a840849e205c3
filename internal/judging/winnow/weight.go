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
	shortTokens = 24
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
	prints int
	// weight is the sum over the prints.
	weight int32
}

// share is the part of the work that a shared weight is.
func (h heft) share(shared int32) float64 { return float64(shared) / float64(h.weight) }

// isShort says that two works share fewer than shortTokens, whatever those weigh.
func isShort(shared int32, a, b heft, span float64) bool {
	return span*max(a.share(shared)*float64(a.prints), b.share(shared)*float64(b.prints)) < shortTokens
}

// strengthOf discounts a score by how little evidence there is for it.
func strengthOf(score float64, shared int32, span float64) float64 {
	tokens := float64(shared) * span / fullWeight
	return score * tokens / (tokens + doubtfulTokens)
}

// scoreOf is the Dice coefficient of two works' weights. That alone is 1 for the one-line program that a whole class
// writes alike, so it is lowered where the shared code is both short and common. Each print stands for span tokens.
func scoreOf(shared int32, a, b heft, span float64) float64 {
	total := float64(a.weight + b.weight)
	common := 1 - total/float64(fullWeight*(a.prints+b.prints))
	evidence := float64(shared) * span / (fullWeight * doubtfulTokens)
	return 2 * float64(shared) / total * (1 - maxDoubt*common/(1+evidence*evidence))
}
