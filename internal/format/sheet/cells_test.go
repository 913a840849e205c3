package sheet

import (
	"reflect"
	"strings"
	"testing"
)

func TestACSVFileIsWrittenSafelyForExcel(t *testing.T) {
	for name, c := range map[string]struct {
		row  []Cell
		want string
	}{
		"text and numbers":      {append(Texts("김민지", "007"), Cell{Number: 12.5, IsNumber: true}, Cell{IsNumber: true}), "김민지,007,12.5,0"},
		"a negative number":     {[]Cell{{Number: -1e21, IsNumber: true}}, "-1000000000000000000000"},
		"formulas":              {Texts("=1+1", "+1", "-1", "@A1", "\t=1"), "'=1+1,'+1,'-1,'@A1,'\t=1"},
		"a sign within a text":  {Texts("a=b", ""), "a=b,"},
		"separators and quotes": {Texts("Kim, Minji", `a "b"`), `"Kim, Minji","a ""b"""`},
	} {
		var file strings.Builder
		if err := WriteCSV(&file, [][]Cell{c.row}); err != nil {
			t.Fatal(err)
		}
		if want := "\uFEFF" + c.want + "\r\n"; file.String() != want {
			t.Errorf("%s: got %q, want %q", name, file.String(), want)
		}
	}
}

func TestAStoredNumberKeepsTheDigitsThatWereTyped(t *testing.T) {
	for _, c := range []struct{ stored, format, want string }{
		{"20261234", "General", "20261234"},
		{"2.0261234E7", "", "20261234"},
		{"1234", "00000000", "00001234"},
		{"202612345", "0000-00000", "2026-12345"},
		{"123456", "00-00", "1234-56"},
		{"42", `"S"0000;@`, "S0042"},
		{"1234", "#,##0.00", "1234"},
		{"12.5", "0000", "12.5"},
		{"-3", "0000", "-3"},
		{"999999999999999", "", "999999999999999"},
		{"1234567890123450", "", "1.23456789012345E+15"},
		{"1234567890123456", "", "1234567890123456"},
	} {
		if got := numberText(c.stored, newDigitFormat(c.format)); got != c.want {
			t.Errorf("%s in the format %q is read as %q, want %q", c.stored, c.format, got, c.want)
		}
	}
}

func TestATextFileIsSplitAtItsOwnSeparator(t *testing.T) {
	for name, c := range map[string]struct {
		file string
		want [][]string
	}{
		"commas":                {"id, name\r\n1, Ann\r\n", [][]string{{"id", "name"}, {"1", "Ann"}}},
		"semicolons":            {"id;name\n1;Kim, Ann\n2;Bo\n", [][]string{{"id", "name"}, {"1", "Kim, Ann"}, {"2", "Bo"}}},
		"tabs and a blank cell": {"a\tb\tc\n1\t\t3\n", [][]string{{"a", "b", "c"}, {"1", "", "3"}}},
		"one column":            {"id\n1\n", [][]string{{"id"}, {"1"}}},
		"blank rows and cells":  {"a,b,,\n\n,,,\n1,2, ,\n\n", [][]string{{"a", "b"}, nil, nil, {"1", "2"}}},
		"quotes":                {"\"Kim, Ann\",5'6\"\n", [][]string{{"Kim, Ann", "5'6\""}}},
	} {
		if tables, err := Read([]byte(c.file), ""); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if !reflect.DeepEqual(tables, [][][]string{c.want}) {
			t.Errorf("%s: got %q, want %q", name, tables, c.want)
		}
	}
}
