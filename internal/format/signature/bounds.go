package signature

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// interval bounds a whole number or a length. It is at least every term of low, and at most every term of high.
type interval struct{ low, high []term }

// term is a number, to which an earlier parameter's value or length is added if one is named.
type term struct {
	offset   int64
	name     string
	isLength bool
}

func between(low, high int64) *interval {
	return &interval{low: []term{{offset: low}}, high: []term{{offset: high}}}
}

// scope has the amount of each argument that terms may name: the constructor's, and those of the call so far.
type scope map[string]int64

func (t term) in(known scope) int64 { return t.from(known[t.name]) }

// from adds the offset to a number, and stops at the ends of 64 bits.
func (t term) from(named int64) int64 {
	switch sum := named + t.offset; {
	case t.offset > 0 && sum < named:
		return math.MaxInt64
	case t.offset < 0 && sum > named:
		return math.MinInt64
	default:
		return sum
	}
}

// narrow applies the interval, if there is one, to wider bounds. With no scope it applies only the constant terms.
func (b *interval) narrow(low, high int64, known scope) (int64, int64) {
	if b == nil {
		return low, high
	}
	for _, t := range b.low {
		if t.name == "" || known != nil {
			low = max(low, t.in(known))
		}
	}
	for _, t := range b.high {
		if t.name == "" || known != nil {
			high = min(high, t.in(known))
		}
	}
	return low, high
}

func (t *Type) valueBounds(known scope) (low, high int64) {
	if t.Kind == Int {
		return t.values.narrow(math.MinInt32, math.MaxInt32, known)
	}
	return t.values.narrow(math.MinInt64, math.MaxInt64, known)
}

func (t *Type) lengthBounds(known scope) (low, high int64) {
	return t.length.narrow(0, math.MaxInt32, known)
}

// BoundedBeyond reports whether a whole number has written bounds that let its size pass the limit.
func (t *Type) BoundedBeyond(limit int64) bool {
	low, high := t.valueBounds(nil)
	return t.values != nil && (low < -limit || high > limit)
}

func (t term) String() string {
	text := t.name
	if t.isLength {
		text = "length(" + text + ")"
	}
	switch number := strconv.FormatInt(t.offset, 10); {
	case t.name == "":
		return number
	case t.offset > 0:
		return text + "+" + number
	case t.offset < 0:
		return text + number
	default:
		return text
	}
}

func (b *interval) String() string {
	side := func(terms []term, function string) string {
		texts := make([]string, len(terms))
		for i, t := range terms {
			texts[i] = t.String()
		}
		if len(terms) == 1 {
			return texts[0]
		}
		return function + "(" + strings.Join(texts, ", ") + ")"
	}
	return side(b.low, "max") + ".." + side(b.high, "min")
}

// order is a rule between the items of a list. Its value is its word in a signature.
type order string

const (
	increasing order = "increasing"
	decreasing order = "decreasing"
	sorted     order = "sorted"
	descending order = "descending"
	distinct   order = "distinct"
)

// ordering applies an order to a list's items or, unless field is wholeItem, to one field of its tuples.
type ordering struct {
	order order
	field int
}

const wholeItem = -1

func (o ordering) key(item Value) Value {
	if o.field == wholeItem {
		return item
	}
	return item.Items[o.field]
}

func (o ordering) isStrict() bool { return o.order != sorted && o.order != descending }

// compare is negative for items that are in the order.
func (o ordering) compare(a, b Value) int {
	if o.order == decreasing || o.order == descending {
		a, b = b, a
	}
	return compareValues(o.key(a), o.key(b))
}

func (o ordering) holds(items []Value) bool {
	if o.order == distinct {
		items = slices.SortedFunc(slices.Values(items), o.compare)
	}
	for i := 1; i < len(items); i++ {
		if c := o.compare(items[i-1], items[i]); c > 0 || c == 0 && o.isStrict() {
			return false
		}
	}
	return true
}

// compareValues orders two values of one type. None comes first.
func compareValues(a, b Value) int {
	if a.IsNumber() && b.IsNumber() && a.Form != b.Form {
		return cmp.Compare(a.Number(), b.Number())
	}
	return cmp.Or(cmp.Compare(a.Form, b.Form), cmp.Compare(a.Int, b.Int), cmp.Compare(a.Real, b.Real), strings.Compare(a.Text, b.Text),
		slices.CompareFunc(a.Items, b.Items, compareValues))
}
