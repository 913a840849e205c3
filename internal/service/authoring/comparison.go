package authoring

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/value/problem"
)

// Comparison is what would change if another manifest became a problem's next version.
type Comparison struct {
	// Differences is empty if the two are the same.
	Differences []message.Message
	// Revealed names the tests that students cannot read now, and then could.
	Revealed string
	// GradesOtherwise means that a verdict could differ.
	GradesOtherwise bool
}

// occasion picks the words for a difference: a test "comes back" with an earlier version, and "is added" by a package.
type occasion int

const (
	restoring occasion = iota
	updating
)

type comparer struct {
	now, next problem.Manifest
	occasion  occasion
	found     []message.Message
}

func compare(now, next problem.Manifest, o occasion) Comparison {
	c := comparer{now: now, next: next, occasion: o}
	c.compareTests()
	c.compareLimits()
	c.compareSettings()
	c.comparePrograms()
	c.compareMistakes()
	c.compareLabs()
	if len(c.found) == 0 && !reflect.DeepEqual(now, next) {
		c.note("history.details", "update.details")
	}
	return Comparison{
		Differences: c.found, GradesOtherwise: next.VerdictKey() != now.VerdictKey(),
		Revealed: nameList(testsMissingFrom(samplesOf(now), samplesOf(next), inputOf)),
	}
}

// note takes a difference's message id for each occasion.
func (c *comparer) note(restored, updated string, namesAndValues ...any) {
	id := restored
	if c.occasion == updating {
		id = updated
	}
	c.found = append(c.found, message.New(id, namesAndValues...))
}

func inputOf(t problem.ManifestTest) string { return string(t.Input) }
func nameOf(t problem.ManifestTest) string  { return t.Name }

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

// compareTests tells a test by its input. One whose input is new, under the name of one whose input is gone, has changed.
func (c *comparer) compareTests() {
	list := func(restored, updated string, tests []problem.ManifestTest) {
		if len(tests) > 0 {
			c.note(restored, updated, "Number", len(tests), "Names", nameList(tests))
		}
	}
	now, next := c.now.Tests, c.next.Tests
	coming, going := testsMissingFrom(now, next, inputOf), testsMissingFrom(next, now, inputOf)
	staying, added := testsMissingFrom(coming, next, inputOf), testsMissingFrom(going, coming, nameOf)
	list("history.tests-return", "update.tests-added", added)
	list("history.tests-go", "update.tests-removed", testsMissingFrom(coming, going, nameOf))
	list("history.tests-inputs", "update.tests-inputs", testsMissingFrom(added, coming, nameOf))
	list("history.tests-reanswered", "update.tests-answers", testsMissingFrom(now, staying, problem.ManifestTest.Key))
	list("history.tests-edited", "update.tests-edited", testsMissingFrom(now, staying, func(t problem.ManifestTest) string {
		return fmt.Sprintf("%s %q %q %q %t", t.Input, t.Name, t.Note, t.Group, t.Sample)
	}))
}

func (c *comparer) compareLimits() {
	now, next := c.now.Limits, c.next.Limits
	if now.CPUMillis != next.CPUMillis || now.MemoryMiB != next.MemoryMiB || now.OutputMiB != next.OutputMiB {
		c.note("history.limits", "update.limits", "Seconds", float64(next.CPUMillis)/1000, "MemoryMiB", next.MemoryMiB, "OutputMiB", next.OutputMiB,
			"OldSeconds", float64(now.CPUMillis)/1000, "OldMemoryMiB", now.MemoryMiB, "OldOutputMiB", now.OutputMiB)
	}
	if next.Flat && !now.Flat {
		c.found = append(c.found, message.New("update.flat-time"))
	} else if now.Flat && !next.Flat {
		c.found = append(c.found, message.New("update.language-factors"))
	}
	if now.CodeKiB != next.CodeKiB {
		c.found = append(c.found, message.New("update.code-limit"))
	}
}

