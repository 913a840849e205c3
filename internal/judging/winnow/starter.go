package winnow

// starter recognises the code that every author was given.
type starter map[fingerprint]bool

func newStarter(codes []Code) starter {
	s := starter{}
	for _, code := range codes {
		for _, file := range code.files {
			for _, f := range fingerprints(file.tokens) {
				s[f] = true
			}
		}
	}
	return s
}

// strip gives the tokens that are the author's own, and the place that each had.
func (s starter) strip(tokens []token) (own []token, places []int) {
	prints, givenUntil := fingerprints(tokens), 0
	for at, t := range tokens {
		if at < len(prints) && s[prints[at]] {
			givenUntil = at + runLength
		}
		if at >= givenUntil {
			own, places = append(own, t), append(places, at)
		}
	}
	return own, places
}
