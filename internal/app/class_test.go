package app_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/message"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/sheet"
	"judge/internal/service/course"
	"judge/internal/service/gradebook"
	"judge/internal/service/rejudge"
	"judge/internal/value/marking"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

func outcomes(roster course.Roster) (got []string) {
	for _, row := range roster.Rows {
		got = append(got, strings.Join(strings.Fields(fmt.Sprint(row.Action, " ", row.User.Name, " ", row.User.StudentNumber, " ", row.User.FullName, " ", row.Note.ID)), " "))
	}
	return got
}

func TestRostersAsTheyAreReallyWritten(t *testing.T) {
	judge := apptest.Start(t, app.Config{})
	var workbook bytes.Buffer
	check(t, sheet.WriteXLSX(&workbook, [][]sheet.Cell{sheet.Texts("Class list"), nil, sheet.Texts("No.", "Student #", "Name"), sheet.Texts("1", "007", "José")}))
	for want, file := range map[string]string{
		"added 007 007 José":         workbook.String(),
		"added 008 008 José":         "\uFEFFStudent ID;Full name\r\n=\"008\";José\r\n;\r\n",
		"added 009 009 Doe, Jane":    apptest.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("ID number\tName\r\n009\tDoe, Jane\r\n")),
		"added 0012 0012 홍길동":        apptest.Must(korean.EUCKR.NewEncoder().String("2026학년도 출석부,,\r\n\r\n번호,학 번,성명(한글)\r\n1,0012,홍길동\r\n")),
		"added jd 0042 Doe, Jane":    "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n\"Doe, Jane\",981,0042,JD,A\n\"Student, Test\",982,,abc,A\n",
		"added j@x.example Jane Doe": "\"First name\",Surname,\"Email address\"\nJane,Doe,j@x.example\n",
		"added 5 5 A":                "담당교수,성명,X,이메일,x@x.example\n학번,성명\n5,A\n",
		"added s 20240001 A":         "학생,ID,SIS 사용자 ID,SIS 로그인 ID\nA,55,20240001,s\n",
		"added oneil@x.example":      "Email\no'neil@x.example\n",
		"added 1 1 홍길동":              "성|이름|학번\n홍|길동|1\n",
	} {
		if got := outcomes(apptest.Must(judge.Courses.ImportRoster(t.Context(), access.Operator, []byte(file), course.RosterChoices{Encoding: "CP949"}, false))); !slices.Equal(got, []string{want}) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if people := apptest.Must(judge.Courses.People(t.Context(), access.Operator)); len(people) > 0 {
		t.Errorf("previews made %d accounts", len(people))
	}
}

func TestSecondImportIsHarmless(t *testing.T) {
	judge := apptest.Start(t, app.Config{})
	judge.User("5taff", store.Assistant)
	for _, c := range []struct{ file, want string }{
		{"Student number,Name\n001,A\n001,A\n2.02E+09,B\n,C\n5taff,D\n", "added 001 001 A; skipped 001 001 A roster.twice; skipped roster.rounded; skipped roster.no-identity; conflict roster.conflict-staff"},
		{"Student number,Name,Email\n1,A,-\n7,B,-\n8,C,-\nTotal,3\n9,\"D\" d\n10,E\n", "unchanged 001 001 A; added 7 7 B; added 8 8 C; skipped roster.odd; skipped roster.odd"},
		{"Student number,Name\n1,A\n", "unchanged 001 001 A"},
		{"Student number,Name\n001,Renamed\n", "updated 001 001 Renamed roster.matched"},
	} {
		if got := strings.Join(outcomes(apptest.Must(judge.Courses.ImportRoster(t.Context(), access.Operator, []byte(c.file), course.RosterChoices{}, true))), "; "); got != c.want {
			t.Errorf("got %s\nwant %s", got, c.want)
		}
	}
}

func TestInvitationsWorkOnceAndDeactivationEndsEverything(t *testing.T) {
	judge, ctx := apptest.Start(t, app.Config{}), t.Context()
	teacher, student := judge.User("t", store.Instructor), judge.User("s", store.Student)
	invitation := apptest.Must(judge.Courses.Reinvite(ctx, teacher.Actor, student.ID))
	_, tokenErr := judge.Accounts.TokenActor(ctx, student.Token)
	session := apptest.Must(judge.Accounts.AcceptInvitation(ctx, invitation.Secret, "a new password"))
	_, err := judge.Accounts.AcceptInvitation(ctx, invitation.Secret, "another password")
	refused(t, err, "account.invitation-used")

	student.Active, teacher.Active = false, false
	apptest.Must(judge.Courses.SavePerson(ctx, teacher.Actor, student.User))
	if _, err := judge.Accounts.SessionActor(ctx, session); !errors.Is(err, access.ErrSignedOut) || !errors.Is(tokenErr, access.ErrSignedOut) {
		t.Errorf("after a reset the token gives %v; after deactivation the session gives %v", tokenErr, err)
	}
	_, err = judge.Courses.SavePerson(ctx, teacher.Actor, teacher.User)
	refused(t, err, "account.not-yourself")
}

