// Package naming gives tests, programs and files names that do not collide.
package naming

import (
	"strconv"
	"strings"
)

// Set hands out names that differ even where case is ignored, as some file systems ignore it. Its keys are the names in
// use, in lower case. Each value is the highest number that has been tried after that name.
type Set map[string]int

// Has reports whether a name is in use.
func (s Set) Has(name string) bool { return s[strings.ToLower(name)] > 0 }

// Add marks a name as in use.
func (s Set) Add(name string) { s[strings.ToLower(name)] = 1 }

// Take marks a name as in use and returns it. The name is start+end or, if that is taken, has a number between them, as
// in "big-2.in".
func (s Set) Take(start, end string) string {
	name, wanted := start+end, strings.ToLower(start+end)
	for s.Has(name) {
		s[wanted]++
		name = start + "-" + strconv.Itoa(s[wanted]) + end
	}
	s.Add(name)
	return name
}
