package web

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/course"
	"judge/internal/service/review"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

func TestAMarkIsHiddenAndUncountedUntilItIsReleased(t *testing.T) {
	t.Parallel()
	r := newMarkingRoom(t)
	ann, id := r.student("ann")
	r.mark(r.assistant, id, "item-1", "on", "adjustment", "−0,25", "note", "SECRET NOTE")
	r.comment(r.assistant, id, "SECRET COMMENT")
	pages := []string{"/", "/submissions/" + id, "/api/v1/submissions/" + id + "/review"}
	expectHidden := func() {
		t.Helper()
		for _, page := range pages {
			r.as(ann).get(page).expect(t, http.StatusOK).lacks(t, "SECRET", "Unclear", "7.75", "new feedback")
		}
		r.expectTotal("ann", 40)
	}
	expectHidden()
	r.teacher.get("/gradebook").expect(t, http.StatusOK, `id="unreleased"`, "7.75 not released")

	r.agree(r.form(r.path, r.path+"/release"), "47.75")
	r.as(ann).get("/").expect(t, http.StatusOK, "new feedback", "47.75 of 50")
	for _, page := range pages[1:] {
		r.as(ann).get(page).expect(t, http.StatusOK, "SECRET NOTE", "SECRET COMMENT", "Unclear names", "7.75").lacks(t, "Repeated code")
	}
	r.as(ann).get("/").lacks(t, "new feedback")
	r.teacher.get("/log").expect(t, http.StatusOK, "Marked ann by hand", "Unclear names (-2)", "Released the manual marks")

	r.agree(r.form(r.path, r.path+"/release").with("withdraw", "1"))
	expectHidden()
}

func TestChangingARubricMovesItsMarksThroughThePreview(t *testing.T) {
	t.Parallel()
	r := newMarkingRoom(t)
	ann, annsWork := r.student("ann")
	bo, bosWork := r.student("bo")
	r.mark(r.assistant, annsWork, "item-1", "on", "item-2", "on")
	r.mark(r.assistant, bosWork, "item-2", "on")
	rubric := func(namesAndValues ...string) tab { return r.teacher.open(t, r.path+"/rubric").with(namesAndValues...) }

	rubric("points-1", "-1").submit().expect(t, http.StatusConflict, `data-user="ann"`, "4.5 not released", "5.5 not released").lacks(t, `data-user="bo"`)
	r.release()
	r.expectTotal("ann", 44.5)
	r.as(ann).get("/submissions/" + annsWork)
	r.as(bo).get("/submissions/" + bosWork)

	r.agree(rubric("points-1", "-9"))
	r.expectTotal("ann", 40)
	r.as(ann).get("/").expect(t, http.StatusOK, "new feedback")
	r.as(bo).get("/").lacks(t, "new feedback")
	r.agree(rubric("remove-2", "on"))
	r.expectTotal("ann", 41)
	r.expectTotal("bo", 50)

	for refusal, fields := range map[string][]string{
		"no item deducts": {"points-1", "2"}, "no item adds": {"start", "zero"}, "needs a description": {"name-1", " "}, "would change nothing": {"points", "0"},
		"must be a number": {"points-1", "two"}, "at most 200": {"name-1", strings.Repeat("가", review.MaxItemLength+1)},
	} {
		rubric(fields...).submit().expect(t, http.StatusUnprocessableEntity, refusal)
	}
	rubric("name-new3", strings.Repeat("가", review.MaxItemLength), "points-new3", "-1", "position-new3", "1").submit().expect(t, http.StatusSeeOther)
	if items := apptest.Must(r.Reviews.Rubric(t.Context(), access.Operator, r.key)).Rubric.Items; len(items) != 2 || items[1].ID != 1 {
		t.Errorf("the new item is not first: %v", items)
	}

	r.must(r.Gradebook.SetOverride(t.Context(), access.Operator, r.key.For(bo.ID), new(25.0), "oral", false))
	page := "/assignments/" + r.key.AssignmentID
	r.form(page, page+"/delete").with("sure", "on").submit().expect(t, http.StatusUnprocessableEntity, "has a rubric")
	r.agree(r.form(r.path+"/rubric", r.path+"/rubric/delete").with("sure", "on"))
	r.expectTotal("ann", 40)
	r.expectTotal("bo", 20)
}

