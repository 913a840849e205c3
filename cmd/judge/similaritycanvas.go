package main

import (
	"path/filepath"
	"regexp"
)

// canvasName is how Canvas names the files in a download: the student's name, perhaps LATE, the student's id, the file's id,
// and the file's own name, to which it adds a number if the student has used that name before.
var canvasName = regexp.MustCompile(`^(.+?)_(?i:late_)?(\d{3,})_(\d{3,})_(.+?)(?:-\d+)?(\.[^.]*)?$`)

// byCanvasStudent regroups a folder's entries, if most have Canvas's names, and leaves the others as they are.
// A student's files are one attempt, but one whose name they have used before is part of a later one.
func byCanvasStudent(entries []classEntry) (regrouped []classEntry, ok bool) {
	names, fileIDs, uses := map[string]bool{}, map[string]bool{}, map[[2]string]int{}
	for _, entry := range entries {
		parts := canvasName.FindStringSubmatch(entry.author + filepath.Ext(entry.path))
		if parts == nil || fileIDs[parts[3]] {
			regrouped = append(regrouped, entry)
			continue
		}
		names[parts[1]], fileIDs[parts[3]] = true, true
		student := parts[1] + "_" + parts[2]
		file := [2]string{student, parts[4] + parts[5]}
		regrouped = append(regrouped, classEntry{path: entry.path, author: student, attempt: uses[file]})
		uses[file]++
	}
	// Names that all start alike, such as hw_2026_001_ann.py, are not students'.
	if len(names) < 2 || 2*len(fileIDs) <= len(entries) {
		return entries, false
	}
	return regrouped, true
}
