package winnow

import "github.com/alecthomas/chroma/v2"

// A role is the part that a lexeme plays in defining or calling a function, or that it plays none in the program.
type role uint8

const (
	// definition is the name in a function's header, and header is the rest of that.
	definition role = iota + 1
	header
	// call is the name that is called. It is a libraryCall if the work uses the name in no other way, since it then
	// cannot have been renamed.
	call
	libraryCall
	// passing is a call's opening bracket, and each argument that is a bare name.
	passing
	// unread is all of an assignment to a name that nothing reads.
	unread
)

var (
	functionWords = wordSet("def func fn fun function procedure")
	classWords    = wordSet("class interface impl trait type")
)

// An outline says where a file's functions are. It has an entry for each lexeme.
type outline struct {
	roles      []role
	startsUnit []bool
}

func outlineOf(language *lexicon, ls lexemes) outline {
	o := outline{make([]role, len(ls)), make([]bool, len(ls)+1)}
	var open []unbraced
	for at := 0; at < len(ls); at++ {
		for len(open) > 0 && open[len(open)-1].endsAt(ls[at]) {
			open, o.startsUnit[at] = open[:len(open)-1], true
		}
		switch f, defines := ls.functionAt(language, at); {
		case defines:
			o.addFunction(ls, at, f)
			if ls.text(f.body) != "{" {
				open = append(open, unbraced{ls[at].indent, ls[at].text == "def" && ls.text(f.body) == ":"})
			}
			at = f.body - 1
		case !ls.isName(at):
			o.startsUnit[at] = o.startsUnit[at] || classWords[ls[at].text] || ls[at].text == "struct" && ls.text(at+2) == "{"
		case ls.text(at+1) == "(" && !classWords[ls.text(at-1)]:
			o.addCall(ls, at)
		case ls.isBareArgument(at, o.roles):
			o.roles[at] = passing
		}
	}
	return o
}

// unbraced is a function that ends at a line no further in than its header: at any such line in Python, and at one that
// says "end" in Ruby and Pascal.
type unbraced struct {
	indent  int32
	anyLine bool
}

func (u unbraced) endsAt(l lexeme) bool {
	return l.startsLine && l.indent <= u.indent && (u.anyLine && l.kind != chroma.Operator || l.text == "end")
}

func (o outline) addFunction(ls lexemes, start int, f function) {
	o.startsUnit[start] = true
	for at := start; at < f.body; at++ {
		o.roles[at] = header
	}
	o.roles[f.name] = definition
	if ls.text(f.body) == "{" && ls.partner(f.body) > f.body {
		o.startsUnit[ls.partner(f.body)+1] = true
	}
}

func (o outline) addCall(ls lexemes, name int) {
	o.roles[name] = call
	if ls.text(name-1) == "define" {
		o.roles[name] = header
	}
	o.roles[name+1] = passing
}

// isBareArgument holds for each name in "f(a, b)", up to the first argument that is anything more.
func (ls lexemes) isBareArgument(at int, roles []role) bool {
	follows := at > 0 && ls.text(at-1) == "(" && roles[at-1] == passing || at > 1 && ls.text(at-1) == "," && roles[at-2] == passing
	return follows && (ls.text(at+1) == "," || ls.text(at+1) == ")")
}

// function has the places of a function's name, and of what follows its header.
type function struct{ name, body int }

// functionAt finds the header that starts at a place, if any does.
func (ls lexemes) functionAt(language *lexicon, start int) (f function, ok bool) {
	switch {
	case !ls.isName(start):
		return ls.functionAfterKeyword(start)
	case ls.text(start+1) != "(":
		return ls.assignedFunction(start)
	case !language.bareFunctions || ls.text(start-1) == "." || ls.text(start-1) == "new":
		return f, false
	}
	f = function{start, ls.partner(start+1) + 1}
	if text := ls.text(f.body); text == "throws" || text == "const" {
		f.body = ls.search(f.body, "{")
	}
	return f, ls.text(f.body) == "{"
}

func (ls lexemes) functionAfterKeyword(start int) (f function, ok bool) {
	if !functionWords[ls[start].text] {
		return f, false
	}
	if f.name = start + 1; ls.text(f.name) == "(" { // A method of Go's starts with its receiver.
		if f.name = ls.partner(f.name) + 1; ls.text(f.name+1) != "(" {
			return f, false
		}
	}
	if f.body = ls.afterTypeArguments(f.name + 1); ls.text(f.body) == "(" {
		f.body = ls.partner(f.body) + 1
	}
	if ls[start].text != "def" {
		f.body = ls.search(f.body, "{")
	} else if ls.text(f.body) == "->" {
		f.body = ls.search(f.body, ":")
	}
	return f, ls.isName(f.name)
}

// assignedFunction finds "f = function(…) {", "f <- function(…) {" and "f = (…) => {".
func (ls lexemes) assignedFunction(name int) (f function, ok bool) {
	at := name + 2
	if ls.text(name+1) == "<" && ls.text(at) == "-" {
		at++
	} else if ls.text(name+1) != "=" && ls.text(name+1) != ":=" {
		return f, false
	}
	if functionWords[ls.text(at)] && !ls.isName(at) && ls.text(at+1) == "(" {
		f = function{name, ls.partner(at+1) + 1}
	} else if end := ls.partner(at); ls.text(at) == "(" && ls.text(end+1) == "=" && ls.text(end+2) == ">" {
		f = function{name, end + 3}
	}
	return f, f.body > 0 && ls.text(f.body) == "{"
}

// search looks for a mark in what is left of a header. If there is none, it gives the place that it was given.
func (ls lexemes) search(start int, mark string) int {
	at := start
	for range lookAhead {
		switch text := ls.text(at); {
		case text == mark:
			return at
		case text == "" || text == "=" || text == ";" || text == "}" || functionWords[text]:
			return start
		}
		at = max(at, ls.partner(at)) + 1
	}
	return start
}
