package web

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/google/uuid"
	"github.com/xuri/excelize/v2"

	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/gradebook"
)

func TestSubtotalsOpenIntoProblems(t *testing.T) {
	t.Parallel()
	c := newGradedClass(t, classWriter.midTerm)
	page := c.book("/gradebook")
	expectRows(t, "the headings", page.rows("thead"),
		"Name | Student number | Section | Week 1 | Week 2 | Week 3 | Total / 42", "/ 10 | 1 hidden / 20 | / 12")
	expectRows(t, "the subtotals", page.rows("tbody"),
		"Zoë Adams | 10 | A | 10 | 10 | 4 | 24",
		"Bob Østby |  | B | 3.5 overridden | – | – | 3.5 / 30",
		"Ann Young | 2 | A | – | 8 older version | – | 8",
		"김민준 kim1 | 9 | A | 4.5 late | – | – | 4.5",
		"김민준 kim2 | 11 | B | 5 extended | pending | – | pending / 30")
	expectRows(t, "the averages", page.rows("tfoot"), "Average |  |  | 4.6 | 3.6 | 0.8 | 9")

	opened := c.book(page.link("Week 2"))
	expectRows(t, "the opened headings", opened.rows("thead")[1:], "/ 10 | Lists / 10 | Maps hidden / 10 | Subtotal / 20 | / 12")
	expectRows(t, "an opened row", opened.rows("tbody")[:1], "Zoë Adams | 10 | A | 10 | – | 10 | 10 | 4 | 24")
	expectRows(t, "closed again", c.book(opened.link("Week 2")).rows("tbody"), page.rows("tbody")...)

	for show, want := range map[string]string{
		"practice": "Practice | Total / 42;/ 12 | Expansion Game / 100", "drafts": "Practice | Total / 42;/ 12 | Sketch draft / 100", "unopened": "Final not yet open | Total / 72;/ 12 | / 30",
	} {
		head := c.book("/gradebook?show=" + show).rows("thead")
		if groups, problems, _ := strings.Cut(want, ";"); !strings.HasSuffix(head[0], "Week 3 | "+groups) || !strings.HasSuffix(head[1], problems) {
			t.Errorf("showing %s gives the headings %q", show, head)
		}
	}
}

func TestSearchingSortingAndFilteringTheGradebook(t *testing.T) {
	t.Parallel()
	c := newGradedClass(t, classWriter.midTerm)
	for query, want := range map[string]string{
		"q=ZOE": "zoe", "q=ostby": "bob", "q=young,+ann": "ann", "q=za@EXAMPLE": "zoe", "q=11": "kim2", "q=kim1": "kim1", "q=%25": "",
		"q=민준": "kim1 kim2", "q=김+민준": "kim1 kim2", "q=기": "", "q=\u1100\u1175\u11b7": "kim1 kim2",
		"desc=1": "kim2 kim1 ann bob zoe", "sort=gone": "zoe bob ann kim1 kim2",
		"sort=number": "ann kim1 zoe kim2 bob", "sort=number&desc=1": "kim2 zoe kim1 ann bob",
		"sort=section": "zoe ann kim1 bob kim2", "sort=section&desc=1": "bob kim2 zoe ann kim1",
		"sort=total": "bob kim1 kim2 ann zoe", "sort=total&desc=1": "zoe ann kim2 kim1 bob",
		"sort=w1&desc=1": "zoe kim2 kim1 bob ann", "open=w1&sort=w1.loops&desc=1": "zoe bob ann kim1 kim2",
		"section=b": "bob kim2", "section=A&sort=total": "kim1 ann zoe",
		"state=late": "kim1", "state=extended": "kim2", "state=overridden": "bob", "state=pending": "kim2", "state=stale": "ann",
		"state=missing": "bob ann kim1", "state=missing&open=w1": "ann", "state=missing&open=w3": "ann kim1", "state=late&open=w2": "",
		"state=missing&show=practice&show=unopened": "bob ann kim1", "page=99": "zoe bob ann kim1 kim2",
	} {
		if got := c.book("/gradebook?" + apptest.Must(url.ParseQuery(query)).Encode()).students(); got != want {
			t.Errorf("?%s lists %q, want %q", query, got, want)
		}
	}

	page := c.book("/gradebook?section=a")
	for _, want := range []string{"descending: zoe ann kim1", "ascending: kim1 ann zoe"} {
		page = c.book(page.link("Total / 42"))
		sorted := elementsIn(page.Node, "#sorted")[0]
		if got := attributeOr(sorted, "aria-sort", "") + ": " + page.students(); got != want || wordsIn(sorted) != "Total / 42" {
			t.Errorf("pressing the total gives %q under %q, want %q", got, wordsIn(sorted), want)
		}
	}
	c.teacher.get("/gradebook?state=absent").expect(t, http.StatusUnprocessableEntity, "must be one of missing, late")
	c.teacher.get("/exports/grades.csv?show=secrets").expect(t, http.StatusUnprocessableEntity, "must be one of practice")
	c.teacher.get("/gradebook?q="+strings.Repeat("a", gradebook.MaxSearchLength)).expect(t, http.StatusOK, "No student matches.")
	c.teacher.get("/gradebook?q="+strings.Repeat("a", gradebook.MaxSearchLength+1)).expect(t, http.StatusUnprocessableEntity, "at most 100")
	c.teacher.get("/gradebook?q=zoe").expect(t, http.StatusOK, "Some verdicts on “Lists”")
}

