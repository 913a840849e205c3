// Package textfile turns text as people save it into clean UTF-8 with LF line ends.
package textfile

import (
	"bytes"
	"errors"

	"judge/internal/base/message"
)

// ErrBinary reports bytes that are not text in any encoding that Decode knows.
var ErrBinary = errors.New("not a text file")

// Text is a decoded file and what had to be done to it.
type Text struct {
	Content  []byte
	Encoding Encoding
	HadBOM   bool
	HadCR    bool
}

// Decode reads UTF-8, UTF-16, UTF-32, CP949 or Windows-1252. Lines keep their numbers.
// Content may share memory with raw.
func Decode(raw []byte) (Text, error) {
	encoding, body, hadBOM := detect(raw)
	content, err := encoding.decode(body)
	if err != nil || looksBinary(content) {
		return Text{}, ErrBinary
	}
	// Files that were joined or saved twice can start with several marks.
	content = bytes.TrimLeft(content, "\uFEFF")
	// DOS editors end a file with Ctrl-Z.
	content = bytes.TrimSuffix(content, []byte{0x1A})

	hadCR := bytes.IndexByte(content, '\r') >= 0
	if hadCR {
		content = withLF(content)
	}
	return Text{Content: content, Encoding: encoding, HadBOM: hadBOM, HadCR: hadCR}, nil
}

// Notices says what Decode changed; it is empty for a clean file.
func (t Text) Notices() []message.Message {
	var notices []message.Message
	switch {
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
