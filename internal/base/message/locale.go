package message

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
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

var catalogue = sync.OnceValue(func() *i18n.Bundle {
	bundle, err := load(locales)
	if err != nil {
		panic(err) // The files are embedded, and a test loads them.
	}
	return bundle
})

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
	if text, _ := i18n.NewLocalizer(catalogue(), string(l)).Localize(&config); text != "" {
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

func load(files fs.FS) (*i18n.Bundle, error) {
	names, err := fs.Glob(files, "locales/*/*.yaml")
	if err != nil {
		return nil, err
	}
	bundle := i18n.NewBundle(language.English)
	for _, name := range names {
		messages, err := parse(files, name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if err := bundle.AddMessages(language.Make(path.Base(path.Dir(name))), messages...); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return bundle, nil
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
