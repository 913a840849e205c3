package course

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/service/authoring"
)

// NextTerm says how to copy a course.
type NextTerm struct {
	Details
	// FirstDay is the date, as 2006-01-02, on which the earliest assignment is to open. A course with none needs none.
	FirstDay string
	// Staff copies the active instructors and assistants. Sections copies the sections' names and dates.
	Staff, Sections bool
}

// TermPlan is what a course would hand on to its next term.
type TermPlan struct {
	// FirstOpening is that of the earliest assignment, and zero if there is none.
	FirstOpening time.Time
	Assignments  []PlannedAssignment
	// Staff does not count the actor.
	Problems, Sections, Staff int
	// Zone is the next term's. It is nil until its dates have been worked out.
	Zone *time.Location
}

// PlannedAssignment has an assignment's dates in this term and in the next.
type PlannedAssignment struct {
	Title      string
	Was, Would store.Dates
}

// PlanNextTerm changes nothing. Unless next is nil, it checks that and works out the new dates.
func (svc *Service) PlanNextTerm(ctx context.Context, actor access.Actor, next *NextTerm) (plan TermPlan, err error) {
	if err := actor.MustTeach(); err != nil {
		return plan, err
	}
	q := svc.db.ReadAs(ctx, actor)
	syllabus, syllabusErr := problemset.ReadSyllabus(q, actor.ID)
	problems, problemsErr := q.Problems()
	sections, sectionsErr := q.Sections()
	staff, staffErr := otherStaff(q, actor)
	if err := cmp.Or(syllabusErr, problemsErr, sectionsErr, staffErr); err != nil {
		return plan, err
	}
	plan = TermPlan{FirstOpening: firstOpening(syllabus), Problems: len(problems), Sections: len(sections), Staff: len(staff)}
	var shift termShift
	if next != nil {
		if shift, err = newTermShift(syllabus, *next, svc.db.Now()); err != nil {
			return TermPlan{}, err
		}
		plan.Zone = shift.to
	}
	for _, a := range syllabus.Assignments {
		planned := PlannedAssignment{Title: a.Title, Was: datesOf(a)}
		if next != nil {
			planned.Would = shift.dates(planned.Was)
		}
		plan.Assignments = append(plan.Assignments, planned)
	}
	return plan, nil
}

func datesOf(a store.Assignment) store.Dates {
	return store.Dates{Opens: a.Opens, Due: a.Due, Closes: a.Closes}
}

func otherStaff(q store.CourseQueries, actor access.Actor) (staff []store.User, err error) {
	users, err := q.Users()
	for _, user := range users {
		if user.Active && user.Role != store.Student && user.ID != actor.ID {
			staff = append(staff, user)
		}
	}
	return staff, err
}

// StartNextTerm makes a course with copies of the problems, assignments and rubrics of the actor's, and moves their session
// there. It copies nothing about students, and changes nothing in the old course. It returns the new one's id.
func (svc *Service) StartNextTerm(ctx context.Context, actor access.Actor, next NextTerm) (id int64, err error) {
	if err := actor.MustTeach(); err != nil {
		return 0, err
	}
	err = svc.db.Write(ctx, func(all store.Queries) error {
		c := termCopy{from: all.In(actor.CourseID), now: svc.db.Now(), problemIDs: map[string]string{}, sectionIDs: map[string]string{}}
		syllabus, err := problemset.ReadSyllabus(c.from, actor.ID)
		if err != nil {
			return err
		}
		if c.shift, err = newTermShift(syllabus, next, c.now); err != nil {
			return err
		}
		if id, err = svc.foundNamed(all, actor, next.Details, 0, "log.term-started"); err != nil {
			return err
		}
		c.to = all.In(id)
		if next.Staff {
			err = c.copyStaff(actor)
		}
		if next.Sections && err == nil {
			err = c.copySections()
		}
		if err == nil {
			err = c.copyProblems()
		}
		for i := 0; i < len(syllabus.Assignments) && err == nil; i++ {
			err = c.copyAssignment(syllabus.Assignments[i])
		}
		return err
	})
	return id, err
}

// ProblemID gives the id of the course's copy of a problem, for a script that names it as it was in an earlier term.
// Any other id comes back as it is. It does not check whether the actor may see the problem, which the use case that
// gets the id does.
func (svc *Service) ProblemID(ctx context.Context, actor access.Actor, id string) (string, error) {
	if err := actor.MustBeSignedIn(); err != nil {
		return "", err
	}
	row, err := svc.db.ReadAs(ctx, actor).ProblemOrCopy(id)
	_, err = store.Found(err)
	return cmp.Or(row.ID, id), err
}

