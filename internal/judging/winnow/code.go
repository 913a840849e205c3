// Package winnow finds programs that resemble each other.
//
// [Tokenise] reduces a program to tokens that renaming, layout and comments do not change. [Compare] hashes runs of
// those tokens into fingerprints, weighs each by how few authors have it, and scores a pair of works by the share of
// their weight that both have. [Passages] shows where one pair matches, and [Order] lines works up for marking.
//
// Text becomes lexemes (scan.go) by a lexicon that is learnt from chroma (lexicon.go), and those become tokens
// (directives.go, declarations.go, outline.go, normalise.go). Starter code (starter.go) and assignments that nothing reads
// (unread.go) are taken out, and functions that are called once are inlined (inline.go), before
// the fingerprints are made, indexed (index.go) and weighed (weight.go).
// No result depends on time or chance, and docs/similarity.md explains the scores to those who read them.
package winnow

import (
	"cmp"
	"crypto/sha256"
	"path"
	"slices"
	"strings"
)

const (
	// MaxBytes is how much of one work's text is read. It is four times what can be submitted.
	MaxBytes = 1 << 20
	// maxTokens is how many of one work's tokens are kept. No token is shorter than a byte, so what can be submitted fits.
	maxTokens = 1 << 18
)

// File is one file of a work, already decoded.
type File struct {
	Path string
	Text string
	// Language, unless empty, is the id of this file's language, where that is not the work's.
	Language string
}

// Code is a work's tokens, without its text. It never changes, so it can be shared. The zero value is an empty work.
type Code struct {
	files []codeFile
	// digest is equal for works whose files have the same text, whatever their names and order.
	digest digest
	// language is that of the first file.
	language *lexicon
}

type codeFile struct {
	path   string
	tokens []token
}

// dataExtensions are those of files that come with a program and are not code.
var dataExtensions = []string{".txt", ".md", ".in", ".out", ".ans", ".csv", ".tsv", ".json", ".xml", ".yaml", ".yml", ".dat", ".log"}

// A scannedFile is one that is on its way to tokens.
type scannedFile struct {
	File
	language    *lexicon
	lexemes     lexemes
	assignments []assignment
}

// scanSources leaves out the files of data, unless they come first or a source includes them.
func scanSources(language string, files []File) (scanned []scannedFile) {
	var sources []File
	data := map[string][]File{}
	for i, file := range files {
		if name := path.Base(file.Path); i > 0 && slices.Contains(dataExtensions, strings.ToLower(path.Ext(name))) {
			data[name] = append(data[name], file)
		} else {
			sources = append(sources, file)
		}
	}
	for i, room := 0, MaxBytes; i < len(sources); i++ {
		file := sources[i]
		file.Text = file.Text[:min(len(file.Text), room)]
		room -= len(file.Text)
		l := lexiconFor(cmp.Or(file.Language, language), file.Path)
		written := scan(l, file.Text)
		for _, name := range written.includes() {
			sources, data[name] = append(sources, data[name]...), nil
		}
		scanned = append(scanned, scannedFile{File: file, language: l, lexemes: essentials(l, written)})
	}
	return scanned
}

// Tokenise reads a work, in time proportional to its length. The language is an id of the language table; if chroma does
// not know it, an extension decides. It is safe for concurrent use.
func Tokenise(language string, files []File) Code {
	scanned, names := scanSources(language, files), readers{sources: map[string][]string{}}
	for i, file := range scanned {
		scanned[i].assignments = names.add(file.language, file.lexemes)
	}
	var code Code
	var withCode, withText []string
	read, room, own := names.read(), maxTokens, map[uint32]bool{}
	for _, file := range scanned {
		idle := slices.DeleteFunc(file.assignments, func(a assignment) bool { return read[a.name] })
		tokens := normalise(file.language, file.lexemes, idle, own)
		if tokens = slices.Clone(tokens[:min(len(tokens), room)]); len(tokens) > 0 {
			room, code.language = room-len(tokens), cmp.Or(code.language, file.language)
			withCode, code.files = append(withCode, file.Text), append(code.files, codeFile{strings.Clone(file.Path), tokens})
		} else if strings.TrimSpace(file.Text) != "" {
			withText = append(withText, file.Text)
		}
	}
	for _, file := range code.files {
		for i, t := range file.tokens {
			if t.role == call && !own[t.spelling] {
				file.tokens[i].role = libraryCall
			}
		}
	}
	code.digest = cmp.Or(digestOf(withCode), digestOf(withText))
	return code
}

type digest [sha256.Size]byte

// digestOf is zero for no texts.
func digestOf(texts []string) digest {
	if len(texts) == 0 {
		return digest{}
	}
	var all []byte
	for _, text := range slices.Sorted(slices.Values(texts)) {
		one := sha256.Sum256([]byte(text))
		all = append(all, one[:]...)
	}
	return sha256.Sum256(all)
}

// IsBlank says that the work has no text but space. It then matches nothing.
func (c Code) IsBlank() bool { return c.digest == digest{} }

// Len is the number of tokens. It is 0 for a work such as one of comments alone, which matches only the same text.
func (c Code) Len() (tokens int) {
	for _, file := range c.files {
		tokens += len(file.tokens)
	}
	return tokens
}
