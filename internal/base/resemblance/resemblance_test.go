package resemblance

import (
	"strings"
	"testing"
)

// written has a character for each input: a dot for a right run, ? for an unknown one, and a letter for each way of failing.
func written(text string) (b Behaviour) {
	for _, sign := range text {
		b = append(b, Outcome(strings.Trim(string(sign), ".")))
	}
	return b
}

func TestWhatIsNamed(t *testing.T) {
	loose, strict := Standard{MinMatches: 3, MinLead: 0.05}, Standard{MinMatches: 1, Strict: true}
	for name, c := range map[string]struct {
		standard Standard
		program  string
		// mistakes has a word for each, with | between its models.
		mistakes string
		want     Finding
		mistake  int
	}{
		"the same behaviour":                 {strict, "a.b...", "..cd.. a.b...", Found, 1},
		"a right program":                    {strict, "......", "......", NoneFits, 0},
		"other wrong outputs":                {strict, "x.y...", "a.b...", NoneFits, 0},
		"a further mistake":                  {strict, "aaaaaa......x", "aaaaaa.......", NoneFits, 0},
		"only a part of the mistake":         {strict, "aaaaa........", "aaaaaa.......", NoneFits, 0},
		"one other output in a rare mistake": {strict, "abcdex.......", "abcdef.......", Found, 0},
		"one other output in a common one":   {strict, "abcdex.", "abcdef.", NoneFits, 0},
		"a stopped run":                      {strict, "ab?.?.", "abc...", Found, 0},
		"twins":                              {strict, "ab....", "ab.... ab....", Ambiguous, 0},
		"near twins":                         {strict, "abcdef.......", "abcdex....... abcdef.......", Found, 1},
		"a small departure":                  {loose, "abcdef.", "abcde..", Found, 0},
		"too few matches":                    {loose, "ab....", "ab....", NoneFits, 0},
		"two models of one mistake":          {loose, "abcd..", "abxy..|xycd..|abxy..", Found, 0},
		"equal models are no tie":            {loose, "abc...", "...xyz abc...|abc...", Found, 1},
	} {
		var mistakes []Mistake
		for models := range strings.FieldsSeq(c.mistakes) {
			var mistake Mistake
			for model := range strings.SplitSeq(models, "|") {
				mistake = append(mistake, written(model))
			}
			mistakes = append(mistakes, mistake)
		}
		if fit, got := c.standard.Closest(written(c.program), mistakes); got != c.want || fit.Mistake != c.mistake {
			t.Errorf("%s: the finding is %d with mistake %d, want %d with %d", name, got, fit.Mistake, c.want, c.mistake)
		}
	}
}
