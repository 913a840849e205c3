package problem

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
)

const (
	maxQuotedToken = 40
	// A token longer than maxMarkedToken, such as a row of a grid, is marked only at its first wrong character.
	maxMarkedToken = 24
	// flagsArgument is the argument in which a Reason names the comparison that gave it. No text shows it.
	flagsArgument = "Flags"
)

// Mismatch is the first difference that a Comparison counts.
type Mismatch struct {
	Reason         message.Message
	Answer, Output Place
}

// Place is the bytes of a text from From up to To. It is empty where the text lacks something that the other has.
type Place struct {
	// Line counts from 1. If a whole line is lacking, it is the number that this line would have.
	Line     int
	From, To int
}

// ComparisonBehind gives the comparison that rejected an output for this reason. There is none if a checker program
// did, or if the reason was stored by a release that did not record it.
func ComparisonBehind(reason message.Message) (Comparison, bool) {
	flags, recorded := reason.Args[flagsArgument]
	c, err := ParseComparison(strings.Fields(flags))
	return c, recorded && err == nil
}

// flags is the reverse of ParseComparison.
func (c Comparison) flags() string {
	var flags []string
	if c.CaseSensitive {
		flags = append(flags, "case_sensitive")
	}
	if c.SpaceSensitive {
		flags = append(flags, "space_change_sensitive")
	}
	if c.Absolute != nil {
		flags = append(flags, "float_absolute_tolerance", strconv.FormatFloat(*c.Absolute, 'g', -1, 64))
	}
	if c.Relative != nil {
		flags = append(flags, "float_relative_tolerance", strconv.FormatFloat(*c.Relative, 'g', -1, 64))
	}
	return strings.Join(flags, " ")
}

func (c Comparison) mismatch(answer, output Place, id string, namesAndValues ...any) *Mismatch {
	return &Mismatch{Reason: message.New(id, append(namesAndValues, flagsArgument, c.flags())...), Answer: answer, Output: output}
}

func (c Comparison) endsEarly(expected, got token) *Mismatch {
	answer, output := expected.place(), got.endLacking(expected)
	if got.offset == 0 {
		return c.mismatch(answer, output, "compare.no-output")
	}
	return c.mismatch(answer, output, "mismatch.too-short", "Line", answer.Line, "Expected", quote(expected.text))
}

func (c Comparison) goesOn(expected, got token) *Mismatch {
	return c.mismatch(expected.endLacking(got), got.place(), "mismatch.too-long", "Line", got.place().Line, "Got", quote(got.text))
}

func (c Comparison) otherSpacing(expected, got token) *Mismatch {
	shared := c.sharedStart(expected.space, got.space)
	output := got.placeInSpace(shared)
	return c.mismatch(expected.placeInSpace(shared), output, "mismatch.spacing", "Line", output.Line)
}

func (c Comparison) otherToken(expected, got token) *Mismatch {
	answer, output, shared := expected.place(), got.place(), 0
	if max(len(expected.text), len(got.text)) > maxMarkedToken {
		shared = c.sharedStart(expected.text, got.text)
		answer, output = expected.placeOfCharacter(shared), got.placeOfCharacter(shared)
	}
	return c.mismatch(answer, output, "mismatch.different", "Line", output.Line, "Expected", quoteAround(expected.text, shared), "Got", quoteAround(got.text, shared))
}

// sharedStart is the length of the whole characters with which both texts start.
func (c Comparison) sharedStart(a, b []byte) (length int) {
	for length < min(len(a), len(b)) && c.sameByte(a[length], b[length]) {
		length++
	}
	return min(textfile.CharacterStart(a, length), textfile.CharacterStart(b, length))
}

func (t token) place() Place {
	from := t.offset + len(t.space)
	return Place{Line: t.line + countLineEnds(t.space), From: from, To: from + len(t.text)}
}

func (t token) placeOfCharacter(at int) Place {
	_, size := utf8.DecodeRune(t.text[at:])
	whole := t.place()
	return Place{Line: whole.Line, From: whole.From + at, To: whole.From + at + size}
}

func (t token) placeInSpace(at int) Place {
	return Place{Line: t.line + countLineEnds(t.space[:at]), From: t.offset + at, To: t.offset + min(at+1, len(t.space))}
}

// endLacking is where a text that has ended would have had the other text's token.
func (t token) endLacking(other token) Place {
	end := Place{Line: t.line, From: t.offset, To: t.offset}
	if t.offset > 0 && countLineEnds(other.space) > 0 {
		end.Line++
	}
	return end
}

func countLineEnds(space []byte) int { return bytes.Count(space, []byte("\n")) }

func quote(text []byte) string { return quoteAround(text, 0) }

// quoteAround shortens a text to a part that includes the byte at an index.
func quoteAround(text []byte, at int) string {
	from := 0
	if at > maxQuotedToken*3/4 {
		from = textfile.CharacterStart(text, at-maxQuotedToken/2)
	}
	to := textfile.CharacterStart(text, min(len(text), from+maxQuotedToken))
	quoted := textfile.WithSigns(string(text[from:to]))
	if from > 0 {
		quoted = "…" + quoted
	}
	if to < len(text) {
		quoted += "…"
	}
	return quoted
}
