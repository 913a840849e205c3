package gradebook

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"judge/internal/core/store"
)

// MaxSearchLength is in characters.
const MaxSearchLength = 100

// plainLetters covers the letters whose stroke Unicode does not count as an accent.
var plainLetters = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ı", "i", "’", "'")

// fold drops case, accents and spaces. It composes the letters again afterwards, or the Korean syllable 기 would be found in 김.
func fold(text string) string {
	bare := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) || unicode.IsSpace(r) {
			return -1
		}
		return r
	}, norm.NFKD.String(text))
	return plainLetters.Replace(cases.Fold().String(norm.NFC.String(bare)))
}

// matching gives the students who have each word of a search in their name, sign-in name, number or email.
func matching(students []store.User, search string) []store.User {
	students = slices.Clone(students)
	for word := range strings.FieldsSeq(strings.ReplaceAll(search, ",", " ")) {
		word = fold(word)
		students = slices.DeleteFunc(students, func(u store.User) bool {
			return !slices.ContainsFunc([]string{u.FullName, u.Name, u.StudentNumber, u.Email}, func(field string) bool { return strings.Contains(fold(field), word) })
		})
	}
	return students
}

// countNames counts the students by their folded display names.
func countNames(students []store.User) map[string]int {
	counts := make(map[string]int, len(students))
	for _, student := range students {
		counts[fold(student.DisplayName())]++
	}
	return counts
}
