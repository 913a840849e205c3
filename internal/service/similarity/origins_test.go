package similarity_test

import (
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/core/store"
	"judge/internal/service/similarity"
)

// expectFirst takes "" for a pair whose order is not known.
func (c *class) expectFirst(a, b, want string) {
	c.t.Helper()
	got := ""
	if e := c.evidence(a, b); e.Ordered {
		got = e.A.Student.Name
	}
	if got != want {
		c.t.Errorf("of %s and %s, %q is shown as first; want %q", a, b, got, want)
	}
}

func TestTheAuthorStaysFirstAfterSubmittingAgain(t *testing.T) {
	c := newClass(t)
	changed := strings.Replace(written(1), "return total", "return -total", 1)
	c.hand("writer", hello, "writer", written(1), "thief", changed, "other", changed, "writer", changed)
	r := c.check()
	c.expectFirst("writer", "thief", "writer")
	if c.expectGroups(r, "writer+thief+other"); !r.Groups[0].Ordered {
		t.Error("the group claims no order")
	}
	if e := c.evidence("writer", "thief"); e.Programs[0].Attempt != 3 || e.A.Origin.Number != e.Programs[0].First.Number+1 {
		t.Errorf("attempt %d is shown, with the origin %+v; want the third, with the second", e.Programs[0].Attempt, e.A.Origin)
	}

	for _, limit := range []struct{ attempts, tokens int }{{1, 1 << 20}, {10, 0}} {
		similarity.LimitTracingTo(c.Similarity, limit.attempts, limit.tokens)
		c.expectGroups(c.check(), "other+thief+writer")
		c.expectFirst("writer", "thief", "")
	}
}

func TestACopiersOwnEarlierWorkIsNoOrigin(t *testing.T) {
	c := newClass(t)
	own := apptest.Functions(2, 12)
	c.hand("thief", own, "writer", apptest.Functions(1, 2), "thief", own+apptest.Functions(1, 2))
	c.check()
	c.expectFirst("writer", "thief", "writer")
}

func TestACopierIsNotFirstBecauseTheAuthorsDraftDifferedInSmallWays(t *testing.T) {
	c := newClass(t)
	const fixed = "n = int(input())\na = list(map(int, input().split()))\nbest = a[0]\ncur = a[0]\nfor i in range(1, n):\n    cur = max(a[i], cur + a[i])\n    if cur >= best:\n        best = cur\nprint(best)\n"
	draft := strings.NewReplacer("best = a[0]", "best = 0", "range(1, n)", "range(n)", "max(a[i], ", "max(0, ", ">=", ">").Replace(fixed)
	c.hand("writer", draft, "thief", fixed, "writer", fixed)
	c.check()
	c.expectFirst("writer", "thief", "")
}

func TestNoOneIsFirstWithCodeThatWentBothWays(t *testing.T) {
	c := newClass(t)
	begun, finished := apptest.Functions(1, 4), apptest.Functions(1, 6)
	c.hand("ann", begun, "bob", finished, "ann", finished)
	c.check()
	c.expectFirst("ann", "bob", "")
}

func TestSomeoneWhoRepeatsTheCourseIsFirstWithTheirOwnProgram(t *testing.T) {
	c := newClass(t)
	c.hand("writer", written(1), "old-bob", written(1), "old-ann", written(1))
	before := c.nextTerm()
	c.hand("cy", written(1), "writer", written(1))
	c.expectGroups(c.check(), "writer+old-bob+old-ann+cy")
	c.expectFirst("writer", "old-bob", "writer")
	c.expectFirst("writer", "cy", "writer")
	if origin := c.evidence("writer", "cy").A.Origin; origin.CourseID != before.CourseID {
		t.Errorf("the origin is %+v, want the first term's", origin)
	}

	assistant := c.enrol(c.teacher.CourseID, "assistant", store.Assistant)
	r := c.report(assistant, similarity.Filter{}).Result
	c.expectGroups(r, "cy+writer+?+?")
	e := apptest.Must(c.Similarity.Evidence(t.Context(), assistant, c.problem, c.pair("writer", "cy")))
	if r.Groups[0].Ordered || e.Ordered || e.B.Origin.ID != e.B.ID {
		t.Errorf("this term's assistant gets an order (%t, %t), or another term's origin: %+v", r.Groups[0].Ordered, e.Ordered, e.B.Origin)
	}

	before.Active = false
	c.write(func(q store.Queries) error { return q.In(before.CourseID).SaveUser(before.User, c.Now()) })
	c.check()
	c.expectFirst("writer", "cy", "")
}
