package gradesheet

import (
	"slices"
	"strings"
	"testing"

	"judge/internal/format/roster"
	"judge/internal/format/sheet"
)

// written gives the header and each student's cells as a file has them, after whether the platform will find the student.
func written(t *testing.T, l Layout, class []Student) string {
	lines := []string{strings.Join(l.Header, ",")}
	for _, s := range class {
		var file strings.Builder
		if err := sheet.WriteCSV(&file, [][]sheet.Cell{l.Identities[s.ID].Cells}); err != nil {
			t.Fatal(err)
		}
		if match := []string{"unmatched", "guessed", "known"}[l.Identities[s.ID].Match]; s.Graded {
			lines = append(lines, match+": "+strings.Trim(file.String(), "\uFEFF\r\n"))
		}
	}
	return strings.Join(lines, "\n")
}

func student(login, name, number, email string, kept roster.Identifiers) Student {
	return Student{ID: login, Login: login, Name: name, Number: number, Email: email, Section: "Ours", Graded: true, Kept: kept}
}

func inCanvas(id, number, login string) roster.Identifiers {
	return roster.Identifiers{roster.CanvasID: id, roster.CanvasSISUserID: number, roster.CanvasSISLoginID: login, roster.CanvasSection: "CS1 and Lab"}
}

func TestCanvasIsNeverLedToSomeoneElse(t *testing.T) {
	dropped := student("kim0", "민지 김", "", "", inCanvas("4", "", "gone"))
	dropped.Graded = false
	class := []Student{
		student("jsmith-2", "Smith, Jane", "42", "", inCanvas("1", "0042", "JSmith")),
		student("jsmith", "John Smith", "", "", nil),
		student("late", "Late Comer", "77", "", nil),
		student("bob", "=Bob", "2", "", inCanvas("2", "", "-bob")),
		student("eve", "Points Possible", "3", "", inCanvas("3", "=cmd|x", "eve")),
		student("gone", "김민지", "", "", nil), dropped,
		student("twin1", "One", "", "", inCanvas("9", "", "twin")), student("twin2", "Two", "", "", inCanvas("9", "", "twin")),
		// No roster has said whose login jdoe is, nor Jane's SIS User ID.
		student("jane", "Jane Doe", "11", "", roster.Identifiers{roster.CanvasID: "5"}), student("jdoe", "John Doe", "", "", nil),
		student("jane-2", "J. Doe", "11", "", nil),
		student("lee", "Lee", "a7", "", nil), student("lee-2", "Lee", "A7", "", nil),
	}
	want := `Student,ID,SIS User ID,SIS Login ID,Section
known: "Smith, Jane",1,0042,JSmith,CS1 and Lab
unmatched: John Smith,,,,Ours
guessed: Late Comer,,77,,Ours
known: '=Bob,2,,-bob,CS1 and Lab
known: Points-Possible,3,,eve,CS1 and Lab
unmatched: 김민지 (gone),,,,Ours
unmatched: One,,,,CS1 and Lab
unmatched: Two,,,,CS1 and Lab
known: Jane Doe,5,,,Ours
unmatched: John Doe,,,,Ours
unmatched: J. Doe,,,,Ours
unmatched: Lee (lee),,,,Ours
unmatched: Lee (lee-2),,,,Ours`
	if got := written(t, Canvas(class), class); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestMoodlesFirstColumnFindsTheMostStudents(t *testing.T) {
	inMoodle := func(number, email string) roster.Identifiers {
		return roster.Identifiers{roster.MoodleIDNumber: number, roster.MoodleEmail: email}
	}
	joiner := student("joe", `Joe, \`, "", "", nil)
	for name, c := range map[string]struct {
		class []Student
		key   roster.IDKind
		want  string
	}{
		"one has no ID number": {
			class: []Student{student("a", "A", "1", "", inMoodle("01", "A@x")), student("b", "B", "2", "", inMoodle("", "b@x")), joiner},
			want:  "Email address,ID number,Full name\nknown: A@x,01,A\nknown: b@x,,B\nunmatched: ,,\"Joe, \\ \"",
		},
		"two have one email": {
			class: []Student{student("a", "A", "", "", inMoodle("1", "home@x")), student("b", "B", "", "", inMoodle("2", "Home@x")), student("c", "C", "3", "", nil)},
			want:  "ID number,Email address,Full name\nknown: 1,,A\nknown: 2,,B\nguessed: 3,,C",
		},
		"a sign-in name beside a roster's usernames": {
			class: []Student{student("a", "A", "", "", roster.Identifiers{roster.MoodleUsername: "@a"}), student("b", "B", "", "", nil)},
			want:  "Username,Full name\nknown: @a,A\nunmatched: ,B",
		},
		"no roster of Moodle's": {
			class: []Student{student("a", "A", "1", "", nil), student("b", "B", "2", "", nil), student("c", "C", "", "", nil)},
			want:  "ID number,Full name\nguessed: 1,A\nguessed: 2,B\nunmatched: ,C",
		},
		"an account with the email that Moodle has for someone else": {
			class: []Student{student("a", "A", "", "", inMoodle("", "a@x")), student("b", "B", "", "A@x", nil), student("c", "C", "", "c@x", nil)},
			want:  "Email address,Full name\nknown: a@x,A\nunmatched: ,B\nguessed: c@x,C",
		},
		"everyone joined by the link": {
			class: []Student{student("a", "A", "", "", nil)},
			want:  "Username,Full name\nunmatched: ,A",
		},
		"two accounts with one email and one number": {
			class: []Student{student("a", "A", "1", "a@x", nil), student("a-2", "A", "1", "A@x", nil), student("b", "B", "2", "", nil)},
			want:  "ID number,Full name\nunmatched: ,A\nunmatched: ,A\nguessed: 2,B",
		},
		"the second account is deactivated": {
			class: []Student{student("a", "A", "", "a@x", nil), {ID: "a-2", Email: "a@x"}},
			want:  "Email address,Full name\nguessed: a@x,A",
		},
		"the instructor's choice": {
			class: []Student{student("a", "A", "1", "", inMoodle("", "a@x"))}, key: roster.MoodleIDNumber,
			want: "ID number,Email address,Full name\nunmatched: ,a@x,A",
		},
	} {
		if got := written(t, Moodle(c.class, c.key), c.class); got != c.want {
			t.Errorf("%s:\n%s\nwant:\n%s", name, got, c.want)
		}
	}
}

func TestHeadingsAreNeitherDroppedNorConfused(t *testing.T) {
	// Each row is a title, Canvas's heading and Moodle's.
	rows := [][3]string{
		{"과제 1", "과제 1", "과제 1"}, {"Quiz", "Quiz", "Quiz"}, {"Quiz", "Quiz [3]", "Quiz [3]"}, {"Quiz [2]", "Quiz [2]", "Quiz [2]"},
		{"=1+1", "[=1+1]", "[=1+1]"}, {"ID", "ID [2]", "ID"}, {"Username", "Username", "Username [2]"},
		{"Lab (1)", "Lab [1]", "Lab (1)"}, {"Lab (one)", "Lab (one)", "Lab (one)"}, {"Your Final Score", "Your Final-Score", "Your Final Score"},
		{"1.2.3", "[1.2.3]", "1.2.3"}, {"1.2", "1.2", "1.2"}, {`Say \"hi\"`, `Say \"hi\"`, `Say \ "hi\ "`},
		{"Last downloaded from this course", "Last downloaded from this course", "Last downloaded from this course [2]"},
	}
	var columns [3][]string
	for _, row := range rows {
		for i := range row {
			columns[i] = append(columns[i], row[i])
		}
	}
	for i, layout := range []Layout{Canvas(nil), Moodle(nil, "")} {
		if got := layout.Headings(columns[0]); !slices.Equal(got, columns[i+1]) {
			t.Errorf("after %q:\n got %q\nwant %q", layout.Header, got, columns[i+1])
		}
	}
}
