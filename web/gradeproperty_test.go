package web

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/net/html"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/rejudge"
	"judge/internal/service/review"
	"judge/internal/value/job"
	"judge/internal/value/report"
)

// randomTerm is a course in which an instructor sends random forms while students work.
type randomTerm struct {
	*room
	dice     *rand.Rand
	now      time.Time
	students []visitor
	problems []string
	// previews counts the previews that were agreed to, by kind of edit.
	previews map[string]int
}

func newRandomTerm(t *testing.T, seed uint64, previews map[string]int) *randomTerm {
	term := &randomTerm{dice: rand.New(rand.NewPCG(seed, 16)), now: time.Date(2027, 3, 10, 12, 0, 0, 0, time.UTC), previews: previews}
	judge := apptest.Start(t, app.Config{Now: func() time.Time { return term.now }})
	server := apptest.Must(New(judge.App, Config{}))
	term.room = (&room{Judge: judge, t: t, stranger: visitor{server: server}}).withTeacher()
	for _, name := range []string{"ann", "bo", "cy"} {
		term.students = append(term.students, visitor{server, judge.User(name, store.Student)})
	}
	term.problems = []string{judge.EchoProblem("One"), judge.EchoProblem("Two"), judge.EchoProblem("Three")}
	for _, name := range []string{"A", "B"} {
		apptest.Must(judge.Courses.SaveSection(t.Context(), access.Operator, "", name))
	}
	return term
}

func pick[T any](dice *rand.Rand, among ...T) T { return among[dice.IntN(len(among))] }

func (r *randomTerm) student() visitor { return pick(r.dice, r.students...) }

// someTime is for a form, and is from so many hours from now to two days later.
func (r *randomTerm) someTime(hours int) string {
	return r.now.Add(time.Duration(hours+r.dice.IntN(48)) * time.Hour).Format(localTimeLayout)
}

// assignment is zero if the choice falls on a practice problem.
func (r *randomTerm) assignment() store.Assignment {
	columns := r.Grades().Columns
	return *cmp.Or(pick(r.dice, columns...).Assignment, &store.Assignment{})
}

func (r *randomTerm) section() string {
	ids := []string{""}
	for _, section := range apptest.Must(r.Courses.Sections(r.t.Context(), access.Operator)) {
		ids = append(ids, section.ID)
	}
	return pick(r.dice, ids...)
}

// edits are the instructor's forms, filled in at random. The assignment may be zero.
func (r *randomTerm) edits(a store.Assignment) map[string]func() tab {
	problem, person, section := pick(r.dice, r.problems...), r.student().who.ID, r.section()
	on := func(address string, namesAndValues ...string) func() tab {
		return func() tab { return r.teacher.open(r.t, address).with(namesAndValues...) }
	}
	edits := map[string]func() tab{
		"new assignment": on("/assignments/new", "title", "Work", "opens", r.someTime(-100), "due", r.someTime(-30), "closes", r.someTime(60), "problem-"+problem, "on"),
		"hiding":         on("/problems/"+problem+"/settings", "hidden", pick(r.dice, "", "", "on")),
		"section":        on("/people/"+person, "section", section),
		"deactivating":   on("/people/"+person, "active", pick(r.dice, "", "on", "on")),
		"zone":           func() tab { return r.form("/people", "/course").with("zone", pick(r.dice, "UTC", "America/Chicago")) },
	}
	edits["roster"] = func() tab {
		file := "Username,Section\nann," + pick(r.dice, "A", "B") + "\nbo," + pick(r.dice, "A", "C") + "\n"
		return r.teacher.formIn(r.t, r.teacher.open(r.t, "/roster").with("file@roster.csv", file).submit(), "/roster").with("apply", "1")
	}
	if section != "" {
		edits["deleting a section"] = func() tab { return r.form("/people/sections/"+section, "/people/sections/"+section+"/delete") }
	}
	if a.ID == "" {
		return edits
	}
	page, room := "/assignments/"+a.ID, "/exams/"+a.ID
	task := taskPath(store.RubricKey{AssignmentID: a.ID, ProblemID: pick(r.dice, a.Problems...).ProblemID})
	if edits["rubric"] = on(task+"/rubric", "name-new0", "Style", "points-new0", "-1.25"); r.teacher.get(task).status == http.StatusOK {
		edits["deleting a rubric"] = func() tab { return r.form(task+"/rubric", task+"/rubric/delete").with("sure", "on") }
	}
	if a.Exam != nil {
		edits["extra time"] = func() tab {
			return r.form(room, room+"/extra-time").with("user", person, "minutes", pick(r.dice, "0", "2000"))
		}
		edits["starting afresh"] = func() tab { return r.form(room, room+"/readmit").with("candidate", person, "afresh", "1") }
	}
	maps.Copy(edits, map[string]func() tab{
		"opening":       on(page, "opens", r.someTime(-50)),
		"deadline":      on(page, "due", r.someTime(-60), "keep-cut-off", "on"),
		"penalty":       on(page, "penalty", pick(r.dice, "0", "15", "33.3")),
		"points":        on(page, "problem-"+problem, "on", "points-"+problem, pick(r.dice, "20", "60", "7.77")),
		"unticking":     on(page, "problem-"+problem, "", "problem-"+pick(r.dice, r.problems...), "on"),
		"section dates": on(page, "due-"+section, r.someTime(-40)),
		"exam":          on(page, "timed", pick(r.dice, "", "", "on"), "minutes", "90"),
		"extension": func() tab {
			return r.form(page, page+"/extensions").with("user", person, "until", pick(r.dice, "", r.someTime(0), r.someTime(0)))
		},
		"deleting": func() tab { return r.form(page, page+"/delete").with("sure", "on") },
	})
	return edits
}

