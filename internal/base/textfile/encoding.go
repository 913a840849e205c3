package textfile

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"judge/internal/base/message"
)

// Encoding is a character encoding, under the name that users are shown. Names are stored, so none may change.
// The empty one stands for Windows-1252.
type Encoding string

// The encodings that code refers to. Offered lists all of them.
const (
	UTF8        Encoding = "UTF-8"
	UTF16LE     Encoding = "UTF-16LE"
	UTF16BE     Encoding = "UTF-16BE"
	UTF32LE     Encoding = "UTF-32LE"
	UTF32BE     Encoding = "UTF-32BE"
	CP949       Encoding = "CP949"
	Windows1252 Encoding = "Windows-1252"
)

// Choice is an encoding on offer.
type Choice struct {
	Encoding Encoding
	// Script names, for a person who has to choose, the writing that the encoding is for.
	Script message.Message
	codec  encoding.Encoding
	// aliases are names in common use that neither IANA nor the HTML standard lists.
	aliases []string
}

var (
	western        = message.New("script.western")
	central        = message.New("script.central")
	northern       = message.New("script.northern")
	cyrillic       = message.New("script.cyrillic")
	greek          = message.New("script.greek")
	turkish        = message.New("script.turkish")
	hebrew         = message.New("script.hebrew")
	arabic         = message.New("script.arabic")
	japaneseScript = message.New("script.japanese")
	chineseScript  = message.New("script.simplified-chinese")
	unicodeScript  = message.New("script.unicode")
)

// choices has every encoding of the library but those that give ASCII bytes another meaning, since under them no
// program would compile: EBCDIC, ISO-2022-JP and HZ. Files in the last two are valid UTF-8 in any case.
var choices = []Choice{
	{CP949, message.New("script.korean"), korean.EUCKR, []string{"MS949", "UHC", "EUCKR"}},
	{Windows1252, western, charmap.Windows1252, nil},
	{"ISO-8859-1", western, charmap.ISO8859_1, nil},
	{"ISO-8859-3", western, charmap.ISO8859_3, nil},
	{"ISO-8859-14", western, charmap.ISO8859_14, nil},
	{"ISO-8859-15", western, charmap.ISO8859_15, nil},
	{"MacRoman", western, charmap.Macintosh, nil},
	{"CP437", western, charmap.CodePage437, nil},
	{"CP850", western, charmap.CodePage850, nil},
	{"CP858", western, charmap.CodePage858, nil},
	{"CP860", western, charmap.CodePage860, nil},
	{"CP863", western, charmap.CodePage863, nil},
	{"Shift_JIS", japaneseScript, japanese.ShiftJIS, []string{"CP932"}},
	{"EUC-JP", japaneseScript, japanese.EUCJP, nil},
	{"GBK", chineseScript, simplifiedchinese.GBK, nil},
	{"GB18030", chineseScript, simplifiedchinese.GB18030, nil},
	{"Big5", message.New("script.traditional-chinese"), traditionalchinese.Big5, []string{"CP950"}},
	{"Windows-1250", central, charmap.Windows1250, nil},
	{"ISO-8859-2", central, charmap.ISO8859_2, nil},
	{"ISO-8859-16", central, charmap.ISO8859_16, nil},
	{"CP852", central, charmap.CodePage852, nil},
	{"Windows-1257", northern, charmap.Windows1257, nil},
	{"ISO-8859-4", northern, charmap.ISO8859_4, nil},
	{"ISO-8859-10", northern, charmap.ISO8859_10, nil},
	{"ISO-8859-13", northern, charmap.ISO8859_13, nil},
	{"CP865", northern, charmap.CodePage865, nil},
	{"Windows-1251", cyrillic, charmap.Windows1251, nil},
	{"KOI8-R", cyrillic, charmap.KOI8R, nil},
	{"KOI8-U", cyrillic, charmap.KOI8U, nil},
	{"ISO-8859-5", cyrillic, charmap.ISO8859_5, nil},
	{"MacCyrillic", cyrillic, charmap.MacintoshCyrillic, nil},
	{"CP855", cyrillic, charmap.CodePage855, nil},
	{"CP866", cyrillic, charmap.CodePage866, nil},
	{"Windows-1253", greek, charmap.Windows1253, nil},
	{"ISO-8859-7", greek, charmap.ISO8859_7, nil},
	{"Windows-1254", turkish, charmap.Windows1254, nil},
	{"ISO-8859-9", turkish, charmap.ISO8859_9, nil},
	{"Windows-1255", hebrew, charmap.Windows1255, nil},
	{"ISO-8859-8", hebrew, charmap.ISO8859_8, nil},
	{"CP862", hebrew, charmap.CodePage862, nil},
	{"Windows-1256", arabic, charmap.Windows1256, nil},
	{"ISO-8859-6", arabic, charmap.ISO8859_6, nil},
	{"Windows-874", message.New("script.thai"), charmap.Windows874, []string{"CP874"}},
	{"Windows-1258", message.New("script.vietnamese"), charmap.Windows1258, nil},
	{UTF8, unicodeScript, unicode.UTF8, nil},
	{UTF16LE, unicodeScript, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), nil},
	{UTF16BE, unicodeScript, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), nil},
	{UTF32LE, unicodeScript, utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), nil},
	{UTF32BE, unicodeScript, utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), nil},
}

