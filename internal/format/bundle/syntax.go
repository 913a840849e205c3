package bundle

import (
	"cmp"
	"regexp"
)

// syntax is as much of a language as it takes to find the file that a program starts from.
type syntax struct {
	// comment matches strings too, so that nothing inside one is taken for a comment.
	comment *regexp.Regexp
	// main finds where a program starts. It is nil for a script, which runs from its top.
	main *regexp.Regexp
	// loads captures the path of each file that a script loads. Python's imports name modules, and are read apart.
	loads *regexp.Regexp
}

var (
	hashComment  = regexp.MustCompile(quotedPattern + `|#[^\n]*`)
	slashComment = regexp.MustCompile(quotedPattern + `|//[^\n]*|(?s:/\*.*?(?:\*/|\z))`)
	// mainFunction finds the definition in C, C++, Java, Kotlin, Go and Rust.
	mainFunction = regexp.MustCompile(`\b(?:fun|func|fn)\s+main\s*\(|(?m:^|\b(?:int|void|signed|auto|int32_t)\s+)main\s*\([^;{}()]*\)[^;{}()]*\{`)

	usualSyntax = &syntax{comment: slashComment, main: mainFunction}
	nodeSyntax  = &syntax{comment: slashComment, loads: regexp.MustCompile(`\b(?:require\s*\(|import\s*\(?|from)\s*['"](\.[^'"\n]*)['"]`)}
	// A Pascal program needs no heading, so it is any file that does not begin as a unit does.
	pascalSyntax = &syntax{
		comment: regexp.MustCompile(`'[^'\n]*'?|//[^\n]*|\{[^}]*\}?|(?s:\(\*.*?(?:\*\)|\z))`),
		main:    regexp.MustCompile(`(?i)\A\s*(?:program|uses|const|type|var|label|procedure|function|begin)\b`),
	}

	syntaxByExtension = map[string]*syntax{
		".py": {comment: hashComment},
		".js": nodeSyntax, ".mjs": nodeSyntax, ".cjs": nodeSyntax,
		".pas": pascalSyntax, ".pp": pascalSyntax, ".lpr": pascalSyntax, ".dpr": pascalSyntax,
		".cs": {comment: slashComment, main: regexp.MustCompile(`\b(?:void|int|Task|Task<int>)\s+Main\s*\(`)},
		".hs": {comment: regexp.MustCompile(`"(?:\\.|[^"\\\n])*"?|--[^\n]*|(?s:\{-.*?(?:-\}|\z))`), main: regexp.MustCompile(`(?m)^main\s*(?:::|=)`)},
		".rb": {comment: hashComment, loads: regexp.MustCompile(`\b(?:require_relative|require|load)[ (]+['"]([^'"\n]*)['"]`)},
		".r":  {comment: hashComment, loads: regexp.MustCompile(`\bsource\(\s*['"]([^'"\n]*)['"]`)},
	}
)

func syntaxOf(name string) *syntax { return cmp.Or(syntaxByExtension[extensionOf(name)], usualSyntax) }

// isScript is true of a file that runs from its top, and so needs no main function.
func isScript(name string) bool { return syntaxOf(name).main == nil }

func isJavaScript(name string) bool { return syntaxOf(name) == nodeSyntax }

func withoutComments(text, name string) string {
	return syntaxOf(name).comment.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '"' || match[0] == '\'' {
			return match
		}
		return " "
	})
}
