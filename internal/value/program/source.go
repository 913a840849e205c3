// Package program holds programs as lists of files, and the languages that they are written in.
package program

import (
	"bytes"
	"regexp"
	"slices"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
)

// The limits on an upload.
const (
	MaxSourceBytes   = 256 << 10
	MaxFileNameBytes = 255
)

// File is one file of a Source.
type File struct {
	// Path is empty for pasted text. Only the first file of a Source may have a path that a student chose.
	Path    string `json:"path,omitempty"`
	Content []byte `json:"content"`
}

// Source is a program with the content of its files, exactly as they were submitted.
type Source struct {
	Language string `json:"language"`
	// Files start with the one to run.
	Files []File `json:"files"`
	// Encoding is the one that the first file is read in, unless it is Unicode. It is fixed when the source is received,
	// so that a later change of the user's setting changes no verdict.
	Encoding textfile.Encoding `json:"encoding,omitempty"`
	// Added is set only while a solution is compiled or examined.
	Added Additions `json:"-"`
}

// SingleFile is a Source of one file. An empty language is left for the file's extension to tell.
func SingleFile(path, language string, content []byte) Source {
	return Source{Language: language, Files: []File{{Path: path, Content: content}}}
}

// Main is the file that the program starts from. It is zero for a Source with no files.
func (s Source) Main() File {
	if len(s.Files) == 0 {
		return File{}
	}
	return s.Files[0]
}

// WithMainPath gives a copy of the source in which the first file has another path.
func (s Source) WithMainPath(path string) Source {
	if s.Files = slices.Clone(s.Files); len(s.Files) > 0 {
		s.Files[0].Path = path
	}
	return s
}

// codingDeclaration is how a Python file names its own encoding, in a comment on its first or second line (PEP 263).
var codingDeclaration = regexp.MustCompile(`^(?:[^\n]*\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*([-\w.]+)`)

// EncodingOf gives the encoding that a source file declares, or else the user's setting, or none if the file is Unicode.
// Editors' templates declare UTF-8 whatever they save in, so that declaration counts for nothing.
func EncodingOf(content []byte, setting textfile.Encoding) textfile.Encoding {
	if match := codingDeclaration.FindSubmatch(content); match != nil {
		if declared, _ := textfile.ParseEncoding(string(match[1])); declared != "" && declared != textfile.UTF8 {
			setting = declared
		}
	}
	return setting.For(content)
}

// WithEncoding gives the source the encoding of its first file.
func (s Source) WithEncoding(setting textfile.Encoding) Source {
	s.Encoding = EncodingOf(s.Main().Content, setting)
	return s
}

// Text decodes the first file.
func (s Source) Text() (textfile.Text, error) { return s.Encoding.Decode(s.Main().Content) }

// Size is the number of bytes in all of the files.
func (s Source) Size() (size int) {
	for _, file := range s.Files {
		size += len(file.Content)
	}
	return size
}

// Check refuses, with a message.Message, a source that is too large, or whose first file is empty or binary.
func (s Source) Check() error {
	if s.Size() > MaxSourceBytes {
		return message.New("source.too-large", "LimitKiB", MaxSourceBytes>>10)
	}
	if slices.ContainsFunc(s.Files, func(f File) bool { return len(f.Path) > MaxFileNameBytes }) {
		return message.New("source.name-too-long", "Limit", MaxFileNameBytes)
	}
	text, err := s.Text()
	if err != nil {
		return message.New("source.binary")
	}
	if len(bytes.TrimSpace(text.Content)) == 0 {
		return message.New("source.empty")
	}
	return nil
}
