package web

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/value/report"
)

// maxNarrowLine is the longest line, in characters, of two outputs that stay side by side on a phone.
const maxNarrowLine = 14

// differenceView is a Difference laid out for its template.
type differenceView struct {
	*report.Difference
	// Columns are the expected output and the program's.
	Columns [2]outputColumn
	// Marked means that the first difference is known, and Long that a phone has no room for both columns.
	Marked, Long bool
	// ManyLines means that the numbers of lines need a wider margin.
	ManyLines bool
	// Key explains the signs that appear.
	Key []signMeaning
}

// outputColumn has one line for each row.
type outputColumn struct {
	TitleID string
	Lines   []shownLine
	Empty   bool
}

// shownLine has no Line where only the other output has one.
type shownLine struct {
	*report.Line
	Differs             bool
	Before, Part, After []piece
}

// piece is some visible text, or one character that is not visible, with its Sign.
type piece struct{ Text, Sign, Class string }

type signMeaning struct {
	Sign    string
	Meaning message.Message
}

// signClasses name the kinds of white space in the stylesheet and in the catalogue. Any other sign is "invisible".
var signClasses = map[rune]string{' ': "space", '\t': "tab", '\n': "line-end", '\r': "return"}

// newDifferenceView takes the ids of the two columns' titles.
func newDifferenceView(d *report.Difference, expectedID, gotID string) differenceView {
	v := differenceView{Difference: d, Columns: [2]outputColumn{{TitleID: expectedID}, {TitleID: gotID}}}
	for side := range v.Columns {
		column := &v.Columns[side]
		column.Empty = d.StartsAtTop()
		for _, row := range d.Rows {
			shown := shownLine{Line: [2]*report.Line{row.Expected, row.Got}[side], Differs: row.Differs}
			if line := shown.Line; line != nil {
				shown.Before, shown.Part, shown.After = v.pieces(line.Text), v.pieces(line.Mark), v.pieces(line.Rest)
				column.Empty, v.Marked = false, v.Marked || line.Marked
				v.ManyLines = v.ManyLines || line.Number > 999
				v.Long = v.Long || len([]rune(line.Text+line.Mark+line.Rest)) > maxNarrowLine
			}
			column.Lines = append(column.Lines, shown)
		}
	}
	return v
}

// pieces splits a text at the characters that need a sign, and adds those signs to the key.
func (v *differenceView) pieces(text string) (pieces []piece) {
	for text != "" {
		visible := strings.IndexFunc(text, func(r rune) bool { return textfile.Sign(r) != "" })
		if visible < 0 {
			return append(pieces, piece{Text: text})
		} else if visible > 0 {
			pieces = append(pieces, piece{Text: text[:visible]})
		}
		character, size := utf8.DecodeRuneInString(text[visible:])
		unseen := piece{Text: string(character), Sign: textfile.Sign(character), Class: cmp.Or(signClasses[character], "invisible")}
		meaning := message.New("sign." + unseen.Class)
		if !slices.ContainsFunc(v.Key, func(known signMeaning) bool { return known.Meaning.ID == meaning.ID }) {
			v.Key = append(v.Key, signMeaning{unseen.Sign, meaning})
		}
		pieces, text = append(pieces, unseen), text[visible+size:]
	}
	return pieces
}
