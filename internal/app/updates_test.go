package app_test

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"judge"
	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/message"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/format/icpc"
	"judge/internal/judging/importer"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/service/authoring"
	"judge/internal/service/course"
	"judge/internal/service/packages"
	"judge/internal/service/statements"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// echoPackage has no program, so that importing it runs none.
const echoPackage = `-- problem.yaml --
name: Echo
limits: {time_limit: 1}
-- problem_statement/problem.md --
Say it again.
-- data/sample/1.in --
one
-- data/sample/1.ans --
one
-- data/secret/2.in --
two
-- data/secret/2.ans --
two
`

// inFolder moves a package's files into a folder.
func inFolder(folder, text string) string {
	return strings.ReplaceAll("\n"+text, "\n-- ", "\n-- "+folder+"/")[1:]
}

func awaitImport(t *testing.T, service *packages.Service, actor access.Actor, id string) (view packages.ImportView) {
	apptest.Eventually(t, "the import ends", func() bool {
		view = apptest.Must(service.ImportProgress(actor, id, false))
		return view.Ended
	})
	return view
}

// repository imports packages into one course of a judge.
type repository struct {
	*apptest.Judge
	t     *testing.T
	actor access.Actor
	db    *store.Store
}

func newRepository(t *testing.T) repository {
	r := repository{Judge: apptest.Start(t, app.Config{}), t: t, actor: access.Operator}
	r.db = apptest.Must(store.Open(t.Context(), filepath.Join(r.Dir, app.DatabaseName)))
	t.Cleanup(func() { check(t, r.db.Close()) })
	return r
}

func (r repository) try(tree bundle.Tree, request packages.Request) (results []packages.Imported, err error) {
	err = r.Packages.ImportAll(r.t.Context(), r.actor, []packages.Source{{Path: "echo", Name: "echo", Tree: tree}}, request,
		func(packages.Progress) {}, func(imported packages.Imported, _ int) { results = append(results, imported) })
	return results, err
}

// push updates or adds the one package, and expects the outcome.
func (r repository) push(tree bundle.Tree, want packages.Outcome) packages.Imported {
	r.t.Helper()
	if want == packages.Unchanged || want == packages.Failed {
		read := watch(r.t, r.Dir)
		defer func(before rows) {
			if changed := read().changedSince(before); len(changed) > 0 {
				r.t.Errorf("a package that is %s changed %.300q", want, changed)
			}
		}(read())
	}
	got := apptest.Must(r.try(tree, packages.Request{UpdateExisting: true, NewProblem: authoring.NewProblem{Publish: true}}))[0]
	if got.Outcome != want {
		r.t.Fatalf("the package is %s, and should be %s: %v %v", got.Outcome, want, got.Err, got.Update.Differences)
	}
	return got
}

func (r repository) pushText(text string, want packages.Outcome) packages.Imported {
	r.t.Helper()
	return r.push(apptest.Package(text), want)
}

func (r repository) manifest(id string) problem.Manifest {
	return apptest.Must(r.Problems.Find(r.t.Context(), r.actor, id)).Manifest
}

func (r repository) accepted(id string) {
	apptest.Must(r.Submissions.Submit(r.t.Context(), r.User("student", store.Student).Actor, id, "", sourceWith("int main;")))
	taken := apptest.Must(r.Queue.Take(r.t.Context(), job.Filter{Languages: []string{"c"}}))
	check(r.t, r.Queue.Finish(r.t.Context(), job.Result{Ticket: taken.Ticket, Report: report.Report{Verdict: problem.Accepted, Score: 100}}))
}

func kindsOf(differences []message.Message) string {
	var kinds []string
	for _, difference := range differences {
		kinds = append(kinds, strings.TrimPrefix(difference.ID, "update."))
	}
	return strings.Join(kinds, " ")
}

