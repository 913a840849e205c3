package web

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/account"
	"judge/internal/service/authoring"
	"judge/internal/service/contest"
	"judge/internal/value/marking"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

const (
	finalScoreboard    = "/exams/final/scoreboard"
	finalAnnouncements = "/assignments/final/announcements"
)

// contestRoom has an exam whose id is "final", and a clock that only the test moves. It is arranged through the store, so
// that a whole class costs little.
type contestRoom struct {
	tb     testing.TB
	app    *app.App
	server *Server
	db     *store.Store
	exam   store.Assignment
	// elapsed is the time since the exam opened.
	elapsed atomic.Int64
}

// newContestRoom opens a window of three hours. Its problems are p0, p1 and so on, of 10 points each.
func newContestRoom(tb testing.TB, exam store.Exam, problems int, open func(app.Config) (*app.App, string)) *contestRoom {
	opens := time.Now().Truncate(time.Hour)
	r := &contestRoom{tb: tb, exam: store.Assignment{ID: "final", Title: "Final", Exam: &exam,
		DeadlinePolicy: marking.DeadlinePolicy{Opens: opens, Due: opens.Add(3 * time.Hour), Closes: opens.Add(3 * time.Hour)}}}
	var dir string
	r.app, dir = open(app.Config{Now: func() time.Time { return opens.Add(time.Duration(r.elapsed.Load())) }})
	r.server, r.db = apptest.Must(New(r.app, Config{})), apptest.Must(store.Open(tb.Context(), filepath.Join(dir, app.DatabaseName)))
	tb.Cleanup(func() { r.db.Close() })
	r.arrange(func(q store.CourseQueries) error {
		manifest := apptest.Must(q.Manifest("expansion", 1))
		for i := range problems {
			id := fmt.Sprint("p", i)
			r.exam.Problems = append(r.exam.Problems, store.AssignedProblem{ProblemID: id, Points: 10})
			apptest.Must(authoring.AddProblem(q, authoring.NewProblem{ID: id, Publish: true}, fmt.Sprint("Puzzle ", i), manifest, problem.Statement{}, message.New("change.created"), opens))
		}
		return errors.Join(q.SaveAssignment(r.exam), q.SaveSection(store.Section{ID: "am", Name: "Morning"}), q.SaveSection(store.Section{ID: "pm", Name: "Evening"}))
	})
	return r
}

func startContest(t *testing.T, exam store.Exam, problems int) (r *contestRoom, judge *apptest.Judge) {
	return newContestRoom(t, exam, problems, func(config app.Config) (*app.App, string) {
		judge = apptest.Start(t, config)
		return judge.App, judge.Dir
	}), judge
}

func (r *contestRoom) arrange(change func(store.CourseQueries) error) {
	r.tb.Helper()
	if err := r.db.Write(r.tb.Context(), func(q store.Queries) error { return change(q.In(store.FirstCourse)) }); err != nil {
		r.tb.Fatal(err)
	}
}

func (r *contestRoom) minute(n int) time.Time {
	return r.exam.Opens.Add(time.Duration(n) * time.Minute)
}
func (r *contestRoom) goToMinute(n int) { r.elapsed.Store(int64(time.Duration(n) * time.Minute)) }

// waitAMoment lets the shared scoreboard grow old.
func (r *contestRoom) waitAMoment() { r.elapsed.Add(int64(contest.SharedFor)) }

func (r *contestRoom) enrol(q store.CourseQueries, fullName string, role store.Role, sectionID string) visitor {
	user := store.User{
		Account:   store.Account{ID: uuid.NewString(), Name: "u" + uuid.NewString()[:8], FullName: fullName, CreatedAt: r.exam.Opens},
		Enrolment: store.Enrolment{CourseID: store.FirstCourse, Role: role, SectionID: sectionID, Active: true},
	}
	if err := q.SaveUser(user, r.exam.Opens); err != nil {
		r.tb.Fatal(err)
	}
	return visitor{r.server, apptest.Account{Actor: access.Actor{User: user}, Session: apptest.Must(account.StartSession(q.Queries, user.ID, r.exam.Opens))}}
}

func (r *contestRoom) member(fullName string, role store.Role, sectionID string) (v visitor) {
	r.arrange(func(q store.CourseQueries) error {
		v = r.enrol(q, fullName, role, sectionID)
		return nil
	})
	v.who.Token = apptest.Must(r.app.Accounts.NewAPIToken(r.tb.Context(), access.Operator, v.who.Name, ""))
	return v
}

// sitter is a student who starts the exam at a minute of its window.
func (r *contestRoom) sitter(fullName, sectionID string, starts int) visitor {
	v := r.member(fullName, store.Student, sectionID)
	r.arrange(func(q store.CourseQueries) error {
		return q.SaveSitting(store.Sitting{AssignmentID: r.exam.ID, UserID: v.who.ID, Started: r.minute(starts)})
	})
	return v
}

