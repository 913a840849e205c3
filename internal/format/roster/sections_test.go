package roster

import "testing"

func TestSpellingsOfOneSection(t *testing.T) {
	for names, same := range map[[2]string]bool{
		{"01", "1"}: true, {"001", "1.0"}: true, {"Lab 02", "lab2"}: true, {"０３", "3"}: true, {"00", "0"}: true,
		{"10", "1"}: false, {"101", "11"}: false, {"1-02", "12"}: false, {"A", "B"}: false,
	} {
		if got := SectionKey(names[0]) == SectionKey(names[1]); got != same {
			t.Errorf("%q and %q are one section: %t, want %t", names[0], names[1], got, same)
		}
	}
}

func TestWhichSheetsAreNamedLikeSections(t *testing.T) {
	for name, want := range map[string]bool{
		"01": true, "B": true, "Section 2": true, "Lab3": true, "1분반": true, "A반": true,
		"Sheet1": false, "시트1": false, "Waiting list": false, "A-L": false, "2026": false, "Second year": false, "": false,
	} {
		if got := IsSectionLike(name); got != want {
			t.Errorf("%q is like a section's name: %t, want %t", name, got, want)
		}
	}
}

func TestTheFamilyNameInAFullName(t *testing.T) {
	for _, c := range []struct{ full, known, want string }{
		{"de la Cruz, Ana", "", "de la Cruz"}, {"Smith, John, Jr.", "", "Smith"}, {"John Smith, Jr.", "", ""}, {"Ann Lee", "", ""},
		{"Ann M. Lee", "Lee", "Lee"}, {"Ann Leeds", "Lee", ""}, {"Kim, Ann", "Lee", "Kim"}, {"김민수", "김", "김"}, {"박민수", "김", ""}, {"", "Lee", ""},
	} {
		if got := FamilyNameIn(c.full, c.known); got != c.want {
			t.Errorf("%q, of someone whose family name was %q, has %q, want %q", c.full, c.known, got, c.want)
		}
	}
}