func TestAnUpdateSaysWhatChangedAndWhatIsStale(t *testing.T) {
	r := newRepository(t)
	r.pushText(echoPackage, packages.Added)
	r.accepted("echo")
	r.pushText(echoPackage, packages.Unchanged)
	replace := func(from, to string) string { return strings.ReplaceAll(echoPackage, from, to) }
	const wrong = "-- submissions/wrong_answer/w.c --\nint main;\n"
	for _, c := range []struct {
		text, kinds, revealed string
		stale                 int
	}{
		{text: replace("Say it", "Print it"), kinds: "text-changed"},
		{text: replace("name: Echo", "name: Parrot\nauthor: Anon"), kinds: "title credit"},
		{text: echoPackage + "-- attachments/a.txt --\n", kinds: "files-added"},
		{text: echoPackage + "-- data/secret/3.in --\n3\n-- data/secret/3.ans --\n3\n", kinds: "tests-added", stale: 1},
		{text: replace("data/sample/", "unused/"), kinds: "tests-removed", stale: 1},
		{text: replace("2.in --\ntwo", "2.in --\nTwo"), kinds: "tests-inputs", stale: 1},
		{text: replace("2.ans --\ntwo", "2.ans --\n2"), kinds: "tests-answers", stale: 1},
		{text: replace("secret/2", "sample/2"), kinds: "tests-edited", revealed: "sample-2"},
		{text: replace("time_limit: 1", "time_limit: 2"), kinds: "limits", stale: 1},
		{text: replace("time_limit: 1", "time_limit: 1, code: 9"), kinds: "code-limit", stale: 1},
		{text: replace("name: Echo", "name: Echo\ntype: scoring"), kinds: "tests-edited groups", stale: 1},
		{text: replace("name: Echo", "name: Echo\nvalidator_flags: case_sensitive"), kinds: "comparison", stale: 1},
		{text: echoPackage + wrong + "-- judge.yaml --\nmistakes: [{id: w, solution: wrong_answer/w.c, name: W, hint: Think.}]\n", kinds: "program-added mistake-added"},
		{text: echoPackage + "-- include/c/extra.h --\n", kinds: "included", stale: 1},
	} {
		rehearsed := apptest.Must(r.try(apptest.Package(c.text), packages.Request{Update: "echo", DryRun: true}))[0].Update
		u := r.pushText(c.text, packages.Updated).Update
		if got := kindsOf(u.Differences); got != c.kinds || u.Stale != c.stale || u.Revealed != c.revealed || len(u.ReplacedEdits) > 0 {
			t.Errorf("want %q, %d stale and %q revealed; got %q and %+v", c.kinds, c.stale, c.revealed, got, u)
		}
		if fmt.Sprint(rehearsed) != fmt.Sprint(u) {
			t.Errorf("the dry run said %+v, and the update %+v", rehearsed, u)
		}
		if again := apptest.Must(r.try(apptest.Package(c.text), packages.Request{Update: "echo"}))[0]; again.Outcome != packages.Unchanged {
			t.Errorf("after %s, the same package gives %+v", c.kinds, again)
		}
		if back := r.pushText(echoPackage, packages.Updated).Update; back.Stale != 0 {
			t.Errorf("after undoing %s, %d submissions are still stale", c.kinds, back.Stale)
		}
	}
}

