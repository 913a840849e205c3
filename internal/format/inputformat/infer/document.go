package infer

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"judge/internal/base/message"
)

// document is a test as lines, without the blank ones at its end.
type document struct {
	Test
	content []byte
	text    string
	// starts has where each line starts in the text, and then where the last one ends.
	starts []int32
	// words has each line's, but only in a small test, since they take many times the memory of the text.
	words [][]string
}

func (d *document) length() int { return len(d.starts) - 1 }

// textAt gives a line without its line end.
func (d *document) textAt(line int) string {
	return strings.TrimSuffix(strings.TrimSuffix(d.text[d.starts[line]:d.starts[line+1]], "\n"), "\r")
}

// wordsAt is empty after the end, where a list of no values needs no line.
func (d *document) wordsAt(line int) []string {
	switch {
	case line >= d.length():
		return nil
	case line < len(d.words):
		return d.words[line]
	default:
		return strings.FieldsFunc(d.textAt(line), func(c rune) bool { return c == ' ' || c == '\t' })
	}
}

func load(test Test) (*document, error) {
	content, err := test.Read()
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(content) || bytes.ContainsFunc(content, func(c rune) bool { return unicode.IsControl(c) && c != '\n' && c != '\r' && c != '\t' }) {
		return nil, message.New("infer.not-text", "Name", test.Name)
	}
	return newDocument(test, content), nil
}

func newDocument(test Test, content []byte) *document {
	d := &document{Test: test, content: content, text: string(content), starts: []int32{0}}
	for line := range strings.Lines(d.text) {
		d.starts = append(d.starts, d.starts[d.length()]+int32(len(line)))
	}
	for d.length() > 0 && len(d.wordsAt(d.length()-1)) == 0 {
		d.starts = d.starts[:d.length()]
	}
	for line := 0; line < d.length() && len(content) <= searchedBytes; line++ {
		d.words = append(d.words, d.wordsAt(line))
	}
	return d
}
