package similarity_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/app/backup"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/course"
	"judge/internal/service/similarity"
)

// nextTerm moves the teacher to Spring, a copy of their course, and gives them as they were in the old one.
func (c *class) nextTerm() (before access.Actor) {
	before = c.teacher
	c.teacher.CourseID = apptest.Must(c.Courses.StartNextTerm(c.t.Context(), before, course.NextTerm{Details: course.Details{Name: "Spring", TimeZone: "UTC"}}))
	c.problem = apptest.Must(c.Courses.ProblemID(c.t.Context(), c.teacher, c.problem))
	return before
}

// withHandedDownCopy has bob copy from the graduate of the term before. Two others of that term had the same program,
// and the repeater hands their own in again.
func withHandedDownCopy(t *testing.T) (c *class, before access.Actor) {
	c = newClass(t)
	c.must(c.Courses.SaveDetails(t.Context(), c.teacher, course.Details{Name: "Autumn", TimeZone: "UTC"}))
	c.hand("graduate", written(1), "old-ann", written(2), "old-bob", written(2), "repeater", written(3))
	before = c.nextTerm()
	c.hand("bob", apptest.Disguised(written(1)), "repeater", written(3))
	return c, before
}

func TestEarlierTermsAreComparedAndShownOnlyToTheirStaff(t *testing.T) {
	c, before := withHandedDownCopy(t)
	// An old student of the course gains no right to its code by assisting in the next.
	assistant := c.enrol(c.teacher.CourseID, "old-ann", store.Assistant)
	c.CheckSimilarity(assistant, c.problem)
	c.expectStandingOut(c.result(), "graduate+bob")
	if e := c.evidence("bob", "graduate"); e.A.CourseName != "Autumn" || string(e.Programs[0].Source.Main().Content) != written(1) {
		t.Errorf("the teacher of both terms gets the course %q, or not the graduate's code", e.A.CourseName)
	}

	c.expectStandingOut(c.report(assistant, similarity.Filter{}).Result, "bob+?")
	pair := c.pair("bob", "graduate")
	_, err := c.Similarity.Evidence(t.Context(), assistant, c.problem, pair)
	if dismissErr := c.Similarity.Dismiss(t.Context(), assistant, c.problem, pair, ""); !errors.Is(err, store.ErrNotFound) || !errors.Is(dismissErr, store.ErrNotFound) {
		t.Errorf("the assistant opens the pair with %v and dismisses it with %v, want it not found", err, dismissErr)
	}
	c.dismiss("bob", "graduate", "The graduate is his sister")
	dismissed := c.report(assistant, similarity.Filter{Dismissed: true}).Result
	seen := fmt.Sprint(*dismissed, *dismissed.Pairs[0].Dismissal, c.log())
	for _, secret := range []string{"graduate", c.ids["graduate"], "Autumn"} {
		if strings.Contains(seen, secret) {
			t.Errorf("the assistant's list, or the log, holds %q", secret)
		}
	}

	before.Active = false
	c.write(func(q store.Queries) error { return q.In(before.CourseID).SaveUser(before.User, c.Now()) })
	c.expectStandingOut(c.report(c.teacher, similarity.Filter{Dismissed: true}).Result, "bob+?")
	if r := c.check(); len(r.Others) != 0 || r.ForeignCourses != 1 || r.Dismissed != 0 {
		t.Errorf("with no staff in common, got the other classes %v, %d left out and %d dismissed pairs", r.Others, r.ForeignCourses, r.Dismissed)
	}
}

func TestABorrowedProblemIsComparedWithTheNewestCoursesThatFit(t *testing.T) {
	c, _ := withHandedDownCopy(t)
	evening := apptest.Must(c.Courses.Create(t.Context(), c.teacher, course.Details{Name: "Evening", TimeZone: "UTC"}, false))
	c.must(c.Sharing.Lend(t.Context(), c.teacher, c.problem, evening))
	c.teacher.CourseID = evening
	c.hand("eve", written(1))
	c.expectGroups(c.check(), "graduate+bob+eve")

	similarity.LimitTo(c.Similarity, 10, 5, 1<<20)
	if r := c.check(); len(r.Others) != 1 || r.Others[0].CourseName != "Spring" || r.SurplusCourses != 1 {
		t.Errorf("with room for one other course, got %v and %d left out", r.Others, r.SurplusCourses)
	}
}

