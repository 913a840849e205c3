package app_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/sheet"
	"judge/internal/service/course"
)

func rosterFile(name string) string {
	return string(apptest.Must(os.ReadFile("testdata/rosters/" + name)))
}

// expectImport imports a roster with nothing chosen, and compares what happened to each row.
func expectImport(t *testing.T, judge *apptest.Judge, file, want string) {
	t.Helper()
	roster, err := judge.Courses.ImportRoster(t.Context(), access.Operator, []byte(file), course.RosterChoices{}, true)
	if got := strings.Join(outcomes(roster), "; "); got != want || err != nil {
		t.Errorf("importing %.200q: %v\n got %s\nwant %s", file, err, got, want)
	}
}

func TestBrightspacesLeadingHashIsDropped(t *testing.T) {
	expectImport(t, apptest.Start(t, app.Config{}), rosterFile("d2l.csv"), "added mpark 00260001 Mina Park; added jdiaz 00260002 José Diaz")
	judge := apptest.Start(t, app.Config{})
	expectImport(t, judge, rosterFile("registrar.csv"), "added 00260001 00260001 Mina Park")
	expectImport(t, judge, rosterFile("d2l-idonly.csv"), "updated 00260001 00260001 Mina Park roster.matched; added jdiaz 00260002 José Diaz")
}

func TestANumberStoredWithItsHashStillMatches(t *testing.T) {
	judge := apptest.Start(t, app.Config{})
	apptest.Must(judge.Courses.SavePerson(t.Context(), access.Operator, store.User{Account: store.Account{Name: "mpark", FullName: "Mina Park", StudentNumber: "#00260001"}, Enrolment: store.Enrolment{Role: store.Student, Active: true}}))
	expectImport(t, judge, rosterFile("registrar.csv"), "updated mpark 00260001 Mina Park roster.matched")
}

func TestLongNumbersInAWorkbookAreExact(t *testing.T) {
	expectImport(t, apptest.Start(t, app.Config{}), rosterFile("roster-12-digits.xlsx"),
		"added 202312345671 202312345671 Kim; added 202312345672 202312345672 Lee; added 202312345673 202312345673 Park")
}

func TestAnUnusableRosterIsRefusedWithItsCause(t *testing.T) {
	judge := apptest.Start(t, app.Config{})
	for file, want := range map[string]string{
		rosterFile("html.xls"): "roster.web-page",
		rosterFile("hdr.csv"):  "roster.only-header",
		"\uFEFF\r\n<TABLE border=1><tr><td>학번</td></tr></TABLE>": "roster.web-page",
		`<?xml version="1.0"?><Workbook/>`:                       "roster.web-page",
		"MIME-Version: 1.0\nX-Document-Type: Workbook\n":         "roster.web-page",
		"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1\x00\x00":               "roster.old-workbook",
		"%PDF-1.7\n": "roster.unreadable",
	} {
		var refusal message.Message
		if _, err := judge.Courses.ImportRoster(t.Context(), access.Operator, []byte(file), course.RosterChoices{}, false); !errors.As(err, &refusal) || refusal.ID != want {
			t.Errorf("%.30q gave %v, not %s", file, err, want)
		}
	}
}

func TestTheLimitOnARosterCountsStudents(t *testing.T) {
	judge := apptest.Start(t, app.Config{})
	file := []byte("Class list\n\nStudent ID,Name\n")
	for n := range sheet.MaxRows {
		file = fmt.Appendf(file, "%d,A\n", n+1)
	}
	if roster, err := judge.Courses.ImportRoster(t.Context(), access.Operator, file, course.RosterChoices{}, false); err != nil || roster.Count(course.Added) != sheet.MaxRows {
		t.Errorf("at the limit, %d are added: %v", roster.Count(course.Added), err)
	}
	_, err := judge.Courses.ImportRoster(t.Context(), access.Operator, append(file, "0123456,B\n"...), course.RosterChoices{}, false)
	refused(t, err, "roster.too-large")
}

