//go:build linux

package main

import (
	"cmp"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"judge/internal/app/apptest"
)

// database is the path of one, which tests read with no judge in between.
type database string

// rows gives each row of a query as one line. It opens the file read-only, so it does not fold in the write-ahead log.
func (d database) rows(t *testing.T, query string) (lines []string) {
	t.Helper()
	db := apptest.Must(sql.Open("sqlite3", "file:"+string(d)+"?mode=ro"))
	defer db.Close()
	rows, err := db.Query(query)
	if err != nil {
		t.Fatalf("%s: %s: %v", d, query, err)
	}
	defer rows.Close()
	for rows.Next() {
		cells := make([]sql.NullString, len(apptest.Must(rows.Columns())))
		targets, texts := make([]any, len(cells)), make([]string, len(cells))
		for i := range cells {
			targets[i] = &cells[i]
		}
		err = cmp.Or(err, rows.Scan(targets...))
		for i, cell := range cells {
			texts[i] = cell.String
		}
		lines = append(lines, strings.Join(texts, " "))
	}
	if err := cmp.Or(err, rows.Err()); err != nil {
		t.Fatalf("%s: %s: %v", d, query, err)
	}
	return lines
}

func (d database) value(t *testing.T, query string) string {
	t.Helper()
	return strings.Join(d.rows(t, query), "\n")
}

func (d database) change(t *testing.T, statements string) {
	t.Helper()
	db := apptest.Must(sql.Open("sqlite3", string(d)))
	defer db.Close()
	if _, err := db.Exec(statements); err != nil {
		t.Fatalf("%s: %v", statements, err)
	}
}

func (d database) format(t *testing.T) string {
	t.Helper()
	return d.value(t, "PRAGMA user_version")
}

func (d database) tables(t *testing.T) []string {
	t.Helper()
	return d.rows(t, "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name")
}

// sqlToken matches a comment, a string, a word or a sign. It skips the double quotes that SQLite puts around the name
// of a renamed table.
var sqlToken = regexp.MustCompile(`--.*|'[^']*'|\w+|[^\s"]`)

// schema is the format and the SQL of every table, index and trigger, with no comments and in one layout.
func (d database) schema(t *testing.T) string {
	t.Helper()
	text := "format " + d.format(t) + "\n"
	for _, statement := range d.rows(t, "SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY name") {
		tokens := slices.DeleteFunc(sqlToken.FindAllString(statement, -1), func(token string) bool { return strings.HasPrefix(token, "--") })
		text += strings.ReplaceAll(strings.Join(tokens, " "), " , ", ",\n    ") + "\n"
	}
	return text
}

// content is the schema, and a digest of the rows of each table.
func (d database) content(t *testing.T) string {
	t.Helper()
	text := d.schema(t)
	for _, table := range d.tables(t) {
		rows := d.rows(t, "SELECT * FROM "+table)
		text += fmt.Sprintf("%s has %d rows: %x\n", table, len(rows), sha256.Sum256([]byte(strings.Join(rows, "\n"))))
	}
	return text
}

func (d database) expectContent(t *testing.T, want string) {
	t.Helper()
	if got := d.content(t); got != want {
		t.Errorf("%s differs:\n%s", d, diff.Diff("want", []byte(want), "got", []byte(got)))
	}
}

func (d database) expectSound(t *testing.T) {
	t.Helper()
	if verdict := d.value(t, "PRAGMA integrity_check"); verdict != "ok" {
		t.Errorf("%s is damaged: %s", d, verdict)
	}
	if broken := d.value(t, "PRAGMA foreign_key_check"); broken != "" {
		t.Errorf("%s has broken references:\n%s", d, broken)
	}
}
