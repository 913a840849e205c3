package statements

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/value/problem"
)

// listedRevisions bounds how many statements are read for one page of a history.
const listedRevisions = 20

// Change is how a revision differs from the one before it. The first differs in nothing.
type Change struct {
	store.StatementRevision
	// FormerTitle is empty if the title stayed.
	FormerTitle             string
	Added, Changed, Removed Parts
}

// Parts names some of a statement's texts and files. Each field is a list with commas.
type Parts struct{ Languages, Files string }

// Any reports whether it names something.
func (p Parts) Any() bool { return p != Parts{} }

// Changes describes a page of revisions, from the given one back. Any other number stands for the newest.
func (svc *Service) Changes(ctx context.Context, actor access.Actor, problemID string, from int) (changes []Change, err error) {
	if _, err := svc.problems.ForStaff(ctx, actor, problemID); err != nil {
		return nil, err
	}
	revisions, err := svc.db.Read(ctx).StatementRevisions(problemID)
	if err != nil {
		return nil, err
	}
	revisions = revisions[max(0, slices.IndexFunc(revisions, func(r store.StatementRevision) bool { return r.Number == from })):]
	var later problem.Statement
	for i, revision := range revisions[:min(len(revisions), listedRevisions+1)] {
		_, s, err := svc.db.ReadAs(ctx, actor).EarlierStatement(problemID, revision.Number)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			changes[i-1].compare(revision.Title, s, later)
		}
		changes, later = append(changes, Change{StatementRevision: revision}), s
	}
	return changes[:min(len(changes), listedRevisions)], nil
}

func (c *Change) compare(formerTitle string, before, after problem.Statement) {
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
	list := func(names []string) string { return shorttext.Brief([]byte(strings.Join(names, ", "))) }
	return list(gained), list(differing), list(lost)
}

// Revision finds a revision of a statement, for staff.
func (svc *Service) Revision(ctx context.Context, actor access.Actor, problemID string, number int) (store.StatementRevision, problem.Statement, error) {
	if _, err := svc.problems.ForStaff(ctx, actor, problemID); err != nil {
		return store.StatementRevision{}, problem.Statement{}, err
	}
	return svc.db.ReadAs(ctx, actor).EarlierStatement(problemID, number)
}

// Restore makes a copy of an earlier title and statement, with its files, the next revision.
func (svc *Service) Restore(ctx context.Context, actor access.Actor, problemID string, number int) error {
	if _, err := svc.problems.ForOwner(ctx, actor, problemID); err != nil {
		return err
	}
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (message.Message, error) {
		revision, earlier, err := q.EarlierStatement(problemID, number)
		if err != nil {
			return message.Message{}, err
		}
		return svc.saveStatement(q, problemID, revision.Title, earlier, message.New("log.statement-restored", "Problem", problemID, "Number", number))
	})
}
