package app_test

import (
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/core/explanations"
	"judge/internal/core/store"
	"judge/internal/service/authoring"
)

// lend shares one of the first course's problems with the second, which shows it to its students.
func (c *twoCourses) lend(t *testing.T, problemID string) {
	check(t, c.Sharing.Offer(t.Context(), c.instructor.Actor, problemID, c.otherInstructor.Name))
	check(t, c.Sharing.Accept(t.Context(), c.otherInstructor.Actor, problemID))
	check(t, c.Authoring.Publish(t.Context(), c.otherInstructor.Actor, problemID))
}

func TestAnOwnerCannotEmptyAProblemThatABorrowerShows(t *testing.T) {
	c := newTwoCourses(t)
	c.lend(t, draftProblem)
	all := []authoring.TestEdit{{Number: 1, Retire: true}, {Number: 2, Retire: true}}
	refused(t, c.Authoring.EditTests(t.Context(), c.instructor.Actor, draftProblem, 0, all), "tests.none-left")
}

func TestAnEndedBorrowerKeepsItsExplanations(t *testing.T) {
	c := newTwoCourses(t)
	c.lend(t, openProblem)
	id := c.submitWrong(t, c.otherStudent, openProblem, ofSecond, ofSecond)
	check(t, c.Courses.End(t.Context(), c.otherInstructor.Actor))
	c.arrange(t, store.FirstCourse, func(q store.CourseQueries) error { return explanations.Renew(q.Queries, openProblem, c.Now()) })
	if v := apptest.Must(c.Submissions.Find(t.Context(), c.otherInstructor.Actor, id, 0)); v.Explanation == nil || v.Explaining {
		t.Errorf("the explanation is %v, and is being searched for again: %t", v.Explanation, v.Explaining)
	}
}
