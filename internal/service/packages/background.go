package packages

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/google/uuid"

	"judge"
	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/base/textfile"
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
	Name string
	Step importer.Step
	// Ended means that there is a Problem with its Warnings, or else a Refusal.
	Ended   bool
	Problem Imported
	Refusal message.Message

	id       string
	courseID int64
	cancel   context.CancelFunc
}

type imports struct {
	mutex   sync.Mutex
	all     []*ImportView
	running sync.WaitGroup
}

// begin registers an import. It refuses with access.TooOften if too many are running.
func (i *imports) begin(view *ImportView) error {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	running := len(slices.DeleteFunc(slices.Clone(i.all), func(v *ImportView) bool { return v.Ended }))
	if running >= maxRunningImports {
		return access.TooOften{Message: message.New("import.too-many", "Limit", maxRunningImports)}
	}
	if at := slices.IndexFunc(i.all, func(v *ImportView) bool { return v.Ended }); len(i.all) >= keptImports {
		i.all = slices.Delete(i.all, at, at+1)
	}
	i.all = append(i.all, view)
	return nil
}

func (i *imports) update(change func()) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	change()
}

// Close cancels the imports that are running, and waits for them to end.
func (svc *Service) Close() {
	i := &svc.imports
	i.update(func() {
		for _, view := range i.all {
			view.cancel()
		}
	})
	i.running.Wait()
}

// StartImport takes one zip, or the files of a folder with their paths as names, and returns the import's id.
// With no upload it imports the example problem that the choice names, or else the first.
func (svc *Service) StartImport(ctx context.Context, actor access.Actor, uploads []bundle.Upload, wanted authoring.NewProblem) (string, error) {
	if err := actor.MustTeach(); err != nil {
		return "", err
	}
	if _, err := authoring.ChooseID(svc.db.ReadAs(ctx, actor), wanted); err != nil {
		return "", err
	}
	stage, err := svc.files.NewStage()
	if err != nil {
		return "", err
	}
	kept, err := stage.TempFile()
	release := func() {
		kept.Close()
		stage.Discard()
	}
	var tree bundle.Tree
	if err == nil && len(uploads) == 0 {
		wanted.Choice.Package = cmp.Or(wanted.Choice.Package, judge.ExampleName)
		wanted.Name = wanted.Choice.Package
		tree, err = bundle.FolderTree(judge.Examples(), actor.Encoding)
	} else if err == nil {
		tree, wanted.Name, err = keepUpload(kept, uploads, actor.Encoding)
	}
	if err == nil {
		tree, err = tree.Choose(wanted.Choice)
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	view := &ImportView{id: uuid.NewString(), courseID: actor.CourseID, Name: wanted.Name, Step: importer.Step{Doing: message.New("step.reading")}, cancel: cancel}
	if err == nil {
		err = svc.imports.begin(view)
	}
	if err != nil {
		cancel()
		release()
		return "", err
	}
	svc.imports.running.Go(func() {
		imported, refusal := svc.importQuietly(ctx, actor, stage, tree, wanted, view)
		release()
		svc.imports.update(func() { view.Ended, view.Problem, view.Refusal = true, imported, refusal })
		svc.queue.Announce(queue.ImportTopic)
	})
	return view.id, nil
}

// importQuietly runs an import, and turns any failure, even a panic, into a message for the instructor.
func (svc *Service) importQuietly(ctx context.Context, actor access.Actor, stage blob.Stage, tree bundle.Tree, wanted authoring.NewProblem, view *ImportView) (_ Imported, refusal message.Message) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("an import panicked", "cause", cause)
			refusal = message.New("import.failed", "Cause", cause)
		}
	}()
	imported, err := svc.importInto(ctx, actor, stage, tree, wanted, func(step importer.Step) {
		svc.imports.update(func() { view.Step = step })
		svc.queue.Announce(queue.ImportTopic)
	})
	switch {
	case err == nil:
		return imported, refusal
	case ctx.Err() != nil:
		refusal = message.New("import.cancelled")
	case !errors.As(err, &refusal):
		slog.Error("an import failed", "cause", err)
		refusal = message.New("import.failed", "Cause", err)
	}
	return Imported{}, refusal
}

// keepUpload copies an upload, which lasts only as long as its request, into one zip.
func keepUpload(kept *os.File, uploads []bundle.Upload, encoding textfile.Encoding) (tree bundle.Tree, name string, err error) {
	name, _, inFolder := strings.Cut(bundle.CleanName(uploads[0].Name), "/")
	if name = shorttext.Brief([]byte(name)); inFolder {
		err = zipUp(kept, uploads)
	} else if name = strings.TrimSuffix(name, path.Ext(name)); len(uploads) > 1 || !bundle.IsZip(uploads[0].Content) {
		err = message.New("import.not-zip")
	} else {
		_, err = io.Copy(kept, io.NewSectionReader(uploads[0].Content, 0, uploads[0].Size))
	}
	if err != nil {
		return tree, name, err
	}
	size, err := kept.Seek(0, io.SeekEnd)
	if err == nil {
		tree, err = bundle.ZipTree(kept, size, encoding)
	}
	return tree, name, err
}

func zipUp(to io.Writer, uploads []bundle.Upload) error {
	archive := zip.NewWriter(to)
	for _, upload := range uploads {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: upload.Name})
		if err == nil {
			_, err = io.Copy(entry, io.NewSectionReader(upload.Content, 0, upload.Size))
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}

// ImportProgress finds an import, and stops it first if asked to.
func (svc *Service) ImportProgress(actor access.Actor, id string, cancel bool) (view ImportView, err error) {
	if err := actor.MustTeach(); err != nil {
		return view, err
	}
	err = store.ErrNotFound
	svc.imports.update(func() {
		if at := slices.IndexFunc(svc.imports.all, func(v *ImportView) bool { return v.id == id && v.courseID == actor.CourseID }); at >= 0 {
			view, err = *svc.imports.all[at], nil
		}
	})
	if err == nil && cancel {
		view.cancel()
	}
	return view, err
}
