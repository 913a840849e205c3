package naming

import (
	"slices"
	"testing"
)

func TestTakeGivesEachNameOnce(t *testing.T) {
	for name, c := range map[string]struct{ inUse, starts, want []string }{
		"a free name":              {nil, []string{"a"}, []string{"a.in"}},
		"a repeated name":          {nil, []string{"a", "a", "a"}, []string{"a.in", "a-2.in", "a-3.in"}},
		"another case":             {[]string{"Big.IN"}, []string{"bIG"}, []string{"bIG-2.in"}},
		"a number that is in use":  {[]string{"a.in", "a-2.in"}, []string{"a"}, []string{"a-3.in"}},
		"a name given as numbered": {nil, []string{"a", "a", "a-2"}, []string{"a.in", "a-2.in", "a-2-2.in"}},
		"another ending":           {[]string{"a.ans"}, []string{"a"}, []string{"a.in"}},
	} {
		names, got := Set{}, []string(nil)
		for _, used := range c.inUse {
			names.Add(used)
		}
		for _, start := range c.starts {
			got = append(got, names.Take(start, ".in"))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
