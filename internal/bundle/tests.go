package bundle

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// Sort puts files in the order that people number them: 1, 2, 10.
func Sort(files []File) {
	natural := collate.New(language.Und, collate.Numeric)
	slices.SortStableFunc(files, func(a, b File) int { return natural.CompareString(a.Path, b.Path) })
}

// Test is an input and its answers. Input is nil for an answer that has none.
type Test struct {
	// Name is the path without its extension.
	Name    string
	Sample  bool
	Input   *File
	Answers []File
}

func isSampleFolder(name string) bool {
	return strings.EqualFold(name, "sample") || strings.EqualFold(name, "samples")
}

// Pair matches each NAME.in with its NAME.ans or NAME.out, keeping the files' order. Any other file is an
// input if anyIsInput, and is otherwise ignored.
func Pair(files []File, anyIsInput bool) (tests []Test, ignored []string) {
	byName := map[string]int{}
	for _, file := range files {
		extension := path.Ext(file.Path)
		name := strings.TrimSuffix(file.Path, extension)
		isAnswer := strings.EqualFold(extension, ".ans") || strings.EqualFold(extension, ".out")
		if IsClutter(file.Path) || !isAnswer && !anyIsInput && !strings.EqualFold(extension, ".in") {
			ignored = append(ignored, file.Path)
			continue
		}
		at, seen := byName[name]
		if !seen || !isAnswer && tests[at].Input != nil {
			at, byName[name] = len(tests), len(tests)
			tests = append(tests, Test{Name: name, Sample: slices.ContainsFunc(strings.Split(path.Dir(name), "/"), isSampleFolder)})
		}
		if isAnswer {
			tests[at].Answers = append(tests[at].Answers, file)
		} else {
			tests[at].Input = &file
		}
	}
	return adoptStrayAnswers(tests), ignored
}

// adoptStrayAnswers serves layouts such as in/2.in beside out/2.out, where only one input has the answer's name.
func adoptStrayAnswers(tests []Test) []Test {
	inputs := map[string][]int{}
	for i, test := range tests {
		if test.Input != nil && len(test.Answers) == 0 {
			inputs[path.Base(test.Name)] = append(inputs[path.Base(test.Name)], i)
		}
	}
	for i, test := range tests {
		if owners := inputs[path.Base(test.Name)]; test.Input == nil && len(owners) == 1 {
			tests[owners[0]].Answers, tests[i].Answers = append(tests[owners[0]].Answers, test.Answers...), nil
		}
	}
	return slices.DeleteFunc(tests, func(t Test) bool { return t.Input == nil && len(t.Answers) == 0 })
}
