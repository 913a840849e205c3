package main

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"judge"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// problemPackage is a package's files, by their paths.
type problemPackage struct{ fstest.MapFS }

func (p problemPackage) add(name string, content []byte) {
	p.MapFS[name] = &fstest.MapFile{Data: content}
}

// newPackage has limits and a right solution, and no tests yet.
func newPackage(solution program.Source) problemPackage {
	p := problemPackage{fstest.MapFS{}}
	p.add("problem.yaml", []byte("problem_format_version: 2025-09\nname: Benchmark\nlimits: {time_limit: 2, memory: 256}\n"))
	p.add("submissions/accepted/"+solution.Main().Path, solution.Main().Content)
	return p
}

// examplePackage copies an example problem with only the given solutions. Its programs get a new comment, so that
// nothing that a server has kept for an earlier copy fits this one.
func examplePackage(name string, solutions ...string) (problemPackage, error) {
	p, root := problemPackage{fstest.MapFS{}}, "examples/"+name+"/"
	return p, fs.WalkDir(judge.Examples(), path.Clean(root), func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if solution, is := strings.CutPrefix(file, root+"submissions/"); is && !slices.Contains(solutions, solution) {
			return nil
		}
		content, err := fs.ReadFile(judge.Examples(), file)
		if slices.Contains([]string{".c", ".py"}, path.Ext(file)) {
			content = withNewComment(file, content)
		}
		p.add(strings.TrimPrefix(file, root), content)
		return err
	})
}

// stretchPackage is a problem with a generator, a validator and a reference, all in C.
func stretchPackage() (problemPackage, error) {
	return examplePackage("best-stretch", "accepted/running_sum.c")
}

// functionPackage is a problem with a signature, whose reference and named mistakes are in Python.
func functionPackage() (problemPackage, error) {
	return examplePackage("recent-cache", "accepted/ordered.py", "wrong_answer/evicts_on_update.py", "wrong_answer/get_is_no_use.py")
}

// smallTestsPackage is Best Stretch on tests of 1 to count days.
func smallTestsPackage(count int) problemPackage {
	p, random := newPackage(packaged("best-stretch", "accepted/running_sum.c", "c")), rand.New(rand.NewPCG(1, 2))
	for days := 1; days <= count; days++ {
		var profits []string
		best, endingHere := -100, 0
		for range days {
			profit := random.IntN(199) - 99
			endingHere = profit + max(endingHere, 0)
			best, profits = max(best, endingHere), append(profits, fmt.Sprint(profit))
		}
		name := fmt.Sprintf("data/secret/%02d", days)
		p.add(name+".in", fmt.Appendf(nil, "%d\n%s\n", days, strings.Join(profits, " ")))
		p.add(name+".ans", fmt.Appendln(nil, best))
	}
	return p
}

// writeCases stores the package's tests in a folder, for a contender that is no judge.
func (p problemPackage) writeCases(dir string) (cases []problem.Case, err error) {
	if err := os.CopyFS(dir, p); err != nil {
		return nil, err
	}
	inputs, err := filepath.Glob(filepath.Join(dir, "data", "*", "*.in"))
	for _, input := range inputs {
		cases = append(cases, problem.Case{Input: problem.File{Path: input}, Answer: problem.File{Path: strings.TrimSuffix(input, ".in") + ".ans"}})
	}
	return cases, err
}

func unitTestsPackage(framework string, tests, solution program.Source) problemPackage {
	p := newPackage(solution)
	p.add("judge.yaml", []byte("unit_tests: {framework: "+framework+"}\n"))
	p.add("unit_tests/"+tests.Main().Path, tests.Main().Content)
	return p
}
