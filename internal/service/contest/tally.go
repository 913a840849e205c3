package contest

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/marking"
	"judge/internal/value/problem"
	"judge/internal/value/standings"
)

// SharedFor is how long one working out of a scoreboard serves all who ask for it.
const SharedFor = 3 * time.Second

// tally is an exam's results at one moment. It never changes once it is made.
type tally struct {
	number int64
	at     time.Time
	// exam is as it was then.
	exam     store.Assignment
	rules    standings.Rules
	problems []Problem
	// students are those who took part, by name, and contestants their work in the same order.
	students    []store.User
	contestants []standings.Contestant
	// freezeBegun means that some student's has.
	freezeBegun bool
	// These are the whole class's tables, with and without the freeze, as students may see them.
	frozen, whole table
}

// sharedTally makes a new one if the last is old, or is of other settings.
func (svc *Service) sharedTally(q store.CourseQueries, exam store.Assignment) (*tally, error) {
	svc.tallying.Lock()
	defer svc.tallying.Unlock()
	now := svc.db.Now()
	maps.DeleteFunc(svc.tallies, func(_ string, t *tally) bool { return now.Sub(t.at).Abs() >= SharedFor })
	if t := svc.tallies[exam.ID]; t != nil && t.exam.Exam.Ranking == exam.Exam.Ranking && t.exam.Exam.FreezeMinutes == exam.Exam.FreezeMinutes &&
		slices.Equal(t.exam.Problems, exam.Problems) {
		return t, nil
	}
	t, err := readTally(q, exam, now)
	if err != nil {
		return nil, err
	}
	svc.tallied++
	t.number, svc.tallies[exam.ID] = svc.tallied, t
	return t, nil
}

func readTally(q store.CourseQueries, exam store.Assignment, now time.Time) (*tally, error) {
	// Submissions are read first, so that the syllabus has the sitting in which each was made.
	submissions, submissionsErr := q.SubmissionsIn(exam.ID)
	syllabus, syllabusErr := problemset.ReadSyllabus(q, problemset.Everyone)
	students, studentsErr := q.ActiveStudents()
	overrides, overridesErr := q.Overrides(problemset.Everyone)
	problems, err := problemsOf(q, exam)
	if err := cmp.Or(submissionsErr, syllabusErr, studentsErr, overridesErr, err); err != nil {
		return nil, err
	}
	t := &tally{at: now, exam: exam, problems: problems}
	if exam.Exam.Ranking == store.ByICPC {
		t.rules = standings.ByICPC
	}
	submissionsOf, overridesOf := map[string][]store.Submission{}, map[string][]store.Override{}
	for _, s := range submissions {
		submissionsOf[s.UserID] = append(submissionsOf[s.UserID], s)
	}
	for _, o := range overrides {
		if o.AssignmentID == exam.ID && t.rules == standings.ByPoints {
			overridesOf[o.UserID] = append(overridesOf[o.UserID], o)
		}
	}
	store.SortByName(students, func(u store.User) store.Account { return u.Account })
	for _, student := range students {
		t.add(syllabus, student, submissionsOf[student.ID], overridesOf[student.ID])
	}
	t.frozen, t.whole = t.rank(audience{frozen: true}), t.rank(audience{})
	return t, nil
}

// automaticShare is the part of an override that stands for the tests, since a scoreboard has no manual points.
func (t *tally) automaticShare(o store.Override) float64 {
	for _, p := range t.exam.Problems {
		if p.ProblemID == o.ProblemID && p.ManualPoints > 0 {
			return marking.Round(o.Points * p.Points / (p.Points + p.ManualPoints))
		}
	}
	return o.Points
}

