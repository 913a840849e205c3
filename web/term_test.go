package web

import (
	"archive/zip"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/xuri/excelize/v2"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/store"
	"judge/internal/service/authoring"
)

// prepareTheTerm imports a class, sets an assignment with one extension, and returns the invitations.
func (b *browser) prepareTheTerm() []string {
	b.visit("/people")
	b.fill("[name=course]", "CS 210/211", "[name=zone]", "Asia/Seoul")
	b.follow("form[action='/course'] button")

	b.visit("/roster")
	b.upload("#file [name=file]", "roster.csv", []byte("\uFEFFSpring class list\r\n\r\nID,Student ID,Name\r\n1,001,\"Doe, Jane\"\r\n2,002,José\r\n3,003,홍길동\r\n4,004,=1+1\r\n"))
	b.follow("#file button")
	b.expect("#preview", "4 new", "More than one column")
	b.look("roster")
	b.follow("[name=apply]")
	b.look("people-invited")
	b.follow("#invite button")
	links := strings.Fields(b.eval("[...document.querySelectorAll('.invitation')].map(e => e.textContent).join(' ')"))
	b.look("invitations")

	b.visit("/assignments/new")
	b.fill("[name=title]", "Week 1", "[name=opens]", "2027-03-02T09:00", "[name=due]", "2027-03-08T23:59", "[name=closes]", "2027-03-11T23:59",
		"[name=penalty]", "15", "[name=points-expansion]", "40")
	b.click("[name=problem-expansion]")
	b.follow("#assignment button.primary")
	b.eval("[...document.querySelectorAll('#extend [name=user] option')].find(o => o.text.includes('홍길동')).selected = true")
	b.fill("[name=until]", "2027-03-10T23:59")
	b.follow("#extend button")
	b.look("assignment")
	return links
}

func TestATermInABrowser(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	var now atomic.Int64
	setClock := func(seoul string) {
		now.Store(apptest.Must(time.Parse(time.RFC3339, "2027-03-"+seoul+":00+09:00")).Unix())
	}
	setClock("01T09:00")
	judge := apptest.Start(t, app.Config{Now: func() time.Time { return time.Unix(now.Load(), 0) }}).Work()
	judge.KeepTests(func(test authoring.ListedTest) bool { return test.Sample })
	b, teacher := openBrowser(t, judge), judge.User("instructor", store.Instructor)
	apptest.Must(chromedp.Call(b.ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "America/Chicago"}))
	var links []string
	b.step("the instructor prepares the term", func() {
		b.become(teacher)
		links = b.prepareTheTerm()
	})
	b.step("students hand in", func() {
		// 001 is on time; 002 is two days late; 003 hands in as late, with an extension; 004 hands in nothing.
		for i, received := range []string{"08T23:59", "10T00:00", "10T00:00"} {
			b.visit(links[i])
			b.look("invitation")
			b.fill("[name=password]", password)
			if b.follow("main button"); i == 0 {
				b.expect("main", "No problem is open yet")
			}
			setClock(received)
			b.submit("main.c", apptest.Example("accepted/linked.c").Main().Content, "AC")
			if i == 1 {
				b.visit("/")
				b.click(".late summary")
				b.expect("main", "28 of 40", "less 30% for 2 late days", "Mar 8, 2027, 23:59 KST", "08:59 CST", "45%")
				b.look("home-assignment")
				b.follow("form[action='/language'] button")
				b.look("home-korean")
				b.follow(".list .name")
				b.look("problem-korean")
				b.follow("form[action='/language'] button")
			}
		}
	})
	b.step("the instructor overrides a mark", func() {
		b.become(teacher)
		b.visit("/gradebook")
		b.follow("#grades tbody tr:first-child .more")
		b.fill("[name=points]", "12.5", "[name=reason]", "Handed in on paper.")
		b.look("override")
		b.follow("#override button")
		b.look("gradebook")
		b.follow("form[action='/language'] button")
		b.look("gradebook-korean")
		b.visit("/log")
		b.expect("main", "Handed in on paper.", "Week 1")
	})
	b.step("the exports agree", func() {
		checkExports(b.t, visitor{apptest.Must(New(judge.App, Config{})), teacher})
	})
}

func checkExports(t *testing.T, teacher visitor) {
	// 40 points, and for 002 less 2 × 15%.
	const want = "\uFEFFStudent number,Full name,Sign-in name,Email,Week 1: Expansion Game (40),Total (40)\r\n" +
		"001,\"Doe, Jane\",001,,40,40\r\n002,José,002,,28,28\r\n003,홍길동,003,,40,40\r\n004,'=1+1,004,,12.5,12.5\r\n"
	if got := teacher.get("/exports/grades.csv"); got.body != want || got.header.Get("Content-Disposition") != `attachment; filename="CS 210-211 grades.csv"` {
		t.Errorf("exported %q as %s", got.body, got.header.Get("Content-Disposition"))
	}
	book := apptest.Must(excelize.OpenReader(strings.NewReader(teacher.get("/exports/grades.xlsx").body)))
	if last := apptest.Must(book.GetRows("Sheet1"))[4]; !slices.Equal(last, []string{"004", "=1+1", "004", "", "12.5", "12.5"}) || apptest.Must(book.GetCellFormula("Sheet1", "B5")) != "" {
		t.Errorf("the workbook's last row is %q", last)
	}
	sources := teacher.get("/exports/sources.zip").body
	if files := apptest.Must(zip.NewReader(strings.NewReader(sources), int64(len(sources)))).File; len(files) != 3 || files[0].Name != "expansion/c/003/main.c" {
		t.Errorf("the zip has %d files, starting with %s", len(files), files[0].Name)
	}
	teacher.get("/api/v1/gradebook").expect(t, http.StatusOK, `"total":28`, `"late_days":2`, `"override_reason":"Handed in on paper."`)
	teacher.get("/metrics").expect(t, http.StatusOK, `judge_jobs{state="failed",work="submission"} 0`, `route="/api/v1/gradebook"`)
}
