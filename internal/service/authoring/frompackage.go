package authoring

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/judging/importer"
	"judge/internal/value/problem"
)

// The functions of this file work in the caller's transaction, and check no role.

// The messages that describe a version that came from a package. Each holds the package's TimeRule.
const (
	importedChange = "change.imported"
	updatedChange  = "change.updated"
)

// Content is all that a package gives a problem.
type Content struct {
	Title     string
	Manifest  problem.Manifest
	Statement problem.Statement
	// TimeRule is as in importer.Earlier.
	TimeRule string
}

// Check refuses content that no problem could have.
func (c Content) Check() error {
	c.Manifest.Tests = slices.Clone(c.Manifest.Tests)
	return checkManifest(&c.Manifest)
}

// AddPackage stores a package as a new problem, and gives its id. If that does not tell the package's name, the name
// is recorded for FindByPackage, unless the id was asked for or the name already leads to another problem.
func AddPackage(q store.CourseQueries, wanted NewProblem, c Content, now time.Time) (string, error) {
	namesake, err := FindByPackage(q, wanted.Name, c.Title)
	ambiguous := errors.As(err, new(message.Message))
	if err != nil && !ambiguous {
		return "", err
	}
	if strings.TrimSpace(wanted.ID) == "" && namesake == "" && !ambiguous {
		wanted.originID = PackageKey(wanted.Name)
	}
	return AddProblem(q, wanted, c.Title, c.Manifest, c.Statement, message.New(importedChange, "TimeRule", c.TimeRule), now)
}

// lastImport gives the latest version that came from a package, or a zero one, and the versions after it. A problem's
// first version is never among those, since it is no edit.
func lastImport(q store.CourseQueries, problemID string) (imported store.Version, edits []store.Version, err error) {
	versions, err := q.Versions(problemID, -1)
	for i, version := range versions {
		if version.Change.ID == importedChange || version.Change.ID == updatedChange {
			return version, versions[:i], nil
		}
	}
	return imported, versions[:max(0, len(versions)-1)], err
}

// ReadEarlier gives what an importer needs to know of the problem that a package is imported over.
func ReadEarlier(q store.CourseQueries, p problemset.View) (importer.Earlier, error) {
	earlier := importer.Earlier{Title: p.Title, Current: p.Manifest, Imported: p.Manifest}
	imported, _, err := lastImport(q, p.ID)
	if err == nil && imported.Number != 0 {
		earlier.TimeRule = imported.Change.Args["TimeRule"]
		earlier.OldRelease = earlier.TimeRule == ""
		earlier.Imported, err = q.Manifest(p.ID, imported.Number)
	}
	if err == nil {
		earlier.Statement, err = q.Statement(p.ID)
	}
	return earlier, err
}

// State is the numbers of a problem's current version and statement.
type State struct{ Version, Revision int }

// Update is what a package would do to a problem.
type Update struct {
	// From and To are equal if it would change nothing.
	From, To State
	Comparison
	// ReplacedEdits describe the changes that were made here since a package last gave the problem, oldest first.
	ReplacedEdits []message.Message
	// Stale counts the course's submissions that the problem might afterwards grade otherwise.
	Stale int
}

// Changes reports whether there would be a new version or a new statement.
func (u Update) Changes() bool { return u.From != u.To }

// PlanUpdate compares a package with the problem that it would replace. It refuses what ApplyUpdate would.
func PlanUpdate(q store.CourseQueries, p problemset.View, c Content) (u Update, err error) {
	next, manifestErr := nextVersion(p, c.Manifest)
	statement, statementErr := q.Statement(p.ID)
	revisions, err := q.StatementRevisions(p.ID)
	if err = cmp.Or(manifestErr, statementErr, err); err != nil {
		return u, err
	}
	u.From = State{Version: p.Version, Revision: revisions[0].Number}
	u.To, u.Comparison = u.From, compare(p.Manifest, next, updating)
	if len(u.Differences) > 0 {
		u.To.Version++
		if u.ReplacedEdits, err = versionEdits(q, p.ID); err != nil {
			return u, err
		}
	}
	if differences := compareStatements(p.Title, c.Title, statement, c.Statement); len(differences) > 0 {
		u.To.Revision++
		edits, err := statementEdits(q, p.ID)
		if err != nil {
			return u, err
		}
		u.Differences, u.ReplacedEdits = append(u.Differences, differences...), append(u.ReplacedEdits, edits...)
	}
	u.Stale, err = q.CountStaleUnder(p.ID, next)
	return u, err
}

// nextVersion gives a checked copy of the manifest as the store would give it back, so that it can be compared with
// those that are stored.
func nextVersion(p problemset.View, manifest problem.Manifest) (next problem.Manifest, err error) {
	if problem.SameStored(manifest, p.Manifest) {
		return p.Manifest, nil
	}
	encoded, err := json.Marshal(manifest)
	if err == nil {
		err = json.Unmarshal(encoded, &next)
	}
	if err == nil {
		err = checkVersion(p, &next)
	}
	return next, err
}

func versionEdits(q store.CourseQueries, problemID string) (edits []message.Message, err error) {
	const most = 10
	_, versions, err := lastImport(q, problemID)
	if len(versions) > most {
		versions, edits = versions[:most], []message.Message{message.New("update.earlier-edits", "Number", len(versions)-most)}
	}
	for _, version := range slices.Backward(versions) {
		edits = append(edits, message.New("update.edit", "Version", version.Number, "Change", version.Change))
	}
	return edits, err
}

// statementEdits goes by the log, since a revision does not say where it came from.
func statementEdits(q store.CourseQueries, problemID string) ([]message.Message, error) {
	edits := []string{"log.statement", "log.statement-restored"}
	last, err := q.LastLogged(problemID, append(edits, "log.problem-added", "log.updated", "log.updated-statement"))
	if !slices.Contains(edits, last) {
		return nil, err
	}
	return []message.Message{message.New("update.statement-edit")}, nil
}

// ApplyUpdate makes the package the problem's next version and statement, as far as it differs from them, and gives
// the entry for the log. The course's own choices stay. It refuses if the problem is no longer as the plan found it.
func ApplyUpdate(q store.CourseQueries, p problemset.View, c Content, planned Update, now time.Time) (entry message.Message, err error) {
	next, manifestErr := nextVersion(p, c.Manifest)
	revisions, err := q.StatementRevisions(p.ID)
	if err = cmp.Or(manifestErr, err); err != nil {
		return entry, err
	}
	if planned.From != (State{Version: p.Version, Revision: revisions[0].Number}) {
		return entry, ErrChangedMeanwhile
	}
	if revised, err := q.ReviseStatement(p.ID, c.Title, c.Statement, now); err != nil {
		return entry, err
	} else if revised {
		entry = message.New("log.updated-statement", "Problem", p.ID)
	}
	if planned.To.Version == p.Version {
		return entry, nil
	}
	entry = message.New("log.updated", "Problem", p.ID, "Version", planned.To.Version)
	return entry, addVersion(q.Queries, p, next, message.New(updatedChange, "TimeRule", c.TimeRule), nil, now)
}
