package message

import (
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"judge/internal/base/testenv"
)

// argumentsByID gives the names that each of a locale's texts uses.
func argumentsByID(t *testing.T, locale Locale) map[string]string {
	names, _ := fs.Glob(locales, "locales/"+string(locale)+"/*.yaml")
	found := map[string]string{}
	for _, name := range names {
		messages, err := parse(locales, name)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range messages {
			used := regexp.MustCompile(`\{\{\.\w+\}\}`).FindAllString(m.Other, -1)
			slices.Sort(used)
			found[m.ID] = strings.Join(slices.Compact(used), "")
		}
	}
	return found
}

func TestEveryLocaleHasEveryText(t *testing.T) {
	english := argumentsByID(t, English)
	for _, locale := range Locales() {
		own := argumentsByID(t, locale)
		for _, id := range slices.Concat(slices.Collect(maps.Keys(english)), slices.Collect(maps.Keys(own))) {
			_, inEnglish := english[id]
			switch arguments, translated := own[id]; {
			case !translated:
				t.Errorf("%s has no text for %s", locale, id)
			case !inEnglish:
				t.Errorf("%s has a text for %s, and English has none", locale, id)
			case arguments != english[id]:
				t.Errorf("%s: %s has the arguments %q, and in English %q", locale, id, arguments, english[id])
			}
		}
	}
}

func TestEveryIDInTheSourceHasAText(t *testing.T) {
	testenv.Slow(t)
	english, root, used := argumentsByID(t, English), os.DirFS("../../.."), 0
	mention := regexp.MustCompile(`(?:message\.New\(|[{(]t |fileRefusal\(|\.notice\(|\bwrong\(|\b[er]\.Warn\(|\.fault\()"([\w.-]*\w)"[,) }]`)
	err := fs.WalkDir(root, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, ".html") {
			return err
		}
		content, err := fs.ReadFile(root, name)
		for _, match := range mention.FindAllSubmatch(content, -1) {
			if _, known := english[string(match[1])]; !known {
				t.Errorf("%s mentions %s", name, match[1])
			}
			used++
		}
		return err
	})
	if err != nil {
		t.Errorf("reading the source: %v", err)
	} else if used < 400 {
		t.Errorf("found only %d mentions of ids, so the search is broken", used)
	}
}

func TestChoosingAndWording(t *testing.T) {
	switch {
	case Choose("", "ko-KR,ko;q=0.9,en;q=0.8") != Korean:
		t.Error("with no choice of the user's, the browser's Korean was not used")
	case Choose("en", "ko") != English:
		t.Error("the browser's language came before the user's choice")
	case Choose("", "fr") != English:
		t.Error("an unknown language did not fall back to English")
	}
	one, two := New("people.accounts", "Count", 1), New("people.accounts", "Count", 2)
	if got := []string{one.Error(), two.Error(), Korean.Text(one)}; !slices.Equal(got, []string{"One account", "2 accounts", "계정 1개"}) {
		t.Errorf("got %q", got)
	}
}

func TestAQuotedMessageIsWordedInTheSameLanguage(t *testing.T) {
	var cause error = New("people.accounts", "Count", 2)
	outer := New("package.bad-format", "Cause", cause)
	if got := []string{outer.Error(), Korean.Text(outer)}; !slices.Equal(got, []string{"input.format: 2 accounts", "input.format: 계정 2개"}) {
		t.Errorf("got %q", got)
	}
}
