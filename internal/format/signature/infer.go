package signature

import (
	"maps"
	"math"
	"slices"
)

// A signature seldom says all that its statement promises, such as that a list is sorted, and a failing call that breaks
// a promise is worse than none. So wherever the signature is silent, fresh inputs keep to what all of the tests have in
// common. A test that a program fails is within those bounds too, apart from any word that is its own secret.

// longestPromise is the most items that a statement is taken to promise of a list whose length varies. Tests are often all
// longer than that, and a short counterexample is easier to follow.
const longestPromise = 3

// Inference learns from a problem's tests.
type Inference struct {
	signature *Signature
	seen      map[*Type]*sightings
	// mostCalls counts those of one test, apart from the constructor's.
	mostCalls int64
	tests     int
}

// sightings is what the tests have at one place of a signature.
type sightings struct {
	// amount is for a whole number's value, or a length. gaps has its difference from each earlier argument's.
	amount      span
	gaps        map[term]*gap
	least, most float64
	texts       texts
	// broken has the orders that some list breaks, and longest is the most items that one has.
	broken  map[ordering]bool
	ragged  bool
	longest int
}

// span is the least and the most of some numbers.
type span struct {
	low, high int64
	any       bool
}

func (s *span) add(n int64) {
	if !s.any {
		*s = span{n, n, true}
	}
	s.low, s.high = min(s.low, n), max(s.high, n)
}

// gap is the span of the differences from an earlier argument, beside the span of that argument itself.
type gap struct {
	span
	other span
}

// NewInference starts with no tests. It refuses a faulty signature as Parse does.
func NewInference(text string) (*Inference, error) {
	s, err := Parse(text)
	return &Inference{signature: s, seen: map[*Type]*sightings{}}, err
}

// Add learns from one input. It refuses, with a message.Message, an input that does not fit the signature.
func (in *Inference) Add(input []byte, isSample bool) error {
	s := in.signature
	calls, err := s.Read(input)
	if err != nil {
		return err
	}
	count := int64(len(calls) - (len(s.All()) - len(s.Functions)))
	in.tests, in.mostCalls = in.tests+1, max(in.mostCalls, count)
	return s.eachArgument(calls, func(call Call, at int, known scope) error {
		amounts := map[term]int64{}
		for name, amount := range known {
			if t := s.parameterType(call.Function, at, name); t != nil && t.isWhole() && name != call.Parameters[at].Name {
				amounts[term{name: name}] = amount
			} else if t != nil && t.hasLength() && (name != call.Parameters[at].Name || t.IsList()) {
				amounts[term{name: name, isLength: true}] = amount
			}
		}
		in.note(call.Parameters[at].Type, call.Arguments[at], amounts, isSample)
		return nil
	})
}

// parameterType finds what a name means in the bounds of a function's parameter at an index.
func (s *Signature) parameterType(f *Function, at int, name string) *Type {
	visible := slices.Clone(f.Parameters[:at+1])
	if s.Class != nil && f != s.Class {
		visible = append(visible, s.Class.Parameters...)
	}
	if found := slices.IndexFunc(visible, func(p Parameter) bool { return p.Name == name }); found >= 0 {
		return visible[found].Type
	}
	return nil
}

func (in *Inference) note(t *Type, v Value, amounts map[term]int64, isSample bool) {
	if v.Form == None {
		return
	} else if t.Kind == Optional {
		t = t.Item()
	}
	seen := in.seen[t]
	if seen == nil {
		seen = &sightings{least: v.Number(), most: v.Number(), gaps: map[term]*gap{}, broken: map[ordering]bool{}}
		in.seen[t] = seen
	}
	seen.least, seen.most = min(seen.least, v.Number()), max(seen.most, v.Number())
	seen.noteAmount(v.amount(), amounts)
	if t.Kind == Str {
		seen.texts.note(v.Text, in.tests, isSample)
	} else if t.IsList() {
		seen.noteList(t, v)
	}
	for i, item := range v.Items {
		in.note(t.Part(i), item, amounts, isSample)
	}
}

