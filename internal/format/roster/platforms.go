package roster

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Platform is a learning system whose ids are kept, so that grades can be exported back to it.
type Platform string

// The platforms.
const (
	Canvas Platform = "canvas"
	Moodle Platform = "moodle"
)

// Title is the platform's name as it writes it.
func (p Platform) Title() string { return map[Platform]string{Canvas: "Canvas", Moodle: "Moodle"}[p] }

// IDKind is one of the things by which a platform knows a student. The values are stored.
type IDKind string

// Each kind starts with its platform.
const (
	CanvasID            IDKind = "canvas-id"
	CanvasSISUserID     IDKind = "canvas-sis-user-id"
	CanvasSISLoginID    IDKind = "canvas-sis-login-id"
	CanvasIntegrationID IDKind = "canvas-integration-id"
	CanvasSection       IDKind = "canvas-section"
	MoodleIDNumber      IDKind = "moodle-idnumber"
	MoodleUsername      IDKind = "moodle-username"
	MoodleEmail         IDKind = "moodle-email"
)

// Platform is the one that has this kind of id.
func (k IDKind) Platform() Platform {
	platform, _, _ := strings.Cut(string(k), "-")
	return Platform(platform)
}

// Identifiers are one student's, as the platforms wrote them. An empty value means that the platform has none for the
// student, and a missing one that no roster has said.
type Identifiers map[IDKind]string

// NewTo gives those that are not yet among the known ones. A number that has only lost its leading zeros is not new.
func (ids Identifiers) NewTo(known Identifiers) Identifiers {
	news := Identifiers{}
	for kind, value := range ids {
		before, has := known[kind]
		lostZeros := value != "" && strings.TrimLeft(before, "0") == value
		if !has || before != value && !lostZeros {
			news[kind] = value
		}
	}
	return news
}

// download is a file that lists a platform's students. Its headings are in the form that plainHeading gives.
type download struct {
	platform Platform
	// A header is the download's if it has at least enough of the marks.
	marks   []string
	enough  int
	columns map[string]IDKind
}

var downloads = []download{
	// The gradebook's export.
	{Canvas, []string{"id", "sisloginid"}, 2, map[string]IDKind{
		"id": CanvasID, "sisuserid": CanvasSISUserID, "sisloginid": CanvasSISLoginID, "integrationid": CanvasIntegrationID, "section": CanvasSection}},
	// The report "Class Roster", whose "Student ID" is Canvas's own.
	{Canvas, []string{"studentid", "studentsisid"}, 2, map[string]IDKind{
		"studentid": CanvasID, "studentsisid": CanvasSISUserID, "sectionname": CanvasSection}},
	// The roster of a set of groups.
	{Canvas, []string{"canvasuserid"}, 1, map[string]IDKind{
		"canvasuserid": CanvasID, "userid": CanvasSISUserID, "loginid": CanvasSISLoginID, "sections": CanvasSection}},
	// The participants and the gradebook's export. Each site chooses their columns, and other systems share any two of these.
	{Moodle, []string{"firstname", "surname", "username", "idnumber", "emailaddress", "institution", "groups", "lastdownloadedfromthiscourse"}, 3, map[string]IDKind{
		"idnumber": MoodleIDNumber, "username": MoodleUsername, "emailaddress": MoodleEmail, "email": MoodleEmail}},
}

// inEnglish has the Korean headings of the downloads.
var inEnglish = map[string]string{
	"sis사용자id": "sisuserid", "sis로그인id": "sisloginid", "통합id": "integrationid", "섹션": "section",
	"성": "surname", "id번호": "idnumber", "사용자명": "username", "사용자아이디": "username", "아이디": "username",
	"이메일주소": "emailaddress", "기관": "institution", "그룹": "groups",
}

// Origin is the platform that wrote a roster, and where its ids are. It is zero for a roster from anywhere else.
type Origin struct {
	Platform Platform
	columns  map[IDKind]int
}

// OriginOf recognises a platform by a roster's header.
func OriginOf(header []string) Origin {
	plain := make([]string, len(header))
	for i, heading := range header {
		if len(heading) <= maxHeadingBytes {
			plain[i] = plainHeading(norm.NFKC.String(heading))
		}
		plain[i] = cmp.Or(inEnglish[plain[i]], plain[i])
	}
	for _, d := range downloads {
		found := slices.DeleteFunc(slices.Clone(d.marks), func(mark string) bool { return !slices.Contains(plain, mark) })
		if len(found) < d.enough {
			continue
		}
		origin := Origin{Platform: d.platform, columns: map[IDKind]int{}}
		// From the right, so that the platform's own column wins over a later one of marks with the same heading.
		for column, heading := range slices.Backward(plain) {
			if kind, holdsID := d.columns[heading]; holdsID {
				origin.columns[kind] = column
			}
		}
		return origin
	}
	return Origin{}
}

// maxIdentifierLength is in characters. It is the most that either platform stores.
const maxIdentifierLength = 255

var (
	// rounded is a long number of which a spreadsheet has kept only the first digits.
	rounded = regexp.MustCompile(`^\d([.,]\d+)?[eE]\+\d+$`)
	// reformatted is a whole number that a spreadsheet has given commas or decimals.
	reformatted = regexp.MustCompile(`^(\d+|\d{1,3}(,\d{3})+)(\.00?)?$`)
)

// IsRounded reports whether a spreadsheet has cut a number short, as in "2.02612E+11".
func IsRounded(number string) bool { return rounded.MatchString(number) }

// Identifiers reads a row's. It undoes what a spreadsheet has added, and leaves out one that is masked or cut short.
func (o Origin) Identifiers(row []string) Identifiers {
	ids := Identifiers{}
	for kind, column := range o.columns {
		value := ""
		if column < len(row) {
			value = unquoted(strings.TrimSpace(unseen.String(row[column])))
		}
		if utf8.RuneCountInString(value) > maxIdentifierLength {
			continue
		}
		switch {
		case value == "", kind == CanvasSection:
		case isMasked(value), placeholder.MatchString(value), IsRounded(value), strings.ContainsAny(value, "\r\n\uFFFD"):
			continue
		case kind == CanvasID, reformatted.MatchString(value):
			value = PlainNumber(value)
		}
		ids[kind] = value
	}
	return ids
}