// totals has, for each student in the gradebook, their points and the most that waiting work could make of them.
func (r *randomTerm) totals() map[string]string {
	totals := map[string]string{}
	for _, row := range r.Grades().Rows {
		var atMost float64
		for _, cell := range row.Cells {
			if cell.Assignment != nil && cell.Undecided() {
				atMost += cell.AtMost + cell.ManualPoints()
			} else if cell.Assignment != nil {
				atMost += cell.Earned()
			}
		}
		if totals[row.User.Name] = plainNumber(row.Total); row.Undecided {
			totals[row.User.Name] += "…" + plainNumber(atMost)
		}
	}
	return totals
}

// expectTotals takes a student who is not in the gradebook for one with no points.
func (r *randomTerm) expectTotals(when string, want map[string]string) {
	r.t.Helper()
	got := r.totals()
	for _, s := range r.students {
		if is, expected := got[s.who.Name], want[s.who.Name]; strings.TrimPrefix(is, "0") != strings.TrimPrefix(expected, "0") {
			r.t.Fatalf("%s, the total of %s is %q, want %q", when, s.who.Name, is, expected)
		}
	}
}

// announced gives the totals as a page's preview says that they will be.
func (r *randomTerm) announced(page reply) map[string]string {
	totals := r.totals()
	for _, row := range elementsIn(apptest.Must(html.Parse(strings.NewReader(page.body))), "tr") {
		if name, moves := attribute(row, "data-user"); moves {
			shown := func(cell int) string {
				return regexp.MustCompile(`^[\d.…]*`).FindString(wordsIn(elementsIn(row, "td")[cell]))
			}
			if shown(0) != totals[name] {
				r.t.Fatalf("the preview starts %s from %q, and the gradebook has %q", name, shown(0), totals[name])
			}
			totals[name] = shown(1)
		}
	}
	return totals
}

// send sends a form, and agrees to its preview, if it has one, more often than not.
func (r *randomTerm) send(kind string, form tab) {
	before, answer := r.totals(), form.submit()
	r.expectTotals("after the form for "+kind+" and before any decision", before)
	if answer.status == http.StatusSeeOther || answer.status == http.StatusUnprocessableEntity || r.dice.IntN(4) == 0 {
		return
	}
	want := r.announced(answer.expect(r.t, http.StatusConflict, `id="agree"`))
	r.teacher.formIn(r.t, answer, form.action).submit().expect(r.t, http.StatusSeeOther)
	r.expectTotals("after agreeing to "+kind, want)
	r.previews[kind]++
}