func TestErasingACourseTakesItOutOfOtherResults(t *testing.T) {
	c, before := withHandedDownCopy(t)
	c.hand("cy", written(4), "dee", written(4))
	c.check()
	c.dismiss("bob", "graduate", "")
	c.CheckSimilarity(before, "expansion")
	c.must(c.Similarity.Dismiss(t.Context(), before, "expansion", c.pair("old-ann", "old-bob"), ""))
	graduate, bob := c.evidence("bob", "graduate").A.ID, c.evidence("bob", "graduate").B.ID

	c.must(c.Courses.End(t.Context(), before))
	c.expectRefusal(c.Similarity.Start(t.Context(), before, "expansion"), "course.read-only")
	c.expectRefusal(c.Similarity.Restore(t.Context(), before, "expansion", c.pair("old-ann", "old-bob")), "course.read-only")
	apptest.Must(c.Courses.Erase(t.Context(), before, "Autumn"))
	r := c.result()
	if c.expectStandingOut(r, "cy+dee"); len(r.Others) != 0 || r.Dismissed != 0 {
		t.Errorf("the result still has the classes %v and %d dismissed pairs", r.Others, r.Dismissed)
	}
	c.evidence("cy", "dee")

	// A check that read the course before it was erased ends after that.
	c.must(c.Similarity.Start(t.Context(), c.teacher, c.problem))
	c.write(func(q store.Queries) error {
		done, next, _ := q.In(c.teacher.CourseID).SimilarityChecks(c.problem)
		return q.FinishSimilarityCheck(next.ID, done.Summary, []store.FoundPair{{EarlierID: graduate, LaterID: bob, Resemblance: store.Resemblance{Score: 1}}}, c.Now())
	})
	c.expectStandingOut(c.result())
}

func TestABackupKeepsTheResultItsDismissalsAndAWaitingCheck(t *testing.T) {
	c := newClass(t)
	c.hand("ann", written(1), "bob", written(1))
	c.check()
	c.dismiss("ann", "bob", "")
	c.hand("cy", written(2), "dee", written(2))
	c.must(c.Similarity.Start(t.Context(), c.teacher, c.problem))
	archive, restored := filepath.Join(t.TempDir(), "backup.zip"), filepath.Join(t.TempDir(), "data")
	c.must(backup.Write(t.Context(), c.Dir, archive))
	c.must(backup.Restore(t.Context(), archive, restored))
	c.Judge = apptest.Start(t, app.Config{Dir: restored})
	c.expectStandingOut(c.report(c.teacher, similarity.Filter{Dismissed: true}).Result, "ann+bob")
	c.must(c.Similarity.RunNext(t.Context()))
	c.expectStandingOut(c.result(), "cy+dee")
}

func TestAPairWithinTheClassIsOpenToItsAssistantThoughOneRepeatsTheCourse(t *testing.T) {
	c, _ := withHandedDownCopy(t)
	c.hand("cy", written(3))
	c.check()
	assistant := c.enrol(c.teacher.CourseID, "assistant", store.Assistant)
	c.expectStandingOut(c.report(assistant, similarity.Filter{}).Result, "bob+?", "repeater+cy")
}

func TestALargeEarlierTermDoesNotFillASmallClassesList(t *testing.T) {
	c := newClass(t)
	c.add(apptest.Bystanders(40)...)
	c.nextTerm()
	c.hand("ann", written(1), "bob", written(2))
	if r := c.check(); r.Open < similarity.PairsPerStudent || r.Open > 2*similarity.PairsPerStudent {
		t.Errorf("two students have %d pairs, want each one's %d closest", r.Open, similarity.PairsPerStudent)
	}
}
