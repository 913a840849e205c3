package similarity

import (
	"slices"

	"judge/internal/base/message"
	"judge/internal/core/store"
)

// amount is of code.
type amount struct{ programs, bytes int }

// limits bound the time and the memory of a check.
type limits struct {
	// attempts is for each student.
	attempts int
	// room is first for the last attempts of the course's own students, then for those of other courses, and then for
	// earlier attempts.
	room amount
	// mostBytes refuses a class whose last attempts alone are larger.
	mostBytes int
	// tracedAttempts is how many of a student's submissions are searched for the origin of a pair's code, and tracedTokens
	// how much code all those searches may compare.
	tracedAttempts, tracedTokens int
}

var usualLimits = limits{attempts: 10, room: amount{programs: 10_000, bytes: 30 << 20}, mostBytes: 64 << 20, tracedAttempts: 200, tracedTokens: 100_000_000}

// roomBeside is what earlier attempts may take. They get a fifth of the room even if the last ones fill it.
func (l limits) roomBeside(last amount) amount {
	return amount{max(l.room.programs-last.programs, l.room.programs/5), max(l.room.bytes-last.bytes, l.room.bytes/5)}
}

// student is one student's submissions in one course, oldest first.
type student struct {
	store.CourseProblem
	programs []store.StudentProgram
}

func (s student) last() store.StudentProgram { return s.programs[len(s.programs)-1] }

func lastAttempts(students []student) (sum amount) {
	for _, s := range students {
		sum = amount{sum.programs + 1, sum.bytes + s.last().Size}
	}
	return sum
}

// plan is what a check is to read.
type plan struct {
	// students start with the course's own.
	students []student
	// histories has every account's submissions to the problem, also in the courses that are not compared.
	histories histories
	summary   store.SimilaritySummary
}

// bytes is the size of all that the students have submitted.
func (p plan) bytes() (sum int) {
	for _, s := range p.students {
		for _, program := range s.programs {
			sum += program.Size
		}
	}
	return sum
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
	if lastAttempts(students).bytes > l.mostBytes {
		return p, message.New("similar.too-large", "MiB", l.mostBytes>>20)
	}
	problem, err := q.In(own.CourseID).Problem(own.ProblemID)
	if err != nil {
		return p, err
	}
	p.students, p.summary.Classes, p.summary.Given.Version = students, []store.ComparedClass{class}, problem.Version
	p.histories = histories{}
	p.histories.add(students, false)
	counts := &p.summary.Counts
	for _, other := range related {
		if class, students, err = readClass(q, other.CourseProblem); err != nil {
			return p, err
		}
		if p.histories.add(students, !other.SharesStaff); !other.SharesStaff {
			counts.ForeignCourses++
			continue
		}
		together := slices.Concat(p.students, students)
		if last := lastAttempts(together); last.programs <= l.room.programs && last.bytes <= l.room.bytes {
			p.students, p.summary.Classes = together, append(p.summary.Classes, class)
		} else {
			counts.SurplusCourses++
		}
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
