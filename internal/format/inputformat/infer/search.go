package infer

import (
	"context"
	"iter"
	"math"
	"regexp"
	"slices"
	"strings"

	"judge/internal/base/message"
)

const (
	// The search may read maxVisits lines, and beyond that each test maxPasses times. It then gives the best layout so far.
	// Choosing the shapes for some lines costs as much as reading shapingVisits more.
	maxVisits, maxPasses, shapingVisits = 1_500_000, 6, 20
	// A layout has at most maxSteps steps, and a case at most maxCaseSteps.
	maxSteps, maxCaseSteps = 16, 7
	maxCaseDepth           = 2
)

// What a step costs beyond 1. The cheapest layout wins, so a count that explains some lines is preferred to lines that
// just go on.
const (
	costOfKeywords = 1
	costOfConstant = 2
	costOfSentinel = 3
	costOfFreeTail = 4
	costOfToEnd    = 5
)

// search looks for the cheapest layout that all the documents fit. It moves a cursor through each of them at once.
type search struct {
	ctx context.Context
	// visitsLeft is the budget.
	visitsLeft int
	best       []step
	bestCost   int
	// stuck is the furthest place in the first test up to which all the tests had a layout.
	stuck cursor
}

func (s *search) isSpent() bool { return s.visitsLeft <= 0 || s.ctx.Err() != nil }

func findLayout(ctx context.Context, documents []*document) ([]step, error) {
	s := &search{ctx: ctx, visitsLeft: maxVisits, bestCost: math.MaxInt, stuck: cursor{document: documents[0]}}
	cursors := make([]cursor, len(documents))
	for i, d := range documents {
		cursors[i], s.visitsLeft = cursor{document: d}, s.visitsLeft+maxPasses*d.length()
	}
	if s.complete(cursors, nil, 0); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if len(s.best) == 0 {
		return nil, message.New("infer.no-shape", "Name", s.stuck.Name, "Line", min(s.stuck.line+1, max(1, s.stuck.length())))
	}
	return s.best, nil
}

func (s step) cost() int {
	if b := s.block; b != nil {
		cost := 0
		for _, inner := range b.steps {
			cost += inner.cost()
		}
		switch {
		case b.sentinel != "":
			return cost + costOfSentinel
		case b.toEnd:
			return cost + costOfToEnd
		case b.count.times == 0:
			return cost + costOfConstant
		default:
			return cost
		}
	}
	switch {
	case s.isVague():
		return 1 + costOfFreeTail
	case len(s.shapes) > 1:
		return 1 + costOfKeywords
	default:
		return 1
	}
}

// complete tries each way to go on from some steps to the end of every test.
func (s *search) complete(cursors []cursor, steps []step, cost int) {
	if !slices.ContainsFunc(cursors, func(c cursor) bool { return !c.ended() }) {
		s.best, s.bestCost = steps, cost
		return
	}
	if cursors[0].line > s.stuck.line && !slices.ContainsFunc(steps, step.isVague) {
		s.stuck = cursors[0]
	}
	if len(steps) == maxSteps {
		return
	}
	for next := range s.candidates(cursors, 0, func() int { return s.bestCost - cost }) {
		if cost+next.cost() >= s.bestCost {
			continue
		}
		if moved, fits := s.advance(cursors, next); fits {
			s.complete(moved, append(slices.Clip(steps), next), cost+next.cost())
		}
	}
}

// advance reports whether every test fits the step, and some test has a line for it.
func (s *search) advance(cursors []cursor, next step) (moved []cursor, fits bool) {
	for _, c := range cursors {
		from, wasInside := c.line, !c.ended()
		c.visited = 0
		ok := !s.isSpent() && c.step(next)
		if s.visitsLeft -= c.visited; !ok {
			return nil, false
		}
		// Only a list may be missing altogether. A text that is missing would make a layout fit any shorter test.
		if c.line > c.length() && next.isVague() && from > 0 {
			return nil, false
		}
		moved, fits = append(moved, c), fits || wasInside && c.line > from
	}
	return moved, fits
}

// candidates yields the steps that may come next, the likeliest first. depth counts the cases around them, and room
// gives the cost that a step must stay below.
func (s *search) candidates(cursors []cursor, depth int, room func() int) iter.Seq[step] {
	return func(yield func(step) bool) {
		counts := lineCounts(cursors)
		var blocks []block
		for _, n := range counts {
			blocks = append(blocks, block{count: n})
		}
		stop := func(steps []step) bool {
			return slices.ContainsFunc(steps, func(next step) bool { return !yield(next) })
		}
		for _, b := range blocks {
			if stop(s.repeatedLines(cursors, b)) {
				return
			}
		}
		if stop(s.lineSteps(linesAhead(cursors, func(cursor) int64 { return 1 }), depth > 0)) {
			return
		}
		if depth == 0 {
			for _, b := range blocksToEnd(cursors) {
				if blocks = append(blocks, b); stop(s.repeatedLines(cursors, b)) {
					return
				}
			}
		}
		for _, b := range blocks {
			if depth < maxCaseDepth && b.count.plus == 0 && b.count.times <= 1 && !s.cases(firstRepetitions(cursors, b), b, depth+1, room, yield) {
				return
			}
		}
	}
}

