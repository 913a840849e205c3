package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/format/bundle"
)

// readProject gathers the files, folders and zips that a command was given. They keep their paths within the innermost
// folder that holds them all. The path "-" is the standard input.
func readProject(paths []string, encoding textfile.Encoding) (*bundle.Project, error) {
	project := &bundle.Project{Encoding: encoding}
	names, err := namesWithinCommonFolder(paths)
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for i, path := range paths {
		if seen[names[i]] {
			continue
		}
		seen[names[i]] = true
		if err := addToProject(project, path, names[i]); err != nil {
			return nil, err
		}
	}
	return project, nil
}

func addToProject(project *bundle.Project, path, name string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		// A hidden folder would be taken for a tool's.
		return project.AddFolder(strings.TrimLeft(name, "."), os.DirFS(path))
	}
	content, err := readInput(path, bundle.MaxProjectBytes)
	if err != nil {
		return err
	}
	upload := bundle.Upload{Name: name, Size: int64(len(content)), Content: bytes.NewReader(content)}
	if upload.Size > bundle.MaxProjectBytes && bundle.IsZip(upload.Content) {
		return message.New("project.too-large", "LimitMiB", bundle.MaxProjectBytes>>20)
	}
	return project.Add(upload)
}

// namesWithinCommonFolder leaves a lone folder its own name, since it may be a package that the code imports.
func namesWithinCommonFolder(paths []string) (names []string, err error) {
	var common string
	for i, path := range paths {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, fileRefusal("command.cannot-read", path, err)
		}
		if names = append(names, absolute); i == 0 {
			common = filepath.Dir(absolute)
		}
		for common != filepath.Dir(common) && !strings.HasPrefix(absolute, common+string(filepath.Separator)) {
			common = filepath.Dir(common)
		}
	}
	for i := range names {
		if name, err := filepath.Rel(common, names[i]); err == nil {
			names[i] = filepath.ToSlash(name)
		}
	}
	return names, nil
}

// printNotices uses the standard error, which is free even when the report is JSON.
func printNotices(texts []string) {
	for _, text := range texts {
		fmt.Fprintln(os.Stderr, "Note:", textfile.Printable([]byte(text)))
	}
}
