package testcases

import (
	"slices"
	"testing"

	"judge/internal/base/testenv"
	"judge/reference"
)

func identify(t *testing.T, solve solver) string {
	t.Helper()
	mistake, _, err := Identify(func(boards []reference.Board) ([][]int, error) {
		var answers [][]int
		for _, board := range boards {
			answers = append(answers, solve(board))
		}
		return answers, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return mistake.ID
}

func TestModelsGiveTheAnswersSeenFromRealPrograms(t *testing.T) {
	for _, c := range []struct {
		id, board string
		got       []int
	}{
		{"straight-lines", "2 2 2/2 1/2./1.", []int{2, 2}},
		{"jumps-walls", "1 3 1/2/1#.", []int{2}},
		{"exact-distance", "1 2 1/2/.1", []int{1}},
		{"counts-twice", "2 2 1/2/../11", []int{5}},
		{"turn-order", "1 3 2/1 1/2.1", []int{1, 2}},
		{"castle-by-castle", "2 3 2/2 1/1.2/1..", []int{4, 2}},
		{"capped-speed", "2 3 2/4 1/12./...", []int{4, 2}},
		{"capped-speed", "3 5 2/9 1/1#.../.#.#./....2", []int{10, 2}},
		{"fixed-distances", "3 2 2/1 2/1./.2/.#", []int{3, 2}},
	} {
		mistake := mistakes()[slices.IndexFunc(mistakes(), func(m Mistake) bool { return m.ID == c.id })]
		if _, ok := mistake.Explain(drawn(c.board), c.got); !ok {
			t.Errorf("no model of %s answers %v on %s", c.id, c.got, c.board)
		}
	}
}

func TestEachModelGetsItsOwnName(t *testing.T) {
	testenv.Slow(t)
	t.Logf("%d probes", len(Probes()))
	for _, mistake := range append(mistakes(), cappedAtConstant()) {
		for i, m := range mistake.models {
			if got := identify(t, counting(m)); got != mistake.ID {
				t.Errorf("model %d of %s is named %q", i, mistake.ID, got)
			}
		}
	}
}

func TestOrdersOfDirectionsWithNoModelAreStillNamed(t *testing.T) {
	for _, ways := range [][]direction{{left, right, up, down}, {right, down, left, up}, {down, up, right, left}, {left, up, right, down}} {
		for id, turn := range map[string]move{
			"straight-lines":   slide(func(byte, int) bool { return false }),
			"castle-by-castle": eachCastle(rightMove),
			"counts-twice":     markLate(true),
		} {
			if got := identify(t, counting(inRounds(ways, turn))); got != id {
				t.Errorf("%s in the order %v is named %q", id, ways, got)
			}
		}
	}
}

func TestOtherMistakesAreNotNamed(t *testing.T) {
	testenv.Slow(t)
	solvers := mutants()
	solvers["none"] = reference.Solve
	solvers["prints nothing"] = func(reference.Board) []int { return nil }
	for name, solve := range solvers {
		if got := identify(t, solve); got != "" {
			t.Errorf("%q is named %s", name, got)
		}
	}
}
