package inputformat

import "slices"

// writing draws a word or a text.
func (g *generator) writing(f *field, s *style) []rune {
	low, high := g.boundsOf(f)
	// An empty word would shift the values after it.
	if f.kind == wordKind && high > 0 {
		low = max(low, 1)
	}
	if text := g.borrowed(f, low, high); text != nil {
		return text
	}
	most := g.size
	if !g.exact && g.size > 2 && g.frame == nil && f.list == nil {
		most *= pick[int64](g, 1, 2, 3) // A text of a few characters shows little.
	}
	length := int(max(0, g.sizeWithin(low, high, most)))
	if !g.fits(int64(length)) {
		return nil
	}
	text := g.characters(f, length, f.tallies)
	if len(f.tallies) == 0 && length > 0 && !g.retrying {
		g.addPattern(text, s)
	}
	if f.kind == textKind && !f.anySpacing {
		others := slices.DeleteFunc(slices.Clone(f.alphabet.characters(g.values)), func(c rune) bool { return c == ' ' })
		for i, c := range text {
			if c == ' ' && len(others) > 0 && (i == 0 || i == length-1 || text[i-1] == ' ') {
				text[i] = pick(g, others...)
			}
		}
	}
	if f.noLeadingZero && length > 1 && text[0] == '0' {
		text[0] = slices.Max(f.alphabet.characters(g.values))
	}
	if s.lastText = text; g.needle == nil && f.list == nil {
		g.needle, g.needleField = text, f
	}
	return text
}

// borrowed is sometimes the input's first word again, in another field and with up to two characters changed. Many
// problems search for that word among the others.
func (g *generator) borrowed(f *field, low, high int64) []rune {
	length, free := int64(len(g.needle)), f.alphabet.characters(g.values)
	usable := f.kind == wordKind && f != g.needleField && len(f.tallies) == 0 && length >= max(1, low) && length <= high
	if !usable || !g.borrows || g.retrying || !g.chance(0.7) || slices.ContainsFunc(g.needle, func(c rune) bool { return !slices.Contains(free, c) }) {
		return nil
	}
	text := slices.Clone(g.needle)
	for range pick(g, 0, 0, 1, 2) {
		text[g.random.IntN(len(text))] = pick(g, free...)
	}
	return text
}

// addPattern sometimes makes a text periodic, a palindrome, or nearly the one before it.
func (g *generator) addPattern(text []rune, s *style) {
	const longestPeriod = 4
	switch kept := g.random.IntN(len(text)); {
	case !g.chance(2 * s.echo):
	case len(s.lastText) > 0:
		c := text[kept]
		if copy(text, s.lastText); g.chance(0.7) {
			text[kept] = c
		}
	case g.chance(0.5):
		for i, period := 0, 1+g.random.IntN(longestPeriod); i+period < len(text); i++ {
			text[i+period] = text[i]
		}
	default:
		for i := range len(text) / 2 {
			text[len(text)-1-i] = text[i]
		}
	}
}

// characters draws that many from the field's alphabet, and then puts in those that the tallies ask for.
func (g *generator) characters(f *field, count int, tallies []tally) []rune {
	free := slices.Clone(f.alphabet.characters(g.values))
	var placed []rune
	for _, t := range tallies {
		for _, group := range t.groups(g.values) {
			wanted := min(t.count.whole(g.values), int64(count))
			if t.sign < 0 {
				wanted = g.between(0, wanted)
			}
			for i := int64(0); i < wanted && len(group) > 0 && len(placed) < count; i++ {
				placed = append(placed, pick(g, group...))
			}
			// A character that needs only to be there is mostly kept rare.
			if rest := slices.DeleteFunc(slices.Clone(free), func(c rune) bool { return slices.Contains(group, c) }); len(rest) > 0 && (t.sign <= 0 || g.chance(0.6)) {
				free = rest
			}
		}
	}
	if len(free) == 0 {
		return slices.Repeat([]rune{'?'}, count) // The reader will say that the alphabet is empty.
	}
	bag, text := g.bagOf(f, free), make([]rune, count)
	for i := range text {
		text[i] = bag[g.random.IntN(len(bag))]
	}
	for i, at := range g.distinctPlaces(len(placed), count) {
		text[at] = placed[i]
	}
	return text
}

// bagOf gives the characters to draw from, the likelier ones several times. A field keeps its bag throughout an input.
func (g *generator) bagOf(f *field, free []rune) []rune {
	s := &g.styles[f.slot]
	if g.retrying {
		return free
	}
	if s.characters != nil && len(f.tallies) == 0 && f.alphabet.digits == nil && (g.frame == nil || g.frame.grid == nil) {
		return s.characters
	}
	used := slices.Clone(free)
	if s.spread == top {
		slices.Reverse(used)
	} else if s.spread != bottom && g.chance(0.6) {
		g.random.Shuffle(len(used), func(i, j int) { used[i], used[j] = used[j], used[i] })
	}
	used = used[:min(len(used), s.variety)]
	s.characters = slices.Clone(used)
	if slices.Contains(used, free[0]) {
		s.characters = append(s.characters, slices.Repeat(free[:1], pick(g, 0, 0, 1, 2, 5))...)
	}
	if f.kind == textKind && s.variety > 1 && slices.Contains(free, ' ') {
		s.characters = append(s.characters, slices.Repeat([]rune{' '}, 1+len(s.characters)/6)...)
	}
	return s.characters
}

// distinctPlaces draws count different numbers below limit. The first two are often the first and the last place, which
// in a grid are as far apart as can be.
func (g *generator) distinctPlaces(count, limit int) []int {
	if count == 0 {
		return nil
	}
	places := g.random.Perm(limit)
	if count > 1 && (g.exact || g.chance(0.25)) {
		for i, corner := range []int{0, limit - 1} {
			at := slices.Index(places, corner)
			places[i], places[at] = places[at], places[i]
		}
	}
	return places[:count]
}
