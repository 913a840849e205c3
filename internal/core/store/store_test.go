package store

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCommitsAreDurableAndChecked(t *testing.T) {
	s, err := Open(t.Context(), filepath.Join(t.TempDir(), "a name with ? and #.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	err = s.Write(t.Context(), func(q Queries) error {
		got, err := value[string](q, `SELECT journal_mode || synchronous || foreign_keys || user_version
			FROM pragma_journal_mode, pragma_synchronous, pragma_foreign_keys, pragma_user_version`)
		if got != fmt.Sprint("wal21", FormatVersion) {
			t.Errorf("the settings are %q", got)
		}
		return err
	})
	if err != nil || s.Read(t.Context()).In(FirstCourse).SaveCourse(Course{}) == nil {
		t.Errorf("%v, or a reader could write", err)
	}
}

func TestOtherDatabasesAreRefusedUntouched(t *testing.T) {
	for want, statement := range map[string]string{"format version 99": "PRAGMA user_version = 99", "not a judge's": "CREATE TABLE other (x)"} {
		path := filepath.Join(t.TempDir(), "judge.db")
		db, _ := connect(path, "")
		if _, err := db.Exec(statement); err != nil {
			t.Fatal(err)
		}
		db.Close()
		before, _ := os.ReadFile(path)
		_, err := Open(t.Context(), path)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
		if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
			t.Errorf("the file that was refused with %q has changed", want)
		}
	}
}
