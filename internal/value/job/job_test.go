package job

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

func TestNeedsListsTheLanguagesOfTheProgramsThatAJobRuns(t *testing.T) {
	in := func(language string) program.Program { return program.Program{Language: language} }
	checkers := func(programs ...program.Program) problem.OutputCheck { return problem.OutputCheck{Checkers: programs} }
	for name, c := range map[string]struct {
		manifest       problem.Manifest
		grading, other []string
	}{
		"no programs":             {},
		"a checker":               {problem.Manifest{Checking: checkers(in("cpp"))}, []string{"cpp"}, []string{"cpp"}},
		"a language twice":        {problem.Manifest{Checking: checkers(in("c"), in("c")), Reference: new(in("c"))}, []string{"c"}, []string{"c"}},
		"scripts and no language": {problem.Manifest{Checking: checkers(in(program.ScriptLanguage), in(""))}, nil, nil},
		"an example":              {problem.Manifest{Examples: []problem.Example{{Program: in("rust")}}}, nil, nil},
		"programs for fresh inputs": {problem.Manifest{
			Validators: []problem.ValidatorProgram{{Program: in("python")}}, Reference: new(in("java")), Generator: &problem.GeneratorProgram{Program: in("go")},
		}, nil, []string{"python", "java", "go"}},
	} {
		for kind, want := range map[Kind][]string{Grade: c.grading, Explain: c.other, CustomRun: c.other, Challenge: c.other} {
			if got := Needs(c.manifest)[kind]; !slices.Equal(got, want) {
				t.Errorf("%s: a job of the kind %s needs %q, want %q", name, kind, got, want)
			}
		}
	}
}

// Queued jobs keep their kind and details in the database, so these must stay readable.
func TestStoredKindsAndDetailsKeepTheirMeaning(t *testing.T) {
	for stored, want := range map[string]Job{
		`{"kind":"try","details":{"input":"1 2"}}`:                             {Kind: CustomRun, Details: Details{Input: "1 2"}},
		`{"kind":"explain","details":{"failed_test":3,"verdict":"WA"}}`:        {Kind: Explain, Details: Details{FailedTest: 3, Verdict: problem.WrongAnswer}},
		`{"kind":"challenge","details":{"seed":18446744073709551615}}`:         {Kind: Challenge, Details: Details{Seed: 1<<64 - 1}},
		`{"kind":"grade","details":{"exhaustive":true,"example":"wrong/a.c"}}`: {Kind: Grade, Details: Details{Exhaustive: true, Example: "wrong/a.c"}},
		`{"kind":"grade","details":{"known":{"toolchain":"gcc","tests":{"2":{"number":2,"verdict":"AC"}}}}}`: {Kind: Grade, Details: Details{
			Known: report.KnownResults{Toolchain: "gcc", Tests: map[int]report.TestResult{2: {Number: 2, Verdict: problem.Accepted}}},
		}},
	} {
		var got Job
		if err := json.Unmarshal([]byte(stored), &got); err != nil {
			t.Errorf("%s: %v", stored, err)
		} else if !reflect.DeepEqual(got, want) {
			t.Errorf("%s is read as the kind %q with %+v, want %q with %+v", stored, got.Kind, got.Details, want.Kind, want.Details)
		}
	}
}
