package course

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Field is something that a roster's column can hold.
type Field string

// The fields. A person needs at least one of the first three.
const (
	Number     Field = "number"
	Login      Field = "login"
	Email      Field = "email"
	FullName   Field = "name"
	GivenName  Field = "given"
	FamilyName Field = "family"
)

// Fields lists them in the order that pages show them.
func Fields() []Field { return []Field{Number, Login, Email, FullName, GivenName, FamilyName} }

// headings are in lower case with only letters and digits, the most telling first.
var headings = map[Field][]string{
	Number: {"학번", "studentnumber", "studentid", "studentno", "studentnum", "studentidnumber", "sisuserid", "sis사용자id", "idnumber", "matriculationnumber",
		"matricno", "matrikelnummer", "orgdefinedid", "rollno", "rollnumber", "학생번호", "수험번호", "sid", "emplid", "id"},
	Login:      {"username", "sisloginid", "sis로그인id", "loginid", "login", "netid", "userid", "아이디", "사용자id", "로그인id", "계정"},
	Email:      {"email", "emailaddress", "이메일", "이메일주소", "전자우편", "메일", "메일주소", "mail", "studentemail"},
	FullName:   {"성명", "fullname", "studentname", "학생명", "학생이름", "한글성명", "이름", "name", "student", "학생"},
	GivenName:  {"firstname", "givenname", "givennames", "forename", "first", "vorname"},
	FamilyName: {"lastname", "surname", "familyname", "last", "nachname", "성"},
}

// headerSearchRows is how far down a header can stand, under titles and blank rows.
const headerSearchRows = 30

var aside = regexp.MustCompile(`\(.*?\)|\[.*?\]`)

// rank is -1 if the heading does not name the field. "학번(Student ID)" is tried whole and without its aside.
func rank(field Field, heading string) int {
	for _, text := range []string{heading, aside.ReplaceAllString(heading, "")} {
		plain := strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return unicode.ToLower(r)
			}
			return -1
		}, norm.NFKC.String(strings.ReplaceAll(text, "#", "no")))
		if at := slices.Index(headings[field], plain); at >= 0 {
			return at
		}
	}
	return -1
}

// Layout says where a roster's people are.
type Layout struct {
	// HeaderRow is -1 for a list with no header.
	HeaderRow int
	Columns   map[Field]int
	// Ambiguous lists the fields that more than one heading could mean.
	Ambiguous []Field
}

// Identifies reports whether the layout has a column that tells people apart.
func (l Layout) Identifies() bool {
	return slices.ContainsFunc([]Field{Number, Login, Email}, func(f Field) bool { _, ok := l.Columns[f]; return ok })
}

// Weight is how much a row looks like a header. A title can name a teacher and an email, but seldom a number.
func (l Layout) Weight() int {
	if _, numbered := l.Columns[Number]; numbered {
		return 2*len(l.Columns) + 1
	}
	return 2 * len(l.Columns)
}

// Guess takes for the header the first row of the greatest weight.
func Guess(rows [][]string) Layout {
	best := Layout{HeaderRow: -1, Columns: map[Field]int{}}
	for i, row := range rows[:min(len(rows), headerSearchRows)] {
		if layout := layoutOf(row); layout.Weight() > best.Weight() {
			best, best.HeaderRow = layout, i
		}
	}
	_, hasGiven := best.Columns[GivenName]
	if column, hasFull := best.Columns[FullName]; hasFull && !hasGiven {
		// Beside a family name, "이름" and "Name" are the given name.
		if _, hasFamily := best.Columns[FamilyName]; hasFamily && slices.Contains([]string{"이름", "name"}, headings[FullName][rank(FullName, rows[best.HeaderRow][column])]) {
			best.Columns[GivenName] = column
			delete(best.Columns, FullName)
		}
	}
	return best
}

func layoutOf(row []string) Layout {
	layout := Layout{Columns: map[Field]int{}}
	for _, field := range Fields() {
		for column, heading := range row {
			if rank(field, heading) < 0 {
				continue
			}
			chosen, taken := layout.Columns[field]
			if taken && !slices.Contains(layout.Ambiguous, field) {
				layout.Ambiguous = append(layout.Ambiguous, field)
			}
			if !taken || rank(field, heading) < rank(field, row[chosen]) {
				layout.Columns[field] = column
			}
		}
	}
	return layout
}

// Person is one row of a roster. Row counts from 1.
type Person struct {
	Row                            int
	Number, Login, Email, FullName string
	// Odd marks a row unlike the others, such as a total, or several rows joined by a stray quote.
	Odd bool
}

// People reads the rows under the header, and leaves out blank ones, repeated headers, and Canvas's own.
func (l Layout) People(rows [][]string) []Person {
	var people []Person
	for i := l.HeaderRow + 1; i < len(rows); i++ {
		cell := func(field Field) string {
			if column, ok := l.Columns[field]; ok && column < len(rows[i]) {
				return tidy(rows[i][column])
			}
			return ""
		}
		p := Person{Row: i + 1, Number: strings.TrimSuffix(cell(Number), ".0"), Login: cell(Login), Email: cell(Email), FullName: cell(FullName)}
		if !strings.Contains(p.Email, "@") {
			p.Email = ""
		}
		if p.FullName == "" {
			p.FullName = joinName(cell(GivenName), cell(FamilyName))
		}
		isHeader := l.HeaderRow >= 0 && slices.Equal(rows[i], rows[l.HeaderRow])
		if p != (Person{Row: p.Row}) && !isHeader && !slices.Contains([]string{"Points Possible", "Student, Test", "Test Student"}, p.FullName) {
			p.Odd = l.spansLines(rows[i])
			people = append(people, p)
		}
	}
	markOdd(people, func(p Person) bool { return p.Number != "" && !strings.ContainsAny(p.Number, "0123456789") })
	markOdd(people, func(p Person) bool { return p.FullName+p.Email+p.Login == "" })
	return people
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

// tidy also undoes the two ways in which people make a spreadsheet keep leading zeros.
func tidy(cell string) string {
	cell = strings.Join(strings.Fields(norm.NFC.String(cell)), " ")
	if inner, ok := strings.CutPrefix(cell, `="`); ok && strings.HasSuffix(inner, `"`) {
		return strings.TrimSuffix(inner, `"`)
	}
	if rest, ok := strings.CutPrefix(cell, "'"); ok && rest != "" && strings.ContainsAny(rest[:1], "0123456789=+-@") {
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
