package icpc

import (
	"bytes"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"judge/internal/base/message"
	"judge/internal/value/problem"
)

// The limits on YAML. The library needs about 200 bytes for each value, and time that grows with the square of
// the keys in one map, so a limit on bytes would not be enough.
const (
	maxYAMLBytes  = 4 << 20
	maxYAMLValues = 120_000
	maxYAMLKeys   = 2000
	maxYAMLDepth  = 20
	// maxYAMLFiles is how many files that reach those limits a package's YAML may add up to.
	maxYAMLFiles = 2

	maxUnknownKeyWarnings = 5
)

// yamlUsage is what a package's YAML files have added up to. An alias counts as all that it stands for.
type yamlUsage struct{ bytes, values, warnings int }

func (u yamlUsage) exceeded() bool {
	return u.bytes > maxYAMLFiles*maxYAMLBytes || u.values > maxYAMLFiles*maxYAMLValues
}

// measure adds a node to the usage, and reports whether it keeps to the limits.
func (u *yamlUsage) measure(node *yaml.Node, depth int) bool {
	u.values++
	switch {
	case u.exceeded(), depth > maxYAMLDepth, node.Kind == yaml.MappingNode && len(node.Content) > 2*maxYAMLKeys:
		return false
	case node.Kind == yaml.AliasNode:
		u.bytes += len(node.Alias.Value)
		return u.measure(node.Alias, depth+1)
	default:
		return !slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return !u.measure(child, depth+1) })
	}
}

// valuesIn estimates from above, without parsing, how many entries a text has.
func valuesIn(text []byte) (count int) {
	for _, separator := range []string{",", "[", "{", "?", ":", "- ", "-\n", "-\t", "-\r"} {
		count += bytes.Count(text, []byte(separator))
	}
	return count
}

// parseYAML gives the top value of a file, which is empty if there is no such file, or nothing in it.
func (r *reader) parseYAML(name string) (*yaml.Node, error) {
	empty := &yaml.Node{Kind: yaml.MappingNode}
	if !r.has(name) {
		return empty, nil
	}
	raw, err := r.read(name, maxYAMLBytes)
	if err != nil {
		return nil, err
	}
	text, err := r.decode(name, raw)
	if err != nil {
		return nil, message.New("package.bad-file", "Path", name, "Cause", err)
	}
	if name != configFile && name != extrasFile {
		text.Content = r.withConstants(text.Content)
	}
	tooMuch := message.New("yaml.too-much", "Path", name, "Values", maxYAMLValues, "Keys", maxYAMLKeys, "Depth", maxYAMLDepth, "LimitMiB", maxYAMLBytes>>20)
	if r.yaml.bytes += len(text.Content); r.yaml.exceeded() || valuesIn(text.Content) > maxYAMLValues {
		return nil, tooMuch
	}
	var document yaml.Node
	switch err := yaml.Unmarshal(text.Content, &document); {
	case err != nil:
		return nil, syntaxFault(name, text.Content, err)
	case len(document.Content) == 0 || document.Content[0].Tag == "!!null":
		return empty, nil
	case !r.yaml.measure(document.Content[0], 0):
		return nil, tooMuch
	default:
		return document.Content[0], nil
	}
}

// readYAML fills into, which points to a struct or a map, and leaves it alone if there is no such file.
// It warns of keys that a struct has no field for, and gives the file's top value.
func readYAML[T any](r *reader, name string, into *T) (*yaml.Node, error) {
	top, err := r.parseYAML(name)
	if err != nil {
		return nil, err
	}
	var keys map[string]yaml.Node
	shape := reflect.TypeFor[T]()
	if top.Decode(&keys) != nil || top.Decode(into) != nil {
		return nil, valueFault(place{file: name, line: top.Line}, top, shape)
	}
	if shape.Kind() != reflect.Struct {
		return top, nil
	}
	for field := range shape.Fields() {
		delete(keys, yamlKey(field))
	}
	if len(keys) > 0 && r.yaml.warnings < maxUnknownKeyWarnings {
		r.yaml.warnings++
		r.Warn("package.unknown-keys", "Path", name, "Names", some(slices.Sorted(maps.Keys(keys))))
	}
	return top, nil
}

func yamlKey(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
	return key
}

// whole is a whole number. An int would take 0.5 for 0, in silence.
type whole int

func (w *whole) UnmarshalYAML(node *yaml.Node) error {
	var value float64
	if err := node.Decode(&value); err != nil {
		return err
	}
	if *w = whole(value); float64(*w) != value {
		return &yaml.TypeError{Errors: []string{"a whole number is needed"}}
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

// validatorArgs is job.ValidatorArgs as the formats write it.
type validatorArgs problem.ValidatorArgs

// UnmarshalYAML takes words, a map from names to words, or the legacy map of name and flags.
func (a *validatorArgs) UnmarshalYAML(node *yaml.Node) error {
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
	*a = validatorArgs{}
	for name, args := range byName {
		(*a)[name] = args
	}
	return nil
}

// MarshalYAML writes a list if every validator has the same.
func (a validatorArgs) MarshalYAML() (any, error) {
	if common, ok := a[""]; ok || len(a) == 0 {
		return append([]string{}, common...), nil
	}
	return map[string][]string(a), nil
}

// names flattens a person, a source, or a list or map of them into their names.
type names []string

func (n *names) UnmarshalYAML(node *yaml.Node) error {
	switch node.Kind {
	case yaml.ScalarNode:
		name, _, _ := strings.Cut(node.Value, "<")
		*n = append(*n, strings.TrimSpace(name))
	case yaml.SequenceNode:
		for _, item := range node.Content {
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
