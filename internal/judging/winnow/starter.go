package winnow

import "slices"

// starterRun recognises starter code even after renaming. It ignores which names are the library's, since a starter may
// call what its user is to define.
var starterRun = view{length: 10, literals: true}

// minStarterLine is the fewest tokens by which a line of starter code is told from an author's own.
const minStarterLine = 3

// starter recognises the code that every author was given.
type starter struct {
	// runs has every run of starterRun's length, and every unit that is shorter.
	runs map[uint64]bool
	// lines has the short lines as they are spelt. They are what is left between the gaps that authors fill in.
	lines map[uint64]bool
	// digests recognises the starters that have no tokens.
	digests map[digest]bool
}

func newStarter(codes []Code) starter {
	s := starter{map[uint64]bool{}, map[uint64]bool{}, map[digest]bool{}}
	for _, code := range codes {
		s.digests[code.digest] = true
		for _, file := range code.files {
			eachStarterRun(file.tokens, func(_ int, run []token) { s.runs[starterRun.hash(run)] = true })
			s.addLines(file.tokens)
		}
	}
	return s
}

func eachStarterRun(tokens []token, visit func(start int, run []token)) {
	for start, unit := range units(tokens) {
		length := min(starterRun.length, len(unit))
		for at := range len(unit) - length + 1 {
			visit(start+at, unit[at:at+length])
		}
	}
}

func (s starter) addLines(tokens []token) {
	hash, length := uint64(0), 0
	for at, t := range tokens {
		hash, length = mixSpelt(hash, t), length+1
		if at+1 == len(tokens) || tokens[at+1].line != t.line {
			if length >= minStarterLine {
				s.lines[hash] = true
			}
			hash, length = 0, 0
		}
	}
}

func mixSpelt(hash uint64, t token) uint64 { return mix(hash, uint64(t.spelling)<<16|uint64(t.symbol)) }

// find marks the tokens that are starter code.
func (s starter) find(tokens []token) []bool {
	given := make([]bool, len(tokens))
	if len(s.runs) == 0 {
		return given
	}
	mark := func(start, length int) {
		for i := range length {
			given[start+i] = true
		}
	}
	eachStarterRun(tokens, func(start int, run []token) {
		if s.runs[starterRun.hash(run)] {
			mark(start, len(run))
		}
	})
	for start := range tokens {
		hash := uint64(0)
		for i, t := range tokens[start:min(start+starterRun.length, len(tokens))] {
			if hash = mixSpelt(hash, t); s.lines[hash] {
				mark(start, i+1)
			}
		}
	}
	return given
}

// isIn says that a work has any starter code.
func (s starter) isIn(code Code) bool {
	return s.digests[code.digest] || slices.ContainsFunc(code.files, func(f codeFile) bool { return slices.Contains(s.find(f.tokens), true) })
}

// strip gives the tokens that count, and for each how many of starter code came before it. Unread assignments go only now,
// since a starter may set what only its user reads.
func (s starter) strip(tokens []token) (own []token, skipped []int) {
	own, skipped = make([]token, 0, len(tokens)), make([]int, 0, len(tokens))
	startsUnit, count := false, 0
	for at, given := range s.find(tokens) {
		t := tokens[at]
		if startsUnit = startsUnit || t.startsUnit; given {
			count++
		} else if t.role != unread {
			t.startsUnit, startsUnit = startsUnit, false
			own, skipped = append(own, t), append(skipped, count)
		}
	}
	return own, skipped
}
