package similarity_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/value/report"
)

func TestOnlyRareAndTellingMistakesAreShown(t *testing.T) {
	c := newClass(t)
	c.add(apptest.Bystanders(20)...)
	fail := func(fingerprint, diagnosis string, trait report.Trait, names ...string) {
		var submissions []apptest.HandedIn
		for _, name := range names {
			wrong := &report.Explanation{Behaviour: &report.Behaviour{Fingerprint: cmp.Or(fingerprint, name), Trait: trait}}
			if diagnosis != "" {
				wrong.Diagnosis = &report.Diagnosis{ID: diagnosis}
			}
			submissions = append(submissions, apptest.HandedIn{Name: name, Source: apptest.InC("// " + name), Wrong: wrong})
		}
		c.add(submissions...)
	}
	fail("one other has it", "", "", "ann", "bob", "student0")
	fail("two others have it", "", "", "ann", "bob", "student0", "student1")
	fail("only theirs", "jumps-walls", "", "ann", "bob", "bob", "teacher")
	fail("", "counts-twice", "", "ann", "bob")
	fail("only ann's", "", "", "ann", "student2")
	fail("crashes everywhere", "", report.Blank, "ann", "bob")
	c.hand("ann", written(1), "bob", written(1), "student3", written(2), "student4", written(2))

	for _, p := range c.check().Pairs[:2] {
		if p.SharesMistake != (p.A.Student.Name == "ann") {
			t.Errorf("%s share a mistake: %t", namesOf(p.A, p.B), p.SharesMistake)
		}
	}
	var got []string
	for _, m := range c.evidence("ann", "bob").Mistakes {
		got = append(got, fmt.Sprintf("%t %s %d/%d", m.SameOutputs, m.Title.ID, m.Sharers, m.Students))
	}
	if want := []string{"true mistake.jumps-walls.title 2/22", "false mistake.counts-twice.title 2/22", "true  3/22"}; !slices.Equal(got, want) {
		t.Errorf("the shared mistakes are %q, want %q", got, want)
	}
}
