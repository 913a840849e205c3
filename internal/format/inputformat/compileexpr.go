package inputformat

import (
	"math"
	"math/big"
	"strings"
)

// count compiles how many there are of something, and marks the fields that it reads as sizes.
func (c *compiler) count(written *rangeSyntax) interval {
	count := c.interval(written, c.integer)
	if count.low.isConstant() && count.low.value.whole < 0 {
		c.fail(c.at(written.Low.Pos).fault("format.negative-count"))
	}
	if count.exact() {
		for _, f := range count.low.fields() {
			f.isSize = f.kind == integerKind
		}
	}
	return count
}

func (c *compiler) interval(written *rangeSyntax, end func(*sumSyntax) *expr) interval {
	low := end(written.Low)
	if written.High == nil {
		return interval{low, low}
	}
	high := end(written.High)
	if low.isConstant() && high.isConstant() && (condition{low, high, ">"}).holds(nil) {
		c.fail(c.at(written.Pos).fault("format.empty-range", "Low", low, "High", high))
	}
	return interval{low, high}
}

func (c *compiler) integer(written *sumSyntax) *expr {
	e := c.sum(written)
	if e.isReal {
		c.fail(c.at(written.Pos).fault("format.needs-integer"))
	}
	return e
}

// sum compiles a whole expression. One that reads no field is worked out now.
func (c *compiler) sum(written *sumSyntax) *expr {
	e := c.terms(written)
	if len(e.fields()) > 0 {
		return e
	}
	folded := &expr{value: value{e.whole(nil), e.real(nil)}, isReal: e.isReal}
	if !e.isReal && !e.exact(nil).IsInt64() || !(math.Abs(folded.value.real) <= math.MaxInt64) {
		c.fail(c.at(written.Pos).fault("format.too-large"))
	}
	return folded
}

func (c *compiler) terms(written *sumSyntax) *expr {
	e := c.product(written.First)
	for i, next := range written.Rest {
		e = operation(written.Operators[i], e, c.product(next))
	}
	return e
}

func (c *compiler) product(written *productSyntax) *expr {
	e := c.power(written.First)
	for i, next := range written.Rest {
		e = operation(written.Operators[i], e, c.power(next))
	}
	return e
}

func (c *compiler) power(written *powerSyntax) *expr {
	e := c.atom(written.Base)
	if written.Exponent != nil {
		e = operation("^", e, c.power(written.Exponent))
		e.isReal = e.isReal || written.Exponent.Negative
	}
	if written.Negative {
		e = operation("-", constant(0), e)
	}
	return e
}

func (c *compiler) atom(written *atomSyntax) *expr {
	at := c.at(written.Pos)
	switch arguments := written.Arguments; {
	case written.Number != "":
		return c.number(written.Number, at)
	case written.Inner != nil:
		return c.terms(written.Inner)
	case arguments == nil:
		return c.reference(written.Name, at, integerKind, realKind)
	case (written.Name == "min" || written.Name == "max") && len(arguments) > 1:
		e := c.sum(arguments[0])
		for _, next := range arguments[1:] {
			e = operation(written.Name, e, c.sum(next))
		}
		return e
	case written.Name == "length" && len(arguments) == 1 && arguments[0].loneName() != "":
		return c.reference(arguments[0].loneName(), at, wordKind, textKind)
	default:
		c.fail(at.fault("format.function", "Name", written.Name))
		return constant(0)
	}
}

// loneName is empty unless the sum is a name and nothing else.
func (s *sumSyntax) loneName() string {
	if power := s.First.First; len(s.Rest)+len(s.First.Rest) == 0 && !power.Negative && power.Exponent == nil && power.Base.Arguments == nil {
		return power.Base.Name
	}
	return ""
}

func (c *compiler) number(written string, at place) *expr {
	exact, _ := new(big.Rat).SetString(strings.ReplaceAll(written, "_", "")) // The lexer passes only numbers.
	nearest, _ := exact.Float64()
	// 2e5 and 2.5e5 are integers, and 2.0 is a real.
	if !exact.IsInt() || strings.Contains(written, ".") && !strings.ContainsAny(written, "eE") {
		return &expr{value: value{int64(min(nearest, math.MaxInt64/2)), nearest}, isReal: true}
	}
	if !exact.Num().IsInt64() {
		c.fail(at.fault("format.too-large"))
		return constant(0)
	}
	return constant(exact.Num().Int64())
}

// reference gives the value of an earlier field, which must be a single value of one of two kinds.
func (c *compiler) reference(name string, at place, one, other kind) *expr {
	switch f := c.scope[name]; {
	case f == nil:
		c.fail(at.fault("format.unknown-name", "Name", name))
	case f.list != nil || f.kind != one && f.kind != other:
		c.fail(at.fault("format.not-a-number", "Name", name))
	default:
		return &expr{field: f, isReal: f.kind == realKind}
	}
	return constant(0)
}
