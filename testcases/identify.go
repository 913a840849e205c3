package testcases

import (
	"slices"

	"judge/reference"
)

const (
	// minAgreement is the share of boards, among those that either gets wrong, on which a program must give
	// one of a mistake's wrong answers. It is below 1 because programs with one mistake differ in small ways.
	minAgreement = 0.8
	// minMargin is how far the best mistake must lead the next.
	minMargin     = 0.05
	minMatches    = 3
	confirmations = 12
	// maxModelledCells keeps the models, which are written for clarity, away from large boards.
	maxModelledCells = 10_000
)

// Observer runs a program on boards, and gives the numbers that it printed for each, or nil if it failed to.
type Observer func(boards []reference.Board) ([][]int, error)

// Identify names the mistake that a program's answers fit, if one does. It looks only at behaviour: first on
// the probes, then on larger boards chosen against the best fit, which a look-alike seldom survives.
func Identify(observe Observer) (Mistake, bool, error) {
	answers, err := observe(Probes())
	if err != nil {
		return Mistake{}, false, err
	}
	if slices.EqualFunc(Probes(), answers, func(b reference.Board, answer []int) bool { return slices.Equal(reference.Solve(b), answer) }) {
		return confirm(cappedAtConstant(), longDetours(), observe)
	}
	var best, second fit
	for _, mistake := range mistakes() {
		if f := mistake.fit(Probes(), answers); f.agreement > best.agreement {
			best, second = f, best
		} else if f.agreement > second.agreement {
			second = f
		}
	}
	if best.agreement < minAgreement || best.agreement-second.agreement < minMargin {
		return Mistake{}, false, nil
	}
	return confirm(best.mistake, telling([]model{best.closest}, confirmations, confirmationSeeds, 1), observe)
}

func confirm(suspect Mistake, boards []reference.Board, observe Observer) (Mistake, bool, error) {
	answers, err := observe(boards)
	if err != nil || suspect.fit(boards, answers).agreement < minAgreement {
		return Mistake{}, false, err
	}
	return suspect, true, nil
}

type fit struct {
	mistake   Mistake
	closest   model
	agreement float64
}

// fit finds the model that the answers are closest to. Where a program departs from it, the answer of any
// other model of the same mistake counts too.
func (m Mistake) fit(boards []reference.Board, answers [][]int) fit {
	matches, trials, exact := make([]int, len(m.models)), make([]int, len(m.models)), make([]int, len(m.models))
	for b, board := range boards {
		right := reference.Solve(board)
		predictions := make([][]int, len(m.models))
		for i, model := range m.models {
			predictions[i] = model(board).Counts
		}
		isAnswer := func(counts []int) bool { return slices.Equal(counts, answers[b]) }
		wrongAsModelled := !isAnswer(right) && slices.ContainsFunc(predictions, isAnswer)
		for i, prediction := range predictions {
			if isAnswer(right) && isAnswer(prediction) {
				continue
			}
			trials[i]++
			if wrongAsModelled {
				matches[i]++
			}
			if isAnswer(prediction) {
				exact[i]++
			}
		}
	}
	best := fit{mistake: m}
	for i, model := range m.models {
		// An exact match weighs a little more, which breaks ties between models.
		agreement := (0.9*float64(matches[i]) + 0.1*float64(exact[i])) / float64(max(1, trials[i]))
		if matches[i] >= minMatches && agreement > best.agreement {
			best.closest, best.agreement = model, agreement
		}
	}
	return best
}

// Explain gives the game as a program with this mistake would have played it to print a wrong answer.
func (m Mistake) Explain(board reference.Board, answer []int) (Ending, bool) {
	if len(board.Cells) > maxModelledCells || slices.Equal(answer, reference.Solve(board)) {
		return Ending{}, false
	}
	for _, model := range m.models {
		if ending := model(board); slices.Equal(ending.Counts, answer) {
			return ending, true
		}
	}
	return Ending{}, false
}
