package inputformat

import (
	"slices"
	"strings"
	"unicode"
)

// maxDecimals is also how many digits a real may have after its point when the format does not say.
const maxDecimals = 18

func (c *compiler) newField(name string) *field {
	f := &field{name: name, slot: len(c.format.fields), bounds: interval{constant(0), constant(0)}}
	c.format.fields = append(c.format.fields, f)
	return f
}

func (c *compiler) declare(f *field, clause *clauseSyntax) {
	if c.scope[f.name] != nil {
		c.fail(c.at(clause.Pos).fault("format.name-twice", "Name", f.name))
	}
	c.scope[f.name] = f
}

// form adds the clauses to a form, and returns it.
func (c *compiler) form(line *form, clauses []*clauseSyntax) *form {
	// sharing holds the fields that have the latest description, to which a property applies.
	sharing, waiting := line.fields, false
	for i, clause := range clauses {
		switch {
		case clause.Condition != nil:
			relation := map[bool]string{true: "==", false: clause.Condition.Relation}[clause.Condition.Relation == "="]
			line.conditions = append(line.conditions, condition{c.sum(clause.Condition.Left), c.sum(clause.Condition.Right), relation})
		case clause.Name == "" && clause.Fixed == nil:
			c.property(sharing, clause)
		default:
			if n := len(line.fields); n > 0 && line.fields[n-1].takesRestOfLine() {
				c.fail(c.at(clause.Pos).fault("format.after-rest", "Name", line.fields[n-1].name))
			}
			if !waiting {
				sharing = nil
			}
			f := c.field(clauses[i:])
			line.fields, sharing, waiting = append(line.fields, f), append(sharing, f), clause.Name != "" && clause.Value == nil
		}
	}
	return line
}

func (f *field) takesRestOfLine() bool { return f.kind == textKind || f.list != nil && !f.list.exact() }

// field compiles the first of the clauses. A name with no description has that of the next name.
func (c *compiler) field(clauses []*clauseSyntax) *field {
	clause := clauses[0]
	if clause.Fixed != nil {
		f := c.newField(*clause.Fixed)
		f.kind, f.choices = choiceKind, c.choices([]string{*clause.Fixed}, c.at(clause.Pos))
		return f
	}
	f := c.newField(clause.Name)
	if len(clause.Counts) > 0 {
		f.list = new(c.count(clause.Counts[0]))
	}
	if len(clause.Counts) > 1 {
		c.fail(c.at(clause.Pos).fault("format.matrix"))
	}
	described := slices.IndexFunc(clauses, func(next *clauseSyntax) bool { return next.Name == "" || next.Value != nil })
	if described < 0 || clauses[described].Value == nil {
		c.fail(c.at(clause.Pos).fault("format.no-range", "Name", f.name))
	} else {
		c.describe(f, clauses[described].Value)
	}
	c.declare(f, clause)
	return f
}

func (c *compiler) describe(f *field, v *valueSyntax) {
	switch at := c.at(v.Pos); {
	case v.Choices != nil:
		f.kind, f.choices = choiceKind, c.choices(v.Choices, at)
	case v.Permutation != nil:
		f.bounds, f.distinct = c.interval(v.Permutation, c.integer), true
		if f.list == nil {
			c.fail(at.fault("format.permutation"))
		}
	case v.Writing != "":
		f.kind, f.bounds = map[string]kind{"word": wordKind, "text": textKind}[v.Writing], c.count(v.Length)
		if f.alphabet = defaultAlphabet(f.kind); v.Alphabet != nil {
			f.alphabet = c.alphabet(v.Alphabet)
		}
		if f.kind == wordKind && slices.Contains(f.alphabet.fixed, ' ') || f.kind == textKind && f.list != nil {
			c.fail(at.fault("format.spaces"))
		}
	default:
		f.bounds, f.decimals, f.exactDecimals = c.interval(v.Range, c.sum), maxDecimals, v.Exactly
		if v.Real || v.Decimals != nil || f.bounds.low.isReal || f.bounds.high.isReal {
			f.kind = realKind
		}
		if v.Decimals != nil {
			f.decimals = *v.Decimals
		}
		if f.decimals > maxDecimals {
			c.fail(at.fault("format.decimals", "Limit", maxDecimals))
		}
	}
}

