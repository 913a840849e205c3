package signature

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"judge/internal/base/message"
	"judge/internal/value/problem"
)

// The families of inputs. Close values often meet, which is where most mistakes show.
const (
	randomFamily  = "random"
	closeFamily   = "close"
	extremeFamily = "extreme"
)

const (
	smallSize = 8
	// generatedValues bounds one input, however large its parts may be.
	generatedValues = 400_000
	// These stand in for the bounds that neither the signature nor its tests give.
	usualValue, usualLength, usualCalls = 100, 20, 40
	usualAlphabet                       = "abcdefghijklmnopqrstuvwxyz"
)

// Families lists the kinds of input that Generate makes. A size is the length of the lists, texts and sequences of calls
// or, if there are none, how large the numbers are.
func (s *Signature) Families() (families []problem.Family) {
	most, _ := s.largestSize()
	for _, name := range []string{randomFamily, closeFamily, extremeFamily} {
		families = append(families, problem.Family{
			Name: name, Title: message.New("call-family." + name), MinSize: 1, DefaultSize: min(smallSize, most), MaxSize: most,
		})
	}
	return families
}

func (s *Signature) largestSize() (size int, ofNumbers bool) {
	var longest, largest int64
	if s.IsSequence() {
		_, longest = s.callBounds()
	}
	s.walkParameters(func(t *Type) {
		if t.isWhole() {
			_, high := t.usualValues(nil)
			largest = max(largest, high)
		} else if t.hasLength() && t.words == nil {
			_, high := t.usualLengths(nil)
			longest = max(longest, high)
		}
	})
	if longest == 0 {
		return int(min(max(1, largest), problem.MaxGeneratorSize)), true
	}
	return int(min(longest, generatedValues/2)), false
}

func (s *Signature) callBounds() (low, high int64) {
	if s.calls == nil {
		return 1, usualCalls
	}
	return s.calls.narrow(1, generatedValues/4, nil)
}

func (t *Type) usualValues(known scope) (low, high int64) {
	if t.values == nil {
		return -usualValue, usualValue
	}
	return t.valueBounds(known)
}

func (t *Type) usualLengths(known scope) (low, high int64) {
	if t.length == nil {
		return 0, usualLength
	}
	return t.lengthBounds(known)
}

// Generate makes an input that fits the signature. It refuses, with a message.Message, if the bounds are too tight for
// one to be found.
func (s *Signature) Generate(family string, seed uint64, size int) ([]byte, error) {
	const attempts = 30
	most, ofNumbers := s.largestSize()
	if size < 1 || size > most {
		return nil, message.New("generator.bad-size", "Max", most)
	}
	var fault error
	for attempt := range uint64(attempts) {
		g := generator{Rand: rand.New(rand.NewPCG(seed, attempt)), family: family, size: int64(size), ofNumbers: ofNumbers, room: generatedValues}
		// Lists that are bounded by one another may only fit if they are smaller, or may need more different values.
		g.size, g.spread = max(1, g.size>>(attempt/3)), 1+g.Int64N(4+int64(attempt))
		calls := g.calls(s)
		if fault = s.check(calls); fault == nil {
			return s.Write(calls), nil
		} else if g.room <= 0 && g.size <= smallSize {
			break // Even the least that the bounds allow is too large.
		}
	}
	return nil, message.New("signature.too-tight", "Cause", fault)
}

// Probes are a few small inputs, the smallest first.
func (s *Signature) Probes() (probes [][]byte) {
	const count = 36
	families := s.Families()
	for i := range count {
		f := families[i%len(families)]
		size := 1 + i/9
		if s.IsSequence() {
			// Only close values meet often enough in a sequence.
			f, size = families[min(1, i%4)], 1+min(i/2, smallSize)
		}
		probe, err := s.Generate(f.Name, uint64(i), min(size, f.MaxSize))
		if err == nil && len(probe) < 4<<10 && !slices.ContainsFunc(probes, func(p []byte) bool { return string(p) == string(probe) }) {
			probes = append(probes, probe)
		}
	}
	if !s.IsSequence() {
		slices.SortStableFunc(probes, func(a, b []byte) int { return slices.Compare(s.Complexity(a), s.Complexity(b)) })
	}
	return probes
}

// generator makes one input.
type generator struct {
	*rand.Rand
	family    string
	size      int64
	ofNumbers bool
	// spread is how many different numbers or characters the close family uses.
	spread int64
	room   int64
	known  scope
	// numbers and texts have been made so far. Some are used again, so that a key that is looked for is often there.
	numbers []int64
	texts   []Value
}

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

// within is uniform from low to high.
func (g *generator) within(low, high int64) int64 {
	if span := uint64(high-low) + 1; low < high && span != 0 {
		return low + int64(g.Uint64N(span))
	} else if low < high {
		return int64(g.Uint64())
	}
	return low
}

// count picks a length near the size. A small one may be anything up to it, so that empty lists occur.
func (g *generator) count(low, high, size int64) int64 {
	if size <= 4*smallSize && g.oneIn(3) {
		size = g.within(0, size)
	}
	return max(low, min(size, high))
}