func TestAnUpdateReplacesEditsAndKeepsTheCoursesChoices(t *testing.T) {
	r, ctx := newRepository(t), t.Context()
	r.pushText(echoPackage, packages.Added)
	settings := authoring.Settings{Limits: problem.Limits{CPUMillis: 3000, MemoryMiB: 64, OutputMiB: 1}, Feedback: problem.VerdictOnly, Hidden: true}
	check(t, r.Authoring.SaveSettings(ctx, r.actor, "echo", 0, settings))
	apptest.Must(r.Statements.Edit(ctx, r.actor, "echo", statements.Edit{Title: "Echo", Text: markdown("Edited.")}))

	u := r.pushText(echoPackage+"-- judge.yaml --\nfeedback: diagnosis\n", packages.Updated).Update
	if got := fmt.Sprint(u.ReplacedEdits); !strings.Contains(got, "Version 2: Set the limits to 3 s") || !strings.Contains(got, "statement was edited") {
		t.Errorf("the replaced edits are %s", got)
	}
	p := apptest.Must(r.Problems.Find(ctx, r.actor, "echo"))
	if p.Published || p.Feedback != problem.VerdictOnly || p.Limits.CPUMillis != 1000 || u.To != (authoring.State{Version: 3, Revision: 3}) {
		t.Errorf("the update to %+v left %+v with %+v", u.To, p.ProblemRow, p.Limits)
	}
	if entry := apptest.Must(r.db.Read(ctx).In(r.actor.CourseID).LogEntries(0, 1))[0].Entry; entry.ID != "log.updated" || entry.Args["Problem"] != "echo" {
		t.Errorf("the log ends with %+v", entry)
	}
	check(t, r.Authoring.RestoreVersion(ctx, r.actor, "echo", 2))
	if limits := r.manifest("echo").Limits; limits != settings.Limits {
		t.Errorf("restoring the edit gives %+v", limits)
	}
	// The statement is fine and the tests are not, so neither is saved.
	r.pushText(strings.ReplaceAll(echoPackage, "Say", "Do")+"-- data/secret/3.in --\n", packages.Failed)
}

func TestAnUpdateThatFailsItsOwnSolutionsIsRefused(t *testing.T) {
	runnertest.Shared(t, "c")
	r := newRepository(t)
	solved := echoPackage + "-- submissions/accepted/echo.c --\n#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); }\n"
	r.pushText(solved, packages.Added)
	broken := r.pushText(strings.Replace(solved, "2.ans --\ntwo", "2.ans --\ntoo", 1), packages.Failed)
	if refused(t, broken.Err, "update.fails-own-solutions"); len(broken.Warnings) == 0 {
		t.Error("nothing says which solution fails")
	}
}

func TestAProblemsOwnExportChangesNothing(t *testing.T) {
	r, ctx := newRepository(t), t.Context()
	runnertest.Shared(t, "c")
	id := apptest.Must(r.Authoring.CreateProblem(ctx, r.actor, authoring.NewProblem{Name: "My Own"}))
	for _, name := range []string{"첫째", "second"} {
		apptest.Must(r.Authoring.AddTest(ctx, r.actor, id, authoring.NewTest{Name: name}, bundle.TextUpload("", name), new(bundle.TextUpload("", ""))))
	}
	// An export has no place for a reference that is no example, nor for a group without tests.
	check(t, r.Authoring.SaveProgram(ctx, r.actor, id, authoring.NewProgram{Role: authoring.Reference, Source: programInC("return 0;")}))
	settings := settingsWith(1500, true)
	settings.Groups = []authoring.GroupEdit{{Group: problem.Group{Name: "Small", Points: 2.5}}, {Group: problem.Group{Name: "Empty", Points: 5}}}
	check(t, r.Authoring.SaveSettings(ctx, r.actor, id, 0, settings))
	for _, format := range []icpc.Format{icpc.Newest, icpc.Legacy} {
		_, tree := exportOf(t, r.Judge, id, format)
		r.push(tree, packages.Unchanged)
	}

	_, older := exportOf(t, r.Judge, id, icpc.Newest)
	apptest.Must(r.Statements.Edit(ctx, r.actor, id, statements.Edit{Title: "My Own", Text: markdown("Print nothing.")}))
	if u := r.push(older, packages.Updated).Update; kindsOf(u.Differences) != "text-removed" || u.To.Version != u.From.Version {
		t.Errorf("an export with another statement gives %+v", u)
	}
}

