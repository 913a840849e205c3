package testcases

import (
	"fmt"
	"slices"

	"judge/internal/base/resemblance"
	"judge/reference"
)

const (
	minMatches    = 3
	confirmations = 12
	// maxModelledCells keeps the models, which are written for clarity, away from large boards.
	maxModelledCells = 10_000
)

// standard is not strict, because the tests of this package try the models against many look-alikes.
var standard = resemblance.Standard{MinMatches: minMatches, MinLead: 0.05}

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
	suspects := mistakes()
	fit, finding := closest(suspects, Probes(), answers)
	if finding != resemblance.Found {
		return Mistake{}, false, nil
	}
	suspect := suspects[fit.Mistake]
	return confirm(suspect, telling([]model{suspect.models[fit.Model]}, confirmations, confirmationSeeds, 1), observe)
}

func confirm(suspect Mistake, boards []reference.Board, observe Observer) (Mistake, bool, error) {
	answers, err := observe(boards)
	if err != nil {
		return Mistake{}, false, err
	}
	if _, finding := closest([]Mistake{suspect}, boards, answers); finding != resemblance.Found {
		return Mistake{}, false, nil
	}
	return suspect, true, nil
}

// closest compares a program's answers to some boards with those of every model of the suspects.
func closest(suspects []Mistake, boards []reference.Board, answers [][]int) (resemblance.Fit, resemblance.Finding) {
	right := make([][]int, len(boards))
	for i, board := range boards {
		right[i] = reference.Solve(board)
	}
	behaviour := func(answerTo func(board int) []int) resemblance.Behaviour {
		outcomes := make(resemblance.Behaviour, len(boards))
		for i := range boards {
			if answer := answerTo(i); !slices.Equal(answer, right[i]) {
				outcomes[i] = resemblance.Outcome(fmt.Sprint(answer))
			}
		}
		return outcomes
	}
	modelled := make([]resemblance.Mistake, len(suspects))
	for i, suspect := range suspects {
		for _, model := range suspect.models {
			modelled[i] = append(modelled[i], behaviour(func(board int) []int { return model(boards[board]).Counts }))
		}
	}
	return standard.Closest(behaviour(func(board int) []int { return answers[board] }), modelled)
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
