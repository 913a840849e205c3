package store

import (
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

// inTwoCourses runs a test in one transaction of a new database. The account "s" is a student of the first course,
// which owns the problem "p".
func inTwoCourses(t *testing.T, test func(first, second CourseQueries)) {
	s, err := Open(t.Context(), filepath.Join(t.TempDir(), "judge.db"))
	succeed(t, err)
	defer s.Close()
	succeed(t, s.Write(t.Context(), func(q Queries) error {
		firstID, firstErr := q.AddCourse(Course{Name: "First"})
		secondID, secondErr := q.AddCourse(Course{Name: "Second"})
		first := q.In(firstID)
		succeed(t, errors.Join(firstErr, secondErr, first.SaveUser(enrolled("s", Student), time.Now()), first.SaveProblem(problemTitled("Mine"))))
		test(first, q.In(secondID))
		return nil
	}))
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func enrolled(id string, role Role) User {
	return User{Account{ID: id, Name: id, CreatedAt: time.Now()}, Enrolment{Role: role, Active: true}}
}

func problemTitled(title string) ProblemRow {
	return ProblemRow{ID: "p", Title: title, Feedback: "verdict", CreatedAt: time.Now()}
}

func TestAnAccountHasARoleInEachCourse(t *testing.T) {
	inTwoCourses(t, func(first, second CourseQueries) {
		if _, err := second.User("s"); !errors.Is(err, ErrNotFound) {
			t.Errorf("before enrolling, the second course's search gives %v", err)
		}
		succeed(t, second.SaveUser(enrolled("s", Assistant), time.Now()))
		for want, course := range map[Role]CourseQueries{Student: first, Assistant: second} {
			user, err := course.User("s")
			if succeed(t, err); user.Role != want {
				t.Errorf("the role in course %d is %s, want %s", course.courseID, user.Role, want)
			}
		}
	})
}

func TestAnEnrolmentTakesOnlyItsOwnCoursesSection(t *testing.T) {
	inTwoCourses(t, func(first, second CourseQueries) {
		succeed(t, first.exec(`INSERT INTO sections (id, course_id, name) VALUES ('a', ?, 'A')`, first.courseID))
		user := enrolled("s", Student)
		user.SectionID = "a"
		succeed(t, first.SaveUser(user, time.Now()))
		stored, err := first.User("s")
		if succeed(t, err); stored.SectionID != "a" {
			t.Errorf("the section reads back as %q", stored.SectionID)
		}
		if second.SaveUser(user, time.Now()) == nil {
			t.Error("a student was put into another course's section")
		}
	})
}

func TestAnAccountCanSignInWhileItHasAnIdentity(t *testing.T) {
	inTwoCourses(t, func(first, _ CourseQueries) {
		expect := func(when string, want bool) {
			t.Helper()
			account, err := first.AccountNamed("s")
			if succeed(t, err); account.CanSignIn != want {
				t.Errorf("%s, CanSignIn is %v", when, account.CanSignIn)
			}
		}
		expect("with no identity", false)
		succeed(t, first.SetPasswordHash("s", "hash"))
		expect("with a password", true)
		succeed(t, first.SetPasswordHash("s", ""))
		expect("with the password taken away", false)
	})
}

func TestOnlyItsOwnerRenamesASharedProblem(t *testing.T) {
	inTwoCourses(t, func(first, second CourseQueries) {
		shared := problemTitled("Theirs")
		shared.Published = true
		succeed(t, second.SaveProblem(shared))
		type seen struct {
			title            string
			owned, published bool
		}
		for want, course := range map[seen]CourseQueries{{"Mine", true, false}: first, {"Mine", false, true}: second} {
			p, err := course.Problem("p")
			succeed(t, err)
			if got := (seen{p.Title, p.Owned, p.Published}); got != want {
				t.Errorf("course %d has %+v, want %+v", course.courseID, got, want)
			}
		}
	})
}

func TestASourceKeepsItsFilesInOrder(t *testing.T) {
	inTwoCourses(t, func(first, _ CourseQueries) {
		source := program.Source{Language: "c", Files: []program.File{{Path: "z.c", Content: []byte{0xff, 0}}, {Path: "lib/a.h", Content: []byte("a")}}}
		id, err := first.AddSource(source)
		succeed(t, err)
		stored, err := first.Source(id)
		if succeed(t, err); !reflect.DeepEqual(stored, source) {
			t.Errorf("got %+v, want %+v", stored, source)
		}
	})
}

func TestARowsFileReferencesComeAndGoWithIt(t *testing.T) {
	inTwoCourses(t, func(q, _ CourseQueries) {
		expect := func(after string, want ...blob.Hash) {
			t.Helper()
			got, err := all(q.Queries, itself[blob.Hash], `SELECT hash FROM file_references ORDER BY hash`)
			if succeed(t, err); !slices.Equal(got, want) {
				t.Errorf("after %s the references are %v, want %v", after, got, want)
			}
		}
		version, err := q.AddVersion("p", problem.Manifest{Tests: []problem.ManifestTest{{Input: "in", Answer: "ans"}}}, message.Message{}, time.Now())
		succeed(t, err)
		expect("a version", "ans", "in")

		sourceID, err := q.AddSource(program.SingleFile("", "c", nil))
		succeed(t, err)
		gradingID, err := q.AddSubmission(Submission{ID: "1", UserID: "s", ProblemID: "p", SourceID: sourceID, ReceivedAt: time.Now()}, version)
		succeed(t, err)
		succeed(t, q.SaveReport(gradingID, version, report.Report{Verdict: problem.WrongAnswer}))
		succeed(t, q.SaveExplanation(gradingID, &report.Explanation{Counterexample: &report.Counterexample{InputHash: "large"}}))
		expect("an explanation", "ans", "in", "large")

		_, err = q.WithdrawExplanation(gradingID)
		succeed(t, err)
		expect("its withdrawal", "ans", "in")

		succeed(t, q.DeleteProblem("p"))
		expect("deleting the problem")
	})
}
