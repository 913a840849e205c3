package web

import (
	"archive/zip"
	"bytes"
	"fmt"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/store"
	"judge/internal/service/authoring"
)

func zipOf(namesAndContents ...string) []byte {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for i := 0; i < len(namesAndContents); i += 2 {
		apptest.Must(apptest.Must(writer.Create(namesAndContents[i])).Write([]byte(namesAndContents[i+1])))
	}
	writer.Close()
	return archive.Bytes()
}

func TestAnInstructorsWeekInABrowser(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	// The audit runs every example, and those in other languages are slow to build.
	judge := apptest.Start(t, app.Config{Runners: apptest.Offering(t, "c")}).Work()
	b := openBrowser(t, judge)
	teacher, lucky := judge.User("instructor", store.Instructor), judge.User("student-1", store.Student)
	judge.KeepTests(func(test authoring.ListedTest) bool { return test.Number <= 5 })
	b.become(teacher)
	editAndUploadTests(t, b)
	mendTheSuiteAndRejudge(t, b, judge, lucky)
}

func editAndUploadTests(t *testing.T, b *browser) {
	b.visit("/problems/expansion/tests")
	b.click("[name=retire-5]")
	b.fill("[name=note-4]", "The smallest board.")
	b.follow("#tests button.primary")
	b.expect("main", "Version 3, 4 tests", "Retired a test: no-empty-cell")

	b.follow("a[href$='/add']")
	b.upload("#upload [name=files]", "tests.zip", zipOf("tests/1.in", "1 2 1\r\n1\r\n1.\r\n", "tests/1.ans", "3\r\n", "tests/2.in", "1 2 1\r\n1\r\n1x\r\n"))
	b.follow("#upload button")
	b.expect("main", "2 tests were refused", "Line 3, column 2", "The supplied answer is “3”, but the reference's is “2”")
	b.look("add-refused")
	b.upload("#upload [name=files]", "tests.zip", zipOf(
		"tests/10.in", "1 4 1\r\n1\r\n1...\r\n", "tests/2.in", "\uFEFF1 3 1 \r\n1\r\n1..", "tests/2.out", "3\r\n", "tests/1.in", "1 2 1\r\n1\r\n1.\r\n",
		"tests/.DS_Store", "\x00\x01", "__MACOSX/tests/._1.in", "\x00\x05"))
	b.follow("#upload button")
	b.expect("#ignored", ".DS_Store", "__MACOSX")
	b.follow("#draft button.primary")
	for i, name := range []string{"1", "2", "10"} {
		if got := b.text(fmt.Sprintf("[name=name-%d]", 5+i)); got != name {
			t.Errorf("test %d is %q, not %q", 5+i, got, name)
		}
	}
}

func mendTheSuiteAndRejudge(t *testing.T, b *browser, judge *apptest.Judge, lucky apptest.Account) {
	accepted := judge.Judged(lucky, apptest.Example("wrong_answer/castle-by-castle.c"))
	for i, path := range []string{"accepted/linked.c", "wrong_answer/straight-lines.c", "wrong_answer/straight-lines.c"} {
		judge.Judged(judge.User(fmt.Sprint("student-", i+2), store.Student), apptest.Example(path))
	}
	b.visit("/problems/expansion/strength")
	b.follow("#challenge button")
	b.expect("#challenge[data-remaining='0'] .break", "student-1", "Expands one castle at a time")
	b.follow(".break button.primary")
	b.expect(".break", "challenge-castle-by-castle")
	b.follow("#verification button")
	b.expect("#verification[data-remaining='0'] #escapes", "wrong_answer/other.forgets-ninth-player.c")
	b.look("strength")

	b.follow(".break .offer")
	b.fill("[name=reason]", "A test was missing for castles that move together.")
	b.look("rejudge-start")
	b.follow("#rejudge button")
	b.expect("#progress[data-remaining='0']", "1 of 4 would change")
	b.expect("#changes", "student-1", "Accepted", "Wrong answer", "100 → 0")
	b.look("rejudge")
	if got := judge.Settled(lucky, accepted.ID).Report.Verdict; got != "AC" {
		t.Errorf("the preview changed the verdict to %s", got)
	}
	b.follow("[name=apply]")
	b.expect("#progress", "Applied")
	judge.Settled(lucky, accepted.ID)

	b.visit("/problems/expansion/class")
	b.expect(".mistake", "2 students", "Never turns corners")
	b.look("class")
	b.follow(".mistake .button")
	b.look("lecture")
	for _, page := range [][2]string{
		{"tests", "/problems/expansion/tests"}, {"test", "/problems/expansion/tests/2"}, {"settings", "/problems/expansion/settings"},
		{"submissions", "/submissions"}, {"people", "/people"}, {"status", "/status"}, {"log", "/log"},
	} {
		b.visit(page[1])
		b.look(page[0])
	}

	b.become(lucky)
	b.visit("/submissions/" + accepted.ID)
	b.expect("#rejudged", "Accepted", "castles that move together")
	b.look("submission-rejudged")
}
