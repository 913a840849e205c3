package winnow

import (
	"iter"
	"slices"
)

// A fingerprint is the hash of a run of tokens.
type fingerprint = uint64

// A view says how long a run is, and what its fingerprint holds besides the symbols and which names are the same one.
type view struct {
	length int
	// library adds how the library's functions are spelt, literals what those say, and style how they say it.
	library, literals, style bool
}

// views give each token one fingerprint each. The short ones survive statements that are moved or added, the long ones
// seldom match by chance, and the one without details survives new messages and constants.
var views = []view{
	{length: 1, library: true, literals: true, style: true},
	{length: 3, library: true, literals: true},
	{length: 5},
	{length: 10, literals: true},
}

func mix(hash, value uint64) uint64 {
	hash = (hash ^ value) * 0x9E3779B97F4A7C15
	return hash ^ hash>>29
}

func (v view) hash(run []token) uint64 {
	hash := mix(0, uint64(v.length))
	for i, t := range run {
		var detail uint32
		switch {
		case t.role == libraryCall && v.library, t.isLiteral() && v.style:
			detail = t.spelling
		case t.isLiteral() && v.literals:
			detail = t.spelling >> styleBits
		case t.isName():
			detail = distanceToSameName(run[max(0, i-nameMemory):i], t)
		}
		hash = mix(hash, uint64(detail)<<17|1<<16|uint64(t.symbol))
	}
	return hash
}

// nameMemory is how far back a name is looked for, which keeps the hash of a long run linear.
const nameMemory = 16

// distanceToSameName is 0 for a name that is new in its run.
func distanceToSameName(before []token, name token) uint32 {
	for i, t := range slices.Backward(before) {
		if t.spelling == name.spelling && t.symbol == name.symbol {
			return uint32(len(before) - i)
		}
	}
	return 0
}

// units yields the functions, classes and whatever else the tokens hold.
func units(tokens []token) iter.Seq2[int, []token] {
	return func(yield func(int, []token) bool) {
		start := 0
		for end := 1; end <= len(tokens); end++ {
			if end == len(tokens) || tokens[end].startsUnit {
				if !yield(start, tokens[start:end]) {
					return
				}
				start = end
			}
		}
	}
}

// fingerprints gives those of a work's own code, with no two alike: repeats are numbered, so that they count. A run is
// cut short at the end of its unit. It also counts the tokens that they stand for.
func fingerprints(code Code, given starter, window int) (prints []fingerprint, tokens int) {
	prints = make([]fingerprint, 0, code.Len()*len(views))
	var hashes []uint64
	files := make([][]token, len(code.files))
	for i, file := range code.files {
		files[i], _ = given.strip(file.tokens)
	}
	tellNamesakesApart(files)
	var all [][]token
	for _, file := range files {
		for _, unit := range units(file) {
			all = append(all, unit)
		}
	}
	for _, unit := range inlined(all) {
		tokens += len(unit)
		for _, v := range views {
			hashes = hashes[:0]
			for at := range unit {
				hashes = append(hashes, v.hash(unit[at:min(at+v.length, len(unit))]))
			}
			prints = appendWinnowed(prints, hashes, window)
		}
	}
	slices.Sort(prints)
	var previous, repeats uint64
	for i, f := range prints {
		if repeats++; f != previous {
			previous, repeats = f, 0
		}
		prints[i] = mix(f, repeats)
	}
	return prints, tokens
}

// appendWinnowed keeps the least hash of every window, as in Schleimer, Wilkerson and Aiken's winnowing. Two works that
// share a whole window keep the same hash of it. A window of 1 keeps them all.
func appendWinnowed(prints []fingerprint, hashes []uint64, window int) []fingerprint {
	window = min(window, len(hashes))
	for start, least := 0, -1; start+window <= len(hashes); start++ {
		last := start + window - 1
		switch {
		case least < start:
			least = last
			for at := last - 1; at >= start; at-- {
				if hashes[at] < hashes[least] {
					least = at
				}
			}
		case hashes[last] < hashes[least]:
			least = last
		default:
			continue
		}
		prints = append(prints, hashes[least])
	}
	return prints
}
