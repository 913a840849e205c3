package web

import (
	"net/http"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/submission"
	"judge/internal/value/program"
)

// These use the workspace as a browser with no script does.

// expectDraft checks the first file of the latest draft for the built-in problem.
func (r *room) expectDraft(who apptest.Account, want string) {
	r.t.Helper()
	saved := apptest.Must(r.Submissions.Drafts(r.t.Context(), who.Actor, "expansion")).Saved
	if len(saved) == 0 {
		r.t.Errorf("there is no draft, want %.100q", want)
	} else if got := string(saved[0].Source.Main().Content); got != want {
		r.t.Errorf("the draft is %.100q, want %.100q", got, want)
	}
}

func (r *room) workspace(action string) tab { return r.form(builtIn, builtIn+action) }

func TestEachPostOfTheWorkspaceSavesTheDraft(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	for _, action := range []string{"/submit", "/try", "/draft"} {
		r.workspace(action).with("source", "int x; // "+action).submit().expect(t, http.StatusSeeOther)
		r.workspace(action).expectField(t, "source", "int x; // "+action)
	}
	refused := r.workspace("/try").with("source", "int refused;", "input", "no board")
	for range 2 {
		refused.submit().expect(t, http.StatusUnprocessableEntity)
	}
	r.expectDraft(r.teacher.who, "int refused;")
}

func TestChangingTheLanguageKeepsTheCodeOfEach(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	next := r.workspace("/draft").with("source", "in C", "language", "python").submit().expect(t, http.StatusSeeOther).header.Get("Location")
	python := r.form(next, builtIn+"/draft")
	python.expectField(t, "source", "")
	next = python.with("source", "in Python", "language", "c").submit().header.Get("Location")
	r.form(next, builtIn+"/draft").expectField(t, "source", "in C")
	r.workspace("/draft").expectField(t, "source", "in Python")
}

func TestAnOlderTabDoesNotOverwriteADraftUnasked(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	saving, submitting := r.workspace("/draft"), r.workspace("/submit")
	r.workspace("/draft").with("source", "int newer;").submit().expect(t, http.StatusSeeOther)

	submitting.with("source", "int handed_in;").submit().expect(t, http.StatusSeeOther)
	refused := saving.with("source", "int older;").submit().expect(t, http.StatusConflict, `id="replaced-draft"`, "int newer;")
	r.expectDraft(r.teacher.who, "int newer;")
	r.teacher.formIn(t, refused, saving.action).submit().expect(t, http.StatusSeeOther)
	r.expectDraft(r.teacher.who, "int older;")
}

func TestAnEarlierSubmissionSaysThatItWouldReplaceTheDraft(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	id := apptest.Must(r.Submissions.Submit(t.Context(), r.teacher.who.Actor, "expansion", "", anySource))
	r.workspace("/draft").with("source", "int draft;").submit()
	page := r.teacher.get(builtIn+"?from="+id).expect(t, http.StatusOK, `id="replaced-draft"`)
	r.teacher.formIn(t, page, builtIn+"/submit").expectField(t, "source", string(anySource.Main().Content))
	r.expectDraft(r.teacher.who, "int draft;")
}

func TestAFileAndAnEditedTextAreNotSettledInSilence(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	for _, form := range []tab{r.workspace("/submit"), r.teacher.open(t, own+"/program?duty=wrong_answer")} {
		refused := form.with("source", "int typed;", "file@chosen.c", echoing).submit().expect(t, http.StatusUnprocessableEntity, "also changed the text", "chosen.c")
		again := r.teacher.formIn(t, refused, form.action)
		again.expectField(t, "source", "int typed;")
		again.with("file@chosen.c", echoing).submit().expect(t, http.StatusSeeOther)
	}
	r.expectDraft(r.teacher.who, echoing)
}

func TestFilesAreOpenedAddedAndRemovedWithNoScript(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	const picture = "\x89PNG\r\n\x00\xff"
	upload := string(zipOf("main.py", "open('logo.png')\r\n", "logo.png", picture, "notes.md", "# Notes"))
	form := r.teacher.formIn(t, r.workspace("/draft").with("file@hw.zip", upload).submit().expect(t, http.StatusOK, "notes.md"), builtIn+"/draft")
	form.with("new-file", "util.py").submit().expect(t, http.StatusSeeOther)
	r.workspace("/draft").with("new-file", "other.py", "remove", "2").submit().expect(t, http.StatusSeeOther)

	id := strings.TrimPrefix(r.workspace("/submit").submit().expect(t, http.StatusSeeOther).header.Get("Location"), "/submissions/")
	want := program.Source{Files: []program.File{{Path: "main.py", Content: []byte("open('logo.png')\r\n")}, {Path: "logo.png", Content: []byte(picture)}, {Path: "other.py"}}}
	if got := apptest.Must(r.Submissions.Source(t.Context(), r.teacher.who.Actor, id)); got.Language != "python" || !submission.SameFiles(got, want) {
		t.Errorf("%q was submitted in %s, want %q", got.Files, got.Language, want.Files)
	}
}

func TestADraftIsSavedUpToItsLimit(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	largest := strings.Repeat("\n", submission.MaxDraftBytes)
	r.workspace("/draft").with("source", largest).submit().expect(t, http.StatusSeeOther)
	r.workspace("/draft").with("source", largest+"x").submit().expect(t, http.StatusUnprocessableEntity, "512 KiB")
	r.expectDraft(r.teacher.who, largest)
}

func TestADraftIsPrivateAndGoesWithItsProblem(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	student := visitor{r.teacher.server, r.User("student", store.Student)}
	left := student.formIn(t, student.get(builtIn), builtIn+"/draft").with("source", "int secret;")
	left.submit().expect(t, http.StatusSeeOther)
	left.visitor = r.teacher
	left.submit().expect(t, http.StatusForbidden)
	r.teacher.get(builtIn).lacks(t, "int secret;")
	r.teacher.get(builtIn+"/draft").lacks(t, "int secret;")

	r.form(own, own+"/draft").with("source", "int own;").submit().expect(t, http.StatusSeeOther)
	r.must(r.Authoring.DeleteProblem(t.Context(), access.Operator, "own"))
	if drafts := rowsIn(r.Dir)["drafts"]; strings.Contains(drafts, `"own"`) || !strings.Contains(drafts, `"expansion"`) {
		t.Errorf("the drafts are %s", drafts)
	}
}
