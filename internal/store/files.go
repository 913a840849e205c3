package store

import (
	"cmp"
	"context"
	"errors"

	"judge/internal/job"
)

// Inspect reads the whole database at path, reports any damage, and lists the files that it names.
func Inspect(ctx context.Context, path string) ([]job.Hash, error) {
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
	return all(q, itself[job.Hash], `SELECT atom FROM versions, json_tree(manifest) WHERE key IN ('input', 'answer', 'hash')
		UNION SELECT atom FROM statements, json_tree(statement) WHERE key = 'hash'
		UNION SELECT atom FROM reports, json_tree(explanation) WHERE key = 'input_hash'
		UNION SELECT atom FROM jobs, json_tree(result) WHERE key = 'input_hash'`)
}
