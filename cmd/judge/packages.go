package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/format/bundle"
	"judge/internal/judging/catalog"
	"judge/internal/judging/expansion"
	"judge/internal/judging/importer"
	"judge/internal/judging/runner"
	"judge/internal/value/problem"
)

// packageFiles is a folder or a zip, open for reading.
type packageFiles struct {
	bundle.Tree
	io.Closer
	name string
}

// packageFlags are for every command that reads a package.
type packageFlags struct {
	Package     string `placeholder:"FOLDER" help:"The package to take, from a folder or zip that holds several."`
	LinksWithin string `placeholder:"FOLDER" help:"Follow the package's links anywhere within this folder, which holds it. In a zip, . is the whole zip."`
	encodingFlag
}

func (f packageFlags) openPackage(path string) (files packageFiles, err error) {
	file, err := os.Open(path)
	if err != nil {
		return files, fileRefusal("command.unknown-problem", path, err)
	}
	absolute, _ := filepath.Abs(path)
	files.name, files.Closer = filepath.Base(absolute), file
	info, err := file.Stat()
	switch {
	case err != nil:
	case info.IsDir():
		file.Close()
		return f.openFolder(filepath.Join(path, f.Package))
	case bundle.IsZip(file):
		files.name = strings.TrimSuffix(files.name, filepath.Ext(files.name))
		if files.Tree, err = bundle.ZipTree(file, info.Size(), f.encoding()); err == nil {
			files.Tree, err = files.Choose(bundle.Choice{Package: f.Package, LinksWithin: f.LinksWithin})
		}
	default:
		err = message.New("import.not-zip")
	}
	if err != nil {
		files.Close()
	}
	return files, err
}

// openFolder opens the folder that links may stay within as a root, so that nothing outside it can be read.
func (f packageFlags) openFolder(path string) (files packageFiles, err error) {
	folder, err := realPath(path)
	if err != nil {
		return files, err
	}
	top, err := realPath(cmp.Or(f.LinksWithin, path))
	if err != nil {
		return files, err
	}
	within, err := filepath.Rel(top, folder)
	if err != nil || !filepath.IsLocal(within) {
		return files, message.New("folder.not-within", "Path", path, "Folder", f.LinksWithin)
	}
	root, err := os.OpenRoot(top)
	if err != nil {
		return files, fileRefusal("command.cannot-read", top, err)
	}
	absolute, _ := filepath.Abs(path)
	if files.name, files.Closer = filepath.Base(absolute), root; f.LinksWithin == "" {
		files.Tree, err = bundle.FolderTree(root.FS(), f.encoding())
	} else {
		files.Tree, err = bundle.SubfolderTree(root.FS(), filepath.ToSlash(within), f.encoding())
	}
	if err != nil {
		root.Close()
	}
	return files, err
}

// realPath is absolute, and has no link in it.
func realPath(path string) (string, error) {
	resolved, err := filepath.Abs(path)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err != nil {
		return "", fileRefusal("command.cannot-read", path, err)
	}
	return resolved, nil
}

func (s statusLine) showStep(step importer.Step) {
	if step.Total > 0 {
		s.show(fmt.Sprintf("%s (%d of %d)", step.Doing, step.Done+1, step.Total))
	} else {
		s.show(step.Doing.Error())
	}
}

func printWarnings(warnings []message.Message) {
	for _, warning := range warnings {
		fmt.Fprintln(os.Stderr, "Warning:", warning)
	}
}

// readProblem returns an importer that has read a package or the built-in problem. Its files last as long as the runner.
func (f packageFlags) readProblem(ctx context.Context, r *runner.Runner, name string, status statusLine) (*importer.Importer, error) {
	dir, err := os.MkdirTemp(r.Sandbox.WorkDir(), "package-")
	if err != nil {
		return nil, err
	}
	imp := &importer.Importer{Grader: r.Grader, Languages: r.Languages.Languages(), Files: blob.Temporary(dir), Progress: status.showStep}
	if name == expansion.ID {
		imp.Manifest, err = catalog.BuiltIn(ctx, commandSeed, imp.Files.Put)
		return imp, err
	}
	files, err := f.openPackage(name)
	if err != nil {
		return nil, err
	}
	defer files.Close()
	return imp, imp.Read(ctx, files.Tree)
}

// openProblem gives the built-in problem, or a package's.
func (f packageFlags) openProblem(ctx context.Context, r *runner.Runner, name string) (problem.Problem, error) {
	if name == expansion.ID {
		return builtInProblem(), nil
	}
	status := newStatusLine()
	defer status.clear()
	imp, err := f.readProblem(ctx, r, name, status)
	if err == nil {
		err = calibrateOnce(ctx, imp)
	}
	if err != nil {
		return nil, err
	}
	status.clear()
	printWarnings(imp.Warnings)
	return catalog.Open(imp.Manifest, imp.Tools())
}
