package signature

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"judge/internal/format/inputformat"
)

// String writes the signature with all of its bounds, in the form that Parse reads.
func (s *Signature) String() string {
	var lines []string
	for _, f := range s.Functions {
		lines = append(lines, f.write(true))
	}
	if s.calls != nil {
		lines = append(lines, s.calls.String()+" calls")
	}
	if s.Class != nil {
		return strings.Join(slices.Insert(lines, 0, "class "+s.Class.write(true)), "\n  ")
	}
	return strings.Join(lines, "\n")
}

// Plain writes the function without its bounds.
func (f *Function) Plain() string { return f.write(false) }

func (f *Function) write(bounded bool) string {
	var parameters []string
	for _, p := range f.Parameters {
		parameters = append(parameters, p.Name+": "+p.Type.write(bounded, nil))
	}
	text := f.Name + "(" + strings.Join(parameters, ", ") + ")"
	if f.Changes != "" {
		text += " changes " + f.Changes
	} else if f.Result != nil {
		text += " -> " + f.Result.write(bounded, nil)
	}
	return text
}

// Plain writes the type without its bounds.
func (t *Type) Plain() string { return t.write(false, nil) }

// write takes the orders of the list whose item the type is, so that it can put each after its field.
func (t *Type) write(bounded bool, ofList []ordering) string {
	var parts []string
	for i, part := range t.Parts {
		text := part.write(bounded, t.orders)
		for _, o := range ofList {
			if bounded && o.field == i {
				text += " " + string(o.order)
			}
		}
		parts = append(parts, text)
	}
	text := string(t.Kind)
	if t.Kind == Row {
		text, parts = string(Tuple), append(parts, "...")
	}
	if len(parts) > 0 {
		text += "[" + strings.Join(parts, ", ") + "]"
	}
	if bounded {
		return strings.Join(slices.Insert(t.writtenBounds(), 0, text), " ")
	}
	return text
}

func (t *Type) writtenBounds() (bounds []string) {
	add := func(given bool, text string) {
		if given {
			bounds = append(bounds, text)
		}
	}
	if t.values != nil {
		bounds = append(bounds, t.values.String())
	}
	if t.reals != nil {
		bounds = append(bounds, formatReal(t.reals[0])+".."+formatReal(t.reals[1]))
	}
	if t.length != nil {
		bounds = append(bounds, "of "+t.length.String())
	}
	add(t.alphabet != nil, "from "+strconv.Quote(withRanges(t.alphabet)))
	add(t.words != nil, "one of "+quoted(t.words))
	add(t.singleSpaces, "single spaces")
	add(t.rectangular, "rectangular")
	for _, o := range t.orders {
		add(o.field == wholeItem, string(o.order))
	}
	return bounds
}

func quoted(words []string) string {
	text := fmt.Sprintf("%q", words)
	return text[1 : len(text)-1]
}

// withRanges writes a run of letters or digits as a range. A dash goes last, where it cannot be taken for one.
func withRanges(alphabet []rune) string {
	var text strings.Builder
	plain := slices.DeleteFunc(slices.Clone(alphabet), func(c rune) bool { return c == '-' })
	for i := 0; i < len(plain); i++ {
		last := i
		for last+1 < len(plain) && plain[last+1] == plain[last]+1 {
			last++
		}
		if short := string([]rune{plain[i], '-', plain[last]}); last-i > 2 && slices.Equal(inputformat.ExpandRanges(short), plain[i:last+1]) {
			text.WriteString(short)
			i = last
		} else {
			text.WriteRune(plain[i])
		}
	}
	if len(plain) < len(alphabet) {
		text.WriteByte('-')
	}
	return text.String()
}
