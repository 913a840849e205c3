package gradesheet

import (
	"maps"
	"regexp"
	"slices"

	"judge/internal/format/roster"
	"judge/internal/format/sheet"
)

// MoodleMaximum is what a new grade item is out of. Moodle refuses a file with any grade above it, unless its site allows
// unlimited grades.
const MoodleMaximum = 100

// MoodleKeys are the ids by which Moodle can find a student, the surest first. No two of its users have one username,
// and few sites let two have one email.
var MoodleKeys = []roster.IDKind{roster.MoodleUsername, roster.MoodleEmail, roster.MoodleIDNumber}

var moodleHeadings = map[roster.IDKind]string{roster.MoodleUsername: "Username", roster.MoodleEmail: "Email address", roster.MoodleIDNumber: "ID number"}

// Moodle lays out a file for Moodle's import of grades from CSV. That finds students by one column, which is the first
// unless the instructor chooses another, and refuses the whole file at a value that is not exactly one user's. So those
// who are Unmatched must get no row. With no key, it takes the one that finds the most students. The other ids that
// rosters brought follow it.
func Moodle(class []Student, key roster.IDKind) Layout {
	columns := map[roster.IDKind]column{}
	for _, kind := range MoodleKeys {
		columns[kind] = columnOf(class, kind)
	}
	if key == "" {
		key = bestKey(class, columns)
	}
	others := slices.DeleteFunc(slices.Clone(MoodleKeys), func(kind roster.IDKind) bool { return kind == key || !columns[kind].brought() })
	// Moodle reads the reserved column as the time at which the file was exported.
	l := Layout{Header: []string{moodleHeadings[key]}, Key: key, Identities: map[string]Identity{}, safe: moodleText,
		reserved: append(slices.Collect(maps.Values(moodleHeadings)), "Last downloaded from this course")}
	for _, kind := range others {
		l.Header = append(l.Header, moodleHeadings[kind])
	}
	l.Header = append(l.Header, "Full name")
	for _, s := range class {
		first, match := moodleID(columns[key], s)
		cells := []sheet.Cell{first}
		for _, kind := range others {
			cell, _ := moodleID(columns[kind], s)
			cells = append(cells, cell)
		}
		l.Identities[s.ID] = Identity{Cells: append(cells, sheet.Cell{Text: moodleText(s.Name)}), Match: match, Guess: first.Text}
	}
	return l
}

func moodleID(c column, s Student) (sheet.Cell, Match) {
	cell, match := c.keptOrGuess(s)
	if escapesQuote.MatchString(cell.Text) {
		return sheet.Cell{}, Unmatched
	}
	return cell, match
}

// bestKey goes by the students who are Known, and then by those who are Guessed.
func bestKey(class []Student, columns map[roster.IDKind]column) roster.IDKind {
	scores := map[roster.IDKind]int{}
	weights := map[Match]int{Known: len(class) + 1, Guessed: 1}
	for kind, c := range columns {
		for _, s := range class {
			if _, match := moodleID(c, s); s.Graded {
				scores[kind] += weights[match]
			}
		}
	}
	return slices.MaxFunc(MoodleKeys, func(a, b roster.IDKind) int { return scores[a] - scores[b] })
}

// escapesQuote is a backslash that would stand before a quotation mark in the file. Moodle's reader then misses the cell's end.
var escapesQuote = regexp.MustCompile(`\\("|$)`)

func moodleText(text string) string { return escapesQuote.ReplaceAllString(text, `\ $1`) }
