package signature

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"

	"judge/internal/base/shrinking"
)

// smallInputValues is the size up to which every value of an input is tried on its own.
const smallInputValues = 300

// mostWastedValues bounds the checking of reductions that turn out not to fit, which no caller can interrupt. Where the
// lengths of a large input are fixed, there are very many of those.
const mostWastedValues = 10_000_000

// Complexity orders inputs by their calls, then their values and characters, then how far those are from the simplest.
func (s *Signature) Complexity(input []byte) []int {
	calls, err := s.Calls(input)
	if err != nil {
		return []int{math.MaxInt}
	}
	return complexityOf(calls)
}

func complexityOf(calls []Call) []int {
	size, weight := 0, 0
	for _, call := range calls {
		size += array(call.Arguments).size()
		eachScalar(call.Arguments, func(v Value) { weight += v.weight() })
	}
	return []int{len(calls), size, weight}
}

func eachScalar(values []Value, visit func(Value)) {
	for _, v := range values {
		if eachScalar(v.Items, visit); v.Form != Array {
			visit(v)
		}
	}
}

// weight grows with a number's size and digits. A negative number weighs a little more, and so does any character that is
// no small letter.
func (v Value) weight() (weight int) {
	const heaviest = 1 << 36
	if v.Form == Text {
		for _, c := range v.Text {
			weight += characterWeight(c)
		}
		return weight
	}
	size := math.Abs(v.Number())
	if weight = 2*int(min(size, heaviest)) + int(8*math.Log2(1+size)); v.Number() < 0 {
		weight++
	}
	if v.Form == Real {
		weight += 4 * len(formatReal(size))
	}
	if v.Form != None {
		weight++
	}
	return weight
}

func characterWeight(c rune) int {
	switch {
	case c >= 'a' && c <= 'z':
		return int(c - 'a')
	case c >= '0' && c <= '9', c >= 'A' && c <= 'Z':
		return int(c)
	default:
		return 'z' + int(c)
	}
}

// Reductions yields the inputs that are one step simpler and still fit the signature, the boldest steps first.
func (s *Signature) Reductions(input []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		calls, err := s.Read(input)
		if err != nil {
			return
		}
		current, seen, wasted := complexityOf(calls), map[string]bool{}, 0
		offer := func(candidate []Call) bool {
			candidate = s.clamped(candidate)
			if slices.Compare(complexityOf(candidate), current) >= 0 || s.check(candidate) != nil {
				wasted += current[1]
				return wasted < mostWastedValues
			}
			written := s.Write(candidate)
			if current[1] > smallInputValues {
				return yield(written)
			}
			isNew := !seen[string(written)]
			seen[string(written)] = true
			return !isNew || yield(written)
		}
		steps := []func([]Call, func([]Call) bool) bool{s.dropCalls, dropTogether, editArguments(shorter)}
		if current[1] <= smallInputValues {
			steps = append(steps, renumber, replaceEverywhere, editArguments(simpler))
		}
		for _, step := range steps {
			if !step(calls, offer) {
				return
			}
		}
	}
}

// clamped moves each whole number into its bounds, which a shorter list may have narrowed.
func (s *Signature) clamped(calls []Call) []Call {
	calls = slices.Clone(calls)
	for i := range calls {
		calls[i].Arguments = slices.Clone(calls[i].Arguments)
	}
	_ = s.eachArgument(calls, func(call Call, at int, known scope) error {
		call.Arguments[at] = mapScalars(call.Parameters[at].Type, call.Arguments[at], func(t *Type, v Value) Value {
			if low, high := t.valueBounds(known); v.Form == Whole && t.isWhole() {
				v.Int = max(low, min(v.Int, high))
			}
			return v
		})
		return nil
	})
	return calls
}

func mapScalars(t *Type, v Value, change func(*Type, Value) Value) Value {
	if t.Kind == Optional {
		t = t.Item()
	}
	if v.Form != Array {
		return change(t, v)
	}
	items := make([]Value, len(v.Items))
	for i, item := range v.Items {
		items[i] = mapScalars(t.Part(i), item, change)
	}
	return array(items)
}

