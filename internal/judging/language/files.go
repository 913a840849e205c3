package language

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"judge/internal/base/message"
	"judge/internal/value/program"
)

// layOut cleans every file of a source, and gives each the path that the compiler sees it under.
func (r recipe) layOut(given program.Source) (cleanSource, error) {
	if r.Framework == nil || len(given.Files) == 0 {
		return r.layOutFiles(given)
	}
	given, leftOut := r.withTests(given)
	source, err := r.layOutFiles(given)
	source.notices = append(source.notices, leftOut...)
	r.linkTests(&source)
	return source, err
}

func (r recipe) layOutFiles(given program.Source) (cleanSource, error) {
	source, err := r.clean(given)
	if err != nil || len(given.Files) == 0 {
		return source, err
	}
	source.added, source.entry, source.apart = given.Added.Files, cmp.Or(given.Added.Entry, r.driverAmong(given.Added.Files)), given.Added.Apart
	source.mismatch, source.noise, source.name = given.Added.Mismatch, given.Added.Noise, r.nameOfFirst(given, source)
	source.notices = message.AppendOnce(source.notices, given.Added.Notice)
	if source.replaces(source.name) {
		source.notices = append(source.notices, message.New("notice.file-replaced", "Path", source.name))
	}
	if r.Dialect == pythonDialect && source.entry == "" {
		source.startAsModule()
	}
	for _, file := range given.Files[1:] {
		switch {
		case file.Path == source.name:
			source.notices = append(source.notices, message.New("notice.file-left-out", "Path", file.Path))
		case source.replaces(file.Path):
			source.notices = append(source.notices, message.New("notice.file-replaced", "Path", file.Path))
		default:
			source.others = append(source.others, r.cleanOther(file, given, &source))
		}
	}
	return source, nil
}

var relativeImport = regexp.MustCompile(`(?m)^[ \t]*from[ \t]+\.`)

// startAsModule runs a file within a Python package as python -m does, if it has an import that works only then.
func (s *cleanSource) startAsModule() {
	if path.Dir(s.name) == "." || !relativeImport.Match(s.content) {
		return
	}
	module := strings.ReplaceAll(strings.TrimSuffix(s.name, ".py"), "/", ".")
	s.entry = "judge_start.py"
	start := "import runpy\nrunpy.run_module(" + strconv.Quote(module) + ", run_name='__main__', alter_sys=True)\n"
	s.added = append(slices.Clone(s.added), program.File{Path: s.entry, Content: []byte(start)})
}

// cleanOther cleans a further file of code. Data stays as it is, byte for byte.
func (r recipe) cleanOther(file program.File, of program.Source, into *cleanSource) program.File {
	if !r.compiles(file.Path) && !r.isHeader(file.Path) {
		return file
	}
	cleaned, err := r.clean(program.Source{Files: []program.File{file}, Encoding: of.Encoding})
	if err != nil {
		return file
	}
	for _, notice := range cleaned.notices {
		// The others name a line, which would be taken for one of the first file.
		if notice.Args["Line"] == "" {
			into.notices = message.AppendOnce(into.notices, notice)
		}
	}
	return program.File{Path: file.Path, Content: cleaned.content}
}

// nameOfFirst keeps the path of a first file that others may refer to. A lone file gets the language's usual name, since
// its own may be that of a library.
func (r recipe) nameOfFirst(given program.Source, cleaned cleanSource) string {
	name, alone := given.Main().Path, len(given.Files) == 1
	switch {
	case r.ID == scriptID:
		return name
	case alone && given.Added.Name != "":
		name = given.Added.Name
	case alone && len(given.Added.Files) == 0, r.namesItsSource():
		return cleaned.name
	case !r.compiles(name) && (!r.isHeader(name) || cleaned.entry == ""):
		name = cleaned.name
		if cleaned.replaces(name) {
			name = "solution" + path.Ext(name)
		}
	}
	if public := publicJavaType(cleaned.content); r.Dialect == javaDialect && public != "" {
		return path.Join(path.Dir(name), public+".java")
	}
	return name
}

