package program

import (
	"path"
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

// isPlainPath is like fs.ValidPath, but it allows names that are not UTF-8, which a problem package may have.
func isPlainPath(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || part == "." || part == ".." || len(part) > MaxFileNameBytes {
			return false
		}
	}
	return len(name) <= maxPathBytes && !strings.ContainsRune(name, 0)
}

func pathRefusal(id, name string) message.Message {
	return message.New(id, "Path", strings.ToValidUTF8(name[:min(len(name), MaxFileNameBytes)], "\uFFFD"))
}
