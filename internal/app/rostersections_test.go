package app_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/message"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/roster"
	"judge/internal/service/course"
)

// sectionedClass is a course into which rosters are imported.
type sectionedClass struct {
	*apptest.Judge
	t *testing.T
}

func newSectionedClass(t *testing.T) sectionedClass {
	return sectionedClass{apptest.Start(t, app.Config{}), t}
}

func (c sectionedClass) load(file string, choices course.RosterChoices, apply bool) course.Roster {
	return apptest.Must(c.Courses.ImportRoster(c.t.Context(), access.Operator, []byte(file), choices, apply))
}

func (c sectionedClass) sections() []store.Section {
	return apptest.Must(c.Courses.Sections(c.t.Context(), access.Operator))
}

func (c sectionedClass) people() []store.User {
	return apptest.Must(c.Courses.People(c.t.Context(), access.Operator))
}

// expectStored compares everyone's section, written as "1:A 2:-" for the sign-in names 1 and 2.
func (c sectionedClass) expectStored(want string) {
	c.t.Helper()
	names, got := map[string]string{}, []string{}
	for _, section := range c.sections() {
		names[section.ID] = section.Name
	}
	for _, user := range c.people() {
		got = append(got, user.Name+":"+cmp.Or(names[user.SectionID], "-"))
	}
	if strings.Join(got, " ") != want {
		c.t.Errorf("the sections are %q, want %q", got, want)
	}
}

func (c sectionedClass) expectLogged(text string) {
	c.t.Helper()
	var log []string
	for _, entry := range apptest.Must(c.Courses.Log(c.t.Context(), access.Operator, 0)) {
		log = append(log, message.English.Text(entry.Entry))
	}
	if !strings.Contains(strings.Join(log, "\n"), text) {
		c.t.Errorf("the log lacks %q: %q", text, log)
	}
}

// workbookOf alternates sheets' names and their students' numbers.
func workbookOf(t *testing.T, namesAndNumbers ...string) string {
	book := excelize.NewFile()
	check(t, book.SetSheetName("Sheet1", namesAndNumbers[0]))
	for i := 0; i < len(namesAndNumbers); i += 2 {
		name := namesAndNumbers[i]
		apptest.Must(book.NewSheet(name))
		for row, cell := range strings.Fields("학번 " + namesAndNumbers[i+1]) {
			check(t, book.SetCellStr(name, fmt.Sprint("A", row+1), cell))
		}
	}
	var file bytes.Buffer
	check(t, book.Write(&file))
	return file.String()
}

