package winnow

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestPaddingDoesNotHideACopy(t *testing.T) {
	for _, others := range []int{0, 20} {
		result := compare(t, classOf(append([]string{madeUp(1, 8), madeUp(2, 40) + madeUp(1, 8)}, strangers(others, "")...)...), Options{})
		if p := result.Pairs[0]; p.B != 1 || p.Score < result.Threshold || p.ShareA != 1 || p.ShareB > 0.3 || p.Short {
			t.Errorf("with %d others, the first pair is %+v, and the threshold %.2f", others, p, result.Threshold)
		}
	}
}

func TestAnotherProgramWithTheSameNamesDoesNotHideACopy(t *testing.T) {
	program := func(seed int) string {
		return strings.Replace(madeUp(seed, 8), fmt.Sprint("myF", seed), "solve", 1) + "print(solve(1, 2))\n"
	}
	padded := Tokenise("python", []File{{Path: "old.py", Text: program(2)}, {Path: "main.py", Text: program(1)}})
	if got := score(t, codeOf("python", program(1)), padded); got != containedScore {
		t.Errorf("the score is %.2f", got)
	}
}

func TestWhatIsTinyOrCommonIsNotLiftedByLyingWithinAnother(t *testing.T) {
	for name, texts := range map[string][]string{
		"tiny":           append([]string{madeUp(1, 1), madeUp(1, 1) + madeUp(2, 40)}, strangers(20, "")...),
		"usual in a few": append(append([]string{madeUp(1, 8)}, strangers(3, madeUp(1, 8))...), strangers(29, "")[3:]...),
		"common":         append([]string{madeUp(1, 40)}, strangers(20, madeUp(1, 40))...),
	} {
		if got := scoreIn(compare(t, classOf(texts...), Options{}), 0, 1); got > 0.5 {
			t.Errorf("a %s program scores %.2f", name, got)
		}
	}
}

func TestTrivialWorksAreShortAndDoNotStandOut(t *testing.T) {
	given := madeUp(1, 30)
	for _, texts := range [][]string{
		slices.Repeat([]string{"a, b = map(int, input().split())\nprint(a + b)\n"}, 2),
		{given + "    return 0\n", given + "    return 0\n"},
		{given + "raise NotImplementedError\n", given + "raise ValueError\n"},
		{"import this\n", "import this\n"},
		{"x = 1\n", "x = 1\n"},
	} {
		result := compare(t, classOf(texts...), Options{Starter: []Code{codeOf("python", given)}})
		if p := result.Pairs; len(p) != 1 || !p[0].Short || p[0].Score > 0.5 || p[0].Identical != (texts[0] == texts[1]) {
			t.Errorf("%q gives %+v", texts[1][max(0, len(texts[1])-40):], p)
		}
	}
	if got := score(t, codeOf("c", "// yours"), codeOf("c", "// yours"), codeOf("c", "// yours")); got != 0 {
		t.Errorf("an untouched starter with no code scores %.2f", got)
	}
	copied := renamed(firstYear, rand.New(rand.NewPCG(1, 1)))
	if p := compare(t, classOf(firstYear, copied, madeUp(1, 9)), Options{}).Pairs[0]; p.Score < 0.95 || p.Short {
		t.Errorf("a renamed first-year program gives %+v", p)
	}
}

func TestTheWorksThatTellMostStandForTwoAuthors(t *testing.T) {
	long, edited := madeUp(1, 30), madeUp(1, 30)+madeUp(2, 3)
	for _, c := range []struct {
		name      string
		texts     []string
		reference bool
		want      [2]int
	}{
		{"a trivial attempt", []string{"print(1)", "print(1)", long, edited}, false, [2]int{2, 3}},
		{"a short attempt", []string{firstYear, firstYear, long, edited}, false, [2]int{2, 3}},
		{"a reference that ties", []string{long, long, long}, true, [2]int{1, 2}},
		{"a reference that also stands out", []string{long, long, edited}, true, [2]int{1, 2}},
		{"a reference that alone stands out", []string{long, long, madeUp(3, 30)}, true, [2]int{0, 1}},
	} {
		works := classOf(c.texts...)
		for i := range works {
			works[i].Author, works[i].Reference = fmt.Sprint(i%2), c.reference && i == 0
		}
		if p := compare(t, works, Options{}).Pairs; len(p) != 1 || [2]int{p[0].A, p[0].B} != c.want {
			t.Errorf("with %s, got %+v, want the works %v", c.name, p, c.want)
		}
	}
}

func TestPairsPerAuthorKeepsTheCopyAmongTrivialPairs(t *testing.T) {
	works := classOf(append(slices.Repeat([]string{firstYear}, 12), madeUp(1, 30), madeUp(1, 30)+madeUp(2, 3))...)
	works[12].Author, works[13].Author = works[10].Author, works[11].Author
	all, few := compare(t, works, Options{}), compare(t, works, Options{PairsPerAuthor: 2, SkipGroups: true})
	if scoreIn(few, 12, 13) == 0 || len(few.Pairs) > 2*12 || few.Omitted != len(all.Pairs)-len(few.Pairs) || few.All != all.All {
		t.Errorf("got %+v", few)
	}
	if len(few.Groups) != 0 || len(all.Groups) != 1 {
		t.Errorf("%d groups when skipped, and %d when not", len(few.Groups), len(all.Groups))
	}
	pairsOf := map[string]int{}
	for i, p := range few.Pairs {
		if !slices.Contains(all.Pairs, p) || slices.Index(few.Pairs, p) != i {
			t.Errorf("%+v is repeated, or not among all the pairs", p)
		}
		pairsOf[works[p.A].Author]++
		pairsOf[works[p.B].Author]++
	}
	for _, work := range works {
		if pairsOf[work.Author] < 2 {
			t.Errorf("author %s has %d pairs", work.Author, pairsOf[work.Author])
		}
	}
}

func TestCopiesAreFoundInAWinnowedClass(t *testing.T) {
	texts := strangers(40, madeUp(1, 10))
	texts[1], texts[3] = renamed(texts[0]+madeUp(2, 2), rand.New(rand.NewPCG(1, 1))), madeUp(3, 90)+texts[2]
	works, all := classOf(texts...), 0
	for _, work := range works {
		all += work.Code.Len() * len(views)
	}
	whole := compare(t, works, Options{})
	for _, part := range []int{2, 6} {
		result := compare(t, works, Options{maxFingerprints: all / part})
		if min(scoreIn(result, 0, 1), scoreIn(result, 2, 3)) < result.Threshold || result.Pairs[2].Score > 0.4 || result.Pairs[0].Short {
			t.Errorf("with one fingerprint in %d, the pairs start %+v", part, result.Pairs[:3])
		}
		if result.All == whole.All {
			t.Errorf("with one fingerprint in %d, no score changed", part)
		}
	}
}
