// Package naming gives tests, programs and files names that do not collide.
package naming

import (
	"strconv"
	"strings"
)

// Set hands out names that differ even where case is ignored, as some file systems ignore it. It has each name in
// use, in lower case, with the highest number that has been tried after it.
type Set map[string]int

// Has reports whether a name is in use.
func (s Set) Has(name string) bool { return s[strings.ToLower(name)] > 0 }

// Add marks a name as in use.
func (s Set) Add(name string) { s[strings.ToLower(name)] = 1 }

// Take gives start+end or, if that is in use, puts a number between them.
func (s Set) Take(start, end string) string {
	name, wanted := start+end, strings.ToLower(start+end)
	for s.Has(name) {
		s[wanted]++
		name = start + "-" + strconv.Itoa(s[wanted]) + end
	}
	s.Add(name)
	return name
}
