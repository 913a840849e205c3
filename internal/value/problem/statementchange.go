package problem

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"judge/internal/base/blob"
	"judge/internal/base/shorttext"
)

// StatementChange is how a statement's texts and files differ from those of an earlier one.
type StatementChange struct{ Added, Changed, Removed StatementParts }

// StatementParts names some of a statement's texts and files. Each field is a list with commas.
type StatementParts struct{ Languages, Files string }

// Any reports whether it names something.
func (p StatementParts) Any() bool { return p != StatementParts{} }

// CompareStatements matches texts by their languages, and files by their paths.
func CompareStatements(before, after Statement) (c StatementChange) {
	files := func(s Statement) []blob.File { return slices.Concat(s.Files, s.Attachments, s.Dialogues) }
	c.Added.Languages, c.Changed.Languages, c.Removed.Languages = compareByName(before.Texts, after.Texts, func(t StatementText) string { return t.Language })
	c.Added.Files, c.Changed.Files, c.Removed.Files = compareByName(files(before), files(after), func(f blob.File) string { return f.Path })
	return c
}

func compareByName[T any](before, after []T, name func(T) string) (added, changed, removed string) {
	var gained, differing, lost []string
	for _, now := range after {
		if at := slices.IndexFunc(before, func(was T) bool { return name(was) == name(now) }); at < 0 {
			gained = append(gained, name(now))
		} else if !reflect.DeepEqual(before[at], now) {
			differing = append(differing, name(now))
		}
	}
	for _, was := range before {
		if !slices.ContainsFunc(after, func(now T) bool { return name(was) == name(now) }) {
			lost = append(lost, name(was))
		}
	}
	list := func(names []string) string { return shorttext.Brief([]byte(strings.Join(names, ", "))) }
	return list(gained), list(differing), list(lost)
}

// SameStored compares two values as they would be stored, so an empty list equals a missing one.
func SameStored[T Manifest | Statement](a, b T) bool {
	first, firstErr := json.Marshal(a)
	second, secondErr := json.Marshal(b)
	return firstErr == nil && secondErr == nil && bytes.Equal(first, second)
}
