package web

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/lti/ltitest"
	"judge/internal/service/rejudge"
	"judge/internal/value/job"
	"judge/internal/value/marking"
)

// gradedRoom has a link to an assignedTask or a markedTask, which ann and bo have followed.
type gradedRoom struct {
	*lmsRoom
	key     store.RubricKey
	link    *ltitest.Link
	ann, bo apptest.Account
}

func newGradedRoom(r *lmsRoom, task func(*room) store.RubricKey) gradedRoom {
	g := gradedRoom{lmsRoom: r, key: task(r.room)}
	g.link = r.linkTo(g.key.AssignmentID)
	g.ann, g.bo = r.enter(g.link, "ann"), r.enter(g.link, "bo")
	r.work()
	return g
}

// override with nil points takes it away.
func (g gradedRoom) override(who apptest.Account, points *float64) {
	key := store.MarkKey{UserID: who.ID, ProblemID: g.key.ProblemID, AssignmentID: g.key.AssignmentID}
	g.must(g.Gradebook.SetOverride(apptest.Agreeing(g.t), access.Operator, key, points, "A reason", false))
}

func (g gradedRoom) gradebook(parts ...string) reply {
	g.t.Helper()
	return g.teacher.get("/gradebook").expect(g.t, http.StatusOK, parts...)
}

func TestGradesFollowVerdictsRejudgesAndOverrides(t *testing.T) {
	t.Parallel()
	g, ctx := newGradedRoom(connectedRoom(t), (*room).assignedTask), t.Context()
	apptest.Must(g.Submissions.Submit(ctx, g.ann.Actor, g.key.ProblemID, "", anySource))
	g.work()
	g.expectScores(g.link, "ann", "")
	finishNext(t, g.Judge, false, job.Result{Report: accepted})
	g.work()
	g.work()
	g.expectScores(g.link, "ann", "40/40")
	if sent := g.link.Scores("ann")[0]; sent.GradingProgress != "FullyGraded" || !strings.Contains(sent.JSON, "submittedAt") {
		t.Errorf("the score is %s", sent.JSON)
	}
	g.gradebook("Every grade has arrived")

	id := apptest.Must(g.Rejudges.Start(ctx, g.teacher.who.Actor, rejudge.Request{ProblemID: g.key.ProblemID, Rerun: true}))
	finishNext(t, g.Judge, true, job.Result{Report: halfRight})
	g.work()
	g.expectScores(g.link, "ann", "40/40")
	g.must(g.Rejudges.Decide(apptest.Agreeing(t), g.teacher.who.Actor, id, true))
	g.work()
	g.override(g.ann, new(33.5))
	g.override(g.bo, new(0.0))
	g.gradebook("The latest changes are on their way")
	g.work()
	g.override(g.bo, nil)
	g.work()
	g.expectScores(g.link, "ann", "40/40 20/40 33.5/40")
	g.expectScores(g.link, "bo", "0/40 cleared")

	g.form("/course/lms", "/course/lms/send").with("again", "1").submit().expect(t, http.StatusSeeOther)
	g.work()
	g.expectScores(g.link, "ann", "40/40 20/40 33.5/40 33.5/40")
	g.expectScores(g.link, "bo", "0/40 cleared")
}

func TestGradesWaitForTheirRelease(t *testing.T) {
	t.Parallel()
	g := newGradedRoom(connectedRoom(t), (*room).markedTask)
	release := func(released bool) {
		g.must(g.Reviews.Release(apptest.Agreeing(t), access.Operator, g.key, released))
		g.work()
	}
	submission := g.handIn(g.ann, g.key.ProblemID, accepted, anySource)
	g.mark(g.teacher.who, submission, "item-1", "on")
	g.work()
	g.expectScores(g.link, "ann", "")
	g.gradebook("once its marks are released")
	release(true)
	g.mark(g.teacher.who, submission, "item-1", "", "item-2", "on")
	g.work()
	release(false)
	g.expectScores(g.link, "ann", "48/50 46.5/50 cleared")
	g.expectScores(g.link, "bo", "")
}

