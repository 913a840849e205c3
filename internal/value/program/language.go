package program

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"judge/internal/base/message"
)

// LanguageState is the outcome of a language's self-test.
type LanguageState string

// A language that is still Checking accepts submissions; they wait for the self-test.
const (
	Checking    LanguageState = "checking"
	Ready       LanguageState = "ready"
	Unavailable LanguageState = "unavailable"
)

// Language describes a language as a worker has it.
type Language struct {
	ID         string        `json:"id"`
	Name       string        `json:"name"`
	Extensions []string      `json:"extensions"`
	TimeFactor float64       `json:"time_factor"`
	Flags      string        `json:"flags,omitempty"`
	Version    string        `json:"version,omitempty"`
	State      LanguageState `json:"state"`
	// Yields means that a project is in this language, beside another, only if its files' names and places say so. Only
	// the machine that reads a project needs it, so workers do not announce it.
	Yields bool `json:"-"`
	// Frameworks are the ids of those that can run unit tests in it, as far as is known.
	Frameworks []string `json:"frameworks,omitempty"`
	// Trouble and Fix tell the operator why the language is Unavailable and what to do.
	Trouble string `json:"trouble,omitempty"`
	Fix     string `json:"fix,omitempty"`
}

// MainPath is the name that a download gives a main file in the language, in place of its own.
func (l Language) MainPath() string { return "main" + cmp.Or(l.Extensions...) }

// Languages is a language table in display order.
type Languages []Language

// Offered leaves out the languages that are known not to work.
func (ls Languages) Offered() Languages {
	return slices.DeleteFunc(slices.Clone(ls), func(l Language) bool { return l.State == Unavailable })
}

// IDs lists the languages' ids.
func (ls Languages) IDs() []string {
	ids := make([]string, len(ls))
	for i, l := range ls {
		ids[i] = l.ID
	}
	return ids
}

// FrameworkAbility is how a job says that it needs a framework for unit tests. No language can have such an id.
func FrameworkAbility(framework string) string { return "framework:" + framework }

// Abilities lists what jobs can need of a worker: the languages' ids, and their frameworks.
func (ls Languages) Abilities() []string {
	abilities := ls.IDs()
	for _, l := range ls {
		for _, framework := range l.Frameworks {
			abilities = append(abilities, FrameworkAbility(framework))
		}
	}
	return abilities
}

// Choose finds the offered language with the given id or, if id is empty, the first that claims the file's extension.
// If there is none, it refuses with a message.Message.
func (ls Languages) Choose(id, fileName string) (Language, error) {
	extension := strings.ToLower(path.Ext(strings.TrimSpace(fileName)))
	matches := func(l Language) bool {
		if id != "" {
			return strings.EqualFold(l.ID, id)
		}
		return slices.Contains(l.Extensions, extension)
	}
	offered := ls.Offered()
	if i := slices.IndexFunc(offered, matches); i >= 0 {
		return offered[i], nil
	}
	choices := strings.Join(offered.IDs(), ", ")
	if i := slices.IndexFunc(ls, matches); i >= 0 {
		return Language{}, message.New("source.language-unavailable", "Language", ls[i].Name, "Offered", choices)
	}
	if id == "" {
		return Language{}, message.New("source.unknown-extension", "Offered", choices)
	}
	return Language{}, message.New("source.unknown-language", "Language", id, "Offered", choices)
}

// Find gives the language with an id. One that is not in the table, as an old submission's may not be, gets its id as
// its name.
func (ls Languages) Find(id string) Language {
	if at := slices.IndexFunc(ls, func(l Language) bool { return l.ID == id }); at >= 0 {
		return ls[at]
	}
	return Language{ID: id, Name: id}
}