func (r *randomTerm) edit() {
	edits := r.edits(r.assignment())
	kind := pick(r.dice, slices.Sorted(maps.Keys(edits))...)
	r.send(kind, edits[kind]())
}

func (r *randomTerm) someVerdict() job.Result {
	return job.Result{Report: pick(r.dice, report.Report{Verdict: "AC", Score: 100}, report.Report{Verdict: "WA", Score: 37.5}, report.Report{Verdict: "CE"})}
}

func (r *randomTerm) waiting() (count int) {
	for _, depth := range apptest.Must(r.Status.Health(r.t.Context(), access.Operator)).Queue {
		if depth.Priority == store.Judging {
			count = depth.Queued
		}
	}
	return count
}

// work is what students and the judge do. Many of its submissions are refused, and some are left waiting.
func (r *randomTerm) work() {
	for range 4 {
		_, _ = r.Submissions.Submit(r.t.Context(), r.student().who.Actor, pick(r.dice, r.problems...), "", anySource)
	}
	for range r.waiting() - r.dice.IntN(3) {
		finishNext(r.t, r.Judge, false, r.someVerdict())
	}
}

// wait lets time pass, and a student start or finish an exam. None of that may move a total.
func (r *randomTerm) wait() {
	before, who := r.totals(), r.student().who.Actor
	r.now = r.now.Add(pick(r.dice, time.Minute, time.Hour, 11*time.Hour))
	if a := r.assignment(); r.dice.IntN(3) > 0 {
		_ = r.Exams.Start(r.t.Context(), who, a.ID, "")
	} else {
		_ = r.Exams.Finish(r.t.Context(), who, a.ID)
	}
	r.expectTotals("after time has passed", before)
}

// override needs no preview for the points that the instructor types, but does for taking them away.
func (r *randomTerm) override() {
	page := "/gradebook/" + r.student().who.ID + "/" + pick(r.dice, r.problems...)
	if form := r.form(page, page); r.dice.IntN(2) == 0 {
		r.send("removing an override", form.with("remove", "1"))
	} else {
		form.with("points", "5.5", "reason", "oral exam").submit().expect(r.t, http.StatusSeeOther)
	}
}

// markByHand gives every item to all the work that waits, which needs no preview either. It then changes and releases a rubric.
func (r *randomTerm) markByHand() {
	a, ctx, teacher := r.assignment(), r.t.Context(), r.teacher.who.Actor
	if a.ID == "" {
		return
	}
	key := store.RubricKey{AssignmentID: a.ID, ProblemID: pick(r.dice, a.Problems...).ProblemID}
	page := taskPath(key)
	r.send("rubric", r.teacher.open(r.t, page+"/rubric").with("points", pick(r.dice, "10", "3.33"), "name-new0", "Style", "points-new0", "-1.25"))
	sheet, _ := r.Reviews.Sheet(ctx, teacher, key, review.Filter{State: review.StateToDo}) // There is none if the form was given up.
	for _, row := range sheet.Rows {
		id := row.Submission.ID
		choices := review.Choices{Revision: apptest.Must(r.Reviews.Feedback(ctx, teacher, id)).Mark.Revision, SeenID: id}
		for _, item := range sheet.Rubric.Items {
			choices.ItemIDs = append(choices.ItemIDs, item.ID)
		}
		apptest.Must(r.Reviews.SaveMark(ctx, teacher, id, choices))
	}
	if sheet.Rubric != nil {
		r.send("release", r.form(page, page+"/release").with("withdraw", pick(r.dice, "", "", "", "1")))
		r.send("rubric item", r.teacher.open(r.t, page+"/rubric").with(fmt.Sprint("points-", sheet.Rubric.Items[0].ID), pick(r.dice, "-0.5", "-2")))
	}
}

func (r *randomTerm) rejudge() {
	ctx := r.t.Context()
	id, err := r.Rejudges.Start(ctx, access.Operator, rejudge.Request{ProblemID: pick(r.dice, r.problems...), Rerun: true})
	if err != nil {
		return
	}
	for apptest.Must(r.Rejudges.Find(ctx, access.Operator, id)).Remaining > 0 {
		finishNext(r.t, r.Judge, true, r.someVerdict())
	}
	page := r.teacher.get("/rejudges/" + id)
	want := r.announced(page)
	r.teacher.formIn(r.t, page, "/rejudges/"+id).with("apply", "1").submit().expect(r.t, http.StatusSeeOther)
	r.expectTotals("after a rejudge", want)
	if strings.Contains(page.body, `id="moves"`) {
		r.previews["rejudge"]++
	}
}

