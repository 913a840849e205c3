package language

import (
	"bytes"
	"regexp"
)

// region is what a byte of a source is part of.
type region byte

const (
	inCode region = iota
	inString
	inComment
)

// stringLiterals matches the strings of every built-in language closely enough for advice. Only those in triple quotes
// or backquotes span lines, so a quote that is never closed misleads about one line at most.
const stringLiterals = `"""(?s:.*?)(?:"""|\z)|'''(?s:.*?)(?:'''|\z)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|` + "`[^`]*`"

// separatedDigits matches a number such as 1'000 in C++, whose quote starts no string.
const separatedDigits = `\b\d\w*(?:'\w+)+`

// regions gives the region of each byte of a source. Without the language's mark for comments it is all code or strings.
func (r recipe) regions(content []byte) []region {
	expression := "(" + stringLiterals + ")|(" + separatedDigits + ")"
	if r.LineComment != "" {
		expression += "|" + regexp.QuoteMeta(r.LineComment) + ".*"
	}
	if r.BlockComment != "" {
		expression += "|(?:" + string(r.BlockComment) + ")"
	} else if r.LineComment == "//" {
		expression += `|/\*(?s:.*?)(?:\*/|\z)`
	}
	regions := make([]region, len(content))
	for _, bounds := range pattern(expression).compiled().FindAllSubmatchIndex(content, -1) {
		kind := inComment
		if bounds[2] >= 0 {
			kind = inString
		} else if bounds[4] >= 0 {
			kind = inCode
		}
		for i := bounds[0]; i < bounds[1]; i++ {
			regions[i] = kind
		}
	}
	return regions
}

// withoutComments puts spaces in their place, so that every byte keeps its offset and its line.
func withoutComments(content []byte, regions []region) []byte {
	code := bytes.Clone(content)
	for i, kind := range regions {
		if kind == inComment && code[i] != '\n' {
			code[i] = ' '
		}
	}
	return code
}
