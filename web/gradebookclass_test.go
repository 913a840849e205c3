package web

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"golang.org/x/net/html"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/value/marking"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// gradedClass is a course whose marks are stored directly, with no run behind them.
type gradedClass struct {
	*room
	now time.Time
}

// classWriter adds to a gradedClass. Its times are in days from now.
type classWriter struct {
	gradedClass
	q store.CourseQueries
}

func newGradedClass(t *testing.T, fill func(classWriter)) gradedClass {
	c := gradedClass{newRoom(t).withTeacher(), time.Now().Truncate(time.Minute)}
	c.write(fill)
	return c
}

func (c gradedClass) write(fill func(classWriter)) {
	db := apptest.Must(store.Open(c.t.Context(), filepath.Join(c.Dir, app.DatabaseName)))
	defer db.Close()
	c.must(db.Write(c.t.Context(), func(q store.Queries) error {
		fill(classWriter{c, q.In(store.FirstCourse)})
		return nil
	}))
}

func (c gradedClass) day(days float64) time.Time {
	return c.now.Add(time.Duration(days * float64(24*time.Hour)))
}

func (w classWriter) problem(id string, published bool) {
	w.must(w.q.SaveProblem(store.ProblemRow{ID: id, Title: strings.ToUpper(id[:1]) + id[1:], Feedback: "verdict", Published: published, CreatedAt: w.day(1)}))
	w.newVersion(id, 1000)
}

func (w classWriter) newVersion(id string, millis int) {
	manifest := problem.Manifest{Kind: problem.CustomKind, Limits: problem.Limits{CPUMillis: millis, MemoryMiB: 64, OutputMiB: 1}}
	apptest.Must(w.q.AddVersion(id, manifest, message.New("change.created"), w.now))
}

// assignment takes late work for five days, at 10% a day. Its problems are new and published.
func (w classWriter) assignment(id, title string, opens, due, points float64, problemIDs ...string) store.Assignment {
	a := store.Assignment{ID: id, Title: title, DeadlinePolicy: marking.DeadlinePolicy{Opens: w.day(opens), Due: w.day(due), Closes: w.day(due + 5), PenaltyPercent: 10}}
	for _, problemID := range problemIDs {
		w.problem(problemID, true)
		a.Problems = append(a.Problems, store.AssignedProblem{ProblemID: problemID, Points: points})
	}
	w.must(w.q.SaveAssignment(a))
	return a
}

func (w classWriter) student(account store.Account, sectionID string) {
	if account.CreatedAt = w.now; account.ID == "" {
		account.ID = account.Name
	}
	w.must(w.q.SaveUser(store.User{Account: account, Enrolment: store.Enrolment{Role: store.Student, Active: true, SectionID: sectionID}}, w.now))
}

// noVerdict is the score of a submission that still waits.
const noVerdict = -1

func (w classWriter) handIn(userID, assignmentID, problemID string, day, score float64) {
	source := anySource
	source.Language = "c"
	grading := apptest.Must(w.q.AddSubmission(store.Submission{
		ID: uuid.NewString(), UserID: userID, ProblemID: problemID, AssignmentID: assignmentID,
		SourceID: apptest.Must(w.q.AddSource(source)), Language: "c", ReceivedAt: w.day(day),
	}, 1))
	if score != noVerdict {
		w.must(w.q.SaveReport(grading, 1, report.Report{Verdict: problem.Accepted, Score: score}))
	}
}

func (w classWriter) override(userID, assignmentID, problemID string, points float64) {
	w.must(w.q.SetOverride(store.Override{MarkKey: store.MarkKey{UserID: userID, ProblemID: problemID, AssignmentID: assignmentID}, Points: points, Reason: "On paper"}))
}

