package textfile

import (
	"errors"
	"testing"
)

func TestDecode(t *testing.T) {
	for raw, want := range map[string]string{
		"a\r\nb\rc\r\r\n":                   "a\nb\nc\n",
		"\xEF\xBB\xBF\xEF\xBB\xBFa\x1A":     "a",
		"\xFF\xFEa\x00\r\x00\n\x00\x5C\xD5": "a\n한",
		"\x00a\x00b\x00\n":                  "ab\n",
		"// \xC7\xD1\xB1\xDB":               "// 한글",
		"Jos\xE9 doesn\x92t":                "José doesn’t",
		"한글 확장 \xE9":                        "한글 확장 \uFFFD",
	} {
		if text, err := Decode([]byte(raw)); err != nil || string(text.Content) != want {
			t.Errorf("%q gave %q, %v", raw, text.Content, err)
		}
	}
	for _, raw := range []string{"\x7FELF\x02\x01\x01\x00\x00\x00", "PK\x03\x04\x14\x00\x00", "\xCA\xFE\xBA\xBE\x00\x00\x00\x3D"} {
		if _, err := Decode([]byte(raw)); !errors.Is(err, ErrBinary) {
			t.Errorf("%q is not taken for binary", raw)
		}
	}
}
