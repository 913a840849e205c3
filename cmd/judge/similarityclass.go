package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/format/bundle"
	"judge/internal/judging/winnow"
	"judge/internal/value/program"
)

// class is the works that `judge similarity` has read.
type class struct {
	languages program.Languages
	// fallback is the language of a lone file that no language claims.
	fallback string
	encoding textfile.Encoding
	status   statusLine
	// notedEncoding is set once the user has been told of an encoding that was assumed.
	notedEncoding bool

	starter []winnow.Code
	works   []winnow.Work
	// names has the name to print for each work.
	names []string
	// aside are the paths that flags named. They are nobody's work, even if they lie in the class's folder.
	aside []fs.FileInfo
}

func (c *class) note(notices ...message.Message) {
	c.status.clear()
	for _, text := range message.English.Texts(notices) {
		printNotices([]string{shownName(text)})
	}
}

func (c *class) setAside(path string) {
	if info, err := os.Stat(path); err == nil {
		c.aside = append(c.aside, info)
	}
}

func (c *class) addStarter(path string) error {
	texts, err := c.read(path)
	if err != nil {
		return err
	}
	if len(texts) == 0 {
		return message.New("class-folder.no-starter", "Path", path)
	}
	c.setAside(path)
	c.starter = append(c.starter, tokenise(texts))
	return nil
}

// A classEntry is a file or folder in the class's folder.
type classEntry struct {
	path, author string
	// attempt is equal for the entries of an author that are one work.
	attempt int
}

func (c *class) entriesOf(dir string) (entries []classEntry, err error) {
	listed, err := os.ReadDir(dir)
	if info, statErr := os.Stat(dir); statErr == nil && !info.IsDir() && strings.EqualFold(filepath.Ext(dir), ".zip") {
		return nil, message.New("class-folder.zip", "Path", dir)
	} else if err != nil {
		return nil, fileRefusal("class-folder.not-a-folder", dir, err)
	}
	for i, entry := range listed {
		path := filepath.Join(dir, entry.Name())
		if author := c.authorOf(path); author != "" {
			entries = append(entries, classEntry{path, author, i})
		}
	}
	if len(entries) == 1 {
		if inner, _ := os.ReadDir(entries[0].path); len(inner) > 1 { // A file has none.
			c.note(message.New("class-folder.wrapper", "Path", dir, "Inner", entries[0].path))
		}
	}
	entries, canvas := byCanvasStudent(entries)
	if canvas {
		c.note(message.New("class-folder.canvas", "Path", dir))
	}
	return entries, nil
}

// addFolder adds the work of each author in a folder. One that cannot be read is skipped with a note.
func (c *class) addFolder(ctx context.Context, dir string, earlier bool) error {
	entries, err := c.entriesOf(dir)
	if err != nil {
		return err
	}
	var authors []string
	own := map[string][]classEntry{}
	for _, entry := range entries {
		if own[entry.author] = append(own[entry.author], entry); len(own[entry.author]) == 1 {
			authors = append(authors, entry.author)
		}
	}
	for i, author := range authors {
		if err := ctx.Err(); err != nil {
			return err
		}
		c.status.show(fmt.Sprintf("Reading %d of %d…", i+1, len(authors)))
		name := author
		if earlier {
			name = path.Join(filepath.ToSlash(dir), author)
		}
		for _, code := range c.worksAt(own[author]) {
			c.works, c.names = append(c.works, winnow.Work{Author: author, Code: code, Reference: earlier}), append(c.names, name)
		}
	}
	return nil
}

// authorOf is a folder's name, or a file's without its extension. It is empty for what is nobody's work.
func (c *class) authorOf(entry string) string {
	name, _ := bundle.DecodeName(filepath.Base(entry), c.encoding)
	if strings.HasPrefix(name, ".") || bundle.IsClutter(name) || name == "__pycache__" {
		return ""
	}
	switch info, err := os.Stat(entry); {
	case err != nil:
		c.skip(entry, fileRefusal("command.cannot-read", entry, err))
	case slices.ContainsFunc(c.aside, func(other fs.FileInfo) bool { return os.SameFile(info, other) }):
	case info.IsDir():
		return name
	case info.Mode().IsRegular():
		return strings.TrimSuffix(name, path.Ext(name))
	default:
		c.skip(entry, message.New("class-folder.not-a-file"))
	}
	return ""
}

func (c *class) skip(path string, cause error) {
	c.note(message.New("class-folder.skipped", "Path", path, "Cause", cause))
}

// worksAt reads one author's entries. Whatever their attempts say, ann.h belongs with ann.c.
func (c *class) worksAt(entries []classEntry) (codes []winnow.Code) {
	var attempts [][]bundle.SourceText
	var firsts []classEntry
	for _, entry := range entries {
		at := slices.IndexFunc(firsts, func(first classEntry) bool { return first.attempt == entry.attempt })
		switch texts, err := c.read(entry.path); {
		case err != nil:
			c.skip(entry.path, err)
		case len(texts) == 0:
			c.skip(entry.path, message.New("class-folder.no-source"))
		case at >= 0:
			attempts[at] = append(attempts[at], texts...)
		case len(texts) == 1 && texts[0].Header && len(attempts) > 0:
			attempts[len(attempts)-1] = append(attempts[len(attempts)-1], texts...)
		default:
			attempts, firsts = append(attempts, texts), append(firsts, entry)
		}
	}
	for i, texts := range attempts {
		code := tokenise(texts)
		if code.IsBlank() {
			c.skip(firsts[i].path, message.New("class-folder.no-code"))
			continue
		}
		if codes = append(codes, code); code.Len() == 0 {
			c.note(message.New("class-folder.only-text", "Path", firsts[i].path))
		}
	}
	return codes
}

func (c *class) read(path string) ([]bundle.SourceText, error) {
	project := &bundle.Project{Encoding: c.encoding}
	// A folder's own name is left out of its paths, since an author may be called "build" or "venv".
	name := filepath.Base(path)
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		name = ""
	}
	if err := addToProject(project, path, name); err != nil {
		return nil, err
	}
	texts, notices := project.SourceTexts(c.languages, c.fallback, winnow.MaxBytes)
	if len(texts) == 0 && len(notices) > 0 {
		return nil, notices[0]
	}
	for _, notice := range notices {
		c.note(message.New("class-folder.within", "Path", path, "Cause", notice))
	}
	if at := slices.IndexFunc(texts, func(t bundle.SourceText) bool { return t.Assumed }); at >= 0 && !c.notedEncoding {
		c.notedEncoding = true
		c.note(message.New("class-folder.encoding", "Path", path, "Encoding", string(texts[at].Encoding)))
	}
	return project.WithIncluded(texts, func(t bundle.SourceText) []string { return winnow.Includes(fileOf(t)) }, winnow.MaxBytes), nil
}

func fileOf(text bundle.SourceText) winnow.File {
	return winnow.File{Path: text.Path, Text: string(text.Content), Language: text.Language}
}

func tokenise(texts []bundle.SourceText) winnow.Code {
	files := make([]winnow.File, len(texts))
	for i, text := range texts {
		files[i] = fileOf(text)
	}
	return winnow.Tokenise(files[0].Language, files)
}
