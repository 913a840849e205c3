package bundle

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"judge/internal/base/message"
)

// Test is an input and its answers. Input is nil for an answer that has none.
type Test struct {
	// Name is the input's path without its extension and without the word that marks it as an input.
	Name    string
	Sample  bool
	Input   *File
	Answers []File
	// Doubt says what was assumed to make this test, if the names left room for another reading.
	Doubt message.Message
	// Refusal says why the names do not make a test.
	Refusal message.Message
}

// The ways to compare two names, from the strictest.
const (
	// sameName sets aside only the word that gives the role: 1.in and 1.out.
	sameName = iota
	// sameStem also sets aside the extensions, and folders that give a role: in/1.in and out/1.txt.
	sameStem
	// sameWords also sets aside case, separators, leading zeros and filler words: Test_01.txt and answer1.txt.
	sameWords
	// sameBase also sets aside all folders.
	sameBase
	comparisons
)

// testFile is a file and what its name says.
type testFile struct {
	File
	role role
	// certain is false if the role is only believed when it makes a pair.
	certain bool
	// saysBoth marks an input whose name also has a word for an answer.
	saysBoth bool
	name     string
	keys     [comparisons]string

	answers        []File
	paired         bool
	doubt, refusal message.Message
}

// Pair makes tests of files, keeping their order, by one rule: an input and its answer have the same name but for
// a word that says which is which. The word may be the extension, part of the name, or a folder, and the input
// may lack it. A file that says nothing and has no answer is an input if anyIsInput, or if it is numbered like
// the other inputs. Any other is ignored.
func Pair(files []File, anyIsInput bool) (tests []Test, ignored []string) {
	folders := readFolders(files)
	var named []*testFile
	for _, file := range files {
		if isOtherFile(file.Path) {
			ignored = append(ignored, file.Path)
		} else {
			named = append(named, readName(file, folders[path.Dir(file.Path)]))
		}
	}
	// A file that says that it is an input has the first claim to an answer.
	for _, owner := range []role{input, unsaid} {
		for comparison := range sameBase {
			match(named, owner, comparison)
		}
	}
	match(named, input, sameBase)
	match(named, unsaid, sameBase)
	settleUnpaired(named, anyIsInput)
	for _, f := range named {
		test := Test{Name: f.name, Sample: isSample(f.Path, folders[path.Dir(f.Path)]), Doubt: f.doubt, Refusal: f.refusal}
		switch {
		case f.role == unsaid:
			ignored = append(ignored, f.Path)
			continue
		case f.role == input:
			test.Input, test.Answers = &f.File, f.answers
		case f.paired:
			continue
		default:
			if test.Answers = []File{f.File}; test.Refusal.IsZero() {
				test.Refusal = message.New("tests.answer-alone")
			}
		}
		tests = append(tests, test)
	}
	return tests, ignored
}

// NameApart puts into the base of a test's name the folders that tell it from another of that base: sub1/1 becomes
// sub1-1 beside sub2/1. The other tests of those folders are named likewise, so that they stay together.
func NameApart(tests []Test) {
	firstFolder, clashing := map[string]string{}, map[string][]string{}
	for _, test := range tests {
		dir, base := path.Split(test.Name)
		if first, seen := firstFolder[strings.ToLower(base)]; !seen {
			firstFolder[strings.ToLower(base)] = dir
		} else if first != dir {
			clashing[first], clashing[dir] = foldersOf(first), foldersOf(dir)
		}
	}
	// A folder's name that all of them have tells nothing.
	holders := map[string]int{}
	for _, folders := range clashing {
		for _, name := range slices.Compact(slices.Sorted(slices.Values(folders))) {
			holders[name]++
		}
	}
	for i, test := range tests {
		dir, base := path.Split(test.Name)
		if folders, clashes := clashing[dir]; clashes {
			telling := slices.DeleteFunc(slices.Clone(folders), func(name string) bool { return holders[name] == len(clashing) })
			tests[i].Name = strings.Join(append(telling, base), "-")
		}
	}
}

func foldersOf(dir string) []string {
	return strings.FieldsFunc(dir, func(r rune) bool { return r == '/' })
}

// isSample errs toward hiding, since students can read a sample. A word such as "secret" overrules all else, and an outer
// folder counts only if it is called "sample", because "example1" there is more likely the problem's name.
func isSample(name string, in folder) bool {
	if slices.ContainsFunc(wordsOf(name), func(w word) bool { return secretWords[w.text] }) {
		return false
	}
	outer := strings.Split(strings.ToLower(path.Dir(name)), "/")
	return saysSample(path.Base(name)) || saysSample(path.Base(in.neutral)) || slices.Contains(outer, "sample") || slices.Contains(outer, "samples")
}

// folder is what a path of folders says of the files in it.
type folder struct {
	role    role
	certain bool
	// opposed means that a folder of the other role stands beside it, so that it overrules its files' names.
	opposed bool
	// neutral is the path without the words for the role.
	neutral string
}

