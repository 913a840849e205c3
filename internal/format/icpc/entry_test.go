package icpc_test

import (
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/blob"
)

func TestASolutionOfSeveralFilesStartsFromItsProgram(t *testing.T) {
	const solutions = `-- submissions/accepted/haskell/A.hs --
module A where
-- submissions/accepted/haskell/Z.hs --
main = print 1
-- submissions/accepted/pascal/main.pas --
unit main;
-- submissions/accepted/pascal/z.pas --
uses main; begin end.
-- submissions/accepted/r/a.R --
f <- 1
-- submissions/accepted/r/z.R --
source("a.R")
-- submissions/accepted/ruby/a.rb --
F = 1
-- submissions/accepted/ruby/z.rb --
require_relative "a"
`
	p, err := read(t, blob.Temporary(t.TempDir()), apptest.Package("-- problem.yaml --\n"+oneTest+solutions))
	if err != nil {
		t.Fatal(err)
	}
	first := map[string]string{}
	for _, example := range p.Manifest.Examples {
		first[example.Name] = example.Files[0].Path
	}
	for name, want := range map[string]string{"haskell": "Z.hs", "pascal": "z.pas", "r": "z.R", "ruby": "z.rb"} {
		if first[name] != want {
			t.Errorf("%s starts from %q, want %s", name, first[name], want)
		}
	}
}
