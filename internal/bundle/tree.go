package bundle

import (
	"archive/zip"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"judge/internal/message"
)

const (
	maxLinkBytes = 4096
	maxLinkHops  = 32
)

// Tree is the files of a folder or a zip, and its symbolic links, which only the Tree itself ever follows.
type Tree struct {
	files map[string]File
	// links has each link's target as it was written.
	links map[string]string
}

func newTree() Tree { return Tree{files: map[string]File{}, links: map[string]string{}} }

// ZipTree lists a zip, and refuses one that is damaged or beyond the limits with a message.Message.
func ZipTree(content io.ReaderAt, size int64) (Tree, error) {
	t := newTree()
	err := eachEntry(content, size, func(file File, entry *zip.File) error {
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
func FolderTree(folder fs.FS) (Tree, error) {
	t, room := newTree(), int64(MaxUnpackedBytes)
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return message.New("command.cannot-read", "Path", name, "Cause", err)
		case IsClutter(name) && entry.IsDir():
			return fs.SkipDir
		case len(t.files)+len(t.links) >= MaxEntries:
			return message.New("folder.too-many", "Limit", MaxEntries)
		case entry.Type()&fs.ModeSymlink != 0:
			t.links[CleanName(name)], err = fs.ReadLink(folder, name)
			return err
		case IsClutter(name) || !entry.Type().IsRegular():
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if room -= info.Size(); room < 0 {
			return message.New("folder.too-large", "LimitGiB", MaxUnpackedBytes>>30)
		}
		t.files[CleanName(name)] = File{Path: CleanName(name), Size: info.Size(), Open: func() (io.ReadCloser, error) { return folder.Open(name) }}
		return nil
	})
	return t, err
}

// Paths lists the files and links, in order.
func (t Tree) Paths() []string {
	return slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Keys(t.files)), slices.Collect(maps.Keys(t.links)))))
}

// Resolve gives the files under a folder, "." for the top, by their paths within it. A link within the folder
// stands for its target, whose File it shares. Links that leave the folder or lead nowhere are listed as broken.
func (t Tree) Resolve(folder string) (files map[string]File, broken []string, err error) {
	r := resolver{Tree: t, top: folder, paths: t.Paths(), found: map[string]File{}}
	err = r.add("", folder, 0)
	return r.found, r.broken, err
}

type resolver struct {
	Tree
	top     string
	paths   []string
	found   map[string]File
	broken  []string
	visited int
}

// add makes the file or folder at actual appear at name.
func (r *resolver) add(name, actual string, hops int) error {
	if r.visited++; r.visited > 2*MaxEntries {
		return message.New("folder.too-many", "Limit", MaxEntries)
	}
	if _, isLink := r.links[actual]; isLink {
		target, inside := r.follow(actual)
		if !inside || hops > MaxDepth || target == r.top || strings.HasPrefix(actual, target+"/") {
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
		target, isLink := r.links[next]
		switch rest = rest[1:]; {
		case part == ".." && actual == r.top, isLink && (path.IsAbs(target) || hops == maxLinkHops):
			return "", false
		case isLink:
			rest, hops = append(strings.Split(CleanName(target), "/"), rest...), hops+1
		default:
			actual = next
		}
	}
	return actual, true
}
