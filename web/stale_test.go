package web

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/service/authoring"
	"judge/internal/value/problem"
)

// expectTests compares the draft's tests with their names, of which a sample's ends in a star.
func (r *room) expectTests(want ...string) {
	r.t.Helper()
	var got []string
	for _, test := range apptest.Must(r.Authoring.Suite(r.t.Context(), access.Operator, "own")).Tests {
		got = append(got, test.Name+map[bool]string{true: "*"}[test.Sample])
	}
	if !slices.Equal(got, want) {
		r.t.Errorf("the tests are %v, want %v", got, want)
	}
}

// refusedAsStale sends the form, and gives the one that comes back.
func (r *room) refusedAsStale(form tab, parts ...string) tab {
	r.t.Helper()
	return r.teacher.formIn(r.t, form.submit().expect(r.t, http.StatusConflict, parts...), form.action)
}

func TestRowsFromAnOlderTabFollowTheirTests(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	older := r.teacher.open(t, own+"/tests").with("sample-2", "on")
	r.save(own+"/tests", "retire-1", "on")
	r.refusedAsStale(older, "a: <strong>removed").submit().expect(t, http.StatusSeeOther)
	r.expectTests("b*", "c")
}

func TestARowFromAnOlderTabWhoseTestIsGoneLandsOnNoOther(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	older := r.teacher.open(t, own+"/tests").with("sample-1", "on", "retire-2", "on")
	r.save(own+"/tests", "retire-1", "on", "position-3", "0")
	r.refusedAsStale(older).submit().expect(t, http.StatusSeeOther)
	r.expectTests("c")
}

func TestARowFromAnOlderTabDoesNotLandOnATestWithTheSameInput(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	id := apptest.Must(r.ImportText("-- problem.yaml --\nname: Twins\nlimits:\n  time_limit: 1\n" +
		"-- data/sample/s.in --\n1\n-- data/sample/s.ans --\n1\n-- data/secret/a.in --\n1\n-- data/secret/a.ans --\n1\n" +
		"-- data/secret/b.in --\n2\n-- data/secret/b.ans --\n2\n")).ID
	older := r.teacher.open(t, "/problems/"+id+"/tests").with("retire-1", "on")
	r.save(older.action, "retire-1", "on")
	r.refusedAsStale(older).expectField(t, "retire-1", "")
}

func TestAGroupThatIsGoneMustBeChosenAgain(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	r.save(own+"/settings", "group-0", "small", "points-0", "20", "group-1", "large", "points-1", "80")
	table := r.teacher.open(t, own+"/tests").with("group-3", "large")
	preview := r.teacher.formIn(t, r.teacher.open(t, own+"/add").with("input", "4", "answer", "4").submit(), own+"/add/save").with("group", "large")
	r.save(own+"/settings", "group-1", "big")
	r.refusedAsStale(table).expectField(t, "group-3", "")
	r.refusedAsStale(preview).expectField(t, "group", "")
}

func TestALinkFromAnOlderTabOpensTheTestThatWasListed(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	link := regexp.MustCompile(own + `/tests/1[^"]*`).FindString(r.teacher.get(own + "/tests").body)
	r.save(own+"/tests", "retire-1", "on")
	r.teacher.get(link).expect(t, http.StatusOK, ": a</h2>")
}

func TestAProgramThatWasRemovedMeanwhileKeepsItsSourceInTheForm(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	r.saveProgram(authoring.Reference, echoing)
	older := r.teacher.open(t, own+"/program?path=reference/main.c")
	r.must(r.Authoring.RemoveProgram(t.Context(), access.Operator, "own", "reference/main.c"))
	again := r.refusedAsStale(older)
	again.expectField(t, "language", "c")
	again.expectField(t, "source", echoing)
}