func TestADerivedTimeLimitStaysUntilItsGroundsChange(t *testing.T) {
	r, ctx := newRepository(t), t.Context()
	runnertest.Shared(t, "c")
	const copies = "-- submissions/accepted/a.c --\n#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); }\n"
	text := strings.Replace(echoPackage, "limits: {time_limit: 1}", "limits: {}", 1) + copies
	r.pushText(text, packages.Added)
	// This stands for an import on a slower machine.
	slow := r.manifest("echo")
	slow.Limits.CPUMillis = 4000
	check(t, r.db.Write(ctx, func(q store.Queries) error {
		_, err := q.AddVersion("echo", slow, apptest.Must(q.Versions("echo", 1))[0].Change, r.Now())
		return err
	}))

	r.pushText(text, packages.Unchanged)
	if u := r.pushText(text+"-- submissions/wrong_answer/w.c --\nint main;\n", packages.Updated).Update; u.GradesOtherwise {
		t.Errorf("a further wrong solution could change verdicts: %v", u.Differences)
	}
	r.pushText(strings.Replace(text, "limits: {}", "limits: {time_multiplier: 2}", 1), packages.Updated)
	if limit := r.manifest("echo").Limits.CPUMillis; limit != 1000 {
		t.Errorf("under another multiplier the limit is %d ms", limit)
	}
}

func TestWhatAnEarlierReleaseDidNotStoreIsNoChange(t *testing.T) {
	r := newRepository(t)
	text := strings.Replace(echoPackage, "name: Echo\nlimits: {time_limit: 1}", "name: {en: Echo, ko: 메아리}\nlimits: {time_multiplier: 3, code: 64}", 1) +
		"-- problem_statement/problem.ko.md --\n따라 하세요.\n"
	stored := apptest.Must(r.Packages.Import(t.Context(), r.actor, apptest.Package(text), authoring.NewProblem{ID: "modern"}, func(importer.Step) {}))
	old, statement := r.manifest(stored.ID), apptest.Must(r.db.Read(t.Context()).Statement(stored.ID))
	old.ForExport, old.Limits.CodeKiB, old.Limits.CPUMillis, old.Format, statement.Titles = problem.ExportSettings{}, 0, 7000, problem.InputFormat{}, nil
	check(t, r.db.Write(t.Context(), func(q store.Queries) error {
		_, err := authoring.AddProblem(q.In(r.actor.CourseID), authoring.NewProblem{ID: "echo"}, "Echo", old, statement, message.New("change.imported"), r.Now())
		return err
	}))
	if said := fmt.Sprint(r.pushText(text, packages.Unchanged).Warnings); !strings.Contains(said, "stays at 7 s") || !strings.Contains(said, "limit on code") {
		t.Errorf("the warnings are %s", said)
	}
}

func outcomesOf(results []packages.Imported) string {
	var lines []string
	for _, imported := range results {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(imported.Package, " ", imported.Outcome, " ", imported.ID)))
	}
	return strings.Join(lines, "; ")
}