func TestTwoMarkersNeverOverwriteEachOther(t *testing.T) {
	t.Parallel()
	r := newMarkingRoom(t)
	ann, first := r.student("ann")
	second := r.handIn(ann, r.key.ProblemID, accepted, anySource)
	r.release()

	older := r.deskForm(r.teacher.who, second, "/mark").with("item-2", "on")
	r.mark(r.assistant, second, "item-1", "on")
	merged := r.teacher.formIn(t, older.submit().expect(t, http.StatusConflict, "saved by assistant"), older.action)
	r.expectTotal("ann", 48)
	merged.submit().expect(t, http.StatusSeeOther)
	r.expectTotal("ann", 44.5)

	// These forms have different addresses, so only the mark's revision stands between them.
	forms := []tab{r.deskForm(r.teacher.who, first, "/mark").with("adjustment", "1", "move", "on"), r.deskForm(r.assistant, second, "/mark").with("adjustment", "2")}
	statuses := make([]int, len(forms))
	var markers sync.WaitGroup
	for i, form := range forms {
		markers.Go(func() { statuses[i] = form.without(basisField).submit().status })
	}
	markers.Wait()
	r.expectTotal("ann", 45.5+float64(slices.Index(statuses, http.StatusSeeOther)))
	if !slices.Contains(statuses, http.StatusUnprocessableEntity) {
		t.Errorf("neither of two marks saved at once was refused: %v", statuses)
	}
}

func TestALaterSubmissionNeitherInheritsNorDropsAMark(t *testing.T) {
	t.Parallel()
	r := newMarkingRoom(t)
	ann := r.User("ann", store.Student)
	first := r.handIn(ann, r.key.ProblemID, halfRight, anySource)
	r.mark(r.assistant, first, "item-1", "on")
	r.release()
	expectOutdated := func(want bool) {
		t.Helper()
		for page, sign := range map[string]string{r.path: `id="outdated"`, "/gradebook?state=outdated": ">ann<", "/api/v1/gradebook": `"outdated":true`} {
			if got := strings.Contains(r.teacher.get(page).expect(t, http.StatusOK).body, sign); got != want {
				t.Errorf("%s flags the mark as outdated: %t, want %t", page, got, want)
			}
		}
	}
	worse := r.handIn(ann, r.key.ProblemID, report.Report{Verdict: "CE"}, anySource)
	expectOutdated(false)
	r.as(ann).get("/submissions/"+worse).expect(t, http.StatusOK, "is on another submission")

	unaware := r.deskForm(r.assistant, first, "/mark")
	r.now = r.now.Add(2 * time.Hour)
	late := r.handIn(ann, r.key.ProblemID, accepted, anySource)
	r.expectTotal("ann", 30+8)
	expectOutdated(true)
	r.as(ann).get("/submissions/"+late).expect(t, http.StatusOK, "has not been marked by hand")
	unaware.submit().expect(t, http.StatusConflict, "is now the one to mark")

	r.mark(r.assistant, first, "view", "state=requests")
	expectOutdated(true)
	r.mark(r.assistant, first)
	expectOutdated(false)
	r.expectTotal("ann", 30+8)
	r.deskForm(r.assistant, late, "/mark").expectField(t, "item-1", "on")
	r.mark(r.assistant, late)
	r.expectTotal("ann", 30+6)
	r.as(ann).get("/submissions/"+late).expect(t, http.StatusOK, "8 less 25% = 6")
	r.deskForm(r.assistant, first, "/mark").submit().expect(t, http.StatusUnprocessableEntity, "Tick the box")
}

func TestTheInstructorDecidesWhoMarksAndWhetherNamesShow(t *testing.T) {
	t.Parallel()
	r := newMarkingRoom(t)
	zelda, id := r.student("zelda")
	r.mark(r.assistant, id)
	r.release()
	apptest.Must(r.Reviews.AskRegrade(t.Context(), zelda.Actor, id, "Please"))
	older := []tab{r.deskForm(r.assistant, id, "/mark").with("item-1", "on"), r.deskForm(r.assistant, id, "/threads/1").with("reply-1", "No")}

	r.save(r.path+"/rubric", "assistants", "", "anonymous", "on")
	for _, form := range older {
		form.submit().expect(t, http.StatusForbidden)
	}
	r.deskForm(r.assistant, id, "/comments").with("comment", "Still allowed").submit().expect(t, http.StatusSeeOther)
	for _, page := range []string{r.path, deskPath(id), "/marking/requests"} {
		r.as(r.assistant).get(page).expect(t, http.StatusOK, "Student ").lacks(t, "zelda", zelda.ID)
	}
	r.as(r.assistant).get(r.path+"/marks.csv").expect(t, http.StatusForbidden)
	r.teacher.get(r.path+"/marks.csv").expect(t, http.StatusOK, ",zelda,Marked,"+id+",assistant,,,0,10,0,10,")
}

