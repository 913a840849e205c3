package problem

import (
	"regexp"
	"strings"
	"testing"
)

func TestNumbersAreThoseOfThePackageFormatsGrammar(t *testing.T) {
	grammar := regexp.MustCompile(`^[+-]?(?:\d*\.\d+|\d+\.?)(?:[Ee][+-]?\d+)?$`)
	var try func(token string)
	try = func(token string) {
		if _, got := ParseNumber([]byte(token)); got != grammar.MatchString(token) {
			t.Errorf("ParseNumber takes %q: %v", token, got)
		}
		for i := 0; len(token) < 5 && i < len("01.+-eE_"); i++ {
			try(token + "01.+-eE_"[i:i+1])
		}
	}
	try("")
	for _, word := range []string{"0x1p2", "infinity", "+Inf", "nan"} {
		if _, got := ParseNumber([]byte(word)); got {
			t.Errorf("ParseNumber takes %q", word)
		}
	}
}

func TestALongOutputIsComparedToItsEnd(t *testing.T) {
	start := strings.Repeat("123456789\n", 7000)
	for name, c := range map[string]struct {
		output string
		want   Verdict
	}{
		"identical":     {start + "12\n", Accepted},
		"other spacing": {start + " 12", Accepted},
		"differs last":  {start + "13\n", WrongAnswer},
		"ends early":    {start + "1", WrongAnswer},
		"goes on":       {start + "12\n3", WrongAnswer},
	} {
		if got, err := (Comparison{}).Compare(File{Content: []byte(start + "12\n")}, []byte(c.output)); err != nil || got.Verdict != c.want {
			t.Errorf("%s: got %s, want %s: %v", name, got.Verdict, c.want, err)
		}
	}
}
