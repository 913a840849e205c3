package app

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/judging/catalog"
	"judge/internal/value/problem"
)

// The bounds of a problem's settings.
const (
	MaxGroups = 50
	MaxPoints = 10_000
)

// revise makes a new version of a problem, unless edit changes nothing. A basedOn other than 0 is the version
// that the instructor was looking at, which must still be current.
func (a *App) revise(ctx context.Context, actor Actor, id string, basedOn int, edit func(Problem, *problem.Manifest) (message.Message, error)) error {
	return a.reviseAnd(ctx, actor, id, basedOn, edit, func(store.Queries) error { return nil })
}

// reviseAnd is revise with a further change in the same transaction, which is made even if there is no new version.
func (a *App) reviseAnd(ctx context.Context, actor Actor, id string, basedOn int, edit func(Problem, *problem.Manifest) (message.Message, error), also func(store.Queries) error) error {
	a.editing.Lock()
	defer a.editing.Unlock()
	p, err := a.taughtProblem(ctx, actor, id)
	if err != nil {
		return err
	}
	conflict := message.New("problem.changed-meanwhile")
	if basedOn != 0 && basedOn != p.Version {
		return conflict
	}
	manifest := p.manifest
	manifest.Tests, manifest.Groups, manifest.Examples = slices.Clone(manifest.Tests), slices.Clone(manifest.Groups), slices.Clone(manifest.Examples)
	change, err := edit(p, &manifest)
	if err == nil {
		catalog.Rescore(&manifest)
		err = checkManifest(&manifest)
	}
	if err == nil && len(manifest.Tests) == 0 && p.NeedsTests() {
		err = message.New("tests.none-left")
	}
	if err != nil {
		return err
	}
	defer a.live.announce(queueTopic)
	return a.change(ctx, actor, func(q store.Queries) (message.Message, error) {
		if err := also(q); err != nil || reflect.DeepEqual(manifest, p.manifest) {
			return message.Message{}, err
		}
		number, err := q.AddVersion(id, manifest, change, a.now())
		if err == nil && number != p.Version+1 {
			err = conflict
		}
		if err == nil && !sameInputPrograms(p.manifest, manifest) {
			err = a.renewExplanations(q, id)
		}
		entry := message.New(change.ID, "Problem", id)
		maps.Copy(entry.Args, change.Args)
		return entry, err
	})
}

// NeedsTests reports whether a version with no test is refused.
func (p Problem) NeedsTests() bool { return p.Published || !p.Custom() }