func TestRostersOfEachSystem(t *testing.T) {
	for _, c := range []struct{ system, file, want string }{
		{"Moodle in Korean", "이름,성,ID 번호,기관,이메일 주소\n민지,김,20260001,,mj@x.example\n", "added 20260001 20260001 김민지"},
		{"Canvas in Korean", "학생,ID,SIS 사용자 ID,SIS 로그인 ID,섹션\n    가능한 점수,,,,\n김민지,7,20260001,mj,A\n\"학생, 테스트\",8,,abc,A\n", "added mj 20260001 김민지"},
		{"Canvas in any language", "Student,ID,SIS User ID,SIS Login ID\nAna,7,1,ana\n\"prueba, Estudiante de\",8,," + strings.Repeat("3f", 20) + "\n", "added ana 1 Ana"},
		{"Blackboard", "\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Student ID\"\nDoe\tJane\tjd\t42\nKim_PreviewUser\tProf\tkim_previewuser\t\n", "added jd 42 Jane Doe"},
		{"Blackboard in Korean", "성,이름,사용자명,학생 ID\n김,민지,mj,42\n", "added mj 42 김민지"},
		{"Brightspace's demo student", "Org Defined ID,Username,Last Name,First Name\n#1,#a,A,B\n#Demo.1,#ZZDemo.Student,ZZStudent,ZZDemo\n", "added a 1 B A"},
		{"Google Classroom", "Last Name,First Name,Email Address,Lab 1\nDate,,,Mar 2\nPoints,,,100\nDoe,Jane,j@x.example,9\n",
			"skipped roster.no-identity; skipped roster.no-identity; added j@x.example Jane Doe"},
		{"headings in two languages", "No,\"학번\nStudent No.\",성명 / Name\n1,20260001,김민지\n", "added 20260001 20260001 김민지"},
		{"a formula's error", "Student ID,Username,Name\n#N/A,a,A\n#N/A,b,B\n", "added a A; added b B"},
		{"masked emails", "학번,성명,이메일\n1,김민지,ki***@x.example\n2,김서준,ki***@x.example\n", "added 1 1 김민지; added 2 2 김서준"},
		{"masked numbers", "학번,아이디,성명\n2026****,a,김민지\n2026****,b,김서준\n", "added a 김민지; added b 김서준"},
		{"placeholders", "Student ID,Email\nN/A,a@x.example\n없음,b@x.example\nNone,c@x.example\n—,d@x.example\n",
			"added a@x.example; added b@x.example; added c@x.example; added d@x.example"},
		{"a remark for a number", "학번,이메일\n1,a@x.example\n2,b@x.example\n청강생,c@x.example\n", "added 1 1; added 2 2; added c@x.example"},
		{"placeholders for a user name", "Student ID,Username\n1,n/a\n2,none\n3,na\n", "added 1 1; added 2 2; added na 3"},
		{"a number that is no name", "Student ID,Email\n2026/01,a@x.example\n", "added a@x.example 2026/01"},
		{"addresses from a mail program", "Email\nTim <tim@x.example>\n\"Lee, Al <al@x.example>;\"\nmailto:bo@x.example\n",
			"added tim@x.example; added al@x.example; added bo@x.example"},
		{"full-width and unseen characters", "학번,성명\n２０２６５,A\n\u200B20266,B\n", "added 20265 20265 A; added 20266 20266 B"},
		{"numbers in groups", "학번,성명\n\"20,260,001\",A\n20 260 002,B\n20.260.003,C\n\"20,260,004.00\",D\n2026.005,E\n",
			"added 20260001 20260001 A; added 20260002 20260002 B; added 20260003 20260003 C; added 20260004 20260004 D; added 2026.005 2026.005 E"},
		{"one email for all", "Student ID,Name,Email\n1,A,hidden@x.example\n2,B,hidden@x.example\n", "added 1 1 A roster.shared-email; added 2 2 B roster.shared-email"},
	} {
		t.Run(c.system, func(t *testing.T) {
			judge := apptest.Start(t, app.Config{})
			expectImport(t, judge, c.file, c.want)
			expectImport(t, judge, c.file, strings.ReplaceAll(c.want, "added", "unchanged"))
		})
	}
}

// joinAs makes an account as the join link does: with a password, and no number or email.
func joinAs(t *testing.T, judge *apptest.Judge, name, fullName string) store.User {
	user := judge.User(name, store.Student).User
	user.FullName = fullName
	apptest.Must(judge.Courses.SavePerson(t.Context(), access.Operator, user))
	return user
}

