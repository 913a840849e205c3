package explain

import "testing"

func TestPresentation(t *testing.T) {
	for output, want := range map[string]string{
		"[13, 5]": outputFormat, "135": outputFormat, "13.0 5.0": outputFormat, "Player 1: 13\nPlayer 2: 5\n": outputFormat,
		"Enter N: 13 5": extraOutput, "turn 1\n13\n5\n": extraOutput, "13 5 0 0": extraOutput, "step 7\nans=[13, 5]": extraOutput,
		"13 6": "", "5 13": "", "113 5": "", "": "",
	} {
		if got := presentation([]byte("13 5\n"), []byte(output)); got != want {
			t.Errorf("%q is %q, not %q", output, got, want)
		}
	}
}
