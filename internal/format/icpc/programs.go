package icpc

import (
	"bytes"
	"cmp"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/format/bundle"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// The limits on one program.
const (
	maxProgramBytes = 16 << 20
	maxProgramFiles = 500
)

// The limits on all of a package's programs.
const (
	maxAllProgramsBytes = 128 << 20
	maxValidators       = 50
	// maxSearchedProgramBytes is how much source is searched for signs of a language or an entry point.
	maxSearchedProgramBytes = 2 << 20
)

// buildProducts are the extensions of the binary files that a compiler leaves, as opposed to a validator's data.
var buildProducts = []string{"", ".o", ".obj", ".a", ".so", ".dll", ".exe", ".out", ".class", ".jar", ".pyc", ".gch"}

var (
	errNoSource = errors.New("no source")

	hasMain = regexp.MustCompile(`\bmain\s*\(|__main__`)
	// Many Python 2 programs have no line that says so.
	saysPython2  = regexp.MustCompile(`\A#!.*(?:python2|pypy2)`)
	saysPython3  = regexp.MustCompile(`\A#!.*(?:python3|pypy3)|\b(?:raw_input|xrange)\s*=|def (?:raw_input|xrange)\b`)
	looksPython2 = regexp.MustCompile(`(?m)\b(?:raw_input|xrange)\s*\(|(?:^|:)[ \t]*print[ \t]+(?:["\w\[-]|>>)`)
	pythonProse  = regexp.MustCompile(`(?s)#[^\n]*|"""(?:\\.|.)*?"""|'''(?:\\.|.)*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`)
)

type source struct {
	path    string
	content []byte
}

// sources reads a file, or the files of a folder without any folder that only wraps them.
func (r *reader) sources(at string) ([]source, error) {
	names := []string{path.Base(at)}
	if r.has(at) {
		at = path.Dir(at)
	} else {
		for inner := r.entries(at); len(inner) == 1 && !r.has(at+"/"+inner[0]); inner = r.entries(at) {
			at += "/" + inner[0]
		}
		names = r.under(at)
	}
	return r.readAll(at, names)
}

// readAll reads some files of a folder, within the limits on a program.
func (r *reader) readAll(at string, names []string) (files []source, err error) {
	room := int64(maxProgramBytes)
	for _, name := range names {
		if room -= r.files[at+"/"+name].Size; room < 0 || len(names) > maxProgramFiles {
			return nil, message.New("package.large-program", "Path", at+"/"+name, "LimitMiB", maxProgramBytes>>20, "Limit", maxProgramFiles)
		}
		if r.programBytes += int(r.files[at+"/"+name].Size); r.programBytes > maxAllProgramsBytes {
			return nil, message.New("package.large-programs", "LimitMiB", maxAllProgramsBytes>>20, "Limit", maxValidators)
		}
		content, err := r.read(at+"/"+name, maxProgramBytes)
		if err != nil {
			return nil, err
		}
		files = append(files, source{name, content})
	}
	return files, nil
}

// searchable is as much of a source as may still be searched. Its first line always may.
func (r *reader) searchable(content []byte) []byte {
	const firstLine = 100
	content = content[:min(len(content), program.MaxSourceBytes, max(firstLine, maxSearchedProgramBytes-r.searchedBytes))]
	r.searchedBytes += len(content)
	return content
}

// namedEntryRank is that of the file which the package itself says to start from.
const namedEntryRank = 7

// rank is highest for the file that a program starts from.
func (r *reader) rank(file source, encoding textfile.Encoding, programName, entry string, scripts bool) int {
	isSource := slices.ContainsFunc(r.Languages, func(l program.Language) bool {
		return slices.Contains(l.Extensions, strings.ToLower(path.Ext(file.path)))
	})
	name := stem(path.Base(file.path))
	switch _, notText := encoding.Decode(file.content); {
	case notText != nil:
		return 0
	case scripts && (file.path == "build" || file.path == "run"):
		return 8
	case entry != "" && (file.path == entry || name == entry):
		return namedEntryRank
	case !isSource && slices.Contains([]string{".h", ".hpp", ".md", ".txt", ""}, path.Ext(file.path)):
		return 1
	case !isSource:
		return 2
	case name == "__main__":
		return 6
	case strings.EqualFold(name, "main"):
		return 5
	case name == programName || bytes.Contains(file.content, []byte("main")) && hasMain.Match(r.searchable(file.content)):
		return 4
	default:
		return 3
	}
}

// withEntryFirst reorders a program in a language for which the format has no default entry point, and which has no
// main function for rank to find. Its first file is chosen as that of a student's project is.
func (r *reader) withEntryFirst(files []source) []source {
	language, err := r.Languages.Choose("", files[0].path)
	if err != nil || len(files) == 1 || !slices.Contains([]string{"ruby", "haskell", "pascal", "r"}, language.ID) {
		return files
	}
	var texts []program.File
	for _, file := range files {
		texts = append(texts, program.File{Path: file.path, Content: r.searchable(file.content)})
	}
	entry := bundle.WithEntryFirst(texts, language)[0].Path
	at := slices.IndexFunc(files, func(f source) bool { return f.path == entry })
	return slices.Concat(files[at:at+1], files[:at], files[at+1:])
}

// program stores the file or folder at a path. Its error is errNoSource if nothing in it is text.
func (r *reader) program(at, entry string, scripts bool) (program.Program, error) {
	files, err := r.sources(at)
	if err != nil {
		return program.Program{}, err
	}
	stored := program.Program{Name: textfile.Printable([]byte(path.Base(at)))}
	// An export by this judge says which encoding it read the program in.
	stated := r.extras.Programs[at].Encoding
	encoding := cmp.Or(stated, r.encoding)
	ranks := map[string]int{}
	for _, file := range files {
		ranks[file.path] = r.rank(file, encoding, stored.Name, entry, scripts)
	}
	slices.SortStableFunc(files, func(a, b source) int { return ranks[b.path] - ranks[a.path] })
	if ranks[files[0].path] == 0 {
		return stored, errNoSource
	}
	if ranks[files[0].path] < namedEntryRank {
		files = r.withEntryFirst(files)
	}
	stored.Language, stored.Encoding = r.languageOf(files[0], scripts), program.EncodingOf(files[0].content, encoding)
	for _, file := range files {
		isText := ranks[file.path] > 0
		isData := scripts && !slices.Contains(buildProducts, path.Ext(file.path))
		if !isText && !isData && stored.Language != program.ScriptLanguage {
			continue
		}
		if isText {
			file.content = r.withConstants(file.content)
		}
		if scripts && (file.path == "build" || file.path == "run") && isText {
			file.content = bytes.ReplaceAll(file.content, []byte("\r\n"), []byte("\n"))
		}
		hash, err := r.Store(bytes.NewReader(file.content))
		if err != nil {
			return stored, err
		}
		stored.Files = append(stored.Files, blob.File{Path: file.path, Hash: hash})
	}
	if stored.Encoding != "" && stated == "" {
		r.assumed[at] = stored.Encoding
	}
	return r.restoreProgram(at, stored), nil
}

// languageOf is empty where the judge's own reading of the extension is the format's.
func (r *reader) languageOf(file source, scripts bool) string {
	switch extension := path.Ext(file.path); {
	case scripts && (file.path == "build" || file.path == "run"):
		return program.ScriptLanguage
	case extension == ".C":
		return "cpp"
	case extension == ".py3":
		return "python"
	case extension == ".py2", extension == ".py" && isPython2(r.searchable(file.content)):
		return program.Python2
	default:
		return ""
	}
}

// isPython2 reads only the code, and not comments or strings.
func isPython2(content []byte) bool {
	code := pythonProse.ReplaceAllFunc(content, func(prose []byte) []byte {
		if prose[0] == '#' {
			return nil
		}
		return []byte(`""`)
	})
	return saysPython2.Match(content) || !saysPython3.Match(content) && looksPython2.Match(code)
}

// importer is the Python file among a folder's entries that imports another of them, and that none imports.
func (r *reader) importer(folder string, entries []string) string {
	imports := func(from, module string) bool {
		return from != module && path.Ext(from) == ".py" && path.Ext(module) == ".py" &&
			regexp.MustCompile(`(?m)^\s*(?:from|import)\s+`+regexp.QuoteMeta(strings.ToValidUTF8(stem(module), ""))+`\b`).MatchString(r.head(folder+"/"+from, 64<<10))
	}
	const few = 10
	entries = entries[:min(len(entries), few)]
	for _, name := range entries {
		if slices.ContainsFunc(entries, func(other string) bool { return imports(name, other) }) &&
			!slices.ContainsFunc(entries, func(other string) bool { return imports(other, name) }) {
			return name
		}
	}
	return ""
}

// programsIn reads each file and folder in a folder as one program, unless they are loose parts of a single one.
func (r *reader) programsIn(folder string) (programs []program.Program, err error) {
	entries := slices.DeleteFunc(r.entries(folder), func(name string) bool {
		isNote := strings.EqualFold(stem(name), "readme") || slices.Contains([]string{".md", ".txt", ".yaml"}, path.Ext(name))
		return r.isOnlyForOthers(folder+"/"+name) || isNote && len(r.under(folder+"/"+name)) == 0
	})
	if len(entries) > maxValidators {
		return nil, message.New("package.large-programs", "LimitMiB", maxAllProgramsBytes>>20, "Limit", maxValidators)
	}
	var places []string
	for _, name := range entries {
		places = append(places, folder+"/"+name)
	}
	entry := r.importer(folder, entries)
	if entry != "" || slices.ContainsFunc(entries, func(name string) bool {
		return slices.Contains([]string{"build", "run", "__main__.py"}, name) || path.Ext(name) == ".h" || path.Ext(name) == ".hpp"
	}) {
		places = []string{folder}
	}
	for _, at := range places {
		program, err := r.program(at, entry, true)
		if errors.Is(err, errNoSource) {
			r.Warn("package.binary", "Path", at)
			continue
		} else if err != nil {
			return nil, err
		}
		programs = append(programs, program)
	}
	return programs, nil
}

func (r *reader) readCheckers() (err error) {
	checking := &r.Manifest.Checking
	present := len(r.under("output_validator"))+len(r.under("output_validators")) > 0
	declared := r.config.is("custom") || checking.Interactive
	switch {
	case present && !declared && r.config.legacy():
		r.Warn("package.unused-checker")
		return nil
	case len(r.under("output_validator")) > 0:
		var stored program.Program
		if stored, err = r.program("output_validator", r.importer("output_validator", r.entries("output_validator")), true); err == nil {
			checking.Checkers = []program.Program{stored}
		} else if !errors.Is(err, errNoSource) {
			return err
		}
	default:
		if checking.Checkers, err = r.programsIn("output_validators"); err != nil {
			return err
		}
	}
	switch count := len(checking.Checkers); {
	case count == 0 && (declared || present):
		return message.New("package.no-checker")
	case count > 1 && checking.Interactive:
		return message.New("package.several-interactors")
	}
	return nil
}

func (r *reader) readValidators() error {
	for _, folder := range []string{"input_validators", "input_format_validators", asideFolder} {
		programs, err := r.programsIn(folder)
		if err != nil {
			return err
		}
		for _, program := range programs {
			if extension := path.Ext(program.Files[0].Path); extension == ".ctd" || extension == ".viva" {
				r.Warn("package.grammar-validator", "Name", program.Name)
			} else {
				r.Manifest.Validators = append(r.Manifest.Validators, problem.ValidatorProgram{Program: program})
			}
		}
	}
	return nil
}

// readGenerator goes by the name, since the format lets generators hold scripts that are called in any way.
func (r *reader) readGenerator() error {
	for _, name := range r.entries("generators") {
		if stem(name) != "generator" || slices.Contains([]string{".yaml", ".md", ".txt"}, path.Ext(name)) {
			continue
		}
		program, err := r.program("generators/"+name, "", true)
		if errors.Is(err, errNoSource) {
			continue
		}
		size := min(max(1, cmp.Or(r.extras.GeneratorMaxSize, problem.DefaultGeneratorSize)), problem.MaxGeneratorSize)
		r.Manifest.Generator = &problem.GeneratorProgram{Program: program, MaxSize: size}
		return err
	}
	return nil
}
