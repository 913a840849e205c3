package reference

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var faults = map[string]string{
	"":                             "line 1, column 1: N M P: want 3 numbers, got 0",
	"2 2":                          "line 1, column 4: N M P: want 3 numbers, got 2",
	"1 1 1 7 8/1/1":                "line 1, column 7: N M P: want 3 numbers, got 5",
	"1 x 1/1/1":                    `line 1, column 3: M: "x" is not a whole number`,
	"0 1 1/1/1":                    "line 1, column 1: N: 0 is outside 1 to 1000",
	"1 1001 1/1/1":                 "line 1, column 3: M: 1001 is outside 1 to 1000",
	"1 1 10/1/1":                   "line 1, column 5: P: 10 is outside 1 to 9",
	"1 2 2/1/12":                   "line 2, column 2: S1 S2: want 2 numbers, got 1",
	"1 2 2/1 1000000001/12":        "line 2, column 3: S2: 1000000001 is outside 1 to 1000000000",
	"1 1 1/99999999999999999999/1": "line 2, column 1: S1: 99999999999999999999 is outside 1 to 1000000000",
	"1 1 1/-1/1":                   "line 2, column 1: S1: -1 is outside 1 to 1000000000",
	"2 2 1/1/1./":                  "line 4, column 1: want 2 rows, got 1",
	"1 2 1/1/1././":                "line 4, column 1: text follows the last of 1 rows",
	"1 3 1//1//1.":                 "line 5, column 3: want 3 cells in the row, got 2",
	"1 2 1/1/1...":                 "line 3, column 3: want 2 cells in the row, got 4",
	"1 3 1/1/\u00a01가.":            `line 3, column 3: "가" is not '.', '#' or a player's digit`,
	"1 2 1/1/10":                   `line 3, column 2: "0" is not '.', '#' or a player's digit`,
	"1 2 1/1/12":                   "line 3, column 2: a castle of player 2, but P is 1",
	"1 2 2/1 1/1.":                 "line 1, column 5: player 2 has no castle",
}

func lines(text string) []byte { return []byte(strings.ReplaceAll(text, "/", "\n")) }

func TestFaultsAreLocated(t *testing.T) {
	for text, want := range faults {
		if _, err := Parse(lines(text)); err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestSpacingDoesNotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		board := anyBoard.Draw(t, "board")
		space := rapid.SampledFrom([]string{" ", "  ", "\t", "\u00a0"}).Draw(t, "space")
		lineEnd := rapid.SampledFrom([]string{"\n", "\r\n", " \n", "\n\n", "\n\t"}).Draw(t, "line end")
		text := strings.NewReplacer(" ", space, "\n", lineEnd).Replace(strings.TrimSpace(string(board.Format())))
		if got, err := Parse([]byte(text)); err != nil {
			t.Fatalf("%q is refused: %v", text, err)
		} else if !reflect.DeepEqual(got, board) {
			t.Fatalf("%q was read as %v, want %v", text, got, board)
		}
	})
}

func FuzzParse(f *testing.F) {
	for text := range faults {
		f.Add(lines(text))
	}
	f.Add(lines("2 3 2/1 1000000000/1.#/..2/"))
	f.Fuzz(func(t *testing.T, text []byte) {
		board, err := Parse(text)
		if err != nil {
			var fault *ParseError
			switch {
			case !errors.As(err, &fault):
				t.Fatalf("the error is not located: %v", err)
			case fault.Line < 1 || fault.Column < 1:
				t.Fatalf("the error is located before the text starts: %v", err)
			case fault.Line > bytes.Count(text, []byte("\n"))+2:
				t.Fatalf("the error is located beyond the text's end: %v", err)
			}
			return
		}
		if again, err := Parse(board.Format()); err != nil {
			t.Fatalf("the canonical form is refused: %v", err)
		} else if !reflect.DeepEqual(again, board) {
			t.Fatalf("the canonical form reads back as %v, want %v", again, board)
		}
		for i, count := range Solve(board) {
			if count < 1 || count > len(board.Cells) {
				t.Fatalf("player %d ends with %d castles", i+1, count)
			}
		}
	})
}