func TestAnExamsGradesWaitUntilItHasEndedForEveryone(t *testing.T) {
	t.Parallel()
	g := newGradedRoom(connectedRoom(t), func(r *room) store.RubricKey {
		key := store.RubricKey{ProblemID: r.EchoProblem("Exam")}
		key.AssignmentID = apptest.Must(r.Courses.SaveAssignment(t.Context(), access.Operator, store.Assignment{
			Title: "Midterm", DeadlinePolicy: marking.DeadlinePolicy{Opens: r.Now().Add(-time.Hour), Due: r.Now().Add(5 * time.Minute)},
			Problems: []store.AssignedProblem{{ProblemID: key.ProblemID, Points: 30}}, Exam: &store.Exam{},
		}))
		return key
	})
	// The token is fetched while the two clocks agree.
	homework := newGradedRoom(g.lmsRoom, (*room).assignedTask)
	homework.override(g.bo, new(1.0))
	g.must(g.Exams.Start(t.Context(), g.ann.Actor, g.key.AssignmentID, ""))
	g.handIn(g.ann, g.key.ProblemID, accepted, anySource)
	g.work()
	g.expectScores(g.link, "ann", "")
	g.gradebook("once the exam has ended")
	g.workAfter(7 * time.Minute)
	g.expectScores(g.link, "ann", "30/30")
}

func TestAFailingPlatformIsRetriedAndTheGradebookSaysWhy(t *testing.T) {
	t.Parallel()
	g := newGradedRoom(connectedRoom(t), (*room).assignedTask)
	expectRequests := func(want int) {
		t.Helper()
		if got := g.lms.Requests(ltitest.Scores); got != want {
			t.Fatalf("the platform has had %d requests with a score, want %d", got, want)
		}
	}
	g.lms.Break(ltitest.Scores, ltitest.Fault{Status: http.StatusTooManyRequests, RetryAfter: 60, Body: "Slow <down>"})
	g.override(g.ann, new(10.0))
	g.override(g.bo, new(11.0))
	g.work()
	g.override(g.ann, new(12.0))
	g.workAfter(50 * time.Second)
	expectRequests(1)
	g.gradebook("2 grades have not arrived in Campus", "429 Too Many Requests: Slow &lt;down&gt;", "Ann Lee", "Lab 1 · 12")

	// The platform takes a score but its answer is lost. Only the latest grade is ever sent.
	g.lms.Break(ltitest.Scores, ltitest.Fault{Accept: true, Times: 1})
	g.workAfter(15 * time.Second)
	expectRequests(2)
	g.gradebook("could not be reached")
	g.workAfter(time.Minute)
	if got := scoresIn(g.link, "ann") + " " + scoresIn(g.link, "bo"); got != "12/40 12/40 11/40" && got != "12/40 11/40 11/40" {
		t.Errorf("the platform has had %s", got)
	}
	g.gradebook("Every grade has arrived").lacks(t, "lms-failed")
}

func TestOneRefusedGradeHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	g := newGradedRoom(connectedRoom(t), (*room).assignedTask)
	g.course.Drop("ann")
	g.lms.RevokeTokens()
	for _, who := range []apptest.Account{g.ann, g.bo, g.User("visitor", store.Student)} {
		g.override(who, new(5.0))
	}
	g.work()
	g.expectScores(g.link, "bo", "5/40")
	g.gradebook("2 grades have not arrived", "Ann Lee", "422", "does not list these students", "visitor")
	g.teacher.get("/course/lms").expect(t, http.StatusOK, "does not list this student, whose grades stay here")
	g.course.Enrol(learner("ann"))
	g.lms.RevokeTokens()
	g.form("/course/lms", "/course/lms/send").submit().expect(t, http.StatusSeeOther)
	g.work()
	g.expectScores(g.link, "ann", "5/40")
	g.expectScores(g.link, "bo", "5/40")

	g.lms.RevokeTokens()
	g.lms.Break(ltitest.Tokens, ltitest.Fault{Status: http.StatusBadRequest, Body: `{"error": "invalid_client"}`})
	g.override(g.bo, new(6.0))
	g.work()
	g.gradebook("gave the judge no access token", "invalid_client")
}

func TestAGradeThatHangsCannotOvertakeALaterOne(t *testing.T) {
	t.Parallel()
	g := newGradedRoom(connectedRoom(t), (*room).assignedTask)
	arrived, release := g.lms.Hang(ltitest.Scores)
	g.override(g.ann, new(10.0))
	ctx, kill := context.WithCancel(t.Context())
	var serving sync.WaitGroup
	serving.Go(func() { g.LTI.Run(ctx) })
	<-arrived
	kill()
	serving.Wait()

	// The next server knows of the grade from the database alone, even in a course that has ended.
	g.override(g.ann, new(20.0))
	g.override(g.bo, new(7.0))
	g.must(g.Courses.End(apptest.Agreeing(t), g.teacher.who.Actor))
	g.restart()
	g.lms.Mend(ltitest.Scores)
	g.work()
	release()
	apptest.Eventually(t, "the platform has dealt with the late request", func() bool { return g.lms.Unanswered() == 0 })
	g.expectScores(g.link, "bo", "7/40")
	g.expectScores(g.link, "ann", "20/40")
}

