package authoring

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/explanations"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/judging/catalog"
	"judge/internal/value/problem"
)

// ErrChangedMeanwhile refuses a change that was made for a state that the problem no longer has.
var ErrChangedMeanwhile = message.New("problem.changed-meanwhile")

// revise makes a new version of a problem, unless edit changes nothing. A basedOn other than 0 is the version
// that the instructor was looking at, which must still be current.
func (svc *Service) revise(ctx context.Context, actor access.Actor, id string, basedOn int, edit func(problemset.View, *problem.Manifest) (message.Message, error)) error {
	return svc.applyRevision(ctx, actor, id, revision{basedOn: basedOn, edit: edit})
}

// reviseAnd is revise with a further change in the same transaction, which is made even if there is no new version.
func (svc *Service) reviseAnd(ctx context.Context, actor access.Actor, id string, basedOn int, edit func(problemset.View, *problem.Manifest) (message.Message, error), also func(store.CourseQueries) error) error {
	return svc.applyRevision(ctx, actor, id, revision{basedOn: basedOn, edit: edit, also: also})
}

// revision has the arguments of revise and reviseAnd.
type revision struct {
	basedOn int
	edit    func(problemset.View, *problem.Manifest) (message.Message, error)
	// also and model may be nil. model is called after edit, for the Model of an explanations.MistakeChange.
	also  func(store.CourseQueries) error
	model func() *explanations.Failure
	// restores means that edit gives an earlier version, to which nothing is to be added.
	restores bool
}

func (svc *Service) applyRevision(ctx context.Context, actor access.Actor, id string, r revision) error {
	svc.editing.Lock()
	defer svc.editing.Unlock()
	p, err := svc.problems.ForOwner(ctx, actor, id)
	if err != nil {
		return err
	}
	if r.basedOn != 0 && r.basedOn != p.Version {
		return ErrChangedMeanwhile
	}
	manifest := p.Manifest
	manifest.Tests, manifest.Groups, manifest.Examples = slices.Clone(manifest.Tests), slices.Clone(manifest.Groups), slices.Clone(manifest.Examples)
	change, err := r.edit(p, &manifest)
	if err == nil {
		err = checkVersion(p, &manifest)
	}
	if err == nil && !r.restores {
		err = svc.renewInference(ctx, p.Manifest, &manifest)
	}
	if err != nil {
		return err
	}
	defer svc.queue.Wake()
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (message.Message, error) {
		if r.also != nil {
			if err := r.also(q); err != nil {
				return message.Message{}, err
			}
		}
		if reflect.DeepEqual(manifest, p.Manifest) {
			return message.Message{}, nil
		}
		var model *explanations.Failure
		if r.model != nil {
			model = r.model()
		}
		entry := message.New(change.ID, "Problem", id)
		maps.Copy(entry.Args, change.Args)
		return entry, addVersion(q.Queries, p, manifest, change, model, svc.db.Now())
	})
}

// checkVersion completes and checks a manifest that is to be the problem's next.
func checkVersion(p problemset.View, manifest *problem.Manifest) error {
	catalog.Rescore(manifest)
	err := checkManifest(manifest)
	if err == nil && len(manifest.Tests) == 0 && p.NeedsTests() {
		err = message.New("tests.none-left")
	}
	return err
}

// addVersion stores the version after p's. It renews the explanations that this makes false, and rematches those that
// its mistakes may change. model is as in an explanations.MistakeChange.
func addVersion(q store.Queries, p problemset.View, next problem.Manifest, change message.Message, model *explanations.Failure, now time.Time) error {
	if number, err := q.AddVersion(p.ID, next, change, now); err != nil {
		return err
	} else if number != p.Version+1 {
		return ErrChangedMeanwhile
	}
	if !explanations.SameInputPrograms(p.Manifest, next) {
		if err := explanations.Renew(q, p.ID, now); err != nil {
			return err
		}
	}
	return explanations.Rematch(q, p.ID, explanations.MistakeChange{Before: p.Manifest, After: next, Model: model}, now)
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
	case len(m.NamedExamples()) > problem.MaxMistakes:
		return message.New("mistakes.too-many", "Limit", problem.MaxMistakes)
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
