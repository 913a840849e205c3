package problem

import "testing"

func TestCompareTokens(t *testing.T) {
	for output, want := range map[string]string{
		"3 10\n": "", "3 10 ": "", "\n3\r\n\t10": "",
		"": "compare.no-output", "3": "compare.too-short", "3 10 0": "compare.too-long",
		"3 1 0": "compare.different", "03 10": "compare.different", "3\u00A010": "compare.different",
	} {
		if got := CompareTokens([]byte("3 10\n"), []byte(output)); got.Reason.ID != want || (got.Verdict == Accepted) != (want == "") {
			t.Errorf("%q gave %+v", output, got)
		}
	}
}