// The previews of one judge stand in for imports here, since they store nothing.
func TestSectionsAsEachSystemWritesThem(t *testing.T) {
	c := newSectionedClass(t)
	const canvas = "Student,ID,SIS User ID,Section\n    Points Possible,,,\n"
	for _, f := range []struct{ system, file, want string }{
		{"a registrar", "Student ID,Section\n1,001\n2,002\n3,\n4,N/A\n", "001|002||"},
		{"a Korean registrar", "과목명,자료구조,분반,전체,담당교수,성명,이메일\n학번,성명,분반\n1,김민지,01\n2,이서준,02\n", "01|02"},
		{"a spreadsheet that ate a zero", "학번,분반\n1,1\n2,01\n3,2.0\n4,02\n", "01|01|02|02"},
		{"names with commas", "Student ID,Section\n1,\"Mon, Wed 9\"\n2,\"Mon, Wed 14\"\n", "Mon, Wed 9|Mon, Wed 14"},
		{"one section for all", "학번,분반\n1,01\n2,1\nTotal,\n", "||"},
		{"Canvas's lecture and labs", canvas + "A,7,1,CS1 and Lab 1\nB,8,2,CS1 and Lab 2\n\"Student, Test\",9,,\"CS1, Lab 1, and Lab 2\"\n", "Lab 1|Lab 2"},
		{"Canvas's student in two", canvas + "A,7,1,X\nB,8,2,Y\nC,9,3,X and Y\n", "X|Y|X roster.several-sections"},
		{"Canvas's name with an and", canvas + "A,7,1,Logic and Sets\nB,8,2,Evening\n", "Logic and Sets|Evening"},
		{"Canvas in Korean", "학생,SIS 사용자 ID,섹션\n가,1,강의 및 실습 1\n나,2,강의 및 실습 2\n", "실습 1|실습 2"},
		{"Moodle", "ID number,Groups\n1,\"All, Red\"\n2,\"All, Blue\"\n", "Red|Blue"},
		{"Moodle's student in none", "ID number,Groups\n1,Red\n2,No groups\n", "Red|"},
		{"Brightspace", "OrgDefinedId,Sections,End-of-Line Indicator\n#1,Section 1,#\n#2,Section 2,#\n", "Section 1|Section 2"},
		{"Blackboard's merged course", "Username\tChild Course ID\na\tCS1-001\nb\tCS1-002\n", "CS1-001|CS1-002"},
		{"a section beside a project's group", "Student ID,Group,Section\n1,x,A\n2,y,B\n", "A|B"},
		{"a row for the lecture and one for the lab", "Student ID,Section\n1,LEC\n1,L1\n2,LEC\n2,L2\n", "L1||L2|"},
		{"too long a name", "Student ID,Section\n1," + strings.Repeat("가", 80) + "\n2," + strings.Repeat("x", 81) + "\n", strings.Repeat("가", 80) + "|roster.long-section"},
		{"sheets named for sections", workbookOf(t, "1분반", "1 2", "2분반", "3"), "1분반|1분반|2분반"},
		{"sheets named otherwise", workbookOf(t, "Enrolled", "1", "Waiting", "2"), "|"},
		{"sheets that repeat someone", workbookOf(t, "A", "1 2", "B", "2"), "||"},
	} {
		var got []string
		for _, row := range c.load(f.file, course.RosterChoices{}, false).Rows {
			got = append(got, strings.TrimSpace(row.Placement.Name+" "+row.Placement.Note.ID))
		}
		if strings.Join(got, "|") != f.want {
			t.Errorf("%s gives the sections %q, want %q", f.system, strings.Join(got, "|"), f.want)
		}
	}
	if made := c.sections(); len(made) > 0 {
		t.Errorf("previews made the sections %v", made)
	}
}

func TestLaterRostersMoveOnlyThoseWhomTheyPlaceElsewhere(t *testing.T) {
	c, guessed := newSectionedClass(t), course.RosterChoices{}
	const first = "학번,분반\n1,01\n2,02\n3,02\n"
	c.load(first, guessed, true)
	apptest.Must(c.Courses.SaveSection(t.Context(), access.Operator, c.sections()[0].ID, "Morning"))
	changes := watch(t, c.Dir)
	before := changes()
	for _, file := range []string{first, "학번,분반\n1,1\n2,2\n", "학번\n1\n2\n3\n", "학번,분반\n1,\n2,-\n", "학번,분반\n2,01\n2,02\n"} {
		c.load(file, guessed, true)
		if changed := changes().changedSince(before); len(changed) > 0 {
			t.Fatalf("importing %q changed %s", file, changed[0])
		}
	}

	moved := c.load("학번,분반\n3,3\n3,4\n", guessed, true)
	if got := moved.Rows[0].Placement; !got.Moves || got.From != "02" || len(moved.NewSections) != 1 {
		t.Errorf("the move is %+v, with the new sections %v", got, moved.NewSections)
	}
	if note := message.English.Text(moved.Rows[1].Note); !strings.Contains(note, "row 2") || !strings.Contains(note, "“3”") {
		t.Errorf("a student's second row has the note %q", note)
	}
	c.expectStored("1:Morning 2:02 3:3")
	c.expectLogged("Moved 3 from the section “02” to “3”")
}

func TestAnyRosterWithSectionsChangesNothingTheSecondTime(t *testing.T) {
	testenv.Soak(t)
	c := newSectionedClass(t)
	cell := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"All", "01", "1", "2", "Lab A", "lab a", "-"}), 0, 3).Draw(t, "names"), ", ")
	})
	rapid.Check(t, func(t *rapid.T) {
		file := "ID number," + rapid.SampledFrom([]string{"Groups", "Section"}).Draw(t, "heading") + "\n"
		for _, sections := range rapid.SliceOfN(cell, 1, 6).Draw(t, "cells") {
			file += fmt.Sprintf("%d,%q\n", rapid.IntRange(1, 4).Draw(t, "student"), sections)
		}
		for _, section := range c.sections() {
			check(c.t, c.Courses.DeleteSection(c.t.Context(), access.Operator, section.ID))
		}
		c.load(file, course.RosterChoices{}, true)
		if again := c.load(file, course.RosterChoices{}, false); again.Moves()+len(again.NewSections) > 0 {
			t.Fatalf("a second import of %q moves %d students, and adds the sections %v", file, again.Moves(), again.NewSections)
		}
	})
}

