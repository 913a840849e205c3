package bundle

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/value/program"
)

var (
	headerExtensions = wordSet(".h .hh .hpp .hxx .h++ .inl .ipp .tpp .inc")
	// sideFolders hold what comes with a program, often in another language.
	sideFolders = wordSet("doc docs html javadoc script scripts tools test tests")
	// sideScript is the name, with no extension, of a program that only serves to test another.
	sideScript = regexp.MustCompile(`(?i)^(gen|gentests?|testgen|brute|stress)([\d_-].*)?$`)
	cppHeader  = regexp.MustCompile(`\b(class|template|namespace)\b|::`)
)

func isHeader(file File) bool { return headerExtensions[extensionOf(file.Path)] }

func claims(language program.Language, extension string) bool {
	return slices.Contains(language.Extensions, extension)
}

// languageOf is zero for a file whose extension no language claims.
func languageOf(file File, languages program.Languages) program.Language {
	for _, among := range []program.Languages{languages.Offered(), languages} {
		if at := slices.IndexFunc(among, func(l program.Language) bool { return claims(l, extensionOf(file.Path)) }); at >= 0 {
			return among[at]
		}
	}
	return program.Language{}
}

// sourcesOf tells a language's files from the rest. C++ takes C files too. As with a lone file, a project's only source
// may be said to be in any language.
func sourcesOf(language program.Language, files []File, languages program.Languages) func(File) bool {
	inSomeLanguage := slices.DeleteFunc(slices.Clone(files), func(f File) bool { return languageOf(f, languages).ID == "" })
	isCpp := claims(language, ".cpp")
	return func(file File) bool {
		extension := extensionOf(file.Path)
		return claims(language, extension) || isCpp && extension == ".c" || isHeader(file) && (isCpp || claims(language, ".c")) ||
			len(files) == 1 || len(inSomeLanguage) == 1 && inSomeLanguage[0].Path == file.Path
	}
}

// presence is what a project has of one language.
type presence struct {
	language program.Language
	example  string
	// central means that it has a file outside the sideFolders, and main that one such file is called main. own means that
	// it has a file that is no sideScript.
	central, main, own bool
}

// withoutYielding leaves out the languages that yield, apart from the one with the id. Their files are then like any
// others, which a program may open.
func withoutYielding(languages program.Languages, id string) program.Languages {
	return slices.DeleteFunc(slices.Clone(languages), func(l program.Language) bool { return l.Yields && l.ID != id })
}

func presences(files []File, languages program.Languages) (found []presence) {
	wrapper := commonFolder(pathsOf(files))
	cpp := languageOf(File{Path: ".cpp"}, languages)
	hasCpp := slices.ContainsFunc(files, func(f File) bool { return claims(cpp, extensionOf(f.Path)) })
	firm := withoutYielding(languages, "")
	hasFirm := slices.ContainsFunc(files, func(f File) bool { return languageOf(f, firm).ID != "" })
	for _, file := range files {
		language := languageOf(file, languages)
		// Headers alone are a program that others yield to. Pascal has .inc files too.
		if language.ID == "" && !hasFirm && isHeader(file) && extensionOf(file.Path) != ".inc" {
			language = cpp
		}
		if language.ID == "" {
			continue
		}
		if hasCpp && claims(language, ".c") {
			language = cpp
		}
		at := slices.IndexFunc(found, func(p presence) bool { return p.language.ID == language.ID })
		if at < 0 {
			at, found = len(found), append(found, presence{language: language, example: file.Path})
		}
		found[at].own = found[at].own || !sideScript.MatchString(stemOf(file.Path))
		folders := strings.Split(strings.ToLower(path.Dir(file.Path[len(wrapper):])), "/")
		if !slices.ContainsFunc(folders, func(folder string) bool { return sideFolders[folder] }) {
			found[at].central, found[at].main = true, found[at].main || isCalledMain(file.Path)
		}
	}
	return found
}

// chooseLanguage takes the one with the id or, if that is empty, the one that the files are in.
func chooseLanguage(files []File, id string, languages program.Languages) (program.Language, error) {
	if id != "" {
		return languages.Choose(id, "")
	}
	found := presences(files, languages)
	for _, sign := range []func(presence) bool{
		func(p presence) bool { return !p.language.Yields || p.language.State != program.Unavailable },
		func(p presence) bool { return p.central },
		func(p presence) bool { return p.main },
		func(p presence) bool { return p.own },
		func(p presence) bool { return !p.language.Yields },
	} {
		found = preferring(found, sign)
	}
	switch {
	case len(found) == 1:
		return languages.Choose(found[0].language.ID, "")
	case len(found) > 1:
		return program.Language{}, message.New("project.mixed-languages", "First", found[0].language.Name, "FirstPath", listOfNames([]string{found[0].example}),
			"Second", found[1].language.Name, "SecondPath", listOfNames([]string{found[1].example}))
	case slices.ContainsFunc(files, isHeader):
		return languages.Choose("", ".cpp")
	}
	var extensions []string
	for _, language := range languages.Offered() {
		if len(language.Extensions) > 0 && !slices.Contains(extensions, language.Extensions[0]) {
			extensions = append(extensions, language.Extensions[0])
		}
	}
	return program.Language{}, message.New("project.no-sources", "Extensions", strings.Join(extensions, ", "))
}

// languageOfHeaders is C for a program of nothing but .h files with no sign of C++, and otherwise the one that was chosen.
func languageOfHeaders(chosen program.Language, sources []projectFile, languages program.Languages) program.Language {
	c, err := languages.Choose("", ".c")
	if err != nil || slices.ContainsFunc(sources, func(f projectFile) bool { return extensionOf(f.Path) != ".h" || cppHeader.MatchString(f.text) }) {
		return chosen
	}
	return c
}

// preferring narrows a list to the items that are wanted, unless none is.
func preferring[T any](items []T, wanted func(T) bool) []T {
	if !slices.ContainsFunc(items, wanted) {
		return items
	}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !wanted(item) })
}