// termCopy is one course being copied into another.
type termCopy struct {
	from, to store.CourseQueries
	shift    termShift
	now      time.Time
	// problemIDs and sectionIDs give the new id for each old one.
	problemIDs, sectionIDs map[string]string
}

func (c termCopy) copyStaff(actor access.Actor) error {
	staff, err := otherStaff(c.from, actor)
	for _, user := range staff {
		err = errors.Join(err, c.to.Admit(user.ID, user.Role, c.now))
	}
	return err
}

func (c termCopy) copySections() error {
	sections, err := c.from.Sections()
	for _, section := range sections {
		c.sectionIDs[section.ID] = uuid.NewString()
		section.ID = c.sectionIDs[section.ID]
		err = errors.Join(err, c.to.SaveSection(section))
	}
	return err
}

// copyProblems copies the course's own problems. One that it has borrowed stays borrowed.
func (c termCopy) copyProblems() error {
	rows, err := c.from.Problems()
	for i := 0; i < len(rows) && err == nil; i++ {
		row := rows[i]
		if !row.Owned {
			c.problemIDs[row.ID], err = row.ID, c.to.SaveProblem(row)
			continue
		}
		// Problems are listed by age, and the copies are to keep their order.
		row.CreatedAt = c.now.Add(time.Duration(i-len(rows)) * time.Millisecond)
		c.problemIDs[row.ID], err = c.copyProblem(row)
	}
	return err
}

// copyProblem starts a new history with the current version and statement. Files are stored by content, so none is copied.
func (c termCopy) copyProblem(row store.ProblemRow) (id string, err error) {
	manifest, err := c.from.Manifest(row.ID, row.Version)
	if err != nil {
		return "", err
	}
	statement, err := c.from.Statement(row.ID)
	hasStatement, err := store.Found(err)
	if err != nil {
		return "", err
	}
	row.OriginID = cmp.Or(row.OriginID, row.ID)
	if row.ID, err = authoring.ChooseID(c.to, authoring.NewProblem{Name: row.OriginID}); err != nil {
		return "", err
	}
	if err = c.to.SaveProblem(row); err == nil && hasStatement {
		err = c.to.SaveStatement(row.ID, statement, c.now)
	}
	if err == nil {
		_, err = c.to.AddVersion(row.ID, manifest, message.New("change.copied"), c.now)
	}
	return row.ID, err
}

// copyAssignment relies on SaveAssignment to store nothing about single students, and to leave a scoreboard unrevealed.
func (c termCopy) copyAssignment(old store.Assignment) error {
	a, dates := old, c.shift.dates(datesOf(old))
	a.ID, a.Opens, a.Due, a.Closes = uuid.NewString(), dates.Opens, dates.Due, dates.Closes
	a.Problems, a.SectionDates = nil, map[string]store.Dates{}
	for _, p := range old.Problems {
		p.ProblemID = c.problemIDs[p.ProblemID]
		a.Problems = append(a.Problems, p)
	}
	for sectionID, own := range old.SectionDates {
		if id, copied := c.sectionIDs[sectionID]; copied {
			a.SectionDates[id] = c.shift.dates(own)
		}
	}
	if old.Exam != nil && old.Exam.AccessCode != "" {
		a.Exam = new(*old.Exam)
		a.Exam.AccessCode = NewJoinCode()
	}
	if err := c.to.SaveAssignment(a); err != nil {
		return err
	}
	return c.copyRubrics(old, a.ID)
}

// copyRubrics relies on SaveRubric to leave a new rubric unreleased.
func (c termCopy) copyRubrics(old store.Assignment, assignmentID string) (err error) {
	for _, p := range old.Problems {
		rubric, readErr := c.from.Rubric(store.RubricKey{AssignmentID: old.ID, ProblemID: p.ProblemID})
		if err = errors.Join(err, readErr); rubric == nil {
			continue
		}
		rubric.RubricKey = store.RubricKey{AssignmentID: assignmentID, ProblemID: c.problemIDs[p.ProblemID]}
		for i := range rubric.Items {
			rubric.Items[i].ID = 0
		}
		err = errors.Join(err, c.to.SaveRubric(*rubric))
	}
	return err
}
