package bundle_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/format/bundle"
	"judge/internal/judging/language"
	"judge/internal/value/program"
)

// projectLanguages are the built-in ones, all taken to be installed.
var projectLanguages, projectLanguagesErr = language.Listed("")

const (
	cMain    = "int main(void) {}"
	javaMain = "class A { public static void main(String[] a) throws Exception {} }"
)

var tooLarge = strings.Repeat(" ", program.MaxSourceBytes+1)

// projectCase has files as "path" or "path=content". want is the language, the paths, and the ids of the notices; or the
// id of the refusal.
type projectCase struct {
	name, language string
	files          []string
	want           string
}

var projectCases = []projectCase{
	{"Eclipse", "", []string{"Lab/.classpath", "Lab/bin/app/Run.class", "Lab/src/module-info.java", "Lab/src/app/Deck.java=package app; class Deck {}",
		"Lab/src/app/Run.java=package app;" + javaMain, "__MACOSX/Lab/src/app/._Run.java"}, "[app/Run.java app/Deck.java]"},
	{"Maven", "", []string{"p/pom.xml", "p/target/classes/notes.txt", "p/src/main/java/Deck.java", "p/src/test/java/Helper.java"}, "[Deck.java] left-tests"},
	{"packages called test and build", "", []string{"src/build/Plan.java=package build;", "src/test/Test.java=package test;" + javaMain,
		"src/test/PlanTest.java=import org.junit.Test;"}, "[test/Test.java build/Plan.java] left-tests"},
	{"a wrapper called build", "", []string{"build/a.c=" + cMain, "build/a.h", "build/a.o"}, "[a.c a.h]"},
	{"CLion", "", []string{"p/CMakeLists.txt", "p/cmake-build-debug/CMakeFiles/id.c=" + cMain, "p/include/list.h", "p/src/list.cpp=// int main() {}",
		"p/src/run.cpp=" + cMain}, "[src/run.cpp include/list.h src/list.cpp]"},
	{"Visual Studio", "", []string{`P\P.sln`, `P\.vs\db`, `P\P\P.vcxproj`, `P\P\x64\Debug\P.log`, `P\P\P.cpp=` + cMain}, "[P.cpp]"},
	{"an include that names the folder", "", []string{"p/src/a.c=#include \"src/a.h\"\n" + cMain, "p/src/a.h"}, "[src/a.c src/a.h]"},
	{"a second main", "", []string{"old.c=" + cMain, "main.c=" + cMain, "list.c=#ifdef TRY\n" + cMain + "\n#endif"}, "[main.c list.c] left-other-main"},
	{"two programs", "", []string{"a.c=" + cMain, "b.c=" + cMain}, "project.several-mains"},
	{"only a header", "", []string{"p/stack.h=template <class T> struct S;"}, "cpp[stack.h]"},
	{"C among C++", "", []string{"main.c=" + cMain, "b.cpp"}, "cpp[main.c b.cpp]"},
	{"PyCharm", "", []string{"p/.idea/misc.xml", "p/main.py=def print_hi(n): pass\nprint_hi('PyCharm')", "p/hw.py=print(input())", "p/env/pyvenv.cfg",
		"p/env/Lib/site-packages/pip/__main__.py=" + tooLarge, "p/env/Scripts/activate_this.py"}, "[hw.py main.py] left-packages"},
	{"code inside the environment", "", []string{"p/venv/bin/activate", "p/venv/hw.py"}, "[hw.py] left-packages"},
	{"the module that no other imports", "", []string{"a.py=input()", "z.py=from a import f", "test_a.py=import unittest, a"}, "[z.py a.py] left-tests"},
	{"a Python package", "", []string{"w/shop/__init__.py=", "w/shop/__main__.py", "w/shop/cart.py"}, "[shop/__main__.py shop/cart.py shop/__init__.py]"},
	{"a package with no __init__.py", "", []string{"w/src/run.py=from src.cart import x", "w/src/cart.py"}, "[src/run.py src/cart.py]"},
	{"a wrapper with a module's name", "", []string{"cart/run.py=import cart", "cart/cart.py"}, "[run.py cart.py]"},
	{"two scripts", "", []string{"a.py=input()", "b.py=input()"}, "[a.py b.py] starts-from"},
	{"npm", "", []string{`p/package.json={"main": "src/go.js", "type": "module"}`, "p/src/go.js", "p/src/index.js", "p/node_modules/x/index.js"},
		"[src/go.js package.json src/index.js] left-packages"},
	{"Cargo", "", []string{"p/Cargo.toml", "p/target/debug/build/x.rs", "p/src/a.rs", "p/src/main.rs=fn main() {}"}, "[main.rs a.rs]"},
	{"Go", "", []string{"p/go.mod", "p/a/a.go", "p/a/a_test.go", "p/run.go=func main() {}"}, "[run.go a/a.go go.mod] left-tests"},
	{".NET", "", []string{"p/p.sln", "p/a/a.csproj", "p/a/obj/Debug/net8.0/a.AssemblyInfo.cs", "p/a/bin/Debug/a.dll", "p/a/Cart.cs", "p/a/Program.cs",
		"p/a.Tests/CartTest.cs=using Xunit;"}, "[Program.cs Cart.cs] left-tests"},
	{"C# with a Main", "", []string{"A.cs=// static void Main()", "B.cs=static async Task Main() {}"}, "[B.cs A.cs]"},
	{"Ruby", "", []string{"p/Gemfile", "p/a.rb=gets.to_i", "p/z.rb=require_relative 'a'", "p/spec/a_spec.rb"}, "[z.rb a.rb] left-tests"},
	{"Cabal", "", []string{"p/p.cabal", "p/Setup.hs=main = defaultMain", "p/A.hs={-\nmain = f'\n-}", "p/Sum.hs=main :: IO ()", "p/dist-newstyle/Paths.hs"},
		"[Sum.hs A.hs Setup.hs]"},
	{"Lazarus", "", []string{"p/sum.lpi", "p/main.pas=unit main;", "p/sum.lpr={ Don't } program sum;", "p/backup/sum.lpr=program old;", "p/lib/main.ppu"},
		"[sum.lpr main.pas]"},
	{"RStudio", "", []string{"p/p.Rproj", "p/.Rhistory", "p/a.R=# source('z.R')", "p/z.R=source('a.R')"}, "[z.R a.R]"},
	{"data", "", []string{"p/src/a.py=open('words.txt'), open(f'level{n}.map'), open('big.in')", "p/words.txt", "p/level1.map", "p/big.in=" + tooLarge,
		"p/report.pdf"}, "[src/a.py level1.map words.txt] left-large left-unused"},
	{"a script beside the program", "", []string{"main.c=" + cMain, "gen.py"}, "[main.c] left-other-language"},
	{"a plot beside the program", "", []string{"p/sol.py", "p/plot.R"}, "[sol.py] left-unused"},
	{"a language that yields", "", []string{"sol.cpp=" + cMain, "make.rb", "slow.pas"}, "[sol.cpp] left-unused"},
	{"a main in each", "", []string{"main.py", "main.R"}, "[main.py] left-unused"},
	{"a header beside one that yields", "", []string{"stack.h=class S;", "make.rb"}, "cpp[stack.h] left-unused"},
	{"another language as data", "", []string{"lexer.py=open('sample.pas')", "sample.pas"}, "[lexer.py sample.pas]"},
	{"a main in one that yields", "", []string{"Main.hs", "make.py"}, "[Main.hs] left-other-language"},
	{"Pascal with an included file", "", []string{"sum.pas", "unused.inc"}, "[sum.pas] left-unused"},
	{"a generator beside one that yields", "", []string{"sum.pas", "gen.py"}, "[sum.pas] left-other-language"},
	{"two that yield", "", []string{"a.rb", "a.hs"}, "project.mixed-languages"},
	{"a stated language beside one that yields", "cpp", []string{"sol.c=" + cMain, "a.rb"}, "cpp[sol.c] left-unused"},
	{"another language's clutter", "", []string{"p/a.py=open('app.config'), open('score.hi')", "p/app.config", "p/score.hi", "p/B.cs"},
		"[a.py app.config score.hi] left-unused"},
	{"its own clutter", "", []string{"p/Program.cs", "p/App.config"}, "[Program.cs]"},
	{"two languages", "", []string{"a.c=" + cMain, "a.py"}, "project.mixed-languages"},
	{"one of two languages", "pypy", []string{"a.c=" + cMain, "a.py"}, "pypy[a.py] left-other-language"},
	{"the wrong language", "java", []string{"a.py", "b.py"}, "project.none-in-language"},
	{"no source", "", []string{"bin/A.class", "notes.txt"}, "project.no-sources"},
	{"nothing written", "", []string{"a.py=", "b.py= "}, "source.empty"},
	{"at the limit", "", []string{"a.py=" + tooLarge[2:], "b.py=x"}, "[b.py a.py]"},
	{"past the limit", "", []string{"a.py=" + tooLarge[1:], "b.py=x"}, "project.sources-too-large"},
}

