// Package program holds programs as lists of files, and the languages that they are written in.
package program

import (
	"bytes"
	"cmp"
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
	// Path is relative, with forward slashes. Only the first file of a Source may have none, as pasted text does.
	Path    string `json:"path,omitempty"`
	Content []byte `json:"content"`
}

// Source is a program with the content of its files, exactly as they were submitted.
type Source struct {
	Language string `json:"language"`
	// Files start with the one to run.
	Files []File `json:"files"`
	// Encoding is the one that each file is read in, unless it is Unicode. It is fixed when the source is received,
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

// WithEncoding gives the source the encoding of its first text file that is not Unicode, or none if there is no such file.
func (s Source) WithEncoding(setting textfile.Encoding) Source {
	s.Encoding = EncodingOf(s.Main().Content, setting)
	for i := 1; i < len(s.Files) && s.Encoding == ""; i++ {
		encoding := EncodingOf(s.Files[i].Content, setting)
		if _, notText := encoding.Decode(s.Files[i].Content); notText == nil {
			s.Encoding = encoding
		}
	}
	return s
}

// Text decodes the first file.
func (s Source) Text() (textfile.Text, error) { return s.TextOf(s.Main()) }

// TextOf decodes one of the source's files. Its error is textfile.ErrBinary for a file that is not text.
func (s Source) TextOf(file File) (textfile.Text, error) {
	if len(s.Files) > 1 {
		// Each of several files may declare an encoding of its own.
		return EncodingOf(file.Content, s.Encoding).Decode(file.Content)
	}
	return s.Encoding.Decode(file.Content)
}

// Size is the number of bytes in all of the files.
func (s Source) Size() (size int) {
	for _, file := range s.Files {
		size += len(file.Content)
	}
	return size
}

// Check refuses, with a message.Message, a source that is too large, whose first file is binary, in which nothing is
// written, or whose files cannot lie in one folder.
func (s Source) Check() error {
	if s.Size() > MaxSourceBytes {
		return message.New("source.too-large", "LimitKiB", MaxSourceBytes>>10)
	}
	if len(s.Files) > 1 {
		if err := CheckPaths(s.WithMainPath(cmp.Or(s.Main().Path, "pasted text")).Files); err != nil {
			return err
		}
	} else if len(s.Main().Path) > MaxFileNameBytes {
		return message.New("source.name-too-long", "Limit", MaxFileNameBytes)
	}
	if _, err := s.Text(); err != nil {
		return message.New("source.binary")
	}
	if !slices.ContainsFunc(s.Files, s.hasText) {
		return message.New("source.empty")
	}
	return nil
}

func (s Source) hasText(file File) bool {
	text, _ := s.TextOf(file)
	return len(bytes.TrimSpace(text.Content)) > 0
}
