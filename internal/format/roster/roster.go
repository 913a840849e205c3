// Package roster finds the people in the rows of a class list, whatever system exported it. It does no I/O.
package roster

import (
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
	Section    Field = "section"
)

// Fields lists them in the order that pages show them.
func Fields() []Field { return []Field{Number, Login, Email, FullName, GivenName, FamilyName, Section} }

// headings are in lower case with only letters and digits, the most telling first.
var headings = map[Field][]string{
	Number: {"학번", "studentnumber", "studentid", "studentno", "studentnum", "studentidnumber", "sisuserid", "sis사용자id", "idnumber", "matriculationnumber",
		"matricno", "matrikelnummer", "orgdefinedid", "rollno", "rollnumber", "학생번호", "수험번호", "id번호", "학생id", "조직정의id", "sid", "emplid", "id"},
	Login:      {"username", "sisloginid", "sis로그인id", "loginid", "login", "netid", "userid", "아이디", "사용자id", "로그인id", "사용자명", "사용자아이디", "로그인아이디", "계정"},
	Email:      {"email", "emailaddress", "이메일", "이메일주소", "전자우편", "메일", "메일주소", "mail", "studentemail", "전자메일", "email주소"},
	FullName:   {"성명", "fullname", "studentname", "학생명", "학생이름", "한글성명", "이름", "name", "student", "학생"},
	GivenName:  {"firstname", "givenname", "givennames", "forename", "first", "vorname"},
	FamilyName: {"lastname", "surname", "familyname", "last", "nachname", "성"},
	Section: {"분반", "section", "sections", "섹션", "수강분반", "분반명", "분반번호", "강좌분반", "실습분반", "sectionname", "sectionnumber", "sectionno", "classsection",
		"coursesection", "labsection", "sectioncode", "sectionid", "sec", "sect", "childcourseid", "하위코스id", "groups", "group", "groupname", "그룹", "반"},
}

// headerSearchRows is how far down a header can stand, under titles and blank rows.
const headerSearchRows = 30

// maxHeadingBytes is more than any heading that names a field has.
const maxHeadingBytes = 100

// meaning is the field that a heading names, and the heading's place in that field's list.
type meaning struct {
	field Field
	rank  int
}

var meanings = func() map[string]meaning {
	all := map[string]meaning{}
	for field, names := range headings {
		for rank, name := range names {
			all[name] = meaning{field, rank}
		}
	}
	return all
}()

// meaningOf tries a heading such as "학번(Student ID)" or "성명 / Name" whole, and then its first part.
func meaningOf(heading string) (found meaning, ok bool) {
	if len(heading) > maxHeadingBytes {
		return found, false
	}
	heading = norm.NFKC.String(heading)
	if found, ok = meanings[plainHeading(heading)]; ok {
		return found, true
	}
	parts := strings.FieldsFunc(heading, func(r rune) bool { return strings.ContainsRune("()[]/\n", r) })
	if len(parts) < 2 {
		return found, false
	}
	// What follows a leading aside, as in "[필수] 학번", is the heading itself.
	if strings.ContainsAny(heading[:1], "([") {
		parts = parts[1:]
	}
	found, ok = meanings[plainHeading(parts[0])]
	return found, ok
}

func plainHeading(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, strings.ReplaceAll(heading, "#", "no"))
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

// Weight is how much a row looks like a header. A title can name a teacher, an email and a section, but seldom a number.
func (l Layout) Weight() (weight int) {
	for field := range l.Columns {
		if field == Number {
			weight += 3
		} else if field != Section {
			weight += 2
		}
	}
	return weight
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
		heading, _ := meaningOf(rows[best.HeaderRow][column])
		if _, hasFamily := best.Columns[FamilyName]; hasFamily && (heading == meanings["이름"] || heading == meanings["name"]) {
			best.Columns[GivenName] = column
			delete(best.Columns, FullName)
		}
	}
	return best
}

func layoutOf(row []string) Layout {
	layout, ranks := Layout{Columns: map[Field]int{}}, map[Field]int{}
	for column, heading := range row {
		found, ok := meaningOf(heading)
		if !ok {
			continue
		}
		best, taken := ranks[found.field]
		if taken && !slices.Contains(layout.Ambiguous, found.field) {
			layout.Ambiguous = append(layout.Ambiguous, found.field)
		}
		if !taken || found.rank < best {
			layout.Columns[found.field], ranks[found.field] = column, found.rank
		}
	}
	return layout
}
