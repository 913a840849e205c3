package bundle

import (
	"archive/zip"
	"cmp"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
)

const (
	maxLinkBytes = 4096
	maxLinkHops  = 32
	// maxSteps bounds the work of following all of a tree's links, in bytes of the paths that are looked up.
	maxSteps = 64 << 20
)

// Tree is the files of a folder or a zip, and its symbolic links, which only the Tree itself ever follows.
type Tree struct {
	// Encoding is for the names and the texts that are not Unicode.
	Encoding textfile.Encoding

	files map[string]File
	// links has each link's target as it was written.
	links map[string]string
	// chosen, unless empty, is the only folder that Paths lists.
	chosen string
	// linksWithin, unless empty, is the folder that links may stay within, in place of the one that is resolved.
	linksWithin string
}

// Choice picks one package out of a contest's. Each part is a folder of the tree, and may be empty.
type Choice struct {
	// Package may leave out the folders above it, as long as only one folder fits.
	Package string
	// LinksWithin holds the package and whatever its links may lead to. It is "." for the whole tree.
	LinksWithin string
}

func newTree(encoding textfile.Encoding) Tree {
	return Tree{Encoding: encoding, files: map[string]File{}, links: map[string]string{}}
}

func (t Tree) decodeName(raw string) string {
	name, _ := DecodeName(raw, t.Encoding)
	return name
}

// TreeOf holds the files under their paths.
func TreeOf(files []File) Tree {
	t := newTree("")
	for _, file := range files {
		t.files[file.Path] = file
	}
	return t
}

// ZipTree lists a zip, and refuses one that is damaged or beyond the limits with a message.Message.
func ZipTree(content io.ReaderAt, size int64, encoding textfile.Encoding) (Tree, error) {
	t := newTree(encoding)
	err := ordinaryLimits.eachEntry(content, size, encoding, func(file File, entry *zip.File) error {
		switch {
		case IsClutter(file.Path):
		case entry.Mode().IsRegular():
			t.files[file.Path] = file
		case entry.Mode()&fs.ModeSymlink != 0:
			target, err := file.Read(maxLinkBytes)
			t.links[file.Path] = string(target)
			return err
		}
		return nil
	})
	return t, err
}

// FolderTree is ZipTree for a folder, which should come from an os.Root so that no change meanwhile leads out of it.
func FolderTree(folder fs.FS, encoding textfile.Encoding) (Tree, error) {
	w := newFolderWalk(folder, encoding)
	return w.Tree, w.add(".")
}

// SubfolderTree is the tree of one package in a larger folder, which its links may stay within. It lists only
// the package and what those links lead to, so the rest of the folder may be of any size.
func SubfolderTree(folder fs.FS, subfolder string, encoding textfile.Encoding) (Tree, error) {
	w := newFolderWalk(folder, encoding)
	w.chosen, w.linksWithin = w.decodeName(subfolder), "."
	r := resolver{Tree: w.Tree, top: ".", readLink: w.readLink}
	err := w.add(subfolder)
	for i := 0; i < len(w.metLinks) && err == nil; i++ {
		target, inside := r.follow(w.metLinks[i])
		if _, missing := fs.Lstat(folder, target); inside && missing == nil && !r.leadsBack(w.metLinks[i], target) {
			err = w.add(target)
		}
	}
	return w.Tree, cmp.Or(err, r.overworked())
}

// folderWalk fills a Tree from a folder, within the limits of a zip.
type folderWalk struct {
	Tree
	folder   fs.FS
	seen     map[string]bool
	metLinks []string
	bytes    int64
}

func newFolderWalk(folder fs.FS, encoding textfile.Encoding) *folderWalk {
	return &folderWalk{Tree: newTree(encoding), folder: folder, seen: map[string]bool{}}
}

// readLink also finds a link that lies outside what has been walked, and adds it to the tree.
func (w *folderWalk) readLink(name string) (string, bool) {
	if target, err := fs.ReadLink(w.folder, name); err == nil {
		w.links[name] = target
	}
	target, isLink := w.links[name]
	return target, isLink
}

// add lists a file, or all that is beneath a folder.
func (w *folderWalk) add(start string) error {
	return fs.WalkDir(w.folder, start, func(name string, entry fs.DirEntry, err error) error {
		switch skipped := IsClutter(name) || w.seen[name]; {
		case err != nil:
			return message.New("command.cannot-read", "Path", name, "Cause", err)
		case skipped && entry.IsDir():
			return fs.SkipDir
		case skipped:
			return nil
		case strings.Count(name, "/") > MaxDepth:
			return message.New("folder.too-deep", "Limit", MaxDepth)
		case len(w.files)+len(w.links) >= MaxEntries, len(w.seen) >= 2*MaxEntries:
			return message.New("folder.too-many", "Limit", MaxEntries)
		}
		w.seen[name] = true
		return w.addEntry(name, entry)
	})
}

func (w *folderWalk) addEntry(name string, entry fs.DirEntry) (err error) {
	clean, assumed := DecodeName(name, w.Encoding)
	if entry.Type()&fs.ModeSymlink != 0 {
		w.metLinks = append(w.metLinks, clean)
		w.links[clean], err = fs.ReadLink(w.folder, name)
		return err
	}
	info, err := entry.Info()
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	if w.bytes += info.Size(); w.bytes > MaxUnpackedBytes {
		return message.New("folder.too-large", "LimitGiB", MaxUnpackedBytes>>30)
	}
	w.files[clean] = File{Path: clean, PathEncoding: assumed, FullPath: clean, Size: info.Size(), Open: func() (io.ReadCloser, error) { return w.folder.Open(name) }}
	return nil
}