func (c *compiler) choices(quoted []string, at place) (words []string) {
	for _, q := range quoted {
		word := unquote(q)
		if word == "" || strings.ContainsFunc(word, unicode.IsSpace) {
			c.fail(at.fault("format.one-word", "Text", q))
		}
		words = append(words, word)
	}
	return words
}

// property applies a clause such as sorted to the fields just before it.
func (c *compiler) property(fields []*field, clause *clauseSyntax) {
	at := c.at(clause.Pos)
	if len(fields) == 0 {
		c.fail(at.fault("format.lone-property"))
	}
	var enclosing *block
	if len(c.open) > 0 {
		enclosing = c.open[len(c.open)-1]
	}
	for _, f := range fields {
		switch {
		case clause.Tally != nil && (f.kind == wordKind || f.kind == textKind):
			f.tallies = append(f.tallies, c.tally(clause.Tally, f))
		case clause.Property == "anyspacing" && f.kind == textKind:
			f.anySpacing = true
		case clause.Property == "noleadingzero" && f.kind == wordKind:
			f.noLeadingZero = true
		case clause.Tally != nil, clause.Property == "anyspacing", clause.Property == "noleadingzero":
			c.fail(at.fault("format.not-writing", "Name", f.name))
		case clause.Diagonal != nil, clause.Property == "symmetric":
			c.matrixProperty(enclosing, f, clause)
		case f.list == nil && (enclosing == nil || len(fields) > 1):
			c.fail(at.fault("format.not-a-list", "Property", clause.Property))
		default:
			f.setSeries(clause.Property, enclosing)
		}
	}
}

func (f *field) setSeries(property string, enclosing *block) {
	if f.list == nil {
		f.across = enclosing
	}
	if order := map[string]int{"sorted": 1, "increasing": 1, "descending": -1, "decreasing": -1}[property]; order != 0 {
		f.order = order
	}
	f.distinct = f.distinct || property != "sorted" && property != "descending"
}

func (c *compiler) matrixProperty(b *block, f *field, clause *clauseSyntax) {
	switch {
	case b == nil || b.matrix == nil || f.kind != integerKind:
		c.fail(c.at(clause.Pos).fault("format.not-square"))
	case clause.Diagonal != nil:
		b.matrix.diagonal = c.integer(clause.Diagonal)
	default:
		b.matrix.symmetric = true
	}
}

func (c *compiler) alphabet(parts []*alphabetPart) (a alphabet) {
	for _, part := range parts {
		if part.Digits != nil {
			a.digits = append(a.digits, c.interval(part.Digits, c.integer))
			continue
		}
		characters := ExpandRanges(unquote(*part.Characters))
		if a.add(characters); len(characters) == 0 || slices.ContainsFunc(characters, unicode.IsControl) {
			c.fail(c.at(part.Pos).fault("format.empty-string"))
		}
	}
	return a
}

func (c *compiler) tally(written *tallySyntax, f *field) tally {
	t := tally{
		sign: map[string]int{"atleast": 1, "atmost": -1}[written.Bound], count: constant(1),
		of: c.alphabet([]*alphabetPart{written.Of}), each: written.Each,
	}
	if written.Count != nil {
		t.count = c.integer(written.Count)
	}
	for _, character := range t.of.fixed {
		if !slices.Contains(f.alphabet.fixed, character) && (class(character) != '0' || f.alphabet.digits == nil) {
			c.fail(c.at(written.Of.Pos).fault("format.not-in-alphabet", "Text", Quote(string(character))))
		}
	}
	return t
}
