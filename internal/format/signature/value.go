package signature

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Form is what a Value is in JSON.
type Form uint8

// A Foreign value is one that JSON has no form for, such as a set, or a number beyond 64 bits.
const (
	None Form = iota
	Truth
	Whole
	Real
	Text
	Array
	Foreign
)

// Value is an argument or a result.
type Value struct {
	Form Form
	// Int is also 1 for true.
	Int  int64
	Real float64
	// Text is also how its language writes a Foreign value.
	Text  string
	Items []Value
}

func whole(n int64) Value { return Value{Form: Whole, Int: n} }

func text(s string) Value { return Value{Form: Text, Text: s} }

func array(items []Value) Value { return Value{Form: Array, Items: items} }

// IsNumber is true of a Whole and a Real.
func (v Value) IsNumber() bool { return v.Form == Whole || v.Form == Real }

// Number is the value of a Whole or a Real.
func (v Value) Number() float64 { return float64(v.Int) + v.Real }

func (v Value) length() int {
	if v.Form == Text {
		return utf8.RuneCountInString(v.Text)
	}
	return len(v.Items)
}

// amount is what a bound can name: a whole number's value, or a length.
func (v Value) amount() int64 { return v.Int + int64(v.length()) }

// size counts values and characters.
func (v Value) size() int {
	size := 1 + utf8.RuneCountInString(v.Text)
	for _, item := range v.Items {
		size += item.size()
	}
	return size
}

func formatReal(x float64) string {
	if size := math.Abs(x); size != 0 && (size < 1e-6 || size >= 1e16) {
		return strconv.FormatFloat(x, 'g', -1, 64)
	}
	written := strconv.FormatFloat(x, 'f', -1, 64)
	if !strings.Contains(written, ".") {
		written += ".0"
	}
	return written
}

// String gives the value as JSON, on one line.
func (v Value) String() string { return string(v.appendTo(nil)) }

func (v Value) appendTo(to []byte) []byte {
	switch v.Form {
	case None:
		return append(to, "null"...)
	case Truth:
		return strconv.AppendBool(to, v.Int == 1)
	case Whole:
		return strconv.AppendInt(to, v.Int, 10)
	case Real:
		return append(to, formatReal(v.Real)...)
	case Text:
		var quoted bytes.Buffer
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(v.Text) // Any string can be encoded.
		return append(to, bytes.TrimSpace(quoted.Bytes())...)
	case Array:
		to = append(to, '[')
		for i, item := range v.Items {
			if i > 0 {
				to = append(to, ", "...)
			}
			to = item.appendTo(to)
		}
		return append(to, ']')
	default:
		return append(to, v.Text...)
	}
}

var errNotJSON = errors.New("not one JSON value")

// Decode reads one JSON value, of which it keeps at most room parts. A driver writes a Foreign value as {"foreign": TEXT}.
// After an error, an array has the items that came whole before it.
func Decode(content []byte, room int) (Value, error) {
	d := decoder{Decoder: json.NewDecoder(bytes.NewReader(content)), room: room}
	d.UseNumber()
	value, err := d.value(0)
	if _, end := d.Token(); err == nil && !errors.Is(end, io.EOF) {
		err = errNotJSON
	}
	return value, err
}

type decoder struct {
	*json.Decoder
	room int
}

func (d *decoder) value(depth int) (Value, error) {
	const mostDepth = 64
	token, err := d.Token()
	if d.room--; err != nil || depth > mostDepth {
		return Value{}, errNotJSON
	}
	switch token := token.(type) {
	case bool:
		if token {
			return Value{Form: Truth, Int: 1}, nil
		}
		return Value{Form: Truth}, nil
	case json.Number:
		return numberOf(string(token)), nil
	case string:
		return text(token), nil
	case json.Delim:
		if token != '[' {
			return d.foreign()
		}
		items, err := d.items(depth)
		return array(items), err
	default:
		return Value{}, nil
	}
}

// foreign reads the rest of an object.
func (d *decoder) foreign() (Value, error) {
	key, _ := d.Token()
	value, _ := d.Token()
	end, _ := d.Token()
	if written, isText := value.(string); isText && key == "foreign" && end == json.Delim('}') {
		return Value{Form: Foreign, Text: written}, nil
	}
	return Value{}, errNotJSON
}

// leftOut stands for the items of an array that there was no room for.
const leftOut = "…"

// IsCut reports whether an array had more items than were kept.
func (v Value) IsCut() bool {
	last := len(v.Items) - 1
	return last >= 0 && v.Items[last].Form == Foreign && v.Items[last].Text == leftOut
}

// items reads up to the end of an array.
func (d *decoder) items(depth int) (items []Value, err error) {
	for d.More() {
		hadRoom := d.room > 0
		item, err := d.value(depth + 1)
		switch {
		case err != nil:
			return items, err
		case hadRoom:
			items = append(items, item)
		case !array(items).IsCut():
			items = append(items, Value{Form: Foreign, Text: leftOut})
		}
	}
	if _, err := d.Token(); err != nil {
		return items, errNotJSON
	}
	return slices.Clip(items), nil
}

func numberOf(written string) Value {
	if n, err := strconv.ParseInt(written, 10, 64); err == nil {
		return whole(n)
	}
	if x, err := strconv.ParseFloat(written, 64); err == nil && strings.ContainsAny(written, ".eE") {
		return Value{Form: Real, Real: x}
	}
	return Value{Form: Foreign, Text: written}
}
