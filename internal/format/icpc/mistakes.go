package icpc

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"judge/internal/value/problem"
)

const mistakesKey = "mistakes"

// writtenMistake is an entry of the mistakes in judge.yaml.
type writtenMistake struct {
	ID string `yaml:"id"`
	// Solution is a path under submissions.
	Solution string `yaml:"solution"`
	Name     string `yaml:"name"`
	Hint     string `yaml:"hint"`
}

// mistakeEntry is a writtenMistake with its place in the file, for refusals.
type mistakeEntry struct {
	writtenMistake
	node *yaml.Node
}

// place is that of one of the entry's keys, or the entry's first line if it lacks that key.
func (e mistakeEntry) place(key string) place {
	at := placeOf(extrasFile, e.node, key)
	if at.key == "" {
		at.line = e.node.Line
	}
	at.key = mistakesKey + "." + key
	return at
}

// valueOf is nil if a map has no such key.
func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if value := mapping.Content[i+1]; mapping.Content[i].Value == key && value.Alias != nil {
			return value.Alias
		} else if mapping.Content[i].Value == key {
			return value
		}
	}
	return nil
}

// readMistakes gives the examples their names and hints. It must follow readExamples.
func (r *reader) readMistakes() error {
	list := valueOf(r.extrasTop, mistakesKey)
	if list == nil {
		return nil
	}
	if len(list.Content) > problem.MaxMistakes {
		return placeOf(extrasFile, r.extrasTop, mistakesKey).fault("yaml.mistakes-too-many", "Limit", problem.MaxMistakes)
	}
	lineOfID := map[string]int{}
	for _, node := range list.Content {
		entry := mistakeEntry{node: node}
		if err := node.Decode(&entry.writtenMistake); err != nil {
			return err // readExtras has decoded it once already.
		}
		mistake, err := entry.check()
		if err != nil {
			return err
		}
		if first, twice := lineOfID[mistake.ID]; twice {
			return entry.place("id").fault("yaml.mistake-id-twice", "First", first)
		}
		lineOfID[mistake.ID] = entry.place("id").line
		if err := r.nameSolution(entry, mistake); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) nameSolution(entry mistakeEntry, mistake problem.NamedMistake) error {
	written := strings.TrimPrefix(path.Clean(entry.Solution), "submissions/")
	at, found := r.exampleAt[written]
	if !found {
		return entry.place("solution").fault("yaml.mistake-no-solution", "Name", line(written, maxQuotedValue))
	}
	switch example := &r.Manifest.Examples[at]; {
	case example.Expected.Right():
		return entry.place("solution").fault("yaml.mistake-accepted", "Name", written)
	case example.Named():
		return entry.place("solution").fault("yaml.mistake-solution-twice", "Name", written, "ID", example.Mistake.ID)
	default:
		if example.Mistake = mistake; example.OnlySlow() {
			r.Warn("package.slow-mistake", "ID", mistake.ID)
		}
		return nil
	}
}

func (e mistakeEntry) check() (mistake problem.NamedMistake, err error) {
	for i := 0; i+1 < len(e.node.Content); i += 2 {
		if key := e.node.Content[i].Value; !slices.Contains([]string{"id", "solution", "name", "hint", "<<"}, key) {
			return mistake, e.place(key).fault("yaml.mistake-unknown-key")
		}
	}
	for _, field := range [][2]string{{"id", e.ID}, {"solution", e.Solution}, {"name", e.Name}, {"hint", e.Hint}} {
		if strings.TrimSpace(field[1]) == "" {
			return mistake, e.place(field[0]).fault("yaml.mistake-incomplete", "Missing", field[0])
		}
	}
	if mistake.ID = e.ID; !problem.IsMistakeID(e.ID) {
		return mistake, e.place("id").fault("yaml.mistake-bad-id", "Limit", problem.MaxMistakeIDLength)
	}
	if mistake.Name, err = problem.CheckMistakeName(e.Name); err != nil {
		return mistake, e.place("name").fault("yaml.mistake-bad-length", "Limit", problem.MaxNameLength)
	}
	if mistake.Hint, err = problem.CheckHint(e.Hint); err != nil {
		return mistake, e.place("hint").fault("yaml.mistake-bad-length", "Limit", problem.MaxHintLength)
	}
	return mistake, nil
}
