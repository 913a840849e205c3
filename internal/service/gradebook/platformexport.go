package gradebook

import (
	"cmp"
	"slices"
	"time"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/store"
	"judge/internal/format/gradesheet"
	"judge/internal/format/roster"
	"judge/internal/format/sheet"
	"judge/internal/value/marking"
)

// ExportChoices say what goes into a file for a learning system.
type ExportChoices struct {
	// Platform is, if empty, the one whose roster more of the students came from.
	Platform roster.Platform
	// Assignment is an id or a title. It is empty for all that have opened, apart from exams that are still running.
	Assignment string
	// Key and OnlyKnown are for Moodle. Key is, if empty, the id that finds the most students. OnlyKnown leaves out those
	// for whom it would be a guess.
	Key       roster.IDKind
	OnlyKnown bool
}

// ExportedAssignment is an assignment as a column of such a file.
type ExportedAssignment struct {
	summary
	// Heading is the same whichever assignments are chosen, so that the platform finds its column again.
	Heading string
}

// Doubt is a student whom the platform may not find.
type Doubt struct {
	User store.User
	// Guess is the detail of their account by which it is to find them, if there is one.
	Guess string
}

// PlatformExport is the grades of a class, by assignment, for Canvas or Moodle to import.
type PlatformExport struct {
	Platform roster.Platform
	// Key is the id by which Moodle is to find the students.
	Key roster.IDKind
	// Assignments are all of the course's, by deadline, and Chosen are those in the file.
	Assignments, Chosen []ExportedAssignment
	// Guessed and Unmatched are students whom no roster of the platform has identified. Moodle's file has no row for
	// the Unmatched.
	Guessed, Unmatched []Doubt
	// RunningExams have not ended for everyone. One is among the Chosen only if it was named.
	RunningExams []ExportedAssignment
	// Held counts the RunningExams, and the other Chosen that wait for manual points to be released.
	Held int
	// Unreleased are the problems whose manual points are missing from the grades.
	Unreleased []Column
	// Pending counts the grades that are empty because they wait on a verdict, and ExtraCredit those above their assignment's points.
	Pending, ExtraCredit int
	// Highest is the greatest of the grades.
	Highest float64

	header []string
	rows   [][]sheet.Cell
}

// ForPlatform works out the file. The Stream's Scope should have the unopened assignments, so that one can be chosen.
func (s Stream) ForPlatform(choices ExportChoices) (e PlatformExport, err error) {
	class, classErr := s.class()
	byAge, err := s.q.AssignmentIDsByAge()
	if err = cmp.Or(classErr, err); err != nil {
		return e, err
	}
	var layout gradesheet.Layout
	if e.Platform = cmp.Or(choices.Platform, usualPlatform(class)); e.Platform == roster.Moodle {
		layout = gradesheet.Moodle(class, choices.Key)
	} else {
		layout = gradesheet.Canvas(class)
	}
	e.Key, e.header, e.Assignments = layout.Key, layout.Header, s.exportedAssignments(layout, byAge)
	if e.Chosen, err = chooseAssignments(e.Assignments, choices.Assignment); err != nil {
		return e, err
	}
	e.noteHolds(s.Columns, choices.Assignment != "")
	err = inParallel(e.admit(s.students, layout, choices), s.read, func(row Row) error {
		cells := slices.Clone(layout.Identities[row.User.ID].Cells)
		for _, a := range e.Chosen {
			cells = append(cells, e.grade(row.Cells[a.from:a.to], a.Possible, s.now))
		}
		e.rows = append(e.rows, cells)
		return nil
	})
	return e, err
}

// class is everyone in the course, whatever the Scope.
func (s Stream) class() ([]gradesheet.Student, error) {
	users, usersErr := s.q.Users()
	kept, err := s.q.RosterIdentifiers()
	class := make([]gradesheet.Student, len(users))
	for i, u := range users {
		class[i] = gradesheet.Student{ID: u.ID, Name: u.DisplayName(), Login: u.Name, Number: u.StudentNumber, Email: u.Email,
			Section: s.SectionName(u), Graded: u.Active && u.Role == store.Student, Kept: kept[u.ID]}
	}
	return class, cmp.Or(usersErr, err)
}

func usualPlatform(class []gradesheet.Student) roster.Platform {
	counts := map[roster.Platform]int{}
	for _, student := range class {
		from := map[roster.Platform]bool{}
		for kind := range student.Kept {
			from[kind.Platform()] = true
		}
		for platform := range from {
			counts[platform]++
		}
	}
	if counts[roster.Moodle] > counts[roster.Canvas] {
		return roster.Moodle
	}
	return roster.Canvas
}

// exportedAssignments numbers those of one title by their age, so that neither a new one nor a moved deadline gives an
// assignment the heading under which another was imported.
func (s Stream) exportedAssignments(layout gradesheet.Layout, idsByAge []string) (all []ExportedAssignment) {
	titleOf := map[string]string{}
	for _, a := range s.ledger.summaries(s.Columns, s.now) {
		if a.from < a.to {
			titleOf[a.ID] = a.Title
			all = append(all, ExportedAssignment{summary: a})
		}
	}
	titles := make([]string, len(idsByAge))
	for i, id := range idsByAge {
		titles[i] = titleOf[id]
	}
	headings := layout.Headings(titles)
	for i := range all {
		// One that was deleted between the two reads has no age.
		if age := slices.Index(idsByAge, all[i].ID); age >= 0 {
			all[i].Heading = headings[age]
		}
	}
	return slices.DeleteFunc(all, func(a ExportedAssignment) bool { return a.Heading == "" })
}

