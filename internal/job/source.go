package job

import (
	"bytes"

	"judge/internal/message"
	"judge/internal/textfile"
)

// The limits on an upload.
const (
	MaxSourceBytes   = 256 << 10
	MaxFileNameBytes = 255
)

// Source is a program exactly as it was submitted.
type Source struct {
	// FileName is only for display and download; it is empty for pasted text.
	FileName string `json:"file_name,omitempty"`
	Language string `json:"language"`
	Content  []byte `json:"content"`
}

// Check refuses, with a message.Message, a source that is empty, binary or too large.
func (s Source) Check() error {
	if len(s.Content) > MaxSourceBytes {
		return message.New("source.too-large", "LimitKiB", MaxSourceBytes>>10)
	}
	if len(s.FileName) > MaxFileNameBytes {
		return message.New("source.name-too-long", "Limit", MaxFileNameBytes)
	}
	text, err := textfile.Decode(s.Content)
	if err != nil {
		return message.New("source.binary")
	}
	if len(bytes.TrimSpace(text.Content)) == 0 {
		return message.New("source.empty")
	}
	return nil
}
