package infer

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"judge/internal/format/inputformat"
)

// writer turns a layout and its survey into a format.
type writer struct {
	*survey
	text strings.Builder
	// decided says which properties hold, by their keys. offered is the first key that was asked about and is not there.
	decided map[string]bool
	offered string
	names   map[*column]string
	// sizes holds the columns that count something, each with the number of things that it counts.
	sizes map[*column]int
	// scope holds the columns of the values on the stack at this point.
	scope []*column
}

// writeFormat gives the format with the properties that are known to hold, and the key of one that is still to be tried.
func writeFormat(layout []step, found *survey, decided map[string]bool) (text, offered string) {
	// The first pass learns which columns are sizes, which decides their names and what they can be a bound of.
	first := &writer{survey: found, names: map[*column]string{}, sizes: map[*column]int{}}
	first.steps(layout, "", nil)
	w := &writer{survey: found, decided: decided, names: map[*column]string{}, sizes: first.sizes}
	w.steps(layout, "", nil)
	return w.text.String(), w.offered
}

func (w *writer) countsSomething(k *column) {
	if w.decided == nil {
		w.sizes[k]++
	}
}

// holds reports whether a property of a column is known to hold.
func (w *writer) holds(k *column, property string) bool {
	key := fmt.Sprintf("%p %s", k, property)
	holds, tried := w.decided[key]
	if !tried {
		w.offered = cmp.Or(w.offered, key)
	}
	return holds
}

// firstOf gives the first of some properties that holds, with a comma before it, or nothing.
func (w *writer) firstOf(k *column, properties ...string) string {
	if at := slices.IndexFunc(properties, func(property string) bool { return w.holds(k, property) }); at >= 0 {
		return ", " + properties[at]
	}
	return ""
}

// name gives a column the first of the letters that is free, and otherwise a numbered name.
func (w *writer) name(k *column, letters string) string {
	taken := func(name string) bool {
		for _, other := range w.names {
			if other == name {
				return true
			}
		}
		return false
	}
	for i := 0; w.names[k] == ""; i++ {
		name := letters[i%len(letters):][:1]
		if i >= len(letters) {
			name += fmt.Sprint(1 + i/len(letters))
		}
		if !taken(name) {
			w.names[k] = name
		}
	}
	return w.names[k]
}

func (w *writer) count(c count, scope []*column) string {
	if c.times == 0 {
		return fmt.Sprint(c.plus)
	}
	w.countsSomething(scope[c.slot])
	text := w.names[scope[c.slot]]
	if c.times > 1 {
		text = fmt.Sprintf("%d*%s", c.times, text)
	}
	if c.plus != 0 {
		text += fmt.Sprintf("%+d", c.plus)
	}
	return text
}

// steps writes the steps of a block, which is nil for the whole input.
func (w *writer) steps(steps []step, indent string, within *block) {
	for _, s := range steps {
		if s.block != nil {
			w.block(s.block, indent)
			continue
		}
		for i, line := range s.shapes {
			fmt.Fprintf(&w.text, "%s%s%s\n", indent, map[bool]string{true: "or "}[i > 0], w.line(line, within))
		}
		if columns := w.columns[s.shapes[0]]; len(s.shapes) == 1 && columns != nil {
			w.scope = columns[len(columns)-1].scope
		}
	}
}

func (w *writer) line(of *shape, within *block) string {
	columns := w.columns[of]
	if of.fixed == 0 && of.tail == nothing || columns == nil {
		return "blank line"
	}
	if tree := w.parents(of); tree != "" {
		return tree
	}
	fields := w.fixedFields(of, 0, within)
	switch last := columns[of.fixed]; of.tail {
	case countedList:
		count := w.count(of.count, last.scope)
		fields = append(fields, w.list(last, "["+count+"]", count))
	case freeList:
		fields = append(fields, w.list(last, "["+writeExtremes(last.listLengths)+"]", ""))
	case freeText:
		fields = append(fields, w.name(last, wordNames)+": text of "+w.writing(last)+map[bool]string{true: ", any spacing"}[last.oddSpacing])
	}
	return strings.Join(append(fields, w.conditions(columns[:of.fixed])...), ", ")
}

const (
	sizeNames  = "nmkqr"
	valueNames = "abcdefghxyz"
	wordNames  = "stw"
)

// fixedFields writes a line's fixed words from one on.
func (w *writer) fixedFields(of *shape, from int, within *block) (fields []string) {
	previous := ""
	for i, k := range w.columns[of][from:of.fixed] {
		if choices := k.choices(); i+from == 0 && of.keyword != "" {
			fields = append(fields, inputformat.Quote(of.keyword))
			continue
		} else if !k.isNumber() && len(choices) == 1 {
			fields, previous = append(fields, choices[0]), ""
			continue
		}
		name, value, properties := w.name(k, w.lettersFor(k)), w.value(k, within != nil), ""
		if within != nil && len(within.steps) == 1 && w.runs[within].repetitions.high > 1 {
			properties = w.series(k)
		}
		// Neighbours with the same description share it.
		if last := len(fields) - 1; value == previous && properties == "" && !strings.Contains(value, ", ") {
			fields[last] = strings.TrimSuffix(fields[last], ": "+value)
		}
		if fields, previous = append(fields, name+": "+value+properties), value; properties != "" {
			previous = ""
		}
	}
	return fields
}

func (w *writer) lettersFor(k *column) string {
	switch {
	case w.sizes[k] > 0:
		return sizeNames
	case k.isNumber():
		return valueNames
	default:
		return wordNames
	}
}

