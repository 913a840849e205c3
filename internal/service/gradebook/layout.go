package gradebook

import (
	"slices"

	"judge/internal/core/store"
	"judge/internal/value/marking"
)

// What to open, besides one assignment by its id.
const (
	OpenAll  = "all"
	OpenNone = "none"
)

// fewProblems is how many fit side by side on a laptop's screen.
const fewProblems = 6

// Group is the columns of one assignment, or of the problems that are in none.
type Group struct {
	// Assignment is nil for the problems in none, which are always Open and have no subtotal.
	Assignment *store.Assignment
	// Open means that its problems are shown. Unopened means that no student can see the assignment yet.
	Open, Unopened bool
	Headings       []Heading
	// Hidden counts the problems that students cannot see.
	Hidden int

	// from and to bound its cells in a row.
	from, to int
}

// Heading stands over a problem or a subtotal.
type Heading struct {
	// Key names it for sorting: an assignment's id for its subtotal, and ASSIGNMENT.PROBLEM for a problem.
	Key string
	// Problem is nil for a subtotal.
	Problem  *Column
	Possible float64

	from, to int
}

// Layout arranges a Stream's columns by assignment.
type Layout struct {
	Stream
	Groups []Group
	// Headings are those of all the groups.
	Headings []Heading
	// Open is OpenAll, OpenNone or an assignment's id.
	Open string
}

// Layout opens one assignment by its id, or OpenAll, or OpenNone. For anything else it opens all if there are few problems.
func (s Stream) Layout(open string) Layout {
	assigned := slices.DeleteFunc(slices.Clone(s.Columns), func(c Column) bool { return c.Assignment == nil })
	if open != OpenAll && open != OpenNone && !slices.ContainsFunc(assigned, func(c Column) bool { return c.Assignment.ID == open }) {
		if open = OpenNone; len(assigned) <= fewProblems {
			open = OpenAll
		}
	}
	l := Layout{Stream: s, Open: open}
	for from, to := 0, 1; to <= len(s.Columns); to++ {
		if a := s.Columns[from].Assignment; to == len(s.Columns) || s.Columns[to].Assignment != a {
			group := Group{Assignment: a, Open: a == nil || open == OpenAll || open == a.ID, Unopened: s.unopened(a), from: from, to: to}
			for _, column := range s.Columns[from:to] {
				if column.Hidden {
					group.Hidden++
				}
			}
			group.Headings = group.headings(s.Columns)
			l.Groups, l.Headings, from = append(l.Groups, group), append(l.Headings, group.Headings...), to
		}
	}
	return l
}

func (g Group) headings(columns []Column) (headings []Heading) {
	for i := g.from; i < g.to && g.Open; i++ {
		c := &columns[i]
		headings = append(headings, Heading{Key: c.AssignmentID() + "." + c.ProblemID, Problem: c, Possible: c.Points, from: i, to: i + 1})
	}
	switch own := columns[g.from:g.to]; {
	case g.Assignment == nil:
	case len(headings) == 1:
		// A lone problem is its own subtotal.
		headings[0].Key = g.Assignment.ID
	default:
		headings = append(headings, Heading{Key: g.Assignment.ID, Possible: possible(own), from: g.from, to: g.to})
	}
	return headings
}

// HasSections reports whether the course has any.
func (l Layout) HasSections() bool { return len(l.sections) > 0 }

// HasNumbers reports whether any of the students has a student number.
func (l Layout) HasNumbers() bool {
	return slices.ContainsFunc(l.students, func(u store.User) bool { return u.StudentNumber != "" })
}

// HasAssignments reports whether there is anything to open or close.
func (l Layout) HasAssignments() bool { return len(l.Groups) > 0 && l.Groups[0].Assignment != nil }

// Opened is the one assignment that is open, or nil if all or none are.
func (l Layout) Opened() *store.Assignment {
	for _, g := range l.Groups {
		if g.Assignment != nil && g.Assignment.ID == l.Open {
			return g.Assignment
		}
	}
	return nil
}

// Figure is one student's points under one Heading.
type Figure struct {
	Points float64
	// States are those of any of its problems, except that it is Missing only if all of them are.
	States State
	// Cell is nil for a subtotal.
	Cell *Cell
}

// Undecided reports whether the points wait on a verdict.
func (f Figure) Undecided() bool { return f.States&Pending != 0 }

// Blank reports whether nothing was handed in or set.
func (f Figure) Blank() bool { return f.States&Missing != 0 }

func (h Heading) figure(row Row) Figure {
	f := sum(row.Cells[h.from:h.to])
	if h.Problem != nil {
		f.Cell = &row.Cells[h.from]
	}
	return f
}

func sum(cells []Cell) (f Figure) {
	allMissing := Missing
	for i := range cells {
		states := cells[i].states()
		f.Points, f.States, allMissing = marking.Round(f.Points+cells[i].Earned()), f.States|states&^Missing, allMissing&states
	}
	f.States |= allMissing
	return f
}

// possibleFor is what a student's own page has their total out of: the problems that have opened for their section, and
// any other in which they have an override.
func (l Layout) possibleFor(row Row) (points float64) {
	if l.scope.Unopened {
		return l.Possible
	}
	for i := range row.Cells {
		if c := &row.Cells[i]; c.Assignment != nil && (c.Override != nil || !l.now.Before(c.Deadlines.Opens)) {
			points = marking.Round(points + c.Possible())
		}
	}
	return points
}
