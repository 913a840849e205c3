package app

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"judge/internal/value/problem"
	"judge/internal/value/report"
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
	// Stale counts the submissions whose verdicts are from a version that graded differently.
	Stale int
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
func (s Standing) Solved() bool {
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
	Diagnosis report.Diagnosis
	// Makers holds each student's latest submission with the mistake.
	Makers []Submission
	// Unsolved counts those of them with nothing accepted yet.
	Unsolved int
	// Example is a small counterexample that holds for the current version, if there is one.
	// Diagnosis.Picture belongs to it.
	Example *report.Counterexample
}

// Overview sums up the students' submissions to a problem.
func (a *App) Overview(ctx context.Context, actor Actor, problemID string) (o Overview, err error) {
	if o.Problem, err = a.staffProblem(ctx, actor, problemID); err != nil {
		return o, err
	}
	q := a.store.Read(ctx)
	users, usersErr := q.Users()
	course, courseErr := a.Course(ctx, actor)
	stamps, stampsErr := stampsOf(q, "", problemID)
	if err := cmp.Or(usersErr, courseErr, stampsErr); err != nil {
		return o, err
	}
	var records []record
	for _, user := range activeStudents(users) {
		key := cellKey{user.ID, problemID}
		r, err := a.records.get(key, recordBasis{stamps[key], o.Problem.Version, course.Zone, user.FullName}, func() (record, error) {
			submissions, err := submissionsOf(q, key, stamps[key])
			return newRecord(submissions, course.Zone), err
		})
		if err != nil {
			return o, err
		}
		o.Students, o.Submissions = append(o.Students, StudentStanding{User: user, Standing: r.Standing}), o.Submissions+r.Attempts
		if r.Attempts > 0 {
			records, o.Stale = append(records, r), o.Stale+r.stale
		}
		if r.Solved() {
			o.Solved++
		}
	}
	o.Tried, o.Days, o.FailingTests = len(records), countByDay(records, course.Zone), failingTests(records, o.Problem.manifest)
	o.Mistakes, err = classMistakes(newHistory(q, o.Problem.ProblemRow, o.Problem.manifest), records)
	return o, err
}

// record is what the overview needs of one student's submissions.
type record struct {
	Standing
	stale int
	// days counts verdicts on the student's last days, newest first.
	days        []dayCount
	failedTests map[string]int
	// mistakes has the latest submission with each diagnosis.
	mistakes []Submission
}

type recordBasis struct {
	stamp    int64
	version  int
	zone     *time.Location
	fullName string
}

type dayCount struct {
	date    time.Time
	verdict problem.Verdict
	count   int
}

// newRecord takes submissions newest first.
func newRecord(submissions []Submission, zone *time.Location) record {
	r := record{failedTests: map[string]int{}}
	for _, s := range submissions {
		if s.Stale {
			r.stale++
		}
		if r.add(s); s.Grading.FailedTest != "" {
			r.failedTests[s.Grading.FailedTest]++
		}
		if id := s.Grading.Diagnosis; id != "" && !slices.ContainsFunc(r.mistakes, func(m Submission) bool { return m.Grading.Diagnosis == id }) {
			r.mistakes = append(r.mistakes, s)
		}
		year, month, day := s.ReceivedAt.In(zone).Date()
		counted := dayCount{date: time.Date(year, month, day, 0, 0, 0, 0, zone), verdict: s.Grading.Verdict, count: 1}
		if at := slices.IndexFunc(r.days, func(d dayCount) bool { return d.date.Equal(counted.date) && d.verdict == counted.verdict }); at >= 0 {
			r.days[at].count++
		} else if len(r.days) == 0 || counted.date.After(r.days[0].date.AddDate(0, 0, -shownDays)) {
			r.days = append(r.days, counted)
		}
	}
	return r
}

func countByDay(records []record, zone *time.Location) []Day {
	if len(records) == 0 {
		return nil
	}
	year, month, last := slices.MaxFunc(records, func(a, b record) int { return a.days[0].date.Compare(b.days[0].date) }).days[0].date.Date()
	days := make([]Day, shownDays)
	for i := range days {
		days[i] = Day{Date: time.Date(year, month, last-shownDays+1+i, 0, 0, 0, 0, zone), Verdicts: map[problem.Verdict]int{}}
	}
	for _, r := range records {
		for _, counted := range r.days {
			at, shown := slices.BinarySearchFunc(days, counted.date, func(d Day, date time.Time) int { return d.Date.Compare(date) })
			if shown && counted.verdict != "" {
				days[at].Verdicts[counted.verdict] += counted.count
				days[at].Total += counted.count
			}
		}
	}
	return days
}

func failingTests(records []record, manifest problem.Manifest) []FailingTest {
	counts := map[string]FailingTest{}
	for _, r := range records {
		for name, count := range r.failedTests {
			counts[name] = FailingTest{Name: name, Students: counts[name].Students + 1, Submissions: counts[name].Submissions + count}
		}
	}
	tests := slices.SortedFunc(maps.Values(counts), func(a, b FailingTest) int {
		return cmp.Or(b.Students-a.Students, b.Submissions-a.Submissions, cmp.Compare(a.Name, b.Name))
	})
	tests = tests[:min(len(tests), shownFailingTests)]
	for i := range tests {
		tests[i].Number = 1 + slices.IndexFunc(manifest.Tests, func(t problem.ManifestTest) bool { return t.Name == tests[i].Name })
	}
	return tests
}

func classMistakes(h history, records []record) ([]ClassMistake, error) {
	byID := map[string]ClassMistake{}
	for _, r := range records {
		for _, s := range r.mistakes {
			mistake := byID[s.Grading.Diagnosis]
			if mistake.Diagnosis.ID, mistake.Makers = s.Grading.Diagnosis, append(mistake.Makers, s); !r.Solved() {
				mistake.Unsolved++
			}
			byID[s.Grading.Diagnosis] = mistake
		}
	}
	mistakes := slices.SortedFunc(maps.Values(byID), func(a, b ClassMistake) int {
		return cmp.Or(len(b.Makers)-len(a.Makers), cmp.Compare(a.Diagnosis.ID, b.Diagnosis.ID))
	})
	for i, mistake := range mistakes {
		slices.SortFunc(mistake.Makers, func(a, b Submission) int { return cmp.Compare(b.Number, a.Number) })
		for _, s := range mistake.Makers[:min(len(mistake.Makers), exampleCandidates)] {
			if err := mistakes[i].consider(h, s); err != nil {
				return nil, err
			}
		}
	}
	return mistakes, nil
}

// consider makes a submission's counterexample the Example, if it is the smallest so far and still true.
func (m *ClassMistake) consider(h history, s Submission) error {
	origin, err := h.explainedFailure(s.Grading.ID)
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	e := origin.Explanation
	if err != nil || e.Diagnosis == nil || e.Counterexample == nil || e.Counterexample.Input == "" {
		return err
	}
	// A wrong answer is wrong under any limits.
	if e.Counterexample.Verdict == problem.WrongAnswer {
		origin.manifest.Limits = h.current.Limits
	}
	if judgesFreshInputsLike(origin.manifest, h.current) && (m.Example == nil || len(e.Counterexample.Input) < len(m.Example.Input)) {
		m.Example, m.Diagnosis = e.Counterexample, *e.Diagnosis
	}
	return nil
}
