package message

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"sync"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/language"
)

// Locale is a language that messages can be shown in, named by its folder under locales.
type Locale string

// English is the locale of logs and commands, and the one that every other falls back to.
const English Locale = "en"

// Korean is the language of the built-in problem's first users.
const Korean Locale = "ko"

// Locales lists every locale.
func Locales() []Locale { return []Locale{English, Korean} }

var matcher = language.NewMatcher([]language.Tag{language.English, language.Korean})

// Choose picks a locale from preferences in order, each a locale's name or an Accept-Language header.
func Choose(preferences ...string) Locale {
	_, index := language.MatchStrings(matcher, preferences...)
	return Locales()[index]
}

// Known reports whether the catalogue has the id.
func Known(id string) bool { return English.Text(New(id, "Count", 1)) != id }

//go:embed locales
var locales embed.FS

// catalogues has a bundle for each locale, with English to fall back on. Each is read when it is first needed, so a
// command reads only English.
var catalogues = map[Locale]func() *i18n.Bundle{English: lazyBundle(English), Korean: lazyBundle(English, Korean)}

func lazyBundle(of ...Locale) func() *i18n.Bundle {
	return sync.OnceValue(func() *i18n.Bundle {
		bundle := i18n.NewBundle(language.English)
		for _, l := range of {
			if err := l.addTo(bundle); err != nil {
				panic(err) // The files are embedded, and a test loads them.
			}
		}
		return bundle
	})
}

// Load reads the locale's texts, unless that has been done. Text does so itself, so this only moves the wait.
func (l Locale) Load() { l.catalogue() }

func (l Locale) catalogue() *i18n.Bundle {
	if catalogue, ok := catalogues[l]; ok {
		return catalogue()
	}
	return catalogues[English]()
}

// Text gives m in this locale, as plain text. An unknown id, as from a newer worker, stands for itself.
func (l Locale) Text(m Message) string {
	if m.IsZero() {
		return ""
	}
	args := m.Args
	if len(m.Quoted) > 0 && l != English {
		args = map[string]string{}
		maps.Copy(args, m.Args)
		for name, quoted := range m.Quoted {
			args[name] = l.Text(quoted)
		}
	}
	config := i18n.LocalizeConfig{MessageID: m.ID, TemplateData: args}
	if count, ok := m.Args["Count"]; ok {
		config.PluralCount = count
	}
	// Localize returns its best text together with an error about what it fell back from.
	if text, _ := i18n.NewLocalizer(l.catalogue(), string(l)).Localize(&config); text != "" {
		return text
	}
	return m.ID
}

// Texts gives each message in this locale.
func (l Locale) Texts(messages []Message) []string {
	var texts []string
	for _, m := range messages {
		texts = append(texts, l.Text(m))
	}
	return texts
}

func (l Locale) addTo(bundle *i18n.Bundle) error {
	names, err := fs.Glob(locales, "locales/"+string(l)+"/*.yaml")
	if err != nil {
		return err
	}
	for _, name := range names {
		messages, err := parse(locales, name)
		if err == nil {
			err = bundle.AddMessages(language.Make(string(l)), messages...)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func parse(files fs.FS, name string) ([]*i18n.Message, error) {
	content, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, err
	}
	file, err := i18n.ParseMessageFileBytes(content, name, map[string]i18n.UnmarshalFunc{"yaml": yaml.Unmarshal})
	if err != nil {
		return nil, err
	}
	return file.Messages, nil
}