func TestATotalIsOutOfWhatItsStudentSees(t *testing.T) {
	t.Parallel()
	c := newGradedClass(t, func(w classWriter) {
		w.midTerm()
		w.override("ann", "final", "proofs", 20)
		w.override("bob", "w3", "heaps", 1)
	})
	layout := apptest.Must(c.Gradebook.Stream(t.Context(), access.Operator, gradebook.Scope{})).Layout(gradebook.OpenNone)
	for _, line := range apptest.Must(layout.Page(gradebook.Query{Size: 10})).Lines {
		own, shown := apptest.Must(c.Gradebook.Marks(t.Context(), access.Actor{User: line.User}, line.User.ID)), 0.0
		for _, figure := range line.Figures {
			shown += figure.Points
		}
		if own.Rows[0].Total != line.Total.Points || own.Possible != line.Possible || shown != line.Total.Points {
			t.Errorf("%s sees %v of %v, and staff see %v of %v over subtotals that add up to %v", line.User.Name, own.Rows[0].Total, own.Possible, line.Total.Points, line.Possible, shown)
		}
	}
	expectRows(t, "an override before the opening", c.book("/gradebook?q=ann").rows("tbody"), "Ann Young | 2 | A | – | 8 older version | – | 20 overridden | 28 / 72")
}

func TestExportsFollowThePageOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	c := newGradedClass(t, classWriter.midTerm)
	linesOf := func(address string) []string {
		return strings.Split(strings.Trim(c.teacher.get(address).expect(t, http.StatusOK).body, "\uFEFF\r\n"), "\r\n")
	}
	released := linesOf("/exports/grades.csv")
	expectRows(t, "the export without parameters", []string{released[0], released[1], released[5]},
		"Student number,Full name,Sign-in name,Email,Week 1: Sums (5),Week 1: Loops (5),Week 2: Lists (10),Week 2: Maps (10),Week 3: Trees (4),Week 3: Heaps (4),"+
			"Week 3: Graphs (4),Final: Proofs (30),Practice: Expansion Game (100),Practice: Sketch (100),Total (72)",
		"2,Ann Young,ann,,0,0,8,0,0,0,0,0,0,0,8", "10,Zoë Adams,zoe,za@example.edu,5,5,0,10,4,0,0,0,100,0,24")

	page := c.book("/gradebook?section=b&open=w1&q=bob")
	want := []string{
		"Student number,Full name,Sign-in name,Email,Section,Week 1: Sums (5),Week 1: Loops (5),Week 1 (10),Week 2 (20),Week 3 (12),Total (42)",
		",Bob Østby,bob,,B,0,3.5,3.5,0,0,3.5", "11,김민준,kim2,,B,5,0,5,pending,0,pending",
	}
	expectRows(t, "the page's CSV", linesOf(page.link("Export as CSV")), want...)
	var rows []string
	for _, row := range apptest.Must(apptest.Must(excelize.OpenReader(strings.NewReader(c.teacher.get(page.link("Export for Excel")).body))).GetRows("Sheet1")) {
		rows = append(rows, strings.Join(row, ","))
	}
	expectRows(t, "the page's workbook", rows, want...)
	for address, want := range map[string]int{
		page.link("Sources for JPlag or MOSS"): 2, page.link("Every attempt's source"): 2, "/exports/sources.zip": 9, "/exports/all-sources.zip?open=none": 8,
	} {
		if got := slices.Sorted(maps.Keys(textsInZip(c.teacher.get(address).body))); len(got) != want {
			t.Errorf("%s has %q, want %d files", address, got, want)
		}
	}

	var reply struct {
		Possible float64
		Students []apiStudent
	}
	c.must(json.Unmarshal([]byte(c.teacher.get("/api/v1/gradebook?section=B").body), &reply))
	if s := reply.Students; reply.Possible != 72 || len(s) != 2 || *s[0].Total != 3.5 || s[0].Marks[0].Extended || s[1].Total != nil || s[1].Section != "B" || !s[1].Marks[0].Extended {
		t.Errorf("the API gives %+v", reply)
	}
}

