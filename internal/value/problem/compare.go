package problem

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"math"
	"strconv"

	"judge/internal/base/message"
)

// Comparison is the default output validator of the ICPC package format. The zero value compares tokens,
// ignoring white space and the case of ASCII letters.
type Comparison struct {
	CaseSensitive, SpaceSensitive bool
	// With either tolerance, numbers are compared by value, and being within one of the two is enough.
	Absolute, Relative *float64
}

// ParseComparison reads the format's flags, and refuses others with a message.Message.
func ParseComparison(flags []string) (c Comparison, err error) {
	for i := 0; i < len(flags); i++ {
		switch flag := flags[i]; flag {
		case "case_sensitive":
			c.CaseSensitive = true
		case "space_change_sensitive":
			c.SpaceSensitive = true
		case "float_tolerance", "float_absolute_tolerance", "float_relative_tolerance":
			tolerance, ok := 0.0, false
			if i++; i < len(flags) {
				tolerance, ok = ParseNumber([]byte(flags[i]))
			}
			if !ok || tolerance < 0 {
				return c, message.New("compare.bad-tolerance", "Flag", flag)
			}
			if flag != "float_relative_tolerance" {
				c.Absolute = &tolerance
			}
			if flag != "float_absolute_tolerance" {
				c.Relative = &tolerance
			}
		default:
			return c, message.New("compare.bad-flag", "Flag", quote([]byte(flag)))
		}
	}
	return c, nil
}

// ParseNumber reads a finite decimal number. It does not take nan or inf, which are therefore compared as words.
func ParseNumber(token []byte) (float64, bool) {
	for _, b := range token {
		if (b < '0' || b > '9') && b != '.' && b != '-' && b != '+' && b != 'e' && b != 'E' {
			return 0, false
		}
	}
	number, err := strconv.ParseFloat(string(token), 64)
	return number, err == nil
}

// Compare judges an output against the answer. It streams the answer, which is therefore never all in memory.
func (c Comparison) Compare(answer File, output []byte) (Judgement, error) {
	mismatch, err := c.FirstMismatch(answer, output)
	if mismatch == nil {
		return Judgement{Verdict: Accepted}, err
	}
	return Judgement{Verdict: WrongAnswer, Reason: mismatch.Reason}, err
}

// Accepts is Compare for an answer that is in memory.
func (c Comparison) Accepts(answer, output []byte) bool {
	return c.firstMismatch(newTokens(bytes.NewReader(answer)), newTokens(bytes.NewReader(output))) == nil
}

// FirstMismatch is nil for an output that is accepted.
func (c Comparison) FirstMismatch(answer File, output []byte) (*Mismatch, error) {
	if len(output) > longOutputBytes && identical(answer, output) {
		return nil, nil
	}
	reader, err := answer.Open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	expected := newTokens(reader)
	mismatch := c.firstMismatch(expected, newTokens(bytes.NewReader(output)))
	return mismatch, expected.Err()
}

// longOutputBytes is where it begins to pay to try an output byte for byte, before splitting it into tokens.
const longOutputBytes = 4 << 10

// identical is false if the answer cannot be read.
func identical(answer File, output []byte) bool {
	reader, err := answer.Open()
	if err != nil {
		return false
	}
	defer reader.Close()
	for chunk := make([]byte, min(len(output), 64<<10)); ; {
		n, err := reader.Read(chunk)
		rest, same := bytes.CutPrefix(output, chunk[:n])
		if output = rest; !same || err != nil {
			return same && errors.Is(err, io.EOF) && len(output) == 0
		}
	}
}

func (c Comparison) firstMismatch(answer, output *tokens) *Mismatch {
	for {
		switch expected, got := answer.next(), output.next(); {
		case len(got.text) == 0 && len(expected.text) > 0:
			return c.endsEarly(expected, got)
		case len(got.text) > 0 && len(expected.text) == 0:
			return c.goesOn(expected, got)
		case c.SpaceSensitive && !bytes.Equal(expected.space, got.space):
			return c.otherSpacing(expected, got)
		case !c.SameToken(expected.text, got.text):
			return c.otherToken(expected, got)
		case len(got.text) == 0:
			return nil
		}
	}
}

// SameToken compares two words or numbers.
func (c Comparison) SameToken(expected, got []byte) bool {
	if bytes.Equal(expected, got) {
		return true
	}
	if cmp.Or(c.Absolute, c.Relative) != nil {
		if want, isNumber := ParseNumber(expected); isNumber {
			have, isNumber := ParseNumber(got)
			off := math.Abs(have - want)
			return isNumber && (c.Absolute != nil && off <= *c.Absolute || c.Relative != nil && off <= *c.Relative*math.Abs(want))
		}
	}
	if c.CaseSensitive || len(expected) != len(got) {
		return false
	}
	for i, b := range expected {
		if !c.sameByte(b, got[i]) {
			return false
		}
	}
	return true
}

func (c Comparison) sameByte(a, b byte) bool {
	isLetter := a|0x20 >= 'a' && a|0x20 <= 'z'
	return a == b || !c.CaseSensitive && isLetter && a^0x20 == b
}

// token is a word or number with the white space before it. At the end of a text, only that space is left.
type token struct {
	space, text []byte
	// offset and line say where the space starts.
	offset, line int
}

// tokens reads a text token by token.
type tokens struct {
	*bufio.Scanner
	offset, line int
}

func isSpace(b byte) bool { return b == ' ' || b >= '\t' && b <= '\r' }

func spaceLength(text []byte) (n int) {
	for n < len(text) && isSpace(text[n]) {
		n++
	}
	return n
}

func newTokens(from io.Reader) *tokens {
	scanner := bufio.NewScanner(from)
	scanner.Buffer(nil, math.MaxInt32)
	scanner.Split(func(text []byte, atEnd bool) (int, []byte, error) {
		end := spaceLength(text)
		for end < len(text) && !isSpace(text[end]) {
			end++
		}
		if end == len(text) && !atEnd || end == 0 {
			return 0, nil, nil
		}
		return end, text[:end], nil
	})
	return &tokens{Scanner: scanner, line: 1}
}

// next gives a token that is valid until the following call.
func (t *tokens) next() token {
	next := token{offset: t.offset, line: t.line}
	if t.Scan() {
		split := spaceLength(t.Bytes())
		next.space, next.text = t.Bytes()[:split], t.Bytes()[split:]
		t.offset, t.line = t.offset+len(t.Bytes()), t.line+countLineEnds(next.space)
	}
	return next
}