func TestReleasedFieldsFromAnOlderVersionAreNotPutIntoTheNewTable(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	form := r.teacher.open(t, own+"/tests").without(idField, basisField).with("retire-1", "on", "sample-2", "on")
	form.submit().expect(t, http.StatusSeeOther)
	r.teacher.formIn(t, form.submit().expect(t, http.StatusUnprocessableEntity, "has changed"), form.action).submit().expect(t, http.StatusSeeOther)
	r.expectTests("b*", "c")
}

func TestSettingsFromAnOlderTabDoNotPublishAHiddenProblem(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	older := r.teacher.open(t, builtIn+"/settings").with("memory", "100")
	r.save(builtIn+"/settings", "hidden", "on")
	r.refusedAsStale(older, "ticked").submit().expect(t, http.StatusSeeOther)
	if p := apptest.Must(r.Problems.Find(t.Context(), access.Operator, "expansion")); p.Published || p.Limits.MemoryMiB != 100 {
		t.Errorf("published: %t, with %d MiB", p.Published, p.Limits.MemoryMiB)
	}
}

func TestAChangeThatAFormDoesNotShowDoesNotMakeItStale(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	older := r.teacher.open(t, own+"/settings").with("memory", "100")
	r.save(own+"/tests", "name-1", "first")
	older.submit().expect(t, http.StatusSeeOther)
	r.expectTests("first", "b", "c")
}

func TestAStatementEditedInTwoTabsShowsBothTexts(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	older := r.teacher.open(t, own+"/edit").with("text", "Mine.\nTwo lines.")
	r.save(own+"/edit", "text", "Theirs.\n<b>Newer.</b>")
	r.refusedAsStale(older, "Theirs.\n&lt;b&gt;Newer.", "You changed this too").expectField(t, "text", "Mine.\nTwo lines.")
	r.teacher.get(own).expect(t, http.StatusOK, "Theirs.")
}

func TestAPreviewedTestGetsTheAnswerOfTheNewReference(t *testing.T) {
	t.Parallel()
	for name, dropped := range map[string][]string{"a page": nil, "a released client": {idField, basisField, "version", "from-reference-0"}} {
		t.Run(name, func(t *testing.T) {
			r := newRoom(t).withTeacher().ownProblem()
			r.saveProgram(authoring.Reference, echoing)
			preview := r.teacher.formIn(t, r.teacher.open(t, own+"/add").with("input", "9").submit(), own+"/add/save").without(dropped...)
			r.saveProgram(authoring.Reference, squaring)
			refused := preview.submit()
			r.expectTests("a", "b", "c")
			if dropped == nil {
				r.teacher.formIn(t, refused.expect(t, http.StatusConflict, "81"), preview.action).submit().expect(t, http.StatusSeeOther)
				r.teacher.get(own+"/tests/4/ans").expect(t, http.StatusOK, "81")
			}
		})
	}
}

func TestFormsWorkAtTheLimitOfTests(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	r := newRoom(t).withTeacher().ownProblem()
	r.save(own+"/settings", "group-0", "all", "points-0", "100")
	var files []string
	for i := 4; i <= problem.MaxTests; i++ {
		files = append(files, fmt.Sprintf("%04d.in", i), fmt.Sprintln(i), fmt.Sprintf("%04d.ans", i), "1\n")
	}
	preview := r.teacher.post(own+"/add", "files@tests.zip", string(zipOf(files...))).expect(t, http.StatusOK)
	r.teacher.formIn(t, preview, own+"/add/save").submit().expect(t, http.StatusSeeOther)

	table := r.teacher.open(t, own+"/tests")
	for number := 1; number <= problem.MaxTests; number++ {
		table.fields.Set(fmt.Sprint("sample-", number), "on")
		table.fields.Set(fmt.Sprint("note-", number), strings.Repeat("글", 500))
	}
	table.with("retire-1", "on").submit().expect(t, http.StatusSeeOther)
	if count := apptest.Must(r.Problems.Find(t.Context(), access.Operator, "own")).TestCount; count != problem.MaxTests-1 {
		t.Errorf("%d tests are left, want %d", count, problem.MaxTests-1)
	}
}
