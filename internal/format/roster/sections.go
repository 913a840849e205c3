package roster

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/unicode/norm"
)

// SheetColumn stands for a column that would hold the name of each row's sheet. No real column has its number.
const SheetColumn = 1 << 20

var (
	leadingZeros   = regexp.MustCompile(`(^|\D)0+(\d)`)
	wholeAsDecimal = regexp.MustCompile(`^(\d+)\.00?$`)
	blanks         = runes.Remove(runes.Predicate(func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }))
	noSection      = regexp.MustCompile(`^(?i:no (groups?|sections?)|unassigned|그룹 ?없음|미배정)$`)
	// sectionLike is a name that a sheet would have only for being a section's: "02", "B", "Lab 3" or "1분반".
	sectionLike = regexp.MustCompile(`(?i)^(\d{1,3}|[a-z]\d{0,2})$|\b(section|sec|lab|group|tutorial)(\b|\d)|분반|^\S{1,3} ?반$`)

	// lastOfSentence and withinSentence are how Canvas joins a list: "A and B", or "A, B, and C".
	lastOfSentence = regexp.MustCompile(` (and|및|그리고) `)
	withinSentence = regexp.MustCompile(`,? (and|및|그리고) |, `)
	withinList     = regexp.MustCompile(` ?[,;] ?`)
)

// SectionKey gives a section's name in the form in which names are compared. It drops case, spaces and leading zeros,
// so that "01" is still the same section after a spreadsheet has made it "1".
func SectionKey(name string) string {
	name = noFraction.ReplaceAllString(strings.ToLower(norm.NFKC.String(name)), "")
	return blanks.String(leadingZeros.ReplaceAllString(name, "$1$2"))
}

// IsSectionLike reports whether a sheet's name can safely be taken for a section's, as "Sheet1" or "Waiting list" cannot.
func IsSectionLike(sheetName string) bool {
	return sectionLike.MatchString(strings.TrimSpace(sheetName))
}

// sectionIn is blank for a cell that says that there is none.
func sectionIn(cell string) string {
	if cell = strings.TrimSpace(unseen.String(cell)); placeholder.MatchString(cell) || noSection.MatchString(cell) {
		return ""
	}
	return wholeAsDecimal.ReplaceAllString(cell, "$1")
}

// maxSectionsInCell bounds the work on one cell. Any further ones stay together as the last.
const maxSectionsInCell = 20

// SectionSplitter gives a function that lists the sections in a cell of the given column. Only a learning system puts
// several into one. In any other file, "Mon, Wed" and "Theory and Practice" are single names.
func SectionSplitter(header []string, column int) func(cell string) []string {
	isList := column < len(header) && slices.Contains([]string{"sections", "groups", "group", "그룹"}, plainHeading(header[column]))
	isCanvas := slices.ContainsFunc(header, func(heading string) bool { return strings.HasPrefix(plainHeading(heading), "sis") })
	return func(cell string) []string {
		parts := []string{cell}
		if isList {
			parts = withinList.Split(cell, maxSectionsInCell)
		} else if isCanvas && lastOfSentence.MatchString(cell) {
			parts = withinSentence.Split(cell, maxSectionsInCell)
		}
		return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	}
}
