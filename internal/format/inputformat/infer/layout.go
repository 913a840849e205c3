package infer

import (
	"slices"
	"strings"

	"judge/internal/format/inputformat"
)

// step is one part of a layout: a line, which has one of some shapes, or else a block of repeated steps.
type step struct {
	shapes []*shape
	block  *block
}

// tail is what follows the fixed words of a line.
type tail int

const (
	nothing tail = iota
	countedList
	freeList
	freeText
)

// shape is a line of a fixed number of words, and then perhaps a list or a text.
type shape struct {
	// keyword, unless empty, is the first word, which tells this shape from the line's others.
	keyword string
	fixed   int
	tail    tail
	count   count
}

// count is an earlier value, times something, plus something. It is just plus if times is 0.
type count struct {
	// slot is the value's place on a cursor's stack.
	slot        int
	times, plus int64
}

// block is repeated count times, unless it runs to a sentinel line or to the end.
type block struct {
	count    count
	toEnd    bool
	sentinel string
	steps    []step
}

// isVague is true of a step that does not say how long it is.
func (s step) isVague() bool {
	if s.block != nil {
		return s.block.toEnd || slices.ContainsFunc(s.block.steps, step.isVague)
	}
	return s.shapes[0].tail == freeList || s.shapes[0].tail == freeText
}

// noCount stands on the stack for a word that cannot be a count.
const noCount = -1

func countIn(word string) int64 {
	if n, ok := inputformat.ParseInteger(word); ok && n >= 0 {
		return n
	}
	return noCount
}

// of is negative if the count makes no sense for these values.
func (c count) of(stack []int64) int64 {
	switch {
	case c.times == 0:
		return c.plus
	case stack[c.slot] == noCount || stack[c.slot] > MaxTestBytes:
		return noCount
	default:
		return stack[c.slot]*c.times + c.plus
	}
}

// cursor is a place in a test.
type cursor struct {
	*document
	line int
	// stack holds the fixed words of the lines so far that are in scope, as counts.
	stack []int64
	// survey, unless nil, is told of everything that the cursor passes, and scope is then the column of each value on the
	// stack.
	survey *survey
	scope  []*column
	// visited counts the lines read.
	visited int
}

func (c *cursor) ended() bool { return c.line >= c.length() }

// pushed gives the stack with some words on top. It leaves the given one as it is, since searches share stacks.
func pushed(stack []int64, words []string) []int64 {
	grown := append(make([]int64, 0, len(stack)+len(words)), stack...)
	for _, word := range words {
		grown = append(grown, countIn(word))
	}
	return grown
}

func (s *shape) fits(words []string, stack []int64) bool {
	switch {
	case len(words) < s.fixed, s.keyword != "" && words[0] != s.keyword:
		return false
	case s.tail == nothing:
		return len(words) == s.fixed
	case s.tail == countedList:
		if s.count.slot >= len(stack) {
			stack = pushed(stack, words[:s.fixed])
		}
		return s.count.of(stack) == int64(len(words)-s.fixed)
	default:
		return true
	}
}

// steps moves past some steps, and reports whether the test fits them.
func (c *cursor) steps(steps []step) bool {
	return !slices.ContainsFunc(steps, func(s step) bool { return !c.step(s) })
}

func (c *cursor) step(s step) bool {
	if s.block != nil {
		return c.block(s.block)
	}
	c.visited++
	words := c.wordsAt(c.line)
	at := slices.IndexFunc(s.shapes, func(s *shape) bool { return s.fits(words, c.stack) })
	if at < 0 || c.line > c.length()+maxAbsentLines {
		return false
	}
	stack, scope := c.stack, c.scope
	if c.survey != nil {
		c.survey.line(c, s.shapes[at], words)
	} else {
		c.stack = pushed(c.stack, words[:s.shapes[at].fixed])
	}
	if c.line++; len(s.shapes) > 1 {
		c.stack, c.scope = stack, scope
	}
	return true
}

// maxAbsentLines bounds the empty lines that are imagined after the end of a test.
const maxAbsentLines = 1000

func (c *cursor) atSentinel(b *block) bool { return strings.Join(c.wordsAt(c.line), " ") == b.sentinel }

func (c *cursor) block(b *block) bool {
	stack, scope, wanted := c.stack, c.scope, b.count.of(c.stack)
	run := c.survey.startRun(b)
	var done int64
	for ; b.toEnd && !c.ended() && (b.sentinel == "" || !c.atSentinel(b)) || !b.toEnd && done < wanted; done++ {
		if !c.steps(b.steps) {
			return false
		}
		run.add(c.stack[len(stack):])
		c.stack, c.scope = stack, scope
	}
	run.end(done, c.Sample)
	if b.sentinel == "" {
		return wanted >= 0
	}
	closed := c.atSentinel(b)
	c.line++
	return closed
}

func allNumbers(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { _, _, ok := inputformat.ParseReal(word); return !ok })
}
