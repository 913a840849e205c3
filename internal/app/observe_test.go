package app_test

import (
	"database/sql"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
)

// rows is all that a data folder holds: each row of each table as "table column=value ", and each stored file's name.
type rows map[string]bool

// selectEveryRow gives a query for the rows of every table, whatever the schema is.
const selectEveryRow = `SELECT group_concat(format('SELECT %Q || %s FROM "%w"', t.name || ' ',
	(SELECT group_concat(format('%Q || quote("%w") || '' ''', c.name || '=', c.name), ' || ') FROM pragma_table_info(t.name) c), t.name), ' UNION ALL ')
	FROM sqlite_schema t WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'`

// watch gives a function that reads what a data folder holds now, with no judge in between.
func watch(t *testing.T, dir string) func() rows {
	path := filepath.Join(dir, app.DatabaseName)
	db := apptest.Must(sql.Open("sqlite3", path))
	query := apptest.Must(db.Prepare(ask(t, path, selectEveryRow)))
	t.Cleanup(func() { check(t, db.Close()) })
	return func() rows {
		held, found := rows{}, apptest.Must(query.Query())
		defer found.Close()
		for found.Next() {
			var row string
			check(t, found.Scan(&row))
			held[row] = true
		}
		check(t, found.Err())
		for _, name := range storedFiles(dir) {
			held[name] = true
		}
		return held
	}
}

func storedFiles(dir string) []string {
	return apptest.Must(fs.Glob(os.DirFS(dir), app.FilesName+"/*"))
}

// changedSince lists the rows that were added or removed. One that was updated is both.
func (r rows) changedSince(before rows) (changed []string) {
	for _, pair := range [][2]rows{{r, before}, {before, r}} {
		for row := range pair[0] {
			if !pair[1][row] {
				changed = append(changed, row)
			}
		}
	}
	slices.Sort(changed)
	return changed
}

// findLabel looks for a label in all that a caller can read of a result. It gives the path and the start of the first
// text that has it, or "".
func findLabel(result any, label string) string {
	return findLabelAt(reflect.ValueOf(result), "result", label)
}

func findLabelAt(v reflect.Value, path, label string) (found string) {
	switch v.Kind() {
	case reflect.String:
		if strings.Contains(v.String(), label) {
			return fmt.Sprintf("%s = %.80q", path, v.String())
		}
	case reflect.Pointer, reflect.Interface:
		return findLabelAt(v.Elem(), path, label)
	case reflect.Slice, reflect.Array:
		if v.Type() == reflect.TypeFor[[]byte]() {
			return findLabelAt(reflect.ValueOf(string(v.Bytes())), path, label)
		}
		for i := 0; i < v.Len() && found == ""; i++ {
			found = findLabelAt(v.Index(i), path+"[]", label)
		}
	case reflect.Map:
		for entry := v.MapRange(); found == "" && entry.Next(); {
			found = findLabelAt(entry.Key(), path, label) + findLabelAt(entry.Value(), path+"[]", label)
		}
	case reflect.Struct:
		for i := 0; i < v.NumField() && found == ""; i++ {
			if field := v.Type().Field(i); field.IsExported() {
				found = findLabelAt(v.Field(i), path+"."+field.Name, label)
			}
		}
	}
	return found
}
