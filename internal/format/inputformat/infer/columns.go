package infer

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"judge/internal/format/inputformat"
)

// maxVocabulary is the most different words that a column may have to be a choice among them.
const maxVocabulary = 8

// survey is what the tests hold at each place of a layout.
type survey struct {
	// columns has one for each fixed word of a shape, and one more for its tail.
	columns map[*shape][]*column
	runs    map[*block]*runs
}

// extremes are the least and the greatest of some numbers.
type extremes[T int64 | float64] struct {
	seen      bool
	low, high T
	// lowShown and highShown mean that a sample has that value, so it is no secret.
	lowShown, highShown bool
}

func (e *extremes[T]) add(n T, inSample bool) {
	if !e.seen || n < e.low {
		e.low, e.lowShown = n, false
	}
	if !e.seen || n > e.high {
		e.high, e.highShown = n, false
	}
	e.seen, e.lowShown, e.highShown = true, e.lowShown || inSample && n == e.low, e.highShown || inSample && n == e.high
}

// column is all the values at one place.
type column struct {
	count int
	// scope holds the columns of the values on the stack before this one.
	scope                 []*column
	notIntegers, notReals bool
	integers              extremes[int64]
	reals                 extremes[float64]
	decimals              extremes[int64]
	// slack is, for each value in scope, the least by which it exceeded this one. It is negative if it ever was below.
	slack []int64
	// lengthSlack is the same for the length of each.
	lengthSlack []int64
	// signs has, for each earlier word of the line, which of less, equal and greater that word has been.
	signs [][3]bool

	lengths extremes[int64]
	// lastLength is that of the latest value, which is the one in scope.
	lastLength int64
	// otherLength is true for each value in scope that has ever differed from this word's length.
	otherLength []bool
	characters  map[rune]int
	vocabulary  map[string]*wordUse
	leadingZero bool
	oddSpacing  bool
	// listLengths are those of the list that the column is, if it is one.
	listLengths extremes[int64]
}

// wordUse counts the tests that have a word.
type wordUse struct {
	tests    int
	last     *document
	inSample bool
}

func (s *survey) line(c *cursor, of *shape, words []string) {
	columns := s.columns[of]
	if columns == nil {
		scope := c.scope
		for range of.fixed + 1 {
			added := &column{
				scope: scope, slack: slices.Repeat([]int64{math.MaxInt64}, len(scope)), signs: make([][3]bool, len(columns)),
				otherLength: make([]bool, len(scope)), lengthSlack: slices.Repeat([]int64{math.MaxInt64}, len(scope)),
				characters: map[rune]int{}, vocabulary: map[string]*wordUse{},
			}
			columns, scope = append(columns, added), append(slices.Clip(scope), added)
		}
		s.columns[of] = columns
	}
	var numbers [maxFixedWords]float64
	for i, word := range words[:of.fixed] {
		numbers[i] = columns[i].add(c, word)
		for earlier, x := range numbers[:i] {
			columns[i].signs[earlier][1+cmp.Compare(x, numbers[i])] = true
		}
		c.stack = append(c.stack, countIn(word))
	}
	last := columns[of.fixed]
	c.scope = last.scope
	switch of.tail {
	case freeText:
		last.addText(c, of.fixed, words[of.fixed:])
	case countedList, freeList:
		last.listLengths.add(int64(len(words)-of.fixed), c.Sample)
		for _, word := range words[of.fixed:] {
			last.add(c, word)
		}
	}
}

func (k *column) addText(c *cursor, skipped int, words []string) {
	var text string
	if !c.ended() {
		text = strings.TrimRight(c.textAt(c.line), " \t")
	}
	for _, word := range c.wordsAt(c.line)[:skipped] {
		_, text, _ = strings.Cut(text, word)
		text = text[min(1, len(text)):]
	}
	k.oddSpacing = k.oddSpacing || text != strings.Join(words, " ")
	k.notIntegers, k.notReals = true, true
	k.add(c, text)
}

// add returns the word as a number, if it is one.
func (k *column) add(c *cursor, word string) (x float64) {
	k.count++
	n, isInteger := inputformat.ParseInteger(word)
	if k.addWriting(c, word, isInteger); isInteger {
		k.integers.add(n, c.Sample)
		for slot, other := range c.stack {
			k.lengthSlack[slot] = min(k.lengthSlack[slot], k.scope[slot].lastLength-max(n, 0))
			if other == noCount {
				k.slack[slot] = -1
			} else {
				k.slack[slot] = min(k.slack[slot], other-max(n, 0))
			}
		}
		k.reals.add(float64(n), c.Sample)
		k.decimals.add(0, true)
		return float64(n)
	}
	k.notIntegers = true
	x, decimals, ok := inputformat.ParseReal(word)
	// A whole number of more than 64 bits is better described as a word.
	if k.notReals = k.notReals || !ok || math.Abs(x) > 1e18; !k.notReals {
		k.reals.add(x, c.Sample)
		k.decimals.add(int64(decimals), true)
	}
	return x
}

func (k *column) addWriting(c *cursor, word string, isInteger bool) {
	length := int64(utf8.RuneCountInString(word))
	k.lengths.add(length, c.Sample)
	k.lastLength = length
	k.leadingZero = k.leadingZero || length > 1 && word[0] == '0'
	mayBeWord := k.notIntegers
	for slot, other := range c.stack {
		k.otherLength[slot] = k.otherLength[slot] || other != length
		mayBeWord = mayBeWord || !k.otherLength[slot]
	}
	// Counting characters is slow, so a long run of integers is left at the digits that it has shown by then.
	const enoughIntegers = 2000
	if isInteger && !mayBeWord && k.count > enoughIntegers {
		return
	}
	for _, character := range word {
		k.characters[character]++
	}
	if k.vocabulary[word] == nil && len(k.vocabulary) <= maxVocabulary {
		k.vocabulary[strings.Clone(word)] = &wordUse{}
	}
	if use := k.vocabulary[word]; use != nil && use.last != c.document {
		use.tests, use.last, use.inSample = use.tests+1, c.document, use.inSample || c.Sample
	}
}

// runs describes the runs through one block. Its methods do nothing on nil, which stands for a cursor with no survey.
type runs struct {
	repetitions extremes[int64]
	// sums has the totals of each value that a repetition leaves on the stack, and totals those of the run in progress.
	sums   []extremes[int64]
	totals []int64
}

func (s *survey) startRun(b *block) *runs {
	if s == nil {
		return nil
	}
	if s.runs[b] == nil {
		s.runs[b] = &runs{}
	}
	clear(s.runs[b].totals)
	return s.runs[b]
}

func (r *runs) add(values []int64) {
	if r == nil {
		return
	}
	if r.totals == nil {
		r.totals, r.sums = make([]int64, len(values)), make([]extremes[int64], len(values))
	}
	for i, n := range values {
		r.totals[i] += min(n, MaxTestBytes)
	}
}

func (r *runs) end(repetitions int64, inSample bool) {
	if r == nil {
		return
	}
	r.repetitions.add(repetitions, inSample)
	for i, total := range r.totals {
		r.sums[i].add(total, inSample)
	}
}
