package store

import (
	"cmp"
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/pressly/goose/v3"

	"judge/internal/base/blob"
	"judge/internal/base/message"
)

// migrationFiles has N.sql for each format N after the first. A released one never changes.
//
//go:embed migrations
var migrationFiles embed.FS

// fillIns are the parts of migrations that SQL cannot do, by format. Each runs after that format's SQL.
var fillIns = map[int]func(Queries, *blob.Store) error{
	2: func(q Queries, _ *blob.Store) error { return fillVerdictKeys(q) },
	3: func(q Queries, files *blob.Store) error {
		return errors.Join(fillFileReferences(q), fillSourceEncodings(q), fillProgramEncodings(q, files))
	},
}

// NeedsUpgrade reports whether the database at path has an older format than this judge writes.
func NeedsUpgrade(ctx context.Context, path string) (bool, error) {
	format, err := formatOf(ctx, path)
	return format > 0 && format < FormatVersion, err
}

// Upgrade brings the database at path to the current format, after saving a copy beside it as PATH.format-N.
// All the steps share one transaction, so an upgrade that fails or is killed leaves a database that the old judge opens.
// The caller makes sure that no other judge is using it. The stored files are only read.
func Upgrade(ctx context.Context, path string, files *blob.Store) error {
	format, err := formatOf(ctx, path)
	if err != nil || format == 0 || format == FormatVersion {
		return err
	}
	if err = keepCopy(ctx, path, copyPath(path, format)); err == nil {
		err = migrate(ctx, path, files, format)
	}
	if err != nil {
		return message.New("data.upgrade-failed", "Path", path, "Cause", err)
	}
	return nil
}

// keepCopy copies the database before an upgrade. The copy gets its name only once it is whole and on disk.
func keepCopy(ctx context.Context, path, to string) error {
	partial := to + ".partial"
	// SQLite would create the file readable by everyone. It accepts an empty one, so a private one is made first.
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(partial)
	if err := errors.Join(Snapshot(ctx, path, partial), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(partial, to)
}

func migrate(ctx context.Context, path string, files *blob.Store, from int) error {
	// A migration may drop a table that others refer to and make it again, so migrateTo checks the references instead.
	db, err := connect(path, durableOptions+"&_foreign_keys=off")
	if err != nil {
		return err
	}
	defer db.Close()
	// goose commits each migration by itself. Stopping between two would leave a format that the operator's old judge
	// refuses, so the steps run as one migration.
	steps := goose.NewGoMigration(FormatVersion, &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
		for format := from + 1; format <= FormatVersion; format++ {
			if err := migrateTo(Queries{ctx: ctx, db: tx}, files, format); err != nil {
				return err
			}
		}
		return nil
	}}, nil)
	// The format is SQLite's user_version, which every release reads, so goose keeps no table of its own.
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, nil,
		goose.WithGoMigrations(steps), goose.WithDisableVersioning(true), goose.WithDisableGlobalRegistry(true))
	if err == nil {
		_, err = provider.Up(ctx)
	}
	return err
}

func migrateTo(q Queries, files *blob.Store, format int) error {
	const countBroken = `SELECT count(*) FROM pragma_foreign_key_check`
	statements, readErr := fs.ReadFile(migrationFiles, fmt.Sprintf("migrations/%d.sql", format))
	brokenBefore, err := value[int](q, countBroken)
	if err = cmp.Or(readErr, err); err == nil {
		err = q.exec(fmt.Sprintf("%s\nPRAGMA user_version = %d;", statements, format))
	}
	if fillIn := fillIns[format]; err == nil && fillIn != nil {
		err = fillIn(q, files)
	}
	if err != nil {
		return err
	}
	// A reference that was broken already is no reason to lock an operator out of their data.
	broken, err := value[int](q, countBroken)
	if err == nil && broken > 0 && brokenBefore == 0 {
		return fmt.Errorf("format %d would leave %d broken references", format, broken)
	}
	return err
}
