package textfile

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Encoding is a character encoding, under the name that users are shown.
type Encoding string

// The encodings that Decode recognises.
const (
	UTF8        Encoding = "UTF-8"
	UTF16LE     Encoding = "UTF-16LE"
	UTF16BE     Encoding = "UTF-16BE"
	UTF32LE     Encoding = "UTF-32LE"
	UTF32BE     Encoding = "UTF-32BE"
	CP949       Encoding = "CP949"
	Windows1252 Encoding = "Windows-1252"
)

// UTF-32LE comes first because its mark starts with that of UTF-16LE.
var byteOrderMarks = []struct {
	mark     string
	encoding Encoding
}{
	{"\xFF\xFE\x00\x00", UTF32LE},
	{"\x00\x00\xFE\xFF", UTF32BE},
	{"\xFF\xFE", UTF16LE},
	{"\xFE\xFF", UTF16BE},
	{"\xEF\xBB\xBF", UTF8},
}

func detect(raw []byte) (encoding Encoding, body []byte, hadBOM bool) {
	for _, bom := range byteOrderMarks {
		if body, found := bytes.CutPrefix(raw, []byte(bom.mark)); found {
			return bom.encoding, body, true
		}
	}
	switch {
	case bytes.IndexByte(raw, 0) >= 0:
		return unmarkedUTF16(raw), raw, false
	case utf8.Valid(raw):
		return UTF8, raw, false
	case looksKorean(raw):
		return CP949, raw, false
	case mostlyUTF8(raw):
		return UTF8, raw, false
	default:
		return Windows1252, raw, false
	}
}

func (e Encoding) decode(body []byte) ([]byte, error) {
	switch e {
	case UTF16LE:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Bytes(body)
	case UTF16BE:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder().Bytes(body)
	case UTF32LE:
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM).NewDecoder().Bytes(body)
	case UTF32BE:
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM).NewDecoder().Bytes(body)
	case CP949:
		return korean.EUCKR.NewDecoder().Bytes(body)
	case Windows1252:
		return charmap.Windows1252.NewDecoder().Bytes(body)
	default:
		if utf8.Valid(body) {
			return body, nil
		}
		return bytes.ToValidUTF8(body, []byte("\uFFFD")), nil
	}
}

// unmarkedUTF16 finds the byte order from the zero half of ASCII characters.
// It returns UTF8 for anything else, whose zero bytes then mark it as binary.
func unmarkedUTF16(raw []byte) Encoding {
	var zeros [2]int
	for i, b := range raw {
		if b == 0 {
			zeros[i%2]++
		}
	}
	characters := len(raw) / 2
	switch {
	case len(raw)%2 != 0:
		return UTF8
	case zeros[1]*4 > characters && zeros[0]*8 < zeros[1]:
		return UTF16LE
	case zeros[0]*4 > characters && zeros[1]*8 < zeros[0]:
		return UTF16BE
	default:
		return UTF8
	}
}

// looksKorean asks that most non-ASCII characters be everyday Hangul, jamo or symbols. Validity alone
// proves little: in Windows-1252 a curly apostrophe before a letter is also a valid, rare CP949 syllable.
func looksKorean(raw []byte) bool {
	everyday, other := 0, 0
	for i := 0; i < len(raw); i++ {
		lead := raw[i]
		if lead < utf8.RuneSelf {
			continue
		}
		if i+1 == len(raw) || raw[i+1] < 0xA1 {
			other++
			continue
		}
		i++
		if lead >= 0xB0 && lead <= 0xC8 || lead >= 0xA1 && lead <= 0xA9 {
			everyday++
		} else {
			other++
		}
	}
	return everyday > other
}

// mostlyUTF8 recognises a UTF-8 file into which a few bytes of something else were pasted.
func mostlyUTF8(raw []byte) bool {
	valid, invalid := 0, 0
	for len(raw) > 0 {
		r, size := utf8.DecodeRune(raw)
		switch {
		case size > 1:
			valid++
		case r == utf8.RuneError:
			invalid++
		}
		raw = raw[size:]
	}
	return valid > invalid
}
