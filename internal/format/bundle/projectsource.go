package bundle

import (
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/value/program"
)

// maxExaminedBytes bounds the sources that are read in order to choose among them.
const maxExaminedBytes = 16 * program.MaxSourceBytes

// projectFile is a file that has been read.
type projectFile struct {
	File
	content []byte
	// text is empty for a binary file. In a source, it has no comments.
	text string
}

// selection is a project on its way to being a program.
type selection struct {
	encoding textfile.Encoding
	language program.Language
	// sources start with the one to run, once that is chosen.
	sources, data []projectFile
	// others are the files that are no source in any language. They are read only if they are kept as data.
	others  []File
	omitted omissions
	// nodePackagesRead counts towards maxNodePackages.
	nodePackagesRead int
	// keepsSecrets means that a folder called "hidden" is no wrapper, since that name hides the unit tests in it.
	keepsSecrets bool
}

// Source finds the program in the project. languageID may be empty, and stays so if the first file's extension tells the
// language, as with a lone file. The notices name what was left out and could matter, and a first file that is a guess.
//
// The program is the sources of one language, and the other files that those name. Its paths lose only folders that hold
// all of its files and that its code does not depend on.
func (p *Project) Source(languageID string, languages program.Languages) (program.Source, []message.Message, error) {
	if p.isLoneFile() {
		file, _, err := p.Pack()
		return program.SingleFile(file.Path, languageID, file.Content).WithEncoding(p.Encoding), nil, err
	}
	files, omitted := p.withoutClutter()
	s := selection{encoding: p.Encoding, omitted: omitted}
	if err := s.takeSources(files, strings.TrimSpace(languageID), languages); err != nil {
		return program.Source{}, nil, err
	}
	s.dropOwnTests()
	guess, err := s.chooseEntry()
	if err = cmp.Or(err, s.checkSize()); err != nil {
		return program.Source{}, nil, err
	}
	if err := s.takeData(); err != nil {
		return program.Source{}, nil, err
	}
	source, kept := s.source()
	if told, err := languages.Choose("", source.Main().Path); languageID != "" || err != nil || told.ID != s.language.ID {
		source.Language = s.language.ID
	}
	return source, slices.Concat(message.AppendOnce(nil, guess), NameNotices(kept...), omitted.notices()), source.Check()
}

func (s *selection) read(file File) (projectFile, error) {
	content, err := file.head()
	text, _ := program.EncodingOf(content, s.encoding).Decode(content)
	return projectFile{File: file, content: content, text: string(text.Content)}, err
}

// takeSources settles the language, and reads its files.
func (s *selection) takeSources(files []File, languageID string, languages program.Languages) (err error) {
	files = withoutBuiltCopies(files)
	if s.language, err = chooseLanguage(files, languageID, languages); err != nil {
		return err
	}
	languages = withoutYielding(languages, s.language.ID)
	isSource, room := sourcesOf(s.language, files, languages), maxExaminedBytes
	for _, file := range files {
		switch {
		case !isSource(file) && languageOf(file, languages).ID == "":
			s.others = append(s.others, file)
		case !isSource(file):
			s.omitted.add(otherLanguage, file.Path)
		case testLibrary.MatchString(file.Path):
			s.omitted.add(ownTests, file.Path)
		default:
			source, err := s.read(file)
			if err != nil {
				return err
			}
			source.text = withoutComments(source.text, file.Path)
			s.sources = append(s.sources, source)
			if room -= len(source.content); room < 0 || len(s.sources) > 4*program.MaxFiles {
				return s.checkSize()
			}
		}
	}
	if len(s.sources) == 0 {
		return message.New("project.none-in-language", "Language", s.language.Name, "Extensions", strings.Join(s.language.Extensions, ", "))
	}
	if languageID == "" {
		s.language = languageOfHeaders(s.language, s.sources, languages)
	}
	return nil
}

// withoutBuiltCopies drops each file that a build copied from elsewhere in the project.
func withoutBuiltCopies(files []File) []File {
	type likeness struct {
		name string
		size int64
	}
	originals := map[likeness]bool{}
	wrapper := commonFolder(pathsOf(files))
	for _, file := range files {
		if !isInOutputFolder(file.Path[len(wrapper):]) && file.Size > 0 {
			originals[likeness{path.Base(file.Path), file.Size}] = true
		}
	}
	return slices.DeleteFunc(files, func(file File) bool {
		return isInOutputFolder(file.Path[len(wrapper):]) && originals[likeness{path.Base(file.Path), file.Size}]
	})
}

func pathsOf(files []File) (paths []string) {
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths
}

