package app

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"judge/internal/job"
	"judge/internal/problem"
	"judge/internal/store"
)

const (
	shownDays         = 21
	shownFailingTests = 8
	// exampleCandidates is how many of a mistake's counterexamples are compared to find a small one.
	exampleCandidates = 10
)

// Overview is how a class is doing on one problem. It counts active students only.
type Overview struct {
	Problem                    Problem
	Students                   []StudentStanding
	Solved, Tried, Submissions int
	// Days ends with the last day that had a submission.
	Days         []Day
	FailingTests []FailingTest
	Mistakes     []ClassMistake
}

// Standing is how far one user has got with one problem.
type Standing struct {
	Attempts int
	// Best is the earliest submission with the highest score, or else the latest; nil with no attempts.
	Best *Submission
}

// add takes submissions newest first.
func (s *Standing) add(submission Submission) {
	s.Attempts++
	if score := submission.Grading.Score; s.Best == nil || score > 0 && score >= s.Best.Grading.Score {
		s.Best = &submission
	}
}

// StudentStanding is one student's progress.
type StudentStanding struct {
	User User
	Standing
}

// Solved reports whether any submission was accepted.
func (s StudentStanding) Solved() bool {
	return s.Best != nil && s.Best.Grading.Verdict == problem.Accepted
}

// Day counts the verdicts of one day's submissions.
type Day struct {
	Date     time.Time
	Verdicts map[problem.Verdict]int
	Total    int
}

// FailingTest is a test at which submissions stopped.
type FailingTest struct {
	Name string
	// Number is 0 for a test that is no longer there under that name.
	Number                int
	Students, Submissions int
}

// ClassMistake is the students who have made one mistake.
type ClassMistake struct {
	Diagnosis job.Diagnosis
	// Makers holds each student's latest submission with the mistake.
	Makers []Submission
	// Unsolved counts those of them with nothing accepted yet.
	Unsolved int
	// Example is a small counterexample, and Diagnosis.Picture belongs to it.
	Example *job.Counterexample
}

// Overview sums up the students' submissions to a problem.
func (a *App) Overview(ctx context.Context, actor Actor, problemID string) (o Overview, err error) {
	if o.Problem, err = a.staffProblem(ctx, actor, problemID); err != nil {
		return o, err
	}
	q := a.store.Read(ctx)
	submissions, err := q.Submissions(SubmissionFilter{ProblemID: problemID, StudentsOnly: true})
	if err != nil {
		return o, err
	}
	users, err := q.Users()
	if err != nil {
		return o, err
	}
	course, err := a.Course(ctx, actor)
	if err != nil {
		return o, err
	}
	o.Submissions, o.Days, o.FailingTests = len(submissions), countByDay(submissions, course.Zone), failingTests(submissions, o.Problem.manifest)
	solved := o.addStudents(users, submissions)
	o.Mistakes, err = classMistakes(q, submissions, solved)
	return o, err
}

func (o *Overview) addStudents(users []User, submissions []Submission) (solved map[string]bool) {
	standings, solved := map[string]Standing{}, map[string]bool{}
	for _, s := range submissions {
		standing := standings[s.UserID]
		standing.add(s)
		standings[s.UserID] = standing
	}
	for _, user := range users {
		if user.Role != Student || !user.Active {
			continue
		}
		student := StudentStanding{User: user, Standing: standings[user.ID]}
		if o.Students = append(o.Students, student); student.Solved() {
			solved[user.ID] = true
		}
	}
	o.Solved, o.Tried = len(solved), len(standings)
	return solved
}

func countByDay(submissions []Submission, zone *time.Location) []Day {
	if len(submissions) == 0 {
		return nil
	}
	year, month, last := submissions[0].ReceivedAt.In(zone).Date()
	days := make([]Day, shownDays)
	for i := range days {
		days[i] = Day{Date: time.Date(year, month, last-shownDays+1+i, 0, 0, 0, 0, zone), Verdicts: map[problem.Verdict]int{}}
	}
	for _, s := range submissions {
		at := len(days) - 1
		for at >= 0 && s.ReceivedAt.Before(days[at].Date) {
			at--
		}
		if at >= 0 && s.Grading.Verdict != "" {
			days[at].Verdicts[s.Grading.Verdict]++
			days[at].Total++
		}
	}
	return days
}

func failingTests(submissions []Submission, manifest job.Manifest) []FailingTest {
	counts, students := map[string]FailingTest{}, map[[2]string]bool{}
	for _, s := range submissions {
		name := s.Grading.FailedTest
		if name == "" {
			continue
		}
		test := counts[name]
		if key := [2]string{name, s.UserID}; !students[key] {
			students[key] = true
			test.Students++
		}
		test.Name, test.Submissions = name, test.Submissions+1
		counts[name] = test
	}
	tests := slices.SortedFunc(maps.Values(counts), func(a, b FailingTest) int {
		return cmp.Or(b.Students-a.Students, b.Submissions-a.Submissions, cmp.Compare(a.Name, b.Name))
	})
	tests = tests[:min(len(tests), shownFailingTests)]
	for i := range tests {
		tests[i].Number = 1 + slices.IndexFunc(manifest.Tests, func(t job.Test) bool { return t.Name == tests[i].Name })
	}
	return tests
}

func classMistakes(q store.Queries, submissions []Submission, solved map[string]bool) ([]ClassMistake, error) {
	byID, seen := map[string]ClassMistake{}, map[[2]string]bool{}
	for _, s := range submissions {
		id := s.Grading.Diagnosis
		if id == "" || seen[[2]string{id, s.UserID}] {
			continue
		}
		seen[[2]string{id, s.UserID}] = true
		mistake := byID[id]
		mistake.Diagnosis.ID, mistake.Makers = id, append(mistake.Makers, s)
		if !solved[s.UserID] {
			mistake.Unsolved++
		}
		if len(mistake.Makers) <= exampleCandidates {
			if err := mistake.consider(q, s); err != nil {
				return nil, err
			}
		}
		byID[id] = mistake
	}
	return slices.SortedFunc(maps.Values(byID), func(a, b ClassMistake) int {
		return cmp.Or(len(b.Makers)-len(a.Makers), cmp.Compare(a.Diagnosis.ID, b.Diagnosis.ID))
	}), nil
}

func (m *ClassMistake) consider(q store.Queries, s Submission) error {
	findings, err := q.Findings(s.Grading.ID)
	e := findings.Explanation
	if err != nil || e == nil || e.Diagnosis == nil || e.Counterexample == nil || e.Counterexample.Input == "" {
		return err
	}
	if m.Example == nil || len(e.Counterexample.Input) < len(m.Example.Input) {
		m.Example, m.Diagnosis = e.Counterexample, *e.Diagnosis
	}
	return nil
}