// Choose narrows the tree. It refuses, with a message.Message, a name that fits no folder, or several.
func (t Tree) Choose(choice Choice) (_ Tree, err error) {
	if choice.Package != "" {
		t.chosen, err = t.findFolder(choice.Package)
	}
	if choice.LinksWithin != "" && err == nil {
		t.linksWithin, err = t.findFolder(choice.LinksWithin)
	}
	return t, err
}

// Only narrows the tree to a folder that is given by its whole path.
func (t Tree) Only(folder string) Tree {
	t.chosen = folder
	return t
}

// WithinChosen gives the path of a folder from the one that the tree was narrowed to. It is empty for that one itself.
func (t Tree) WithinChosen(folder string) string {
	if folder == cmp.Or(t.chosen, ".") {
		return ""
	}
	return strings.TrimPrefix(folder, t.chosen+"/")
}

// findFolder gives the outermost folder whose path ends in the name.
func (t Tree) findFolder(name string) (string, error) {
	if name = t.decodeName(name); name == "." {
		return name, nil
	}
	var found []string
	for _, file := range t.allPaths() {
		if above, _, fits := strings.Cut("/"+file, "/"+name+"/"); fits {
			found = append(found, (above + "/" + name)[1:])
		}
	}
	depth := func(folder string) int { return strings.Count(folder, "/") }
	found = slices.Compact(found)
	slices.SortStableFunc(found, func(a, b string) int { return depth(a) - depth(b) })
	switch {
	case len(found) == 0:
		return "", message.New("folder.not-found", "Name", name)
	case len(found) > 1 && depth(found[0]) == depth(found[1]):
		return "", message.New("folder.ambiguous", "Name", name, "First", found[0], "Second", found[1])
	default:
		return found[0], nil
	}
}

func holds(folder, name string) bool { return folder == "." || strings.HasPrefix(name+"/", folder+"/") }

// Paths lists the files and links, in order.
func (t Tree) Paths() []string {
	return slices.DeleteFunc(t.allPaths(), func(name string) bool { return !holds(cmp.Or(t.chosen, "."), name) })
}

func (t Tree) allPaths() []string {
	return slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Keys(t.files)), slices.Collect(maps.Keys(t.links)))))
}

// Resolve gives the files under a folder, "." for the top, by their paths within it. A link stands for its
// target, whose File it shares. Links that lead nowhere are listed as broken, and so are those that leave the
// folder, or the wider one that was chosen for them.
func (t Tree) Resolve(folder string) (files map[string]File, broken []string, err error) {
	r := resolver{Tree: t, top: cmp.Or(t.linksWithin, folder), paths: t.allPaths(), found: map[string]File{}}
	if !holds(r.top, folder) {
		return nil, nil, message.New("folder.not-within", "Path", folder, "Folder", r.top)
	}
	r.readLink = func(name string) (string, bool) {
		target, isLink := t.links[name]
		return target, isLink
	}
	err = r.add("", folder, 0)
	return r.found, r.broken, cmp.Or(err, r.overworked())
}

type resolver struct {
	Tree
	// top is the folder that no link may leave.
	top      string
	readLink func(name string) (target string, isLink bool)
	paths    []string
	found    map[string]File
	broken   []string
	visited  int
	steps    int
}

func (r *resolver) overworked() error {
	if r.steps > maxSteps {
		return message.New("folder.tangled-links")
	}
	return nil
}

// leadsBack is true of a link to a folder that holds it, which would make the tree endless.
func (r *resolver) leadsBack(link, target string) bool { return target == r.top || holds(target, link) }

// add makes the file or folder at actual appear at name.
func (r *resolver) add(name, actual string, hops int) error {
	if r.visited++; r.visited > 2*MaxEntries {
		return message.New("folder.too-many", "Limit", MaxEntries)
	}
	if _, isLink := r.links[actual]; isLink {
		target, inside := r.follow(actual)
		if !inside || hops > MaxDepth || r.leadsBack(actual, target) {
			r.broken = append(r.broken, name)
			return nil
		}
		actual, hops = target, hops+1
	}
	if file, ok := r.files[actual]; ok {
		r.found[name] = file
		return nil
	}
	prefix := strings.TrimPrefix(actual+"/", "./")
	first, _ := slices.BinarySearch(r.paths, prefix)
	at := first
	for ; at < len(r.paths) && strings.HasPrefix(r.paths[at], prefix); at++ {
		if r.paths[at] == actual {
			continue
		}
		if err := r.add(path.Join(name, r.paths[at][len(prefix):]), r.paths[at], hops); err != nil {
			return err
		}
	}
	if at == first && name != "" {
		r.broken = append(r.broken, name)
	}
	return nil
}

// follow walks a path one part at a time, as the kernel would, and never above the top.
func (r *resolver) follow(link string) (actual string, inside bool) {
	actual, rest := path.Dir(link), []string{path.Base(link)}
	for hops := 0; len(rest) > 0; {
		part := rest[0]
		next := path.Join(actual, part)
		const stepCost = 64
		if r.steps += stepCost + len(next); r.steps > maxSteps {
			return "", false
		}
		target, isLink := r.readLink(next)
		switch rest = rest[1:]; {
		case part == ".." && actual == r.top, isLink && (path.IsAbs(target) || hops == maxLinkHops):
			return "", false
		case isLink:
			r.steps += stepCost*len(rest) + len(target)
			rest, hops = append(strings.Split(r.decodeName(target), "/"), rest...), hops+1
		default:
			actual = next
		}
	}
	return actual, true
}
