package store

import "database/sql"

// Commits tells when another process has changed a database, of whatever format. It reads no table.
type Commits struct{ db *sql.DB }

// WatchCommits opens the database when Version is first called.
func WatchCommits(path string) (Commits, error) {
	db, err := connect(path, "mode=ro")
	if err == nil {
		// Only readings from one connection can be compared.
		db.SetMaxOpenConns(1)
	}
	return Commits{db}, err
}

// Version differs from its last value if there has been a commit since.
func (c Commits) Version() (version int, err error) {
	err = c.db.QueryRow(`PRAGMA data_version`).Scan(&version)
	return version, err
}

// Close ends the watch.
func (c Commits) Close() error { return c.db.Close() }
