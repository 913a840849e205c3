package language

import (
	"regexp"
	"slices"
)

// maxTypeNameBytes leaves room for an extension within a file name.
const maxTypeNameBytes = 200

// javaToken matches comments and literals whole, so that nothing inside them is taken for code.
var javaToken = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|"""(?:\\.|.)*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|` +
	`[\p{L}\p{Sc}\p{Pc}][\p{L}\p{N}\p{M}\p{Sc}\p{Pc}]*|[{}()]`)

// publicJavaType is the name that javac demands for the file, or "" if any will do.
func publicJavaType(source []byte) string {
	depth, public, named := 0, false, false
	for _, match := range javaToken.FindAll(source, -1) {
		switch token := string(match); {
		case token[0] == '/' || token[0] == '"' || token[0] == '\'':
		case token == "{" || token == "(":
			depth++
		case token == "}" || token == ")":
			depth--
			public = public && (depth > 0 || token == ")")
		case depth > 0:
		case named:
			if len(token) > maxTypeNameBytes {
				return ""
			}
			return token
		case token == "public":
			public = true
		default:
			named = public && slices.Contains([]string{"class", "interface", "enum", "record"}, token)
		}
	}
	return ""
}

// javaFileName is compiled when it is first used, since that takes milliseconds.
const javaFileName pattern = `^(\pL[\pL\pN_]{0,48})\.(?i:java)$`

// javaTypeNamedBy is "" for a file whose name no type could have.
func javaTypeNamedBy(fileName string) string {
	if match := javaFileName.compiled().FindStringSubmatch(fileName); match != nil {
		return match[1]
	}
	return ""
}
