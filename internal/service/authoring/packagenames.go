package authoring

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"judge/internal/base/message"
	"judge/internal/core/store"
)

// PackageKey is equal for the names of packages that stand for the same problem. It is the id that the name gives,
// unless that lacks some of its letters: all names in Hangul give the id "problem". It then ends in a digest of the name.
func PackageKey(name string) string {
	letters := func(text string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsNumber(r) {
				return r
			}
			return -1
		}, text)
	}
	id := idFromName(name)
	if letters(id) == letters(plainName(name)) {
		return id
	}
	digest := sha256.Sum256([]byte(plainName(name)))
	return fmt.Sprintf("%.26s-%x", id, digest[:4])
}

// FindByPackage gives the id of the course's own problem that a package of that name and title stands for, or nothing.
// It refuses, with a message.Message, a name that fits several.
func FindByPackage(q store.CourseQueries, name, title string) (string, error) {
	own, err := q.Problems()
	// Only the built-in problem stores no title.
	own = slices.DeleteFunc(own, func(p store.ProblemRow) bool { return !p.Owned || p.Title == "" })
	key, id := PackageKey(name), idFromName(name)
	for _, fits := range []func(store.ProblemRow) bool{
		// The package sum may have got the id sum-2, and a package of that name is then another problem.
		func(p store.ProblemRow) bool { return p.ID == key && (p.OriginID == "" || p.Title == title) },
		func(p store.ProblemRow) bool { return p.OriginID == key },
		// An earlier release did not record a name that the id cannot hold.
		func(p store.ProblemRow) bool {
			numbered := func(other string) bool { return other == id || strings.TrimRight(other, "0123456789") == id+"-" }
			return key != id && p.Title == title && (numbered(p.OriginID) || p.OriginID == "" && numbered(p.ID))
		},
	} {
		switch found := slices.DeleteFunc(slices.Clone(own), func(p store.ProblemRow) bool { return !fits(p) }); {
		case len(found) == 1:
			return found[0].ID, nil
		case len(found) > 1:
			return "", message.New("update.ambiguous", "First", found[0].ID, "Second", found[1].ID)
		}
	}
	return "", err
}