func chooseAssignments(all []ExportedAssignment, wanted string) ([]ExportedAssignment, error) {
	chosen := slices.DeleteFunc(slices.Clone(all), func(a ExportedAssignment) bool {
		if wanted == "" {
			return a.Unopened
		}
		return a.ID != wanted && a.Title != wanted
	})
	switch {
	case wanted == "" || len(chosen) == 1:
		return chosen, nil
	case len(chosen) == 0:
		return nil, message.New("export.no-assignment", "Name", shorttext.Brief([]byte(wanted)))
	}
	return nil, message.New("export.several-assignments", "Title", wanted)
}

// noteHolds finds the Chosen whose grades ByAssignment would keep back. The instructor decides when to import a file, so
// they stay in it, except for a running exam that was not named.
func (e *PlatformExport) noteHolds(columns []Column, named bool) {
	var kept []ExportedAssignment
	for _, a := range e.Chosen {
		if a.InExam || a.Hold == marking.HeldUnreleased {
			e.Held++
		}
		if a.InExam {
			e.RunningExams = append(e.RunningExams, a)
		}
		if named || !a.InExam {
			kept = append(kept, a)
			e.Unreleased = append(e.Unreleased, slices.DeleteFunc(slices.Clone(columns[a.from:a.to]), func(c Column) bool { return !c.Unreleased() })...)
		}
	}
	e.Chosen = kept
}

// admit notes the students who are in doubt, and gives those who get a row, by family name.
func (e *PlatformExport) admit(students []store.User, layout gradesheet.Layout, choices ExportChoices) (admitted []store.User) {
	students = slices.Clone(students)
	store.SortByName(students, func(u store.User) store.Account { return u.Account })
	for _, student := range students {
		identity, leftOut := layout.Identities[student.ID], false
		switch identity.Match {
		case gradesheet.Guessed:
			e.Guessed, leftOut = append(e.Guessed, Doubt{student, identity.Guess}), choices.OnlyKnown
		case gradesheet.Unmatched:
			e.Unmatched, leftOut = append(e.Unmatched, Doubt{User: student}), true
		}
		if !leftOut || e.Platform == roster.Canvas {
			admitted = append(admitted, student)
		}
	}
	return admitted
}

// grade is one student's for one assignment. Both platforms count a 0 against a student at once, and take no word for a
// grade, so the cell is empty while they may still hand in, or wait on a verdict. Unlike gradeOf, which can send a
// grade again at any time, it gives no points that a verdict may yet raise, and it gives 0 after the cut-off.
func (e *PlatformExport) grade(cells []Cell, possible float64, now time.Time) sheet.Cell {
	total := sum(cells)
	switch {
	case total.Undecided():
		e.Pending++
		return sheet.Cell{}
	case total.Blank() && !cells[0].Deadlines.Closed(now):
		return sheet.Cell{}
	case total.Points > possible:
		e.ExtraCredit++
	}
	e.Highest = max(e.Highest, total.Points)
	return sheet.Cell{Number: total.Points, IsNumber: true}
}

// Size counts the students in the file.
func (e PlatformExport) Size() int { return len(e.rows) }

// Table is the file's rows. Percentages suit a grade item that Moodle makes itself, and stop at 100 for its sake.
func (e PlatformExport) Table(inPercent bool) ([][]sheet.Cell, error) {
	switch {
	case len(e.Chosen) == 0 && len(e.RunningExams) > 0:
		return nil, message.New("export.only-exams")
	case len(e.Chosen) == 0:
		return nil, message.New("export.none-open")
	case len(e.rows) == 0 && len(e.Guessed)+len(e.Unmatched) > 0:
		return nil, message.New("export.all-left-out")
	}
	header, points := sheet.Texts(e.header...), make([]sheet.Cell, len(e.header))
	points[0].Text = gradesheet.PointsPossible
	for _, a := range e.Chosen {
		outOf := a.Possible
		if inPercent {
			outOf = 100
		}
		header, points = append(header, sheet.Cell{Text: a.Heading}), append(points, sheet.Cell{Number: outOf, IsNumber: true})
	}
	table := [][]sheet.Cell{header}
	if e.Platform == roster.Canvas {
		table = append(table, points)
	}
	for _, row := range e.rows {
		if inPercent {
			row = slices.Clone(row)
			for i, a := range e.Chosen {
				row[len(e.header)+i] = percentage(row[len(e.header)+i], a.Possible)
			}
		}
		table = append(table, row)
	}
	return table, nil
}

// percentage is empty for an assignment that is worth nothing.
func percentage(grade sheet.Cell, possible float64) sheet.Cell {
	if !grade.IsNumber || possible == 0 {
		return sheet.Cell{}
	}
	return sheet.Cell{Number: min(100, marking.Round(100*grade.Number/possible)), IsNumber: true}
}
