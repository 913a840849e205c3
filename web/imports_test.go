package web

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/format/bundle"
	"judge/internal/service/authoring"
	"judge/internal/service/packages"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

func init() {
	for _, route := range []string{"POST /imports/:import/decide", "POST /problems/:problem/package", "POST /api/v1/imports", "GET /api/v1/imports/:import"} {
		whoMay[route] = teaching
	}
	formCases["/problems/:problem/package"] = formCase{
		storesNothing: true, prepare: onOwnPage("/history", "/package"), typed: []string{"links-within", "."}, chosen: []string{"folder@empty/a", ""},
	}
	formCases["/imports/:import/decide"] = formCase{chosen: []string{"outcome-0", "updated"}, prepare: func(r *room) func() tab {
		archive := bundle.TextUpload("own.zip", zipOfTexts(packageFiles("own", "1")...))
		page := "/imports/" + apptest.Must(r.ownProblem().Packages.StartImportAll(r.t.Context(), r.teacher.who.Actor, []bundle.Upload{archive}, packages.Request{Ask: true}))
		form := r.teacher.formIn(r.t, r.endOfImport(page), page+"/decide")
		return func() tab { return form }
	}}
}

// packageFiles alternates the paths and contents of a package that has one test and no program.
func packageFiles(folder, answer string) []string {
	return []string{
		folder + "/problem.yaml", "name: Echo\nlimits: {time_limit: 1}", folder + "/problem_statement/problem.md", "Say it again.",
		folder + "/data/sample/1.in", "1\n", folder + "/data/sample/1.ans", answer + "\n",
	}
}

func (r *room) endOfImport(page string) (got reply) {
	apptest.Eventually(r.t, "the import ends", func() bool {
		got = r.teacher.get(page).expect(r.t, http.StatusOK)
		return strings.Contains(got.body, `data-ended="true"`)
	})
	return got
}

// upload sends a zip through a form, and gives the import's address.
func (r *room) upload(form tab, pathsAndContents ...string) string {
	r.t.Helper()
	return form.with("zip@upload.zip", zipOfTexts(pathsAndContents...)).submit().expect(r.t, http.StatusSeeOther).header.Get("Location")
}

func (r *room) importForm() tab {
	for _, form := range r.teacher.formsIn(r.teacher.get("/new-problem"), "") {
		if form.multipart {
			return form
		}
	}
	panic("the page has no form for a package")
}

func (r *room) versionOf(id string) int {
	return apptest.Must(r.Problems.Find(r.t.Context(), access.Operator, id)).Version
}

func (r *room) acceptedIn(id string) {
	apptest.Must(r.Submissions.Submit(r.t.Context(), r.teacher.who.Actor, id, "", anySource))
	finishNext(r.t, r.Judge, false, job.Result{Report: report.Report{Verdict: "AC"}})
}

func TestAnUpdateInTheBrowserWaitsForADecisionOnWhatItShowed(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	r.acceptedIn("own")
	page := r.upload(r.form(own+"/history", own+"/package"), packageFiles("anything", "1")...)
	shown := r.endOfImport(page).expect(t, http.StatusOK, "Tests removed (2): b, c", "The title becomes “Echo”", "Students could then read these tests",
		"Version 4: Added a test: c", "One submission would have its verdict")
	older := r.teacher.formIn(t, shown, page+"/decide").with("outcome-0", "updated")

	settings := authoring.Settings{Limits: problem.Limits{CPUMillis: 9000, MemoryMiB: 64, OutputMiB: 1}, Feedback: problem.VerdictOnly, Hidden: true}
	r.must(r.Authoring.SaveSettings(t.Context(), access.Operator, "own", 0, settings))
	// The second time, the package has been compared again, and this tab still shows the first comparison.
	for range 2 {
		older.submit().expect(t, http.StatusUnprocessableEntity, "has changed since", "from 9 s")
	}
	if version := r.versionOf("own"); version != 5 {
		t.Fatalf("with no decision on what it would do, the package made version %d", version)
	}
	r.form(page, page+"/decide").with("outcome-0", "updated").submit().expect(t, http.StatusSeeOther)
	r.teacher.get(page).expect(t, http.StatusOK, "updated to version 6", `href="/problems/own/rejudge"`)
	older.submit().expect(t, http.StatusUnprocessableEntity, "no longer waits")
	r.teacher.get(own+"/history").expect(t, http.StatusOK, "Updated from a package.")

	r.teacher.get(builtIn+"/history").expect(t, http.StatusOK).lacks(t, "Update from a package")
	r.teacher.post(builtIn+"/package", "zip@a.zip", zipOfTexts(packageFiles("a", "1")...)).expect(t, http.StatusUnprocessableEntity, "built-in problem cannot be updated")
}

