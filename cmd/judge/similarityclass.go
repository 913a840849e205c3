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
	printNotices(message.English.Texts(notices))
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

// addFolder adds the work of each author in a folder. One that cannot be read is skipped with a note.
func (c *class) addFolder(ctx context.Context, dir string, earlier bool) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return fileRefusal("class-folder.not-a-folder", dir, err)
	}
	var authors []string
	paths := map[string][]string{}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if author := c.authorOf(path); author != "" {
			if paths[author] = append(paths[author], path); len(paths[author]) == 1 {
				authors = append(authors, author)
			}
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
		for _, code := range c.worksAt(paths[author]) {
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

// worksAt reads one author's entries. Each is an attempt of its own, but ann.h belongs with ann.c.
func (c *class) worksAt(paths []string) (codes []winnow.Code) {
	var attempts [][]bundle.SourceText
	var sources []string
	for _, path := range paths {
		switch texts, err := c.read(path); {
		case err != nil:
			c.skip(path, err)
		case len(texts) == 0:
			c.skip(path, message.New("class-folder.no-source"))
		case len(texts) == 1 && texts[0].Header && len(attempts) > 0:
			attempts[len(attempts)-1] = append(attempts[len(attempts)-1], texts...)
		default:
			attempts, sources = append(attempts, texts), append(sources, path)
		}
	}
	for i, texts := range attempts {
		if code := tokenise(texts); code.Len() > 0 {
			codes = append(codes, code)
		} else {
			c.skip(sources[i], message.New("class-folder.no-code"))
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
	return texts, nil
}

func tokenise(texts []bundle.SourceText) winnow.Code {
	files := make([]winnow.File, len(texts))
	for i, text := range texts {
		files[i] = winnow.File{Path: text.Path, Text: string(text.Content), Language: text.Language}
	}
	return winnow.Tokenise(files[0].Language, files)
}
