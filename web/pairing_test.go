package web

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/authoring"
)

// numberedTests is a zip of that many different tests, with any other files that are given.
func numberedTests(count int, others ...string) []byte {
	for i := range count {
		others = append(others, fmt.Sprintf("in/%d.txt", i), fmt.Sprintln("input", i), fmt.Sprintf("out/%d.txt", i), fmt.Sprintln("answer", i))
	}
	return zipOf(others...)
}

func TestALongPreviewListsEveryPairAndPutsRefusalsFirst(t *testing.T) {
	t.Parallel()
	judge := apptest.Start(t, app.Config{})
	teacher := visitor{apptest.Must(New(judge.App, Config{})), judge.User("teacher", store.Instructor)}
	add := "/problems/" + apptest.Must(judge.Authoring.CreateProblem(t.Context(), access.Operator, authoring.NewProblem{Name: "Sum"})) + "/add"
	teacher.post(add, "files@t.zip", string(numberedTests(150))).
		expect(t, http.StatusOK, "answer 99", "<td>in/149.txt</td><td>out/149.txt</td>", `name="hash-149"`, "Add these 150 tests").lacks(t, "answer 100")
	page := teacher.post(add, "files@t.zip", string(numberedTests(150, "out/999.txt", "alone"))).expect(t, http.StatusUnprocessableEntity, "out/999.txt").body
	if strings.Index(page, "out/999.txt") > strings.Index(page, "in/0.txt") {
		t.Error("the refused file comes after the others")
	}
}

func TestPairingIsShownInABrowser(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	judge := apptest.Start(t, app.Config{})
	b := openBrowser(t, judge)
	b.become(judge.User("teacher", store.Instructor))
	b.visit("/problems/" + apptest.Must(judge.Authoring.CreateProblem(t.Context(), access.Operator, authoring.NewProblem{Name: "Sum"})) + "/add")
	b.upload("#upload [name=files]", "tests.zip", numberedTests(2, "first/a-test-with-a-rather-long-name-for-a-phone.in", "1", "second/a-test-with-a-rather-long-name-for-a-phone.out", "2", "README", ""))
	b.follow("#upload button")
	b.expect("#draft", "Answer file: out/1.txt", "leave one test in doubt", "Check that the two belong together")
	b.look("add-pairing")
	b.upload("#upload [name=files]", "tests.zip", numberedTests(104))
	b.follow("#upload button")
	b.eval("document.querySelectorAll('.draft').forEach((card, i) => card.hidden = i > 0)")
	b.look("add-many")
	b.follow("#draft button.primary")
	b.expect("main", "104 tests")
}
