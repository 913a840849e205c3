package web

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/judging/importer"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/service/authoring"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

func TestWhatAnUploadLeftOutIsToldWithNoScript(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	upload := zipOfTexts("main.c", echoing, "report.pdf", "x")
	for _, action := range []string{"/submit", "/try"} {
		next := r.workspace(action).with("file@hw.zip", upload).submit().expect(t, http.StatusSeeOther).header.Get("Location")
		for range 2 {
			r.teacher.get(next).expect(t, http.StatusOK, "Left out", "report.pdf")
		}
	}
	r.workspace("/try").with("file@hw.zip", upload, "input", "no board").submit().expect(t, http.StatusUnprocessableEntity, "Left out", "report.pdf")
}

func TestAFormThatCannotBeShownAgainGivesBackEveryFile(t *testing.T) {
	if got, want := typedTexts(url.Values{"source": {"first", " ", "third"}}), []string{"first", "third"}; !slices.Equal(got, want) {
		t.Errorf("the texts are %q, want %q", got, want)
	}
}

func TestAFormOfFarTooManyFilesIsNotShownAgain(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	fields := append(slices.Repeat([]string{"source", ""}, maxEditedFiles+1), "language", "c")
	r.teacher.post(builtIn+"/draft", fields...).expect(t, http.StatusUnprocessableEntity, "500").lacks(t, "code-box")
}

func TestStarterDataIsNotTheFileToRun(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.teacher.post(doublingPath+"/lab/files", "purpose", "starter", "files@words.txt", "apple").expect(t, http.StatusSeeOther)
	page := d.student.get(doublingPath+"?language=c").expect(t, http.StatusOK, `name="path" value="main.c"`, `name="path" value="words.txt"`).body
	if strings.Index(page, `value="main.c"`) > strings.Index(page, `value="words.txt"`) {
		t.Error("the editor starts with words.txt")
	}
}

func TestACaseOfUnitTestsIsNeitherEditedAsATestNorShownAsAnInput(t *testing.T) {
	t.Parallel()
	runnertest.Shared(t, "python")
	r := newRoom(t).withTeacher().ownProblem()
	apptest.Must(r.Authoring.SetUnitTests(t.Context(), access.Operator, "own", authoring.NewUnitTests{Framework: "unittest",
		Tests: program.SingleFile("test_twice.py", "", []byte(twiceTests)), Reference: program.SingleFile("twice.py", "", []byte(twiceInPython))}))
	r.teacher.get(own+"/tests").expect(t, http.StatusOK, "test_one").lacks(t, "name-1", "retire-1", "sample-1", "group-1")
	r.teacher.get(own+"/format").expect(t, http.StatusSeeOther)
	if samples := apptest.Must(r.Problems.Samples(apptest.Must(r.Problems.Find(t.Context(), access.Operator, "own")))); len(samples) > 0 {
		t.Errorf("the samples are %v", samples)
	}
}

// withFunctions gives the problem, in place of its test, two functions and one test of them.
func (d doubling) withFunctions() doubling {
	runnertest.Shared(d.t, "python")
	d.hide()
	if err := d.Authoring.EditTests(d.t.Context(), access.Operator, "doubling", 0, []authoring.TestEdit{{Number: 1, Retire: true}}); err != nil {
		d.t.Fatal(err)
	}
	d.teacher.post(doublingPath+"/lab", "signature", "twice(n: int) -> int\ndescribe(n: int) -> tuple[bool, str]").expect(d.t, http.StatusSeeOther)
	d.teacher.post("/api/v1/problems/doubling/tests", "input@1.in", "twice(7)\ndescribe(7)", "answer@1.ans", "[14, (False, 'odd')]").expect(d.t, http.StatusCreated)
	return d
}

const twoFunctions = twiceInPython + "def describe(n): return n % 2 == 0, 'odd' if n % 2 else 'even'\n"

