package similarity

import (
	"slices"

	"judge/internal/base/message"
	"judge/internal/core/store"
)

// limits bound the time and the memory of a check.
type limits struct {
	// attempts is for each student. It is lowered, down to one, until all of them fit in programs and bytes.
	attempts, programs, bytes int
	// mostBytes refuses a class whose last attempts alone are larger.
	mostBytes int
}

var usualLimits = limits{attempts: 10, programs: 12_000, bytes: 48 << 20, mostBytes: 96 << 20}

// attemptsBesideOthers is how many of each student's attempts must still fit for another course to be taken in.
const attemptsBesideOthers = 2

// student is one student's submissions in one course, oldest first.
type student struct {
	store.CourseProblem
	programs []store.StudentProgram
}

// plan is what a check is to read.
type plan struct {
	// students start with the course's own.
	students []student
	summary  store.SimilaritySummary
}

// newPlan takes in another course only if someone on this one's staff may read its code. It does not matter who asked,
// so a check that an assistant of this term repeats loses none of the pairs that the instructor saw.
func newPlan(q store.Queries, own store.CourseProblem, l limits) (p plan, err error) {
	related, err := q.In(own.CourseID).RelatedProblems(own.ProblemID)
	if err != nil {
		return p, err
	}
	class, students, err := readClass(q, own)
	if err != nil {
		return p, err
	}
	if _, bytes := sizeWith(students, 1); bytes > l.mostBytes {
		return p, message.New("similar.too-large", "MiB", l.mostBytes>>20)
	}
	p.students, p.summary.Classes = students, []store.ComparedClass{class}
	counts := &p.summary.Counts
	for _, other := range related {
		if !other.SharesStaff {
			counts.ForeignCourses++
			continue
		}
		if class, students, err = readClass(q, other.CourseProblem); err != nil {
			return p, err
		}
		if together := slices.Concat(p.students, students); l.fit(together, attemptsBesideOthers) {
			p.students, p.summary.Classes = together, append(p.summary.Classes, class)
		} else {
			counts.SurplusCourses++
		}
	}
	counts.AttemptLimit = l.attempts
	for counts.AttemptLimit > 1 && !l.fit(p.students, counts.AttemptLimit) {
		counts.AttemptLimit--
	}
	return p, nil
}

func readClass(q store.Queries, of store.CourseProblem) (class store.ComparedClass, students []student, err error) {
	programs, err := q.In(of.CourseID).StudentPrograms(of.ProblemID)
	class, places := store.ComparedClass{CourseProblem: of}, map[string]int{}
	for _, p := range programs {
		if _, seen := places[p.UserID]; !seen {
			places[p.UserID], students = len(students), append(students, student{CourseProblem: of})
		}
		own := &students[places[p.UserID]]
		own.programs = append(own.programs, p)
		class.Students, class.LastNumber, class.LastAt = len(students), p.Number, p.ReceivedAt
	}
	return class, students, err
}

func (l limits) fit(students []student, attempts int) bool {
	programs, bytes := sizeWith(students, attempts)
	return programs <= l.programs && bytes <= l.bytes
}

// sizeWith gives the most that can be chosen, if each student has their last attempt and others up to a number.
func sizeWith(students []student, attempts int) (programs, bytes int) {
	for _, s := range students {
		last := len(s.programs) - 1
		earlier := slices.SortedFunc(slices.Values(s.programs[:last]), func(a, b store.StudentProgram) int { return b.Size - a.Size })
		for _, p := range append(earlier[:min(last, attempts-1)], s.programs[last]) {
			programs, bytes = programs+1, bytes+p.Size
		}
	}
	return programs, bytes
}
