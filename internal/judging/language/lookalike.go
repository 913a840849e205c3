package language

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"judge/internal/base/message"
)

// maxLookAlikes is how many different characters are named, each at its first line.
const maxLookAlikes = 4

// typographic gives, for what a programmer types, the characters that slides and word processors make of it.
var typographic = map[string]string{
	`"`: "“”„‟″«»", "'": "‘’‚‛′´ʼ", "-": "‐‑‒–—―−", "*": "×∗", "/": "÷⁄∕", `\`: "₩∖", "|": "∣│", "^": "ˆ", "~": "˜∼",
	"<=": "≤", ">=": "≥", "!=": "≠", "->": "→", "<-": "←", "=>": "⇒",
}

// plainForm gives the ASCII that a character is mistaken for, which is empty for one that cannot be seen.
func plainForm(r rune) (plain string, mistakable bool) {
	if r < utf8.RuneSelf {
		return "", false
	}
	if unicode.In(r, unicode.Cf, unicode.Z) {
		return "", true
	}
	for plain, variants := range typographic {
		if strings.ContainsRune(variants, r) {
			return plain, true
		}
	}
	// Unicode itself knows the full-width forms, the ligatures and the ellipsis.
	plain = norm.NFKC.String(string(r))
	return plain, !strings.ContainsFunc(plain, func(r rune) bool { return r >= utf8.RuneSelf })
}

// lookAlikes gives a notice for each character that looks like an ASCII one and is not. Those in code explain a compile
// error, and those in strings a wrong output. Comments may hold anything.
func lookAlikes(content []byte, regions []region) (inTheCode, inStrings []message.Message) {
	type finding struct {
		character rune
		inCode    bool
	}
	named, start, number := map[finding]bool{}, 0, 0
	for line := range bytes.Lines(content) {
		lineRegions := regions[start : start+len(line)]
		start, number = start+len(line), number+1
		// Where one quote of a pair is curly, the strings of the line are not where they seem to be.
		unpaired := hasUnpairedQuote(line, lineRegions)
		for at, r := range string(line) {
			plain, mistakable := plainForm(r)
			found := finding{r, lineRegions[at] == inCode || unpaired}
			if !mistakable || lineRegions[at] == inComment || named[found] {
				continue
			}
			named[found] = true
			if notice := lookAlikeNotice(r, plain, number); found.inCode {
				inTheCode = append(inTheCode, notice)
			} else {
				inStrings = append(inStrings, notice)
			}
		}
	}
	return inTheCode[:min(len(inTheCode), maxLookAlikes)], inStrings[:min(len(inStrings), maxLookAlikes)]
}

func hasUnpairedQuote(line []byte, regions []region) bool {
	for at, b := range line {
		if b == '"' && regions[at] == inCode {
			return true
		}
	}
	return false
}

func lookAlikeNotice(r rune, plain string, line int) message.Message {
	code := fmt.Sprintf("%U", r)
	if plain == "" {
		return message.New("notice.invisible-character", "Line", line, "Code", code)
	}
	return message.New("notice.look-alike", "Line", line, "Character", string(r), "Code", code, "Plain", plain)
}