// namesItsSource is true of a recipe whose commands work only if the first file has the usual name.
func (r recipe) namesItsSource() bool {
	return strings.Contains(r.Compile+r.Cache.Compile+strings.Join(r.Run, " "), r.Source)
}

// compiles also takes the extension as the usual name spells it, since R's is a capital.
func (r recipe) compiles(name string) bool {
	extension := path.Ext(name)
	return slices.Contains(r.Extensions, extension) || extension == path.Ext(r.Source) && slices.Contains(r.Extensions, strings.ToLower(extension))
}

func (r recipe) isHeader(name string) bool { return slices.Contains(r.Headers, path.Ext(name)) }

// driverAmong finds the included file that the package format makes a program start from, or gives "".
func (r recipe) driverAmong(added []program.File) string {
	for _, file := range added {
		if stem := strings.TrimSuffix(file.Path, path.Ext(file.Path)); r.compiles(file.Path) && (strings.EqualFold(stem, "main") || stem == "__main__") {
			return file.Path
		}
	}
	return ""
}

// replaces reports whether the problem has added a file at the path.
func (s cleanSource) replaces(name string) bool {
	return slices.ContainsFunc(s.added, func(f program.File) bool { return f.Path == name })
}

// libraries are the files that the problem has added, unless the program starts from one of them.
func (s cleanSource) libraries() []program.File {
	if s.entry != "" {
		return nil
	}
	return s.added
}

// start is the path of the file that the program starts from.
func (s cleanSource) start() string { return cmp.Or(s.entry, s.name) }

// ownFiles lists the submitted files that the compiler sees, in their order.
func (s cleanSource) ownFiles() []program.File {
	if s.replaces(s.name) {
		return s.others
	}
	return slices.Concat([]program.File{{Path: s.name, Content: s.content}}, s.others)
}

// files lists every file that the compiler sees.
func (s cleanSource) files() []program.File { return slices.Concat(s.ownFiles(), s.added) }

var includeLine = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)"`)

// compiledFiles lists the files to give to the compiler, beginning with the one to start from. A file that another one
// includes is left out, or all that it defines would be there twice. So is a student's copy of an included file.
func (r recipe) compiledFiles(s cleanSource) (compiled []program.File) {
	files, apart := s.files(), map[string]bool{}
	for _, name := range s.apart {
		apart[name] = true
	}
	for _, file := range s.others {
		apart[file.Path] = apart[file.Path] || slices.ContainsFunc(s.added, func(added program.File) bool { return isCopy(file, added) })
	}
	for _, file := range files {
		if len(r.Headers) == 0 || len(files) == 1 || apart[file.Path] || !r.compiles(file.Path) && !r.isHeader(file.Path) {
			continue
		}
		for _, match := range includeLine.FindAllSubmatch(withoutComments(file.Content, r.regions(file.Content)), -1) {
			apart[path.Join(path.Dir(file.Path), string(match[1]))] = true
		}
	}
	for _, file := range files {
		if file.Path == s.start() {
			compiled = slices.Insert(compiled, 0, file)
		} else if r.compiles(file.Path) && !apart[file.Path] {
			compiled = append(compiled, file)
		}
	}
	return compiled
}

// isCopy is true of two files in any folders that have the same name, and the same text apart from its spacing.
func isCopy(a, b program.File) bool {
	return path.Base(a.Path) == path.Base(b.Path) && slices.EqualFunc(bytes.Fields(a.Content), bytes.Fields(b.Content), bytes.Equal)
}

// headerOptions make the compiler search the folders that hold headers, and those above them.
func (r recipe) headerOptions(s cleanSource) (options []string) {
	for _, file := range s.files() {
		for folder := file.Path; r.HeaderOption != "" && r.isHeader(file.Path) && folder != "."; {
			folder = path.Dir(folder)
			options = append(options, r.HeaderOption+path.Join(sourceDir, folder))
		}
	}
	slices.Sort(options)
	return slices.Compact(options)
}
