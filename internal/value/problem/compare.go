package problem

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"judge/internal/base/message"
)

const maxQuotedToken = 40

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

var decimal = regexp.MustCompile(`^[+-]?(?:\d*\.\d+|\d+\.?)(?:[Ee][+-]?\d+)?$`)

// ParseNumber reads a finite decimal number. It does not take nan or inf, which are therefore compared as words.
func ParseNumber(token []byte) (float64, bool) {
	if !decimal.Match(token) {
		return 0, false
	}
	number, err := strconv.ParseFloat(string(token), 64)
	return number, err == nil
}

// Compare judges an output against the answer. It streams the answer, which is therefore never all in memory.
func (c Comparison) Compare(answer File, output []byte) (Judgement, error) {
	reader, err := answer.Open()
	if err != nil {
		return Judgement{}, err
	}
	defer reader.Close()
	expected, got := newTokens(reader), newTokens(bytes.NewReader(output))
	return c.compare(expected, got), expected.Err()
}

func (c Comparison) compare(answer, output tokens) Judgement {
	for position := 1; ; position++ {
		expectedSpace, expected := answer.next()
		gotSpace, got := output.next()
		switch {
		case len(got) == 0 && len(expected) > 0 && position == 1:
			return wrong("compare.no-output")
		case len(got) == 0 && len(expected) > 0:
			return wrong("compare.too-short", "Position", position, "Expected", quote(expected))
		case len(got) > 0 && len(expected) == 0:
			return wrong("compare.too-long", "Got", quote(got))
		case !c.same(expected, got):
			return wrong("compare.different", "Position", position, "Expected", quote(expected), "Got", quote(got))
		case c.SpaceSensitive && !bytes.Equal(expectedSpace, gotSpace):
			return wrong("compare.spacing", "Position", position-1, "Expected", strconv.Quote(quote(expectedSpace)), "Got", strconv.Quote(quote(gotSpace)))
		case len(got) == 0:
			return Judgement{Verdict: Accepted}
		}
	}
}

func (c Comparison) same(expected, got []byte) bool {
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
		if isLetter := b|0x20 >= 'a' && b|0x20 <= 'z'; b != got[i] && (!isLetter || b^0x20 != got[i]) {
			return false
		}
	}
	return true
}

// tokens reads a text as pairs of some white space and the token after it.
type tokens struct{ *bufio.Scanner }

func isSpace(b byte) bool { return b == ' ' || b >= '\t' && b <= '\r' }

func spaceLength(text []byte) (n int) {
	for n < len(text) && isSpace(text[n]) {
		n++
	}
	return n
}

func newTokens(from io.Reader) tokens {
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
	return tokens{scanner}
}

// next gives the next token and the white space before it. At the end of the text the token is empty.
func (t tokens) next() (space, token []byte) {
	if !t.Scan() {
		return nil, nil
	}
	split := spaceLength(t.Bytes())
	return t.Bytes()[:split], t.Bytes()[split:]
}

func wrong(id string, namesAndValues ...any) Judgement {
	return Judgement{Verdict: WrongAnswer, Reason: message.New(id, namesAndValues...)}
}

func quote(token []byte) string {
	text := strings.ToValidUTF8(string(token[:min(len(token), maxQuotedToken)]), "\uFFFD")
	if len(token) > maxQuotedToken {
		text += "…"
	}
	return text
}
