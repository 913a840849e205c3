package overview

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"judge/internal/core/access"
	"judge/internal/core/explanations"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/problem"
)

const (
	shownDays         = 21
	shownFailingTests = 8
	// exampleCandidates is how many of a mistake's counterexamples are compared to find a small one.
	exampleCandidates = 10
)

// Overview is how a class is doing on one problem. It counts active students only.
type Overview struct {
	Problem                    problemset.View
	Students                   []StudentStanding
	Solved, Tried, Submissions int
	// Stale counts the submissions whose verdicts are from a version that graded differently.
	Stale int
	// Days ends with the last day that had a submission.
	Days         []Day
	FailingTests []FailingTest
	Mistakes     []Mistake
	Grouping
	// Explaining counts the explanations that are still to come, which may change the mistakes and the groups.
	Explaining int
}

// Standing is how far one user has got with one problem.
type Standing struct {
	Attempts int
	// Best is the earliest submission with the highest score, or else the latest; nil with no attempts.
	Best *store.Submission
}

// add counts a submission. Submissions must be added newest first.
func (s *Standing) add(submission store.Submission) {
	s.Attempts++
	if score := submission.Grading.Score; s.Best == nil || score > 0 && score >= s.Best.Grading.Score {
		s.Best = &submission
	}
}

// StudentStanding is one student's progress.
type StudentStanding struct {
	User store.User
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

// Of sums up the students' submissions to a problem.
func (svc *Service) Of(ctx context.Context, actor access.Actor, problemID string) (Overview, error) {
	return svc.OfSection(ctx, actor, problemID, "")
}

// OfSection is Of for the students of one section or, for "", of the whole class. Explaining is always the class's.
func (svc *Service) OfSection(ctx context.Context, actor access.Actor, problemID, sectionID string) (o Overview, err error) {
	if o.Problem, err = svc.problems.ForStaff(ctx, actor, problemID); err != nil {
		return o, err
	}
	q := svc.db.ReadAs(ctx, actor)
	students, studentsErr := q.ActiveStudents()
	syllabus, syllabusErr := problemset.ReadSyllabus(q, actor.ID)
	revisions, revisionsErr := q.Revisions("", problemID)
	if err := cmp.Or(studentsErr, syllabusErr, revisionsErr); err != nil {
		return o, err
	}
	students = slices.DeleteFunc(students, func(u store.User) bool { return !u.IsIn(sectionID) })
	store.SortByName(students, func(u store.User) store.Account { return u.Account })
	var records []record
	for _, user := range students {
		inputs := recordInputs{revisions.Of(user.ID, problemID), o.Problem.CreatedAt.UnixMilli(), o.Problem.Version, syllabus.Zone, user.FullName}
		r, err := svc.records.Get(recordID{actor.CourseID, user.ID, problemID}, inputs, func() (record, error) {
			if inputs.revision == 0 {
				return record{}, nil
			}
			submissions, err := q.Submissions(store.SubmissionFilter{UserID: user.ID, ProblemID: problemID})
			return newRecord(submissions, syllabus.Zone), err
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
	o.Tried, o.Days, o.FailingTests = len(records), countByDay(records, syllabus.Zone), failingTests(records, o.Problem.Manifest)
	history := explanations.NewHistory(q, o.Problem.ProblemRow, o.Problem.Manifest)
	var mistakesErr, groupsErr error
	o.Mistakes, mistakesErr = classMistakes(history, records)
	o.Grouping, groupsErr = groupByBehaviour(history, records)
	o.Explaining, err = q.CountExplaining(problemID)
	return o, cmp.Or(mistakesErr, groupsErr, err)
}

// record is what the overview needs of one student's submissions.
type record struct {
	Standing
	stale int
	// days counts verdicts on the student's last days, newest first.
	days        []dayCount
	failedTests map[string]int
	// mistakes has the latest submission with each diagnosis.
	mistakes []store.Submission
	// latestWrong is the latest wrong answer or crash, or nil.
	latestWrong *store.Submission
}

type recordID struct {
	courseID          int64
	userID, problemID string
}

// recordInputs is all that a record depends on.
type recordInputs struct {
	revision int64
	// createdAt tells the problem from a deleted one that had its id.
	createdAt int64
	version   int
	zone      *time.Location
	fullName  string
}

type dayCount struct {
	date    time.Time
	verdict problem.Verdict
	count   int
}

// newRecord sums up one student's submissions, which must be listed newest first.
func newRecord(submissions []store.Submission, zone *time.Location) record {
	r := record{failedTests: map[string]int{}}
	for _, s := range submissions {
		if s.Stale {
			r.stale++
		}
		if r.add(s); s.Grading.FailedTest != "" {
			r.failedTests[s.Grading.FailedTest]++
		}
		if id := s.Grading.Diagnosis; id != "" && !slices.ContainsFunc(r.mistakes, func(m store.Submission) bool { return m.Grading.Diagnosis == id }) {
			r.mistakes = append(r.mistakes, s)
		}
		if r.latestWrong == nil && explanations.Comparable(s.Grading.Verdict) {
			r.latestWrong = &s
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
