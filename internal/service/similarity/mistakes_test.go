package similarity_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/similarity"
	"judge/internal/value/program"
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
	fail("ann's tells, and bob's does not", "exact-distance", "", "ann")
	fail("prints one thing", "exact-distance", report.Constant, "bob")
	c.hand("ann", written(1), "bob", written(1), "student3", written(2), "student4", written(2))

	for _, p := range c.check().Pairs[:2] {
		if (p.Mistake != nil) != (p.A.Student.Name == "ann") {
			t.Errorf("%s share a mistake: %t", namesOf(p.A, p.B), p.Mistake != nil)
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

func failingAs(fingerprint, name string, source program.Source) apptest.HandedIn {
	return apptest.HandedIn{Name: name, Source: source, Wrong: &report.Explanation{Behaviour: &report.Behaviour{Fingerprint: fingerprint}}}
}

func TestARareMistakeInUnlikeCodeHasAListOfItsOwn(t *testing.T) {
	c := newClass(t)
	expect := func(actor access.Actor, want ...string) {
		t.Helper()
		var got []string
		for _, p := range c.report(actor, similarity.Filter{}).Result.ByMistake {
			got = append(got, namesOf(p.A, p.B))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s gets the pairs %q for a mistake, want %q", actor.Name, got, want)
		}
	}
	inPython := program.SingleFile("main.py", "python", []byte("print(input()[::-1])\n"))
	c.add(failingAs("handed down", "graduate", inPython))
	c.nextTerm()
	c.add(apptest.Bystanders(8)...)
	c.add(failingAs("handed down", "eve", apptest.InC(written(3))), failingAs("theirs", "ann", apptest.InC(written(1))), failingAs("theirs", "bob", inPython),
		failingAs("copied", "cy", apptest.InC(written(2))), failingAs("copied", "dee", apptest.InC(written(2))))
	c.hand("ann", "// Given up.")
	c.check()
	expect(c.teacher, "ann+bob", "graduate+eve")
	assistant := c.enrol(c.teacher.CourseID, "assistant", store.Assistant)
	expect(assistant, "ann+bob")
	if e := c.evidence("ann", "bob"); e.Scored() || e.Ordered || len(e.Mistakes) != 1 || e.Mistakes[0].A != e.A.ID {
		t.Errorf("the pair is %+v with the mistakes %+v; want no score and no order, and the submissions that have the one", e.Pair, e.Mistakes)
	}

	c.dismiss("ann", "bob", "")
	c.hand("bob", written(4))
	if r := c.check(); r.Dismissed != 1 || r.Returned != 0 {
		t.Errorf("after the dismissal %d pairs are dismissed and %d returned", r.Dismissed, r.Returned)
	}
	expect(c.teacher, "graduate+eve")
	c.hand("bob", written(1))
	if c.check(); !c.evidence("ann", "bob").Returned {
		t.Error("a copy stays dismissed, since a mistake was")
	}
}

func TestThePairsForMistakesAreBounded(t *testing.T) {
	c := newClass(t)
	var class []apptest.HandedIn
	for i := range 2*similarity.MistakePairs + 4 {
		class = append(class, failingAs(fmt.Sprint(i/2), fmt.Sprint("maker", i), apptest.InC("// To do.")))
	}
	c.add(class...)
	if got := len(c.check().ByMistake); got != similarity.MistakePairs {
		t.Errorf("%d pairs are listed for a mistake, want %d", got, similarity.MistakePairs)
	}
}

func TestAGroupsUnlistedPairsAreNotTakenForDifferentCode(t *testing.T) {
	c := newClass(t)
	class := apptest.Bystanders(8)
	for i := range 120 {
		class = append(class, apptest.HandedIn{Name: fmt.Sprint("idle", i), Source: apptest.InC("// To do.")})
	}
	for i := range similarity.PairsPerStudent + 3 {
		class = append(class, failingAs("copied", fmt.Sprint("member", i), apptest.InC(written(1))))
	}
	c.add(class...)
	if r := c.check(); r.Pairs[0].Mistake == nil || len(r.ByMistake) > 0 {
		t.Errorf("the first pair has the mistake %v, and %d pairs are listed for it alone; want none", r.Pairs[0].Mistake, len(r.ByMistake))
	}
}