func mapCalls(calls []Call, change func(*Type, Value) Value) []Call {
	changed := make([]Call, len(calls))
	for i, call := range calls {
		changed[i].Function = call.Function
		for at, argument := range call.Arguments {
			changed[i].Arguments = append(changed[i].Arguments, mapScalars(call.Parameters[at].Type, argument, change))
		}
	}
	return changed
}

// spans is shrinking.Spans without the many short parts of a long list, each of which takes long to check.
func spans(length int) iter.Seq2[int, int] {
	const mostParts = 64
	return func(yield func(start, size int) bool) {
		for start, size := range shrinking.Spans(length) {
			if length > smallInputValues && size*mostParts < length || !yield(start, size) {
				return
			}
		}
	}
}

func (s *Signature) dropCalls(calls []Call, offer func([]Call) bool) bool {
	kept := len(s.All()) - len(s.Functions)
	if !s.IsSequence() {
		return true
	}
	without := func(start, size int) bool { return offer(slices.Concat(calls[:kept+start], calls[kept+start+size:])) }
	// Most of the calls in a short sequence are needed, so there a single one is the likeliest to go.
	const short = 12
	for start := len(calls) - kept - 1; len(calls)-kept <= short && start >= 0; start-- {
		if !without(start, 1) {
			return false
		}
	}
	for start, size := range spans(len(calls) - kept) {
		if (len(calls)-kept > short || size == 2) && !without(start, size) {
			return false
		}
	}
	return true
}

// dropTogether shortens all of a call's lists and texts of one length, and lowers any number that equals that length.
func dropTogether(calls []Call, offer func([]Call) bool) bool {
	for i, call := range calls[:min(len(calls), smallInputValues)] {
		for at, argument := range call.Arguments {
			length := argument.length()
			isTied := func(v Value) bool { return v.length() == length || v.Form == Whole && v.Int == int64(length) }
			if !call.Parameters[at].Type.hasLength() || !slices.ContainsFunc(slices.Concat(call.Arguments[:at], call.Arguments[at+1:]), isTied) {
				continue
			}
			for start, size := range spans(length) {
				if !offer(withCall(calls, i, call.withoutSpan(isTied, start, size))) {
					return false
				}
			}
		}
	}
	return true
}

func (c Call) withoutSpan(isTied func(Value) bool, start, size int) Call {
	c.Arguments = slices.Clone(c.Arguments)
	for at, v := range c.Arguments {
		if isTied(v) && v.Form == Whole {
			c.Arguments[at].Int -= int64(size)
		} else if isTied(v) && c.Parameters[at].Type.hasLength() {
			c.Arguments[at] = v.without(start, size)
		}
	}
	return c
}

func withCall(calls []Call, at int, call Call) []Call {
	calls = slices.Clone(calls)
	calls[at] = call
	return calls
}

func (v Value) without(start, size int) Value {
	if v.Form == Text {
		return text(string(slices.Delete([]rune(v.Text), start, start+size)))
	}
	return array(slices.Concat(v.Items[:start], v.Items[start+size:]))
}

// edit offers other values in place of one, and is false once offer is.
type edit func(t *Type, v Value, offer func(Value) bool) bool

// editArguments applies an edit to each value of an input in turn, outer ones first.
func editArguments(e edit) func([]Call, func([]Call) bool) bool {
	return func(calls []Call, offer func([]Call) bool) bool {
		for i, call := range calls[:min(len(calls), smallInputValues)] {
			all := &Type{Kind: Tuple}
			for _, p := range call.Parameters {
				all.Parts = append(all.Parts, p.Type)
			}
			if !editWithin(e, all, array(call.Arguments), func(v Value) bool { return offer(withCall(calls, i, Call{call.Function, v.Items})) }) {
				return false
			}
		}
		return true
	}
}

func editWithin(e edit, t *Type, v Value, offer func(Value) bool) bool {
	if t.Kind == Optional {
		return v.Form == None || offer(Value{}) && editWithin(e, t.Item(), v, offer)
	}
	if !e(t, v, offer) {
		return false
	}
	for i := 0; i < len(v.Items) && len(v.Items) <= smallInputValues; i++ {
		if !editWithin(e, t.Part(i), v.Items[i], func(item Value) bool { return offer(array(slices.Replace(slices.Clone(v.Items), i, i+1, item))) }) {
			return false
		}
	}
	return true
}