func (c *comparer) compareSettings() {
	now, next := c.now, c.next
	var groups []string
	for _, group := range next.Groups {
		groups = append(groups, fmt.Sprintf("%s (%v)", group.Name, group.Points))
	}
	switch same := slices.Equal(now.Groups, next.Groups) && reflect.DeepEqual(now.Scoring, next.Scoring); {
	case !same && len(groups) == 0:
		c.note("history.no-groups", "update.no-groups")
	case !same:
		c.note("history.groups", "update.groups", "Names", strings.Join(groups, ", "))
	}
	if !slices.Equal(now.Checking.Args, next.Checking.Args) {
		c.note("history.comparison", "update.comparison")
	}
	if format := next.Format.Accepted(); format != now.Format.Accepted() && format == "" {
		c.note("history.format-goes", "update.format-removed")
	} else if format != now.Format.Accepted() {
		c.note("history.format-returns", "update.format")
	}
}

func (c *comparer) comparePrograms() {
	now, next := listPrograms(c.now), listPrograms(c.next)
	find := func(among []ListedProgram, path string) int {
		return slices.IndexFunc(among, func(l ListedProgram) bool { return l.Path == path })
	}
	for _, program := range next {
		at := find(now, program.Path)
		if at < 0 {
			c.note("history.program-returns", "update.program-added", "Name", program.Path)
			continue
		}
		// A program that names no language has that of its files.
		old := now[at].Program
		if !slices.Equal(old.Files, program.Files) || old.Encoding != program.Encoding || old.Language != program.Language && old.Language != "" && program.Language != "" {
			c.note("history.program-reverts", "update.program-changed", "Name", program.Path)
		}
	}
	for _, program := range now {
		if find(next, program.Path) < 0 {
			c.note("history.program-goes", "update.program-removed", "Name", program.Path)
		}
	}
}

func (c *comparer) compareLabs() {
	now, next := c.now.Lab, c.next.Lab
	switch {
	case next.Function != nil && (now.Function == nil || now.Function.Signature != next.Function.Signature):
		c.note("history.signature-returns", "update.signature", "Signature", shorttext.Brief([]byte(next.Function.Signature)))
	case next.UnitTests != nil && (now.UnitTests == nil || !slices.Equal(now.UnitTests.Files, next.UnitTests.Files)):
		c.note("history.unit-tests-return", "update.unit-tests")
	case next.Function == nil && next.UnitTests == nil && (now.Function != nil || now.UnitTests != nil):
		c.note("history.whole-program", "update.whole-program")
	}
	if !maps.EqualFunc(now.Starter, next.Starter, slices.Equal) {
		c.note("history.starter", "update.starter")
	}
	if !maps.EqualFunc(now.Included, next.Included, slices.Equal) {
		c.note("history.included", "update.included")
	}
}

func (c *comparer) compareMistakes() {
	for _, example := range c.next.NamedExamples() {
		if present, found := c.now.MistakeWithID(example.Mistake.ID); !found {
			c.note("history.mistake-returns", "update.mistake-added", "Name", example.Mistake.Name)
		} else if present.Mistake != example.Mistake {
			c.note("history.mistake-reverts", "update.mistake-changed", "Name", example.Mistake.Name)
		}
	}
	for _, example := range c.now.NamedExamples() {
		if _, found := c.next.MistakeWithID(example.Mistake.ID); !found {
			c.note("history.mistake-goes", "update.mistake-removed", "Name", example.Mistake.Name)
		}
	}
}

// compareStatements words the differences of a package's title and statement.
func compareStatements(oldTitle, title string, now, next problem.Statement) (differences []message.Message) {
	if title != oldTitle {
		differences = append(differences, message.New("update.title", "Name", title, "OldName", oldTitle))
	}
	list := func(id, names string) {
		if names != "" {
			differences = append(differences, message.New(id, "Names", names))
		}
	}
	change := problem.CompareStatements(now, next)
	list("update.text-added", change.Added.Languages)
	list("update.text-changed", change.Changed.Languages)
	list("update.text-removed", change.Removed.Languages)
	list("update.files-added", change.Added.Files)
	list("update.files-changed", change.Changed.Files)
	list("update.files-removed", change.Removed.Files)
	if now.Credit != next.Credit {
		differences = append(differences, message.New("update.credit"))
	}
	if len(differences) == 0 && !problem.SameStored(now, next) {
		differences = append(differences, message.New("update.statement-details"))
	}
	return differences
}
