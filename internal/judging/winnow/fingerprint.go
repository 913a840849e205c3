package winnow

import "slices"

// A fingerprint is the hash of a run of tokens.
type fingerprint uint64

const runLength = 8

// hashText is FNV-1a.
func hashText(text string) uint32 {
	hash := uint32(2166136261)
	for i := range len(text) {
		hash = (hash ^ uint32(text[i])) * 16777619
	}
	return hash
}

func mix(hash uint64, value uint32) uint64 {
	hash = (hash ^ uint64(value)) * 0x9E3779B97F4A7C15
	return hash ^ hash>>29
}

func hashRun(run []token) (hash uint64) {
	for _, t := range run {
		hash = mix(hash, t.symbol)
	}
	return hash
}

func fingerprints(tokens []token) (prints []fingerprint) {
	length := min(runLength, len(tokens))
	for at := 0; length > 0 && at+length <= len(tokens); at++ {
		prints = append(prints, fingerprint(hashRun(tokens[at:at+length])))
	}
	return prints
}

func (s starter) fingerprintsOf(code Code) (prints []fingerprint) {
	for _, file := range code.files {
		tokens, _ := s.strip(file.tokens)
		prints = append(prints, fingerprints(tokens)...)
	}
	slices.Sort(prints)
	return slices.Compact(prints)
}