func (c projectCase) programFiles() (files []program.File) {
	for _, file := range c.files {
		name, content, given := strings.Cut(file, "=")
		if !given {
			content = "text of " + name
		}
		files = append(files, program.File{Path: name, Content: []byte(content)})
	}
	return files
}

func uploadOf(file program.File) bundle.Upload {
	return bundle.TextUpload(file.Path, string(file.Content))
}

func zipOfProgram(t *testing.T, files []program.File) bundle.Upload {
	content, err := bundle.Zip(files)
	if err != nil {
		t.Fatal(err)
	}
	return uploadOf(program.File{Path: "p.zip", Content: content})
}

func outcomeOf(project *bundle.Project, languageID string) string {
	source, notices, err := project.Source(languageID, projectLanguages)
	if refusal, refused := errors.AsType[message.Message](err); refused {
		return refusal.ID
	}
	var paths []string
	for _, file := range source.Files {
		paths = append(paths, file.Path)
	}
	outcome := source.Language + fmt.Sprint(paths)
	for _, notice := range notices {
		outcome += " " + strings.TrimPrefix(notice.ID, "project.")
	}
	return outcome
}

func TestAProjectGivesTheSameProgramAsAZipAFolderOrFiles(t *testing.T) {
	for _, c := range projectCases {
		t.Run(c.name, func(t *testing.T) {
			var zipped, folder, loose bundle.Project
			tree := fstest.MapFS{}
			err := zipped.Add(zipOfProgram(t, c.programFiles()))
			for _, file := range c.programFiles() {
				tree[bundle.CleanName(file.Path)] = &fstest.MapFile{Data: file.Content}
				err = errors.Join(err, loose.Add(uploadOf(file)))
			}
			if err = errors.Join(err, folder.AddFolder("", tree)); err != nil {
				t.Fatal(err)
			}
			ways := map[string]*bundle.Project{"zip": &zipped, "folder": &folder}
			if len(c.files) > 1 {
				ways["files"] = &loose
			}
			for way, project := range ways {
				if got := outcomeOf(project, c.language); got != c.want {
					t.Errorf("as %s: got %s, want %s", way, got, c.want)
				}
			}
		})
	}
}

