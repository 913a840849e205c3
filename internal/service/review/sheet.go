package review

import (
	"cmp"
	"context"
	"slices"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/marking"
)

// Row is one student's work on a task. Under an anonymous rubric nothing in it names them.
type Row struct {
	Student message.Message
	// Login is empty under an anonymous rubric.
	Login string
	// Submission is the one to open: the one with the mark, unless that is outdated.
	Submission store.Submission
	Result     marking.ManualResult
	// Marker is who gave the mark or, for work that waits, whose share it is. It is zero for nobody.
	Marker  store.Account
	Threads store.ThreadCounts
	// Group is nil unless others made the same mistake.
	Group *Group

	userID, sectionID string
	// toMark places the row among similar code. Unlike Submission, it stays the same whichever attempt is marked.
	toMark store.Submission
}

// ToDo reports whether the work waits for a marker.
func (r Row) ToDo() bool { return r.Result.Unmarked() || r.Result.Outdated }

// Progress counts rows. Outdated ones are not among the Marked.
type Progress struct{ All, Marked, Outdated int }

// Left counts the work that waits for a marker.
func (p Progress) Left() int { return p.All - p.Marked }

func progressOf(rows []Row, counts func(Row) bool) (p Progress) {
	for _, row := range rows {
		if !counts(row) {
			continue
		}
		if p.All++; row.Result.Outdated {
			p.Outdated++
		} else if !row.ToDo() {
			p.Marked++
		}
	}
	return p
}

// Share is the Progress of one marker.
type Share struct {
	Marker store.User
	Progress
}

// Sheet is a class's work on a task that has a rubric.
type Sheet struct {
	Task
	// Rows are the active students with something to mark, as far as they match the filter.
	Rows []Row
	// Progress is the whole class's. Shares has one for each member of staff who may mark, or who has any rows.
	Progress Progress
	Shares   []Share
	// Split means that the work has been divided among markers, and Unshared counts the rows that are still nobody's.
	Split    bool
	Unshared int
	// Absent counts the students with no submission that counts, and StillOpen those who can yet send one.
	Absent, StillOpen int

	// students are all who are active, with or without a row.
	students []store.User
}

// Filter chooses and orders a Sheet's rows. Its zero fields match everything.
type Filter struct {
	MarkerID, SectionID string
	// State is StateToDo, StateMarked or StateOutdated.
	State string
	// Similar puts the same mistake and similar code together. Otherwise rows go by name, or by code if that stands for it.
	Similar bool
}

// The states of a Filter.
const (
	StateToDo     = "todo"
	StateMarked   = "marked"
	StateOutdated = "outdated"
)

func (f Filter) matches(r Row) bool {
	inState := f.State == "" || f.State == StateToDo && r.ToDo() || f.State == StateMarked && !r.ToDo() || f.State == StateOutdated && r.Result.Outdated
	return inState && (f.MarkerID == "" || f.MarkerID == r.Marker.ID) && (f.SectionID == "" || f.SectionID == r.sectionID)
}

// Sheet is for staff.
func (svc *Service) Sheet(ctx context.Context, actor access.Actor, key store.RubricKey, filter Filter) (Sheet, error) {
	sheet, err := svc.orderedSheet(ctx, actor, key, filter.Similar)
	sheet.Rows = slices.DeleteFunc(sheet.Rows, func(r Row) bool { return !filter.matches(r) })
	sheet.StillOpen = sheet.countOpen(svc.db.Now())
	return sheet, err
}

func (svc *Service) orderedSheet(ctx context.Context, actor access.Actor, key store.RubricKey, similar bool) (Sheet, error) {
	p, err := svc.problems.ForStaff(ctx, actor, key.ProblemID)
	if err != nil {
		return Sheet{}, err
	}
	q := svc.db.ReadAs(ctx, actor)
	sheet, err := readSheet(q, key, p)
	if err == nil && similar {
		err = svc.codeOrders.sort(ctx, q, key, sheet.Rows)
	}
	return sheet, err
}

func (s Sheet) countOpen(now time.Time) (count int) {
	for _, student := range s.students {
		if !s.syllabus.DeadlinesFor(&s.assignment, student.ID).Closed(now) {
			count++
		}
	}
	return count
}

// readSheet has every row, by name or by code.
func readSheet(q store.CourseQueries, key store.RubricKey, p problemset.View) (s Sheet, err error) {
	if s.Task, err = readMarkedTask(q, key, problemset.Everyone); err != nil {
		return s, err
	}
	class, err := readClass(q, key)
	if err != nil {
		return s, err
	}
	for _, user := range class.users {
		if user.Role != store.Student || !user.Active {
			continue
		}
		s.students = append(s.students, user)
		if row, has := class.rowOf(s.Task, user); has {
			s.Rows = append(s.Rows, row)
		}
	}
	if s.Anonymous() {
		slices.SortFunc(s.Rows, func(a, b Row) int { return cmp.Compare(a.Student.Args["Code"], b.Student.Args["Code"]) })
	}
	groupByMistake(s.Rows, p)
	s.Progress, s.Absent, s.Split = progressOf(s.Rows, Filter{}.matches), len(s.students)-len(s.Rows), len(class.shares) > 0
	s.Unshared = progressOf(s.Rows, func(r Row) bool { return r.Marker.ID == "" }).All
	for _, user := range class.staff {
		if share := (Share{user, progressOf(s.Rows, Filter{MarkerID: user.ID}.matches)}); share.All > 0 || s.MayMark(user) {
			s.Shares = append(s.Shares, share)
		}
	}
	return s, nil
}
