// Package winnow finds programs that resemble each other.
//
// [Tokenise] reduces a program to tokens that renaming, layout and comments do not change. [Compare] hashes runs of
// those tokens into fingerprints, weighs each by how few authors have it, and scores a pair of works by the share of
// their weight that both have. [Passages] shows where one pair matches, and [Order] lines works up for marking.
//
// Text becomes lexemes (scan.go) by a lexicon that is learnt from chroma (lexicon.go), and those become tokens
// (declarations.go, outline.go, normalise.go). Starter code is taken out (starter.go), and functions that are called once
// are inlined (inline.go), before the fingerprints are made, indexed (index.go) and weighed (weight.go).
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
	digest [sha256.Size]byte
	// language is that of the first file.
	language *lexicon
}

type codeFile struct {
	path   string
	tokens []token
}

// dataExtensions are those of files that come with a program and are not code.
var dataExtensions = []string{".txt", ".md", ".in", ".out", ".ans", ".csv", ".tsv", ".json", ".xml", ".yaml", ".yml", ".dat", ".log"}

// Tokenise reads a work, in time proportional to its length. The language is an id of the language table; if chroma does
// not know it, an extension decides. Files of data are left out, unless they come first. It is safe for concurrent use.
func Tokenise(language string, files []File) Code {
	var code Code
	var digests []string
	room, tokenRoom, own := MaxBytes, maxTokens, map[uint32]bool{}
	for i, file := range files {
		if i > 0 && slices.Contains(dataExtensions, strings.ToLower(path.Ext(file.Path))) {
			continue
		}
		if file.Language == "" {
			file.Language = language
		}
		text := file.Text[:min(len(file.Text), room)]
		room -= len(text)
		l := lexiconFor(file.Language, file.Path)
		tokens := normalise(l, scan(l, text), own)
		if tokens = slices.Clone(tokens[:min(len(tokens), tokenRoom)]); len(tokens) > 0 {
			tokenRoom, code.language = tokenRoom-len(tokens), cmp.Or(code.language, l)
			digest := sha256.Sum256([]byte(text))
			digests = append(digests, string(digest[:]))
			code.files = append(code.files, codeFile{strings.Clone(file.Path), tokens})
		}
	}
	for _, file := range code.files {
		for i, t := range file.tokens {
			if t.role == call && !own[t.spelling] {
				file.tokens[i].role = libraryCall
			}
		}
	}
	slices.Sort(digests)
	code.digest = sha256.Sum256([]byte(strings.Join(digests, "")))
	return code
}

// Len is the number of tokens. It is 0 for a work that holds nothing to compare, such as one of comments alone.
func (c Code) Len() (tokens int) {
	for _, file := range c.files {
		tokens += len(file.tokens)
	}
	return tokens
}
