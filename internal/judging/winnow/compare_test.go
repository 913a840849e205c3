package winnow

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func codeOf(language, text string) Code {
	return Tokenise(language, []File{{Path: "main", Text: text}})
}

func compare(t testing.TB, works []Work, options Options) Result {
	t.Helper()
	result, err := Compare(t.Context(), works, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// score is that of two works that are a class by themselves.
func score(t testing.TB, a, b Code, starter ...Code) float64 {
	t.Helper()
	return scoreIn(compare(t, []Work{{Author: "a", Code: a}, {Author: "b", Code: b}}, Options{Starter: starter}), 0, 1)
}

// alike says that two works have the same fingerprints, and some, however short they are.
func alike(t testing.TB, a, b Code) bool {
	t.Helper()
	pairs := compare(t, []Work{{Author: "a", Code: a}, {Author: "b", Code: b}}, Options{}).Pairs
	return len(pairs) == 1 && pairs[0].ShareA == 1 && pairs[0].ShareB == 1
}

func scoreIn(result Result, a, b int) float64 {
	for _, pair := range result.Pairs {
		if pair.A == a && pair.B == b {
			return pair.Score
		}
	}
	return 0
}

// madeUp is a Python function of so many lines and a header, which is always the same for one seed.
func madeUp(seed, lines int) string {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	pick := func(words string) string { all := strings.Fields(words); return all[random.IntN(len(all))] }
	term := func() string {
		return pick(fmt.Sprintf("myA myB myC myA[myB] len(myC) abs(myA) -myB %d", random.IntN(50)))
	}
	text := fmt.Sprintf("def myF%d(myA, myB):\n", seed)
	for range lines {
		form := strings.ReplaceAll(pick("myC=%s myB*=%s print(%s) myA.append(%s) assert~%s yield~%s"), "~", " ")
		text += "    " + fmt.Sprintf(form, term()+pick("+ - * % == < & |")+term()) + "\n"
	}
	return text
}

// classOf makes each text the one work of an author.
func classOf(texts ...string) (works []Work) {
	for i, text := range texts {
		works = append(works, Work{Author: fmt.Sprint(i), Code: codeOf("python", text)})
	}
	return works
}

func strangers(count int, common string) (texts []string) {
	for i := range count {
		texts = append(texts, common+madeUp(1000+i, 20))
	}
	return texts
}

const firstYear = "myN = int(input())\nmySum = 0\nfor myI in range(myN):\n    if myI % 2 == 0:\n        mySum += myI\nprint(mySum)\n"

func TestIdenticalWorksScoreOneInAnyClass(t *testing.T) {
	for _, text := range []string{madeUp(1, 20), firstYear} {
		for _, others := range [][]string{nil, strangers(1, ""), strangers(30, text+"\n"), slices.Repeat([]string{text}, 40)} {
			result := compare(t, classOf(append([]string{text, text}, others...)...), Options{})
			if want := (Pair{0, 1, 1, 1, 1, true, false}); result.Pairs[0] != want {
				t.Errorf("with %d others, the first pair is %+v, want %+v", len(others), result.Pairs[0], want)
			}
		}
	}
}

func TestARingStandsOutAndIsOneGroup(t *testing.T) {
	for _, size := range []int{5, 10} {
		random, texts, ring := rand.New(rand.NewPCG(1, 1)), strangers(30, madeUp(2, 10)), []int{}
		for i := range size {
			texts[i], ring = renamed(madeUp(2, 10)+madeUp(3, 30)+madeUp(100+i, 1), random), append(ring, i)
		}
		result := compare(t, classOf(texts...), Options{})
		if len(result.Groups) != 1 || !slices.Equal(result.Groups[0].Works, ring) || result.Groups[0].Weakest < 0.8 {
			t.Errorf("a ring of %d gives the groups %+v", size, result.Groups)
		}
		if next := result.Pairs[size*(size-1)/2]; next.Score > 0.4 {
			t.Errorf("after a ring of %d comes %+v", size, next)
		}
	}
}

func TestWhatManyAuthorsHaveIsDiscounted(t *testing.T) {
	common := madeUp(2, 30)
	habit := scoreIn(compare(t, classOf(strangers(30, common)...), Options{}), 0, 1)
	works := classOf(append(strangers(2, common), strangers(30, "")[2:]...)...)
	rare := scoreIn(compare(t, works, Options{}), 0, 1)
	if habit > rare/2 {
		t.Errorf("a shared function scores %.2f if everybody has it, and %.2f if nobody else has", habit, rare)
	}
	if again := scoreIn(compare(t, append(works, slices.Repeat(works[:2], 20)...), Options{}), 0, 1); again != rare {
		t.Errorf("more attempts by the same authors moved their score from %v to %v", rare, again)
	}
}

func TestOneLinersRankBelowARealCopy(t *testing.T) {
	texts := []string{madeUp(1, 15), madeUp(1, 15) + madeUp(2, 2)}
	for i := range 20 {
		texts = append(texts, fmt.Sprintf("a%d, b = map(int, input().split())\nprint(a%[1]d + b)\n", i))
	}
	result := compare(t, classOf(texts...), Options{})
	if first, next := result.Pairs[0], result.Pairs[1]; first.B != 1 || next.Score >= result.Threshold {
		t.Errorf("the pairs start with %+v and %+v, and the threshold is %.2f", first, next, result.Threshold)
	}
}

func TestAuthorsAreComparedByTheirBestWorksAndNeverWithThemselves(t *testing.T) {
	works := classOf(madeUp(1, 20), madeUp(2, 20), madeUp(1, 20), madeUp(3, 20), madeUp(3, 20)+madeUp(4, 2))
	for i, author := range []string{"ann", "bob", "ann", "bob", "ann"} {
		works[i].Author = author
	}
	result := compare(t, works, Options{})
	if len(result.Pairs) != 1 || scoreIn(result, 3, 4) < 0.8 || result.All.Count != 1 || result.Highest.Count != 2 {
		t.Errorf("got %+v, want the one pair of works 3 and 4", result)
	}
}

func TestReferencesAreComparedOnlyWithCurrentWorks(t *testing.T) {
	works := classOf(madeUp(1, 20), madeUp(1, 20), madeUp(1, 20))
	works[0].Reference, works[2].Reference = true, true
	result := compare(t, works, Options{})
	if want := []Pair{{0, 1, 1, 1, 1, true, false}, {1, 2, 1, 1, 1, true, false}}; !slices.Equal(result.Pairs, want) || result.All.Count != 2 || result.Highest.Count != 1 {
		t.Errorf("got %+v, want the pairs %+v", result, want)
	}
}

func TestStarterCodeCountsForNothing(t *testing.T) {
	for _, s := range samples(t) {
		starter := s.code(s.text)
		disguised := s.code(renamed(s.text, rand.New(rand.NewPCG(1, 1))))
		if same, other := score(t, starter, starter, starter), score(t, disguised, disguised, starter); same != 0 || other != 0 {
			t.Errorf("%s: two untouched starters score %.2f, and two renamed ones %.2f", s.language, same, other)
		}
	}
	answering := func(body string) Code {
		return codeOf("python", strings.ReplaceAll(madeUp(1, 40), "my", "given")+"def solve(rows, limit):\n"+body+"    return rows[limit]\n")
	}
	filled := func(seed int) Code {
		_, body, _ := strings.Cut(madeUp(seed, 10), "\n")
		return answering(body)
	}
	starter := answering("    pass\n")
	if with, without := score(t, filled(2), filled(3), starter), score(t, filled(2), filled(3)); with > 0.35 || without < 0.8 {
		t.Errorf("two authors' own answers score %.2f with the starter named, and %.2f without", with, without)
	}
	if got := score(t, filled(2), filled(2), starter); got != 1 {
		t.Errorf("a copied answer scores %.2f", got)
	}
	passages, _ := Passages(t.Context(), filled(2), filled(2), []Code{starter})
	if len(passages) != 1 || passages[0].A != (Lines{"main", 43, 52}) {
		t.Errorf("the passages are %+v, want only the answer's lines, 43 to 52", passages)
	}
}

// The class is large enough for both kinds of fingerprint, the listed and the dense.
func TestScoresEqualThoseWorkedOutPairByPair(t *testing.T) {
	works := classOf(append(strangers(25, madeUp(1, 10)), strangers(40, "")[25:]...)...)
	holders, prints, hefts := map[fingerprint]int{}, []map[fingerprint]bool{}, make([]heft, len(works))
	for i, work := range works {
		prints = append(prints, map[fingerprint]bool{})
		own, tokens := fingerprints(work.Code, starter{}, 1)
		hefts[i].tokens = tokens
		for _, f := range own {
			holders[f], prints[i][f] = holders[f]+1, true
		}
	}
	weigh := func(a, b int) (sum int32) {
		for f := range prints[a] {
			if prints[b][f] {
				sum += weightOf(holders[f], len(works))
			}
		}
		return sum
	}
	for i := range works {
		hefts[i].prints = len(prints[i])
		for f := range prints[i] {
			hefts[i].add(weightOf(holders[f], len(works)))
		}
	}
	result := compare(t, works, Options{})
	if len(result.Pairs) != 40*39/2 || !slices.IsSortedFunc(result.Pairs, func(p, q Pair) int { return int(1e9 * (q.Score - p.Score)) }) {
		t.Errorf("%d pairs, or they are out of order", len(result.Pairs))
	}
	for _, pair := range result.Pairs {
		if want := scoreOf(weigh(pair.A, pair.B), hefts[pair.A], hefts[pair.B], 1/float64(len(views))); pair.Score != want {
			t.Fatalf("got %+v, want the score %v", pair, want)
		}
	}
	few := compare(t, works, Options{MaxPairs: 7})
	if !slices.Equal(few.Pairs, result.Pairs[:7]) || few.Omitted != len(result.Pairs)-7 || few.All != result.All || few.Highest != result.Highest {
		t.Errorf("keeping 7 pairs gives %+v", few)
	}
	if median := result.Pairs[len(result.Pairs)/2].Score; result.All.Median > median || result.All.Median < median-0.001 {
		t.Errorf("the median is %v, want %v", result.All.Median, median)
	}
	if again := compare(t, works, Options{}); !reflect.DeepEqual(again, result) {
		t.Error("a second run gave another result")
	}
}

func TestWinnowingKeepsAHashOfEveryWindowAndFewOthers(t *testing.T) {
	random, hashes := rand.New(rand.NewPCG(1, 1)), make([]uint64, 2000)
	if kept := appendWinnowed(nil, hashes, 9); len(kept) > 250 {
		t.Errorf("kept %d of 2000 equal hashes", len(kept))
	}
	for i := range hashes {
		hashes[i] = random.Uint64()
	}
	kept := appendWinnowed(nil, hashes, 9)
	for start := range len(hashes) - 8 {
		if !slices.Contains(kept, slices.Min(hashes[start:start+9])) || len(kept) > 450 {
			t.Fatalf("kept %d hashes, or not the least of the window at %d", len(kept), start)
		}
	}
}

func TestProgressAndCancelling(t *testing.T) {
	works, last, total := classOf(strangers(5, "")...), 0, 0
	compare(t, works, Options{Progress: func(done, of int) {
		if done < last {
			t.Errorf("progress fell from %d to %d", last, done)
		}
		last, total = done, of
	}})
	if last != total || total == 0 {
		t.Errorf("progress ended at %d of %d", last, total)
	}
	for stopAt := 1; stopAt <= total; stopAt++ {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := Compare(ctx, works, Options{Progress: func(done, _ int) {
			if last = done; done == stopAt {
				cancel()
			}
		}})
		if cancel(); !errors.Is(err, context.Canceled) || last != stopAt {
			t.Errorf("cancelled at step %d, it went on to %d and gave %v", stopAt, last, err)
		}
	}
}

func TestEmptyWorksResembleNothing(t *testing.T) {
	for _, works := range [][]Work{nil, classOf("x = 1"), classOf("", "", " \n", " \n", "# to do", "# later"), {{Author: "a"}, {Author: "b"}}} {
		if result := compare(t, works, Options{}); len(result.Pairs) > 0 || len(result.Groups) > 0 {
			t.Errorf("got %+v", result)
		}
	}
}

func TestOrderPutsEachFamilyTogether(t *testing.T) {
	codes := make([]Code, 41) // The last is empty.
	for i := range 40 {
		codes[i] = codeOf("python", madeUp(i%5, 15)+madeUp(100+i, 5))
	}
	order, err := Order(t.Context(), codes)
	if sorted := slices.Compact(slices.Sorted(slices.Values(order))); err != nil || len(order) != 41 || len(sorted) != 41 {
		t.Fatalf("%v is no permutation: %v", order, err)
	}
	if families := slices.CompactFunc(slices.Clone(order[:40]), func(a, b int) bool { return a%5 == b%5 }); len(families) != 5 {
		t.Errorf("%v has %d runs of one family, want 5", order, len(families))
	}
}