// add leaves out a student who has not taken part.
func (t *tally) add(syllabus problemset.Syllabus, student store.User, submissions []store.Submission, overrides []store.Override) {
	examClock := syllabus.Clock(&t.exam, student.ID)
	freeze := time.Duration(t.exam.Exam.FreezeMinutes) * time.Minute
	clock, contestant, attempted := standings.NewClock(examClock, time.Time{}, freeze), make(standings.Contestant, len(t.problems)), false
	for i, s := range submissions {
		at := t.indexOf(s.ProblemID)
		if at < 0 {
			continue
		}
		// The gradebook's own rule says whether a submission counts, and for how much.
		mark := syllabus.Mark(&t.exam, student.ID, submissions[i:i+1], t.problems[at].Points)
		if mark.Outside > 0 {
			continue
		}
		if !attempted {
			clock, attempted = standings.NewClock(examClock, s.ReceivedAt, freeze), true
		}
		// When the freeze of an earlier go began is no longer known, so all of that go is held back.
		frozen := clock.InFreeze(s.ReceivedAt) || freeze > 0 && examClock.InEarlierGo(s.ReceivedAt)
		t.freezeBegun = t.freezeBegun || frozen
		contestant[at].Attempts = append(contestant[at].Attempts, standings.Attempt{
			At: clock.Elapsed(s.ReceivedAt), Outcome: outcomeOf(s.Grading.Verdict), Points: mark.Points, InFreeze: frozen,
		})
	}
	for _, o := range overrides {
		if at := t.indexOf(o.ProblemID); at >= 0 {
			contestant[at].Override = new(t.automaticShare(o))
		}
	}
	if attempted || len(overrides) > 0 || !examClock.Started.IsZero() {
		t.students, t.contestants = append(t.students, student), append(t.contestants, contestant)
		t.freezeBegun = t.freezeBegun || clock.InFreeze(t.at)
	}
}

// indexOf is -1 for a problem that joined the exam while the tally was being read.
func (t *tally) indexOf(problemID string) int {
	return slices.IndexFunc(t.exam.Problems, func(p store.AssignedProblem) bool { return p.ProblemID == problemID })
}

func outcomeOf(verdict problem.Verdict) standings.Outcome {
	switch verdict {
	case "", problem.JudgeError:
		return standings.Waiting
	case problem.Accepted:
		return standings.Accepted
	case problem.CompileError:
		return standings.Free
	default:
		return standings.Rejected
	}
}

func problemsOf(q store.CourseQueries, exam store.Assignment) (problems []Problem, err error) {
	for i, assigned := range exam.Problems {
		row, err := q.Problem(assigned.ProblemID)
		if err != nil {
			return nil, err
		}
		problems = append(problems, Problem{Label: label(i), ID: row.ID, Title: problemset.Title(row.Title), Points: assigned.Points, hidden: !row.Published})
	}
	return problems, nil
}

// label counts as a spreadsheet's columns do: A to Z, and then AA.
func label(index int) string {
	const letters = 26
	if index < letters {
		return string(rune('A' + index))
	}
	return label(index/letters-1) + label(index%letters)
}

// audience says for whom a table is made.
type audience struct {
	// sectionID narrows it to one section.
	sectionID string
	frozen    bool
	// staff get sign-in names, which tell namesakes apart.
	staff bool
}

// table is some of a tally's students, in the order of their ranks.
type table struct {
	rows     []Row
	problems []Problem
	// waiting means that some attempt shows as having no verdict.
	waiting bool
}

func (t *tally) rank(to audience) table {
	var students []store.User
	var contestants []standings.Contestant
	for i, student := range t.students {
		if !student.IsIn(to.sectionID) {
			continue
		}
		contestant := t.contestants[i]
		if to.frozen {
			contestant = contestant.Frozen()
		}
		students, contestants = append(students, student), append(contestants, contestant)
	}
	made := table{problems: slices.Clone(t.problems)}
	for _, ranked := range standings.Rank(contestants, t.rules) {
		row := Row{Row: ranked, Name: students[ranked.Contestant].DisplayName()}
		if to.staff {
			row.UserName = students[ranked.Contestant].Name
		}
		made.rows = append(made.rows, row)
		made.waiting = made.waiting || slices.ContainsFunc(ranked.Results, func(r standings.Result) bool { return r.Waiting > 0 })
	}
	for i, p := range made.problems {
		if p.hidden && !to.staff {
			made.problems[i].ID, made.problems[i].Title = "", message.New("scoreboard.hidden-problem")
		}
	}
	return made
}
