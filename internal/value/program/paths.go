package program

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"judge/internal/base/message"
)

const (
	// MaxFiles is the most files that a program may have.
	MaxFiles = 500
	// maxPathBytes is well below the kernel's limit, which must also hold the folder that the files are written to.
	maxPathBytes = 1024
)

// CheckPaths refuses, with a message.Message, files that cannot all be written inside one folder. Paths use forward
// slashes on every system.
func CheckPaths(files []File) error {
	if len(files) > MaxFiles {
		return message.New("source.too-many-files", "Limit", MaxFiles)
	}
	taken := map[string]bool{}
	for _, file := range files {
		if !isPlainPath(file.Path) {
			return pathRefusal("source.bad-path", file.Path)
		}
		if taken[file.Path] {
			return pathRefusal("source.path-taken", file.Path)
		}
		taken[file.Path] = true
	}
	for _, file := range files {
		for folder := path.Dir(file.Path); folder != "."; folder = path.Dir(folder) {
			if taken[folder] {
				return pathRefusal("source.path-taken", folder)
			}
		}
	}
	return nil
}

// isPlainPath allows a name that is not UTF-8, which a problem package may have.
func isPlainPath(name string) bool {
	tooLong := func(part string) bool { return len(part) > MaxFileNameBytes }
	return name != "." && fs.ValidPath(strings.ToValidUTF8(name, "?")) && !strings.ContainsRune(name, 0) &&
		len(name) <= maxPathBytes && !slices.ContainsFunc(strings.Split(name, "/"), tooLong)
}

func pathRefusal(id, name string) message.Message {
	return message.New(id, "Path", strings.ToValidUTF8(name[:min(len(name), MaxFileNameBytes)], "\uFFFD"))
}
