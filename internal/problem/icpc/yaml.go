package icpc

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"judge/internal/message"
	"judge/internal/textfile"
)

const (
	maxYAMLBytes = 4 << 20
	// maxYAMLWords bounds a value that aliases could otherwise blow up.
	maxYAMLWords = 1000
)

// readYAML fills into, which points to a struct or a map, and leaves it alone if there is no such file.
// It warns of keys that a struct has no field for.
func readYAML[T any](r *reader, name string, into *T) error {
	if !r.has(name) {
		return nil
	}
	raw, err := r.read(name, maxYAMLBytes)
	if err != nil {
		return err
	}
	text, err := textfile.Decode(raw)
	if name != configFile {
		text.Content = r.withConstants(text.Content)
	}
	var keys map[string]yaml.Node
	if err = cmp.Or(err, yaml.Unmarshal(text.Content, &keys), yaml.Unmarshal(text.Content, into)); err != nil {
		return message.New("package.bad-file", "Path", name, "Cause", strings.Join(strings.Fields(err.Error()), " "))
	}
	if shape := reflect.TypeFor[T](); shape.Kind() == reflect.Struct {
		for field := range shape.Fields() {
			key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
			delete(keys, key)
		}
		if len(keys) > 0 {
			r.Warn("package.unknown-keys", "Path", name, "Names", some(slices.Sorted(maps.Keys(keys))))
		}
	}
	return nil
}

// words is a list, or a string that is split at its spaces. It is nil only if its key is absent.
type words []string

func (w *words) UnmarshalYAML(node *yaml.Node) error {
	*w = words{}
	if node.Kind == yaml.ScalarNode {
		*w = append(*w, strings.Fields(node.Value)...)
		return nil
	}
	return node.Decode((*[]string)(w))
}

// ValidatorArgs are arguments by a validator's name. Those under "" are for every validator.
type ValidatorArgs map[string][]string

// For gives one validator's, whose name may be written with its extension or without.
func (a ValidatorArgs) For(name string) []string {
	for _, key := range []string{name, stem(name)} {
		if args, ok := a[key]; ok {
			return args
		}
	}
	return a[""]
}

// UnmarshalYAML takes words, a map from names to words, or the legacy map of name and flags.
func (a *ValidatorArgs) UnmarshalYAML(node *yaml.Node) error {
	byName := map[string]words{}
	if node.Kind != yaml.MappingNode {
		var all words
		if err := node.Decode(&all); err != nil {
			return err
		}
		byName[""] = all
	} else if err := node.Decode(&byName); err != nil {
		return err
	}
	if flags, ok := byName["flags"]; ok {
		byName = map[string]words{strings.Join(byName["name"], " "): flags}
	}
	*a = ValidatorArgs{}
	for name, args := range byName {
		(*a)[name] = args
	}
	return nil
}

// names flattens a person, a source, or a list or map of them into their names.
type names []string

func (n *names) UnmarshalYAML(node *yaml.Node) error {
	switch node.Kind {
	case yaml.ScalarNode:
		name, _, _ := strings.Cut(node.Value, "<")
		*n = append(*n, strings.TrimSpace(name))
	case yaml.SequenceNode:
		for _, item := range node.Content[:min(len(node.Content), maxYAMLWords)] {
			_ = n.UnmarshalYAML(item) // It never fails.
		}
	case yaml.MappingNode:
		for i := 0; i+1 < len(node.Content); i += 2 {
			if key := node.Content[i].Value; key == "name" || key == "authors" {
				_ = n.UnmarshalYAML(node.Content[i+1])
			}
		}
	}
	return nil
}

// variants is a plain value, kept under "", or a map of them, as a name by language or a constant's forms.
type variants map[string]string

func (v *variants) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*v = variants{"": node.Value}
		return nil
	}
	return node.Decode((*map[string]string)(v))
}
