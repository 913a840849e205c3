package language

import (
	"cmp"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"judge/internal/base/textfile"
	"judge/internal/value/program"
)

// foreignText gives bytes as a comment in some other encoding has them, with many of the troublesome kinds.
func foreignText(random *rand.Rand) string {
	troublesome := []string{
		"\x95\x5C", "\x83\x5Cu", "\xB3\x5C\x5Cu", "\x81\x5C \t", // The second byte is a backslash in Shift_JIS, GBK or Big5.
		"\x85", "\xA0", "\\\xA0", "\\ \xA0", "\xAD", // A control character, a space or a soft hyphen in Latin-1.
		"\xE2\x80\xA8", "\x81\x36\xA6\x35", "\x81\x36\xA6\x36", // Line and paragraph separators in UTF-8 and GB18030.
		"\xE2\x80\xAE", "\x84\x31\x95\x33", "*\xE2\x80\x8B/", // An override of direction, and characters with no width.
		"\x8E", "\x8F\xA1", "\x81\x30", "\x81\x30\x81", // Characters that are cut short.
		" it's ", ` "`,
	}
	text := []byte{0xFF}
	for range random.IntN(6) {
		switch lead := byte(0x80 + random.IntN(0x80)); random.IntN(3) {
		case 0:
			text = append(text, lead)
		case 1:
			text = append(text, lead, byte(0x40+random.IntN(0x3F)))
		default:
			text = append(text, troublesome[random.IntN(len(troublesome))]...)
		}
	}
	return string(text)
}

// These model the strictest of the compilers, and share nothing with the code under test.
var (
	splicedLine   = regexp.MustCompile(`\\[ \t\v\f]*\n`)
	refusedAnyway = regexp.MustCompile(`\\u|[\x00\x{FEFF}\x{202A}-\x{202E}\x{2066}-\x{2069}]`)
)

// commented is a program with comments at each TEXT, and the pattern that finds them.
type commented struct {
	shape   string
	comment *regexp.Regexp
}

const restOfLine = `[^\n\x{85}\x{2028}\x{2029}]*`

// commentedPrograms are listed under a language's id, or else under its mark for a comment.
var commentedPrograms = map[string]commented{
	"//": {
		"//TEXT\na = 1'000; // TEXT\r\n/*TEXT*/b/*TEXT\nTEXT*/ = \"http://\\\\\"; //TEXT\nc = '\"'; /* TEXT */ d \\\n//TEXT",
		regexp.MustCompile(`//` + restOfLine + `|(?s:/\*.*?\*/)`),
	},
	"#":       {"#TEXT\na = 1 # TEXT\r\nb = '\"' \\\n + c #TEXT\n#TEXT", regexp.MustCompile(`#` + restOfLine)},
	"haskell": {"--TEXT\na = 1 -- TEXT\r\n{-TEXT\nTEXT-}b = '\"' --TEXT", regexp.MustCompile(`--[ \pL]` + restOfLine + `|(?s:\{-.*?-\})`)},
	"pascal":  {"//TEXT\na := 1; // TEXT\r\n(*TEXT\nTEXT*)b := '\"' //TEXT", regexp.MustCompile(`//` + restOfLine + `|(?s:\(\*.*?\*\))`)},
}

func (c commented) codeOf(content []byte) string {
	code := strings.ReplaceAll(splicedLine.ReplaceAllString(string(content), ""), `"http://\\"`, "address")
	return c.comment.ReplaceAllString(code, " ")
}

func TestCommentsLeaveTheSameCodeUnderEveryEncoding(t *testing.T) {
	recipes, err := loadRecipes("")
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	tried := map[[3]string]bool{}
	for _, r := range recipes {
		syntax := [3]string{r.LineComment, string(r.BlockComment), string(r.Dialect)}
		if tried[syntax] {
			continue
		}
		tried[syntax] = true
		c := cmp.Or(commentedPrograms[r.ID], commentedPrograms[r.LineComment])
		shape := c.shape
		if shape == "" {
			t.Fatalf("no program here has the comments of %s", r.ID)
		}
		want := c.codeOf([]byte(strings.ReplaceAll(shape, "\r", "")))
		for range 10 {
			raw := shape
			for strings.Contains(raw, "TEXT") {
				raw = strings.Replace(raw, "TEXT", foreignText(random), 1)
			}
			for _, choice := range textfile.Offered() {
				source, err := r.clean(program.SingleFile("", r.ID, []byte(raw)).WithEncoding(choice.Encoding))
				fault := ""
				switch {
				case err != nil:
					fault = "is refused: " + err.Error()
				case !utf8.Valid(source.content):
					fault = "is not UTF-8"
				case refusedAnyway.Match(source.content):
					fault = "has what the compiler refuses even in a comment"
				case c.codeOf(source.content) != want:
					fault = "has other code"
				}
				if fault != "" {
					t.Fatalf("in %s under %s, %q became %q, which %s", r.ID, choice.Encoding, raw, source.content, fault)
				}
			}
		}
	}
}

func TestOnlyCommentsAreMadeInert(t *testing.T) {
	const raw = "#define A \"\xE9\\u00e9\xE9\\n\" \xE9\\\n// plain \\\n/*\xE9*/\"\xE9\\u00e9\""
	source, err := recipe{LineComment: "//"}.clean(program.SingleFile("", "c", []byte(raw)))
	if want := strings.ReplaceAll(raw, "\xE9", "é"); err != nil || string(source.content) != want {
		t.Errorf("got %q, %v; want %q", source.content, err, want)
	}
}
