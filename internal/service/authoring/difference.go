package authoring

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"

	"judge/internal/base/message"
	"judge/internal/value/problem"
)

// shownBytes bounds each of the three parts of a Spot.
const shownBytes = 40

// WrongOutput is a refusal that comes with the first place at which the reference's output fails a comparison.
type WrongOutput struct {
	message.Message
	Answer, Output Spot
}

// Unwrap gives the text for the user.
func (w WrongOutput) Unwrap() error { return w.Message }

// Spot is a part of a text with some of the line around it. White space is written as visible signs.
type Spot struct {
	Line                int
	Before, Part, After string
}

// cursor walks through a text as a comparison does: each step takes some white space and the word after it.
type cursor struct {
	text             []byte
	space, word, end int
}

func (c *cursor) next() {
	const spaces = " \t\n\v\f\r"
	c.space = c.end
	c.word, c.end = len(c.text)-len(bytes.TrimLeft(c.text[c.space:], spaces)), len(c.text)
	if length := bytes.IndexAny(c.text[c.word:], spaces); length >= 0 {
		c.end = c.word + length
	}
}

// firstDifference finds the first word, or the first white space, that the comparison rejects.
func firstDifference(comparison problem.Comparison, answer, output []byte) (inAnswer, inOutput Spot, differ bool) {
	a, o := cursor{text: answer}, cursor{text: output}
	for a.end < len(answer) || o.end < len(output) {
		a.next()
		o.next()
		if expected, got := answer[a.word:a.end], output[o.word:o.end]; !bytes.Equal(expected, got) {
			// Reading from memory cannot fail.
			if judgement, _ := comparison.Compare(problem.File{Content: expected}, got); judgement.Verdict != problem.Accepted {
				return spotOf(answer, a.word, a.end), spotOf(output, o.word, o.end), true
			}
		}
		if comparison.SpaceSensitive && !bytes.Equal(answer[a.space:a.word], output[o.space:o.word]) {
			return spotOf(answer, a.space, a.word), spotOf(output, o.space, o.word), true
		}
	}
	return Spot{}, Spot{}, false
}

func spotOf(text []byte, from, to int) Spot {
	before, after := text[bytes.LastIndexByte(text[:from], '\n')+1:from], text[to:]
	if bytes.Contains(text[from:to], []byte("\n")) {
		after = nil
	} else if end := bytes.IndexByte(after, '\n'); end >= 0 {
		after = after[:end+1]
	}
	spot := Spot{Line: 1 + bytes.Count(text[:from], []byte("\n")), Part: visibleStart(text[from:to]), After: visibleStart(after)}
	if len(before) <= shownBytes {
		spot.Before = visible(before)
	} else {
		spot.Before = "…" + visible(bytes.ToValidUTF8(before[len(before)-shownBytes:], nil))
	}
	return spot
}

func visibleStart(text []byte) string {
	if len(text) <= shownBytes {
		return visible(text)
	}
	return visible(bytes.ToValidUTF8(text[:shownBytes], nil)) + "…"
}

var spaceSigns = map[rune]rune{' ': '·', '\t': '⇥', '\n': '↵', '\r': '␍'}

// visible writes white space as signs, and any other character that cannot be seen as its code.
func visible(text []byte) string {
	var shown strings.Builder
	for _, r := range string(text) {
		if sign, isSpace := spaceSigns[r]; isSpace {
			shown.WriteRune(sign)
		} else if unicode.IsPrint(r) {
			shown.WriteRune(r)
		} else {
			fmt.Fprintf(&shown, "<%U>", r)
		}
	}
	return shown.String()
}
