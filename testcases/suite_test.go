package testcases

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"judge/internal/base/testenv"
	"judge/reference"
)

func mustBeValid(t *testing.T, what string, board reference.Board) {
	t.Helper()
	if parsed, err := reference.Parse(board.Format()); err != nil {
		t.Fatalf("%s is not a valid board: %v\n%.300s", what, err, board.Format())
	} else if !reflect.DeepEqual(parsed, board) {
		t.Fatalf("%s reads back as another board:\n%.300s", what, board.Format())
	}
}

func TestFamiliesMakeValidBoardsOfTheirSize(t *testing.T) {
	for _, family := range Families() {
		for seed := range uint64(120) {
			size := min(family.MaxSize, family.MinSize+int(seed/4))
			board := generated(family.Name, seed, size)
			mustBeValid(t, fmt.Sprint(family.Name, " ", seed), board)
			if max(board.Rows, board.Cols) != size {
				t.Fatalf("%s of size %d is %d×%d", family.Name, size, board.Rows, board.Cols)
			}
		}
		if _, err := Generate(family.Name, 1, family.MaxSize+1); err == nil {
			t.Errorf("%s accepts a size past its limit", family.Name)
		}
	}
}

// A change of this sum changes what `judge gen` prints for a seed, which scripts rely on.
func TestSuiteIsTheSameEverywhere(t *testing.T) {
	testenv.Slow(t)
	sum, names := sha256.New(), map[string]bool{}
	for _, test := range Suite(1) {
		board := test.Board()
		mustBeValid(t, test.Name, board)
		sum.Write(board.Format())
		names[test.Name] = true
	}
	if got := fmt.Sprintf("%x", sum.Sum(nil)[:8]); got != "9965c296bab3ab26" {
		t.Errorf("the suite has changed: its sum is %s", got)
	} else if len(names) != len(Suite(1)) {
		t.Errorf("%d tests have only %d distinct names", len(Suite(1)), len(names))
	}
}

func TestSeedChangesExactlyTheSeededTests(t *testing.T) {
	testenv.Slow(t)
	other := Suite(2)
	for i, test := range Suite(1) {
		if differs := !bytes.Equal(test.Board().Format(), other[i].Board().Format()); differs != test.Seeded {
			t.Errorf("%s: differs is %v", test.Name, differs)
		}
	}
}

func TestFixedTestsRejectEveryWrongSolver(t *testing.T) {
	testenv.Slow(t)
	solvers := mutants()
	for _, mistake := range append(mistakes(), cappedAtConstant()) {
		for i, m := range mistake.models {
			solvers[fmt.Sprint(mistake.ID, " ", i, " of ", len(mistake.models))] = counting(m)
		}
	}
	for _, test := range Suite(1) {
		if test.Seeded {
			continue
		}
		board := test.Board()
		right := reference.Solve(board)
		for name, solve := range solvers {
			if !slices.Equal(solve(board), right) {
				delete(solvers, name)
			}
		}
	}
	for name := range solvers {
		t.Errorf("nothing rejects %q", name)
	}
}

func TestReductionsAreValidAndSimpler(t *testing.T) {
	for seed := range uint64(150) {
		board := drawSmall(seed, 0)
		before := board.Clone()
		for reduced := range Reductions(board) {
			mustBeValid(t, "a reduction", reduced)
			if slices.Compare(Complexity(reduced), Complexity(board)) >= 0 {
				t.Fatalf("%s is no simpler than %s", reduced.Format(), board.Format())
			}
		}
		if !reflect.DeepEqual(board, before) {
			t.Fatal("reducing changed the board")
		}
	}
}
