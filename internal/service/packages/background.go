package packages

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"judge"
	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/queue"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/judging/importer"
	"judge/internal/service/authoring"
)

const (
	maxRunningImports = 4
	// keptImports is how many finished imports are kept in memory for their pages.
	keptImports = 50
)

// ImportView is an import that the server does in the background.
type ImportView struct {
	// Name is that of the upload.
	Name string
	Request
	Progress Progress
	// Packages are those that are finished, in order.
	Packages []Imported
	// Ended means that all are, though some may be Waiting.
	Ended bool
}

// Count is the number of packages with the outcome.
func (v ImportView) Count(outcome Outcome) (n int) {
	for _, imported := range v.Packages {
		if imported.Outcome == outcome {
			n++
		}
	}
	return n
}

// backgroundImport's view is guarded by the mutex of imports, and its waiting by deciding.
type backgroundImport struct {
	id       string
	courseID int64
	cancel   context.CancelFunc
	view     ImportView

	deciding sync.Mutex
	// waiting has the packages that wait for a decision, by their places in the view.
	waiting map[int]*staged
	lapse   *time.Timer
}

type imports struct {
	mutex   sync.Mutex
	all     []*backgroundImport
	running sync.WaitGroup
}

// begin registers an import, and forgets the oldest if there are many. It refuses with access.TooOften if too many are
// running, or if too many of the course's wait for a decision.
func (i *imports) begin(next *backgroundImport) error {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	var running, undecided int
	for _, other := range i.all {
		if !other.view.Ended {
			running++
		} else if other.courseID == next.courseID && other.view.Count(Waiting) > 0 {
			undecided++
		}
	}
	switch {
	case running >= maxRunningImports:
		return access.TooOften{Message: message.New("import.too-many", "Limit", maxRunningImports)}
	case next.view.Ask && undecided >= maxUndecidedImports:
		return access.TooOften{Message: message.New("import.too-many-waiting", "Limit", maxUndecidedImports)}
	}
	finished := func(other *backgroundImport) bool { return other.view.Ended && other.view.Count(Waiting) == 0 }
	if at := slices.IndexFunc(i.all, finished); at >= 0 && len(i.all) >= keptImports {
		i.all = slices.Delete(i.all, at, at+1)
	}
	i.all = append(i.all, next)
	return nil
}

func (i *imports) update(change func()) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	change()
}

// find gives one of the course's imports, and its view as it is now.
func (i *imports) find(actor access.Actor, id string) (*backgroundImport, ImportView, error) {
	if err := actor.MustTeach(); err != nil {
		return nil, ImportView{}, err
	}
	i.mutex.Lock()
	defer i.mutex.Unlock()
	at := slices.IndexFunc(i.all, func(b *backgroundImport) bool { return b.id == id && b.courseID == actor.CourseID })
	if at < 0 {
		return nil, ImportView{}, store.ErrNotFound
	}
	view := i.all[at].view
	view.Packages = slices.Clone(view.Packages)
	return i.all[at], view, nil
}

// Close cancels the imports that are running, waits for them to end, and drops the packages that wait for a decision.
func (svc *Service) Close() {
	var all []*backgroundImport
	svc.imports.update(func() { all = slices.Clone(svc.imports.all) })
	for _, b := range all {
		b.cancel()
	}
	svc.imports.running.Wait()
	for _, b := range all {
		svc.dropUndecided(b)
	}
}

// StartImport is StartImportAll for packages that are all to be new problems.
func (svc *Service) StartImport(ctx context.Context, actor access.Actor, uploads []bundle.Upload, wanted authoring.NewProblem) (string, error) {
	return svc.StartImportAll(ctx, actor, uploads, Request{NewProblem: wanted})
}

// StartImportAll does ImportAll in the background, and returns the import's id. It takes zips, or the files of a folder
// with their paths as names. With no upload it imports the example problem that the choice names, or else the first.
func (svc *Service) StartImportAll(ctx context.Context, actor access.Actor, uploads []bundle.Upload, r Request) (string, error) {
	work, err := svc.newBatch(ctx, actor, r)
	if err != nil {
		return "", err
	}
	kept := &keptUploads{}
	if kept.stage, err = svc.files.NewStage(); err != nil {
		return "", err
	}
	var sources []Source
	if len(uploads) == 0 {
		sources = []Source{exampleSource(r.Choice, actor)}
	} else {
		sources, err = kept.keep(uploads, r.Choice, actor.Encoding)
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	b := &backgroundImport{
		id: uuid.NewString(), courseID: actor.CourseID, cancel: cancel, waiting: map[int]*staged{},
		view: ImportView{Name: namesOf(sources), Request: work.Request},
	}
	if err == nil {
		sources, err = packagesIn(sources, work.Request)
	}
	if err == nil {
		b.view.Progress = Progress{Package: sources[0].Path, Total: len(sources), Step: importer.Step{Doing: message.New("step.reading")}}
		err = svc.imports.begin(b)
	}
	if err != nil {
		cancel()
		kept.discard()
		return "", err
	}
	svc.imports.running.Go(func() {
		svc.runInBackground(ctx, b, work, sources)
		kept.discard()
		svc.show(func() { b.view.Ended = true })
	})
	return b.id, nil
}

func exampleSource(choice bundle.Choice, actor access.Actor) Source {
	choice.Package = cmp.Or(choice.Package, judge.ExampleName)
	source := Source{Path: choice.Package, Name: choice.Package}
	if source.Tree, source.Err = bundle.FolderTree(judge.Examples(), actor.Encoding); source.Err == nil {
		source.Tree, source.Err = source.Tree.Choose(choice)
	}
	return source
}

func namesOf(sources []Source) string {
	var names []string
	for _, source := range sources {
		names = append(names, source.Name)
	}
	return shorttext.Brief([]byte(strings.Join(names, ", ")))
}

// show changes a view, and wakes the pages that watch it.
func (svc *Service) show(change func()) {
	svc.imports.update(change)
	svc.queue.Announce(queue.ImportTopic)
}

func (svc *Service) runInBackground(ctx context.Context, b *backgroundImport, work *batch, sources []Source) {
	b.deciding.Lock()
	defer b.deciding.Unlock()
	done := 0
	work.run(ctx, sources, func(p Progress) { svc.show(func() { b.view.Progress = p }) }, func(imported Imported, waiting *staged) {
		if waiting != nil {
			b.waiting[done] = waiting
		}
		done++
		svc.show(func() { b.view.Packages = append(b.view.Packages, imported) })
	})
	if len(b.waiting) > 0 {
		b.lapse = time.AfterFunc(decisionTime, func() { svc.dropUndecided(b) })
	}
}

// ImportProgress finds an import, and stops it first if asked to. The packages that it has finished stay.
func (svc *Service) ImportProgress(actor access.Actor, id string, cancel bool) (ImportView, error) {
	b, view, err := svc.imports.find(actor, id)
	if err == nil && cancel {
		b.cancel()
	}
	return view, err
}
