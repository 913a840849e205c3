package signature

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"judge/internal/base/message"
	"judge/internal/format/inputformat"
)

// maxExponent keeps a bound from being costly to work out.
const maxExponent = 400

func (c compiler) addBounds(t *Type, bounds []boundSyntax, depth int) error {
	if t.Kind == Optional {
		t = t.Item()
	}
	for _, bound := range bounds {
		if err := c.addBound(t, bound, depth); err != nil {
			return err
		}
	}
	if !t.IsList() {
		return nil
	}
	// An order that is written on an item, or on a field of one, holds from item to item.
	item := t.Item()
	if !item.IsList() {
		t.orders, item.orders = append(t.orders, item.orders...), nil
	}
	for i := 0; item.Kind == Tuple && i < len(item.Parts); i++ {
		if field := item.Parts[i]; !field.IsList() {
			for _, o := range field.orders {
				t.orders = append(t.orders, ordering{o.order, i})
			}
			field.orders = nil
		}
	}
	return nil
}

func (c compiler) addBound(t *Type, bound boundSyntax, depth int) (err error) {
	switch isText := t.Kind == Str; {
	case bound.Length != nil && t.hasLength():
		t.length, err = c.interval(*bound.Length)
	case bound.Values != nil && t.isWhole():
		t.values, err = c.interval(*bound.Values)
	case bound.Values != nil && t.Kind == Float:
		t.reals, err = c.reals(*bound.Values)
	case bound.Alphabet != nil && isText && *bound.Alphabet != "":
		t.alphabet = inputformat.ExpandRanges(*bound.Alphabet)
	case bound.Words != nil && isText:
		t.words = bound.Words
	case bound.Rule == "singlespaces" && isText:
		t.singleSpaces = true
	case bound.Rule == "rectangular" && t.IsList() && t.Item().hasLength():
		t.rectangular = true
	case slices.Contains([]order{increasing, decreasing, sorted, descending, distinct}, order(bound.Rule)) && (t.IsList() || depth > 1):
		t.orders = append(t.orders, ordering{order(bound.Rule), wholeItem})
	default:
		err = message.New("signature.misplaced-bound", "Name", c.name, "Type", t.Plain())
	}
	return err
}

func (c compiler) interval(syntax rangeSyntax) (_ *interval, err error) {
	b := &interval{}
	if syntax.High == nil {
		syntax.High = &syntax.Low
	}
	if b.low, err = c.terms(syntax.Low, "max"); err != nil {
		return nil, err
	}
	if b.high, err = c.terms(*syntax.High, "min"); err != nil {
		return nil, err
	}
	if low, high := (&Type{Kind: Long, values: b}).valueBounds(nil); low > high {
		return nil, message.New("signature.empty-range", "Range", b.String())
	}
	return b, nil
}

// terms compiles one side of a range, which may take the given function of several sums.
func (c compiler) terms(side sideSyntax, function string) (terms []term, err error) {
	for _, sum := range side.Sums {
		t, constant, err := c.sum(sum)
		if err != nil {
			return nil, err
		}
		if side.Function != "" && side.Function != function || !constant.IsInt() || !constant.Num().IsInt64() {
			return nil, message.New("signature.bad-bound", "Name", c.name)
		}
		t.offset = constant.Num().Int64()
		terms = append(terms, t)
	}
	return terms, nil
}

func (c compiler) reals(syntax rangeSyntax) (reals []float64, err error) {
	if syntax.High == nil {
		syntax.High = &syntax.Low
	}
	for _, side := range []sideSyntax{syntax.Low, *syntax.High} {
		t, constant, err := c.sum(side.Sums[0])
		if err != nil {
			return nil, err
		}
		value, _ := constant.Float64()
		if t.name != "" || side.Function != "" || value-value != 0 {
			return nil, message.New("signature.bad-bound", "Name", c.name)
		}
		reals = append(reals, value)
	}
	if reals[0] > reals[1] {
		return nil, message.New("signature.empty-range", "Range", formatReal(reals[0])+".."+formatReal(reals[1]))
	}
	return reals, nil
}

// sum gives the parameter that a sum names, if any, and the total of its numbers.
func (c compiler) sum(syntax sumSyntax) (named term, constant *big.Rat, err error) {
	constant = new(big.Rat)
	for _, addend := range slices.Concat([]addendSyntax{syntax.First}, syntax.Rest) {
		name := addend.Name + addend.LengthOf
		switch t := c.known[name]; {
		case name == "":
			product, ok := productOf(addend)
			if constant.Add(constant, product); !ok {
				return named, nil, message.New("signature.bad-bound", "Name", c.name)
			}
		case t == nil:
			return named, nil, message.New("signature.unknown-name", "Name", c.name, "Unknown", name)
		case named.name != "", addend.Sign == "-", addend.Name != "" && !t.isWhole(), addend.LengthOf != "" && !t.hasLength():
			return named, nil, message.New("signature.bad-bound", "Name", c.name)
		default:
			named = term{name: name, isLength: addend.LengthOf != ""}
		}
	}
	return named, constant, nil
}

func productOf(addend addendSyntax) (product *big.Rat, ok bool) {
	const maxBits = 4096
	product, _ = new(big.Rat).SetString(addend.Sign + "1")
	for _, power := range addend.Factors {
		base, isNumber := new(big.Rat).SetString(strings.ReplaceAll(power.Base, "_", ""))
		exponent, err := 1, error(nil)
		if power.Exponent != "" {
			exponent, err = strconv.Atoi(power.Exponent)
		}
		if !isNumber || err != nil || exponent > maxExponent {
			return product, false
		}
		for range exponent {
			if product.Mul(product, base); product.Num().BitLen()+product.Denom().BitLen() > maxBits {
				return product, false
			}
		}
	}
	return product, true
}