// midTerm has five students in two sections, and a mark in every state. Week 3 has opened for section A only, and the
// final for nobody.
func (w classWriter) midTerm() {
	w.must(w.q.SaveSection(store.Section{ID: "a", Name: "A"}))
	w.must(w.q.SaveSection(store.Section{ID: "b", Name: "B"}))
	w.student(store.Account{Name: "zoe", FullName: "Zoë Adams", FamilyName: "Adams", StudentNumber: "10", Email: "za@example.edu"}, "a")
	w.student(store.Account{Name: "kim1", FullName: "김민준", StudentNumber: "9"}, "a")
	w.student(store.Account{Name: "kim2", FullName: "김민준", StudentNumber: "11"}, "b")
	w.student(store.Account{Name: "bob", FullName: "Bob Østby", FamilyName: "Østby"}, "b")
	w.student(store.Account{Name: "ann", FullName: "Ann Young", FamilyName: "Young", StudentNumber: "2"}, "a")
	w.assignment("w1", "Week 1", -20, -10, 5, "sums", "loops")
	w.assignment("w2", "Week 2", -3, 2, 10, "lists", "maps")
	third := w.assignment("w3", "Week 3", -1, 6, 4, "trees", "heaps", "graphs")
	third.SectionDates = map[string]store.Dates{"b": {Opens: w.day(1), Due: w.day(8), Closes: w.day(8)}}
	w.must(w.q.SaveAssignment(third))
	w.assignment("final", "Final", 30, 31, 30, "proofs")
	w.problem("sketch", false)
	w.must(w.q.SaveProblem(store.ProblemRow{ID: "maps", Title: "Maps", Feedback: "verdict", CreatedAt: w.now}))
	w.must(w.q.SetExtension("w1", "kim2", w.day(-8)))

	w.handIn("zoe", "w1", "sums", -12, 100)
	w.handIn("zoe", "w1", "loops", -12, 100)
	w.handIn("zoe", "w2", "maps", -2, 100)
	w.handIn("zoe", "w3", "trees", -0.5, 100)
	w.handIn("zoe", store.Practice, "expansion", -2, 100)
	w.handIn("kim1", "w1", "sums", -9.5, 100)
	w.handIn("kim2", "w1", "sums", -9.5, 100)
	w.handIn("kim2", "w2", "maps", -1, noVerdict)
	w.handIn("ann", "w2", "lists", -2, 80)
	w.newVersion("lists", 2000)
	w.override("bob", "w1", "loops", 3.5)
}

// wordsIn is an element's text, with a space between that of any two elements.
func wordsIn(element *html.Node) string {
	var words []string
	for node := range element.Descendants() {
		if node.Type == html.TextNode {
			words = append(words, strings.Fields(strings.ReplaceAll(node.Data, "⋯", ""))...)
		}
	}
	return strings.Join(words, " ")
}

func elementsIn(root *html.Node, selector string) (found []*html.Node) {
	for node := range root.Descendants() {
		if isElement(node, selector) {
			found = append(found, node)
		}
	}
	return found
}

// bookPage is a gradebook as a browser has it.
type bookPage struct{ *html.Node }

func parseBook(body string) bookPage {
	return bookPage{apptest.Must(html.Parse(strings.NewReader(body)))}
}

func (c gradedClass) book(address string) bookPage {
	c.t.Helper()
	address, _, _ = strings.Cut(address, "#")
	return parseBook(c.teacher.get(address).expect(c.t, http.StatusOK).body)
}

// rows gives those of the thead, tbody or tfoot, with bars between the cells.
func (p bookPage) rows(part string) (rows []string) {
	for _, section := range elementsIn(p.Node, part) {
		for _, row := range elementsIn(section, "tr") {
			var cells []string
			for _, cell := range append(elementsIn(row, "th"), elementsIn(row, "td")...) {
				cells = append(cells, wordsIn(cell))
			}
			rows = append(rows, strings.Join(cells, " | "))
		}
	}
	return rows
}

// students gives the rows' user ids, in order.
func (p bookPage) students() string {
	var ids []string
	for node := range p.Descendants() {
		if id, isRow := strings.CutPrefix(attributeOr(node, "id", ""), "row-"); isRow {
			ids = append(ids, id)
		}
	}
	return strings.Join(ids, " ")
}

// link gives where the first link with a text leads.
func (p bookPage) link(text string) string {
	for _, link := range elementsIn(p.Node, "a") {
		if wordsIn(link) == text {
			return attributeOr(link, "href", "")
		}
	}
	panic(fmt.Sprintf("no link reads %q", text))
}

func expectRows(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if g, w := strings.Join(got, "\n"), strings.Join(want, "\n"); g != w {
		t.Errorf("%s:\n%s\nwant:\n%s", what, g, w)
	}
}
