package statements

import (
	"context"
	"slices"

	"judge/internal/base/message"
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
	FormerTitle string
	problem.StatementChange
}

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
	c.StatementChange = problem.CompareStatements(before, after)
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