func checkTestName(name string) (string, error) {
	name, err := oneLine(name, "name", MaxNameLength)
	if err == nil && (strings.Trim(name, ".") == "" || strings.ContainsAny(name, `/\`)) {
		err = message.New("tests.bad-name", "Name", name)
	}
	return name, err
}

// checkManifest tidies names and notes, and refuses a version that could not be graded fairly.
func checkManifest(m *problem.Manifest) (err error) {
	switch l := m.Limits; {
	case l.CPUMillis < problem.MinCPUMillis || l.CPUMillis > problem.MaxCPUMillis:
		return message.New("settings.bad-time", "Min", float64(problem.MinCPUMillis)/1000, "Max", problem.MaxCPUMillis/1000)
	case l.MemoryMiB < problem.MinMemoryMiB || l.MemoryMiB > problem.MaxMemoryMiB:
		return message.New("settings.bad-memory", "Min", problem.MinMemoryMiB, "Max", problem.MaxMemoryMiB)
	case l.OutputMiB < 1 || l.OutputMiB > problem.MaxOutputMiB:
		return message.New("settings.bad-output", "Max", problem.MaxOutputMiB)
	case len(m.Tests) > MaxTests:
		return message.New("tests.too-many", "Limit", MaxTests)
	}
	names := map[string]bool{}
	for i := range m.Tests {
		test := &m.Tests[i]
		if test.Name, err = checkTestName(test.Name); err != nil {
			return err
		}
		if test.Note, err = oneLine(test.Note, "note", MaxNoteLength); err != nil {
			return err
		}
		if names[strings.ToLower(test.Name)] {
			return message.New("tests.name-twice", "Name", test.Name)
		}
		names[strings.ToLower(test.Name)] = true
		grouped := slices.ContainsFunc(m.Groups, func(g problem.Group) bool { return g.Name == test.Group })
		if !grouped && (test.Group != "" || len(m.Groups) > 0) {
			return message.New("tests.needs-group", "Name", test.Name)
		}
	}
	return nil
}

// TestEdit is the new state of the test that had the given number.
type TestEdit struct {
	Number            int
	Name, Note, Group string
	Sample, Retire    bool
	// Position orders the tests. One that is moved onto another's position goes to the side that it was moving toward.
	Position float64
}

// EditTests applies one edit for each test of the version that it is based on.
func (a *App) EditTests(ctx context.Context, actor Actor, problemID string, basedOn int, edits []TestEdit) error {
	return a.revise(ctx, actor, problemID, basedOn, func(p Problem, manifest *problem.Manifest) (message.Message, error) {
		complete := len(edits) == p.TestCount
		for i, edit := range edits {
			complete = complete && edit.Number == i+1
		}
		if !complete {
			return message.Message{}, message.New("problem.changed-meanwhile")
		}
		manifest.Tests = nil
		var retired []string
		for _, edit := range slices.SortedStableFunc(slices.Values(edits), byPosition) {
			test := p.manifest.Tests[edit.Number-1]
			if edit.Retire {
				retired = append(retired, test.Name)
				continue
			}
			test.Name, test.Note, test.Group, test.Sample = edit.Name, edit.Note, edit.Group, edit.Sample
			manifest.Tests = append(manifest.Tests, test)
		}
		if len(retired) > 0 {
			return message.New("change.tests-retired", "Count", len(retired), "Names", brief([]byte(strings.Join(retired, ", ")))), nil
		}
		return message.New("change.tests-edited"), nil
	})
}

func byPosition(a, b TestEdit) int {
	key := func(e TestEdit) []float64 { return []float64{e.Position, e.Position - float64(e.Number)} }
	return slices.Compare(key(a), key(b))
}

// Settings are a problem's limits, groups and feedback.
type Settings struct {
	Limits   problem.Limits
	Groups   []GroupEdit
	Feedback problem.Feedback
	Hidden   bool
	// DropScoring replaces a package's rules with Groups, which are otherwise ignored for such a problem.
	DropScoring bool
	// Ask refuses, with "settings.moves-tests" or "settings.ungroups-tests", to remove a group that has tests, unless
	// Agreed is the English text of that very refusal.
	Ask    bool
	Agreed string
}

// GroupEdit is a group's new state. Was is empty for a new group, and Name for one to remove.
type GroupEdit struct {
	Was string
	problem.Group
}

// SaveSettings puts tests that are left with no group into the first.
func (a *App) SaveSettings(ctx context.Context, actor Actor, problemID string, basedOn int, settings Settings) error {
	if !slices.Contains(problem.Feedbacks(), settings.Feedback) {
		return message.New("settings.bad-feedback")
	}
	return a.reviseAnd(ctx, actor, problemID, basedOn, func(p Problem, manifest *problem.Manifest) (message.Message, error) {
		change := message.New("change.groups")
		// Only a package sets the limit on code, so the form does not have it.
		settings.Limits.CodeKiB = p.Limits.CodeKiB
		if manifest.Limits = settings.Limits; manifest.Limits != p.Limits {
			change = message.New("change.limits", "Seconds", float64(settings.Limits.CPUMillis)/1000, "MemoryMiB", settings.Limits.MemoryMiB)
		}
		switch {
		case !settings.Hidden && p.TestCount == 0:
			return change, message.New("problem.no-tests")
		case p.PackageScoring() && !settings.DropScoring:
			edited := slices.ContainsFunc(settings.Groups, func(g GroupEdit) bool { return g.Was != g.Name || g.Name != "" && !slices.Contains(p.Groups, g.Group) })
			if edited {
				return change, message.New("settings.scoring-fixed")
			}
			return change, nil
		}
		manifest.Scoring = nil
		question, err := regroup(manifest, settings.Groups)
		if err == nil && settings.Ask && !question.IsZero() && settings.Agreed != question.Error() {
			err = question
		}
		return change, err
	}, func(q store.Queries) error { return a.saveAudience(q, actor, problemID, settings) })
}

// saveAudience stores and logs the settings that make no new version: who sees the problem, and how much feedback.
func (a *App) saveAudience(q store.Queries, actor Actor, problemID string, settings Settings) error {
	stored, err := q.Problem(problemID)
	if err == nil && stored.Published == settings.Hidden {
		err = q.Log(a.now(), actor.ID, message.New("log.hidden-"+strconv.FormatBool(settings.Hidden), "Problem", problemID))
	}
	if err == nil && stored.Feedback != settings.Feedback {
		err = q.Log(a.now(), actor.ID, message.New("log.feedback-"+string(settings.Feedback), "Problem", problemID))
	}
	if err != nil {
		return err
	}
	stored.Feedback, stored.Published = settings.Feedback, !settings.Hidden
	return q.SaveProblem(stored)
}

// regroup says where the tests of the removed groups went, if they had any.
func regroup(manifest *problem.Manifest, edits []GroupEdit) (moved message.Message, err error) {
	manifest.Groups = nil
	renamed, total := map[string]string{}, 0.0
	for _, edit := range edits {
		if edit.Name, err = oneLine(edit.Name, "name", MaxNameLength); err != nil {
			return moved, err
		}
		switch {
		case edit.Name == "":
			continue
		case !(edit.Points >= 0 && edit.Points <= MaxPoints):
			return moved, message.New("settings.bad-points", "Max", MaxPoints)
		case slices.ContainsFunc(manifest.Groups, func(g problem.Group) bool { return g.Name == edit.Name }):
			return moved, message.New("settings.group-twice", "Name", edit.Name)
		case edit.Was != "":
			renamed[edit.Was] = edit.Name
		}
		manifest.Groups, total = append(manifest.Groups, edit.Group), total+edit.Points
	}
	if len(manifest.Groups) > MaxGroups || len(manifest.Groups) > 0 && total == 0 {
		return moved, message.New("settings.bad-groups", "Limit", MaxGroups)
	}
	first, left := "", map[string]bool{}
	if len(manifest.Groups) > 0 {
		first = manifest.Groups[0].Name
	}
	count := 0
	for i, test := range manifest.Tests {
		if manifest.Tests[i].Group = cmp.Or(renamed[test.Group], first); renamed[test.Group] == "" && test.Group != "" && test.Group != first {
			count, left[test.Group] = count+1, true
		}
	}
	switch names := strings.Join(slices.Sorted(maps.Keys(left)), ", "); {
	case count > 0 && first == "":
		moved = message.New("settings.ungroups-tests", "Count", count, "Names", names)
	case count > 0:
		moved = message.New("settings.moves-tests", "Count", count, "Names", names, "Name", first)
	}
	return moved, nil
}
