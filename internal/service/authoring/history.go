package authoring

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/problem"
)

// History is every state that a problem has had, newest first.
type History struct {
	Problem problemset.View
	// Versions are of its tests, limits, groups and programs.
	Versions []store.Version
	// Revisions are of its title and statement. The built-in problem has none.
	Revisions []store.StatementRevision
	// StaleSubmissions counts those that the present version might grade otherwise.
	StaleSubmissions int
}

// History lists a problem's versions and statements.
func (svc *Service) History(ctx context.Context, actor access.Actor, problemID string) (h History, err error) {
	if h.Problem, err = svc.problems.ForStaff(ctx, actor, problemID); err != nil {
		return h, err
	}
	q := svc.db.ReadAs(ctx, actor)
	var versionsErr, revisionsErr error
	h.Versions, versionsErr = q.Versions(problemID, -1)
	h.Revisions, revisionsErr = q.StatementRevisions(problemID)
	h.StaleSubmissions, err = q.CountStale(problemID)
	return h, errors.Join(versionsErr, revisionsErr, err)
}

// EarlierVersion is what restoring a version would do.
type EarlierVersion struct {
	Number int
	// Differences is empty if the version is the same as the present one.
	Differences []message.Message
	// Revealed names the tests that students cannot read now, and then could.
	Revealed string
	// GradesOtherwise means that a verdict could differ.
	GradesOtherwise bool
	// LacksTests means that it cannot be restored, since it has no test and the problem needs one.
	LacksTests bool
}

// EarlierVersion compares a version with the present one.
func (svc *Service) EarlierVersion(ctx context.Context, actor access.Actor, problemID string, number int) (EarlierVersion, error) {
	p, err := svc.problems.ForStaff(ctx, actor, problemID)
	if err != nil {
		return EarlierVersion{}, err
	}
	earlier, err := svc.db.ReadAs(ctx, actor).Manifest(problemID, number)
	if err != nil {
		return EarlierVersion{}, err
	}
	v := EarlierVersion{Number: number, GradesOtherwise: earlier.VerdictKey() != p.Manifest.VerdictKey(), LacksTests: len(earlier.Tests) == 0 && p.NeedsTests()}
	v.Differences = slices.Concat(testDifferences(p.Manifest, earlier), settingDifferences(p.Manifest, earlier), programDifferences(p.Manifest, earlier),
		mistakeDifferences(p.Manifest, earlier), labDifferences(p.Manifest.Lab, earlier.Lab))
	if len(v.Differences) == 0 && !reflect.DeepEqual(p.Manifest, earlier) {
		v.Differences = append(v.Differences, message.New("history.details"))
	}
	v.Revealed = nameList(testsMissingFrom(samplesOf(p.Manifest), samplesOf(earlier), inputOf))
	return v, nil
}

func inputOf(t problem.ManifestTest) string { return string(t.Input) }

func samplesOf(m problem.Manifest) []problem.ManifestTest {
	return slices.DeleteFunc(slices.Clone(m.Tests), func(t problem.ManifestTest) bool { return !t.Sample })
}

// testsMissingFrom lists those of the tests whose key none of the others has.
func testsMissingFrom(others, tests []problem.ManifestTest, key func(problem.ManifestTest) string) []problem.ManifestTest {
	present := map[string]bool{}
	for _, other := range others {
		present[key(other)] = true
	}
	return slices.DeleteFunc(slices.Clone(tests), func(t problem.ManifestTest) bool { return present[key(t)] })
}

func nameList(tests []problem.ManifestTest) string {
	const most = 20
	var names []string
	for _, test := range tests[:min(len(tests), most)] {
		names = append(names, test.Name)
	}
	if len(tests) > most {
		names = append(names, "…")
	}
	return strings.Join(names, ", ")
}

func testDifferences(now, then problem.Manifest) (differences []message.Message) {
	list := func(id string, tests []problem.ManifestTest) {
		if len(tests) > 0 {
			differences = append(differences, message.New(id, "Number", len(tests), "Names", nameList(tests)))
		}
	}
	returning := testsMissingFrom(now.Tests, then.Tests, inputOf)
	staying := testsMissingFrom(returning, then.Tests, inputOf)
	list("history.tests-return", returning)
	list("history.tests-go", testsMissingFrom(then.Tests, now.Tests, inputOf))
	list("history.tests-reanswered", testsMissingFrom(now.Tests, staying, problem.ManifestTest.Key))
	list("history.tests-edited", testsMissingFrom(now.Tests, staying, func(t problem.ManifestTest) string {
		return fmt.Sprintf("%s %q %q %q %t", t.Input, t.Name, t.Note, t.Group, t.Sample)
	}))
	return differences
}