// loopOver is one of two unlike programs, with its own names.
func loopOver(kind int, name string) program.Source {
	text := []string{
		"int main(void) {\n  long X = 0, v;\n  while (scanf(\"%ld\", &v) == 1) { if (v > X) X = v; else if (v < 0) X -= v * 2; }\n  printf(\"%ld\\n\", X % 7 + (X >> 3));\n  return 0;\n}\n",
		"static int X[100][100];\nint walk(int a, int b) { return a < 1 || b < 1 ? 1 : X[a][b] ? X[a][b] : (X[a][b] = walk(a - 1, b) + walk(a, b - 1)); }\nint main(void) { putchar(walk(9, 9) & 127); }\n",
	}[kind]
	return program.SingleFile("main.c", "", []byte(strings.ReplaceAll(text, "X", name)))
}

func TestTheOrderPutsLikeWorkTogetherAndASplitKeepsItSo(t *testing.T) {
	t.Parallel()
	r := newMarkingRoom(t)
	ids := map[string]string{}
	for i, name := range strings.Split("abcdef", "") {
		who := r.User(name, store.Student)
		if name == "c" || name == "f" {
			ids[name] = r.handIn(who, r.key.ProblemID, halfRight, anySource, report.Explanation{Behaviour: &report.Behaviour{Fingerprint: "same"}})
		} else {
			ids[name] = r.handIn(who, r.key.ProblemID, accepted, loopOver(i%3, name))
		}
	}
	listed := func(filter review.Filter) (names string) {
		for _, row := range apptest.Must(r.Reviews.Sheet(t.Context(), access.Operator, r.key, filter)).Rows {
			names += row.Login
		}
		return names
	}
	order := listed(review.Filter{Similar: true})
	kinds := strings.NewReplacer("c", "M", "f", "M", "d", "a", "e", "b")
	if got := kinds.Replace(order); got != "MMaabb" && got != "MMbbaa" {
		t.Fatalf("the order is %s, want the shared mistake and then each pair of like programs", order)
	}

	r.deskForm(r.assistant, ids["c"], "/comments").with("comment", "Mind the empty input.", "group", "on").submit().expect(t, http.StatusSeeOther)
	r.teacher.get("/submissions/"+ids["f"]).expect(t, http.StatusOK, "Mind the empty input.")
	r.teacher.get("/submissions/"+ids["a"]).lacks(t, "Mind the empty input.")

	// The assistant has the first open, so the instructor is led past it.
	r.as(r.assistant).get(deskPath(ids[order[:1]]))
	if got := r.teacher.get(r.path + "/next?order=similar").header.Get("Location"); got != deskPath(ids[order[1:2]])+"?order=similar" {
		t.Errorf("the instructor is led to %s, want the second of the order", got)
	}

	section := apptest.Must(r.Courses.SaveSection(t.Context(), access.Operator, "", "Evening"))
	for _, row := range r.Grades().Rows[2:] {
		if row.User.Name == "c" || row.User.Name == "f" {
			row.User.SectionID = section
			apptest.Must(r.Courses.SavePerson(t.Context(), access.Operator, row.User))
		}
	}
	split := r.form(r.path, r.path+"/split").with("section-"+section, r.assistant.ID)
	split.fields["among"] = []string{r.assistant.ID, r.teacher.who.ID}
	split.submit().expect(t, http.StatusSeeOther)
	if got := listed(review.Filter{MarkerID: r.assistant.ID}) + " " + listed(review.Filter{MarkerID: r.teacher.who.ID}); got != "acdf be" && got != "bcef ad" {
		t.Errorf("the shares are %q, want the section and one pair of like programs for the assistant", got)
	}
}

func TestMarkingGoesIntoTheArchiveAndTheNextTermAndIsErased(t *testing.T) {
	t.Parallel()
	r := newMarkingRoom(t)
	_, id := r.student("ann")
	r.mark(r.assistant, id, "item-2", "on", "note", "=1+1")
	r.deskForm(r.assistant, id, "/comments").with("comment", "A REMARK", "first", "1").submit().expect(t, http.StatusSeeOther)
	r.release()

	var zipped strings.Builder
	r.must(r.Archives.Write(t.Context(), r.teacher.who.Actor, "en", &zipped))
	archive := apptest.Must(zip.NewReader(strings.NewReader(zipped.String()), int64(zipped.Len())))
	for name, want := range map[string]string{
		"marks/1-essay.csv": ",-3.5,0,6.5,0,6.5,'=1+1", "assignments.json": `"title": "Repeated code"`, "log.csv": "ann 40 (+6.5) → 46.5",
		"submissions/ann/essay/000001/comments.json": "A REMARK",
	} {
		if got, err := fs.ReadFile(archive, name); !strings.Contains(string(got), want) {
			t.Errorf("%s lacks %q (%v):\n%s", name, want, err, got)
		}
	}

	next := apptest.Must(r.Courses.StartNextTerm(t.Context(), r.teacher.who.Actor, course.NextTerm{Details: course.Details{Name: "Autumn", TimeZone: "UTC"}, FirstDay: "2027-09-01"}))
	copied := apptest.Must(r.Reviews.Tasks(t.Context(), access.OperatorIn(next)))[0]
	if got := fmt.Sprint(copied.Rubric.Points, " ", copied.Rubric.Items, " ", copied.Rubric.Released); got != "10 [{3 Unclear names -2} {4 Repeated code -3.5}] false" {
		t.Errorf("the next term's rubric is %s", got)
	}
	r.expectTotal("ann", 46.5)

	r.must(r.Courses.End(t.Context(), r.teacher.who.Actor))
	apptest.Must(r.Courses.Erase(t.Context(), r.teacher.who.Actor, "1"))
	if rows := rowsIn(r.Dir); rows["manual_marks"]+rows["threads"]+rows["comments"] != "" || !strings.Contains(rows["rubrics"], copied.ProblemID) {
		t.Errorf("after erasing, the marks are %q, the comments %q and the rubrics %q", rows["manual_marks"], rows["comments"], rows["rubrics"])
	}
}