// reportedTotals has each view's totals, by student.
func (r *randomTerm) reportedTotals() map[string]map[string]string {
	ofTable := func(rows [][]string) map[string]string {
		totals := map[string]string{}
		for _, row := range rows[1:] {
			totals[row[2]] = row[len(row)-1]
		}
		return totals
	}
	ofCSV := func(address string) map[string]string {
		return ofTable(apptest.Must(csv.NewReader(strings.NewReader(r.teacher.get(address).body)).ReadAll()))
	}
	book := apptest.Must(excelize.OpenReader(strings.NewReader(r.teacher.get("/exports/grades.xlsx").body)))
	views := map[string]map[string]string{"CSV": ofCSV("/exports/grades.csv"), "xlsx": ofTable(apptest.Must(book.GetRows("Sheet1"))), "API": {}, "page": {}}
	page := apptest.Must(html.Parse(strings.NewReader(r.teacher.get("/gradebook").body)))
	for _, link := range elementsIn(page, "a") {
		if address := attributeOr(link, "href", ""); strings.HasPrefix(address, "/exports/grades.csv") {
			views["page's CSV"] = ofCSV(address)
		}
	}
	for _, body := range elementsIn(page, "tbody") {
		for _, row := range elementsIn(body, "tr") {
			views["page"][wordsIn(elementsIn(row, ".who")[0])] = strings.Fields(wordsIn(elementsIn(row, ".total")[0]))[0]
		}
	}
	var api struct{ Students []apiStudent }
	r.must(json.Unmarshal([]byte(r.teacher.get("/api/v1/gradebook").body), &api))
	for _, s := range api.Students {
		if views["API"][s.User] = "pending"; s.Total != nil {
			views["API"][s.User] = plainNumber(*s.Total)
		}
	}
	return views
}

var ownTotal = regexp.MustCompile(`so far: ([\d.]+) of`)

func (r *randomTerm) expectAgreement() {
	totals, views := r.totals(), r.reportedTotals()
	for _, s := range r.students {
		earned, _, waits := strings.Cut(totals[s.who.Name], "…")
		want := map[bool]string{false: earned, true: "pending"}[waits]
		for view, reported := range views {
			if reported[s.who.Name] != want {
				r.t.Fatalf("the %s gives %s %q, want %q", view, s.who.Name, reported[s.who.Name], want)
			}
		}
		if _, active := totals[s.who.Name]; !active {
			continue
		}
		// Someone who is sitting an exam is shown nothing else.
		own := s.get("/").expect(r.t, http.StatusOK)
		if strings.Contains(own.body, "exam-bar") {
			continue
		}
		if shown := append(ownTotal.FindStringSubmatch(own.body), "", "0")[1]; shown != earned || strings.Contains(own.body, "may raise it") != waits {
			r.t.Fatalf("%s is shown %s, and the gradebook has %s", s.who.Name, shown, totals[s.who.Name])
		}
	}
}

func TestNoEditMovesATotalUnannouncedAndEveryViewAgrees(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	previews := map[string]int{}
	for seed := range testenv.Count(2, 60) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := newRandomTerm(t, uint64(seed), previews)
			for _, problem := range r.problems[:2] {
				r.send("new assignment", r.edits(store.Assignment{})["new assignment"]().with("problem-"+problem, "on"))
			}
			for range 25 {
				// One account sends all the forms, faster than a person may.
				r.teacher.server.floods = newFloodLimiter()
				r.work()
				r.edit()
				pick(r.dice, r.edit, r.edit, r.wait, r.wait, r.override, r.rejudge, r.markByHand)()
				r.expectAgreement()
			}
		})
	}
	if t.Log(previews); len(previews) < 5 {
		t.Errorf("too few kinds of edit moved any points to prove much: %v", previews)
	}
}
