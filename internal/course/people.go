package course

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Person is one row of a roster. Row counts from 1.
type Person struct {
	Row                            int
	Number, Login, Email, FullName string
	// Odd marks a row unlike the others, such as a total, or several rows joined by a stray quote.
	Odd bool
}

// People reads the rows under the header, and leaves out blank ones, repeated headers, and those that a learning
// system adds. A masked number or email is dropped, since it tells nobody apart.
func (l Layout) People(rows [][]string) []Person {
	var people []Person
	for i := l.HeaderRow + 1; i < len(rows); i++ {
		cell := func(field Field) string {
			if column, ok := l.Columns[field]; ok && column < len(rows[i]) {
				return tidy(rows[i][column])
			}
			return ""
		}
		p := Person{Row: i + 1, Number: strings.TrimSuffix(identifier(cell(Number)), ".0"), Login: identifier(cell(Login)), FullName: cell(FullName)}
		if email := identifier(cell(Email)); strings.Contains(email, "@") {
			p.Email = email
		}
		if p.FullName == "" {
			p.FullName = joinName(cell(GivenName), cell(FamilyName))
		}
		isHeader := l.HeaderRow >= 0 && slices.Equal(rows[i], rows[l.HeaderRow])
		if p != (Person{Row: p.Row}) && !isHeader && !p.isSystemRow() {
			p.Odd = l.spansLines(rows[i])
			people = append(people, p)
		}
	}
	markOdd(people, func(p Person) bool { return p.Number != "" && !strings.ContainsAny(p.Number, "0123456789") })
	markOdd(people, func(p Person) bool { return p.FullName+p.Email+p.Login == "" })
	return people
}

// identifier drops the "#" that Brightspace puts first, and gives "" for a value that is masked or is only a dash.
func identifier(cell string) string {
	if isMasked(cell) || cell == "-" {
		return ""
	}
	return strings.TrimPrefix(cell, "#")
}

// systemNames are those of Canvas's row of points, and of the pretend students of Canvas and Brightspace.
var systemNames = []string{"Points Possible", "가능한 점수", "배점", "Student, Test", "Test Student", "학생, 테스트", "테스트 학생", "ZZDemo ZZStudent"}

// canvasTestLogin is the sign-in name that Canvas makes up for its test student, whatever the language.
var canvasTestLogin = regexp.MustCompile(`^[0-9a-f]{40}$`)

func (p Person) isSystemRow() bool {
	return slices.Contains(systemNames, p.FullName) || p.Number == "" && canvasTestLogin.MatchString(p.Login) ||
		strings.HasSuffix(p.Login, "_previewuser")
}

func (l Layout) spansLines(row []string) bool {
	for _, column := range l.Columns {
		if column < len(row) && strings.Contains(strings.TrimSpace(row[column]), "\n") {
			return true
		}
	}
	return false
}

// markOdd marks those with a trait that only a few have.
func markOdd(people []Person, has func(Person) bool) {
	usual := len(slices.DeleteFunc(slices.Clone(people), has))
	for i, p := range people {
		people[i].Odd = p.Odd || has(p) && 2*usual > len(people)
	}
}

var formulaErrors = []string{"#N/A", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!", "#DIV/0!"}

// tidy also undoes the two ways in which people make a spreadsheet keep leading zeros, and blanks a formula's error.
func tidy(cell string) string {
	cell = strings.Join(strings.Fields(norm.NFC.String(cell)), " ")
	if slices.Contains(formulaErrors, cell) {
		return ""
	}
	if inner, ok := strings.CutPrefix(cell, `="`); ok && strings.HasSuffix(inner, `"`) {
		return strings.TrimSuffix(inner, `"`)
	}
	if rest, ok := strings.CutPrefix(cell, "'"); ok && rest != "" && strings.ContainsAny(rest[:1], "0123456789=+-@#") {
		return rest
	}
	return cell
}

func joinName(given, family string) string {
	if strings.ContainsFunc(given+family, func(r rune) bool { return unicode.In(r, unicode.Hangul, unicode.Han) }) {
		return family + given
	}
	return strings.TrimSpace(given + " " + family)
}