func (seen *sightings) noteAmount(amount int64, others map[term]int64) {
	seen.amount.add(amount)
	for other, n := range others {
		if seen.gaps[other] == nil {
			seen.gaps[other] = &gap{}
		}
		seen.gaps[other].other.add(n)
		seen.gaps[other].add(term{offset: -max(n, -math.MaxInt64)}.from(amount))
	}
}

func (seen *sightings) noteList(t *Type, v Value) {
	seen.longest, seen.ragged = max(seen.longest, len(v.Items)), seen.ragged || !isRectangular(v)
	for _, field := range orderedFields(t) {
		for _, o := range strongestFirst {
			if candidate := (ordering{o, field}); !seen.broken[candidate] && !candidate.holds(v.Items) {
				seen.broken[candidate] = true
			}
		}
	}
}

var strongestFirst = []order{increasing, decreasing, sorted, descending, distinct}

// orderedFields lists what in a list's items an order can be written on.
func orderedFields(list *Type) []int {
	fields := []int{wholeItem}
	for i, field := range list.Item().Parts {
		if list.Item().Kind == Tuple && len(field.Parts) == 0 {
			fields = append(fields, i)
		}
	}
	return fields
}

// Finish gives the signature with the bounds that it lacked. Call it once.
func (in *Inference) Finish() string {
	s := in.signature
	if s.calls == nil && s.IsSequence() && in.tests > 0 {
		s.calls = between(1, max(in.mostCalls, usualCalls))
	}
	for _, f := range s.All() {
		for _, p := range f.Parameters {
			p.Type.walk(func(t *Type) {
				if seen := in.seen[t]; seen != nil {
					in.boundText(t)
					seen.bound(t, p)
				}
			})
		}
	}
	return s.String()
}

// bound fills in the bounds of a type within a parameter.
func (seen *sightings) bound(t *Type, p Parameter) {
	switch {
	case t.isWhole() && t.values == nil:
		t.values = seen.interval(t, p)
	case t.Kind == Float && t.reals == nil:
		t.reals = []float64{seen.least, seen.most}
	case t.hasLength() && t.length == nil && t.words == nil:
		t.length = seen.interval(t, p)
	}
	if !t.IsList() || seen.longest < 2 {
		return
	}
	t.rectangular = t.rectangular || t.Item().hasLength() && !seen.ragged
	for _, field := range slices.Backward(orderedFields(t)) {
		// What is said of a field makes the same of the whole item needless.
		isSaid := slices.ContainsFunc(t.orders, func(o ordering) bool { return o.field == field || field == wholeItem })
		if at := slices.IndexFunc(strongestFirst, func(o order) bool { return !seen.broken[ordering{o, field}] }); at >= 0 && !isSaid {
			t.orders = append(t.orders, ordering{strongestFirst[at], field})
		}
	}
}

// interval has the least and the most that were seen, and the earlier arguments that were never passed. Such a rule is kept
// if some test reaches it, or if it is of a usual kind: that a number is within a length, or no less than the one before.
func (seen *sightings) interval(t *Type, p Parameter) *interval {
	b := between(seen.amount.low, seen.amount.high)
	if t.IsList() && seen.amount.low < seen.amount.high {
		b.low[0].offset = min(seen.amount.low, longestPromise)
	}
	isNumber := t == p.Type && t.isWhole()
	for _, other := range slices.SortedFunc(maps.Keys(seen.gaps), func(a, b term) int { return compareValues(text(a.String()), text(b.String())) }) {
		gap := seen.gaps[other]
		// Where either never varies, a rule between them says no more than their own bounds do.
		if other.name == p.Name && t == p.Type || seen.amount.low == seen.amount.high || gap.other.low == gap.other.high {
			continue
		}
		plus := func(offset int64) term { return term{offset, other.name, other.isLength} }
		switch isReached := gap.high == 0 || gap.high == -1; {
		case gap.low == gap.high && gap.low >= -1 && gap.low <= 1:
			b.low, b.high = append(b.low, plus(gap.low)), append(b.high, plus(gap.low))
		case t != p.Type && !t.isWhole():
		case isReached, gap.high < 0 && isNumber && seen.amount.low >= 0:
			b.high = append(b.high, plus(max(gap.high, -1)))
		case t == p.Type && gap.low >= 0 && !other.isLength:
			b.low = append(b.low, plus(min(gap.low, 1)))
		}
	}
	return b
}
