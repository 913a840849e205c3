package inputformat

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strconv"
)

// maxExponent keeps a power cheap. Any larger power of 2 or more is far outside a 64-bit number anyway.
const maxExponent = 128

// expr is arithmetic on constants and earlier values. It has an operator with two operands, a field, or neither.
type expr struct {
	// operator is one of + - * / % ^, or min or max.
	operator    string
	left, right *expr
	// field stands for its latest value, which for a word or text is its length.
	field *field
	value value
	// isReal means that it holds a decimal constant or a real field.
	isReal bool
}

// value is a number both as an integer and as a real.
type value struct {
	whole int64
	real  float64
}

func wholeValue(n int64) value { return value{n, float64(n)} }

func constant(n int64) *expr { return &expr{value: wholeValue(n)} }

func operation(operator string, left, right *expr) *expr {
	return &expr{operator: operator, left: left, right: right, isReal: left.isReal || right.isReal}
}

// values holds the latest value of each field, by slot.
type values []value

// whole gives the value in integer arithmetic, which rounds down and in which dividing by 0 gives 0. A result outside
// 64 bits becomes the nearest within them.
func (e *expr) whole(v values) int64 {
	switch {
	case e.field != nil:
		return v[e.field.slot].whole
	case e.operator == "":
		return e.value.whole
	}
	switch exact := e.exact(v); {
	case exact.IsInt64():
		return exact.Int64()
	case exact.Sign() > 0:
		return math.MaxInt64
	default:
		return math.MinInt64
	}
}

func (e *expr) exact(v values) *big.Int {
	if e.operator == "" {
		return big.NewInt(e.whole(v))
	}
	if e.operator == "^" {
		base := big.NewInt(e.left.whole(v))
		return base.Exp(base, big.NewInt(min(max(e.right.whole(v), 0), maxExponent)), nil)
	}
	a, b := e.left.exact(v), e.right.exact(v)
	switch e.operator {
	case "+":
		return a.Add(a, b)
	case "-":
		return a.Sub(a, b)
	case "*":
		return a.Mul(a, b)
	case "min":
		return slices.MinFunc([]*big.Int{a, b}, (*big.Int).Cmp)
	case "max":
		return slices.MaxFunc([]*big.Int{a, b}, (*big.Int).Cmp)
	}
	switch {
	case b.Sign() == 0:
		return b
	case e.operator == "/":
		return a.Div(a, b)
	default:
		return a.Mod(a, b)
	}
}

// real gives the value in real arithmetic.
func (e *expr) real(v values) float64 {
	switch {
	case e.field != nil:
		return v[e.field.slot].real
	case e.operator == "":
		return e.value.real
	}
	a, b := e.left.real(v), e.right.real(v)
	switch e.operator {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "^":
		return math.Pow(a, b)
	case "min":
		return min(a, b)
	case "max":
		return max(a, b)
	}
	switch {
	case b == 0:
		return 0
	case e.operator == "/":
		return a / b
	default:
		return math.Mod(a, b)
	}
}

// fields lists the fields that the expression reads.
func (e *expr) fields() []*field {
	switch {
	case e.field != nil:
		return []*field{e.field}
	case e.operator == "":
		return nil
	default:
		return append(e.left.fields(), e.right.fields()...)
	}
}

func (e *expr) isConstant() bool { return e.field == nil && e.operator == "" }

// String writes the expression for a message.
func (e *expr) String() string {
	operand := func(part *expr) string {
		if len(part.operator) == 1 {
			return "(" + part.String() + ")"
		}
		return part.String()
	}
	switch {
	case e.field != nil && e.field.kind != integerKind && e.field.kind != realKind:
		return "length(" + e.field.name + ")"
	case e.field != nil:
		return e.field.name
	case e.operator == "" && e.isReal:
		return formatReal(e.value.real)
	case e.operator == "":
		return strconv.FormatInt(e.value.whole, 10)
	case len(e.operator) > 1:
		return e.operator + "(" + e.left.String() + ", " + e.right.String() + ")"
	default:
		return operand(e.left) + e.operator + operand(e.right)
	}
}

func formatReal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func (i interval) whole(v values) (low, high int64) { return i.low.whole(v), i.high.whole(v) }

// condition compares two expressions. Its relation is one of < <= > >= == !=.
type condition struct {
	left, right *expr
	relation    string
}

func (c condition) isReal() bool { return c.left.isReal || c.right.isReal }

func (c condition) holds(v values) bool {
	var sign int
	if c.isReal() {
		sign = cmp.Compare(c.left.real(v), c.right.real(v))
	} else {
		sign = cmp.Compare(c.left.whole(v), c.right.whole(v))
	}
	switch c.relation {
	case "<":
		return sign < 0
	case "<=":
		return sign <= 0
	case ">":
		return sign > 0
	case ">=":
		return sign >= 0
	case "==":
		return sign == 0
	default:
		return sign != 0
	}
}

func (c condition) String() string {
	return c.left.String() + " " + c.relation + " " + c.right.String()
}
