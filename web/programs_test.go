package web

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/service/authoring"
)

func expectPrograms(t *testing.T, judge *apptest.Judge, problemID string, want ...string) {
	t.Helper()
	var got []string
	for _, program := range apptest.Must(judge.Authoring.Programs(t.Context(), access.Operator, problemID)).All {
		got = append(got, program.Path)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the programs are %q, want %q", got, want)
	}
}

func TestTwoKnownSolutionsNamedMainJavaAreBothKept(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	runnertest.Shared(t, "java")
	for _, answer := range []string{"7", "8"} {
		source := "public class Main { public static void main(String[] words) { System.out.println(" + answer + "); } }"
		d.teacher.post(doublingPath+"/program", "duty", "wrong_answer", "file@Main.java", source).expect(t, http.StatusSeeOther)
	}
	expectPrograms(t, d.Judge, "doubling", "wrong_answer/Main.java", "wrong_answer/Main-2.java")
	d.teacher.get(doublingPath+"/program?path=wrong_answer/Main-2.java").expect(t, http.StatusOK, "println(8)", `name="name" value="Main.java"`)
}

func TestTwoValidatorsOfOneNameAreBothKept(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.save("validator", acceptsAll)
	d.teacher.get(doublingPath+"/programs").expect(t, http.StatusOK, "program?duty=validator")
	d.save("validator", "return n > 0 ? 42 : 43;")
	expectPrograms(t, d.Judge, "doubling", "validator/main.c", "validator/main-2.c")
}

func TestAddingTheSameProgramAgainKeepsOne(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	for _, body := range []string{printsZero, addsOne, addsOne, printsZero} {
		d.save("wrong_answer", body)
	}
	expectPrograms(t, d.Judge, "doubling", "wrong_answer/main.c", "wrong_answer/main-2.c")
}

func TestEditingAProgramReplacesThatOne(t *testing.T) {
	t.Parallel()
	for _, duty := range []string{"wrong_answer", "validator"} {
		d := startDoubling(t)
		d.save(duty, "/* FIRST */"+acceptsAll)
		d.save(duty, "/* SECOND */"+acceptsAll)
		d.teacher.post(doublingPath+"/program", "duty", duty, "path", duty+"/main-2.c", "name", "main.c", "language", "c",
			"source", readingProgram("/* EDITED */"+acceptsAll)).expect(t, http.StatusSeeOther)
		expectPrograms(t, d.Judge, "doubling", duty+"/main.c", duty+"/main-2.c")
		d.teacher.get(doublingPath+"/program?path="+duty+"/main.c").expect(t, http.StatusOK, "FIRST")
		d.teacher.get(doublingPath+"/program?path="+duty+"/main-2.c").expect(t, http.StatusOK, "EDITED")

		d.teacher.post(doublingPath+"/program", "duty", duty, "path", duty+"/main.c", "file@other.c", readingProgram(acceptsAll)).expect(t, http.StatusSeeOther)
		expectPrograms(t, d.Judge, "doubling", duty+"/other.c", duty+"/main-2.c")
	}
}

// importWith imports a problem that has the files, and returns an instructor and the problem's id.
func importWith(t *testing.T, files string) (*apptest.Judge, visitor, string) {
	runnertest.Shared(t, "c")
	judge := apptest.Start(t, app.Config{})
	id := apptest.Must(judge.ImportText("-- data/secret/1.in --\n1\n-- data/secret/1.ans --\n2\n-- problem.yaml --\nlimits: {time_limit: 1}\n" + files)).ID
	return judge, visitor{apptest.Must(New(judge.App, Config{})), judge.User("instructor", store.Instructor)}, id
}

func TestReplacingAProgramOfSeveralFilesAsksFirst(t *testing.T) {
	judge, teacher, id := importWith(t, "-- input_validators/strict/limits.h --\n-- input_validators/strict/main.c --\n"+readingProgram(acceptsAll))
	edit := []string{idField, "page", "duty", "validator", "path", "validator/strict", "file@plain.c", readingProgram(acceptsAll)}
	teacher.post("/problems/"+id+"/program", edit...).expect(t, http.StatusUnprocessableEntity, "limits.h", `name="drop-files"`)
	expectPrograms(t, judge, id, "validator/strict")
	teacher.post("/problems/"+id+"/program", append(edit, "drop-files", "on")...).expect(t, http.StatusSeeOther)
	expectPrograms(t, judge, id, "validator/plain.c")
}

