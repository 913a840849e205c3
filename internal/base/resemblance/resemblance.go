// Package resemblance decides which known mistake a program's behaviour fits, if one clearly does.
//
// A mistake is given by its models: programs that are known to make it. The program and the models are run on the same
// inputs, and only the inputs that one of them gets wrong count. The package runs nothing and reads no output, so the
// built-in problem's models and an instructor's wrong solutions are judged by the same code.
package resemblance

import "slices"

// minAgreement is the share of the inputs that count on which a program must fail as a model does. It is below 1 because
// programs with one mistake differ in small ways.
const minAgreement = 0.8

// Outcome is what a program did on one input. Two runs that failed in the same way have the same Outcome.
type Outcome string

const (
	// Right is any output that the problem accepts.
	Right Outcome = ""
	// Unknown is a run that says nothing, such as one that was stopped. Its input is left out of the comparison.
	Unknown Outcome = "?"
)

// Wrong reports whether the run was seen to fail.
func (o Outcome) Wrong() bool { return o != Right && o != Unknown }

// Behaviour is a program's outcomes on a list of inputs.
type Behaviour []Outcome

// Failures counts the wrong outcomes.
func (b Behaviour) Failures() (count int) {
	for _, outcome := range b {
		if outcome.Wrong() {
			count++
		}
	}
	return count
}

// FailsWith reports whether two programs are wrong on the same inputs, in whatever way.
func (b Behaviour) FailsWith(other Behaviour) bool {
	return slices.EqualFunc(b, other, func(x, y Outcome) bool { return x == Unknown || y == Unknown || x.Wrong() == y.Wrong() })
}

// Mistake is the behaviour of each of a mistake's models.
type Mistake []Behaviour

// Standard is how much evidence it takes to name a mistake.
type Standard struct {
	// MinMatches is on how many inputs the program must fail as a model does.
	MinMatches int
	// MinLead is how much better the best mistake must fit than the next. A tie is never named.
	MinLead float64
	// Strict is for models that nobody has tried against look-alikes. The program must be wrong on the very inputs that
	// the model is wrong on. That says little of a model that is wrong on most, so then all of their outcomes must be equal.
	Strict bool
}

// Fit is how well a program agrees with one model of one mistake, both given by their indexes.
type Fit struct {
	Mistake, Model int
	Agreement      float64
}

// Finding is the result of a comparison.
type Finding int

// Ambiguous means that a mistake fits, and that another fits about as well.
const (
	NoneFits Finding = iota
	Ambiguous
	Found
)

// Closest compares a program with each mistake. All of the behaviours must be on the same inputs, in the same order.
func (s Standard) Closest(program Behaviour, mistakes []Mistake) (Fit, Finding) {
	var best, second Fit
	for i, mistake := range mistakes {
		for j, model := range mistake {
			switch fit := (Fit{i, j, s.agreement(program, model, mistake)}); {
			case fit.Agreement > best.Agreement && i == best.Mistake:
				best = fit
			case fit.Agreement > best.Agreement:
				best, second = fit, best
			case fit.Agreement > second.Agreement && i != best.Mistake:
				second = fit
			}
		}
	}
	switch lead := best.Agreement - second.Agreement; {
	case best.Agreement < minAgreement:
		return Fit{}, NoneFits
	case lead == 0 || lead < s.MinLead:
		return Fit{}, Ambiguous
	default:
		return best, Found
	}
}

// agreement is from 0 to 1. Where the program departs from the model, the outcome of any other model of the same mistake
// counts too.
func (s Standard) agreement(program, model Behaviour, mistake Mistake) float64 {
	var trials, matches, exact int
	for i, outcome := range program {
		if outcome == Unknown || model[i] == Unknown || outcome == Right && model[i] == Right {
			continue
		}
		trials++
		if outcome.Wrong() && slices.ContainsFunc(mistake, func(other Behaviour) bool { return other[i] == outcome }) {
			matches++
		}
		if outcome == model[i] {
			exact++
		}
	}
	if matches < max(1, s.MinMatches) || s.Strict && (!program.FailsWith(model) || exact < trials && 2*trials > len(program)) {
		return 0
	}
	// An exact match weighs a little more, which breaks ties between models.
	return (0.9*float64(matches) + 0.1*float64(exact)) / float64(trials)
}
