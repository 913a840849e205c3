package textfile

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"

	"judge/internal/base/message"
)

func TestUnicodeReadsTheSameUnderEverySetting(t *testing.T) {
	for raw, want := range map[string]string{
		"a\r\nb\rc\r\r\n":                   "a\nb\nc\n",
		"\xEF\xBB\xBF\xEF\xBB\xBFa\x1A":     "a",
		"\xFF\xFEa\x00\r\x00\n\x00\x5C\xD5": "a\n한",
		"\xFE\xFF\x00a\xD5\x5C":             "a한",
		"\xFF\xFE\x00\x00a\x00\x00\x00":     "a",
		"¡Éxito! 한글":                        "¡Éxito! 한글",
	} {
		for _, choice := range Offered() {
			switch text, err := choice.Encoding.Decode([]byte(raw)); {
			case err != nil || string(text.Content) != want:
				t.Errorf("%q under %s gave %q, %v", raw, choice.Encoding, text.Content, err)
			case text.Assumed:
				t.Errorf("%q under %s is not taken for Unicode", raw, choice.Encoding)
			}
		}
	}
}

func TestOtherFilesAreReadInTheNamedEncodingWithANotice(t *testing.T) {
	for _, c := range []struct {
		setting, used Encoding
		raw, want     string
	}{
		{"", Windows1252, "\xA1\xC9xito!", "¡Éxito!"},
		{Windows1252, Windows1252, "Jos\xE9 doesn\x92t", "José doesn’t"},
		{Windows1252, Windows1252, "// \xC7\xD1\xB1\xDB", "// ÇÑ±Û"},
		{CP949, CP949, "// \xC7\xD1\xB1\xDB \x8C\x63", "// 한글 똠"},
		{"Windows-1250", "Windows-1250", "\xA3ukasz Dvo\xF8\xE1k", "Łukasz Dvořák"},
		{"GBK", "GBK", "\xD5\xC5\xCE\xB0", "张伟"},
		{"Shift_JIS", "Shift_JIS", "\x95\x5C\n", "表\n"},
		{UTF8, UTF8, "한글 확장 \xE9", "한글 확장 \uFFFD"},
		{UTF16BE, UTF16BE, "\x00a\x00b\x00\n", "ab\n"},
		{UTF16LE, UTF8, "caf\xE9\n", "caf\uFFFD\n"},
	} {
		text, err := c.setting.Decode([]byte(c.raw))
		if err != nil || string(text.Content) != c.want {
			t.Errorf("%q under %q gave %q, %v; want %q", c.raw, c.setting, text.Content, err, c.want)
		}
		said := strings.Join(message.English.Texts(text.Notices()), " ")
		if !strings.Contains(said, "read as "+string(c.used)) || !strings.Contains(said, "--encoding") {
			t.Errorf("the notice for %q under %q is %q", c.raw, c.setting, said)
		}
	}
}

func TestBinaryFilesAreRefusedUnderEverySetting(t *testing.T) {
	for _, raw := range []string{"\x7FELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00", "PK\x03\x04\x14\x00\x00\x00\x00\x00\x00\x00"} {
		for _, choice := range Offered() {
			if _, err := choice.Encoding.Decode([]byte(raw)); !errors.Is(err, ErrBinary) {
				t.Errorf("%q is not taken for binary under %s", raw, choice.Encoding)
			}
		}
	}
	for _, raw := range []string{"\xCA\xFE\xBA\xBE\x00\x00\x00\x3D", "a\x00b\x00\n\x00"} {
		if _, err := Windows1252.Decode([]byte(raw)); !errors.Is(err, ErrBinary) {
			t.Errorf("%q is not taken for binary", raw)
		}
	}
}

func TestEveryEncodingOfTheLibraryThatKeepsASCIIIsOffered(t *testing.T) {
	const code = "int main() { return ~a[0]; } // \x1B$B\n"
	// The first four have the same tables as ISO-8859-6 and ISO-8859-8, and the last is no encoding of text.
	repeats := []encoding.Encoding{charmap.ISO8859_6E, charmap.ISO8859_6I, charmap.ISO8859_8E, charmap.ISO8859_8I, charmap.XUserDefined}
	for _, codec := range slices.Concat(charmap.All, japanese.All, korean.All, simplifiedchinese.All, traditionalchinese.All) {
		read, _ := codec.NewDecoder().String(code)
		offered := slices.ContainsFunc(choices, func(c Choice) bool { return c.codec == codec })
		if want := read == code && !slices.Contains(repeats, codec); offered != want {
			t.Errorf("%v is offered: %t, want %t", codec, offered, want)
		}
	}
}

func TestEncodingsAreFoundByTheirUsualNames(t *testing.T) {
	names := map[string]Encoding{
		"": "", "cp949": CP949, "EUC-KR": CP949, "MS949": CP949, "windows-949": CP949, "cp1250": "Windows-1250", "latin1": "ISO-8859-1",
		"sjis": "Shift_JIS", "shift-jis": "Shift_JIS", "cp932": "Shift_JIS", "eucJP": "EUC-JP", "GB2312": "GBK", "cp936": "GBK",
		"utf8": UTF8, "IBM866": "CP866", "macintosh": "MacRoman",
	}
	for _, choice := range Offered() {
		names[string(choice.Encoding)] = choice.Encoding
	}
	for name, want := range names {
		if got, err := ParseEncoding(name); err != nil || got != want {
			t.Errorf("%q gave %q, %v; want %q", name, got, err, want)
		}
	}
	for _, name := range []string{"klingon", "ISO-2022-JP", "IBM037"} {
		if _, err := ParseEncoding(name); err == nil || !strings.Contains(err.Error(), "Windows-1250") {
			t.Errorf("%q gave %v, and not the list of encodings", name, err)
		}
	}
}

func TestTheLocaleGivesAnEncoding(t *testing.T) {
	for _, c := range []struct {
		environment map[string]string
		want        Encoding
	}{
		{nil, ""},
		{map[string]string{"LANG": "en_US.UTF-8"}, ""},
		{map[string]string{"LANG": "kok_IN"}, ""},
		{map[string]string{"LANG": "ko_KR.UTF-8"}, CP949},
		{map[string]string{"LANG": "ja_JP.SJIS"}, "Shift_JIS"},
		{map[string]string{"LANG": "de_DE.ISO-8859-15@euro"}, "ISO-8859-15"},
		{map[string]string{"LANG": "en_US.UTF-8", "LC_CTYPE": "ko"}, CP949},
		{map[string]string{"LANG": "ko_KR", "LC_CTYPE": "ko_KR", "LC_ALL": "C"}, ""},
	} {
		if got := ForLocale(func(name string) string { return c.environment[name] }); got != c.want {
			t.Errorf("%v gave %q, want %q", c.environment, got, c.want)
		}
	}
}
