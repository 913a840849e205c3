package gradesheet

import (
	"cmp"
	"regexp"
	"strings"

	"judge/internal/format/roster"
	"judge/internal/format/sheet"
)

// PointsPossible starts the row from which Canvas takes what each assignment is out of.
const PointsPossible = "Points Possible"

// Canvas lays out a file for the import of Canvas's gradebook. That wants its first columns in this order and in English.
// It looks for a student by ID, SIS User ID, SIS Login ID and then name, and asks about any whom it does not find.
func Canvas(class []Student) Layout {
	ids, numbers, logins := columnOf(class, roster.CanvasID), columnOf(class, roster.CanvasSISUserID), columnOf(class, roster.CanvasSISLoginID)
	integrations := columnOf(class, roster.CanvasIntegrationID)
	l := Layout{Header: []string{"Student", "ID", "SIS User ID", "SIS Login ID"}, Identities: map[string]Identity{}, safe: canvasHeading,
		reserved: []string{"Integration ID"}}
	if integrations.brought() {
		l.Header = append(l.Header, "Integration ID")
	}
	l.Header = append(l.Header, "Section")
	names := canvasNames(class)
	for i, s := range class {
		id, identity := ids.kept(s), Identity{}
		if id.Text != "" {
			// Canvas goes on to the other ids only once the student has left its course, when a guess could find only someone else.
			s.Number = ""
		}
		number, byNumber := numbers.keptOrGuess(s)
		login := logins.kept(s)
		switch {
		case id.Text != "", byNumber == Known, login.Text != "":
			identity.Match = Known
		case byNumber == Guessed:
			identity.Match, identity.Guess = Guessed, number.Text
		}
		identity.Cells = []sheet.Cell{{Text: names[i]}, id, number, login}
		if integrations.brought() {
			identity.Cells = append(identity.Cells, integrations.kept(s))
		}
		identity.Cells = append(identity.Cells, sheet.Cell{Text: cmp.Or(s.Kept[roster.CanvasSection], s.Section)})
		l.Identities[s.ID] = identity
	}
	return l
}

// canvasNames adds the sign-in name to a name that two people have. Failing the ids, Canvas would give the row to the first
// student of that name without asking.
func canvasNames(class []Student) []string {
	keys, counts := make([]string, len(class)), map[string]int{}
	for i, s := range class {
		keys[i] = roster.NameKey(s.Name)
		counts[keys[i]]++
	}
	names := make([]string, len(class))
	for i, s := range class {
		if names[i] = strings.ReplaceAll(s.Name, PointsPossible, "Points-Possible"); counts[keys[i]] > 1 {
			names[i] += " (" + s.Login + ")"
		}
	}
	return names
}

var (
	// canvasTotal is anywhere in the heading of a column that Canvas drops, taking it for one of its own totals.
	canvasTotal = regexp.MustCompile(`(Current|Final) (Score|Points|Grade)|Override (Score|Grade|Status)`)
	// canvasAssignmentID ends a heading that names an assignment by Canvas's id for it.
	canvasAssignmentID = regexp.MustCompile(`(\s)\((\d+)\)$`)
	// canvasNumber is a cell that Canvas rewrites as a number, which changes any but a plainNumber.
	canvasNumber = regexp.MustCompile(`^-?[\d.,]+\s*%?$`)
	plainNumber  = regexp.MustCompile(`^\d+(\.\d+)?%?$`)
)

func canvasHeading(title string) string {
	if canvasNumber.MatchString(title) && !plainNumber.MatchString(title) {
		return "[" + title + "]"
	}
	title = canvasTotal.ReplaceAllStringFunc(title, func(total string) string { return strings.ReplaceAll(total, " ", "-") })
	return canvasAssignmentID.ReplaceAllString(title, "$1[$2]")
}
