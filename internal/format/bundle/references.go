package bundle

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// In these patterns whatever is opened may stay open. Otherwise each opening would be searched to the end of the text.
const quotedPattern = `"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?`

var (
	quoted       = regexp.MustCompile(quotedPattern + "|`[^`\n]*`?|" + `#\s*include\s*<[^>\n]*>?`)
	localInclude = regexp.MustCompile(`#\s*include\s*"`)
	pythonImport = regexp.MustCompile(`(?m)^[ \t]*(?:from[ \t]+([\pL\pN_.]+)[ \t]+)?import[ \t]+(\([^)]*\)?|[^\n]*)`)
	identifier   = regexp.MustCompile(`[\pL_][\pL\pN_]*`)
	packageLine  = regexp.MustCompile(`(?m)^\s*package\s+([\pL\pN_.]+)`)
	// builtName finds the extension at the end of a name that the program puts together, as in "level%d.txt".
	builtName = regexp.MustCompile(`(?:^|[}*]|%\w+)(\.\w+)$`)
)

// imports has the names of the modules and packages that scripts import.
type imports map[string]bool

func findImports(sources []projectFile) imports {
	found := imports{}
	for _, source := range sources {
		var names []string
		if loads := syntaxOf(source.Path).loads; loads != nil {
			for _, match := range loads.FindAllStringSubmatch(source.text, -1) {
				names = append(names, stemOf(match[1]))
			}
		} else if isScript(source.Path) {
			for _, match := range pythonImport.FindAllStringSubmatch(source.text, -1) {
				names = append(names, identifier.FindAllString(match[1]+" "+match[2], -1)...)
			}
		}
		for _, name := range names {
			// In "from solve import solve", or where a file has a library's name, a file seems to import itself.
			found[name] = found[name] || name != stemOf(source.Path)
		}
	}
	return found
}

// moduleOf is the name that a file is imported by.
func moduleOf(name string) string {
	if stemOf(name) == "__init__" {
		return path.Base(path.Dir(name))
	}
	return stemOf(name)
}

func (i imports) anyOf(sources []projectFile) bool {
	return slices.ContainsFunc(sources, func(f projectFile) bool { return i[moduleOf(f.Path)] })
}

// mentions is what the strings in some sources may say of other files.
type mentions struct {
	// names are the last parts of the paths, and folders the other parts.
	names, folders map[string]bool
	// extensions are those of the names that the program puts together.
	extensions map[string]bool
}

func findMentions(sources []projectFile) mentions {
	m := mentions{names: map[string]bool{}, folders: map[string]bool{}, extensions: map[string]bool{}}
	for _, source := range sources {
		for _, literal := range quoted.FindAllString(source.text, -1) {
			literal = strings.TrimRight(literal[strings.IndexAny(literal, "\"'`<")+1:], "\"'`>")
			parts := strings.Split(strings.ReplaceAll(literal, `\\`, "/"), "/")
			m.names[parts[len(parts)-1]] = true
			for _, folder := range parts[:len(parts)-1] {
				m.folders[folder] = true
			}
			if match := builtName.FindStringSubmatch(literal); match != nil {
				m.extensions[match[1]] = true
			}
		}
	}
	return m
}

// file reports whether a string is the file's name. JavaScript may leave out .json.
func (m mentions) file(name string) bool {
	return m.names[path.Base(name)] || m.names[strings.TrimSuffix(path.Base(name), ".json")]
}

// kindOf reports whether the program may come upon a file without naming it: by its folder, or by its extension.
func (m mentions) kindOf(name string) bool {
	folder := path.Base(path.Dir(name))
	return folder != "." && (m.names[folder] || m.folders[folder]) || m.extensions[path.Ext(name)]
}

// commonFolder is the longest start of all the paths that ends in a slash. It may be empty.
func commonFolder(paths []string) string {
	if len(paths) == 0 {
		return ""
	}
	common, _ := path.Split(paths[0])
	for _, name := range paths {
		for !strings.HasPrefix(name, common) {
			common, _ = path.Split(common[:len(common)-1])
		}
	}
	return common
}

// wrapper is the start of the kept files' paths that the program does without. It ends before the first folder that the
// code depends on: a package of Python or Java, or a folder that is part of a path in a string.
func (s *selection) wrapper() string {
	paths := s.paths()
	common := commonFolder(paths)
	if len(paths) == 1 {
		return common
	}
	named, imported, root := findMentions(s.sources), findImports(s.sources), s.packageRoot()
	above := ""
	for folder := range strings.SplitSeq(strings.TrimSuffix(common, "/"), "/") {
		inside := above + folder + "/"
		// In hw/hw/ or hw/hw.py, the name means the inner one.
		isHidden := slices.ContainsFunc(paths, func(name string) bool {
			return strings.Contains(name[min(len(name), len(inside)-1):], "/"+folder+"/") || name == inside+folder+".py"
		})
		isPackage := identifier.FindString(folder) == folder && slices.Contains(paths, inside+"__init__.py")
		isSecret := s.keepsSecrets && secretWords[strings.ToLower(folder)]
		if folder == "" || above == root || isSecret || isPackage || !isHidden && (imported[folder] || named.folders[folder]) {
			break
		}
		above = inside
	}
	return above
}

// packageRoot is the folder beneath which a Java or Kotlin file lies as its package says, or "?" if no file does.
func (s *selection) packageRoot() string {
	for _, source := range s.sources {
		match := packageLine.FindStringSubmatch(source.text)
		if match == nil || !slices.Contains([]string{".java", ".kt"}, extensionOf(source.Path)) {
			continue
		}
		if root, fits := strings.CutSuffix("/"+path.Dir(source.Path), "/"+strings.ReplaceAll(match[1], ".", "/")); fits {
			return (root + "/")[1:]
		}
	}
	return "?"
}
