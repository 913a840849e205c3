package problem

import (
	"strings"
	"testing"
)

func TestComparison(t *testing.T) {
	long := strings.Repeat("x", 1<<17)
	for _, c := range []struct{ flags, answer, output, want string }{
		{"", "3 10\n", "\n3\r\n\t10 ", ""},
		{"", "", "\n", ""},
		{"", "Yes\n", "yES", ""},
		{"", long + " 1", long + "\n1\n", ""},
		{"", "3 10\n", "", "no-output"},
		{"", "3 10\n", "3", "too-short"},
		{"", "3 10\n", "3 10 0", "too-long"},
		{"", "3 10\n", "3\u00A010", "different"},
		{"", "1", "1.0", "different"},
		{"", "É", "é", "different"},
		{"", "[", "{", "different"},
		{"case_sensitive", "Yes", "yes", "different"},
		{"space_change_sensitive", "a b\n", "A b\n", ""},
		{"space_change_sensitive", "a b\n", "a  b\n", "spacing"},
		{"space_change_sensitive", "a b\n", "a b", "spacing"},
		{"space_change_sensitive", "a\n", " a\n", "spacing"},
		{"float_tolerance 1e-6", "0.0314 ok", "3.14000000e-2 OK", ""},
		{"float_absolute_tolerance 0.5", "1000", "1000.6", "different"},
		{"float_relative_tolerance 0.01", "1000", "1009", ""},
		{"float_relative_tolerance 0.01", "0", "1e-30", "different"},
		{"float_relative_tolerance 0.01 float_absolute_tolerance 0.5", "0 1000", ".4 1009.", ""},
		{"float_tolerance 1e300", "1.5", "nan", "different"},
		{"float_tolerance 1e300", "1.5", "inf", "different"},
		{"float_tolerance 1e300", "1.5", "1e999", "different"},
		{"float_tolerance 0.1", "16", "0x10", "different"},
		{"float_tolerance 0.1", "inf", "INF", ""},
	} {
		comparison, err := ParseComparison(strings.Fields(c.flags))
		if err != nil {
			t.Fatal(err)
		}
		got, err := comparison.Compare(File{Content: []byte(c.answer)}, []byte(c.output))
		switch {
		case err != nil:
			t.Errorf("comparing %.30q with %.30q under %q: %v", c.output, c.answer, c.flags, err)
		case got.Reason.ID[strings.Index(got.Reason.ID, ".")+1:] != c.want:
			t.Errorf("%.30q against %.30q under %q has the reason %q, want %q", c.output, c.answer, c.flags, got.Reason.ID, c.want)
		case (got.Verdict == Accepted) != (c.want == ""):
			t.Errorf("%.30q against %.30q under %q got %s, with the reason %q", c.output, c.answer, c.flags, got.Verdict, got.Reason.ID)
		}
	}
}

func TestBadFlagsAreRefused(t *testing.T) {
	for _, flags := range []string{"float_tolerance", "float_tolerance -1", "float_tolerance nan", "ignore_case"} {
		if _, err := ParseComparison(strings.Fields(flags)); err == nil {
			t.Errorf("%q was taken", flags)
		}
	}
}
