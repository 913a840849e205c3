package web

import (
	"io/fs"
	"net/http"
	"testing"

	"judge"
	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/store"
)

func exampleFile(name string) []byte {
	return apptest.Must(fs.ReadFile(judge.Examples(), "examples/"+judge.ExampleName+"/"+name))
}

func TestWritingAProblemInABrowser(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	testenv.Tool(t, "pandoc")
	class := apptest.Start(t, app.Config{}).Work()
	b := openBrowser(t, class)
	teacher, student := class.User("instructor", store.Instructor), class.User("student", store.Student)
	b.step("the instructor writes the statement", func() {
		b.become(teacher)
		b.visit("/")
		b.follow("a[href='/new-problem']")
		b.look("new-problem")
		b.fill("#write [name=title]", "Stall <b>profits</b>")
		b.follow("#write button")
		b.fill("[name=text]", string(exampleFile("statement/problem.en.md")))
		b.upload("[name=files]", "days.svg", exampleFile("statement/days.svg"))
		b.follow("[name=preview]")
		b.expect("#preview", "not saved yet", "A market stall")
		if b.wait("#preview math munderover"); b.eval("document.querySelector('#preview img').naturalWidth") != "340" {
			b.t.Error("the picture is not shown")
		}
		b.look("edit")
		b.follow("#edit button.primary")
	})
	b.step("the instructor adds programs and tests", func() {
		addProgramsAndTests(b)
		b.follow("#publish button")
	})
	b.step("a wrong answer gets a counterexample", func() {
		b.become(student)
		b.visit("/problems/stall-b-profits-b")
		b.expect("main", "Stall <b>profits</b>", "A market stall", "2 -3 4 -1 5 -2")
		b.look("custom-problem")
		b.submitFile("a.c", exampleFile("submissions/wrong_answer/empty_stretch.c"))
		if got := b.text("#explanation[data-explaining=false] .pane pre"); got != "1\n-1\n" {
			b.t.Errorf("the counterexample is %q", got)
		}
		b.look("custom-wrong-answer")
	})
	b.step("the student tries other inputs", func() {
		b.click("[name=counterexample]")
		b.expect("#run .result", "Wrong answer")
		b.fill("[name=input]", "2\n5")
		b.click("#run-input")
		b.expect("#run .alert", "not a valid input")
		b.fill("[name=input]", "2\n5 6")
		b.click("#run-input")
		b.expect("#run .result.ac", "The output is right")
	})
	b.step("an audit finds what the tests miss", func() {
		b.visit("/problems/stall-b-profits-b")
		b.submitFile("a.c", exampleFile("submissions/wrong_answer/overflow.c"))
		b.wait("[data-verdict=AC]")
		b.become(teacher)
		b.visit("/problems/stall-b-profits-b/strength")
		b.follow("#verification button")
		b.expect("#escapes", "wrong_answer/overflow.c")
		b.follow("#challenge button")
		b.follow(".break form button")
		b.expect(".break", "challenge")
	})
}

func addProgramsAndTests(b *browser) {
	add := func(link, file string) {
		b.follow(".tabs a[href$='/programs']")
		b.follow(link)
		b.upload("[name=file]", file, exampleFile(file))
		b.follow("#program button")
	}
	add("#reference a", "submissions/wrong_answer/empty_stretch.c")
	add("#validator a", "input_validators/validate.c")
	add("#generator a", "generators/generator.c")
	add("#examples a.button", "submissions/wrong_answer/overflow.c")
	b.look("programs")
	for _, input := range []string{"2\n1", "6\n2 -3 4 -1 5 -2", "2\n-5 -2"} {
		b.visit("/problems/stall-b-profits-b/add")
		b.fill("#paste [name=input]", input)
		if b.follow("#paste button.primary"); input == "2\n1" {
			b.expect("#draft", "A space is missing")
			continue
		}
		if input[0] == '6' {
			b.click("[name=sample-0]")
		}
		b.follow("#draft button.primary")
	}
	add("#reference a", "submissions/accepted/running_sum.c")
	b.expect(".alert.bad", "gets WA on the test")
	b.look("program")
	b.click("[name=reanswer]")
	b.follow("#program button")
	b.expect("main", "Saved")
}

func TestImportingInABrowser(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	class := apptest.Start(t, app.Config{}).Work()
	b := openBrowser(t, class)
	b.become(class.User("instructor", store.Instructor))
	test := []string{"p/data/secret/1.in", "", "p/data/secret/1.ans", ""}
	b.visit("/new-problem")
	b.upload("[name=zip]", "p.zip", zipOf(append(test, "p/problem.yaml", "", "p/static_validator/check.c", "")...))
	b.follow("#import button")
	b.expect("#progress[data-ended=true]", "static validator", "Nothing of the package was kept")

	b.visit("/new-problem")
	b.upload("[name=zip]", "p.zip", zipOf(append(test, "p/problem.yaml", "name: Scanned\nlimits: {time_limit: 1}", "p/problem_statement/problem.pdf", "%PDF-1.4")...))
	b.follow("#import button")
	b.expect("#progress[data-ended=true]", "imported", "inputs go unchecked")
	b.look("import")
	b.follow("#open")
	b.expect("main", "This is a draft", "Scanned", "Open the statement")
	b.visit("/problems/p/settings")
	b.look("custom-settings")

	b.visit("/new-problem")
	b.follow("#example button")
	b.follow("#open")
	b.expect("main", "Best Stretch", "A market stall")
}

func TestAFolderUploadAndItsFiles(t *testing.T) {
	t.Parallel()
	class := apptest.Start(t, app.Config{}).Work()
	server := apptest.Must(New(class.App, Config{}))
	teacher, student := visitor{server, class.User("instructor", store.Instructor)}, visitor{server, class.User("student", store.Student)}
	teacher.post("/imports").expect(t, http.StatusUnprocessableEntity, "Choose a zip or a folder")
	teacher.post("/imports", "zip@a.tar", "text").expect(t, http.StatusUnprocessableEntity, "a folder or a zip")
	progress := teacher.post("/imports", "folder@own/data/secret/1.in", "", "folder@own/data/secret/1.ans", "", "folder@own/.timelimit", "1",
		"folder@own/statement/problem.md", "![](a%20b.svg)", "folder@own/statement/a b.svg", "<svg/>", "folder@own/attachments/page.html", "<script>").header.Get("Location")
	apptest.Eventually(t, "the import ends", func() bool { return teacher.get("/problems/own").status == http.StatusOK })
	teacher.get(progress).expect(t, http.StatusOK)

	student.get("/problems/own/files/page.html").expect(t, http.StatusNotFound)
	teacher.post("/problems/own/publish").expect(t, http.StatusSeeOther)
	picture, page := student.get("/problems/own/files/a%20b.svg").expect(t, http.StatusOK), student.get("/problems/own/files/page.html").expect(t, http.StatusOK)
	if picture.header.Get("Content-Security-Policy")[:7] != "sandbox" || page.header.Get("Content-Disposition") != "attachment; filename=page.html" {
		t.Errorf("files are served with %v and %v", picture.header, page.header)
	}
}