// shorter drops a part of a list or a text, or some columns of a grid.
func shorter(t *Type, v Value, offer func(Value) bool) bool {
	if !t.hasLength() || t.words != nil {
		return true
	}
	for start, size := range spans(v.length()) {
		if !offer(v.without(start, size)) {
			return false
		}
	}
	if !t.rectangular || len(v.Items) == 0 {
		return true
	}
	for start, size := range spans(v.Items[0].length()) {
		rows := make([]Value, len(v.Items))
		for i, row := range v.Items {
			rows[i] = row.without(start, size)
		}
		square := len(rows) == v.Items[0].length()
		if !offer(array(rows)) || square && !offer(array(rows).without(start, size)) {
			return false
		}
	}
	return true
}

func simpler(t *Type, v Value, offer func(Value) bool) bool {
	return !slices.ContainsFunc(simplerThan(t, v), func(other Value) bool { return !offer(other) })
}

// simplerThan lists a few values for a scalar, the simplest first.
func simplerThan(t *Type, v Value) (others []Value) {
	switch {
	case v.Form == Truth:
		others = append(others, Value{Form: Truth})
	case v.Form == Whole && t.isWhole():
		low, high := t.valueBounds(nil)
		simplest := max(low, min(0, high))
		for _, n := range append([]int64{simplest, simplest + 1}, shrinking.LowerThan(max(v.Int, -math.MaxInt64))...) {
			others = append(others, whole(n))
		}
	case v.IsNumber():
		low, high := t.usualReals()
		x := v.Number()
		for _, y := range []float64{max(low, min(0, high)), 1, 0.5, math.Trunc(x / 2), math.Trunc(x), math.Trunc(x*10) / 10, -x} {
			others = append(others, Value{Form: Real, Real: y + 0})
		}
	case t.words != nil:
		for _, word := range t.words {
			others = append(others, text(word))
		}
	case v.Form == Text:
		others = simplerTexts(t, []rune(v.Text))
	}
	return others
}

// simplerTexts replaces each character, wherever it is in the text, with one of the alphabet's simplest.
func simplerTexts(t *Type, characters []rune) (others []Value) {
	simplest := slices.SortedFunc(slices.Values(t.usualAlphabet()), func(a, b rune) int { return characterWeight(a) - characterWeight(b) })
	for _, old := range slices.Compact(slices.Sorted(slices.Values(characters))) {
		for _, with := range simplest[:min(len(simplest), 2)] {
			changed := slices.Clone(characters)
			for i, c := range changed {
				if c == old {
					changed[i] = with
				}
			}
			others = append(others, text(string(changed)))
		}
	}
	return others
}

// renumber makes the whole numbers as close together as their order allows, from the least that each type can have.
func renumber(calls []Call, offer func([]Call) bool) bool {
	present := map[int64]bool{}
	for _, call := range calls {
		eachScalar(call.Arguments, func(v Value) {
			if v.Form == Whole {
				present[v.Int] = true
			}
		})
	}
	numbers := slices.SortedFunc(maps.Keys(present), cmp.Compare)
	return offer(mapCalls(calls, func(t *Type, v Value) Value {
		if low, _ := t.valueBounds(nil); v.Form == Whole && t.isWhole() {
			rank, _ := slices.BinarySearch(numbers, v.Int)
			v.Int = max(0, low) + int64(rank)
		}
		return v
	}))
}

// replaceEverywhere simplifies at once all the values that are equal, since a mistake may need them to stay so.
func replaceEverywhere(calls []Call, offer func([]Call) bool) bool {
	return editArguments(func(t *Type, old Value, _ func(Value) bool) bool {
		others := simplerThan(t, old)
		if old.Form == Text && t.words == nil {
			for start, size := range spans(old.length()) {
				others = append(others, old.without(start, size))
			}
		}
		return !slices.ContainsFunc(others, func(other Value) bool {
			return !offer(mapCalls(calls, func(_ *Type, v Value) Value {
				if v.Form == old.Form && compareValues(v, old) == 0 {
					return other
				}
				return v
			}))
		})
	})(calls, offer)
}
