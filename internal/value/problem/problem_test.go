package problem

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"judge/internal/base/testenv"
	"judge/internal/value/program"
)

func TestTimeLimitsOfALanguage(t *testing.T) {
	for _, c := range []struct {
		limits    Limits
		factor    float64
		cpu, wall time.Duration
	}{
		{Limits{CPUMillis: 1000}, 1, time.Second, 4 * time.Second},
		{Limits{CPUMillis: 200}, 2.5, 500 * time.Millisecond, 2500 * time.Millisecond},
		{Limits{CPUMillis: 1000, Flat: true}, 5, time.Second, 4 * time.Second},
	} {
		if got := c.limits.CPU(c.factor); got != c.cpu {
			t.Errorf("%+v × %v: the CPU limit is %v, want %v", c.limits, c.factor, got, c.cpu)
		}
		if got := c.limits.Wall(c.factor); got != c.wall {
			t.Errorf("%+v × %v: the wall limit is %v, want %v", c.limits, c.factor, got, c.wall)
		}
	}
}

func TestTheLimitOnCodeCountsEveryFile(t *testing.T) {
	for _, c := range []struct {
		limitKiB, secondFileBytes int
		refused                   bool
	}{{1, 24, false}, {1, 25, true}, {0, 1 << 20, false}} {
		source := program.Source{Files: []program.File{{Content: make([]byte, 1000)}, {Content: make([]byte, c.secondFileBytes)}}}
		if err := (Limits{CodeKiB: c.limitKiB}).CheckCode(source); (err != nil) != c.refused {
			t.Errorf("%d bytes under a limit of %d KiB give %v; a refusal is wanted: %v", source.Size(), c.limitKiB, err, c.refused)
		}
	}
}

func TestWhatEachFolderOfExamplesExpects(t *testing.T) {
	type meaning struct {
		Known, Right, Wrong bool
		Shown               string
	}
	for folder, want := range map[string]meaning{
		AcceptedFolder: {true, true, false, "AC"},
		PartialFolder:  {true, false, true, "AC"},
		WrongFolder:    {true, false, true, "WA"},
		SlowFolder:     {true, false, true, "TLE"},
		CrashFolder:    {true, false, true, "RE"},
		"rejected":     {true, false, true, "WA|TLE|RE"},
		"brute_force":  {true, false, true, "TLE|RE"},
		"drafts":       {false, false, false, "any"},
	} {
		e, known := FolderExpectation(folder)
		if got := (meaning{known, e.Right(), e.Wrong(), e.String()}); got != want {
			t.Errorf("%s: got %+v, want %+v", folder, got, want)
		}
	}
}

func TestCreditOfATestWorthTen(t *testing.T) {
	for name, c := range map[string]struct {
		credit Credit
		want   float64
	}{
		"none":                  {Credit{}, 10},
		"a share":               {Credit{Share: new(0.25)}, 2.5},
		"no points":             {Credit{Points: new(0.0)}, 0},
		"points before a share": {Credit{Points: new(7.0), Share: new(0.25)}, 7},
	} {
		if got := c.credit.Of(10); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestTheRulesOfASuite(t *testing.T) {
	stated := Scoring{Max: 7, Rules: []Rule{{Scores: Least}}}
	for name, c := range map[string]struct {
		suite Suite
		want  Scoring
	}{
		"no groups":         {Suite{Tests: []Test{{}}}, Scoring{Rules: []Rule{{Verdicts: FirstError, Scores: Sum}}}},
		"a package's rules": {Suite{Scoring: &stated, Groups: []Group{{"a", 1}}}, stated},
		"a group with tests and one without": {Suite{Groups: []Group{{"empty", 70}, {"a", 30}}, Tests: []Test{{Group: "a"}}}, Scoring{Max: 30, Rules: []Rule{
			{Continue: true, Verdicts: FirstError, Scores: Sum}, {Group: "a", Verdicts: FirstError, Scores: PassFail, Max: 30},
		}}},
	} {
		if got := c.suite.Rules(); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestChoosingTheLanguageOfAStatement(t *testing.T) {
	for _, c := range []struct {
		has, wanted []string
		want        string
	}{
		{[]string{"en", "ko"}, []string{"ko"}, "ko"},
		{[]string{"en", "ko", "sv"}, []string{"fr", "sv", "ko"}, "sv"},
		{[]string{"en", "pt-BR"}, []string{"pt"}, "pt-BR"},
		{[]string{"kok", "en"}, []string{"ko"}, "en"},
		{[]string{"sv", "de"}, []string{"ko"}, "sv"},
		{nil, []string{"ko"}, "en"},
	} {
		var statement Statement
		for _, language := range c.has {
			statement.Texts = append(statement.Texts, StatementText{Language: language})
		}
		if got := statement.Choose(c.wanted...).Language; got != c.want {
			t.Errorf("of %q, a reader of %q gets %q, want %q", c.has, c.wanted, got, c.want)
		}
	}
}

func TestAFileReadsAlikeFromDiskAndFromMemory(t *testing.T) {
	path := filepath.Join(t.TempDir(), "input")
	if err := os.WriteFile(path, []byte("abc"), 0o600); err != nil {
		t.Fatal(err)
	}
	for place, file := range map[string]File{"disk": {Path: path}, "memory": {Content: []byte("abc")}} {
		if got := testenv.Must(file.Bytes()); string(got) != "abc" {
			t.Errorf("%s: the content is %q", place, got)
		}
		if got := testenv.Must(file.Head(2)); string(got) != "ab" {
			t.Errorf("%s: the first two bytes are %q", place, got)
		}
	}
}

var errEmptyInput = errors.New("the input is empty")

// echo answers with its input, and takes an empty one for invalid.
type echo struct{}

func (echo) Solve(_ context.Context, input []byte) ([]byte, error) { return input, nil }

func (echo) Vet(_ context.Context, input []byte) error {
	if len(input) == 0 {
		return errEmptyInput
	}
	return nil
}

func TestOnlyAValidInputIsAnswered(t *testing.T) {
	if _, err := Answer(t.Context(), echo{}, nil); !errors.Is(err, errEmptyInput) {
		t.Errorf("an invalid input gives the error %v", err)
	}
	if got := testenv.Must(Answer(t.Context(), echo{}, []byte("1"))); string(got) != "1" {
		t.Errorf("a valid input is answered with %q", got)
	}
}
