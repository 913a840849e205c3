package winnow

// Bins is the number of bars in a Distribution.
const Bins = 20

// Distribution sums up a set of scores.
type Distribution struct {
	Count int
	// Histogram[i] counts the scores from i/Bins up to (i+1)/Bins. The last includes 1.
	Histogram [Bins]int
	// Median is the typical score, and nine in ten are no higher than Ninetieth. Both are rounded down to a thousandth.
	Median, Ninetieth float64
}

// tally counts scores by thousandths, since a large class has too many pairs to keep.
type tally [1001]int

func (t *tally) add(score float64) { t[int(score*1000)]++ }

func (t *tally) distribution() (d Distribution) {
	for thousandths, count := range t {
		d.Count += count
		d.Histogram[min(thousandths*Bins/1000, Bins-1)] += count
	}
	d.Median, d.Ninetieth = t.at((d.Count+1)/2), t.at((9*d.Count+9)/10)
	return d
}

// at gives the score with a rank, where 1 is the lowest.
func (t *tally) at(rank int) float64 {
	for thousandths, count := range t {
		if rank -= count; rank <= 0 {
			return float64(thousandths) / 1000
		}
	}
	return 1
}
