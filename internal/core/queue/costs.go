package queue

import (
	"math"
	"slices"
	"time"

	"judge/internal/value/job"
	"judge/internal/value/program"
)

const (
	// keptSamples is how many users' latest jobs say what a class costs. Each user has one sample, however much they send.
	keptSamples = 32
	// defaultCost, times the language's factor on time limits, is expected of a job while nothing is known.
	defaultCost = time.Second
	// The order makes no difference between costs below minCost, or above maxCost.
	minCost, maxCost = 100 * time.Millisecond, 100 * time.Second
)

// class is the jobs that are expected to cost alike. Nothing in a job's own source counts, so its author cannot make
// it look cheap.
type class struct {
	kind                job.Kind
	problemID, language string
}

// sample is the slot time that a job took, with its compiling.
type sample struct {
	userID string
	cost   time.Duration
	// doublings is the cost on the scale of the order.
	doublings float64
}

// doublingsOf says how often minCost must be doubled to give a cost.
func doublingsOf(cost time.Duration) float64 {
	return math.Log2(float64(min(max(cost, minCost), maxCost)) / float64(minCost))
}

// costs holds the latest samples of each class, oldest first. A new server learns them again from its first results.
type costs map[class][]sample

func (c costs) record(of class, userID string, cost time.Duration) {
	others := slices.DeleteFunc(slices.Clone(c[of]), func(s sample) bool { return s.userID == userID })
	c[of] = append(others[max(0, len(others)-keptSamples+1):], sample{userID, cost, doublingsOf(cost)})
}

// expectation is what a job of one class is expected to cost.
type expectation struct {
	samples []sample
	// unknown is the language's defaultCost, and guess is what other classes suggest, which is never less.
	unknown, guess time.Duration
}

// expect guesses on the high side, since one costly job that goes too early holds up many cheap ones. It takes the
// problem's costliest language, scaled by the time factors, and at least what this language costs on its cheapest
// problem, which is mostly compiling.
func (c costs) expect(of class, languages program.Languages) expectation {
	factor := func(language string) float64 { return max(1, languages.Find(language).TimeFactor) }
	e := expectation{samples: c[of], unknown: time.Duration(float64(defaultCost) * factor(of.language))}
	var elsewhere []time.Duration
	for other, samples := range c {
		switch {
		case other == of || other.kind != of.kind:
		case other.problemID == of.problemID:
			e.guess = max(e.guess, time.Duration(float64(medianCost(samples))/factor(other.language)*factor(of.language)))
		case other.language == of.language:
			elsewhere = append(elsewhere, medianCost(samples))
		}
	}
	if e.guess = max(e.guess, e.unknown); len(elsewhere) > 0 {
		e.guess = max(e.guess, slices.Min(elsewhere))
	}
	return e
}

func medianCost(samples []sample) time.Duration {
	all := make([]time.Duration, len(samples))
	for i, s := range samples {
		all[i] = s.cost
	}
	slices.Sort(all)
	return all[len(all)/2]
}

func (e expectation) measured() bool { return len(e.samples) > 0 }

// mean is the cost to add up for an estimate of a wait.
func (e expectation) mean() (cost time.Duration) {
	if !e.measured() {
		return e.guess
	}
	for _, s := range e.samples {
		cost += s.cost
	}
	return cost / time.Duration(len(e.samples))
}

// doublings is the cost by which a user's job is ordered. It is a mean of doublings, in which the language's default
// counts as one more sample, so one extreme program moves it little. The user's own sample counts only if it raises
// the cost. So nothing that a user sends puts their next job ahead of where a classmate's would be.
func (e expectation) doublings(userID string) float64 {
	sum, count := doublingsOf(e.unknown), 1.0
	own := slices.IndexFunc(e.samples, func(s sample) bool { return s.userID == userID })
	for i, s := range e.samples {
		if i != own {
			sum, count = sum+s.doublings, count+1
		}
	}
	byOthers := sum / count
	if count == 1 {
		byOthers = doublingsOf(e.guess)
	}
	if own < 0 {
		return byOthers
	}
	return max(byOthers, (sum+e.samples[own].doublings)/(count+1))
}
