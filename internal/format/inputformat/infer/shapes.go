package infer

import (
	"maps"
	"slices"
)

const (
	// maxFixedWords is the most words of a line that get a name each. More are a list.
	maxFixedWords = 7
	// maxWordsBeforeList and maxKeywords bound the shapes that are tried.
	maxWordsBeforeList, maxKeywords = 3, 8
	// maxLinesAhead is how many lines of each test the shapes are chosen by. The others must then fit them.
	maxLinesAhead = 10_000
)

// seenLine is a line with the values in scope before it.
type seenLine struct {
	words []string
	stack []int64
	in    *document
}

// linesAhead gives the next few lines of each test.
func linesAhead(cursors []cursor, count func(cursor) int64) (lines []seenLine) {
	for _, c := range cursors {
		for i := range int(min(count(c), maxLinesAhead)) {
			lines = append(lines, seenLine{c.wordsAt(c.line + i), c.stack, c.document})
		}
	}
	return lines
}

func (s *shape) fitsAll(lines []seenLine) bool {
	return !slices.ContainsFunc(lines, func(l seenLine) bool { return !s.fits(l.words, l.stack) })
}

// lineSteps lists the steps that all the lines fit, the likeliest first. repeated means that a test has many of them.
func (s *search) lineSteps(lines []seenLine, repeated bool) (steps []step) {
	if s.visitsLeft -= shapingVisits + len(lines); len(lines) == 0 || s.isSpent() {
		return nil
	}
	exact, byKeyword := exactShapes(lines), keywordShapes(lines)
	if len(byKeyword) > 0 && (len(exact) == 0 || repeated && exact[0].tail == nothing && areQueries(lines)) {
		return []step{{shapes: byKeyword}}
	}
	for _, found := range exact {
		steps = append(steps, step{shapes: []*shape{found}})
	}
	if len(steps) > 0 {
		return steps
	}
	return []step{{shapes: []*shape{vagueShape(lines)}}}
}

// exactShapes lists the shapes that say how many words each line has: at most one with a counted list, and one without.
func exactShapes(lines []seenLine) (shapes []*shape) {
	length := len(lines[0].words)
	plain := &shape{fixed: length}
	if length > maxFixedWords {
		plain = &shape{tail: countedList, count: count{plus: int64(length)}}
	}
	sameLength := plain.fitsAll(lines)
	// If all lines are equally long, a count that fits may be chance. It is believed for a whole line of several words.
	if counted := countedShape(lines); counted != nil && (!sameLength || length > 2 && counted.count.times == 1 && counted.count.plus == 0 && counted.fixed <= 1) {
		shapes = append(shapes, counted)
	}
	if sameLength {
		shapes = append(shapes, plain)
	}
	return shapes
}

func countedShape(lines []seenLine) *shape {
	for _, form := range []count{{times: 1}, {times: 1, plus: -1}, {times: 2}, {times: 1, plus: 1}, {times: 3}} {
		for fixed := range maxWordsBeforeList + 1 {
			for form.slot = len(lines[0].stack) + fixed - 1; form.slot >= 0; form.slot-- {
				if s := (&shape{fixed: fixed, tail: countedList, count: form}); s.fitsAll(lines) {
					return s
				}
			}
		}
	}
	return nil
}

// keywordShapes gives a shape for each first word, if there are a few such words and each decides the rest of its line.
func keywordShapes(lines []seenLine) (shapes []*shape) {
	byKeyword := map[string][]seenLine{}
	for _, line := range lines {
		if len(line.words) == 0 || len(byKeyword) > maxKeywords {
			return nil
		}
		byKeyword[line.words[0]] = append(byKeyword[line.words[0]], line)
	}
	if len(byKeyword) < 2 || len(byKeyword) > maxKeywords || len(lines) < 2*len(byKeyword) {
		return nil
	}
	for _, keyword := range slices.Sorted(maps.Keys(byKeyword)) {
		found := exactShapes(byKeyword[keyword])
		if len(found) == 0 || found[len(found)-1].fixed == 0 || !mayBeKeyword(keyword, byKeyword[keyword]) {
			return nil
		}
		s := found[len(found)-1]
		s.keyword, shapes = keyword, append(shapes, s)
	}
	return shapes
}

// mayBeKeyword is false for what is a test's data and no part of the format: a long number, a word that starts only one
// line, or one that only one hidden test has.
func mayBeKeyword(word string, starts []seenLine) bool {
	switch {
	case len(starts) < 2:
		return false
	case allNumbers([]string{word}):
		return len(word) <= 2
	default:
		return slices.ContainsFunc(starts, func(l seenLine) bool { return l.in.Sample || l.in != starts[0].in })
	}
}

// areQueries is for lines of one length. It is true if their first word seems to name a kind of line, since it has very
// few values beside the words after it.
func areQueries(lines []seenLine) bool {
	const enoughLines, mostKinds, manyValues = 20, 4, 12
	kinds, others := map[string]bool{}, map[string]bool{}
	for _, line := range lines {
		kinds[line.words[0]], others[line.words[len(line.words)-1]] = true, true
	}
	return len(lines) >= enoughLines && len(kinds) <= mostKinds && len(others) >= manyValues && len(lines[0].words) > 2
}

// vagueShape is a list of numbers of any length, or else a text after the numbers that every line starts with.
func vagueShape(lines []seenLine) *shape {
	if !slices.ContainsFunc(lines, func(l seenLine) bool { return !allNumbers(l.words) }) {
		return &shape{tail: freeList}
	}
	text := &shape{tail: freeText}
	for text.fixed < maxWordsBeforeList && !slices.ContainsFunc(lines, func(l seenLine) bool {
		return len(l.words) <= text.fixed || !allNumbers(l.words[text.fixed:][:1])
	}) {
		text.fixed++
	}
	return text
}
