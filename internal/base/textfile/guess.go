package textfile

import (
	"bytes"
	"unicode/utf8"
)

// Decode is for the callers that are not yet given an encoding.
func Decode(raw []byte) (Text, error) {
	switch {
	case bytes.IndexByte(raw, 0) >= 0:
		return unmarkedUTF16(raw).Decode(raw)
	case looksKorean(raw):
		return CP949.Decode(raw)
	case mostlyUTF8(raw):
		return UTF8.Decode(raw)
	default:
		return Windows1252.Decode(raw)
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
