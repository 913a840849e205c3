package winnow

import "slices"

// maxInlineDepth is how many functions deep inlining goes.
const maxInlineDepth = 16

var returnSymbol = symbolOf("return")

// tellNamesakesApart renames, in place, each file's function of a name that several files define. A program is then inlined
// alike whatever other programs are handed in with it.
func tellNamesakesApart(files [][]token) {
	defined, definers := make([]map[uint32]bool, len(files)), map[uint32]int{}
	for i, file := range files {
		defined[i] = map[uint32]bool{}
		for _, t := range file {
			if t.role == definition && !defined[i][t.spelling] {
				defined[i][t.spelling] = true
				definers[t.spelling]++
			}
		}
	}
	for i, file := range files {
		for at, t := range file {
			if t.isName() && defined[i][t.spelling] && definers[t.spelling] > 1 {
				file[at].spelling += uint32(i)
			}
		}
	}
}

// inlined puts the body of each function that is called just once in the place of that call. So moving some statements
// into a function of their own, or back, changes little.
func inlined(units [][]token) (result [][]token) {
	in := inliner{units: units, bodies: map[uint32]int{}, done: make([]bool, len(units))}
	definitions, calls := map[uint32]int{}, map[uint32]int{}
	for u, unit := range units {
		for _, t := range unit {
			switch t.role {
			case definition:
				definitions[t.spelling]++
				in.bodies[t.spelling] = u
			case call:
				calls[t.spelling]++
			}
		}
	}
	waits := make([]bool, len(units))
	for name, u := range in.bodies {
		if definitions[name] == 1 && calls[name] == 1 {
			waits[u] = true
		} else {
			delete(in.bodies, name)
		}
	}
	// The second round takes the functions that nothing reached, such as those that only call each other.
	for _, patient := range []bool{true, false} {
		for u := range units {
			if !in.done[u] && (!patient || !waits[u]) {
				result = append(result, in.expand(nil, u, 0))
			}
		}
	}
	return slices.DeleteFunc(result, func(unit []token) bool { return len(unit) == 0 })
}

type inliner struct {
	units [][]token
	// bodies has the unit of each function that is to be inlined.
	bodies map[uint32]int
	done   []bool
}

func (in inliner) expand(tokens []token, u, depth int) []token {
	in.done[u] = true
	replaced := false
	for _, t := range in.units[u] {
		if replaced = replaced && t.role == passing; replaced {
			continue
		}
		if depth > 0 && (t.role == header || t.role == definition || t.symbol == returnSymbol) {
			continue
		}
		if t.role == call && depth < maxInlineDepth {
			if body, ok := in.bodies[t.spelling]; ok && !in.done[body] {
				tokens, replaced = in.expand(tokens, body, depth+1), true
				continue
			}
		}
		tokens = append(tokens, t)
	}
	return tokens
}
