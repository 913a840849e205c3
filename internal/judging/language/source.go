package language

import (
	"bytes"
	"cmp"
	"regexp"
	"unicode"

	"judge/internal/base/message"
	"judge/internal/value/program"
)

// cleanSource is what the compiler gets. Every line keeps its number.
type cleanSource struct {
	name    string
	content []byte
	notices []message.Message
	// others are the source's further files.
	others []program.File
	// The rest are as in program.Additions.
	added    []program.File
	entry    string
	apart    []string
	mismatch message.Message
	noise    *regexp.Regexp
}

// pythonEncoding finds a declaration on either of the first two lines, which would misread the UTF-8 copy.
var pythonEncoding = regexp.MustCompile(`\A((?:[ \t]*(?:#.*)?\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+`)

func (r recipe) clean(given program.Source) (cleanSource, error) {
	text, err := given.Text()
	if err != nil {
		return cleanSource{}, err
	}
	source := cleanSource{name: r.Source, content: text.Content, notices: text.Notices()}
	if r.ID == scriptID {
		return source, nil
	}
	if text.Assumed {
		source.content = r.withInertComments(source.content)
	}
	// A web page turns spaces inside strings into odd ones too, so all are replaced. A file that has them
	// only inside strings means them.
	if at := oddSpaceOutsideQuotes(source.content); at >= 0 {
		source.notices = append(source.notices, message.New("notice.odd-spaces-from", "Line", lineAt(source.content, at)))
		source.content = bytes.Map(plainSpace, source.content)
	}
	switch r.Dialect {
	case javaDialect:
		if name := cmp.Or(publicJavaType(source.content), javaTypeNamedBy(given.Main().Path)); name != "" {
			source.name = name + ".java"
		}
	case pythonDialect:
		source.content = pythonEncoding.ReplaceAll(source.content, []byte("${1}utf-8"))
	}
	return source, nil
}

// plainSpace turns a no-break or wide space into an ordinary one, and drops one with no width.
func plainSpace(r rune) rune {
	switch {
	case r == '\u200B' || r == '\u2060' || r == '\uFEFF':
		return -1
	case unicode.Is(unicode.Zs, r):
		return ' '
	default:
		return r
	}
}

// oddSpaceOutsideQuotes gives the offset of the first one, or -1.
func oddSpaceOutsideQuotes(content []byte) int {
	var quote rune
	escaped := false
	for at, r := range string(content) {
		switch {
		case r == '\n':
			quote, escaped = 0, false
		case escaped:
			escaped = false
		case quote != 0:
			escaped = r == '\\'
			if r == quote {
				quote = 0
			}
		case r == '"' || r == '\'':
			quote = r
		case plainSpace(r) != r:
			return at
		}
	}
	return -1
}

func lineAt(content []byte, offset int) int { return 1 + bytes.Count(content[:offset], []byte("\n")) }
