package app_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/store"
)

// ask runs SQL that gives one text on a database, with no judge in between.
func ask(t *testing.T, path, query string) (answer string) {
	t.Helper()
	db := apptest.Must(sql.Open("sqlite3", path))
	defer db.Close()
	if err := db.QueryRow(query).Scan(&answer); err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	return answer
}

func expectFormat(t *testing.T, path, want string) {
	t.Helper()
	if got := ask(t, path, "PRAGMA user_version"); got != want {
		t.Errorf("%s has format %s, want %s", filepath.Base(path), got, want)
	}
}

// describeSchema lists every column, index and foreign key, whatever the comments and the layout of the SQL.
const describeSchema = `SELECT group_concat(line, char(10)) FROM (
	SELECT concat_ws(' ', t.name, t.strict, t.wr, c.cid, c.name, c.type, c."notnull", c.pk) AS line
		FROM pragma_table_list t, pragma_table_info(t.name) c WHERE t.schema = 'main'
	UNION SELECT concat_ws(' ', t.name, i.name, i."unique", i.partial, c.seqno, c.name)
		FROM pragma_table_list t, pragma_index_list(t.name) i, pragma_index_info(i.name) c
	UNION SELECT concat_ws(' ', t.name, k."from", k."table", k.on_delete) FROM pragma_table_list t, pragma_foreign_key_list(t.name) k
	ORDER BY 1)`

func TestAnUpgradedDatabaseHasTheSchemaOfANewOne(t *testing.T) {
	upgraded, fresh := apptest.Start(t, app.Config{Dir: apptest.ReleasedFolder(t)}), apptest.Start(t, app.Config{})
	got, want := ask(t, filepath.Join(upgraded.Dir, app.DatabaseName), describeSchema), ask(t, filepath.Join(fresh.Dir, app.DatabaseName), describeSchema)
	if got != want {
		t.Errorf("the migrations give\n%s\nand judge.db.sql gives\n%s", got, want)
	}
}

func TestAnUpgradeKeepsACopyOfTheOldDatabase(t *testing.T) {
	dir := apptest.ReleasedFolder(t)
	path := filepath.Join(dir, app.DatabaseName)
	const submissions = "SELECT group_concat(id) FROM submissions"
	before := ask(t, path, submissions)
	apptest.Start(t, app.Config{Dir: dir})
	expectFormat(t, path, fmt.Sprint(store.FormatVersion))
	expectFormat(t, path+".format-1", "1")
	if kept := ask(t, path+".format-1", submissions); kept != before {
		t.Errorf("the copy has the submissions %s, want %s", kept, before)
	}
}

func TestAFailedUpgradeChangesNothingAndCanBeRetried(t *testing.T) {
	dir := apptest.ReleasedFolder(t)
	path := filepath.Join(dir, app.DatabaseName)
	alter := func(statement string) {
		db := apptest.Must(sql.Open("sqlite3", path))
		defer db.Close()
		apptest.Must(db.Exec(statement))
	}
	// The migration makes this table last, so it fails with most of its work done.
	alter("CREATE TABLE form_receipts (x)")
	before := ask(t, path, describeSchema)
	if _, err := app.Open(t.Context(), app.Config{Dir: dir}); err == nil || !strings.Contains(err.Error(), "form_receipts") {
		t.Fatalf("the upgrade should fail and name the table, and gave %v", err)
	}
	expectFormat(t, path, "1")
	if after := ask(t, path, describeSchema); after != before {
		t.Errorf("the failed upgrade left the schema\n%s", after)
	}
	alter("DROP TABLE form_receipts")
	apptest.Start(t, app.Config{Dir: dir})
	expectFormat(t, path, fmt.Sprint(store.FormatVersion))
}

func TestNothingIsUpgradedWhileAnOlderJudgeServes(t *testing.T) {
	dir := apptest.ReleasedFolder(t)
	serving := flock.New(filepath.Join(dir, "serve.lock"))
	if err := serving.Lock(); err != nil {
		t.Fatal(err)
	}
	defer serving.Close()
	if _, err := app.Open(t.Context(), app.Config{Dir: dir}); err == nil || !strings.Contains(err.Error(), "Stop") {
		t.Errorf("the upgrade should be refused until the server is stopped, and gave %v", err)
	}
	expectFormat(t, filepath.Join(dir, app.DatabaseName), "1")
}

func TestDraftsSurviveTheRebuildingOfTheirTable(t *testing.T) {
	dir := apptest.ReleasedFolder(t)
	path := filepath.Join(dir, app.DatabaseName)
	db := apptest.Must(sql.Open("sqlite3", path))
	for format := 2; format <= 5; format++ {
		apptest.Must(db.Exec(string(apptest.Must(os.ReadFile(fmt.Sprintf("../core/store/migrations/%d.sql", format))))))
	}
	apptest.Must(db.Exec(`INSERT INTO drafts SELECT 1, user_id, 'expansion', 'c', 7, 'a tab', 99, '{}' FROM enrolments LIMIT 1; PRAGMA user_version = 5`))
	check(t, db.Close())
	apptest.Start(t, app.Config{Dir: dir}).Stop()
	if got := ask(t, path, `SELECT concat_ws('|', problem_id, language, revision, writer, saved_at, source, exam_id) FROM drafts`); got != "expansion|c|7|a tab|99|{}|" {
		t.Errorf("the draft is now %s", got)
	}
}
