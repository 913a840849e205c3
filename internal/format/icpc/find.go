package icpc

import (
	"maps"
	"path"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/format/bundle"
)

// signs are what marks a folder as a package, the surest first.
var signs = []string{configFile, "data/secret", "data/sample", extrasFile}

func depthOf(folder string) int {
	if folder == "." {
		return 0
	}
	return 1 + strings.Count(folder, "/")
}

// foldersWith lists those that hold a file or folder of that name, the outermost first.
func foldersWith(paths []string, sign string) []string {
	folders := map[string]bool{}
	for _, name := range paths {
		if top, _, found := strings.Cut("./"+name+"/", "/"+sign+"/"); found {
			folders[path.Clean(top)] = true
		}
	}
	sorted := slices.Sorted(maps.Keys(folders))
	slices.SortStableFunc(sorted, func(a, b string) int { return depthOf(a) - depthOf(b) })
	return sorted
}

// FindTop gives the folder that Read takes: the one with the outermost problem.yaml or, if there is none, with the
// outermost tests. It refuses, with a message.Message, a tree in which there is no such folder, or several.
func FindTop(tree bundle.Tree) (string, error) {
	paths := tree.Paths()
	for _, sign := range signs {
		tops := foldersWith(paths, sign)
		if len(tops) == 0 {
			continue
		}
		depth := depthOf(tops[0])
		if tops = slices.DeleteFunc(tops, func(top string) bool { return depthOf(top) > depth }); len(tops) > 1 {
			return "", message.New("package.several", "Number", len(tops), "Names", some(tops))
		}
		return tops[0], nil
	}
	return "", message.New("package.none")
}

// FindAll lists, in order, the folders of all of a tree's packages, however deep they lie. What lies within a package
// is part of it, and hidden folders are not searched.
func FindAll(tree bundle.Tree) []string {
	paths, tops, above := tree.Paths(), map[string]bool{}, map[string]bool{}
	for _, sign := range signs {
		for _, top := range foldersWith(paths, sign) {
			parents := parentsOf(top)
			hidden := isIgnored(tree.WithinChosen(top))
			if hidden || above[top] || slices.ContainsFunc(parents, func(parent string) bool { return tops[parent] }) {
				continue
			}
			tops[top] = true
			for _, parent := range parents {
				above[parent] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(tops), comparePaths)
}

func parentsOf(folder string) (parents []string) {
	for folder != "." {
		folder = path.Dir(folder)
		parents = append(parents, folder)
	}
	return parents
}
