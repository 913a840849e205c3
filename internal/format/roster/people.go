package roster

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/unicode/norm"
)

// Person is one row of a roster. Row counts from 1.
type Person struct {
	Row                            int
	Number, Login, Email, FullName string
	// FamilyName is that of its own column, if the roster has one.
	FamilyName string
	// Section is the whole cell, which may list several.
	Section string
	// Odd marks a row unlike the others, such as a total, or several rows joined by a stray quote.
	Odd bool
	// Dropped is the first cell that should have identified the person, and holds something that cannot.
	Dropped Cell
}

// Cell is a text and the field of its column.
type Cell struct {
	Field Field
	Text  string
}

// People reads the rows under the header, and leaves out blank ones, repeated headers, and those that a learning
// system adds. A masked number or email is dropped, since it tells nobody apart.
func (l Layout) People(rows [][]string) []Person {
	var people []Person
	for i := l.HeaderRow + 1; i < len(rows); i++ {
		written := func(field Field) string {
			if column, ok := l.Columns[field]; ok && column < len(rows[i]) {
				return strings.TrimSpace(rows[i][column])
			}
			return ""
		}
		cell := func(field Field) string { return tidy(written(field)) }
		var dropped Cell
		identifying := func(field Field) string {
			value := identifier(field, cell(field))
			if value == "" && dropped.Text == "" {
				dropped = Cell{field, written(field)}
			}
			return value
		}
		p := Person{Row: i + 1, Number: identifying(Number), Login: identifying(Login), Email: identifying(Email), FullName: cell(FullName)}
		if p.FullName == "" {
			p.FullName = joinName(cell(GivenName), cell(FamilyName))
		}
		isHeader := l.HeaderRow >= 0 && slices.Equal(rows[i], rows[l.HeaderRow])
		if p != (Person{Row: p.Row}) && !isHeader && !p.isSystemRow() {
			p.FamilyName, p.Section = cell(FamilyName), sectionIn(cell(Section))
			p.Odd, p.Dropped = l.spansLines(rows[i]), dropped
			people = append(people, p)
		}
	}
	for _, p := range unusual(people, func(p Person) bool { return p.Number != "" && !strings.ContainsAny(p.Number, "0123456789") }) {
		// Beside an email, a word among numbers is a remark such as "auditor". With none, the row may be a total.
		if p.Email != "" {
			p.Number = ""
		} else {
			p.Odd = true
		}
	}
	for _, p := range unusual(people, func(p Person) bool { return p.FullName+p.Email+p.Login == "" }) {
		p.Odd = true
	}
	return people
}

var (
	// placeholder is what people write for "there is none". "Na" and "Nan" are names, so they count only as a noNumber.
	placeholder = regexp.MustCompile(`^(?i:[^\pL\pN]*|\(?(n/a|n\.a\.?|none|null|tbd|unknown|(해당 ?)?없음|미정)\)?)$`)
	noNumber    = regexp.MustCompile(`^(?i:nan?)$`)
	// grouped is a number with the separators of thousands. A single point is more likely part of the number.
	grouped    = regexp.MustCompile(`^\d{1,3}(([, ]\d{3})+|(\.\d{3}){2,})$`)
	noFraction = regexp.MustCompile(`\.00?$`)
	// addressed is an email as a mail program copies it.
	addressed = regexp.MustCompile(`^(?:[^<>@]*<|(?i:mailto:))?([^<>]+@[^<>;,]+)>?[;,]?$`)
	unseen    = runes.Remove(runes.In(unicode.Cf))
)

// identifier gives a number, sign-in name or email in its plain form, without the "#" that Brightspace puts first.
// It gives "" for a value that is masked or is only a placeholder.
func identifier(field Field, cell string) string {
	cell = strings.TrimSpace(norm.NFKC.String(unseen.String(cell)))
	if address := addressed.FindStringSubmatch(cell); address != nil {
		cell = strings.TrimSpace(address[1])
	}
	switch {
	case isMasked(cell), placeholder.MatchString(cell), field == Email && !strings.Contains(cell, "@"), field == Number && noNumber.MatchString(cell):
		return ""
	case field == Number:
		return PlainNumber(cell)
	}
	return strings.TrimPrefix(cell, "#")
}

// PlainNumber gives a student number without what a spreadsheet, a keyboard or Brightspace has added to it.
func PlainNumber(number string) string {
	number = noFraction.ReplaceAllString(strings.TrimPrefix(norm.NFKC.String(number), "#"), "")
	if grouped.MatchString(number) {
		return strings.NewReplacer(",", "", " ", "", ".", "").Replace(number)
	}
	return number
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
	for field, column := range l.Columns {
		if field != Section && column < len(row) && strings.Contains(strings.TrimSpace(row[column]), "\n") {
			return true
		}
	}
	return false
}

// unusual lists those with a trait, if fewer than half have it.
func unusual(people []Person, has func(Person) bool) (few []*Person) {
	for i := range people {
		if has(people[i]) {
			few = append(few, &people[i])
		}
	}
	if 2*len(few) >= len(people) {
		return nil
	}
	return few
}

var formulaErrors = []string{"#N/A", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!", "#DIV/0!"}

func tidy(cell string) string {
	return unquoted(strings.Join(strings.Fields(norm.NFC.String(cell)), " "))
}

// unquoted undoes the two ways in which people make a spreadsheet keep leading zeros, and blanks a formula's error.
func unquoted(cell string) string {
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
	if isUnspaced(given + family) {
		return family + given
	}
	return strings.TrimSpace(given + " " + family)
}
