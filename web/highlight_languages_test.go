package web

import (
	"testing"

	"judge/internal/base/testenv"
	"judge/internal/judging/language"
)

func TestEveryLanguageOfTheTableCanBeColoured(t *testing.T) {
	t.Parallel()
	for _, id := range testenv.Must(language.Listed("")).IDs() {
		if lexerFor(id) == nil {
			t.Errorf("chroma has no lexer called %s", id)
		}
	}
}