var (
	testLibrary = regexp.MustCompile(`(^|/)((googletest[^/]*|gtest|gmock|[cC]atch2)/|(catch|catch_amalgamated|doctest)\.[ch](pp)?$)`)
	testPlace   = regexp.MustCompile(`(^|/)(src/test/(java|kotlin)/|__tests__/|conftest\.py$)|_test\.go$|_spec\.rb$|\.(test|spec)\.[cm]?js$`)
	testName    = regexp.MustCompile(`(^|[^a-z])test|Test|TEST|unittest`)
	testImport  = regexp.MustCompile(`(?m)^\s*(import\s+(static\s+)?(org\.junit|junit|org\.testng|kotlin\.test)\b|(import|from)\s+(unittest|pytest)\b|` +
		`using\s+(Xunit|NUnit|Microsoft\.VisualStudio\.TestTools)\b|require\s+['"](minitest|test/unit)\b|library\(testthat\)|` +
		`#\s*include\s*[<"].*\b(gtest|gmock|catch2?|catch_amalgamated|doctest|CppUnitTest)\b)`)
)

// dropOwnTests leaves out the student's unit tests, whose libraries the judge does not offer. A name alone does not make
// a test, since beginners call their projects and packages "test".
func (s *selection) dropOwnTests() {
	isTest := func(f projectFile) bool {
		return testPlace.MatchString(f.Path) || testName.MatchString(path.Join(path.Base(path.Dir(f.Path)), path.Base(f.Path))) && testImport.MatchString(f.text)
	}
	if slices.ContainsFunc(s.sources, func(f projectFile) bool { return !isTest(f) }) {
		s.dropSources(ownTests, isTest)
	}
}

func (s *selection) dropSources(reason omission, unwanted func(projectFile) bool) {
	s.sources = slices.DeleteFunc(s.sources, func(f projectFile) bool {
		if !unwanted(f) {
			return false
		}
		s.omitted.add(reason, f.Path)
		return true
	})
}

func (s *selection) sourceBytes() (size int64) {
	for _, source := range s.sources {
		size += source.Size
	}
	return size
}

func (s *selection) checkSize() error {
	if len(s.sources) > program.MaxFiles {
		return message.New("source.too-many-files", "Limit", program.MaxFiles)
	}
	if s.sourceBytes() <= program.MaxSourceBytes {
		return nil
	}
	largest := slices.MaxFunc(s.sources, func(a, b projectFile) int { return cmp.Compare(a.Size, b.Size) })
	return message.New("project.sources-too-large", "LimitKiB", program.MaxSourceBytes>>10, "Path", listOfNames([]string{largest.Path}), "SizeKiB", (largest.Size+1023)>>10)
}

// takeData keeps the other files that the sources name, as far as the limits on a program leave room for them.
func (s *selection) takeData() error {
	named := findMentions(s.sources)
	room := program.MaxSourceBytes - s.sourceBytes()
	wrapper := commonFolder(s.paths())
	slices.SortStableFunc(s.others, func(a, b File) int { return cmp.Compare(a.Size, b.Size) })
	for _, file := range s.others {
		isSetting := slices.Contains([]string{"go.mod", "package.json"}, path.Base(file.Path))
		isBuilt := isInOutputFolder(strings.TrimPrefix(file.Path, commonFolder([]string{wrapper, file.Path})))
		switch wanted := named.file(file.Path) || !isBuilt && named.kindOf(file.Path) || isSetting && s.needsSetting(file); {
		case wanted && file.Size <= room && len(s.sources)+len(s.data) < program.MaxFiles:
			data, err := s.read(file)
			if err != nil {
				return err
			}
			s.data, room = append(s.data, data), room-file.Size
		case wanted:
			s.omitted.add(largeData, file.Path)
		case !isBuilt && !isSetting && !isClutterBeside(extensionOf(s.sources[0].Path), file.Path):
			s.omitted.add(unusedFile, file.Path)
		}
	}
	return nil
}

// nodePackage is what matters of a package.json.
type nodePackage struct{ Main, Type string }

// maxNodePackages bounds how often a package.json is read. A program has one.
const maxNodePackages = 20

func (s *selection) readNodePackage(file File) (settings nodePackage) {
	if s.nodePackagesRead++; s.nodePackagesRead > maxNodePackages {
		return settings
	}
	if read, err := s.read(file); err == nil {
		_ = json.Unmarshal([]byte(read.text), &settings) // A damaged one says nothing.
	}
	return settings
}

// needsSetting reports whether a go.mod or a package.json changes how the sources find each other.
func (s *selection) needsSetting(file File) bool {
	if path.Base(file.Path) == "go.mod" {
		return extensionOf(s.sources[0].Path) == ".go" && len(s.sources) > 1
	}
	return isJavaScript(s.sources[0].Path) && s.readNodePackage(file).Type == "module"
}

// paths lists the files that are kept so far.
func (s *selection) paths() (paths []string) {
	for _, file := range slices.Concat(s.sources, s.data) {
		paths = append(paths, file.Path)
	}
	return paths
}

// source has the file to run, and then the others in natural order.
func (s *selection) source() (source program.Source, kept []File) {
	files := slices.Concat(s.sources, s.data)
	slices.SortStableFunc(files[1:], func(a, b projectFile) int { return strings.Compare(sortKey(a.Path), sortKey(b.Path)) })
	wrapper := s.wrapper()
	for _, file := range files {
		source.Files = append(source.Files, program.File{Path: file.Path[len(wrapper):], Content: file.content})
		kept = append(kept, file.File)
	}
	return source.WithEncoding(s.encoding), kept
}