func settingDifferences(now, then problem.Manifest) (differences []message.Message) {
	if l := then.Limits; !reflect.DeepEqual(l, now.Limits) {
		differences = append(differences, message.New("history.limits", "Seconds", float64(l.CPUMillis)/1000, "MemoryMiB", l.MemoryMiB, "OutputMiB", l.OutputMiB))
	}
	var groups []string
	for _, group := range then.Groups {
		groups = append(groups, fmt.Sprintf("%s (%v)", group.Name, group.Points))
	}
	switch same := slices.Equal(now.Groups, then.Groups) && reflect.DeepEqual(now.Scoring, then.Scoring); {
	case !same && len(groups) == 0:
		differences = append(differences, message.New("history.no-groups"))
	case !same:
		differences = append(differences, message.New("history.groups", "Names", strings.Join(groups, ", ")))
	}
	if !slices.Equal(now.Checking.Args, then.Checking.Args) {
		differences = append(differences, message.New("history.comparison"))
	}
	if format := then.Format.Accepted(); format != now.Format.Accepted() && format == "" {
		differences = append(differences, message.New("history.format-goes"))
	} else if format != now.Format.Accepted() {
		differences = append(differences, message.New("history.format-returns"))
	}
	return differences
}

func programDifferences(now, then problem.Manifest) (differences []message.Message) {
	present, earlier := listPrograms(now), listPrograms(then)
	find := func(among []ListedProgram, path string) int {
		return slices.IndexFunc(among, func(l ListedProgram) bool { return l.Path == path })
	}
	for _, program := range earlier {
		if at := find(present, program.Path); at < 0 {
			differences = append(differences, message.New("history.program-returns", "Name", program.Path))
		} else if !reflect.DeepEqual(present[at].Program, program.Program) {
			differences = append(differences, message.New("history.program-reverts", "Name", program.Path))
		}
	}
	for _, program := range present {
		if find(earlier, program.Path) < 0 {
			differences = append(differences, message.New("history.program-goes", "Name", program.Path))
		}
	}
	return differences
}

func labDifferences(now, then problem.Lab) (differences []message.Message) {
	switch {
	case then.Function != nil && (now.Function == nil || now.Function.Signature != then.Function.Signature):
		differences = append(differences, message.New("history.signature-returns", "Signature", shorttext.Brief([]byte(then.Function.Signature))))
	case then.UnitTests != nil && (now.UnitTests == nil || !slices.Equal(now.UnitTests.Files, then.UnitTests.Files)):
		differences = append(differences, message.New("history.unit-tests-return"))
	case then.Function == nil && then.UnitTests == nil && (now.Function != nil || now.UnitTests != nil):
		differences = append(differences, message.New("history.whole-program"))
	}
	if !maps.EqualFunc(now.Starter, then.Starter, slices.Equal) {
		differences = append(differences, message.New("history.starter"))
	}
	if !maps.EqualFunc(now.Included, then.Included, slices.Equal) {
		differences = append(differences, message.New("history.included"))
	}
	return differences
}

func mistakeDifferences(now, then problem.Manifest) (differences []message.Message) {
	for _, example := range then.NamedExamples() {
		if present, found := now.MistakeWithID(example.Mistake.ID); !found {
			differences = append(differences, message.New("history.mistake-returns", "Name", example.Mistake.Name))
		} else if present.Mistake != example.Mistake {
			differences = append(differences, message.New("history.mistake-reverts", "Name", example.Mistake.Name))
		}
	}
	for _, example := range now.NamedExamples() {
		if _, found := then.MistakeWithID(example.Mistake.ID); !found {
			differences = append(differences, message.New("history.mistake-goes", "Name", example.Mistake.Name))
		}
	}
	return differences
}

// RestoreVersion makes a copy of an earlier version the next one, so that the restore can itself be undone.
func (svc *Service) RestoreVersion(ctx context.Context, actor access.Actor, problemID string, number int) error {
	edit := func(_ problemset.View, manifest *problem.Manifest) (_ message.Message, err error) {
		*manifest, err = svc.db.ReadAs(ctx, actor).Manifest(problemID, number)
		return message.New("change.restored", "Version", number), err
	}
	return svc.applyRevision(ctx, actor, problemID, revision{edit: edit, restores: true})
}
