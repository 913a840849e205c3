package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"strings"

	"judge/internal/base/blob"
)

// fileOwner is the column of file_references for one kind of owner.
type fileOwner string

const (
	byProblem fileOwner = "problem_id"
	byGrading fileOwner = "grading_id"
	byJob     fileOwner = "job_id"
)

// referTo records that a row needs some stored files. It belongs in the transaction that writes the row.
func (q Queries) referTo(owner fileOwner, id any, hashes []blob.Hash) error {
	if len(hashes) == 0 {
		return nil
	}
	return q.exec(`INSERT OR IGNORE INTO file_references (hash, `+string(owner)+`) SELECT value, ? FROM json_each(?)`, id, asJSON(&hashes))
}

// ReferencedFiles lists the stored files that rows refer to.
func (q Queries) ReferencedFiles() ([]blob.Hash, error) {
	return all(q, itself[blob.Hash], `SELECT DISTINCT hash FROM file_references`)
}

// Inspect checks the whole database at path, of any format, and reports any damage. It lists the stored files that the
// database refers to.
func Inspect(ctx context.Context, path string) ([]blob.Hash, error) {
	db, err := connect(path, "mode=ro")
	if err != nil {
		return nil, err
	}
	defer db.Close()
	q := Queries{ctx: ctx, db: db}
	verdict, err := value[string](q,
		`SELECT integrity_check || coalesce((SELECT ', and a broken reference in ' || "table" FROM pragma_foreign_key_check), '') FROM pragma_integrity_check`)
	if err != nil || verdict != "ok" {
		return nil, cmp.Or(err, errors.New(verdict))
	}
	if format, err := formatOf(ctx, path); err != nil {
		return nil, err
	} else if format < firstFormatWithFileReferences {
		return all(q, itself[blob.Hash], `SELECT DISTINCT hash FROM (`+referencesInJSON+`)`)
	}
	return q.ReferencedFiles()
}

// hashLength is that of a blob.Hash, which is SHA-256 in hexadecimal.
const hashLength = 64

// MentionedHashes finds everything that looks like a hash in any text column of the database at path, as of one instant.
// That is all of file_references, and also what a damaged row or an older format mentions. A file that is deleted is
// lost for good, so the clean-up goes by this wider list. Not all of it names a file.
func MentionedHashes(ctx context.Context, path string) (map[blob.Hash]bool, error) {
	db, err := connect(path, "mode=ro")
	if err != nil {
		return nil, err
	}
	defer db.Close()
	selects, err := all(Queries{ctx: ctx, db: db}, itself[string], `SELECT format('SELECT "%w" FROM "%w"', c.name, t.name)
		FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.type = 'TEXT'`)
	if err != nil || len(selects) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("%s has no tables", path))
	}
	rows, err := db.QueryContext(context.WithoutCancel(ctx), strings.Join(selects, " UNION ALL "))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	found := map[blob.Hash]bool{}
	for rows.Next() {
		var text sql.NullString
		if err := cmp.Or(ctx.Err(), rows.Scan(&text)); err != nil {
			return nil, err
		}
		for piece := range strings.SplitSeq(text.String, `"`) {
			if len(piece) == hashLength && !found[blob.Hash(piece)] && strings.Trim(piece, "0123456789abcdef") == "" {
				found[blob.Hash(strings.Clone(piece))] = true
			}
		}
	}
	return found, rows.Err()
}

// HashesToKeep is MentionedHashes for the database at path and for the copies that Upgrade kept beside it, so that
// it stays possible to go back to one of those.
func HashesToKeep(ctx context.Context, path string) (map[blob.Hash]bool, error) {
	kept, err := MentionedHashes(ctx, path)
	for format := 1; format < FormatVersion && err == nil; format++ {
		if _, missing := os.Stat(copyPath(path, format)); !errors.Is(missing, fs.ErrNotExist) {
			var more map[blob.Hash]bool
			more, err = MentionedHashes(ctx, copyPath(path, format))
			maps.Copy(kept, more)
		}
	}
	return kept, err
}

func copyPath(path string, format int) string { return fmt.Sprintf("%s.format-%d", path, format) }
