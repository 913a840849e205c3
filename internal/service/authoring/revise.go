package authoring

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/explanations"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/judging/catalog"
	"judge/internal/value/problem"
)

// revise makes a new version of a problem, unless edit changes nothing. A basedOn other than 0 is the version
// that the instructor was looking at, which must still be current.
func (svc *Service) revise(ctx context.Context, actor access.Actor, id string, basedOn int, edit func(problemset.View, *problem.Manifest) (message.Message, error)) error {
	return svc.reviseAnd(ctx, actor, id, basedOn, edit, func(store.CourseQueries) error { return nil })
}

// reviseAnd is revise with a further change in the same transaction, which is made even if there is no new version.
func (svc *Service) reviseAnd(ctx context.Context, actor access.Actor, id string, basedOn int, edit func(problemset.View, *problem.Manifest) (message.Message, error), also func(store.CourseQueries) error) error {
	svc.editing.Lock()
	defer svc.editing.Unlock()
	p, err := svc.problems.ForOwner(ctx, actor, id)
	if err != nil {
		return err
	}
	conflict := message.New("problem.changed-meanwhile")
	if basedOn != 0 && basedOn != p.Version {
		return conflict
	}
	manifest := p.Manifest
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
	defer svc.queue.Wake()
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (message.Message, error) {
		if err := also(q); err != nil || reflect.DeepEqual(manifest, p.Manifest) {
			return message.Message{}, err
		}
		number, err := q.AddVersion(id, manifest, change, svc.db.Now())
		if err == nil && number != p.Version+1 {
			err = conflict
		}
		if err == nil && !explanations.SameInputPrograms(p.Manifest, manifest) {
			err = explanations.Renew(q.Queries, id, svc.db.Now())
		}
		entry := message.New(change.ID, "Problem", id)
		maps.Copy(entry.Args, change.Args)
		return entry, err
	})
}

func checkTestName(name string) (string, error) {
	name, err := shorttext.OneLine(name, "name", problem.MaxNameLength)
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
	case len(m.Tests) > problem.MaxTests:
		return message.New("tests.too-many", "Limit", problem.MaxTests)
	}
	names := map[string]bool{}
	for i := range m.Tests {
		test := &m.Tests[i]
		if test.Name, err = checkTestName(test.Name); err != nil {
			return err
		}
		if test.Note, err = shorttext.OneLine(test.Note, "note", problem.MaxNoteLength); err != nil {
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