func TestAFunctionsAnswerIsTypedAsPythonWritesIt(t *testing.T) {
	t.Parallel()
	d := startDoubling(t).withFunctions()
	d.teacher.get(doublingPath+"/lab").expect(t, http.StatusOK, `id="inferred"`, "twice(n: int ")
	for range 2 {
		for answer, want := range map[string]string{
			"[(True, 'even')]": "True, ", "[(True, 2)]": "must be of the type", "[(True, even)]": "written as in Python", "[]": "one result for each",
		} {
			if page := d.teacher.post(doublingPath+"/add", "input", "describe(2)", "answer", answer).body; !strings.Contains(page, want) ||
				strings.Contains(page, `name="hash-0"`) != (want == "True, ") {
				t.Errorf("the answer %s does not give %q:\n%s", answer, want, page)
			}
		}
		d.teacher.post(doublingPath+"/program", "duty", "reference", "file@two.py", twoFunctions).expect(t, http.StatusSeeOther)
	}
}

func TestARunOfCallsDoesNotTellWhichIsWrongWhereOnlyVerdictsAreGiven(t *testing.T) {
	t.Parallel()
	d := startDoubling(t).withFunctions()
	d.teacher.post(doublingPath+"/program", "duty", "reference", "file@two.py", twoFunctions).expect(t, http.StatusSeeOther)
	d.configure(func(s *authoring.Settings) { s.Hidden, s.Feedback = false, problem.VerdictOnly })
	d.Work()
	for _, first := range []string{"4", "5"} {
		source := program.SingleFile("", "python", []byte("def twice(n): return "+first))
		id := apptest.Must(d.Submissions.StartCustomRun(t.Context(), d.student.who.Actor, "doubling", source, []byte("twice(2)\ntwice(3)")))
		apptest.Eventually(t, "the run ends", func() bool {
			return apptest.Must(d.Submissions.CustomRun(t.Context(), d.student.who.Actor, id)).Run != nil
		})
		call := apptest.Must(d.Submissions.CustomRun(t.Context(), d.student.who.Actor, id)).Run.Evidence.Call
		if call == nil || call.Text.Text != "twice(2)\ntwice(3)" || call.Got.Text != first+"\n"+first || call.Expected.Text != "" {
			t.Errorf("returning %s shows %+v", first, call)
		}
	}
}

func TestAnUploadThatIsRefusedOnOpeningIsNotSavedAsADraft(t *testing.T) {
	t.Parallel()
	d := startDoubling(t).withFunctions()
	d.teacher.post(doublingPath+"/draft", "language", "python", "editing", "python", "revision", "0", "file@twice.c", definesTwice).
		expect(t, http.StatusUnprocessableEntity, "cannot be solved in")
	if saved := apptest.Must(d.Submissions.Drafts(t.Context(), d.teacher.who.Actor, "doubling")).Saved; len(saved) > 0 {
		t.Errorf("the drafts are %v", saved)
	}
}

func TestRenamingAFileOfHiddenCasesDoesNotShowThem(t *testing.T) {
	t.Parallel()
	runnertest.Shared(t, "python")
	r := newRoom(t).withTeacher().ownProblem()
	for _, name := range []string{"test_hidden.py", "test_edge.py"} {
		apptest.Must(r.Authoring.SetUnitTests(t.Context(), access.Operator, "own", authoring.NewUnitTests{Framework: "unittest",
			Tests: program.SingleFile(name, "", []byte(twiceTests)), Reference: program.SingleFile("twice.py", "", []byte(twiceInPython))}))
		cases := apptest.Must(r.Authoring.Lab(t.Context(), access.Operator, "own")).Cases()
		if len(cases) != 2 || cases[0].Visible || cases[1].Visible {
			t.Errorf("in %s the cases are %v, want two hidden ones", name, cases)
		}
	}
}

func TestASuiteProposedFromOneTestIsNotHeldToIt(t *testing.T) {
	t.Parallel()
	runnertest.Shared(t, "python")
	r := newRoom(t).withTeacher()
	apptest.Must(r.Packages.Import(t.Context(), access.Operator, apptest.Package("-- judge.yaml --\nsignature: 'f(n: int) -> int'\n"+
		"-- data/sample/1.in --\n[2]\n-- data/sample/1.ans --\n2\n-- submissions/accepted/f.py --\ndef f(n): return n\n"),
		authoring.NewProblem{ID: "own"}, func(importer.Step) {}))
	preview := apptest.Must(r.Authoring.PreviewSuite(t.Context(), access.Operator, "own", 1))
	if len(preview.Tests) < 5 || len(preview.Notices) != 1 || preview.Notices[0].ID != "suite.within-written" {
		t.Errorf("%d different tests are proposed, with the notices %v", len(preview.Tests), preview.Notices)
	}
}
