package problem

import (
	"slices"
	"testing"

	"judge/internal/base/blob"
	"judge/internal/value/program"
)

func stored(hashes ...blob.Hash) program.Program {
	p := program.Program{Name: string(hashes[0])}
	for _, hash := range hashes {
		p.Files = append(p.Files, blob.File{Path: string(hash) + ".c", Hash: hash})
	}
	return p
}

// fullManifest has a program in every role.
func fullManifest() Manifest {
	return Manifest{
		Kind: CustomKind, Limits: Limits{CPUMillis: 1000, MemoryMiB: 256, OutputMiB: 8},
		Groups: []Group{{"small", 30}, {"large", 70}},
		Tests:  []ManifestTest{{Name: "1", Group: "small", Input: "in1", Answer: "ans1"}, {Name: "2", Group: "large", Input: "in2", Answer: "ans2"}},

		Checking:   OutputCheck{Checkers: []program.Program{stored("checker", "header")}},
		Validators: []ValidatorProgram{{Program: stored("validator")}},
		Reference:  new(stored("reference")),
		Generator:  &GeneratorProgram{Program: stored("generator")},
		Examples:   []Example{{Program: stored("example")}},
	}
}

func TestWhichChangesCanChangeAResult(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*Manifest)
		// sameVerdicts is about whole gradings, and sameTestResults about a test that both versions have.
		sameVerdicts, sameTestResults bool
	}{
		"a test's name, note and visibility": {func(m *Manifest) { m.Tests[0].Name, m.Tests[0].Note, m.Tests[0].Sample = "x", "y", true }, true, true},
		"a group's name":                     {func(m *Manifest) { m.Groups[0].Name, m.Tests[0].Group = "x", "x" }, true, true},
		"a group with no tests":              {func(m *Manifest) { m.Groups = append(m.Groups, Group{"empty", 5}) }, true, true},
		"programs that grading does not run": {func(m *Manifest) { m.Validators, m.Reference, m.Generator, m.Examples = nil, nil, nil, nil }, true, true},
		"a group's points":                   {func(m *Manifest) { m.Groups[0].Points++ }, false, true},
		"a test's group":                     {func(m *Manifest) { m.Tests[1].Group = "small" }, false, true},
		"a test's answer":                    {func(m *Manifest) { m.Tests[0].Answer = "other" }, false, true},
		"a test's checker arguments":         {func(m *Manifest) { m.Tests[0].CheckerArgs = []string{} }, false, true},
		"the order of tests":                 {func(m *Manifest) { slices.Reverse(m.Tests) }, false, true},
		"the rules of scoring":               {func(m *Manifest) { m.Scoring = &Scoring{Max: 1} }, false, true},
		"the time limit":                     {func(m *Manifest) { m.Limits.CPUMillis++ }, false, false},
		"a checker's second file":            {func(m *Manifest) { m.Checking.Checkers[0].Files[1].Hash = "other" }, false, false},
		"the kind":                           {func(m *Manifest) { m.Kind = ExpansionKind }, false, false},
	} {
		before, after := fullManifest(), fullManifest()
		c.change(&after)
		if got := before.VerdictKey() == after.VerdictKey(); got != c.sameVerdicts {
			t.Errorf("%s: the verdict key stays: %v, want %v", name, got, c.sameVerdicts)
		}
		if got := before.JudgesLike(after); got != c.sameTestResults {
			t.Errorf("%s: a test's result can be reused: %v, want %v", name, got, c.sameTestResults)
		}
	}
}

func TestTestsWithOtherCheckerArgumentsHaveOtherKeys(t *testing.T) {
	argumentsOf := map[string][]string{}
	for _, args := range [][]string{nil, {}, {""}, {"ab"}, {"a", "b"}} {
		key := ManifestTest{Input: "in", Answer: "ans", CheckerArgs: args}.Key()
		if other, taken := argumentsOf[key]; taken {
			t.Errorf("the arguments %#v and %#v give the same key", other, args)
		}
		argumentsOf[key] = args
	}
}

func TestFilesListsAllThatAJobMayRead(t *testing.T) {
	want := []blob.Hash{"ans1", "ans2", "checker", "example", "generator", "header", "in1", "in2", "reference", "validator"}
	if got := slices.Sorted(slices.Values(fullManifest().Files())); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestATestsArgumentsReplaceAValidatorsOwn(t *testing.T) {
	m := Manifest{Validators: []ValidatorProgram{{Program: program.Program{Name: "check.py"}, Args: []string{"own"}}}}
	for name, c := range map[string]struct {
		given ValidatorArgs
		want  []string
	}{
		"none given":            {nil, []string{"own"}},
		"by name":               {ValidatorArgs{"check.py": {"full"}, "check": {"stem"}, "": {"any"}}, []string{"full"}},
		"without the extension": {ValidatorArgs{"check": {"stem"}, "": {"any"}}, []string{"stem"}},
		"for any validator":     {ValidatorArgs{"other": {"x"}, "": {"any"}}, []string{"any"}},
		"only for another":      {ValidatorArgs{"other": {"x"}}, nil},
	} {
		if got := m.ValidatorsFor(ManifestTest{ValidatorArgs: c.given})[0].Args; !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTheReferenceIsFoundAmongTheRightExamplesOnly(t *testing.T) {
	right, _ := FolderExpectation(AcceptedFolder)
	wrong, _ := FolderExpectation(WrongFolder)
	m := Manifest{Reference: new(stored("a")), Examples: []Example{{Program: stored("a"), Expected: wrong}, {Program: stored("b"), Expected: right}}}
	if _, at := m.ReferenceExample(AcceptedFolder); at != -1 {
		t.Errorf("the reference is taken for example %d, which is wrong or another program", at)
	}
	m.Examples = append(m.Examples, Example{Program: stored("a"), Expected: right})
	if _, at := m.ReferenceExample(AcceptedFolder); at != 2 {
		t.Errorf("the reference is found at %d, want 2", at)
	}
}