func TestARowDoesNotTakeOverAnotherPersonsAccount(t *testing.T) {
	judge := apptest.Start(t, app.Config{})
	john := joinAs(t, judge, "jsmith", "John Smith")
	joinAs(t, judge, "nameless", "")
	expectImport(t, judge, "Student ID,Username,Name,Email\n5,,Ann Lee,ann@x.example\n6,bo,Bo Kim,\n", "added 5 5 Ann Lee; added bo 6 Bo Kim")
	for file, want := range map[string]string{
		"Username,Name,Student ID\njsmith,Jane Smith,1\n":     "conflict roster.conflict-login",
		"Username,Student ID\nJSmith,1\n":                     "conflict roster.conflict-login",
		"Username,Name\nnameless,Jane Smith\n":                "conflict roster.conflict-login",
		"Email,Name\nann@x.example,Tom Ray\n":                 "conflict roster.conflict-email",
		"Student ID,Name,Email\n5,Tom Ray,tom@x.example\n":    "conflict roster.conflict-number",
		"Student ID,Username,Name\n7,bo,Bo Kim\n":             "conflict roster.conflict-login",
		"Username,Name\nbo,Bo Kim\nbo,Bo Park\n":              "unchanged bo 6 Bo Kim; conflict roster.conflict-row",
		"Student ID,Name\n6,Bo Kim\n6,Bo Park\n":              "unchanged bo 6 Bo Kim; skipped roster.conflict-row",
		"Student ID,Name,Email\n8,Tom Ray,ann@x.example\n":    "added 8 8 Tom Ray roster.shared-email",
		"Student ID,Username,Name\n6,bo,B* K**\n5,,Ann Lee\n": "unchanged bo 6 Bo Kim; unchanged 5 5 Ann Lee",
	} {
		expectImport(t, judge, file, want)
	}
	if after := apptest.Must(judge.Courses.Person(t.Context(), access.Operator, john.ID)); after.FullName != "John Smith" || after.StudentNumber != "" {
		t.Errorf("John's account is now %q, number %q", after.FullName, after.StudentNumber)
	}
}

func TestOnePersonsNameWrittenTwoWaysIsNoConflict(t *testing.T) {
	judge := apptest.Start(t, app.Config{})
	joinAs(t, judge, "jd", "jose diaz")
	joinAs(t, judge, "20260001", "홍 길동")
	expectImport(t, judge, "Username,Name,Student ID\njd,\"Díaz, José Luis\",1\n,홍길동,20260001\n",
		"updated jd 1 Díaz, José Luis roster.matched; updated 20260001 20260001 홍길동 roster.matched")
}

func TestANumberStoredInFullWidthOrGroupsStillMatches(t *testing.T) {
	judge := apptest.Start(t, app.Config{})
	apptest.Must(judge.Courses.SavePerson(t.Context(), access.Operator, store.User{Account: store.Account{Name: "al", FullName: "Al", StudentNumber: "２０２６５"}, Enrolment: store.Enrolment{Role: store.Student, Active: true}}))
	apptest.Must(judge.Courses.SavePerson(t.Context(), access.Operator, store.User{Account: store.Account{Name: "bo", FullName: "Bo", StudentNumber: "1.234.567"}, Enrolment: store.Enrolment{Role: store.Student, Active: true}}))
	expectImport(t, judge, "학번,성명\n20265,Al\n1.234.567,Bo\n", "updated al 20265 Al roster.matched; unchanged bo 1.234.567 Bo")
}

func TestARowWithNoSignInNameIsToldWhichCell(t *testing.T) {
	judge := apptest.Start(t, app.Config{})
	for row, want := range map[string]string{
		"2026/01,,": "학번 “2026/01”", "1,tim lee,": "아이디 “tim lee”", ",,tim lee@x.example": "이메일 “tim lee@x.example”",
		"N/A,,": "학번 “N/A”", "#REF!,,": "학번 “#REF!”", "NaN,,": "학번 “NaN”", ",none,": "아이디 “none”", ",,tim.x.example": "이메일 “tim.x.example”",
	} {
		file := "Name,Student ID,Username,Email\nTim," + row
		note := apptest.Must(judge.Courses.ImportRoster(t.Context(), access.Operator, []byte(file), course.RosterChoices{}, false)).Rows[0].Note
		if told := message.Korean.Text(note); !strings.Contains(told, want) {
			t.Errorf("%s is told %q", row, told)
		}
	}
}

func TestAStaffMembersNamesakeGetsOnlyASeparateAccount(t *testing.T) {
	judge := apptest.Start(t, app.Config{})
	prof := judge.User("prof", store.Instructor).User
	file := "Username,Name\nprof," + prof.FullName + "\n"
	for _, c := range []struct {
		choice string
		want   course.RosterAction
		name   string
	}{{prof.ID, course.Conflicting, ""}, {course.SeparateAccount, course.Added, "prof-2"}, {"", course.Unchanged, "prof-2"}} {
		choices := course.RosterChoices{Settled: map[string]string{"1.2": c.choice}}
		row := apptest.Must(judge.Courses.ImportRoster(t.Context(), access.Operator, []byte(file), choices, true)).Rows[0]
		if row.Action != c.want {
			t.Errorf("choosing %q gave the action %s, want %s", c.choice, row.Action, c.want)
		}
		if row.User.Name != c.name {
			t.Errorf("choosing %q gave the account %q, want %q", c.choice, row.User.Name, c.name)
		}
		if row.Conflict != nil && row.Conflict.MayBeSame {
			t.Errorf("choosing %q still offers to treat the two as one person", c.choice)
		}
	}
}
