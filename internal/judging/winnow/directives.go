package winnow

import (
	"path"
	"strings"

	"github.com/alecthomas/chroma/v2"
)

// withoutDisabled drops what "#if 0" and the "#else" of "#if 1" keep from the compiler, with those directives.
func withoutDisabled(ls lexemes) lexemes {
	// A branch starts at a directive. It is on or off only if its condition is a constant.
	type branch struct {
		start   int
		on, off bool
	}
	var open []branch
	// ends has, at the start of each stretch to drop, its end.
	ends := map[int]int{}
	for at, l := range ls {
		if l.text != "#" || !l.startsLine {
			continue
		}
		switch last, directive := len(open)-1, ls.text(at+1); {
		case directive == "if" || directive == "ifdef" || directive == "ifndef":
			condition, end := ls.condition(at + 2)
			b := branch{at, condition == "1" || condition == "true", condition == "0" || condition == "false"}
			if open = append(open, b); b.on {
				ends[at] = end
			}
		case last >= 0 && (directive == "else" || directive == "elif" || directive == "endif"):
			b := open[last]
			if b.off {
				ends[b.start] = at
			}
			if open[last] = (branch{start: at, on: b.on, off: b.on}); directive == "endif" {
				open = open[:last]
			} else if b.off && directive == "else" {
				ends[at] = at + 2
			}
		}
	}
	if len(ends) == 0 {
		return ls
	}
	drop, end := make([]bool, len(ls)), 0
	for at := range ls {
		end = max(end, ends[at])
		drop[at] = at < end
	}
	return ls.without(drop)
}

// condition gives the rest of a directive's line without its brackets, if that is short, and the place after it.
func (ls lexemes) condition(start int) (text string, end int) {
	for end = start; end < len(ls) && !ls[end].startsLine; end++ {
		if end-start == len("((0))") {
			return "", end
		}
		text += strings.Trim(ls[end].text, "()")
	}
	return text, end
}

// Includes gives the names, without folders, of the files that a source has its compiler read in.
func Includes(file File) []string {
	return scan(lexiconFor(file.Language, file.Path), file.Text[:min(len(file.Text), MaxBytes)]).includes()
}

// includes finds `#include "name"` and Rust's `include!("name")`.
func (ls lexemes) includes() (names []string) {
	for at, l := range ls {
		if l.text != "include" {
			continue
		}
		name := ls.at(at + 1)
		if name.text == "!" {
			name = ls.at(at + 3)
		}
		if name.kind == chroma.LiteralString {
			names = append(names, path.Base(strings.Trim(name.text, `"`)))
		}
	}
	return names
}
