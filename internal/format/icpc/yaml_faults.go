package icpc

import (
	"bytes"
	"cmp"
	"reflect"
	"regexp"
	"sort"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"judge/internal/base/message"
)

// The YAML library speaks of its own parser and of Go's types. This file finds the line and the key that are at
// fault, and says what to write there.

const (
	maxQuotedValue = 80
	// maxSearchedBytes is the longest text that is parsed again and again to find the faulty line.
	maxSearchedBytes = 64 << 10
)

// place is where in a YAML file a fault lies. The key has the keys above it before it, as in limits.memory.
type place struct {
	file, key string
	line      int
}

func (p place) within(key *yaml.Node) place {
	return place{file: p.file, key: strings.TrimPrefix(p.key+"."+key.Value, "."), line: key.Line}
}

// placeOf finds a value by its keys, or as many of them as are there.
func placeOf(file string, node *yaml.Node, keys ...string) place {
	at := place{file: file, line: 1}
	for _, key := range keys {
		for i := 0; i+1 < len(node.Content); i += 2 {
			if node.Content[i].Value == key {
				at, node = at.within(node.Content[i]), node.Content[i+1]
				break
			}
		}
	}
	return at
}

// fault is a refusal whose text starts with the place.
func (p place) fault(id string, namesAndValues ...any) message.Message {
	key := ""
	if p.key != "" {
		key = " (" + line(p.key, maxQuotedValue) + ")"
	}
	return message.New(id, append(namesAndValues, "Path", p.file, "Line", p.line, "Key", key)...)
}

var (
	libraryPrefix = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	keyAndValue   = regexp.MustCompile(`^[\s-]*([^:#]+?)\s*:\s*(.*)$`)
	isUnclosed    = regexp.MustCompile(`unexpected end of stream|unexpected document indicator|expected ',' or|expected node content`)
)

// complaintOf drops the library's line number, which is often that of the map that holds the fault.
func complaintOf(err error) string {
	if err == nil {
		return ""
	}
	return libraryPrefix.ReplaceAllString(err.Error(), "")
}

// faultyLine is the first line with which the text draws the same complaint as the whole of it.
func faultyLine(text []byte, err error) int {
	if len(text) > maxSearchedBytes {
		if match := libraryPrefix.FindStringSubmatch(err.Error()); match != nil {
			number, _ := strconv.Atoi(match[1]) // It is absent for the first line.
			return max(1, number)
		}
		return 1
	}
	lines := bytes.SplitAfter(text, []byte("\n"))
	return sort.Search(len(lines), func(count int) bool {
		return complaintOf(yaml.Unmarshal(bytes.Join(lines[:count], nil), new(yaml.Node))) == complaintOf(err)
	})
}

// syntaxFault explains a text that cannot be parsed.
func syntaxFault(file string, text []byte, err error) message.Message {
	at, complaint, written, value := place{file: file, line: faultyLine(text, err)}, complaintOf(err), "", ""
	number := 0
	for each := range bytes.Lines(text) {
		if number++; number == at.line {
			written = strings.TrimRight(string(each), " \r\n")
		}
	}
	if match := keyAndValue.FindStringSubmatch(written); match != nil {
		at.key, value = match[1], match[2]
	}
	startsWithSign := func(text string) bool {
		return strings.IndexAny(text, "@`%*&!|>") == 0 || strings.HasPrefix(text, "{{")
	}
	quoted := func(text string) string { return strconv.Quote(line(text, maxQuotedValue)) }
	switch indent := written[:len(written)-len(strings.TrimLeft(written, " \t"))]; {
	case strings.Contains(indent, "\t"):
		return at.fault("yaml.tab")
	case startsWithSign(at.key):
		return at.fault("yaml.quote", "Fixed", quoted(at.key)+":")
	case strings.Contains(complaint, "escape") || strings.Contains(complaint, "hexdecimal"):
		return at.fault("yaml.backslash")
	case isUnclosed.MatchString(complaint):
		return at.fault("yaml.unclosed")
	case !strings.Contains(written+" ", ": ") && !strings.HasPrefix(written[len(indent):], "- "):
		return at.fault("yaml.no-key")
	case startsWithSign(value), strings.Contains(value+" ", ": "), strings.IndexAny(value, `"'[{`) == 0 && indent == "":
		return at.fault("yaml.quote", "Fixed", line(at.key, maxQuotedValue)+": "+quoted(value))
	case strings.Contains(complaint, "mapping values"), strings.Contains(complaint, "did not find expected"), strings.Contains(complaint, "block sequence"):
		return at.fault("yaml.indent")
	default:
		return at.fault("yaml.other", "Cause", complaint)
	}
}

// valueFault explains a value that does not fit its shape, by the innermost part of it that does not.
func valueFault(at place, node *yaml.Node, shape reflect.Type) message.Message {
	node = cmp.Or(node.Alias, node)
	for shape.Kind() == reflect.Pointer {
		shape = shape.Elem()
	}
	readsItself := reflect.PointerTo(shape).Implements(reflect.TypeFor[yaml.Unmarshaler]())
	lineOf := map[string]int{}
	for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		if first, twice := lineOf[key.Value]; twice {
			return at.within(key).fault("yaml.twice", "First", first)
		}
		lineOf[key.Value] = key.Line
		if inner := shapeOfKey(shape, key.Value); !readsItself && inner != nil && !fits(value, inner) {
			return valueFault(at.within(key), value, inner)
		}
	}
	for _, item := range node.Content {
		if !readsItself && node.Kind == yaml.SequenceNode && shape.Kind() == reflect.Slice && !fits(item, shape.Elem()) {
			at.line = item.Line
			return valueFault(at, item, shape.Elem())
		}
	}
	at.line = node.Line
	return at.fault(whatIsNeeded(at.key, shape, readsItself))
}

func fits(node *yaml.Node, shape reflect.Type) bool {
	return node.Decode(reflect.New(shape).Interface()) == nil
}

// shapeOfKey is nil if the shape has no use for the key.
func shapeOfKey(shape reflect.Type, key string) reflect.Type {
	if shape.Kind() == reflect.Map {
		return shape.Elem()
	}
	if shape.Kind() == reflect.Struct {
		for field := range shape.Fields() {
			if cmp.Or(yamlKey(field), strings.ToLower(field.Name)) == key {
				return field.Type
			}
		}
	}
	return nil
}

// whatIsNeeded gives the id of the text that says what to write for a shape.
func whatIsNeeded(key string, shape reflect.Type, readsItself bool) string {
	isLimit := strings.HasPrefix(key, "limits.")
	switch kind := shape.Kind(); {
	case isLimit && (strings.HasSuffix(key, "memory") || strings.HasSuffix(key, "output")):
		return "yaml.needs-mib"
	case isLimit && (strings.HasSuffix(key, "_time") || key == "limits.time_limit" || key == "limits.time_resolution"):
		return "yaml.needs-seconds"
	case kind == reflect.Int:
		return "yaml.needs-whole"
	case kind == reflect.Float64:
		return "yaml.needs-number"
	case kind == reflect.Bool:
		return "yaml.needs-bool"
	case kind == reflect.Slice || shape == reflect.TypeFor[validatorArgs]():
		return "yaml.needs-list"
	case kind == reflect.String || readsItself:
		return "yaml.needs-text"
	default:
		return "yaml.no-key"
	}
}
