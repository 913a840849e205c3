package explain

import (
	"context"
	"regexp"
	"slices"
	"strconv"

	"judge/internal/value/problem"
)

// maxConstantInputs bounds the inputs that are made from a program's constants.
const maxConstantInputs = 30

var (
	// A number below 3 is left out, since small inputs have those anyway.
	comparedConstant = regexp.MustCompile(`(?:[<>%]=?|[=!]=)\s*(-?[1-9]\d{1,17}|-?[3-9])\b`)
	anyConstant      = regexp.MustCompile(`\b([1-9]\d{1,17})\b`)
	wholeToken       = regexp.MustCompile(`-?\d+(?:\.\d+)?`)
)

// tryConstants puts the numbers that the program's own source has into a small valid input. A mistake such as > 60 for
// >= 60 shows on one value, which a random input seldom has. The problem must refuse those inputs that are invalid.
func (s *searcher) tryConstants(ctx context.Context) error {
	valid := s.failures(func(t runResult) bool { return t.Verdict != "" && wholeToken.Match(t.input) })
	if len(valid) == 0 || s.has(1)(runResult{}) {
		return nil
	}
	source, err := s.program.Source(ctx)
	if err != nil {
		return err
	}
	var code []byte
	for _, file := range source.Files {
		code = append(append(code, file.Content...), '\n')
	}
	inputs := withConstants(slices.MinFunc(valid, s.compare).input, constantsOf(code))
	if cautious, ok := s.task.(problem.Cautious); ok {
		inputs = slices.DeleteFunc(inputs, func(input []byte) bool { return !cautious.IsFair(input) })
	}
	_, _, err = s.first(ctx, slices.Values(inputs), s.wanted)
	return err
}

// constantsOf lists first those that something is compared with, then any others, and then the neighbours of the first.
func constantsOf(code []byte) (constants []int64) {
	for _, kind := range []struct {
		pattern *regexp.Regexp
		offset  int64
	}{{comparedConstant, 0}, {anyConstant, 0}, {comparedConstant, -1}, {comparedConstant, 1}} {
		for _, match := range kind.pattern.FindAllSubmatch(code, maxConstantInputs) {
			n, _ := strconv.ParseInt(string(match[1]), 10, 64) // The patterns allow only what fits.
			if !slices.Contains(constants, n+kind.offset) {
				constants = append(constants, n+kind.offset)
			}
		}
	}
	return constants
}

// withConstants puts each constant in place of each of the input's last few numbers. The first ones are mostly counts.
func withConstants(input []byte, constants []int64) (inputs [][]byte) {
	const lastFew = 3
	places := wholeToken.FindAllIndex(input, -1)
	for _, n := range constants {
		for _, at := range places[max(0, len(places)-lastFew):] {
			inputs = append(inputs, slices.Concat(input[:at[0]], strconv.AppendInt(nil, n, 10), input[at[1]:]))
		}
	}
	return inputs[:min(len(inputs), maxConstantInputs)]
}
