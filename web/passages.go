package web

import (
	"context"
	"html/template"
	"slices"
	"strings"

	"judge/internal/judging/winnow"
	"judge/internal/value/program"
)

// maxExcerptBytes bounds the markup of a page's passages. A line can be in many, and a program can be one long line.
const maxExcerptBytes = 2 << 20

// matchedFile is a file of one of a pair's programs.
type matchedFile struct {
	fileListing
	// Lines is empty if the listing has no numbered lines.
	Lines []matchedLine
}

type matchedLine struct {
	// Code is the line's number and text.
	Code    template.HTML
	Matched bool
	// Given means that it matches starter code.
	Given bool
	// Starts has the numbers of the passages that start on it.
	Starts []int
}

// matchView is a passage, with its lines in each program.
type matchView struct {
	// Number counts from 1.
	Number int
	Sides  [2]matchSide
}

type matchSide struct {
	winnow.Lines
	Author similarAuthor
	// Key is that of the pairSide. Listed means that the whole program has a mark at which the passage starts.
	Key    string
	Listed bool
	// Excerpt is empty if the page has no room for it.
	Excerpt []matchedLine
}

func matchedFiles(ctx context.Context, source program.Source) (files []matchedFile, err error) {
	listings, err := listFiles(ctx, source)
	for _, listing := range listings {
		file := matchedFile{fileListing: listing}
		// The source's own text is escaped, so only the formatter can have written these tags.
		for _, line := range strings.Split(strings.TrimSuffix(string(listing.Code), "</code></pre>"), `<span class="line">`)[1:] {
			file.Lines = append(file.Lines, matchedLine{Code: template.HTML(strings.TrimSuffix(line, "</span>"))})
		}
		files = append(files, file)
	}
	return files, err
}

// markPassages marks the lines of both programs, and gives each passage its excerpts.
func markPassages(passages []winnow.Passage, sides *[2]pairSide) (matches []matchView) {
	room := maxExcerptBytes
	for i, passage := range passages {
		match := matchView{Number: i + 1}
		for side, place := range [2]winnow.Lines{passage.A, passage.B} {
			lines := sides[side].linesAt(place)
			match.Sides[side] = matchSide{Lines: place, Author: sides[side].Author, Key: sides[side].Key, Listed: len(lines) > 0}
			for at := range lines {
				lines[at].Matched, room = true, room-len(lines[at].Code)
			}
			if len(lines) > 0 {
				lines[0].Starts = append(lines[0].Starts, match.Number)
			}
			if room >= 0 {
				match.Sides[side].Excerpt = lines
			}
		}
		matches = append(matches, match)
	}
	return matches
}

func (s pairSide) markGiven() {
	for _, place := range s.Given {
		lines := s.linesAt(place)
		for at := range lines {
			lines[at].Given = true
		}
	}
}

// linesAt gives a part of a file's own Lines, as far as it has them.
func (s pairSide) linesAt(place winnow.Lines) []matchedLine {
	at := slices.IndexFunc(s.Files, func(f matchedFile) bool { return f.Path == place.Path })
	if at < 0 {
		return nil
	}
	lines := s.Files[at].Lines
	return lines[min(place.First-1, len(lines)):min(place.Last, len(lines))]
}
