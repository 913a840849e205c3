package store

import (
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// collator ignores case and accents until texts are otherwise equal, and puts "9" before "10". It is for one goroutine.
type collator struct {
	*collate.Collator
	buffer collate.Buffer
}

func newCollator() *collator { return &collator{Collator: collate.New(language.Und, collate.Numeric)} }

// key gives bytes that compare as the text does in a dictionary.
func (c *collator) key(text string) string {
	c.buffer.Reset()
	return string(c.KeyFromString(&c.buffer, text))
}

// familyFirst is the display name with the family name, if that is known, moved to the front.
func (a Account) familyFirst() string {
	name := a.DisplayName()
	if given, last := strings.CutSuffix(name, " "+a.FamilyName); last && !strings.HasPrefix(name, a.FamilyName+",") {
		return a.FamilyName + " " + given
	}
	name = strings.Replace(name, ", ", " ", 1)
	if strings.HasPrefix(name, a.FamilyName) {
		return name
	}
	return a.FamilyName + " " + name
}

// SortByName orders people by family name where that is known, and otherwise by display name. Namesakes go by their
// sign-in names.
func SortByName[T any](people []T, accountOf func(T) Account) {
	collator := newCollator()
	sortByKey(people, func(person T) string {
		account := accountOf(person)
		return collator.key(account.familyFirst()) + "\x00\x00" + account.Name
	})
}

// sortByKey works out each key once, since that costs far more than comparing two.
func sortByKey[T any](values []T, keyOf func(T) string) {
	type keyed struct {
		key string
		at  int
	}
	keys, unsorted := make([]keyed, len(values)), slices.Clone(values)
	for i, v := range values {
		keys[i] = keyed{keyOf(v), i}
	}
	slices.SortFunc(keys, func(a, b keyed) int { return strings.Compare(a.key, b.key) })
	for i, k := range keys {
		values[i] = unsorted[k.at]
	}
}
