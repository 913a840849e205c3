package web

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/authoring"
	"judge/internal/service/course"
)

func TestAPreviewNamesNoFileWhereThereWasNone(t *testing.T) {
	t.Parallel()
	judge, teacher := signedInAs(t, store.Instructor)
	add := "/problems/" + apptest.Must(judge.Authoring.CreateProblem(t.Context(), access.Operator, authoring.NewProblem{Name: "Sum"})) + "/add"
	preview := teacher.open(t, add).with("input", "4", "answer", "4").submit().expect(t, http.StatusOK)
	preview.lacks(t, "added.in", "added.ans", "Answer file")
	again := teacher.formIn(t, preview, add+"/save").with("name-0", "a/b").submit()
	again.lacks(t, "a/b.in", "a/b.ans", "Answer file")
	again.expect(t, again.status, "Test “a/b”")
}

func TestPeoplesBadgesFitAPhone(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	judge := apptest.Start(t, app.Config{})
	apptest.Must(judge.Courses.ImportRoster(t.Context(), access.Operator,
		[]byte("Student ID,Username,Name\n20260001,maria.fernandez,María de los Ángeles Fernández de Córdoba\n20260002,mj,김민지\n"), course.RosterChoices{}, true))
	b := openBrowser(t, judge)
	b.become(judge.User("teacher", store.Instructor))
	b.visit("/people")
	for _, language := range []string{"en", "ko"} {
		b.run("resize", chromedp.EmulateViewport(390, 800))
		if whole := b.eval(`[...document.querySelectorAll('td .tag')].filter(tag =>
			tag.getBoundingClientRect().right <= tag.closest('.scroll').getBoundingClientRect().right).length`); whole != "2" {
			t.Errorf("in %s, %s of 2 badges are whole", language, whole)
		}
		b.look("people-" + language)
		b.follow("form[action='/language'] button")
	}
}

func TestAConflictsRowIsNumberedInKoreanOrder(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	judge := apptest.Start(t, app.Config{})
	b := openBrowser(t, judge)
	b.become(judge.User("teacher", store.Instructor))
	b.visit("/people")
	b.follow("form[action='/language'] button")
	b.visit("/roster")
	b.upload("#file [name=file]", "roster.csv", []byte("학번,성명,아이디\n1,김민지,teacher\nN/A,이서준,\n"))
	b.follow("#file button")
	b.expect(".conflict legend", "2행")
	b.look("roster-korean")
}