// homeworkRules is a student who has solved the built-in problem as practice, and an assignment of it that is not saved
// yet. It opens in an hour, is due in three, and allows one attempt, in C.
type homeworkRules struct {
	*apptest.Judge
	t        *testing.T
	clock    *clock
	student  apptest.Account
	early    string
	homework store.Assignment
}

func newHomeworkRules(t *testing.T) homeworkRules {
	c := new(clock)
	judge := apptest.Start(t, app.Config{Now: c.now})
	student := judge.User("s", store.Student)
	early := submit(t, judge, student, "x")
	finish(t, judge, take(t, judge, false), problem.Accepted)
	return homeworkRules{judge, t, c, student, early, store.Assignment{
		Title: "Homework", MaxAttempts: 1, Languages: []string{"c"}, Problems: []store.AssignedProblem{{ProblemID: "expansion", Points: 10}},
		DeadlinePolicy: marking.DeadlinePolicy{Opens: c.now().Add(time.Hour), Due: c.now().Add(3 * time.Hour)},
	}}
}

func (h homeworkRules) save() string {
	return apptest.Must(h.Courses.SaveAssignment(apptest.Agreeing(h.t), access.Operator, h.homework))
}

func (h homeworkRules) opened() homeworkRules {
	h.save()
	h.clock.pass(2 * time.Hour)
	return h
}

func (h homeworkRules) try(language string) error {
	_, err := h.Submissions.Submit(h.t.Context(), h.student.Actor, "expansion", "", program.SingleFile("", language, []byte("x")))
	return err
}

func (h homeworkRules) judgeNext(verdict problem.Verdict) {
	finish(h.t, h.Judge, take(h.t, h.Judge, false), verdict)
}

func TestDeletingAnUnopenedAssignmentDoesNotShowItsProblem(t *testing.T) {
	h := newHomeworkRules(t)
	check(t, h.Courses.DeleteAssignment(t.Context(), access.Operator, h.save()))
	if err := h.try("c"); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("submitting gives %v", err)
	}
}

func TestAProblemIsHiddenUntilItsAssignmentOpens(t *testing.T) {
	h, ctx := newHomeworkRules(t), t.Context()
	h.save()
	if listed, _, _ := h.Submissions.List(ctx, h.student.Actor, store.SubmissionFilter{}); len(listed) > 0 {
		t.Error("the student's earlier submission is listed")
	}
	if len(apptest.Must(h.Problems.List(ctx, h.student.Actor))) > 0 {
		t.Error("the problem is listed")
	}
	if len(apptest.Must(h.Gradebook.Marks(ctx, h.student.Actor, h.student.ID)).Columns) > 0 {
		t.Error("the student's marks have a column for it")
	}
	if _, err := h.Submissions.Find(ctx, h.student.Actor, h.early, 0); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("opening the earlier submission gives %v", err)
	}
	if err := h.try("c"); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("submitting gives %v", err)
	}
}

func TestAnAssignmentTakesOnlyItsLanguages(t *testing.T) {
	refused(t, newHomeworkRules(t).opened().try("java"), "submit.language")
}

func TestRacingSubmissionsShareOneAttempt(t *testing.T) {
	h := newHomeworkRules(t).opened()
	var racing sync.WaitGroup
	for range 8 {
		racing.Go(func() { _ = h.try("c") })
	}
	racing.Wait()
	refused(t, h.try("c"), "submit.no-attempts")
	// A compile error costs no attempt, so another is free only if just one of the eight was taken.
	h.judgeNext(problem.CompileError)
	check(t, h.try("c"))
}

func TestAJudgeErrorIsPendingAndCostsNoAttempt(t *testing.T) {
	h := newHomeworkRules(t).opened()
	check(t, h.try("c"))
	h.judgeNext(problem.JudgeError)
	if row := apptest.Must(h.GradeStream().Table(message.English))[1]; row[4].Text != "pending" || row[5].Text != "pending" {
		t.Errorf("a judge error is exported as %+v", row[4:])
	}
	check(t, h.try("c"))
}

