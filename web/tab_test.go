package web

import (
	"cmp"
	"database/sql"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"judge/internal/app"
	"judge/internal/app/apptest"
)

// tab is one form of a page that was really served, with the fields that a browser would send.
type tab struct {
	visitor
	action    string
	multipart bool
	fields    url.Values
}

func attribute(node *html.Node, name string) (value string, present bool) {
	for _, a := range node.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}

func attributeOr(node *html.Node, name, otherwise string) string {
	if value, present := attribute(node, name); present {
		return value
	}
	return otherwise
}

// fieldValue is what a control sends when its form is submitted as it stands.
func fieldValue(control *html.Node) (value string, sends bool) {
	switch kind, _ := attribute(control, "type"); {
	case control.Data == "textarea" && control.FirstChild != nil:
		return strings.ReplaceAll(control.FirstChild.Data, "\n", "\r\n"), true
	case control.Data == "textarea":
		return "", true
	case control.Data == "select":
		for option := range control.Descendants() {
			if _, selected := attribute(option, "selected"); option.Data == "option" && (selected || !sends) {
				value, sends = attributeOr(option, "value", ""), true
			}
		}
		return value, sends
	case kind == "checkbox" || kind == "radio":
		_, checked := attribute(control, "checked")
		return attributeOr(control, "value", "on"), checked
	default:
		return attributeOr(control, "value", ""), control.Data == "input" && kind != "file"
	}
}

// formsIn lists the forms that post, of a page that was served from the address.
func (v visitor) formsIn(page reply, address string) (forms []tab) {
	for node := range apptest.Must(html.Parse(strings.NewReader(page.body))).Descendants() {
		if node.Data != "form" || attributeOr(node, "method", "") != "post" {
			continue
		}
		form := tab{v, attributeOr(node, "action", address), attributeOr(node, "enctype", "") != "", url.Values{}}
		for control := range node.Descendants() {
			if name, named := attribute(control, "name"); named && control.Type == html.ElementNode {
				if value, sends := fieldValue(control); sends {
					form.fields.Add(name, value)
				}
			}
		}
		forms = append(forms, form.forEachAction(node)...)
	}
	return forms
}

// forEachAction gives the form once for its own action, and once for each other that one of its buttons names.
func (f tab) forEachAction(form *html.Node) []tab {
	tabs := []tab{f}
	for button := range form.Descendants() {
		if f.action = attributeOr(button, "formaction", tabs[0].action); !slices.ContainsFunc(tabs, func(other tab) bool { return other.action == f.action }) {
			tabs = append(tabs, f)
		}
	}
	return tabs
}

// formIn is the first form of a page that posts to the action.
func (v visitor) formIn(t *testing.T, page reply, action string) tab {
	t.Helper()
	for _, form := range v.formsIn(page, action) {
		if form.action == action {
			return form
		}
	}
	_, shown, _ := strings.Cut(page.body, "<main")
	t.Fatalf("no form posts to %s on this page of status %d:\n%.2000s", action, page.status, shown)
	return tab{}
}

// open is the form on the page at the address that posts back to it.
func (v visitor) open(t *testing.T, address string) tab {
	t.Helper()
	action, _, _ := strings.Cut(address, "?")
	return v.formIn(t, v.get(address), action)
}

// with is the form after typing. An empty value clears a box, and a name such as file@main.c chooses a file.
func (f tab) with(namesAndValues ...string) tab {
	f.fields = maps.Clone(f.fields)
	for i := 0; i < len(namesAndValues); i += 2 {
		f.fields.Set(namesAndValues[i], namesAndValues[i+1])
	}
	return f
}

func (f tab) without(names ...string) tab {
	f.fields = maps.Clone(f.fields)
	for _, name := range names {
		f.fields.Del(name)
	}
	return f
}

func (f tab) submit() reply {
	fields := f.without(csrfField).fields
	if f.multipart {
		var namesAndValues []string
		for name, values := range fields {
			for _, value := range values {
				namesAndValues = append(namesAndValues, name, value)
			}
		}
		return f.post(f.action, namesAndValues...)
	}
	request := httptest.NewRequest(http.MethodPost, f.action, strings.NewReader(csrfField+"=token&"+fields.Encode()))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.AddCookie(&http.Cookie{Name: csrfField, Value: "token"})
	request.AddCookie(&http.Cookie{Name: sessionCookie, Value: f.who.Session})
	return f.do(request)
}

// expectField fails unless the form would send the value.
func (f tab) expectField(t *testing.T, name, want string) {
	t.Helper()
	if got := strings.ReplaceAll(f.fields.Get(name), "\r\n", "\n"); got != want {
		t.Errorf("the field %s of the form for %s holds %q, want %q", name, f.action, got, want)
	}
}

// session is the one that the reply begins.
func (r reply) session() string {
	for _, cookie := range (&http.Response{Header: r.header}).Cookies() {
		if cookie.Name == sessionCookie {
			return cookie.Value
		}
	}
	return ""
}

// storedRows is the text of each table of a data folder's database.
type storedRows map[string]string

func rowsIn(dir string) storedRows {
	db := apptest.Must(sql.Open("sqlite3", "file:"+filepath.Join(dir, app.DatabaseName)+"?mode=ro"))
	defer db.Close()
	var tables string
	if err := db.QueryRow(`SELECT group_concat(name, ' ') FROM sqlite_schema WHERE type = 'table'`).Scan(&tables); err != nil {
		panic(err)
	}
	stored := storedRows{}
	for table := range strings.FieldsSeq(tables) {
		stored[table] = tableText(db, table)
	}
	return stored
}

func tableText(db *sql.DB, table string) string {
	var text strings.Builder
	rows := apptest.Must(db.Query("SELECT * FROM " + table))
	defer rows.Close()
	cells := make([]any, len(apptest.Must(rows.Columns())))
	for rows.Next() {
		for i := range cells {
			cells[i] = new(sql.NullString)
		}
		if err := cmp.Or(rows.Scan(cells...), rows.Err()); err != nil {
			panic(err)
		}
		for _, cell := range cells {
			fmt.Fprintf(&text, "%q ", cell.(*sql.NullString).String)
		}
	}
	return text.String()
}

// changedTables names the tables in which two states differ, other than those to ignore.
func (before storedRows) changedTables(after storedRows, ignored ...string) (tables []string) {
	for _, table := range slices.Sorted(maps.Keys(after)) {
		if before[table] != after[table] && !slices.Contains(ignored, table) {
			tables = append(tables, table)
		}
	}
	return tables
}
