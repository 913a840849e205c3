// Package store holds all of the judge's SQL, and its migrations.
//
// Store.Read and Store.Write give Queries, which reach what belongs to the whole installation: accounts, tokens, the
// queue, and the versions of problems. Queries.In narrows them to a course. Every query of the resulting CourseQueries
// finds only that course's rows, so a use case cannot forget to ask whose a row is. The store checks no roles.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "github.com/mattn/go-sqlite3" // The database/sql driver.

	"judge"
	"judge/internal/base/message"
)

// FormatVersion is the user_version that judge.db.sql sets.
const FormatVersion = 8

const (
	maxReaders = 8
	// FULL makes a commit survive a power cut; the driver's default does not.
	durableOptions = "_journal_mode=WAL&_synchronous=FULL&_txlock=immediate"
)

// Store is an open database. Several processes may have it open at once.
type Store struct {
	// writer has one connection, so that writers wait in line rather than poll for SQLite's lock.
	writer, readers *sql.DB
}

// Open creates the database if need be. One of a newer format is refused, untouched, with a message.Message.
// One of an older format needs Upgrade first.
func Open(ctx context.Context, path string) (*Store, error) {
	if old, err := NeedsUpgrade(ctx, path); err != nil {
		return nil, err
	} else if old {
		return nil, fmt.Errorf("open %s: it has not been upgraded", path)
	}
	var err error
	s := &Store{}
	if s.writer, err = connect(path, durableOptions+"&_foreign_keys=on"); err != nil {
		return nil, err
	}
	if s.readers, err = connect(path, "_query_only=on"); err != nil {
		return nil, errors.Join(err, s.writer.Close())
	}
	s.writer.SetMaxOpenConns(1)
	s.readers.SetMaxOpenConns(maxReaders)
	s.readers.SetMaxIdleConns(maxReaders)
	if err := s.Write(ctx, createIfEmpty); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), s.Close())
	}
	return s, nil
}

func connect(path, options string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	location := url.URL{Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	return sql.Open("sqlite3", "file:"+location.EscapedPath()+"?_busy_timeout=15000&_stmt_cache_size=128&"+options)
}

// CheckFormat refuses a file that this judge must not open, and changes nothing. A missing file passes.
func CheckFormat(ctx context.Context, path string) error {
	_, err := formatOf(ctx, path)
	return err
}

// formatOf reads a database's format version, which is 0 if the file is missing or empty.
func formatOf(ctx context.Context, path string) (int, error) {
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		return 0, nil
	}
	db, err := connect(path, "mode=ro")
	if err != nil {
		return 0, err
	}
	defer db.Close()
	var version, tables int
	err = db.QueryRowContext(ctx, `SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version`).Scan(&version, &tables)
	switch {
	case err != nil:
		return 0, message.New("data.unreadable", "Path", path, "Cause", err)
	case version > FormatVersion:
		return 0, message.New("data.newer", "Path", path, "Version", version, "Known", FormatVersion)
	case version == 0 && tables > 0:
		return 0, message.New("data.foreign", "Path", path)
	}
	return version, nil
}

func createIfEmpty(q Queries) error {
	version, err := value[int](q, `PRAGMA user_version`)
	if err != nil || version != 0 {
		return err
	}
	return q.exec(judge.Schema())
}

// Close waits for queries in progress.
func (s *Store) Close() error { return errors.Join(s.readers.Close(), s.writer.Close()) }

// Read gives queries that cannot write. Each sees the latest commit.
func (s *Store) Read(ctx context.Context) Queries {
	// Queries are short, and the driver would start a goroutine for each row of one that can be cancelled.
	return Queries{ctx: context.WithoutCancel(ctx), db: s.readers}
}

// Write runs change in one transaction, which is durable when Write returns nil.
func (s *Store) Write(ctx context.Context, change func(Queries) error) error {
	// A caller that goes away in mid-commit must still learn what happened.
	ctx = context.WithoutCancel(ctx)
	tx, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // After a commit it does nothing.
	if err := changeWithReceipt(Queries{ctx: ctx, db: tx}, change); err != nil {
		return err
	}
	return tx.Commit()
}

// Snapshot writes a consistent copy of the database at path to a new file, while others use it.
func Snapshot(ctx context.Context, path, to string) error {
	db, err := connect(path, "mode=ro")
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.ExecContext(ctx, `VACUUM INTO ?`, to)
	return err
}