func TestAnOverrideReturnsToItsViewAndSaysWhatTheStudentSees(t *testing.T) {
	t.Parallel()
	c := newGradedClass(t, classWriter.midTerm)
	const view = "desc=1&open=w1&q=%EA%B9%80&sort=total"
	cell := attributeOr(elementsIn(c.book("/gradebook?"+view).Node, ".more")[0], "href", "")
	form := c.teacher.formsIn(c.teacher.get(cell), "/gradebook/kim2/sums")[0]
	refused := form.with("points", "500", "reason", "Oral").submit().expect(t, http.StatusUnprocessableEntity)
	saved := c.teacher.formsIn(refused, form.action)[0].with("points", "2").submit().expect(t, http.StatusSeeOther)
	if got, want := saved.header.Get("Location"), "/gradebook?desc=1&done=saved&open=w1&q=%EA%B9%80&sort=total#row-kim2"; got != want {
		t.Errorf("saving leads to %s, want %s", got, want)
	}

	student := visitor{c.teacher.server, c.User("sam", store.Student)}
	for _, mark := range []struct {
		problem, promise      string
		seesReason, seesTitle bool
	}{
		{"sums", "sees these points and this reason.", true, true}, {"maps", "not which problem", true, false}, {"proofs", "yet to open", true, false},
		{"expansion", "practice adds nothing", true, true}, {"sketch", "sees nothing of this", false, false},
	} {
		address, reason := "/gradebook/"+student.who.ID+"/"+mark.problem, uuid.NewString()
		c.teacher.get(address).expect(t, http.StatusOK, mark.promise)
		c.save(address, "points", "1", "reason", reason)
		if home := student.get("/").body; strings.Contains(home, reason) != mark.seesReason || strings.Contains(home, "/problems/"+mark.problem) != mark.seesTitle {
			t.Errorf("for %s the page says %q, which the student's page does not bear out", mark.problem, mark.promise)
		}
	}
}

// crowd is a class in which every mark has every state that can go together.
func crowd(students, assignments int) func(classWriter) {
	return func(w classWriter) {
		ids := make([]string, students)
		for i := range ids {
			ids[i] = uuid.NewString()
			w.student(store.Account{ID: ids[i], Name: fmt.Sprint("s", i), FullName: fmt.Sprint("김민준 ", i), StudentNumber: fmt.Sprint(20270000 + i)}, "")
		}
		for week := range assignments {
			var problems []string
			for i := range 5 {
				problems = append(problems, fmt.Sprintf("longest-common-subsequence-%d-%d", week, i))
			}
			a := w.assignment(uuid.NewString(), fmt.Sprint("Week ", week+1), -20, -10, 10, problems...)
			for i, id := range ids {
				w.must(w.q.SetExtension(a.ID, id, w.day(-9)))
				for _, problemID := range problems {
					w.handIn(id, a.ID, problemID, -8.5, 77.7)
					w.override(id, a.ID, problemID, float64(i)/100)
				}
			}
			for _, problemID := range problems {
				w.newVersion(problemID, 2000)
			}
		}
	}
}

func TestPagesOfTheGradebookListEveryoneOnce(t *testing.T) {
	t.Parallel()
	c := newGradedClass(t, crowd(60, 1))
	first := c.book("/gradebook?sort=total&desc=1")
	rows := append(first.rows("tbody"), c.book(first.link("Next")).rows("tbody")...)
	for i, row := range rows {
		if !strings.HasPrefix(row, fmt.Sprintf("김민준 %d |", 59-i)) || len(rows) != 60 {
			t.Fatalf("row %d of %d is %s", i, len(rows), row)
		}
	}
	plain := c.book("/gradebook")
	if average := c.book(plain.link("Show averages")).rows("tfoot"); len(plain.rows("tfoot")) > 0 || !strings.Contains(average[0], "| 1.4") || average[0] != first.rows("tfoot")[0] {
		t.Errorf("the averages are %q unasked, %q when asked, and %q when sorted", plain.rows("tfoot"), average, first.rows("tfoot"))
	}
}

