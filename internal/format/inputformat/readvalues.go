package inputformat

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// plainDigits counts the digits of a number's whole part, which starts the text after any minus sign. It gives 0 unless
// they are written in the plain way that every language reads, with no plus sign or leading zero.
func plainDigits[T string | []byte](text T) (start, count int) {
	if len(text) > 0 && text[0] == '-' {
		start = 1
	}
	if count = digitsAt(text, start); count > 1 && text[start] == '0' {
		return start, 0
	}
	return start, count
}

func digitsAt[T string | []byte](text T, start int) (count int) {
	for start+count < len(text) && text[start+count] >= '0' && text[start+count] <= '9' {
		count++
	}
	return count
}

// ParseInteger reads an integer of 64 bits that is written in the plain way.
func ParseInteger[T string | []byte](text T) (int64, bool) {
	start, count := plainDigits(text)
	if count == 0 || start+count != len(text) || count > len("9223372036854775808") || start == 1 && text[1] == '0' {
		return 0, false
	}
	n, err := strconv.ParseInt(string(text), 10, 64)
	return n, err == nil
}

// ParseReal reads a number that is written in the plain way, with no exponent, and counts the digits after its point.
func ParseReal[T string | []byte](text T) (x float64, decimals int, ok bool) {
	start, count := plainDigits(text)
	end := start + count
	if end < len(text) && text[end] == '.' {
		decimals = digitsAt(text, end+1)
		end += min(1, decimals) + decimals
	}
	if count == 0 || end != len(text) || decimals > maxDecimals {
		return 0, 0, false
	}
	x, err := strconv.ParseFloat(string(text), 64)
	return x, decimals, err == nil
}

// value reads one value of a field.
func (r *reader) value(f *field) (found *fault) {
	at := r.token(f)
	text := r.text(at)
	switch mayBeEmpty := f.kind == textKind || f.kind == wordKind && f.bounds.low.whole(r.values) <= 0; {
	case len(text) == 0 && !mayBeEmpty && r.line.start == len(r.input):
		return at.fault("input.ends-early", "Name", f.name)
	case len(text) == 0 && !mayBeEmpty:
		return at.fault("input.line-ends-early", "Name", f.name)
	case f.kind == integerKind:
		found = r.integer(f, at)
	case f.kind == realKind:
		found = r.real(f, at)
	case f.kind != choiceKind:
		found = r.writing(f, at)
	case !slices.Contains(f.choices, string(text)):
		found = at.fault("input.not-a-choice", "Text", excerpt(string(text)), "Choices", strings.Join(f.choices, ", "))
	}
	if found != nil || r.trying {
		return found
	}
	r.recordToken(f, at)
	if found := r.rules.afterValue(r, f, at); found != nil || f.order == 0 && !f.distinct {
		return found
	}
	if r.series[f] == nil {
		r.series[f] = &series{seen: map[entry]bool{}}
	}
	return r.series[f].add(f, entryOf(f, r.values[f.slot], text), at, text)
}

// token finds where the field's next value stands.
func (r *reader) token(f *field) extent {
	if f.kind != textKind {
		return r.word()
	}
	if !f.anySpacing {
		r.moreOnLine()
	} else if r.at > r.line.start && r.at < r.line.end {
		r.at++ // One space parts the text from the value before it.
	}
	rest := extent{r.at, r.line.end}
	if r.at = rest.end; !f.anySpacing {
		rest.end = rest.start + len(bytes.TrimRight(r.text(rest), " \t"))
	}
	return rest
}

func (r *reader) integer(f *field, at extent) *fault {
	n, ok := ParseInteger(r.text(at))
	if !ok {
		return at.fault("input.not-an-integer", "Name", f.name, "Text", excerpt(string(r.text(at))))
	}
	low, high := r.rules.boundsOf(f, r.values)
	if n < low || n > high {
		if !r.mending || r.trying || low > high {
			return at.fault("input.out-of-bounds", "Name", f.name, "Value", n, "Low", low, "High", high)
		}
		n = min(max(n, low), high)
		r.mends = append(r.mends, edit{at, strconv.FormatInt(n, 10)})
	}
	r.values[f.slot] = wholeValue(n)
	return nil
}

