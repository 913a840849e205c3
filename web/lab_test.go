package web

import (
	"net/http"
	"slices"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/blob"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/service/authoring"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

const (
	labRoute = "/problems/:problem/lab"

	twiceInPython = "def twice(n): return 2 * n\n"
	twiceTests    = `import unittest
from twice import twice
class Twice(unittest.TestCase):
    def test_one(self): self.assertEqual(twice(1), 2)
    def test_two(self): self.assertEqual(twice(2), 4)
`
)

func init() {
	whoMay["GET "+labRoute] = teaching
	for form, c := range labFormCases {
		whoMay["POST "+labRoute+form], formCases[labRoute+form] = teaching, c
	}
}

var labFormCases = map[string]formCase{
	"": {typed: []string{"signature", "twice(n: int) -> int"}, meanwhile: inAnotherTab("signature", "half(n: int) -> int"),
		prepare: func(r *room) func() tab {
			apptest.Must(r.Authoring.CreateProblem(r.t.Context(), access.Operator, authoring.NewProblem{Name: "Own"}))
			return onPage(own+"/lab?kind=function", own+"/lab")(r)
		}},
	"/unit-tests": {typed: []string{"framework", "unittest"}, chosen: []string{"tests@test_twice.py", twiceTests, "reference@twice.py", twiceInPython},
		meanwhile: func(r *room, _ func() tab) { r.saveProgram(authoring.Reference, echoing) },
		prepare: func(r *room) func() tab {
			runnertest.Shared(r.t, "python")
			return onOwnPage("/lab?kind=unit-tests", "/lab/unit-tests")(r)
		}},
	"/cases": {typed: []string{"points-0", "3"}, meanwhile: inAnotherTab("points-1", "2"),
		prepare: func(r *room) func() tab {
			runnertest.Shared(r.t, "python")
			apptest.Must(r.ownProblem().Authoring.SetUnitTests(r.t.Context(), access.Operator, "own", authoring.NewUnitTests{Framework: "unittest",
				Tests: program.SingleFile("test_twice.py", "", []byte(twiceTests)), Reference: program.SingleFile("twice.py", "", []byte(twiceInPython))}))
			return onPage(own+"/lab", own+"/lab/cases")(r)
		}},
	"/files": {prepare: onOwnPage("/lab", "/lab/files"), typed: []string{"language", "c"}, chosen: []string{"files@a.c", "// Mine."},
		meanwhile: func(r *room, _ func() tab) { r.addStarter("// Theirs.") }},
	"/remove-files": {chosen: []string{"file", "starter/c/a.c"}, meanwhile: func(r *room, _ func() tab) { r.addStarter("// Theirs.") },
		prepare: func(r *room) func() tab {
			r.ownProblem().addStarter("// Mine.")
			return onPage(own+"/lab", own+"/lab/remove-files")(r)
		}},
}

func (r *room) addStarter(text string) {
	r.must(r.Authoring.AddLabFiles(r.t.Context(), access.Operator, "own", authoring.StarterFiles, program.SingleFile("a.c", "", []byte(text))))
}

func (d doubling) manifest() problem.Manifest {
	return apptest.Must(d.Problems.Find(d.t.Context(), access.Operator, "doubling")).Manifest
}

func TestStarterFilesAreStoredInUTF8WithTheOneToRunFirst(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	add := func(fields ...string) reply {
		return d.teacher.post(doublingPath+"/lab/files", append(fields, "purpose", "starter")...)
	}
	d.teacher.post("/account/encoding", "encoding", "CP949").expect(t, http.StatusSeeOther)
	add("files@s.zip", zipOfTexts("s/twice.h", "// \xc7\xd1\xb1\xdb\r\n", "s/twice.c", "", "s/.idea/x", "")).expect(t, http.StatusOK, "Saved", "read as CP949")
	add("files@run.c", callsTwice).expect(t, http.StatusSeeOther)
	add("files@logo.png", "\x00").expect(t, http.StatusUnprocessableEntity, "logo.png is not a text file")
	add("files@a.c", "x", "files@a.py", "x").expect(t, http.StatusUnprocessableEntity, "more than one language")
	add().expect(t, http.StatusUnprocessableEntity, "at least one file")
	want := []blob.File{{Path: "run.c", Hash: blob.Sum([]byte(callsTwice))}, {Path: "twice.c", Hash: blob.Sum(nil)}, {Path: "twice.h", Hash: blob.Sum([]byte("// 한글\n"))}}
	if got := d.manifest().Lab.Starter["c"]; !slices.Equal(got, want) {
		t.Errorf("the starter files are %v, want %v", got, want)
	}
	d.teacher.post(doublingPath+"/lab/remove-files", "file", "starter/c/").expect(t, http.StatusSeeOther)
	if got := d.manifest().Lab.Starter; got != nil {
		t.Errorf("after removing all, the starter files are %v", got)
	}
	d.teacher.get(doublingPath+"/history").expect(t, http.StatusOK, "Added starter files: c/run.c")
	d.teacher.get(doublingPath+"/history?version=4").expect(t, http.StatusOK, "The starter files become")
}

func TestIncludedFilesAreCompiledWithEverySolutionAndMustSuitTheReference(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	include := func() reply {
		return d.teacher.post(doublingPath+"/lab/files", "purpose", "included", "files@run.c", callsTwice, "files@twice.h", declaresTwice)
	}
	d.save("reference", addsOne+"\n")
	d.teacher.post(doublingPath+"/lab/files", "purpose", "included", "files@broken.c", "not C").expect(t, http.StatusUnprocessableEntity, "would no longer work", "broken.c")
	d.teacher.post(doublingPath+"/remove-program", "path", "reference/main.c").expect(t, http.StatusSeeOther)
	include().expect(t, http.StatusSeeOther)
	d.teacher.post(doublingPath+"/program", "duty", "reference", "file@twice.c", definesTwice).expect(t, http.StatusSeeOther)
	d.teacher.post(doublingPath+"/program", "duty", "validator", "file@valid.c", "int main(void) { return 42; }").expect(t, http.StatusSeeOther)
	d.teacher.post(doublingPath+"/lab/remove-files", "file", "included/c/run.c").expect(t, http.StatusUnprocessableEntity, "would no longer work")
	d.Work()
	id := apptest.Must(d.Submissions.Submit(t.Context(), d.student.who.Actor, "doubling", "", program.SingleFile("mine.c", "", []byte(definesTwice))))
	if judged := d.Settled(d.teacher.who, id).Report; judged.Verdict != problem.Accepted {
		t.Errorf("a function with no main gets %s: %s", judged.Verdict, judged.CompileOutput)
	}
}

func TestAnInstructorSetsAFunctionProblemFromNothingInABrowser(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	runnertest.Shared(t, "python")
	judge := apptest.Start(t, app.Config{}).Work()
	teacher, student, b := judge.User("teacher", store.Instructor), judge.User("student", store.Student), openBrowser(t, judge)
	b.become(teacher)
	b.visit("/new-problem")
	b.fill("#write [name=title]", "Total")
	b.follow("#write button")
	b.follow("#publish a[href$='/lab']")
	b.look("lab-new")
	b.follow("#kind-function")
	b.fill("#signature textarea", "total(numbers: lst[int]) -> int")
	b.follow("#signature button")
	b.expect("[role=alert]", "lst")
	b.look("lab-refused")
	b.fill("#signature textarea", "total(numbers: list[int -9..9]) -> int")
	b.follow("#signature button")
	b.expect("#made-starters", "def total(", "class Solution")
	b.upload("#included input[type=file]", "limits.py", []byte("MOST = 9\n"))
	b.follow("#included form button")
	b.look("lab-function")
	b.follow("#next-step")
	b.upload("#program input[name=file]", "total.py", []byte("def total(numbers):\n    return sum(numbers)\n"))
	b.look("lab-reference")
	b.follow("#program button.primary")
	b.follow("#publish a[href$='/add']")
	b.fill("#paste [name=input]", "total([1, 2, 3])")
	b.follow("#paste button.primary")
	b.expect("#draft", "6")
	b.look("lab-add-test")
	b.follow("#draft button.primary")
	b.follow("#publish button")
	b.expect("#outlook", "failing call")

	for code, want := range map[string]problem.Verdict{"return sum(numbers)": problem.Accepted, "return 0": problem.WrongAnswer} {
		id := apptest.Must(judge.Submissions.Submit(t.Context(), student.Actor, "total", "", program.SingleFile("", "python", []byte("def total(numbers): "+code))))
		if got := judge.Settled(teacher, id).Report.Verdict; got != want {
			t.Errorf("%q gets %s, want %s", code, got, want)
		}
	}
	_, err := judge.Submissions.Submit(t.Context(), student.Actor, "total", "", program.SingleFile("a.go", "", []byte("package main")))
	if err == nil {
		t.Error("a language with no driver was taken")
	}
	b.eval("(document.cookie = '" + languageCookie + "=ko; path=/')")
	b.visit("/problems/total/lab")
	b.look("lab-function-ko")
}

func TestAnInstructorSetsUnitTestsAndTheirPointsInABrowser(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	runnertest.Shared(t, "python")
	d := startDoubling(t)
	b := openBrowser(t, d.Judge)
	b.become(d.teacher.who)
	b.visit(doublingPath + "/lab?kind=unit-tests")
	b.look("lab-unit-tests-new")
	b.fill("#unit-tests select", "unittest")
	b.upload("#unit-tests [name=tests]", "test_twice.py", []byte(twiceTests+"    def test_false(self): self.fail()\n"))
	b.upload("#unit-tests [name=reference]", "twice.py", []byte(twiceInPython))
	b.follow("#unit-tests button")
	b.expect("#saved-with", "Saved", "test_false is left out")
	b.look("lab-unit-tests")
	b.click("[name=visible-0]")
	b.fill("[name=points-0]", "3")
	b.follow("#cases button")
	b.visit(doublingPath + "/tests")
	b.look("lab-cases")
	b.eval("(document.cookie = '" + languageCookie + "=ko; path=/')")
	b.visit(doublingPath + "/lab")
	b.look("lab-unit-tests-ko")

	d.teacher.post(doublingPath+"/lab/unit-tests", "framework", "unittest", "tests@test_twice.py", twiceTests+"    def test_zero(self): self.assertEqual(twice(0), 0)\n").
		expect(t, http.StatusSeeOther)
	d.teacher.post(doublingPath+"/program", "duty", "reference", "file@twice.py", "def twice(n): return n + 1").expect(t, http.StatusUnprocessableEntity, "would not pass", "test_two")
	d.teacher.post(doublingPath+"/program", "duty", "reference", "file@twice.py", "def twice(n): return n + n").expect(t, http.StatusSeeOther)
	want := []authoring.UnitCase{{Name: "Twice.test_two", Visible: true, Points: 1}, {Name: "Twice.test_one", Points: 3}, {Name: "Twice.test_zero", Points: 1}}
	if got := apptest.Must(d.Authoring.Lab(t.Context(), access.Operator, "doubling")).Cases(); !slices.Equal(got, want) {
		t.Errorf("after new tests and a new reference, the cases are %v, want %v", got, want)
	}
	d.teacher.post(doublingPath+"/add", "input", "1").expect(t, http.StatusUnprocessableEntity, "on the Lab tab")
	d.teacher.post(doublingPath+"/program", "duty", "checker", "file@c.c", readingProgram(acceptsAll)).expect(t, http.StatusUnprocessableEntity, "no use for that")
	d.teacher.post(doublingPath+"/lab", "signature", "").expect(t, http.StatusUnprocessableEntity, "First hide it")
	d.teacher.get(doublingPath+"/programs").expect(t, http.StatusOK).lacks(t, "duty=validator", `id="comparison"`, "/format")
	d.teacher.get(doublingPath+"/tests/2").expect(t, http.StatusOK, "test_one")
	d.teacher.open(t, doublingPath+"/settings").with("seconds", "5").submit().expect(t, http.StatusSeeOther)
	d.Work()
	id := apptest.Must(d.Submissions.Submit(t.Context(), d.student.who.Actor, "doubling", "", program.SingleFile("", "python", []byte("def twice(n): return n + 1"))))
	if got := d.Settled(d.teacher.who, id).Report.Score; got != 60 {
		t.Errorf("passing only the case of 3 points in 5 scores %v", got)
	}
}