func TestALanguageThatYieldsTakesNoProjectWhereItIsNotInstalled(t *testing.T) {
	if projectLanguagesErr != nil {
		t.Fatal(projectLanguagesErr)
	}
	languages := slices.Clone(projectLanguages)
	languages[slices.Index(languages.IDs(), "r")].State = program.Unavailable
	if got, err := bundle.LanguageOf([]program.File{{Path: "sol.py"}, {Path: "main.R"}}, languages); got != "python" {
		t.Errorf("beside Python: got %q, %v", got, err)
	}
	if _, err := bundle.LanguageOf([]program.File{{Path: "main.R"}}, languages); err == nil || !strings.Contains(err.Error(), "R ") {
		t.Errorf("alone, it is not refused by name: %v", err)
	}
}

func TestAnInstructorsFilesLoseOnlyTheirOwnLanguagesClutter(t *testing.T) {
	for source, want := range map[string]int{"p/a.py": 2, "p/A.cs": 1} {
		var project bundle.Project
		added := project.Add(zipOfProgram(t, projectCase{files: []string{source, "p/app.config"}}.programFiles()))
		kept, _, err := project.AllFiles()
		if err = errors.Join(added, err); err != nil || len(kept.Files) != want {
			t.Errorf("%s and app.config: %d files are kept, want %d: %v", source, len(kept.Files), want, err)
		}
	}
}

func TestPackingAProjectLosesNothingOfItsProgram(t *testing.T) {
	for _, c := range projectCases {
		var sent, received bundle.Project
		added := sent.Add(zipOfProgram(t, c.programFiles()))
		packed, _, err := sent.Pack()
		if err := errors.Join(added, err, received.Add(uploadOf(packed))); err != nil {
			t.Fatal(c.name, err)
		}
		if got, want := outcomeOf(&received, c.language), strings.TrimSuffix(c.want, " left-packages"); got != want {
			t.Errorf("%s: got %s, want %s", c.name, got, want)
		}
	}
}

func TestNamesAndTextsOfAProjectAreReadInItsEncoding(t *testing.T) {
	const hangul = "\xc7\xd1\xb1\xdb"
	project := bundle.Project{Encoding: textfile.CP949}
	err := project.Add(zipOfProgram(t, []program.File{{Path: "main.py", Content: []byte("import 한글")}, {Path: hangul + ".py", Content: []byte("# " + hangul)}}))
	if got, want := outcomeOf(&project, ""), "[main.py 한글.py] notice.name-encoding"; err != nil || got != want {
		t.Fatalf("got %s, %v; want %s", got, err, want)
	}
	source, _, _ := project.Source("", projectLanguages)
	if text, err := source.TextOf(source.Files[1]); err != nil || !bytes.Equal(text.Content, []byte("# 한글")) {
		t.Errorf("the second file reads %q, %v", text.Content, err)
	}
}

func TestAProjectMayHaveAsManyEntriesAsItsLimit(t *testing.T) {
	files := []program.File{{Path: "p/main.js", Content: []byte("x")}}
	for len(files) < bundle.MaxProjectEntries {
		files = append(files, program.File{Path: fmt.Sprintf("p/node_modules/a/%d.js", len(files))})
	}
	var project bundle.Project
	for _, file := range files {
		if err := project.Add(uploadOf(file)); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := outcomeOf(&project, ""), "[main.js] left-packages"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if err := project.Add(bundle.TextUpload("p/one-more.js", "")); err == nil {
		t.Error("one entry too many was taken")
	}
}
