package web

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"judge/internal/base/textfile"
	"judge/internal/value/program"
)

// diffLine's Kind is added, removed, same or place.
type diffLine struct{ Kind, Text string }

// fileChange is the difference between two states of one file.
type fileChange struct {
	// Change is added, removed, changed or renamed.
	Change string
	// OldPath is empty unless the file has another path now.
	Path, OldPath string
	Lines         []diffLine
	Binary        bool
	// ExceededLines, unless zero, is the limit on lines that kept the file from being compared.
	ExceededLines int
}

// sourceComparison is the difference between two sources.
type sourceComparison struct {
	Changed   []fileChange
	Unchanged []string
	// Several is false if each source is one file, whose names then do not matter.
	Several bool
}

// UnchangedNames lists the files that are the same in both.
func (c sourceComparison) UnchangedNames() string { return strings.Join(c.Unchanged, ", ") }

// comparedFile is zero for a file that a source lacks. Its text is the bytes themselves for a binary file.
type comparedFile struct {
	path   string
	text   []byte
	binary bool
}

func comparedFiles(source program.Source) (files []comparedFile) {
	for _, file := range source.Files {
		compared := comparedFile{path: file.Path, text: file.Content, binary: true}
		if text, err := source.TextOf(file); err == nil {
			compared = comparedFile{path: file.Path}
			if trimmed := strings.TrimRight(string(text.Content), "\n"); trimmed != "" {
				compared.text = []byte(trimmed + "\n")
			}
		}
		files = append(files, compared)
	}
	return files
}

// pairFiles gives, for each newer file, the index of the older one that it was made from, or -1.
func pairFiles(older, newer []comparedFile) []int {
	from, taken := slices.Repeat([]int{-1}, len(newer)), make([]bool, len(older))
	for _, same := range []func(o, n int) bool{
		func(o, n int) bool { return older[o].path == newer[n].path },
		func(o, n int) bool { return path.Base(older[o].path) == path.Base(newer[n].path) },
		func(o, n int) bool { return bytes.Equal(older[o].text, newer[n].text) },
		// A lone file is the one to run, whatever it is called.
		func(o, n int) bool { return o == 0 && n == 0 && min(len(older), len(newer)) == 1 },
	} {
		for n := range newer {
			for o := 0; o < len(older) && from[n] < 0; o++ {
				if !taken[o] && same(o, n) {
					from[n], taken[o] = o, true
				}
			}
		}
	}
	return from
}

func compareSources(before, after program.Source) sourceComparison {
	older, newer := comparedFiles(before), comparedFiles(after)
	c, from, room := sourceComparison{Several: max(len(older), len(newer)) > 1}, pairFiles(older, newer), maxListedLines
	add := func(change fileChange, was, is comparedFile) {
		lines := max(bytes.Count(was.text, []byte("\n")), bytes.Count(is.text, []byte("\n")))
		switch {
		case bytes.Equal(was.text, is.text):
		case was.binary || is.binary:
			change.Binary = true
		case lines > room:
			change.ExceededLines = maxListedLines
		default:
			change.Lines, room = diffLines(was.text, is.text), room-lines
		}
		c.Changed = append(c.Changed, change)
	}
	for n, is := range newer {
		if from[n] < 0 {
			add(fileChange{Change: "added", Path: is.path}, comparedFile{}, is)
			continue
		}
		was, change := older[from[n]], fileChange{Change: "changed", Path: is.path}
		if c.Several && was.path != is.path {
			change.Change, change.OldPath = "renamed", was.path
		} else if bytes.Equal(was.text, is.text) {
			c.Unchanged = append(c.Unchanged, is.path)
			continue
		}
		add(change, was, is)
	}
	for o, was := range older {
		if !slices.Contains(from, o) {
			add(fileChange{Change: "removed", Path: was.path}, was, comparedFile{})
		}
	}
	return c
}

func diffLines(older, newer []byte) (lines []diffLine) {
	kinds := map[byte]string{'+': "added", '-': "removed", ' ': "same", '@': "place"}
	for line := range bytes.Lines(diff.Diff("", older, "", newer)) {
		// The header, which ends at the first place, only names files.
		if len(lines) > 0 || line[0] == '@' {
			lines = append(lines, diffLine{kinds[line[0]], textfile.Printable(bytes.TrimSuffix(line, []byte("\n")))})
		}
	}
	return lines
}