func (w *writer) list(k *column, brackets, count string) string {
	name, value, properties := w.name(k, w.lettersFor(k))+brackets+": ", w.value(k, true), ""
	if k.listLengths.high > 1 {
		properties = w.series(k)
	}
	if properties == ", distinct" && (value == "1.."+count || value == "0.."+count+"-1") {
		return name + "permutation of " + value
	}
	return name + value + properties
}

// series gives the order and distinctness of a column's values.
func (w *writer) series(k *column) string {
	if len(k.vocabulary) < 2 || w.sizes[k] > 0 {
		return ""
	}
	order, distinct := w.firstOf(k, "sorted", "descending"), w.firstOf(k, "distinct")
	if order != "" && distinct != "" {
		return map[string]string{", sorted": ", increasing", ", descending": ", decreasing"}[order]
	}
	return order + distinct
}

// value describes one value of a column. repeats means that a test can have many.
func (w *writer) value(k *column, repeats bool) string {
	switch choices := k.choices(); {
	case k.count == 0:
		return "0"
	case k.isInteger():
		return w.integer(k, repeats)
	case k.isNumber():
		bounds := writeRange(writeReal(k.reals.low, k.reals.lowShown, math.Floor), writeReal(k.reals.high, k.reals.highShown, math.Ceil))
		return fmt.Sprintf("real %s with %s%d decimals", bounds, map[bool]string{true: "exactly "}[k.decimals.low == k.decimals.high], k.decimals.high)
	case len(choices) > 0 && k.lengthColumn() == nil:
		return "one of " + strings.Join(choices, " ")
	}
	word := "word of " + w.writing(k)
	if alphabet := k.alphabet(false); alphabet == `"0-9"` && !k.leadingZero {
		word += ", no leading zero"
	}
	return word
}

func (w *writer) writing(k *column) string {
	if len(k.characters) == 0 {
		return "0"
	}
	return w.length(k) + " from " + k.alphabet(false)
}

func (w *writer) length(k *column) string {
	if size := k.lengthColumn(); size != nil && w.names[size] != "" {
		w.countsSomething(size)
		return w.names[size]
	}
	return writeExtremes(k.lengths)
}

func (w *writer) integer(k *column, repeats bool) string {
	low, high := outerBounds(k.integers)
	var bounds []string
	staysFarBelow := true
	consider := func(bound string, most, slack int64) {
		isFar := k.integers.high < most/2
		if slack > 0 && (low <= 0 || !isFar) {
			bound += "-1"
		}
		bounds, staysFarBelow = append(bounds, bound), staysFarBelow && isFar
	}
	if slot := w.boundingSlot(k, repeats); slot >= 0 {
		consider(w.names[k.scope[slot]], k.scope[slot].integers.high, k.slack[slot])
	}
	if slot := w.indexedWord(k); slot >= 0 {
		consider("length("+w.names[k.scope[slot]]+")", k.scope[slot].lengths.high, k.lengthSlack[slot])
	}
	if staysFarBelow {
		bounds = append(bounds, writeInteger(high))
	}
	if len(bounds) > 1 {
		return writeInteger(low) + "..min(" + strings.Join(bounds, ", ") + ")"
	}
	return writeRange(writeInteger(low), bounds[0])
}

// indexedWord gives the earlier word that the column may be a position in, or -1. One whose length the input states is
// left to boundingSlot.
func (w *writer) indexedWord(k *column) int {
	for slot, other := range slices.Backward(k.scope) {
		isWord := !other.isNumber() && other.lengthColumn() == nil && len(other.choices()) == 0 && w.names[other] != ""
		if isWord && k.lengthSlack[slot] >= 0 && k.integers.high > other.lengths.low && k.integers.low < k.integers.high {
			return slot
		}
	}
	return -1
}

// boundingSlot gives the earlier value that the column has never exceeded and has come closest to, or -1. It is a size,
// or for a column that repeats any value of an earlier line.
func (w *writer) boundingSlot(k *column, repeats bool) int {
	best := -1
	for slot, other := range k.scope {
		onEarlierLine := slot < len(k.scope)-len(k.signs)
		if k.slack[slot] < 0 || w.names[other] == "" || !other.isInteger() || k.integers.high <= other.integers.low || k.integers.low == k.integers.high ||
			w.sizes[other] == 0 && (!repeats || !onEarlierLine) {
			continue
		}
		if best < 0 || cmp.Or(cmp.Compare(max(1, k.slack[slot]), max(1, k.slack[best])), cmp.Compare(other.integers.high, k.scope[best].integers.high)) < 0 {
			best = slot
		}
	}
	return best
}

// conditions writes the order that neighbouring numbers of a line always have, and that like numbers always differ.
func (w *writer) conditions(columns []*column) (conditions []string) {
	const less, equal, greater = 0, 1, 2
	for i, k := range columns {
		for earlier, other := range columns[:i] {
			overlap := k.reals.low <= other.reals.high && other.reals.low <= k.reals.high
			slot := len(k.scope) - i + earlier
			if !k.isNumber() || !other.isNumber() || w.names[k] == "" || w.names[other] == "" || k.count < 2 || !overlap || w.sizes[other] > 0 && w.boundingSlot(k, false) == slot {
				continue
			}
			signs, relation := k.signs[earlier], ""
			switch alike := k.reals.high <= 2*other.reals.high && other.reals.high <= 2*k.reals.high; {
			case signs[less] != signs[greater] && earlier == i-1:
				relation = map[bool]string{true: "<", false: ">"}[signs[less]] + map[bool]string{true: "="}[signs[equal]]
			case signs[less] && signs[greater] && !signs[equal] && alike && k.isInteger() && w.sizes[k] == 0:
				relation = "!="
			default:
				continue
			}
			conditions = append(conditions, fmt.Sprintf("where %s %s %s", w.names[other], relation, w.names[k]))
		}
	}
	return conditions
}