func TestWorkReceivedInTimeCountsThoughJudgedLate(t *testing.T) {
	h := newHomeworkRules(t).opened()
	check(t, h.try("c"))
	h.judgeNext(problem.JudgeError)
	check(t, h.try("c"))
	h.clock.pass(2 * time.Hour)
	refused(t, h.try("c"), "submit.closed")
	h.judgeNext(problem.Accepted)
	if got := h.Grades().Rows[0]; got.Total != 10 || got.Undecided {
		t.Errorf("it earns %v, and is undecided: %t", got.Total, got.Undecided)
	}
}

func TestEveryoneWhoSubmitsInTheLastMinuteIsOnTime(t *testing.T) {
	var c clock
	judge, ctx, students := apptest.Start(t, app.Config{Now: c.now}), t.Context(), testenv.Count(30, 300)
	roster := "Student number,Name\n"
	for n := range students {
		roster += fmt.Sprintf("%d,Student\n", n+1)
	}
	apptest.Must(judge.Courses.ImportRoster(ctx, access.Operator, []byte(roster), course.RosterChoices{}, true))
	apptest.Must(judge.Courses.SaveAssignment(ctx, access.Operator, store.Assignment{
		Title: "Homework", Problems: []store.AssignedProblem{{ProblemID: "expansion", Points: 10}},
		DeadlinePolicy: marking.DeadlinePolicy{Opens: c.now().Add(-time.Hour), Due: c.now().Add(time.Minute)},
	}))
	var rush sync.WaitGroup
	for _, user := range apptest.Must(judge.Courses.People(ctx, access.Operator)) {
		rush.Go(func() {
			if _, err := judge.Submissions.Submit(ctx, access.Actor{User: user}, "expansion", "", program.SingleFile("", "c", []byte("x"))); err != nil {
				t.Error(err)
			}
		})
	}
	rush.Wait()
	c.pass(time.Hour)
	for range students {
		finish(t, judge, take(t, judge, false), problem.Accepted)
	}
	rows := judge.Grades().Rows
	if short := slices.IndexFunc(rows, func(row gradebook.Row) bool { return row.Total != 10 }); short >= 0 || len(rows) != students {
		t.Errorf("of %d rows, number %d lacks points", len(rows), short+1)
	}
}

func TestMarksFollowEveryChange(t *testing.T) {
	judge, ctx := apptest.Start(t, app.Config{}), apptest.Agreeing(t)
	student := judge.User("s", store.Student)
	expect := func(after, want string) {
		t.Helper()
		cell, class := judge.Grades().Rows[0].Cells[0], apptest.Must(judge.Overviews.Of(ctx, access.Operator, "expansion"))
		if got := fmt.Sprintf("%v points, pending %v, %d of %d solved", cell.Earned(), cell.Pending, class.Solved, class.Submissions); got != want {
			t.Errorf("after %s: %s", after, got)
		}
	}
	expect("nothing", "0 points, pending false, 0 of 0 solved")
	submit(t, judge, student, "x")
	expect("a submission", "0 points, pending true, 0 of 1 solved")
	finish(t, judge, take(t, judge, false), problem.Accepted)
	expect("its verdict", "100 points, pending false, 1 of 1 solved")
	homework := store.Assignment{
		Title: "Homework", Problems: []store.AssignedProblem{{ProblemID: "expansion", Points: 10}},
		DeadlinePolicy: marking.DeadlinePolicy{Opens: time.Now().Add(-2 * time.Hour), Due: time.Now().Add(time.Hour)},
	}
	homework.ID = apptest.Must(judge.Courses.SaveAssignment(ctx, access.Operator, homework))
	expect("an assignment", "10 points, pending false, 1 of 1 solved")
	homework.Due = time.Now().Add(-time.Hour)
	apptest.Must(judge.Courses.SaveAssignment(ctx, access.Operator, homework))
	expect("an earlier deadline", "0 points, pending false, 1 of 1 solved")
	check(t, judge.Courses.Extend(ctx, access.Operator, homework.ID, student.ID, time.Now().Add(time.Hour)))
	expect("an extension", "10 points, pending false, 1 of 1 solved")
	rejudge := apptest.Must(judge.Rejudges.Start(ctx, access.Operator, rejudge.Request{ProblemID: "expansion"}))
	finish(t, judge, take(t, judge, true), problem.CompileError)
	expect("an undecided rejudge", "10 points, pending false, 1 of 1 solved")
	check(t, judge.Rejudges.Decide(ctx, access.Operator, rejudge, true))
	expect("a rejudge", "0 points, pending false, 0 of 1 solved")
}