func (g *generator) calls(s *Signature) (calls []Call) {
	lasting := scope{}
	add := func(f *Function, share int64) {
		call := Call{Function: f}
		g.known = maps.Clone(lasting)
		for _, p := range f.Parameters {
			argument := g.argument(p, min(g.size, share), share)
			call.Arguments, g.known[p.Name] = append(call.Arguments, argument), argument.amount()
		}
		calls = append(calls, call)
	}
	if !s.IsSequence() {
		add(s.Functions[0], generatedValues/int64(max(1, len(s.Functions[0].Parameters))))
		return calls
	}
	if s.Class != nil {
		// The constructor often sets a capacity, which is reached only if the methods use more values than that.
		g.spread = (g.spread + 1) / 2
		add(s.Class, generatedValues/4)
		lasting, g.spread, g.numbers = g.known, g.spread+1+g.Int64N(3), nil
	}
	low, high := s.callBounds()
	// A mistake in a class often needs a dozen calls to show, and a longer sequence costs no more to run.
	count := max(low, min(max(g.size, min(g.size*(g.size+1), usualCalls)), high))
	for i := int64(0); i < count && g.room > 0; i++ {
		g.room--
		add(g.nextFunction(s, i, count), max(1, generatedValues/4/count))
	}
	return calls
}

// nextFunction favours the methods that take something at first, since the others often need an object that holds
// something, and ends with one whose result can be compared.
func (g *generator) nextFunction(s *Signature, index, count int64) *Function {
	f := s.Functions[g.IntN(len(s.Functions))]
	for tries := 0; index == count-1 && f.Result == nil || tries < 3 && s.Class != nil && 3*index < count-1 && len(f.Parameters) == 0; tries++ {
		f = s.Functions[g.IntN(len(s.Functions))]
	}
	return f
}

// argument makes the length of a list known before its items, whose bounds may name it.
func (g *generator) argument(p Parameter, size, share int64) Value {
	if !p.Type.IsList() {
		return g.value(p.Type, size, share)
	}
	length := g.length(p.Type, size, share)
	g.known[p.Name] = length
	return g.list(p.Type, length, size, share)
}

func (g *generator) length(t *Type, size, share int64) int64 {
	low, high := t.usualLengths(g.known)
	if t.IsList() && t.Item().hasLength() && t.Item().words == nil {
		_, longestItem := t.Item().usualLengths(g.known)
		share = max(share/max(1, min(size, longestItem)), int64(math.Sqrt(float64(share))))
	}
	return max(0, min(g.count(low, high, min(size, share)), g.room))
}

// value makes one of about the size, with about a share of the input's values at most.
func (g *generator) value(t *Type, size, share int64) Value {
	g.room--
	switch t.Kind {
	case Int, Long:
		return whole(g.whole(t))
	case Float:
		return Value{Form: Real, Real: g.real(t)}
	case Bool:
		return Value{Form: Truth, Int: g.Int64N(2)}
	case Str:
		if reused := g.reusedText(t); reused.Form == Text {
			return reused
		}
		return g.text(t, g.length(t, size, share))
	case Optional:
		if g.oneIn(4) {
			return Value{}
		}
		return g.value(t.Item(), size, share)
	case Tuple:
		fields := make([]Value, len(t.Parts))
		for i, part := range t.Parts {
			fields[i] = g.value(part, size, share/int64(len(fields)))
		}
		return array(fields)
	default:
		return g.list(t, g.length(t, size, share), size, share)
	}
}

func (g *generator) list(t *Type, length, size, share int64) Value {
	item := t.Item()
	share = max(1, share/max(1, length))
	next := func() Value { return g.value(item, size, share) }
	if t.rectangular {
		width := g.length(item, size, share)
		if next = func() Value { return g.list(item, width, size, share) }; item.Kind == Str {
			next = func() Value { return g.text(item, width) }
		}
	}
	items, taken, spread := make([]Value, 0, length), make([]map[string]bool, len(t.orders)), g.spread
	for misses := int64(0); int64(len(items)) < length && misses < 100+20*length && g.room > 0; {
		room := g.room
		if made := next(); takeIfNew(t.orders, taken, made) {
			items = append(items, made)
		} else {
			misses, g.spread, g.room = misses+1, g.spread+1, room
		}
	}
	g.spread = spread
	for _, o := range slices.Backward(t.orders) {
		if o.order != distinct {
			slices.SortStableFunc(items, o.compare)
		}
	}
	return array(items)
}

// takeIfNew notes the keys of an item, unless a strict order has one of them already.
func takeIfNew(orders []ordering, taken []map[string]bool, item Value) bool {
	for i, o := range orders {
		if o.isStrict() && taken[i][o.key(item).String()] {
			return false
		}
	}
	for i, o := range orders {
		if taken[i] == nil {
			taken[i] = map[string]bool{}
		}
		if o.isStrict() {
			taken[i][o.key(item).String()] = true
		}
	}
	return true
}
