package web

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"golang.org/x/net/html"

	"judge/internal/app/apptest"
)

// storedParts names the elements of each page that show stored data, each as one tag, .class or #id inside another.
// The rest of a page is free to change.
var storedParts = map[string][]string{
	"/log":                 {"tbody tr"},
	"/people":              {"tbody a", "tbody .tag"},
	"/assignments/*":       {"#assignment input", ".list li"},
	"/submissions/*":       {".source pre"},
	"/runs/*":              {"#run pre", "form textarea"},
	"/rejudges/*":          {"tbody a", "tbody .verdict"},
	"/problems/*/edit":     {"#edit textarea"},
	"/problems/*/program":  {"form textarea"},
	"/problems/*/strength": {".break pre", ".matrix tr"},
}

func isElement(node *html.Node, selector string) bool {
	return node.Type == html.ElementNode && (node.Data == selector || "#"+attributeOr(node, "id", "") == selector ||
		selector[0] == '.' && slices.Contains(strings.Fields(attributeOr(node, "class", "")), selector[1:]))
}

// isSuggestion reports whether a field holds the points of a problem that is not in the assignment, which are not stored.
func isSuggestion(field *html.Node) bool {
	problemID, isPoints := strings.CutPrefix(attributeOr(field, "name", ""), "points-")
	for node := range field.Parent.Parent.Descendants() {
		if attributeOr(node, "name", "") == "problem-"+problemID {
			_, ticked := fieldValue(node)
			return isPoints && !ticked
		}
	}
	return false
}

// shownIn is an element's text, or the name and value of a field that the user can see.
func shownIn(element *html.Node) string {
	if element.Data == "input" {
		name := attributeOr(element, "name", "")
		if value, sends := fieldValue(element); sends && attributeOr(element, "type", "") != "hidden" && !isSuggestion(element) {
			return name + "=" + value + "\n"
		}
		return ""
	}
	var text strings.Builder
	for node := range element.Descendants() {
		if node.Type == html.TextNode {
			text.WriteString(node.Data)
		} else if node.Data == "td" {
			text.WriteString(" | ")
		}
	}
	if element.Data == "pre" || element.Data == "textarea" {
		return text.String() + "\n"
	}
	return strings.Join(strings.Fields(text.String()), " ") + "\n"
}

func storedPartsOf(page, address string) string {
	var parts strings.Builder
	document := apptest.Must(html.Parse(strings.NewReader(page)))
	address, _, _ = strings.Cut(address, "?")
	for pattern, selectors := range storedParts {
		if !apptest.Must(path.Match(pattern, address)) {
			continue
		}
		for _, selector := range selectors {
			outer, inner, _ := strings.Cut(selector, " ")
			for node := range document.Descendants() {
				if isElement(node, inner) && slices.ContainsFunc(slices.Collect(node.Ancestors()), func(n *html.Node) bool { return isElement(n, outer) }) {
					parts.WriteString(shownIn(node))
				}
			}
		}
	}
	return parts.String()
}

var (
	// noExam are the fields of an assignment that is no exam. signInName follows a student's name in the list of extensions.
	noExam     = "minutes=0\ncode=\naddresses=\nholds=on\nfreeze=0\n"
	signInName = regexp.MustCompile(` student-\d+`)
	noCutOff   = regexp.MustCompile(`(?m)^due=(.*)\ncloses=$`)
)

// inOneWording undoes the ways in which a page now shows the same data otherwise.
func inOneWording(parts, address string) string {
	switch {
	case address == "/people":
		return strings.Join(slices.Sorted(strings.Lines(parts)), "")
	case strings.HasPrefix(address, "/assignments/"):
		return noCutOff.ReplaceAllString(signInName.ReplaceAllString(strings.Replace(parts, noExam, "", 1), ""), "due=$1\ncloses=$1")
	default:
		return parts
	}
}

func entriesOf(archive string) string {
	var text strings.Builder
	entries := apptest.Must(zip.NewReader(strings.NewReader(archive), int64(len(archive))))
	for _, entry := range entries.File {
		fmt.Fprintf(&text, "-- %s --\n%s\n", entry.Name, apptest.Must(fs.ReadFile(entries, entry.Name)))
	}
	return text.String()
}

// newLanguages were not there when the answers were recorded. A problem that takes any language now lists them too, where
// they are offered.
var newLanguages = []string{"csharp", "ruby", "haskell", "pascal", "r"}

// essence is what must stay the same of a response, laid out in lines.
func essence(t *testing.T, address string, r reply) string {
	t.Helper()
	kind, body := r.header.Get("Content-Type"), r.body
	switch {
	case r.status != http.StatusOK:
		return fmt.Sprintln(r.status)
	case strings.HasPrefix(kind, "text/html"):
		body = inOneWording(storedPartsOf(body, address), address)
	case kind == "application/zip":
		body = entriesOf(body)
	case kind == "application/json":
		var value any
		if err := json.Unmarshal([]byte(body), &value); err != nil {
			t.Fatalf("%s: %v", address, err)
		}
		// A diagnosis has gained its name since, and a mark "extended". A new field breaks no client, but each one is to be listed here.
		if report, ok := value.(map[string]any); ok {
			diagnosis, _ := report["diagnosis"].(map[string]any)
			delete(diagnosis, "name")
			problems, _ := report["problems"].([]any)
			for _, problem := range problems {
				fields := problem.(map[string]any)
				fields["languages"] = slices.DeleteFunc(fields["languages"].([]any), func(id any) bool { return slices.Contains(newLanguages, id.(string)) })
			}
			students, _ := report["students"].([]any)
			for _, student := range students {
				for _, mark := range student.(map[string]any)["marks"].([]any) {
					delete(mark.(map[string]any), "extended")
				}
			}
		}
		body = string(apptest.Must(json.MarshalIndent(value, "", " ")))
	}
	return fmt.Sprintf("%s\n%s\n%s\n", kind, r.header.Get("Content-Disposition"), body)
}

// expectRecordedAnswers asks again all that the earlier judge was asked.
func (u upgraded) expectRecordedAnswers(t *testing.T) {
	t.Helper()
	for _, answer := range u.Answers() {
		want := essence(t, answer.Path, reply{answer.Status, answer.Header, answer.Body})
		if got := essence(t, answer.Path, u.as(answer.User).get(answer.Path)); got != want {
			t.Errorf("%s gets another answer from %s:\n%.3000s", answer.User, answer.Path, diff.Diff("then", []byte(want), "now", []byte(got)))
		}
	}
}
