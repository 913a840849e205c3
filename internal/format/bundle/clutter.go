package bundle

import (
	"path"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
)

// What editors, build tools and package managers leave in a project. Extensions and file names are in lower case.
var (
	toolFolders          = wordSet("__MACOSX __pycache__ CMakeFiles nbproject META-INF generated-sources generated-test-sources dist-newstyle __history")
	toolFolderExtensions = wordSet(".xcodeproj .xcworkspace .dsym .egg-info .tlog")
	libraryFolders       = wordSet("node_modules site-packages")
	// environmentFolders are the parts of a Python environment. What else lies in one is the student's own.
	environmentFolders = wordSet("bin lib lib64 include share etc Lib Scripts Include")
	toolFiles          = wordSet(`thumbs.db desktop.ini module-info.java makefile gnumakefile makefile.win cmakelists.txt cmakecache.txt
		compile_commands.json cmakepresets.json cmakesettings.json build.ninja pom.xml build.xml manifest.mf mvnw mvnw.cmd gradlew gradlew.bat
		gradle.properties gradle-wrapper.jar gradle-wrapper.properties libs.versions.toml local.properties cargo.toml cachedir.tag go.sum
		package-lock.json jsconfig.json tsconfig.json eslint.config.js eslint.config.mjs jest.config.js babel.config.js pyvenv.cfg
		pyproject.toml requirements.txt pipfile setup.cfg pytest.ini tox.ini a.out`)
	toolExtensions = wordSet(`.class .o .obj .exe .pdb .ilk .idb .ipch .pch .gch .pyc .pyo .rlib .rmeta .kotlin_module .iml .ipr .iws .sln .slnx
		.vcxproj .filters .user .suo .recipe .pyproj .cbp .depend .layout .dev .ctxt .bluej .code-workspace .cmake .gradle .kts .lock .swp .bak`)
	// clutterBeside has, by a source's extension, the names and extensions that only its language's tools leave. To a program
	// in another language they may be data.
	clutterBeside = map[string]map[string]bool{
		".cs": wordSet("app.config launchsettings.json .csproj"), ".rb": wordSet("gemfile rakefile"), ".hs": wordSet("stack.yaml .hi .cabal"),
		".pas": pascalClutter, ".pp": pascalClutter, ".lpr": pascalClutter, ".dpr": pascalClutter, ".r": wordSet(".rproj"),
	}
	pascalClutter = wordSet(".ppu .lpi .lps")
	// outputOf has the folders into which a build file's tool writes, beside that file. A key is its name or its extension.
	outputOf = map[string][]string{
		"pom.xml": {"target"}, "cargo.toml": {"target"}, "build.gradle": {"build"}, "build.gradle.kts": {"build"},
		"setup.py": {"build", "dist"}, "pyproject.toml": {"build", "dist"}, ".csproj": {"bin", "obj"}, ".lpi": {"backup"},
	}
	// outputFolders usually hold what a build made. They count as that only if the program has no source in them.
	outputFolders = wordSet("bin out target build dist obj debug release x64 x86")
)

func isToolFolder(name string) bool {
	return strings.HasPrefix(name, ".") || toolFolders[name] || strings.HasPrefix(name, "cmake-build-") || toolFolderExtensions[extensionOf(name)]
}

func isToolFile(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") || toolFiles[strings.ToLower(name)] || toolExtensions[extensionOf(name)]
}

func isClutterBeside(sourceExtension, name string) bool {
	clutter := clutterBeside[sourceExtension]
	return clutter[strings.ToLower(path.Base(name))] || clutter[extensionOf(name)]
}

// withoutLanguagesClutter is for files whose language is not known. It goes by each language that has a source among them.
func withoutLanguagesClutter(files []File) []File {
	for extension := range clutterBeside {
		if slices.ContainsFunc(files, func(f File) bool { return extensionOf(f.Path) == extension }) {
			files = slices.DeleteFunc(files, func(f File) bool { return isClutterBeside(extension, f.Path) })
		}
	}
	return files
}

func isInOutputFolder(name string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(part string) bool { return outputFolders[strings.ToLower(part)] })
}

// madeFolders are the folders that a tool made, as the files in or beside them show.
type madeFolders struct{ outputs, environments map[string]bool }

func findMadeFolders(files []File) madeFolders {
	made := madeFolders{outputs: map[string]bool{}, environments: map[string]bool{}}
	for _, file := range files {
		folder, name := path.Dir(file.Path), strings.ToLower(path.Base(file.Path))
		for _, output := range slices.Concat(outputOf[name], outputOf[path.Ext(name)]) {
			made.outputs[path.Join(folder, output)] = true
		}
		switch {
		case name == "pyvenv.cfg":
			made.environments[folder] = true
		case name == "cmakecache.txt" && outputFolders[strings.ToLower(path.Base(folder))]:
			made.outputs[folder] = true
		}
	}
	return made
}

// classify says whether a file is clutter. If it is part of installed packages, library is their folder.
func (m madeFolders) classify(name string) (clutter bool, library string) {
	for start := 0; ; {
		part, _, isFolder := strings.Cut(name[start:], "/")
		parent := path.Clean(name[:start])
		start += len(part) + 1
		switch {
		case !isFolder:
			return isToolFile(part), ""
		case isToolFolder(part), m.outputs[name[:start-1]]:
			return true, ""
		case environmentFolders[part] && (m.environments[parent] || path.Base(parent) == "venv"):
			if path.Base(parent) == "venv" {
				return true, parent
			}
			return true, name[:start-1]
		case libraryFolders[part]:
			return true, name[:start-1]
		}
	}
}

// withoutClutter gives the files that a person may have written.
func (p *Project) withoutClutter() (files []File, omitted omissions) {
	omitted = omissions{}
	made := findMadeFolders(p.files)
	libraries := map[string]bool{}
	note := func(library string) {
		if library != "" && !libraries[library] {
			libraries[library] = true
			omitted.add(installedPackages, library+"/")
		}
	}
	for _, folder := range p.libraries {
		_, library := made.classify(folder + "/")
		note(library)
	}
	for _, file := range p.files {
		clutter, library := made.classify(file.Path)
		if note(library); !clutter {
			files = append(files, file)
		}
	}
	return files, omitted
}

// omission is a reason for which a file is left out, and the id of the notice that says so.
type omission string

const (
	otherLanguage     omission = "project.left-other-language"
	otherMain         omission = "project.left-other-main"
	ownTests          omission = "project.left-tests"
	largeData         omission = "project.left-large"
	unusedFile        omission = "project.left-unused"
	installedPackages omission = "project.left-packages"
)

// omissions has the paths that were left out for each reason.
type omissions map[omission][]string

func (o omissions) add(reason omission, name string) { o[reason] = append(o[reason], name) }

func (o omissions) notices() (notices []message.Message) {
	for _, reason := range []omission{otherLanguage, otherMain, ownTests, largeData, unusedFile, installedPackages} {
		if len(o[reason]) > 0 {
			notices = append(notices, message.New(string(reason), "Names", listOfNames(o[reason])))
		}
	}
	return notices
}

// listOfNames is short enough for a message, however many and long the paths are.
func listOfNames(paths []string) string {
	const mostNames, mostBytes = 8, 120
	var names []string
	for _, name := range paths[:min(len(paths), mostNames)] {
		if len(name) > mostBytes {
			name = "…" + strings.ToValidUTF8(name[len(name)-mostBytes:], "")
		}
		names = append(names, textfile.Printable([]byte(name)))
	}
	if len(paths) > mostNames {
		names = append(names, "…")
	}
	return strings.Join(names, ", ")
}