func TestAPlatformThatHangsTimesOut(t *testing.T) {
	t.Parallel()
	g := newGradedRoom(connectedRoom(t), (*room).assignedTask)
	g.Stop()
	g.Judge = apptest.Start(t, app.Config{Dir: g.Dir, PlatformTimeout: 50 * time.Millisecond})
	g.teacher.server = apptest.Must(New(g.App, Config{}))
	g.lms.Hang(ltitest.Tokens)
	g.override(g.ann, new(10.0))
	g.work()
	g.gradebook("did not answer within 0.05 seconds")
}

func TestColumnsAreFoundAddedAndForgotten(t *testing.T) {
	t.Parallel()
	r := connectedRoom(t)
	g := gradedRoom{lmsRoom: r, key: r.assignedTask(), ann: r.enter(r.home, "ann")}
	g.handIn(g.ann, g.key.ProblemID, accepted, anySource)
	g.work()
	g.gradebook("No column, so no grades are sent")

	// Nobody follows this link, so only the list of columns tells of it.
	link := g.linkTo(g.key.AssignmentID)
	g.work()
	g.expectScores(link, "ann", "40/40")
	if second := g.linkTo(g.key.AssignmentID); second.LineItem != nil {
		t.Error("a second link to the assignment brings a second column")
	}

	g.course.DeleteLineItem(g.course.LineItems()[0].ID)
	g.override(g.ann, new(30.0))
	g.work()
	g.gradebook("404", "probably been deleted")
	g.workAfter(11 * time.Second)
	g.gradebook("No column").lacks(t, "lms-failed")
	g.ahead.Store(0)

	add := g.form("/course/lms", "/course/lms/columns").with("assignment", g.key.AssignmentID)
	g.lms.Break(ltitest.LineItems, ltitest.Fault{Status: http.StatusBadGateway, Accept: true, After: 1, Times: 1})
	add.submit().expect(t, http.StatusUnprocessableEntity, "502")
	add.submit().expect(t, http.StatusSeeOther)
	g.work()
	if items := g.course.LineItems(); len(items) != 1 || len(items[0].Scores) != 1 || *items[0].Scores[0].Given != 30 {
		t.Errorf("the platform has the columns %+v", items)
	}
}

func TestABrokenColumnHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	g := newGradedRoom(connectedRoom(t), (*room).assignedTask)
	other := gradedRoom{lmsRoom: g.lmsRoom, key: store.RubricKey{ProblemID: "expansion", AssignmentID: g.homework()[len("/assignments/"):]}}
	other.link = g.linkTo(other.key.AssignmentID)
	g.enter(other.link, "ann")
	g.lms.Break(ltitest.Scores, ltitest.Fault{Status: http.StatusInternalServerError, Times: 1})
	g.override(g.ann, new(1.0))
	g.override(g.bo, new(2.0))
	g.work()
	other.override(g.ann, new(3.0))
	g.work()
	g.expectScores(other.link, "ann", "3/50")
	g.gradebook("2 grades have not arrived", "500")

	// The link is pointed at the other assignment, and its column keeps the first one's id.
	pointed := g.link.Launch("ann")
	pointed.Edit = setClaim(ltitest.Claim+"custom", map[string]string{"judge_assignment": other.key.AssignmentID})
	pointed.Run(newClient())
	g.sync(http.StatusSeeOther)
	g.work()
	g.expectScores(g.link, "ann", "3/50")
}

func TestOnlyAStudentsPresentAccountSendsGrades(t *testing.T) {
	t.Parallel()
	g := newGradedRoom(connectedRoom(t), (*room).assignedTask)
	identity := apptest.Must(g.Accounts.Identities(t.Context(), access.Operator, g.ann.Name))[0]
	g.must(g.Accounts.Disconnect(t.Context(), access.Operator, g.ann.Name, identity))
	g.override(g.ann, new(1.0))
	g.work()
	g.override(g.enter(g.link, "ann"), new(40.0))
	g.work()
	g.changePerson(g.ann, store.Student, false)

	// Someone who comes back gets their grades again.
	g.course.Drop("ann")
	g.sync(http.StatusSeeOther)
	g.course.Enrol(learner("ann"))
	g.sync(http.StatusSeeOther)
	g.workAfter(2 * time.Second)
	g.expectScores(g.link, "ann", "40/40 40/40")
}