func TestSeveralPackagesFindTheirOwnProblems(t *testing.T) {
	r := newRepository(t)
	expect := func(text string, request packages.Request, want string) {
		t.Helper()
		if got := outcomesOf(apptest.Must(r.try(apptest.Package(text), request))); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	existing, changed := packages.Request{UpdateExisting: true}, strings.ReplaceAll(echoPackage, "two", "three")
	nested := inFolder("a", echoPackage) + inFolder("week2/b", echoPackage) + inFolder(".venv/c", echoPackage) + inFolder("a/attachments/d", echoPackage)
	expect(nested, packages.Request{}, "echo added a")
	expect(nested, existing, "echo/a unchanged a; echo/week2/b added b")
	expect(inFolder("1/a", changed)+inFolder("2/a", echoPackage)+"-- 3/bad/problem.yaml --\n[\n"+inFolder("4/b", changed), existing,
		"echo/1/a updated a; echo/2/a failed; echo/3/bad failed; echo/4/b updated b")

	// Names in Hangul all give one id, and must not be taken for one another.
	expect(inFolder("덧셈", echoPackage), existing, "echo added problem")
	expect(inFolder("덧셈", changed)+inFolder("뺄셈", echoPackage), existing, "echo/덧셈 updated problem; echo/뺄셈 added problem-2")
	expect(inFolder("뺄셈", changed), existing, "echo updated problem-2")

	check(t, r.db.Write(t.Context(), func(q store.Queries) (err error) {
		r.actor.CourseID, err = q.AddCourse(store.Course{Name: "Second", TimeZone: "UTC"})
		return errors.Join(err, q.In(r.actor.CourseID).SaveProblem(store.ProblemRow{ID: "b", Feedback: problem.VerdictOnly, CreatedAt: r.Now()}))
	}))
	expect(inFolder("a", echoPackage), existing, "echo added a-2")
	expect(inFolder("a", changed), existing, "echo updated a-2")
	expect(echoPackage, packages.Request{Update: "a"}, "echo updated a-2")
	expect(inFolder("a-2", strings.Replace(echoPackage, "Echo", "Another", 1)), existing, "echo added a-2-2")
	for id, want := range map[string]string{"b": "update.not-owned", "problem-2": "update.no-such-problem"} {
		_, err := r.try(apptest.Package(changed), packages.Request{Update: id})
		if refusal, _ := errors.AsType[message.Message](err); refusal.ID != want {
			t.Errorf("updating %s from another course gives %v", id, err)
		}
	}
}

func TestAPackageUpdatesItsCopyInTheNextTerm(t *testing.T) {
	first := newRepository(t)
	first.pushText(echoPackage, packages.Added)
	next, details := first, course.NextTerm{Details: course.Details{Name: "Next", TimeZone: "UTC"}, FirstDay: first.Now().Format(time.DateOnly)}
	next.actor = access.OperatorIn(apptest.Must(first.Courses.StartNextTerm(t.Context(), first.User("teacher", store.Instructor).Actor, details)))
	next.pushText(echoPackage, packages.Unchanged)
	if got := next.pushText(strings.ReplaceAll(echoPackage, "two", "2"), packages.Updated); got.ID != "echo-2" || len(got.Update.ReplacedEdits) > 0 {
		t.Errorf("the update gives %+v", got)
	}
	first.pushText(echoPackage, packages.Unchanged)
}

func TestAnImportTakesAsManyPackagesAsItsLimit(t *testing.T) {
	testenv.Soak(t)
	r := newRepository(t)
	var text string
	for i := range packages.MaxPackages {
		text += inFolder(fmt.Sprint("p", i), echoPackage)
	}
	if _, err := r.try(apptest.Package(text+inFolder("more", echoPackage)), packages.Request{}); err == nil || !strings.Contains(err.Error(), "at most 200") {
		t.Errorf("one too many gives %v", err)
	}
	results := apptest.Must(r.try(apptest.Package(text), packages.Request{}))
	if added := slices.DeleteFunc(results, func(i packages.Imported) bool { return i.Outcome != packages.Added }); len(added) != packages.MaxPackages {
		t.Errorf("%d were added", len(added))
	}
}

func TestEveryExampleIsUnchangedASecondTimeAndAsAnExport(t *testing.T) {
	testenv.Soak(t)
	r := newRepository(t)
	runnertest.Shared(t, "c", "cpp", "python")
	for _, entry := range apptest.Must(fs.ReadDir(judge.Examples(), ".")) {
		tree := apptest.Must(apptest.Must(bundle.FolderTree(judge.Examples(), "")).Choose(bundle.Choice{Package: entry.Name()}))
		id := r.push(tree, packages.Added).ID
		r.push(tree, packages.Unchanged)
		for _, format := range []icpc.Format{icpc.Newest, icpc.Legacy} {
			_, exported := exportOf(t, r.Judge, id, format)
			r.push(exported, packages.Unchanged)
		}
	}
}
