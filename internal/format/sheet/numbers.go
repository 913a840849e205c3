package sheet

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// exactDigits is how many digits of a number a spreadsheet keeps. It turns any further ones into zeros.
const exactDigits = 15

// digitFormat is a number format that is part of an identifier, such as 00000000 for leading zeros or 0000-00000.
// Each digitPlace in it stands for a digit. It is empty for any other format, which only changes a number's look.
type digitFormat string

const (
	digitPlace     = "\x00"
	maxFormatBytes = 64
)

var (
	// formatPiece is quoted text, an escaped character, padding, or a single character.
	formatPiece = regexp.MustCompile(`"[^"]*"|[\\_].|.`)
	onlyDigits  = regexp.MustCompile(`^\d+$`)
)

func newDigitFormat(code string) digitFormat {
	if code, _, _ = strings.Cut(code, ";"); len(code) > maxFormatBytes || !strings.Contains(code, "00") {
		return ""
	}
	var format strings.Builder
	for _, piece := range formatPiece.FindAllString(code, -1) {
		switch piece[0] {
		case '0':
			format.WriteString(digitPlace)
		case '"', '\\', '-', ' ':
			format.WriteString(strings.Trim(piece, `"\`))
		case '_':
		default:
			return ""
		}
	}
	return digitFormat(strings.TrimSpace(format.String()))
}

// apply pads with zeros, and gives the first place any digits that the format has no room for.
func (f digitFormat) apply(digits string) string {
	places := strings.Count(string(f), digitPlace)
	if places == 0 {
		return digits
	}
	digits = strings.Repeat("0", max(0, places-len(digits))) + digits
	var text strings.Builder
	for _, b := range []byte(f) {
		if b != digitPlace[0] {
			text.WriteByte(b)
			continue
		}
		places--
		text.WriteString(digits[:len(digits)-places])
		digits = digits[len(digits)-places:]
	}
	return text.String()
}

// numberText gives a whole number with all of its digits, however narrow its column is. One that a spreadsheet
// has rounded comes in scientific notation, as it would in a CSV file.
func numberText(stored string, format digitFormat) string {
	digits := strings.TrimSpace(stored)
	if len(digits) > maxFormatBytes {
		return stored
	}
	number, err := strconv.ParseFloat(digits, 64)
	if err != nil || number < 0 || number != math.Trunc(number) {
		return stored
	}
	plain := onlyDigits.MatchString(digits)
	if number >= math.Pow10(exactDigits) && (!plain || strings.Trim(digits[exactDigits:], "0") == "") {
		return strconv.FormatFloat(number, 'E', -1, 64)
	}
	if !plain {
		digits = strconv.FormatFloat(number, 'f', -1, 64)
	}
	return format.apply(digits)
}