func TestAReleasedClientReplacesAProgramOfSeveralFilesUnasked(t *testing.T) {
	judge, teacher, id := importWith(t, twoCheckers)
	teacher.post("/problems/"+id+"/program", "duty", "checker", "file@c.c", readingProgram(acceptsAll)).expect(t, http.StatusSeeOther)
	expectPrograms(t, judge, id, "checker/c.c")
}

var twoCheckers = "validation: custom\n-- output_validators/a.c --\n" + readingProgram(acceptsAll) + "-- output_validators/b.c --\n" + readingProgram(acceptsAll)

func TestEditingOneCheckerKeepsTheOther(t *testing.T) {
	judge, teacher, id := importWith(t, twoCheckers)
	teacher.post("/problems/"+id+"/program", "duty", "checker", "path", "checker/b.c", "file@c.c", readingProgram(acceptsAll)).expect(t, http.StatusSeeOther)
	expectPrograms(t, judge, id, "checker/a.c", "checker/c.c")
}

func TestRemovingOneCheckerKeepsTheOther(t *testing.T) {
	judge, teacher, id := importWith(t, twoCheckers)
	teacher.post("/problems/"+id+"/remove-program", "path", "checker/a.c").expect(t, http.StatusSeeOther)
	expectPrograms(t, judge, id, "checker/b.c")
}

func TestRemovingAProgramThatIsGoneRemovesNoOther(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.save("reference", doubles)
	d.teacher.post(doublingPath+"/remove-program", "path", "reference/earlier.c").expect(t, http.StatusUnprocessableEntity, "earlier.c")
	expectPrograms(t, d.Judge, "doubling", "reference/main.c")
}

func TestAComparisonThatTheReferenceFailsIsRefused(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ answer, reference, comparison, expected, got string }{
		"a space at the end": {"2\n", `puts("2 ");`, "exact", `2<mark><span class="line-end">`, `2<mark><span class="space">`},
		"no line end":        {"2\n", `printf("2");`, "exact", `2<mark><span class="line-end">`, "2<mark></mark>"},
		"a tab":              {"1 2\n", `puts("1\t2");`, "exact", `1<mark><span class="space">`, `1<mark><span class="tab"`},
		"case":               {"a b YES\n", `puts("a  b yes");`, "case", "<mark>YES</mark>", "<mark>yes</mark>"},
		"far into the output": {
			strings.Repeat("1\n", 5000) + "NO\n", `for (int i = 0; i < 5000; i++) puts("1"); puts("No");`, "case", "<mark>NO</mark>", `data-number="5001"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := startDoubling(t)
			apptest.Must(d.Authoring.AddTest(t.Context(), access.Operator, "doubling", authoring.NewTest{Name: "picky"}, bundle.TextUpload("", "0\n"), new(bundle.TextUpload("", c.answer))))
			d.save("reference", `if (n == 1) return puts("2") < 0;`+c.reference)
			d.teacher.post(doublingPath+"/programs", "comparison", c.comparison).expect(t, http.StatusUnprocessableEntity, "picky", c.expected, c.got)
			if flags := apptest.Must(d.Authoring.Programs(t.Context(), access.Operator, "doubling")).Args; len(flags) > 0 {
				t.Errorf("%q was saved", flags)
			}
		})
	}
}

func TestAComparisonThatTheReferencePassesIsSaved(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.save("reference", doubles)
	d.teacher.post(doublingPath+"/programs", "comparison", "exact").expect(t, http.StatusSeeOther)
	d.teacher.get(doublingPath+"/programs").expect(t, http.StatusOK, "space_change_sensitive")
}

func TestAKnownSolutionIsNotSaidToBeTriedWhenSaved(t *testing.T) {
	t.Parallel()
	startDoubling(t).teacher.get(doublingPath+"/program?duty=accepted").expect(t, http.StatusOK, "It is only compiled").lacks(t, "tried first")
}
