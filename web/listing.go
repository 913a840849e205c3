package web

import (
	"context"
	"html/template"
	"path"
	"slices"
	"strings"
	"time"

	"judge/internal/value/program"
)

// allColouringTime bounds the colouring of one page's files together. Those that come later are only numbered.
const allColouringTime = time.Second

// fileListing is one file as a page shows it.
type fileListing struct {
	Path string
	Size int64
	// Code is empty for a file that is binary or blank.
	Code   template.HTML
	Binary bool
}

// fileAt gives one of a source's files as a source of its own, in the language that it is to be coloured as.
func fileAt(source program.Source, index int) program.Source {
	file := source.Files[index]
	if len(source.Files) > 1 {
		source.Encoding = program.EncodingOf(file.Content, source.Encoding)
	}
	extension := strings.ToLower(path.Ext(file.Path))
	inCFamily := slices.Contains([]string{".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx", ".inl", ".tpp"}, extension)
	switch {
	case index == 0, extension == strings.ToLower(path.Ext(source.Main().Path)):
	case inCFamily:
		source.Language = "cpp"
	default:
		source.Language = "text"
	}
	source.Files = []program.File{file}
	return source
}

// numberedLines has, for each of a source's files, how many numbered lines its listing has. The files share
// maxListedLines, and one that does not fit has none.
func numberedLines(source program.Source) []int {
	counts, room := make([]int, len(source.Files)), maxListedLines
	for i := range source.Files {
		file := fileAt(source, i)
		if lines := strings.Count(shownText(file), "\n"); lines <= room && strings.TrimSpace(readable(file)) != "" {
			counts[i], room = lines, room-lines
		}
	}
	return counts
}

// listFiles gives every file of a source.
func listFiles(ctx context.Context, source program.Source) (listings []fileListing, err error) {
	deadline := time.Now().Add(allColouringTime)
	for i, lines := range numberedLines(source) {
		file := fileAt(source, i)
		if time.Now().After(deadline) {
			file.Language = "text"
		}
		_, notText := file.Text()
		listing := fileListing{Path: file.Main().Path, Size: int64(file.Size()), Binary: notText != nil}
		if lines > 0 {
			if listing.Code, err = highlight(ctx, file); err != nil {
				return nil, err
			}
		} else if strings.TrimSpace(readable(file)) != "" {
			listing.Code = plainListing(shownText(file))
		}
		listings = append(listings, listing)
	}
	return listings, nil
}
