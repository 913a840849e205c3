package similarity_test

import (
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/service/similarity"
)

func TestADismissalHoldsUntilNewEvidenceIsStronger(t *testing.T) {
	c := newClass(t)
	expect := func(when string, dismissed, returned bool) {
		t.Helper()
		if c.check(); c.evidence("ann", "bob").Dismissed() != dismissed || c.evidence("ann", "bob").Returned != returned {
			t.Errorf("%s the pair is %+v; want dismissed: %t, returned: %t", when, c.evidence("ann", "bob").Pair, dismissed, returned)
		}
	}
	shared := apptest.Functions(1, 2)
	c.hand("ann", shared+apptest.Functions(2, 1), "bob", shared+apptest.Functions(3, 1))
	c.check()
	c.dismiss("ann", "bob", " From the\nlecture ")
	c.add(apptest.Bystanders(20)...)
	c.hand("bob", written(4))
	expect("after unrelated submissions", true, false)

	c.hand("bob", shared+apptest.Functions(2, 1))
	expect("after a closer copy", false, true)
	c.dismiss("ann", "bob", "")
	expect("dismissed again", true, false)

	c.hand("ann", apptest.Functions(5, 8), "bob", apptest.Functions(5, 8))
	expect("after an equally close copy of a much longer program", false, true)
	c.must(c.Similarity.Restore(t.Context(), c.teacher, c.problem, c.pair("ann", "bob")))
	expect("restored", false, false)

	for _, entry := range []string{"teacher: Dismissed the similar code of ann and bob, at", "Note: From the lecture\n", "teacher: Restored the similar code of ann and bob"} {
		if !strings.Contains(c.log(), entry) {
			t.Errorf("the log lacks %q:\n%s", entry, c.log())
		}
	}
	c.expectRefusal(c.Similarity.Dismiss(t.Context(), c.teacher, c.problem, c.pair("ann", "bob"), strings.Repeat("가", 501)), "too-long.note")
}

func TestGroupsFollowDismissalsAndSections(t *testing.T) {
	c := newClass(t)
	morning, evening := apptest.Must(c.Courses.SaveSection(t.Context(), c.teacher, "", "Morning")), apptest.Must(c.Courses.SaveSection(t.Context(), c.teacher, "", "Evening"))
	c.add(apptest.HandedIn{Name: "cy", SectionID: morning, Source: apptest.InC(written(1))}, apptest.HandedIn{Name: "dee", SectionID: evening, Source: apptest.InC(written(2))})
	c.hand("ann", written(1), "bob", written(1), "eve", written(2))
	c.expectGroups(c.check(), "cy+ann+bob")

	inMorning, inEvening := c.report(c.teacher, similarity.Filter{SectionID: morning}).Result, c.report(c.teacher, similarity.Filter{SectionID: evening}).Result
	c.expectStandingOut(inMorning, "cy+ann", "cy+bob")
	c.expectGroups(inMorning, "cy+ann+bob")
	c.expectStandingOut(inEvening, "dee+eve")
	c.expectGroups(inEvening)

	c.dismiss("cy", "ann", "")
	c.expectGroups(c.result(), "cy+ann+bob")
	c.dismiss("cy", "bob", "")
	c.expectGroups(c.result())
}