func TestTheFullestGradebookPageIsUnderAMegabyte(t *testing.T) {
	t.Parallel()
	testenv.Soak(t)
	c := newGradedClass(t, crowd(51, 20))
	for _, query := range []string{"open=none", "open=all", "open=all&sort=total&desc=1&state=late&q=" + url.QueryEscape(strings.Repeat("김민준 ", 25))} {
		if page := c.teacher.get("/gradebook?"+query).expect(t, http.StatusOK, "late, extended, overridden, older version"); len(page.body) >= 1_000_000 {
			t.Errorf("?%s has %d bytes", query, len(page.body))
		}
	}
	if files := len(textsInZip(c.teacher.get("/exports/all-sources.zip").body)); files != 51*100 {
		t.Errorf("the zip has %d of %d sources", files, 51*100)
	}
}

// marksByStudent gives each row's name and total, with the points and the address of every submission that counts.
func (p bookPage) marksByStudent() (rows []string) {
	for _, body := range elementsIn(p.Node, "tbody") {
		for _, row := range elementsIn(body, "tr") {
			cells := elementsIn(row, "td")
			marks := []string{wordsIn(elementsIn(row, "th")[0]), wordsIn(cells[len(cells)-1])}
			for _, link := range elementsIn(row, "a") {
				if address := attributeOr(link, "href", ""); strings.HasPrefix(address, "/submissions/") {
					marks = append(marks, address, wordsIn(link))
				}
			}
			rows = append(rows, strings.Join(marks, " "))
		}
	}
	return slices.Sorted(slices.Values(rows))
}

func TestOldDataHasTheSameMarksOnTheGradebookPage(t *testing.T) {
	t.Parallel()
	eachUpgraded(t, func(t *testing.T, u upgraded) {
		var then []string
		for _, answer := range u.Answers() {
			if answer.Path == "/gradebook" && answer.User == "teacher" {
				then = parseBook(answer.Body).marksByStudent()
			}
		}
		now := u.as("teacher").get("/gradebook?open=all&show=practice&show=drafts&show=unopened").expect(t, http.StatusOK, "<tbody>")
		expectRows(t, "the marks", parseBook(now.body).marksByStudent(), then...)
	})
}

func TestTheGradebookKeepsItsBearingsInABrowser(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	c := newGradedClass(t, func(w classWriter) {
		w.midTerm()
		for i := range 60 {
			name := fmt.Sprint("s", i)
			w.student(store.Account{Name: name, FullName: fmt.Sprint("Maximiliana Zuckerberg-Ito ", i), FamilyName: "Zuckerberg", StudentNumber: fmt.Sprint(20270000 + i)}, "a")
			w.handIn(name, "w1", "sums", -12+float64(i%4), float64(40+i))
		}
		for week := 4; week < 12; week++ {
			w.assignment(fmt.Sprint("w", week), fmt.Sprint("Week ", week), -1, float64(week+3), 10, fmt.Sprint("shortest-paths-", week), fmt.Sprint("sorting-", week))
		}
	})
	b := openBrowser(t, c.Judge)
	b.become(c.teacher.who)
	b.visit("/gradebook")
	b.look("book")
	b.follow("#grades .group a")
	b.follow("#grades thead .total a")
	b.look("book-opened")
	b.follow("#open-all")
	for _, width := range []int64{390, 1280} {
		b.run("resize", chromedp.EmulateViewport(width, 800))
		b.eval("scrollTo(0, 9999), document.querySelector('.book').scrollTo(700, 600)")
		const onTop = `(selector) => {
			const element = document.querySelector(selector), box = element.getBoundingClientRect();
			return element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
		}`
		const stuck = "['thead .who', 'thead .total', 'tbody tr:nth-last-child(2) .who', 'tbody tr:nth-last-child(2) .total', 'tfoot .total']"
		b.eval("document.querySelector('.book').scrollTop = 9999")
		if got := b.eval("[document.querySelector('.book').scrollLeft, " + stuck + ".map(" + onTop + ")]"); got != "700,true,true,true,true,true" {
			t.Errorf("at %d pixels, the distance scrolled and whether each of %s is in view: %s", width, stuck, got)
		}
	}
	b.follow("#language button")
	b.fill("#book-filters [name=q]", "김민준")
	b.follow("#book-filters button")
	b.expect("#shown", "학생 2명")
	b.look("book-korean")
	b.follow("#grades .more")
	b.fill("[name=points]", "3", "[name=reason]", "구술 시험")
	b.look("book-cell")
	b.follow("#override button")
	b.expect("#grades tr:has(:target)", "kim2", "직접 입력")
}
