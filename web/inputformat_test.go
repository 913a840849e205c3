package web

import (
	"io/fs"
	"net/http"
	"strings"
	"testing"

	"judge"
	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/store"
	"judge/internal/format/inputformat"
	"judge/internal/value/problem"
)

func TestEveryPhraseOnTheFormatPageIsAFormat(t *testing.T) {
	for _, phrase := range (inputFormatView{}).Phrases() {
		format, err := inputformat.Parse(phrase.Example)
		if err == nil {
			_, err = format.Sample(0)
		}
		if err != nil {
			t.Errorf("%s: %v", phrase.ID, err)
		}
	}
}

func TestTheFormatPageProposesPreviewsAndSaves(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	r.teacher.get(builtIn+"/format").expect(t, http.StatusNotFound)
	r.teacher.get(own+"/format").expect(t, http.StatusOK, "1..3", "not used until you accept it", "All 3 tests fit")
	form := func(text string) tab { return r.teacher.open(t, own+"/format").with("text", text) }

	form("n: 1..9\r\nm: 1..<b>").with("preview", "1").submit().expect(t, http.StatusOK, "Line 2, column 7", "m: 1..<mark>&lt;</mark>b&gt;")
	form(strings.Repeat("# 가\n", 5000)).submit().expect(t, http.StatusUnprocessableEntity, "16 KiB", "# 가\n# 가")
	refused := form("n: 1..2").submit().expect(t, http.StatusUnprocessableEntity, "1 of 3", "Save it anyway")
	r.teacher.formIn(t, refused, own+"/format").with("anyway", "on").submit().expect(t, http.StatusSeeOther)
	r.teacher.get(own+"/format").expect(t, http.StatusOK, "n: 1..2", "also need a reference solution").lacks(t, "Accept this format")
	r.teacher.get(own+"/format?propose=1").expect(t, http.StatusOK, "1..3", "replaces the saved format")
	r.teacher.get(own+"/history?version=4").expect(t, http.StatusOK, "The input format is removed")
}

func TestOnlyStaffAreToldWhatAFailingStudentGets(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	r.teacher.get(own).expect(t, http.StatusOK, "No counterexample", `href="/problems/own/program?duty=reference"`)
	r.teacher.get(builtIn).expect(t, http.StatusOK, "smallest failing board", `data-step=""`)
	r.save(builtIn+"/settings", "feedback", string(problem.VerdictOnly))
	r.teacher.get(builtIn).expect(t, http.StatusOK, "Only the verdict", "Open the settings")
	visitor{r.stranger.server, r.User("assistant", store.Assistant)}.get(builtIn).expect(t, http.StatusOK, "Only the verdict").lacks(t, "Open the settings")
	visitor{r.stranger.server, r.User("student", store.Student)}.get(builtIn).expect(t, http.StatusOK).lacks(t, "failing student")
}

func TestAGraphProblemExplainsItselfInABrowser(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	const route = "/problems/cheapest-route"
	class := apptest.Start(t, app.Config{}).Work()
	b := openBrowser(t, class)
	teacher, student := class.User("instructor", store.Instructor), class.User("student", store.Student)
	b.step("the instructor adds the example", func() {
		b.become(teacher)
		b.visit("/new-problem")
		b.follow("#example [value=cheapest-route]")
		b.follow("#open")
		b.follow("#publish button")
		b.expect("#outlook", "made from the input format", "3 mistakes")
		b.wait("article .graph-figure")
		b.look("outlook")
	})
	b.step("the preview follows what is typed", func() {
		b.visit(route + "/format")
		b.expect("#fit", "All 10 tests fit")
		b.look("input-format")
		b.fill("[name=text]", "n: 2..9\ntree of m nodes")
		b.expect("#fault", "Line 2, column 9")
		b.look("input-format-fault")
		b.fill("[name=text]", "r, c: 2..9\ngrid of r by c from \".#S\", exactly one \"S\"")
		b.wait("#format-preview .grid-figure")
		b.expect("#fit", "fits none of the tests")
		b.follow("#language button")
		b.expect("[name=text]", "grid of r by c")
		b.look("input-format-korean")
		b.follow("#language button")
	})
	b.step("an overflow shrinks to four nodes, with its line and its name", func() {
		b.become(student)
		b.visit(route)
		b.submitFile("route.cpp", apptest.Must(fs.ReadFile(judge.Examples(), "examples/cheapest-route/submissions/wrong_answer/overflow.cpp")))
		b.openSubmission()
		b.wait("#explanation[data-explaining=false] [data-diagnosis=overflow]")
		if nodes := b.eval("document.querySelectorAll('#explanation .graph-figure .node').length"); nodes != "3" && nodes != "4" {
			b.t.Errorf("the drawing has %s nodes:\n%s", nodes, b.text("#explanation"))
		}
		b.expect("#line", "does not fit in an int")
		b.expect("#marked-line", "dist[u] + w")
		b.look("graph-wrong-answer")
	})
}
