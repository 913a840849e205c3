package winnow

import (
	"github.com/alecthomas/chroma/v2"
)

// withoutImports drops the statements that name libraries, and those that are only a string, which serve as comments.
func withoutImports(language *lexicon, ls lexemes) lexemes {
	drop, within := make([]bool, len(ls)), ls.enclosingBrackets()
	for at := 0; at < len(ls); at++ {
		if ls.startsImport(at) {
			for end := ls.statementEnd(at); at < end; at++ {
				drop[at] = true
			}
			at--
		} else {
			drop[at] = ls.isBareString(at, language.docstrings && within[at] == 0)
		}
	}
	return ls.without(drop)
}

var (
	importWords = wordSet("import package using use uses")
	directives  = wordSet("include pragma ifndef endif")
)

func (ls lexemes) startsImport(at int) bool {
	l := ls[at]
	if l.text == "#" {
		return directives[ls.text(at+1)]
	}
	isKeyword := l.kind == chroma.KeywordNamespace || l.kind.InCategory(chroma.Keyword) && importWords[l.text] && ls.text(at+1) != "("
	return isKeyword && (l.startsLine || ls.text(at-1) == ";" || ls.text(at-1) == "}")
}

// statementEnd is the place after the next semicolon, or that of the next line that is outside any brackets.
func (ls lexemes) statementEnd(start int) int {
	for at := start + 1; at < len(ls); at = max(at, ls.partner(at)) + 1 {
		if ls[at].startsLine {
			return at
		} else if ls[at].text == ";" {
			return at + 1
		}
	}
	return len(ls)
}

// isBareString finds a string that is a whole statement. byLine says that the end of a line ends a statement here.
func (ls lexemes) isBareString(at int, byLine bool) bool {
	if ls[at].kind != chroma.LiteralString {
		return false
	}
	onNewLine := byLine && ls[at].startsLine && (ls.at(at-1).kind != chroma.Operator || ls.isAny(at-1, ":", ")", "]"))
	return (onNewLine || ls.isAny(at-1, "", ";", "{", "}")) && (ls.isAny(at+1, "", ";") || byLine && ls[at+1].startsLine)
}

// withoutDeclarations drops the types of a language that writes them before names, and the variables and prototypes that
// are only declared. So "Scanner in; int a, b = 1;" leaves "b = 1".
func withoutDeclarations(language *lexicon, ls lexemes) lexemes {
	if !language.typeFirst {
		return ls
	}
	// walked has the declarators that have been seen. Another walk from one would only repeat the first.
	drop, walked := make([]bool, len(ls)), make([]bool, len(ls))
	mark := func(from, to int) {
		for at := from; at < to; at++ {
			drop[at] = true
		}
	}
	for at := 0; at < len(ls); at++ {
		mark(at, at+ls.ornamentLength(at))
		if drop[at] {
			continue
		}
		name := ls.afterType(at)
		if name == at {
			continue
		}
		mark(at, name)
		for declarator := name; ls.isName(declarator) && !walked[declarator] && ls.text(at-1) != "," && (ls.text(at-1) != "(" || ls.text(at-2) == "for"); {
			walked[declarator] = true
			end, bare := ls.declaratorEnd(declarator)
			if bare {
				mark(declarator, end)
			}
			if ls.text(end) != "," {
				break
			}
			declarator = ls.afterPointers(end + 1)
			mark(end, declarator)
		}
		at = name
	}
	return ls.without(drop)
}

// ornamentLength measures an annotation, the brackets in "int a[]", or a package's name after "new".
func (ls lexemes) ornamentLength(at int) (length int) {
	if ls.text(at) == "@" && ls.isName(at+1) || ls.text(at) == "[" && ls.text(at+1) == "]" {
		return 2
	}
	for ls.text(at-1) == "new" && ls.isName(at+length) && ls.text(at+length+1) == "." {
		length += 2
	}
	return length
}

// lookAhead bounds the search for the end of a type or a declarator, which keeps the time linear.
const lookAhead = 64

// afterType gives the place of the name that a type declares, or else the place that it was given.
func (ls lexemes) afterType(start int) int {
	if !ls.isName(start) && ls[start].kind != chroma.KeywordType || ls.isAccess(start-1) || ls.text(start-1) == "#" {
		return start
	}
	at := start + 1
	for at < start+lookAhead && (ls.text(at) == "::" || ls.text(at) == ".") && ls.isName(at+1) {
		at += 2
	}
	at = ls.afterTypeArguments(at)
	for at < start+lookAhead && ls.text(at) == "[" && ls.text(at+1) == "]" {
		at += 2
	}
	// After a name, a star multiplies unless a statement starts here.
	if !ls.isName(start) || ls.isAny(start-1, "", ";", "{", "}", "struct") {
		at = ls.afterPointers(at)
	}
	if ls.isName(at) && ls.text(start-1) != "define" {
		return at
	}
	return start
}

func (ls lexemes) afterTypeArguments(start int) int {
	for at, depth := start, 0; at < start+lookAhead && ls.text(start) == "<"; at++ {
		switch text := ls.text(at); {
		case text == "<":
			depth++
		case text == ">":
			if depth--; depth == 0 {
				return at + 1
			}
		case !ls.isWord(at) && !ls.isAny(at, ",", "::", ".", "[", "]", "*", "?"):
			return start
		}
	}
	return start
}

func (ls lexemes) afterPointers(start int) (at int) {
	for at = start; at < start+lookAhead && (ls.text(at) == "*" || ls.text(at) == "&"); {
		at++
	}
	return at
}

// declaratorEnd finds the comma or semicolon after a declared name. Bare means that the name is given no value or body.
func (ls lexemes) declaratorEnd(name int) (end int, bare bool) {
	end, bare = name+1, true
	for range lookAhead {
		switch text := ls.text(end); {
		case text == "," || text == ";":
			return end, bare
		case text == "" || text == ")" || text == "}" || bare && text != "=" && text != "[" && text != "(":
			return end, false
		case text == "=", text == "(" && !ls.isParameterList(end):
			bare = false
		}
		end = max(end, ls.partner(end)) + 1
	}
	return end, false
}

// isParameterList tells "int f(int n)" from "vector<int> v(n)".
func (ls lexemes) isParameterList(open int) bool {
	return ls.text(open+1) == ")" || ls.at(open+1).kind.InCategory(chroma.Keyword) ||
		ls.isName(open+1) && ls.isName(ls.afterPointers(ls.afterTypeArguments(open+2)))
}
