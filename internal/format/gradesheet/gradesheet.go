// Package gradesheet lays out grades as Canvas and Moodle import them: the columns that say who a student is, and the
// headings of the assignments. It does no I/O.
//
// A student is given by the ids that the platform's roster brought. For one with none, the account's number or email stands
// in, unless it could lead the platform to someone else. A sign-in name never does: its owner may have chosen it, and the
// platform may have it for anyone.
package gradesheet

import (
	"fmt"
	"slices"
	"strings"

	"judge/internal/format/roster"
	"judge/internal/format/sheet"
)

// Student is anyone in the course. Those who get no row matter too, since nobody may be mistaken for them.
type Student struct {
	ID, Name, Login, Number, Email, Section string
	// Graded means an active student.
	Graded bool
	Kept   roster.Identifiers
}

// Match says whether the platform will find a student.
type Match int

// A student is Known by an id from the platform's roster, or Guessed by a detail of their account.
const (
	Unmatched Match = iota
	Guessed
	Known
)

// Identity is the start of a student's row.
type Identity struct {
	Cells []sheet.Cell
	Match Match
	// Guess is, for a student who is Guessed, the detail by which the platform is to find them.
	Guess string
}

// Layout is a platform's file, without the grades.
type Layout struct {
	// Header stands over an Identity's cells.
	Header []string
	// Identities are by Student.ID.
	Identities map[string]Identity
	// Key is the kind of id in Moodle's first column. Canvas tries all of its own.
	Key roster.IDKind

	// reserved are headings besides the Header's that mean something else to the platform, and safe rewrites a title that
	// it would misread.
	reserved []string
	safe     func(title string) string
}

// Headings gives each of a course's assignments a heading of its own. It is the title, unless the platform or a
// spreadsheet would misread that. Of two with one title, the later gets a number.
func (l Layout) Headings(titles []string) []string {
	taken, wanted := map[string]bool{}, map[string]bool{}
	for _, heading := range slices.Concat(l.Header, l.reserved) {
		taken[heading] = true
	}
	headings := make([]string, len(titles))
	for i, title := range titles {
		if headings[i] = l.safe(title); sheet.StartsLikeFormula(headings[i]) {
			headings[i] = "[" + headings[i] + "]"
		}
		wanted[headings[i]] = true
	}
	for i, plain := range headings {
		for n := 2; taken[headings[i]] || headings[i] != plain && wanted[headings[i]]; n++ {
			headings[i] = fmt.Sprintf("%s [%d]", plain, n)
		}
		taken[headings[i]] = true
	}
	return headings
}

// column is one kind of id, across the course.
type column struct {
	kind roster.IDKind
	// anyones has the values that rosters brought, and graded counts the graded students who have each. Both are in lower case.
	anyones map[string]bool
	graded  map[string]int
	// details counts the graded students whose accounts have each value, with or without an id from a roster.
	details map[string]int
}

// detail is what may stand in for an id of a kind. For most kinds nothing may.
func (s Student) detail(kind roster.IDKind) string {
	switch kind {
	case roster.CanvasSISUserID, roster.MoodleIDNumber:
		return s.Number
	case roster.MoodleEmail:
		return s.Email
	default:
		return ""
	}
}

func columnOf(class []Student, kind roster.IDKind) column {
	c := column{kind: kind, anyones: map[string]bool{}, graded: map[string]int{}, details: map[string]int{}}
	for _, s := range class {
		if s.Graded {
			c.details[strings.ToLower(s.detail(kind))]++
		}
		if value := strings.ToLower(s.Kept[kind]); value != "" {
			if c.anyones[value] = true; s.Graded {
				c.graded[value]++
			}
		}
	}
	return c
}

// brought reports whether a roster has given anyone this kind of id.
func (c column) brought() bool { return len(c.anyones) > 0 }

// kept is the student's id from a roster. It is empty if two have it, since one row would overwrite the other.
func (c column) kept(s Student) sheet.Cell {
	if c.graded[strings.ToLower(s.Kept[c.kind])] > 1 {
		return sheet.Cell{}
	}
	return sheet.Identifier(s.Kept[c.kind])
}

// guess is a detail of an account. It is empty if a roster gave it to someone else, or if two accounts have it.
func (c column) guess(detail string) sheet.Cell {
	if value := strings.ToLower(detail); c.anyones[value] || c.details[value] > 1 {
		return sheet.Cell{}
	}
	return sheet.Identifier(detail)
}

// keptOrGuess guesses only if no roster has said anything of this id of the student's.
func (c column) keptOrGuess(s Student) (sheet.Cell, Match) {
	cell, match := c.guess(s.detail(c.kind)), Guessed
	if _, said := s.Kept[c.kind]; said {
		cell, match = c.kept(s), Known
	}
	if cell.Text == "" {
		match = Unmatched
	}
	return cell, match
}
