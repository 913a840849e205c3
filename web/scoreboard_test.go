package web

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/store"
	"judge/internal/service/rejudge"
	"judge/internal/value/job"
	"judge/internal/value/report"
)

func (v visitor) scoreboard(t *testing.T, query string) (board apiScoreboard) {
	t.Helper()
	if err := json.Unmarshal([]byte(v.get("/api/v1"+finalScoreboard+query).expect(t, http.StatusOK).body), &board); err != nil {
		t.Fatal(err)
	}
	return board
}

// inBrief writes the rank, the name and the score, and for each problem its tries, those that wait, and a sign if it is solved.
func (r apiScoreRow) inBrief() string {
	text := fmt.Sprint(r.Rank, " ", r.Name, " ")
	if r.Penalty != nil {
		text += fmt.Sprint(r.Solved, "/", *r.Penalty)
	} else {
		text += fmt.Sprint(*r.Points, "@", r.Seconds/60)
	}
	for _, result := range r.Results {
		text += fmt.Sprint(" ", result.Tries, strings.Repeat("?", result.Waiting))
		if result.First {
			text += "★"
		} else if result.Solved {
			text += "✓"
		}
	}
	return text
}

func (b apiScoreboard) expect(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for _, row := range b.Rows {
		got = append(got, row.inBrief())
	}
	if b.Own != nil {
		got = append(got, "own "+b.Own.inBrief())
	}
	if !slices.Equal(got, want) {
		t.Errorf("the scoreboard is\n%q, want\n%q", got, want)
	}
}

func TestAScoreboardByICPCRules(t *testing.T) {
	t.Parallel()
	r, judge := startContest(t, store.Exam{Minutes: 60, Ranking: store.ByICPC}, 2)
	teacher, absent := r.member("Teacher", store.Instructor, ""), r.member("Absent", store.Student, "am")
	ann, bo, cy := r.sitter("Ann", "am", 0), r.sitter("<b>Bo</b>", "pm", 30), r.sitter("Cy", "pm", 0)
	r.tries(ann, "p0 -1 AC", "p0 2 CE", "p0 5 WA", "p0 10 AC", "p0 11 WA", "p1 60 AC")
	r.tries(bo, "p0 35 AC", "p1 40 JE", "p1 41")
	r.tries(cy, "p1 20 TLE")
	r.tries(teacher, "p0 1 AC", "p1 1 AC")
	r.goToMinute(61)
	teacher.scoreboard(t, "").expect(t, "1 <b>Bo</b> 1/5 1★ 0??", "2 Ann 1/30 2✓ 0", "3 Cy 0/0 0 1")
	teacher.scoreboard(t, "?section=Morning").expect(t, "1 Ann 1/30 2★ 0")
	ann.scoreboard(t, "?section=Morning").expect(t, "1 <b>Bo</b> 1/5 1★ 0??", "2 Ann 1/30 2✓ 0", "3 Cy 0/0 0 1", "own 2 Ann 1/30 2✓ 0")

	for _, path := range []string{finalScoreboard, "/api/v1" + finalScoreboard} {
		absent.get(path).expect(t, http.StatusNotFound).lacks(t, "Puzzle")
		teacher.get(path).expect(t, http.StatusOK, bo.who.Name)
		ann.get(path).expect(t, http.StatusOK, "Puzzle 1").lacks(t, bo.who.Name, bo.who.ID, "Evening", "<b>Bo")
	}

	id := apptest.Must(judge.Rejudges.Start(t.Context(), teacher.who.Actor, rejudge.Request{ProblemID: "p1", UserID: cy.who.ID, Rerun: true}))
	finishNext(t, judge, true, job.Result{Report: report.Report{Verdict: "AC", Score: 100}})
	if err := judge.Rejudges.Decide(apptest.Agreeing(t), teacher.who.Actor, id, true); err != nil {
		t.Fatal(err)
	}
	teacher.scoreboard(t, "?section=pm").expect(t, "1 <b>Bo</b> 1/5 1★ 0??", "2 Cy 0/0 0 1")
	r.waitAMoment()
	teacher.scoreboard(t, "?section=pm").expect(t, "1 <b>Bo</b> 1/5 1★ 0??", "2 Cy 1/20 0 1✓")

	r.goToMinute(180)
	absent.get(finalScoreboard).expect(t, http.StatusOK, "Cy")
	r.exam.Exam.Ranking = store.NoScoreboard
	r.arrange(func(q store.CourseQueries) error { return q.SaveAssignment(r.exam) })
	teacher.get(finalScoreboard).expect(t, http.StatusNotFound)
}