func TestWorkThatWaitsForSomeoneWhoHasLeftGoesToAnother(t *testing.T) {
	t.Parallel()
	r := newMarkingRoom(t)
	ann, first := r.student("ann")
	r.mark(r.assistant, first)
	r.release()
	apptest.Must(r.Reviews.AskRegrade(t.Context(), ann.Actor, first, "Please"))
	r.handIn(ann, r.key.ProblemID, accepted, anySource)
	r.save("/people/"+r.assistant.ID, "active", "")

	r.teacher.get("/marking/requests").expect(t, http.StatusOK, "Please").lacks(t, "for assistant")
	r.form(r.path, r.path+"/split").with("among", r.teacher.who.ID).submit().expect(t, http.StatusSeeOther)
	r.teacher.get(r.path).expect(t, http.StatusOK, "Mark my share (1 left)")

	r.agree(r.teacher.open(t, "/people/"+ann.ID).with("role", "assistant"))
	for _, action := range []string{"/mark", "/threads/1", "/comments/1"} {
		r.as(ann).post("/submissions/"+first+action, "reply-1", "Granted", "edit-1", "Other").expect(t, http.StatusForbidden)
	}
}

func TestAMarkedSubmissionDoesNotFollowItsProblemBack(t *testing.T) {
	t.Parallel()
	r, ctx := newMarkingRoom(t), apptest.Agreeing(t)
	r.must(r.Reviews.DeleteRubric(ctx, access.Operator, r.key))
	_, id := r.student("ann")
	first := apptest.Must(r.Courses.Assignment(ctx, access.Operator, r.key.AssignmentID))
	emptied, second := first, first
	emptied.Problems, second.ID = []store.AssignedProblem{{ProblemID: "expansion"}}, ""
	apptest.Must(r.Courses.SaveAssignment(ctx, access.Operator, emptied))
	r.key.AssignmentID = apptest.Must(r.Courses.SaveAssignment(ctx, access.Operator, second))
	r.save(taskPath(r.key)+"/rubric", "points", "10")
	r.mark(r.assistant, id)
	r.release()

	apptest.Must(r.Courses.SaveAssignment(ctx, access.Operator, first))
	r.expectTotal("ann", 50)
}

func TestAMarkerAddsAnItemWhileMarking(t *testing.T) {
	t.Parallel()
	r := newMarkingRoom(t)
	ann, annsWork := r.student("ann")
	_, bosWork := r.student("bo")
	older := r.deskForm(r.teacher.who, bosWork, "/mark")
	r.deskForm(r.assistant, annsWork, "/mark").with("new-points", "-1").submit().expect(t, http.StatusUnprocessableEntity, "needs a description")
	r.mark(r.assistant, annsWork, "item-1", "on", "new-item", "Uses `goto`", "new-points", "-1")
	older.with("new-item", "uses `goto`", "new-points", "-1").submit().expect(t, http.StatusSeeOther)
	if items := apptest.Must(r.Reviews.Rubric(t.Context(), access.Operator, r.key)).Rubric.Items; len(items) != 3 {
		t.Errorf("two markers added the same item, and the rubric has %v", items)
	}
	r.as(ann).get("/submissions").lacks(t, ">feedback<")
	r.release()
	r.expectTotal("ann", 47)
	r.expectTotal("bo", 49)
	r.teacher.get(deskPath(bosWork)).expect(t, http.StatusOK, "Uses <code>goto</code>")
	r.as(ann).get("/submissions").expect(t, http.StatusOK, ">feedback<")
}