func readFolders(files []File) map[string]folder {
	type place struct {
		neutral string
		role    role
	}
	folders, places := map[string]folder{}, map[place]bool{}
	for _, file := range files {
		dir := path.Dir(file.Path)
		if _, seen := folders[dir]; seen {
			continue
		}
		found, parts := folder{neutral: dir}, strings.Split(dir, "/")
		for at, part := range slices.Backward(parts) {
			if role, weak, rest := roleFolder(part); role != unsaid {
				parts[at] = rest
				found = folder{role: role, certain: !weak, neutral: path.Join(parts...)}
				break
			}
		}
		folders[dir], places[place{found.neutral, found.role}] = found, true
	}
	for dir, found := range folders {
		found.opposed = found.role != unsaid && places[place{found.neutral, input}] && places[place{found.neutral, answer}]
		folders[dir] = found
	}
	return folders
}

func readName(file File, in folder) *testFile {
	dir, base := path.Split(file.Path)
	f, bare := &testFile{File: file}, base
	marker, certain := roleWord(base)
	if in.opposed || in.role != unsaid && !certain {
		f.role, f.certain = in.role, in.certain || in.opposed
		f.keys[sameName] = path.Join(in.neutral, base)
	} else {
		if f.role, _ = marker.role(); f.role != unsaid {
			f.certain, bare = certain, without(base, marker)
		}
		f.keys[sameName] = path.Join(dir, bare)
	}
	stem := withoutExtensions(bare)
	if f.role == unsaid && stem == base && !strings.ContainsAny(path.Ext(base), "0123456789") {
		stem = strings.TrimSuffix(base, path.Ext(base))
	}
	tells := func(w word) bool { return !w.isStrong() && !fillerWords[w.text] }
	words := wordsOf(stem)
	f.keys[sameStem] = path.Join(in.neutral, stem)
	f.keys[sameBase] = joinWords(words, tells)
	f.keys[sameWords] = joinWords(wordsOf(in.neutral), tells) + f.keys[sameBase]
	f.saysBoth = f.role == input && !strings.EqualFold(path.Ext(base), ".in") &&
		slices.ContainsFunc(wordsOf(base), func(w word) bool { return answerWords[w.text] })
	if f.name = path.Join(dir, withoutInputWord(stem)); f.name == "" {
		f.name = withoutExtensions(base)
	}
	return f
}

// withoutInputWord names input/input01.txt as it does input01.txt.
func withoutInputWord(stem string) string {
	if words := wordsOf(stem); len(words) == 2 && inputWords[words[0].text] && words[1].isNumber() {
		return words[1].text
	}
	return stem
}

// match gives each unpaired answer to the one unpaired file of the owner's role whose name is the same by the
// comparison. If several are, the answer is refused.
func match(files []*testFile, owner role, comparison int) {
	owners := map[string][]*testFile{}
	for _, f := range files {
		if key := f.keys[comparison]; f.role == owner && !f.paired && (key != "" || comparison != sameBase) {
			owners[key] = append(owners[key], f)
		}
	}
	for _, f := range files {
		found := owners[f.keys[comparison]]
		switch {
		case f.role != answer || f.paired || !f.refusal.IsZero() || len(found) == 0:
		case len(found) > 1:
			f.refusal, f.certain = message.New("pairing.which-input", "First", found[0].Path, "Second", found[1].Path), true
		default:
			in := found[0]
			in.role, in.answers, in.paired, f.paired = input, append(in.answers, f.File), true, true
			if comparison == sameBase {
				in.doubt = message.New("pairing.other-folder")
			}
		}
	}
}

// settleUnpaired decides which of the unpaired files are inputs, and notes each doubt.
func settleUnpaired(files []*testFile, anyIsInput bool) {
	inputs, series := map[string]*testFile{}, map[string]bool{}
	for _, f := range files {
		if !f.paired && !f.certain {
			f.role, f.name = unsaid, cmp.Or(withoutExtensions(f.Path), f.Path)
		}
		if f.role == input {
			inputs[f.keys[sameStem]], series[seriesOf(f.Path)] = f, true
		}
		if f.saysBoth && !f.paired {
			f.doubt = message.New("pairing.says-both")
		}
	}
	onlyUnsaid, twins := len(inputs) == 0, map[string]*testFile{}
	for _, f := range files {
		if f.role != unsaid {
			continue
		}
		stem := f.keys[sameStem]
		switch owner, twin := inputs[stem], twins[stem]; {
		case owner != nil:
			if !owner.paired {
				owner.doubt = message.New("pairing.unused-twin", "File", f.Path)
			}
		case series[seriesOf(f.Path)]:
			f.role = input
		case anyIsInput || onlyUnsaid && strings.ContainsAny(f.Path, "0123456789"):
			f.role, f.doubt, twins[stem] = input, message.New("pairing.taken-as-input"), f
			if twin != nil {
				f.doubt, f.refusal = message.Message{}, message.New("pairing.which-is-which", "File", twin.Path)
			}
		}
	}
}

// seriesOf is a path with its numbers left out, which tests/01 and tests/02 share.
func seriesOf(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' {
			return -1
		}
		return r
	}, name)
}
