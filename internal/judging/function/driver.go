package function

import (
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"slices"

	"judge/internal/base/message"
	"judge/internal/format/signature"
	"judge/internal/value/program"
)

// Around gives the driver for a source, in a language that Takes allows. name, unless empty, is the path that the
// problem gives a solution of one file.
func Around(s *signature.Signature, source program.Source, name string) program.Additions {
	d := dialectOf(source.Language)
	name = cmp.Or(name, d.fileName(s))
	source.Files = slices.Clone(source.Files)
	for i, file := range source.Files {
		if text, err := source.Encoding.Decode(file.Content); err == nil {
			source.Files[i].Content = text.Content
		}
	}
	if len(source.Files) == 1 {
		source.Files[0].Path = name
	}
	home, guess := homeOf(d, s, source, name)
	added := d.driver(s, source, home)
	added.Name, added.Notice = name, guess
	return added
}

// mainFunction matches the start of a program of the student's own, as they write one to try their code.
var mainFunction = regexp.MustCompile(`(?m)^\s*(?:int|auto|signed|int32_t|void)\s+main\s*\(`)

// leftOver matches the name of a file that a student has set aside.
var leftOver = regexp.MustCompile(`(?i)(?:^|[^a-z])(?:copy|old|backup|bak|draft|tmp|temp|scratch)(?:[^a-z]|$)|\(\d+\)|복사본`)

// homeOf finds the file that defines what the signature starts with. If there are several, it prefers one that has no
// main function, one that is no header, one with the usual name, and one that is no left-over. The notice is zero unless
// another file of the same kind defines it too.
func homeOf(d dialect, s *signature.Signature, source program.Source, usual string) (home program.File, notice message.Message) {
	name := d.notation().reserved.name(s.All()[0].Name)
	defines := regexp.MustCompile(d.defines(name))
	rank := func(file program.File) (rank int) {
		for _, merit := range []bool{
			slices.Contains(d.notation().extensions, path.Ext(file.Path)), defines.Match(file.Content),
			!mainFunction.Match(file.Content), path.Ext(file.Path) == d.notation().extensions[0],
			path.Base(file.Path) == path.Base(usual), !leftOver.MatchString(file.Path),
		} {
			if rank *= 2; merit {
				rank++
			}
		}
		return rank
	}
	home = slices.MaxFunc(source.Files, func(a, b program.File) int { return rank(a) - rank(b) })
	for _, other := range source.Files {
		if other.Path != home.Path && path.Ext(other.Path) == path.Ext(home.Path) && defines.Match(other.Content) && !mainFunction.Match(other.Content) {
			return home, message.New("function.several-homes", "Name", name, "Path", home.Path, "Other", other.Path)
		}
	}
	return home, notice
}

// plan tells a driver that works without generated code what to call.
type plan struct {
	// File is for the languages that load one, and Class for Java.
	File      string            `json:"file,omitempty"`
	Class     string            `json:"class,omitempty"`
	Sequence  bool              `json:"sequence"`
	Functions []plannedFunction `json:"functions"`
}

type plannedFunction struct {
	// Name is the one in tests, and Written the one in the student's code.
	Name       string         `json:"name"`
	Written    string         `json:"written"`
	Constructs bool           `json:"constructs"`
	Parameters []*plannedType `json:"parameters"`
	Result     *plannedType   `json:"result"`
	// Changed is the index of the argument that is the result, or -1 if that is what the code returns.
	Changed int `json:"changed"`
}

// plannedType is written as a list of its kind and its parts.
type plannedType struct {
	kind  string
	parts []*plannedType
}

// MarshalJSON implements json.Marshaler.
func (t *plannedType) MarshalJSON() ([]byte, error) {
	written := []byte(`["` + t.kind + `"`)
	for _, part := range t.parts {
		encoded, err := part.MarshalJSON()
		if err != nil {
			return nil, err
		}
		written = slices.Concat(written, []byte(","), encoded)
	}
	return append(written, ']'), nil
}

func (n notation) planType(t *signature.Type) *plannedType {
	if t == nil {
		return nil
	}
	planned := &plannedType{kind: string(t.Kind), parts: mapped(t.Parts, n.planType)}
	if n.bigIntegers && needsBigInt(t) {
		planned.kind = "bigint"
	}
	return planned
}

func (n notation) plan(s *signature.Signature, p plan) string {
	p.Sequence = s.IsSequence()
	for _, f := range s.All() {
		p.Functions = append(p.Functions, plannedFunction{
			Name: f.Name, Written: n.nameOf(s, f), Constructs: f == s.Class, Result: n.planType(f.Result), Changed: f.ChangedIndex(),
			Parameters: mapped(f.Parameters, func(p signature.Parameter) *plannedType { return n.planType(p.Type) }),
		})
	}
	encoded, _ := json.Marshal(p) // It holds only strings, numbers and truth values.
	return string(encoded)
}

func entry(name, content string) program.Additions {
	return program.Additions{Entry: name, Files: []program.File{{Path: name, Content: []byte(content)}}}
}