func (r *contestRoom) store(q store.CourseQueries, by visitor, problemID string, at time.Time, verdict problem.Verdict, score float64) error {
	s := store.Submission{ID: uuid.NewString(), UserID: by.who.ID, ProblemID: problemID, AssignmentID: r.exam.ID, SourceID: apptest.Must(q.AddSource(anySource)), Language: "c", ReceivedAt: at}
	return q.SaveReport(apptest.Must(q.AddSubmission(s, 1)), 1, report.Report{Verdict: verdict, Score: score})
}

// tries stores submissions that are written as "p0 12 WA 50": the problem, the minute of the window, the verdict, and a
// score, which is 100 for AC and otherwise 0 if it is left out. One with no verdict is still waiting.
func (r *contestRoom) tries(by visitor, submissions ...string) {
	r.arrange(func(q store.CourseQueries) (err error) {
		for _, written := range submissions {
			var problemID, verdict string
			var minute int
			var score float64
			if _, _ = fmt.Sscan(written, &problemID, &minute, &verdict, &score); verdict == "AC" {
				score = 100
			}
			err = errors.Join(err, r.store(q, by, problemID, r.minute(minute), problem.Verdict(verdict), score))
		}
		return err
	})
}

// fill adds students who start as the window opens, and make so many submissions each within it.
func (r *contestRoom) fill(students, each int) (class []visitor) {
	random, names := rand.New(rand.NewPCG(1, 2)), strings.Fields("Ada Bora Chidi Dana Emre Farah Goran Hana Imran Jiho")
	r.arrange(func(q store.CourseQueries) (err error) {
		for i := range students {
			v := r.enrol(q, fmt.Sprint(names[i%len(names)], " Tester ", i), store.Student, []string{"am", "pm"}[i%2])
			class, err = append(class, v), errors.Join(err, q.SaveSitting(store.Sitting{AssignmentID: r.exam.ID, UserID: v.who.ID, Started: r.exam.Opens}))
			for range each {
				verdict, score := problem.WrongAnswer, float64(random.IntN(2))*35
				if random.IntN(3) == 0 {
					verdict, score = problem.Accepted, 100
				}
				at := r.exam.Opens.Add(time.Duration(random.Int64N(int64(170 * time.Minute))))
				err = errors.Join(err, r.store(q, v, r.exam.Problems[random.IntN(len(r.exam.Problems))].ProblemID, at, verdict, score))
			}
		}
		return err
	})
	return class
}

// endedContest adds to any judge an exam that is long over, with a freeze and no problems, and gives its id.
func endedContest(t *testing.T, judge *apptest.Judge) string {
	db := apptest.Must(store.Open(t.Context(), filepath.Join(judge.Dir, app.DatabaseName)))
	defer db.Close()
	exam := store.Assignment{ID: "ended-contest", Title: "Contest", Exam: &store.Exam{Ranking: store.ByICPC, FreezeMinutes: 10},
		DeadlinePolicy: marking.DeadlinePolicy{Opens: time.Unix(60, 0), Due: time.Unix(3600, 0), Closes: time.Unix(3600, 0)}}
	if err := db.Write(t.Context(), func(q store.Queries) error { return q.In(store.FirstCourse).SaveAssignment(exam) }); err != nil {
		t.Fatal(err)
	}
	return exam.ID
}

func init() {
	const announcements = "/assignments/:assignment/announcements"
	for route, allowed := range map[string]string{
		"GET /exams/:assignment/scoreboard": signedIn, "GET /api/v1/exams/:assignment/scoreboard": signedIn, "POST /exams/:assignment/reveal": teaching,
		"GET " + announcements: signedIn, "POST " + announcements: allStaff, "POST " + announcements + "/:announcement/withdraw": allStaff,
		"GET /api/v1" + announcements: signedIn, "POST /api/v1" + announcements: allStaff, http.MethodDelete + " /api/v1" + announcements + "/:announcement": allStaff,
		"GET /bulletin": signedIn, "GET /api/v1/announcements": signedIn,
	} {
		whoMay[route] = allowed
	}
	morePaths = append(morePaths, func(t *testing.T, judge *apptest.Judge, _ map[string]apptest.Account) []string {
		id := endedContest(t, judge)
		return []string{
			"/exams/:assignment/scoreboard", "/exams/" + id + "/scoreboard", "/exams/:assignment/reveal", "/exams/" + id + "/reveal",
			":assignment/announcements", id + "/announcements", ":announcement", "1",
		}
	})
	formCases["/exams/:assignment/reveal"] = formCase{meanwhile: inAnotherTab(), prepare: func(r *room) func() tab {
		exam := "/exams/" + endedContest(r.t, r.Judge)
		return onPage(exam+"/scoreboard", exam+"/reveal")(r)
	}}
	formCases[announcements] = formCase{typed: []string{"text", "Read\n  <b>this</b>"}, prepare: func(r *room) func() tab {
		page := r.homework() + "/announcements"
		return onPage(page, page)(r)
	}}
	formCases[announcements+"/:announcement/withdraw"] = formCase{prepare: func(r *room) func() tab {
		page := r.homework() + "/announcements"
		r.save(page, "text", "Mistaken")
		return onPage(page, page+"/1/withdraw")(r)
	}}
}
