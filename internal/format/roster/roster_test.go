package roster

import (
	"reflect"
	"strings"
	"testing"
)

// rowsOf splits a table that has " / " between its rows and "|" between its cells.
func rowsOf(table string) (rows [][]string) {
	for row := range strings.SplitSeq(table, " / ") {
		rows = append(rows, strings.Split(row, "|"))
	}
	return rows
}

// peopleIn clears a dropped cell that was only blank, whose field means nothing.
func peopleIn(rows [][]string) []Person {
	people := Guess(rows).People(rows)
	for i := range people {
		if people[i].Dropped.Text == "" {
			people[i].Dropped = Cell{}
		}
	}
	return people
}

func TestGuessingTheLayout(t *testing.T) {
	type columns = map[Field]int
	for table, want := range map[string]Layout{
		"Student ID|E-mail|Full Name":               {Columns: columns{Number: 0, Email: 1, FullName: 2}},
		"학번(Student ID)|[필수] 성명|학과":                 {Columns: columns{Number: 0, FullName: 1}},
		"Student #|ＬＯＧＩＮ":                           {Columns: columns{Number: 0, Login: 1}},
		"성|이름|아이디":                                  {Columns: columns{FamilyName: 0, GivenName: 1, Login: 2}},
		"Student|Surname":                           {Columns: columns{FullName: 0, FamilyName: 1}},
		"ID|SIS User ID":                            {Columns: columns{Number: 1}, Ambiguous: []Field{Number}},
		"Name|Email / Autumn / Student number|Name": {HeaderRow: 2, Columns: columns{Number: 0, FullName: 1}},
		"Email / Email":                             {Columns: columns{Email: 0}},
		"2026001|Ann / 2026002|Bo":                  {HeaderRow: -1, Columns: columns{}},
	} {
		if got := Guess(rowsOf(table)); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", table, got, want)
		}
	}
}

func TestANameAloneIdentifiesNobody(t *testing.T) {
	for header, want := range map[string]bool{"Name": false, "Name|Email": true, "Username": true, "학번": true} {
		if got := Guess(rowsOf(header)).Identifies(); got != want {
			t.Errorf("%s identifies people: %v, want %v", header, got, want)
		}
	}
}

func TestOneRowIsReadAsAPerson(t *testing.T) {
	const header = "Student ID|Email|First name|Last name"
	for row, want := range map[string]Person{
		"007|a@x.edu| Ann  Marie |Lee": {Number: "007", Email: "a@x.edu", FullName: "Ann Marie Lee", FamilyName: "Lee"},
		"1||민지|김":                      {Number: "1", FullName: "김민지", FamilyName: "김"},
		`="007"`:                       {Number: "007"},
		"'007":                         {Number: "007"},
		"#２０２６":                        {Number: "2026"},
		"20,261,234.00":                {Number: "20261234"},
		"2026.123":                     {Number: "2026.123"},
		"1\u200B|Ann Lee <a@x.edu>;":   {Number: "1", Email: "a@x.edu"},
		"1|mailto:a@x.edu|#N/A":        {Number: "1", Email: "a@x.edu"},
		"2026****|a@x.edu":             {Email: "a@x.edu", Dropped: Cell{Number, "2026****"}},
		"n/a|a@x.edu":                  {Email: "a@x.edu", Dropped: Cell{Number, "n/a"}},
		"NaN|a@x.edu|Nan":              {Email: "a@x.edu", FullName: "Nan", Dropped: Cell{Number, "NaN"}},
		"1|ask me":                     {Number: "1", Dropped: Cell{Email, "ask me"}},
		"1||Ann\n2,,Bo":                {Number: "1", FullName: "Ann 2,,Bo", Odd: true},
	} {
		rows := rowsOf(header + " / " + row)
		want.Row = 2
		if got := peopleIn(rows); !reflect.DeepEqual(got, []Person{want}) {
			t.Errorf("%q:\n got %+v\nwant %+v", row, got, want)
		}
	}
}

func TestARowAmongOthers(t *testing.T) {
	const header = "학번|Name|Email|Login"
	for name, c := range map[string]struct {
		row  string
		want []Person
	}{
		"blank":                  {" | ", nil},
		"the header again":       {header, nil},
		"Canvas's points":        {"|Points Possible", nil},
		"Canvas's test student":  {"|Étudiant||" + strings.Repeat("a1", 20), nil},
		"Blackboard's preview":   {"9|Ann||ann_previewuser", nil},
		"a total":                {"Total|2", []Person{{Row: 4, Number: "Total", FullName: "2", Odd: true}}},
		"a remark for a number":  {"auditor|Cy|c@x.edu", []Person{{Row: 4, FullName: "Cy", Email: "c@x.edu"}}},
		"a number and no person": {"3", []Person{{Row: 4, Number: "3", Odd: true}}},
	} {
		rows := rowsOf(header + " / 1|Ann / 2|Bo / " + c.row)
		want := append([]Person{{Row: 2, Number: "1", FullName: "Ann"}, {Row: 3, Number: "2", FullName: "Bo"}}, c.want...)
		if got := peopleIn(rows); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, want)
		}
	}
}

func TestComparingNames(t *testing.T) {
	words := map[Likeness]string{Unknown: "unknown", Alike: "alike", Unlike: "unlike"}
	for names, want := range map[[2]string]Likeness{
		{"José O'Neil", "ONEIL, jose"}:    Alike,
		{"Hong Gildong", "Gil Dong Hong"}: Alike,
		{"홍 길동", "홍길동"}:                   Alike,
		{"Ann Lee", "Ann Marie Lee"}:      Alike,
		{"Ann", "Ann Lee"}:                Unlike,
		{"Ann Lee", "Ann Kim"}:            Unlike,
		{"김민지", "김민수"}:                    Unlike,
		{"김*지", "김민지"}:                    Unknown,
		{"", "Ann"}:                       Unknown,
		{"", ""}:                          Unknown,
	} {
		for first := range names {
			a, b := names[first], names[1-first]
			if got := CompareNames(a, b); got != want {
				t.Errorf("%q and %q are %s, want %s", a, b, words[got], words[want])
			}
		}
	}
}

func TestAMaskedNameDoesNotReplaceAWholeOne(t *testing.T) {
	for _, c := range []struct{ listed, known, want string }{
		{"김민수", "김민지", "김민수"}, {"", "김민지", "김민지"}, {"김*지", "김민지", "김민지"}, {"김*지", "", "김*지"}, {"김*지", "김**", "김*지"},
	} {
		if got := BetterName(c.listed, c.known); got != c.want {
			t.Errorf("%q in a roster, for someone known as %q, gives %q, want %q", c.listed, c.known, got, c.want)
		}
	}
}
