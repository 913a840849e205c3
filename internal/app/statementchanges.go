package app

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"judge/internal/base/blob"
	"judge/internal/value/problem"
)

// listedRevisions bounds how many statements are read for one page of a history.
const listedRevisions = 20

// StatementChange is how a revision differs from the one before it. The first differs in nothing.
type StatementChange struct {
	StatementRevision
	// FormerTitle is empty if the title stayed.
	FormerTitle             string
	Added, Changed, Removed StatementParts
}

// StatementParts names some of a statement's texts and files. Each field is a list with commas.
type StatementParts struct{ Languages, Files string }

// Any reports whether it names something.
func (p StatementParts) Any() bool { return p != StatementParts{} }

// StatementChanges describes a page of revisions, from the given one back. Any other number stands for the newest.
func (a *App) StatementChanges(ctx context.Context, h History, from int) (changes []StatementChange, err error) {
	revisions := h.Revisions[max(0, slices.IndexFunc(h.Revisions, func(r StatementRevision) bool { return r.Number == from })):]
	var later problem.Statement
	for i, revision := range revisions[:min(len(revisions), listedRevisions+1)] {
		_, s, err := a.store.Read(ctx).EarlierStatement(h.Problem.ID, revision.Number)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			changes[i-1].compare(revision.Title, s, later)
		}
		changes, later = append(changes, StatementChange{StatementRevision: revision}), s
	}
	return changes[:min(len(changes), listedRevisions)], nil
}

func (c *StatementChange) compare(formerTitle string, before, after problem.Statement) {
	if formerTitle != c.Title {
		c.FormerTitle = formerTitle
	}
	c.Added.Languages, c.Changed.Languages, c.Removed.Languages = compareByName(before.Texts, after.Texts, func(t problem.StatementText) string { return t.Language })
	c.Added.Files, c.Changed.Files, c.Removed.Files = compareByName(
		slices.Concat(before.Files, before.Attachments), slices.Concat(after.Files, after.Attachments), func(f blob.File) string { return f.Path })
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
	list := func(names []string) string { return brief([]byte(strings.Join(names, ", "))) }
	return list(gained), list(differing), list(lost)
}
