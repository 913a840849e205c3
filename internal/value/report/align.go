package report

import (
	"bytes"

	"judge/internal/value/problem"
)

const (
	// alignedTokens is how many tokens at the start of a line decide which line it is paired with.
	alignedTokens = 16
	// Leaving a line without a partner costs gapCost. Pairing two lines costs from 0, if they are the same, to 1. So two
	// wrong lines are not shown as a missing line and an extra one.
	gapCost = 1.05
)

// linePair lacks a line if the other has no partner.
type linePair struct{ expected, got *outputLine }

// differs reports whether the comparison is known to reject the pair.
func (p linePair) differs(c problem.Comparison) bool {
	var texts [2][]byte
	for i, line := range []*outputLine{p.expected, p.got} {
		if line != nil && line.cut {
			return false
		} else if line != nil {
			texts[i] = line.text
		}
	}
	return !c.Accepts(texts[0], texts[1])
}

// align pairs lines in order at the least cost, as an edit distance does. If the lines are only the start of the
// outputs, it stops when those of either are used up, since the other's partners may lie further on.
func align(c problem.Comparison, expected, got []*outputLine, onlyStart bool) (pairs []linePair) {
	expectedTokens, gotTokens := firstTokens(expected), firstTokens(got)
	// least[i][j] is the least cost of the lines from expected[i] and got[j] on.
	least := make([][]float64, len(expected)+1)
	for i := len(expected); i >= 0; i-- {
		least[i] = make([]float64, len(got)+1)
		for j := len(got); j >= 0; j-- {
			least[i][j] = gapCost * float64(len(expected)-i+len(got)-j)
			if i < len(expected) && j < len(got) {
				least[i][j] = min(least[i+1][j+1]+unlikeness(c, expectedTokens[i], gotTokens[j]), least[i+1][j]+gapCost, least[i][j+1]+gapCost)
			} else if onlyStart {
				// Lines left over cost a little, or outputs with nothing in common would be slid past each other.
				least[i][j] /= 2
			}
		}
	}
	const rounding = 1e-9
	for i, j := 0, 0; i < len(expected) || j < len(got); {
		both := i < len(expected) && j < len(got)
		switch {
		case !both && onlyStart && (i == len(expected) && i == linesAhead || j == len(got) && j == linesAhead):
			return pairs
		case both && least[i+1][j+1]+unlikeness(c, expectedTokens[i], gotTokens[j]) <= least[i][j]+rounding:
			pairs, i, j = append(pairs, linePair{expected[i], got[j]}), i+1, j+1
		case j == len(got) || both && least[i+1][j] <= least[i][j+1]:
			pairs, i = append(pairs, linePair{expected: expected[i]}), i+1
		default:
			pairs, j = append(pairs, linePair{got: got[j]}), j+1
		}
	}
	return pairs
}

func firstTokens(lines []*outputLine) [][][]byte {
	tokens := make([][][]byte, len(lines))
	for i, line := range lines {
		tokens[i] = bytes.Fields(line.text[:min(len(line.text), maxLineBytes)])
		tokens[i] = tokens[i][:min(len(tokens[i]), alignedTokens)]
	}
	return tokens
}

// unlikeness is 0 for lines with the same tokens. For others it is from a half to 1, by how little they share at their
// starts and ends.
func unlikeness(c problem.Comparison, expected, got [][]byte) float64 {
	shorter, longer := min(len(expected), len(got)), max(len(expected), len(got))
	shared := 0
	for shared < shorter && c.SameToken(expected[shared], got[shared]) {
		shared++
	}
	if shared == longer {
		return 0
	}
	for back := 1; shared < shorter && c.SameToken(expected[len(expected)-back], got[len(got)-back]); back++ {
		shared++
	}
	return 1 - float64(shared)/float64(longer)/2
}
