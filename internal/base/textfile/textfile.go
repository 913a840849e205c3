// Package textfile turns text as people save it into clean UTF-8 with LF line ends.
//
// A file with a byte order mark, or in valid UTF-8, is Unicode and speaks for itself. Any other file is read in the
// encoding that the user named. Nothing is guessed, because short files fit many encodings equally well.
package textfile

import (
	"bytes"
	"cmp"
	"errors"
	"unicode/utf8"

	"judge/internal/base/message"
)

// ErrBinary reports bytes that are not text.
var ErrBinary = errors.New("not a text file")

// Text is a decoded file and what had to be done to it.
type Text struct {
	Content []byte
	// Encoding is the one that the file was read in.
	Encoding Encoding
	// Assumed means that the file is not Unicode, so that Encoding came from the user's setting and may be wrong.
	Assumed bool
	HadBOM  bool
	HadCR   bool
}

// LineCount counts as an editor does: LF, CRLF and CR each end a line, and the last needs no end.
func (t Text) LineCount() int {
	text := bytes.ReplaceAll(bytes.ReplaceAll(t.Content, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	if len(text) == 0 {
		return 0
	}
	return bytes.Count(bytes.TrimSuffix(text, []byte("\n")), []byte("\n")) + 1
}

// UTF-32LE comes first because its mark starts with that of UTF-16LE.
var byteOrderMarks = []struct {
	mark     string
	encoding Encoding
}{
	{"\xFF\xFE\x00\x00", UTF32LE},
	{"\x00\x00\xFE\xFF", UTF32BE},
	{"\xFF\xFE", UTF16LE},
	{"\xFE\xFF", UTF16BE},
	{"\xEF\xBB\xBF", UTF8},
}

// markOf gives the encoding that a file's byte order mark names, or nothing.
func markOf(raw []byte) Encoding {
	for _, bom := range byteOrderMarks {
		if bytes.HasPrefix(raw, []byte(bom.mark)) {
			return bom.encoding
		}
	}
	return ""
}

// For gives the encoding that Decode would assume for a file. It is empty if the file is Unicode.
func (e Encoding) For(raw []byte) Encoding {
	hasZero := bytes.IndexByte(raw, 0) >= 0
	switch {
	case markOf(raw) != "", !hasZero && utf8.Valid(raw):
		return ""
	case e.isWide() && !hasZero:
		// In UTF-16 and UTF-32 every space and line end has a zero byte. Reading this file so would garble all of it.
		return UTF8
	default:
		return cmp.Or(e, Windows1252)
	}
}

// Decode reads a file, in the encoding e unless it is Unicode. Lines keep their numbers. Content may share memory
// with raw.
func (e Encoding) Decode(raw []byte) (Text, error) {
	marked, assumed := markOf(raw), e.For(raw)
	text := Text{Encoding: cmp.Or(marked, assumed, UTF8), Assumed: assumed != "", HadBOM: marked != ""}
	content, err := text.Encoding.toUTF8(raw)
	if err != nil {
		return Text{}, err
	}
	// Files that were joined or saved twice can start with several marks.
	content = bytes.TrimLeft(content, "\uFEFF")
	if looksBinary(content) {
		return Text{}, ErrBinary
	}
	// DOS editors end a file with Ctrl-Z.
	text.Content = bytes.TrimSuffix(content, []byte{0x1A})
	if text.HadCR = bytes.IndexByte(content, '\r') >= 0; text.HadCR {
		text.Content = withLF(text.Content)
	}
	return text, nil
}

// HasInvalidBytes reports whether some bytes meant nothing in the encoding, which is then probably the wrong one.
func (t Text) HasInvalidBytes() bool { return bytes.Contains(t.Content, []byte("\uFFFD")) }

// Notices says what Decode changed; it is empty for a clean file.
func (t Text) Notices() []message.Message {
	var notices []message.Message
	switch {
	case t.Assumed && t.HasInvalidBytes():
		notices = append(notices, message.New("notice.invalid-bytes", "Encoding", string(t.Encoding)))
	case t.Assumed:
		notices = append(notices, message.New("notice.assumed-encoding", "Encoding", string(t.Encoding)))
	case t.Encoding != UTF8:
		notices = append(notices, message.New("notice.encoding", "Encoding", string(t.Encoding)))
	case t.HadBOM:
		notices = append(notices, message.New("notice.bom"))
	}
	if t.HadCR {
		notices = append(notices, message.New("notice.line-ends"))
	}
	return notices
}

func withLF(content []byte) []byte {
	// CR CR LF is what a CRLF file becomes after a second conversion.
	for _, lineEnd := range []string{"\r\r\n", "\r\n", "\r"} {
		content = bytes.ReplaceAll(content, []byte(lineEnd), []byte("\n"))
	}
	return content
}

// looksBinary tolerates the stray control character that real text sometimes holds.
func looksBinary(content []byte) bool {
	controls := 0
	for _, b := range content {
		switch {
		case b == 0:
			return true
		case b < '\t', b > '\r' && b < ' ' && b != 0x1B:
			controls++
		}
	}
	return controls > 2 && controls*50 > len(content)
}