func (r *reader) real(f *field, at extent) *fault {
	text := r.text(at)
	x, decimals, ok := ParseReal(text)
	switch low, high := f.bounds.low.real(r.values), f.bounds.high.real(r.values); {
	case !ok:
		return at.fault("input.not-a-real", "Name", f.name, "Text", excerpt(string(text)))
	case decimals > f.decimals || f.exactDecimals && decimals < f.decimals:
		return at.fault("input.decimals", "Name", f.name, "Found", decimals, "Wanted", f.decimals)
	case !(x >= low && x <= high):
		return at.fault("input.out-of-bounds", "Name", f.name, "Value", string(text), "Low", formatReal(low), "High", formatReal(high))
	}
	r.values[f.slot] = value{real: x}
	return nil
}

// writing reads a word or a text.
func (r *reader) writing(f *field, at extent) *fault {
	text, allowed := r.text(at), f.alphabet.characters(r.values)
	if i := bytes.IndexFunc(text, func(c rune) bool { return !slices.Contains(allowed, c) }); i >= 0 {
		c, _ := utf8.DecodeRune(text[i:])
		return extent{start: at.start + i}.fault("input.not-in-alphabet", "Name", f.name, "Text", strconv.Quote(string(c)), "Alphabet", QuoteAlphabet(allowed))
	}
	length := int64(utf8.RuneCount(text))
	if low, high := f.bounds.whole(r.values); length < low || length > high {
		if low == high {
			return at.fault("input.length", "Name", f.name, "Found", length, "Wanted", low)
		}
		return at.fault("input.length-bounds", "Name", f.name, "Found", length, "Low", low, "High", high)
	}
	if f.noLeadingZero && length > 1 && text[0] == '0' {
		return at.fault("input.not-an-integer", "Name", f.name, "Text", excerpt(string(text)))
	}
	r.values[f.slot] = wholeValue(length)
	if len(f.tallies) == 0 {
		return nil
	}
	counts := characterCounts{}
	counts.add(text)
	return counts.check(f.tallies, r.values, at)
}

type characterCounts map[rune]int64

func (c characterCounts) add(text []byte) {
	for _, character := range string(text) {
		c[character]++
	}
}

func (c characterCounts) of(characters []rune) (total int64) {
	for _, character := range characters {
		total += c[character]
	}
	return total
}

func (c characterCounts) check(tallies []tally, v values, at extent) *fault {
	for _, t := range tallies {
		for _, group := range t.groups(v) {
			if found, wanted := c.of(group), t.count.whole(v); !t.allows(found, v) && found < wanted {
				return at.fault("input.too-few", "Text", QuoteAlphabet(group), "Found", found, "Wanted", wanted)
			} else if !t.allows(found, v) {
				return at.fault("input.too-many", "Text", QuoteAlphabet(group), "Found", found, "Wanted", wanted)
			}
		}
	}
	return nil
}

// entry is a value in the form in which it is compared with others of its field.
type entry struct {
	value
	text string
}

func entryOf(f *field, v value, text []byte) entry {
	if f.kind == integerKind || f.kind == realKind {
		return entry{value: v}
	}
	return entry{text: string(text)}
}

func (e entry) compare(other entry) int {
	return cmp.Or(cmp.Compare(e.whole, other.whole), cmp.Compare(e.real, other.real), cmp.Compare(e.text, other.text))
}

// series remembers the values of a sorted or distinct field.
type series struct {
	last *entry
	seen map[entry]bool
}

func (s *series) add(f *field, e entry, at extent, text []byte) *fault {
	switch {
	case s.seen[e], f.distinct && s.last != nil && e.compare(*s.last) == 0:
		return at.fault("input.repeated", "Name", f.name, "Text", excerpt(string(text)))
	case s.last != nil && e.compare(*s.last)*f.order < 0:
		return at.fault("input.out-of-order", "Name", f.name, "Text", excerpt(string(text)))
	case f.order == 0:
		s.seen[e] = true
	default:
		s.last = &e
	}
	return nil
}