// Offered lists the encodings that a user can choose, with those of one script together.
func Offered() []Choice { return slices.Clone(choices) }

var withoutPunctuation = strings.NewReplacer("-", "", "_", "", " ", "")

// ParseEncoding finds an encoding by any of its usual names, and refuses an unknown one with a message.Message.
// An empty name gives the empty Encoding.
func ParseEncoding(name string) (Encoding, error) {
	if name = strings.TrimSpace(name); name == "" {
		return "", nil
	}
	isName := func(known string) bool {
		return strings.EqualFold(withoutPunctuation.Replace(known), withoutPunctuation.Replace(name))
	}
	// Each index gives nil for a name that it lacks.
	registered, _ := ianaindex.IANA.Encoding(name)
	labelled, _ := htmlindex.Get(name)
	var names []string
	for _, choice := range choices {
		if isName(string(choice.Encoding)) || slices.ContainsFunc(choice.aliases, isName) || choice.codec == cmp.Or(registered, labelled) {
			return choice.Encoding, nil
		}
		names = append(names, string(choice.Encoding))
	}
	const longest = 40
	return "", message.New("encoding.unknown", "Name", Printable([]byte(name[:min(len(name), longest)])), "Offered", strings.Join(names, ", "))
}

// UnmarshalText is ParseEncoding, for flags and form fields.
func (e *Encoding) UnmarshalText(name []byte) (err error) {
	*e, err = ParseEncoding(string(name))
	return err
}

// ForLanguage is what Excel and other Windows programs save in for a user with a language such as "ko".
func ForLanguage(language string) Encoding {
	if language == "ko" {
		return CP949
	}
	return Windows1252
}

// ForLocale is the encoding that the locale in an environment points to: the one that it names, as ja_JP.SJIS does, or
// else its language's. It is empty where that would only be the default.
func ForLocale(getenv func(string) string) Encoding {
	locale, _, _ := strings.Cut(cmp.Or(getenv("LC_ALL"), getenv("LC_CTYPE"), getenv("LANG")), "@")
	place, charset, _ := strings.Cut(locale, ".")
	if named, _ := ParseEncoding(charset); named != "" && named != UTF8 {
		return named
	}
	if language, _, _ := strings.Cut(place, "_"); ForLanguage(language) != Windows1252 {
		return ForLanguage(language)
	}
	return ""
}

func (e Encoding) isWide() bool {
	return slices.Contains([]Encoding{UTF16LE, UTF16BE, UTF32LE, UTF32BE}, e)
}

// toUTF8 puts U+FFFD in the place of bytes that mean nothing in the encoding.
func (e Encoding) toUTF8(raw []byte) ([]byte, error) {
	at := slices.IndexFunc(choices, func(c Choice) bool { return c.Encoding == e })
	switch {
	case at < 0:
		return nil, fmt.Errorf("unknown encoding %q", string(e))
	case e != UTF8:
		return choices[at].codec.NewDecoder().Bytes(raw)
	case utf8.Valid(raw):
		return raw, nil
	default:
		return bytes.ToValidUTF8(raw, []byte("\uFFFD")), nil
	}
}
