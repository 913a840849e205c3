package winnow

import (
	"strings"

	"github.com/alecthomas/chroma/v2"
)

// An assignment is a statement that gives a name a value and does nothing else.
type assignment struct {
	name       string
	start, end int
}

// readers finds the names whose values can matter to a work. Assignments to the others can be strewn over a copy by
// somebody who does not understand it.
type readers struct {
	// reached has names that are read, and whose sources have not been followed yet.
	reached []string
	// sources has, for a name, the names in the values that it is given.
	sources map[string][]string
}

// add takes one file, and gives its assignments.
func (r *readers) add(language *lexicon, ls lexemes) (found []assignment) {
	within := ls.enclosingBrackets()
	for at := 0; at < len(ls); at++ {
		if a, ok := ls.assignmentAt(language, at); ok && within[at] != '(' && within[at] != '[' {
			for _, l := range ls[a.start+1 : a.end] {
				r.sources[a.name] = l.appendNames(r.sources[a.name])
			}
			found, at = append(found, a), a.end-1
		} else if !ls.isAny(at-1, "var", "let", "global") {
			r.reached = ls[at].appendNames(r.reached)
		}
	}
	return found
}

// read gives the names that matter, once every file has been added.
func (r *readers) read() map[string]bool {
	// Haskell's main is given its value like any name.
	read, waiting := map[string]bool{}, append([]string{"main"}, r.reached...)
	for len(waiting) > 0 {
		name := waiting[len(waiting)-1]
		if waiting = waiting[:len(waiting)-1]; !read[name] {
			read[name], waiting = true, append(waiting, r.sources[name]...)
		}
	}
	return read
}

// appendNames adds a name, or those that a string may show. Placeholders can nest, so every word of a string with one counts.
func (l lexeme) appendNames(names []string) []string {
	if l.kind == chroma.Name {
		return append(names, l.text)
	}
	if l.kind == chroma.LiteralString && (strings.ContainsAny(l.text, "{$") || strings.Contains(l.text, "%(")) {
		for word := range strings.FieldsFuncSeq(l.text, func(r rune) bool { return !isWordCharacter(r) }) {
			names = append(append(names, word), strings.Split(word, "$")...)
		}
	}
	return names
}

// endsSignature reports whether a name before "=" is a function's result type, as in Kotlin, or its last parameter, as in Haskell.
func (ls lexemes) endsSignature(language *lexicon, at int) bool {
	return !ls[at].startsLine && (ls.text(at-1) == ":" && ls.text(at-2) == ")" || !language.typeFirst && ls.isName(at-1))
}

// assignmentAt finds "x = 1", "x: int = 1", "x += y", "x <- 1", "x++" or "++x".
func (ls lexemes) assignmentAt(language *lexicon, start int) (a assignment, ok bool) {
	if ls.at(start-1).kind == chroma.Operator && !ls.isAny(start-1, ";", "{", "}", ")", "]", ":", "++", "--") {
		return a, false
	}
	name, value := start, start+2
	switch {
	case ls.isAny(start, "++", "--") && ls.isName(start+1):
		return assignment{ls.text(start + 1), start, value}, ls.text(value) == ";"
	case !ls.isName(name), ls.endsSignature(language, name):
		return a, false
	case ls.isAny(name+1, "++", "--"):
		return assignment{ls.text(name), start, value}, ls.endsStatement(language, value)
	case ls.isAny(name+1, "=", ":=", "+=", "-=", "*=", "/=", "%="):
	case ls.text(name+1) == ":" && ls.text(name+3) == "=" && !ls.at(name+2).startsLine && (ls[name].startsLine || ls.isAny(name-1, "var", "val", "let", "mut")):
		value = name + 4
	case ls.text(name+1) == "<" && ls.text(name+2) == "-" && ls[name].startsLine && !language.bareFunctions:
		value++
	default:
		return a, false
	}
	end, ok := ls.plainValueEnd(language, value)
	return assignment{ls.text(name), start, end}, ok
}

// plainValueEnd finds the end of a statement whose rest is only names, constants and operators that change nothing.
func (ls lexemes) plainValueEnd(language *lexicon, start int) (end int, ok bool) {
	closed, afterValue := start, false
	for at := start; at < start+lookAhead; at++ {
		if at >= closed && afterValue && ls.endsStatement(language, at) {
			return at, true
		}
		l := ls.at(at)
		isValue := l.kind == chroma.Name || l.kind.InCategory(chroma.Literal) || l.kind == chroma.KeywordConstant
		isCall := afterValue && (isValue || ls.isAny(at, "(", "{", "!"))
		if isCall || !isValue && l.kind != chroma.Operator || ls.isAny(at, ";", "=", ":=", "++", "--", "+=", "-=", "*=", "/=", "%=") {
			break
		}
		closed, afterValue = max(closed, ls.partner(at)+1), isValue || ls.isAny(at, ")", "]", "}")
	}
	return 0, false
}

// endsStatement is asked of the place after a value. Where types come first, the commas of a declaration are gone by now.
func (ls lexemes) endsStatement(language *lexicon, at int) bool {
	if ls.isAny(at, "", ";", "}") {
		return true
	}
	if language.typeFirst {
		return ls.isName(at)
	}
	return ls[at].startsLine && (ls[at].kind != chroma.Operator || ls.isAny(at, "(", "[", "@"))
}