// lineCounts lists the counts that no test has too few lines left for, and that are above 1 somewhere.
func lineCounts(cursors []cursor) (counts []count) {
	for _, form := range []count{{times: 1}, {times: 1, plus: -1}, {times: 1, plus: 1}, {times: 2}} {
		for form.slot = range cursors[0].stack {
			possible, repeats := true, false
			for _, c := range cursors {
				n := form.of(c.stack)
				possible, repeats = possible && n >= 0 && n <= int64(max(0, c.length()-c.line)), repeats || n > 1
			}
			if possible && repeats {
				counts = append(counts, form)
			}
		}
	}
	return counts
}

// blocksToEnd lists the ways in which the rest of the tests may be one block.
func blocksToEnd(cursors []cursor) []block {
	const leastConstant = 4
	blocks, first := []block{{toEnd: true}}, cursors[0]
	left := first.length() - first.line
	if left >= leastConstant && len(cursors) > 1 && !slices.ContainsFunc(cursors, func(c cursor) bool { return c.length()-c.line != left }) {
		blocks = append(blocks, block{count: count{plus: int64(left)}})
	}
	if left < 1 {
		return blocks
	}
	closed := block{toEnd: true, sentinel: strings.Join(first.wordsAt(first.length()-1), " ")}
	differs := func(c cursor) bool {
		return c.ended() || strings.Join(c.wordsAt(c.length()-1), " ") != closed.sentinel
	}
	if !slices.ContainsFunc(cursors, differs) && (len(cursors) > 1 || strings.Trim(closed.sentinel, "0 ") == "") {
		blocks = append(blocks, closed)
	}
	return blocks
}

// repetitionsIn gives how many lines the block would have, if each repetition were one.
func (b block) repetitionsIn(c cursor) int64 {
	switch {
	case b.sentinel != "":
		return int64(c.length() - c.line - 1)
	case b.toEnd:
		return int64(c.length() - c.line)
	default:
		return b.count.of(c.stack)
	}
}

func (s *search) repeatedLines(cursors []cursor, b block) (steps []step) {
	lines := linesAhead(cursors, b.repetitionsIn)
	for _, line := range s.lineSteps(lines, true) {
		// Any file at all is lines of text up to its end, so that is proposed only for tests that are all prose.
		if b.toEnd && line.shapes[0].tail == freeText && !allProse(cursors) {
			continue
		}
		repeated := b
		repeated.steps = []step{line}
		steps = append(steps, step{block: &repeated})
	}
	return steps
}

var proseWord = regexp.MustCompile(`^\pL[\pL'-]*[.,;:!?]*$`)

func allProse(cursors []cursor) bool {
	return !slices.ContainsFunc(cursors, func(c cursor) bool {
		var words []string
		for line := c.line; line < min(c.length(), c.line+maxLinesAhead); line++ {
			words = append(words, c.wordsAt(line)...)
		}
		all := len(words)
		return 2*len(slices.DeleteFunc(words, func(word string) bool { return !proseWord.MatchString(word) })) < all
	})
}

func firstRepetitions(cursors []cursor, b block) []cursor {
	return slices.DeleteFunc(slices.Clone(cursors), func(c cursor) bool { return b.repetitionsIn(c) < 1 })
}

// cases yields the block with each body of several steps that its first repetitions fit. The caller finds out whether
// the later ones do. It reports whether to go on.
func (s *search) cases(inside []cursor, b block, depth int, room func() int, yield func(step) bool) bool {
	left := func() int { return room() - step{block: &b}.cost() }
	if len(inside) == 0 || len(b.steps) == maxCaseSteps || left() <= 1 || s.isSpent() {
		return true
	}
	for next := range s.candidates(inside, depth, left) {
		// A case that starts with a block would only be that block again, and one of vague lines fits anything.
		if next.cost() >= left() || len(b.steps) == 0 && next.block != nil || next.isVague() && (b.toEnd || slices.ContainsFunc(b.steps, step.isVague)) {
			continue
		}
		moved, fits := s.advance(inside, next)
		if !fits {
			continue
		}
		longer := b
		longer.steps = append(slices.Clip(b.steps), next)
		if len(longer.steps) > 1 && !yield(step{block: &longer}) || !s.cases(moved, longer, depth, room, yield) {
			return false
		}
	}
	return true
}