func TestAScoreboardByPointsHasTheGradebooks(t *testing.T) {
	t.Parallel()
	r, _ := startContest(t, store.Exam{Ranking: store.ByPoints}, 2)
	teacher, ann, bo, cy := r.member("Teacher", store.Instructor, ""), r.sitter("Ann", "", 0), r.sitter("Bo", "", 10), r.sitter("Cy", "", 0)
	r.tries(ann, "p0 20 WA 33.333", "p0 25 WA 10", "p1 40 AC", "p0 180 AC")
	r.tries(bo, "p0 15 AC", "p1 30 WA 33.333", "p1 50 WA 33.333")
	r.tries(cy, "p0 5 AC")
	r.arrange(func(q store.CourseQueries) error {
		hidden := apptest.Must(q.Problem("p1"))
		hidden.Published = false
		return errors.Join(q.SaveProblem(hidden), q.SetOverride(store.Override{MarkKey: store.MarkKey{UserID: cy.who.ID, ProblemID: "p0", AssignmentID: "final"}, Points: 4}))
	})
	r.goToMinute(181)
	board := teacher.scoreboard(t, "")
	board.expect(t, "1 Bo 13.33@30 1✓ 2", "2 Ann 13.33@40 2 1✓", "3 Cy 4@5 1✓ 0")
	for i, student := range []visitor{bo, ann, cy} {
		if total := apptest.Must(r.app.Gradebook.Marks(t.Context(), teacher.who.Actor, student.who.ID)).Rows[0].Total; total != *board.Rows[i].Points {
			t.Errorf("%s has %v in the gradebook, and %v on the scoreboard", student.who.FullName, total, *board.Rows[i].Points)
		}
	}
	ann.get(finalScoreboard).expect(t, http.StatusOK, "Puzzle 0", "A hidden problem", "0:40:00").lacks(t, "Puzzle 1", "/problems/p1")
}

// firstUpdate is the first event of a page's stream.
func (v visitor) firstUpdate(t *testing.T, path string) (event liveEvent) {
	site := httptest.NewServer(v.server)
	defer site.Close()
	request := apptest.Must(http.NewRequestWithContext(t.Context(), http.MethodGet, site.URL+path, nil))
	request.Header.Set("Accept", "text/event-stream")
	request.AddCookie(&http.Cookie{Name: sessionCookie, Value: v.who.Session})
	response, err := site.Client().Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	stream := bufio.NewReader(response.Body)
	apptest.Must(stream.ReadString('\n'))
	if err := json.Unmarshal([]byte(strings.TrimPrefix(apptest.Must(stream.ReadString('\n')), "data: ")), &event); err != nil {
		t.Fatal(err)
	}
	return event
}