func TestTheInstructorChoosesWhereSectionsComeFrom(t *testing.T) {
	c := newSectionedClass(t)
	const file = "학번,분반,요일\n1,01,Mon\n2,01,Tue\n"
	from := func(column int) course.RosterChoices {
		return course.RosterChoices{Columns: map[roster.Field]int{roster.Number: 0, roster.Section: column}}
	}
	if got := c.load(file, course.RosterChoices{}, true).OnlySection; got != "01" {
		t.Errorf("the section that was passed over is %q", got)
	}
	c.expectStored("1:- 2:-")
	c.load(file, from(1), true)
	c.expectStored("1:01 2:01")
	c.load(file, from(2), true)
	c.load(file, course.RosterChoices{Columns: map[roster.Field]int{roster.Number: 0}}, true)
	c.expectStored("1:Mon 2:Tue")
	c.load("학번,Groups\n1,Red\n", course.RosterChoices{Section: " Wed,  late "}, true)
	c.expectStored("1:Wed, late 2:Tue")
	c.load(workbookOf(t, "Early", "1", "Late", "2"), from(roster.SheetColumn), true)
	c.expectStored("1:Early 2:Late")
}

func TestTheLimitOnSections(t *testing.T) {
	c, file := newSectionedClass(t), "학번,분반\n"
	for n := range course.MaxSections {
		file += fmt.Sprintf("%d,%d\n", n+1, n+1)
	}
	_, err := c.Courses.ImportRoster(t.Context(), access.Operator, []byte(file+"999,999\n"), course.RosterChoices{}, true)
	refused(t, err, "section.too-many")
	c.load(file, course.RosterChoices{}, true)
	if got := c.sections(); len(got) != course.MaxSections || got[9].Name != "10" {
		t.Errorf("there are %d sections, and the tenth is %q", len(got), got[9].Name)
	}
	_, err = c.Courses.SaveSection(t.Context(), access.Operator, "", "One more")
	refused(t, err, "section.too-many")
}

func TestAFamilyNameStaysTrue(t *testing.T) {
	c := newSectionedClass(t)
	expectFamily := func(after, want string) {
		t.Helper()
		if got := c.people()[0].FamilyName; got != want {
			t.Errorf("after %q the family name is %q, want %q", after, got, want)
		}
	}
	for _, step := range [][2]string{
		{"Student ID,Name\n1,\"Lee, Ann\"", "Lee"}, {"Student ID,Name\n1,Ann M. Lee", "Lee"}, {"Student ID,Name\n1,A** L**", "Lee"},
		{"Student ID,Name\n1,Ann Kim", ""}, {"Student ID,First name,Last name\n1,Ann,van Kim", "van Kim"},
	} {
		c.load(step[0], course.RosterChoices{}, true)
		expectFamily(step[0], step[1])
	}
	c.expectLogged("from “Ann M. Lee, 1” to “Ann Kim, 1”")
	save := func(full, family string) error {
		person := c.people()[0]
		person.FullName, person.FamilyName = full, family
		_, err := c.Courses.SavePerson(t.Context(), access.Operator, person)
		return err
	}
	check(t, save("Ann van Kim", "Kim"))
	expectFamily("typing it", "Kim")
	refused(t, save("Ann van Kim", "Park"), "person.family-not-in-name")
	check(t, save("Ann Park", "Kim"))
	expectFamily("a new full name", "")
}

func TestASectionsNameMustBeItsOwn(t *testing.T) {
	c := newSectionedClass(t)
	save := func(id, name string) error {
		_, err := c.Courses.SaveSection(t.Context(), access.Operator, id, name)
		return err
	}
	check(t, errors.Join(save("", "Lab 1"), save(c.sections()[0].ID, "lab 01")))
	refused(t, save("", "LAB1"), "section.name-taken")
	refused(t, save("", " "), "section.no-name")
	refused(t, save("", strings.Repeat("x", 81)), "too-long.name")
}