func TestTheImportFormOffersToUpdateNamesakes(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	contest := func(answer string) (files []string) {
		for _, name := range []string{"a", "b", "c"} {
			files = append(files, packageFiles(name, answer)...)
		}
		return files
	}
	r.endOfImport(r.upload(r.importForm(), contest("1")...)).expect(t, http.StatusOK, "3 added, 0 updated")

	page := r.upload(r.importForm(), append(contest("2"), "d/problem.yaml", "[")...)
	shown := r.endOfImport(page).expect(t, http.StatusOK, "3 packages would change", "upload.zip/d", "Nothing of the package was kept")
	r.teacher.formIn(t, shown, page+"/decide").with("outcome-1", "added", "outcome-2", "skipped").submit().expect(t, http.StatusSeeOther)
	r.teacher.get(page).expect(t, http.StatusOK, "1 added, 1 updated, 0 unchanged, 1 skipped, 1 not imported", `href="/problems/b-2"`)
	if a, b, c := r.versionOf("a"), r.versionOf("b"), r.versionOf("c"); a != 2 || b != 1 || c != 1 {
		t.Errorf("the versions are %d, %d and %d", a, b, c)
	}
	r.endOfImport(r.upload(r.importForm(), packageFiles("a", "2")...)).expect(t, http.StatusOK, "nothing has changed")
	// A client of the released form is not asked.
	r.endOfImport(r.upload(r.importForm().without("ask"), packageFiles("a", "2")...)).expect(t, http.StatusOK, `href="/problems/a-2"`)
}

func TestImportingByAPI(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	const address = "/api/v1/imports"
	read := func(got reply, status int) (result apiImport) {
		t.Helper()
		r.must(json.Unmarshal([]byte(got.expect(t, status).body), &result))
		return result
	}
	first, second := zipOfTexts(packageFiles("a", "1")...), zipOfTexts(packageFiles("a", "2")...)
	begun := r.teacher.post(address, "file@a.zip", first, "publish", "true").expect(t, http.StatusAccepted)
	if got := read(r.teacher.get(begun.header.Get("Location")+"?wait=true"), http.StatusOK); got.Status != "done" || got.Packages[0].Problem != "a" {
		t.Errorf("the first import gives %+v", got)
	}
	r.acceptedIn("a")

	rehearsed := read(r.teacher.post(address, "file@a.zip", second, "update", "a", "dry_run", "true", "wait", "true"), http.StatusOK).Packages[0]
	if rehearsed.Outcome != packages.Updated || rehearsed.Stale != 1 || r.versionOf("a") != 1 {
		t.Errorf("the dry run gives %+v, and leaves version %d", rehearsed, r.versionOf("a"))
	}
	got := read(r.teacher.post(address, "file@bad.zip", "no zip", "file@a.zip", second, "update_existing", "true", "wait", "true"), http.StatusUnprocessableEntity)
	bad, updated := got.Packages[0], got.Packages[1]
	if got.Error != "Not imported: bad.zip" || !strings.Contains(bad.Error, "a folder or a zip") {
		t.Errorf("the bad package gives %q and %+v", got.Error, bad)
	}
	if updated.Version != 2 || updated.Changes[0].Kind != "tests-answers" || updated.Stale != 1 {
		t.Errorf("the update gives %+v", updated)
	}
	r.teacher.get(updated.Rejudge).expect(t, http.StatusOK)

	for want, fields := range map[string][]string{
		"no problem with that id": {"update", "nothing"}, "built-in": {"update", "expansion"}, "only one of these": {"update", "a", "id", "b"},
		"An id is for one package": {"update", "a", "file@b.zip", first},
	} {
		r.teacher.post(address, append(fields, "file@a.zip", first)...).expect(t, http.StatusUnprocessableEntity, want)
	}
}

func TestUpdatingFromAPackageInABrowser(t *testing.T) {
	t.Parallel()
	testenv.Soak(t)
	for _, locale := range []string{"en", "ko"} {
		r := newRoom(t).withTeacher().ownProblem()
		r.acceptedIn("own")
		b := openBrowser(t, r.Judge)
		b.become(r.teacher.who)
		b.visit(own + "/history")
		if locale == "ko" {
			b.follow(`form[action="/language"] button`)
		}
		b.click("#from-package summary")
		b.upload("[name=zip]", "own.zip", zipOf(packageFiles("own", "1")...))
		b.look("update-form-" + locale)
		b.follow("#from-package button")
		b.wait("#update")
		b.look("update-preview-" + locale)
		b.follow("#update")
		b.wait(`.stale a[href="/problems/own/rejudge"]`)
		b.look("update-done-" + locale)

		b.visit("/new-problem")
		b.look("new-problem-" + locale)
		b.upload("[name=zip]", "term.zip", zipOf(append(append(packageFiles("own", "2"), packageFiles("new", "1")...), "bad/problem.yaml", "[")...))
		b.follow("#import button")
		b.wait("#decide")
		b.look("import-several-" + locale)
		b.follow("#decide")
		if b.look("import-several-done-" + locale); r.versionOf("own") != 6 {
			t.Errorf("two updates of version 4 made version %d", r.versionOf("own"))
		}
	}
}

func TestAMisspeltOrEmptyFieldImportsNothing(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	r.teacher.post("/api/v1/imports", "file@a.zip", "a", "dry-run", "true").expect(t, http.StatusUnprocessableEntity, "dry-run", "dry_run")
	r.teacher.post("/api/v1/imports", "file@a.zip", "a", "update", "").expect(t, http.StatusUnprocessableEntity, "is empty")
}