func TestAFreezeHidesResultsUntilTheyAreRevealed(t *testing.T) {
	t.Parallel()
	r, _ := startContest(t, store.Exam{Minutes: 60, Ranking: store.ByICPC, FreezeMinutes: 15}, 2)
	teacher, assistant := r.member("Teacher", store.Instructor, ""), r.member("Assistant", store.Assistant, "")
	ann, bo := r.sitter("Ann", "", 0), r.sitter("Bo", "", 30)
	r.tries(ann, "p0 44 WA", "p1 45 AC")
	r.tries(bo, "p0 74 WA", "p0 75 CE", "p0 76 AC", "p0 77 WA", "p1 78 AC")
	r.goToMinute(80)
	frozen, whole := []string{"1 Ann 0/0 1 0?", "1 Bo 0/0 1??? 0?"}, []string{"1 Bo 2/114 2★ 1✓", "2 Ann 1/45 1 1★"}
	expectFrozen := func() {
		t.Helper()
		// Staff look first, so that whatever is shared has their board in it.
		assistant.scoreboard(t, "").expect(t, whole...)
		assistant.get(finalScoreboard).expect(t, http.StatusOK, `<td class="solved first">`).lacks(t, "/reveal")
		assistant.scoreboard(t, "?view=public").expect(t, frozen...)
		ann.scoreboard(t, "?view=staff").expect(t, append(frozen, "own 1 Ann 1/45 1 1✓")...)
		for name, html := range map[string]string{
			"page": ann.get(finalScoreboard).body, "stream": ann.firstUpdate(t, finalScoreboard).HTML, "projector": assistant.get(finalScoreboard + "?view=public").body,
		} {
			if _, rows, _ := strings.Cut(html, "<tbody>"); strings.Contains(rows, `<td class="solved`) || strings.Count(rows, `<td class="undecided">`) != 3 || !strings.Contains(html, "The board is frozen") {
				t.Errorf("the %s is not frozen:\n%s", name, html)
			}
		}
	}
	expectFrozen()
	teacher.post("/exams/final/reveal", "revealed", "1").expect(t, http.StatusUnprocessableEntity, "once everyone&#39;s time is up")

	r.goToMinute(180)
	expectFrozen()
	press := func() {
		teacher.formIn(t, teacher.get(finalScoreboard), "/exams/final/reveal").submit().expect(t, http.StatusSeeOther)
	}
	press()
	ann.scoreboard(t, "").expect(t, append(whole, "own "+whole[1])...)
	if last := ann.firstUpdate(t, finalScoreboard); !last.Last || !strings.Contains(last.HTML, `<td class="solved first">`) {
		t.Errorf("the stream of a revealed board gave %+v", last)
	}
	press()
	expectFrozen()
	teacher.get("/log").expect(t, http.StatusOK, "Revealed the scoreboard of “Final”", "Froze the scoreboard of “Final” again")

	press()
	r.arrange(func(q store.CourseQueries) error {
		return q.SetExtraMinutes("final", r.enrol(q, "Late", store.Student, "").who.ID, 60)
	})
	expectFrozen()
}

func TestAScoreboardInABrowser(t *testing.T) {
	t.Parallel()
	testenv.Soak(t)
	r, judge := startContest(t, store.Exam{Ranking: store.ByICPC, FreezeMinutes: 30}, 12)
	class, teacher := r.fill(scoreboardPageSize+4, 12), r.member("Teacher", store.Instructor, "")
	r.goToMinute(171)
	b := openBrowser(t, judge)
	b.become(class[0].who)
	b.visit(finalScoreboard)
	b.look("scoreboard")
	b.follow("#places a:last-child")
	b.until("document.querySelectorAll('#standings tbody:not(.own) tr').length", "4")

	b.run("narrow", chromedp.EmulateViewport(390, 800))
	b.eval("(standings.focus(), standings.scrollLeft = 200)")
	r.sitter("Newcomer", "", 171)
	r.waitAMoment()
	b.until("standings.innerText.includes('Newcomer')", "true")
	b.until("[document.activeElement.id, standings.scrollLeft]", "standings,200")

	r.exam.Exam.Ranking = store.ByPoints
	r.arrange(func(q store.CourseQueries) error { return q.SaveAssignment(r.exam) })
	r.goToMinute(180)
	b.become(teacher.who)
	b.visit(finalScoreboard + "?section=am")
	b.follow("#language button")
	b.expect("#reveal", "학생에게 결과 공개")
	b.look("scoreboard-staff-ko")
}

// BenchmarkAClassInAContest has 300 students, 12 problems and 9,000 submissions.
func BenchmarkAClassInAContest(b *testing.B) {
	r := newContestRoom(b, store.Exam{Ranking: store.ByICPC, FreezeMinutes: 30}, 12, func(config app.Config) (*app.App, string) {
		config.Dir = b.TempDir()
		a := apptest.Must(app.Open(b.Context(), config))
		b.Cleanup(func() { a.Close() })
		return a, config.Dir
	})
	class := r.fill(300, 30)
	r.goToMinute(171)
	apptest.Must(r.app.Contests.Announce(b.Context(), r.member("Teacher", store.Instructor, "").who.Actor, "final", "", "In B, n can be 0."))
	ask := func(name, path string, before func()) {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				before()
				got := class[i%len(class)].get(path)
				if b.ReportMetric(float64(len(got.body)), "bytes"); got.status != http.StatusOK {
					b.Fatal(got.status, got.body)
				}
			}
		})
	}
	ask("a poll with no news", bulletinPath+"?version="+digest("1\n"), func() {})
	ask("a shared scoreboard", finalScoreboard, func() {})
	ask("a scoreboard worked out anew", finalScoreboard, r.waitAMoment)
}
