package packages

import (
	"archive/zip"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/base/textfile"
	"judge/internal/format/bundle"
	"judge/internal/format/icpc"
)

// MaxPackages bounds how many one import takes.
const MaxPackages = 200

// Source is a folder or a zip that holds one package or several.
type Source struct {
	// Path names it to the user. Name is that of the folder, or of the zip without its extension.
	Path, Name string
	Tree       bundle.Tree
	// Err is why it could not be opened, if so.
	Err error
	// passedOver warns of packages that lie deeper than the one that is taken.
	passedOver message.Message
}

// packagesIn gives a Source for each package. It refuses, with a message.Message, more than the request can take.
func packagesIn(sources []Source, r Request) (found []Source, err error) {
	for _, source := range sources {
		found = append(found, source.split(r, len(sources) == 1)...)
	}
	switch {
	case len(found) > MaxPackages:
		return nil, message.New("import.too-many-packages", "Number", len(found), "Limit", MaxPackages)
	case len(found) > 1 && r.namesOneProblem():
		return nil, message.New("import.one-id")
	case len(found) == 1:
		return found, found[0].Err
	}
	return found, nil
}

func (s Source) split(r Request, alone bool) (found []Source) {
	if s.Err != nil {
		return []Source{s}
	}
	tops := icpc.FindAll(s.Tree)
	if len(tops) == 0 || r.namesOneProblem() {
		// Reading it takes the outermost package, or says why there is none.
		return []Source{s}
	}
	// A plain import of a folder whose outermost package stands alone has always taken just that one.
	if outermost, err := icpc.FindTop(s.Tree); err == nil && alone && !r.UpdateExisting && !r.Ask {
		if others := slices.DeleteFunc(tops, func(top string) bool { return top == outermost }); len(others) > 0 {
			s.passedOver = message.New("import.passed-over", "Names", shorttext.Brief([]byte(strings.Join(others, ", "))))
		}
		return []Source{s}
	}
	for _, top := range tops {
		one := Source{Path: s.Path, Name: s.Name, Tree: s.Tree.Only(top)}
		if within := s.Tree.WithinChosen(top); len(tops) > 1 {
			// A zip's only folder usually has its name.
			one.Path = path.Join(s.Path, textfile.Printable([]byte(strings.TrimPrefix(within, s.Name+"/"))))
		}
		found = append(found, one)
	}
	return found
}

// keptUploads are copies of uploads, which themselves last only as long as their request.
type keptUploads struct {
	stage blob.Stage
	files []*os.File
}

func (k *keptUploads) discard() {
	for _, file := range k.files {
		file.Close()
	}
	k.stage.Discard()
}

// keep takes zips, or the files of one folder with their paths as names.
func (k *keptUploads) keep(uploads []bundle.Upload, choice bundle.Choice, encoding textfile.Encoding) (sources []Source, err error) {
	if folder, _, inFolder := strings.Cut(bundle.CleanName(uploads[0].Name), "/"); inFolder {
		source := Source{Path: shorttext.Brief([]byte(folder)), Name: shorttext.Brief([]byte(folder))}
		source.Tree, source.Err = k.open(func(to io.Writer) error { return zipUp(to, uploads) }, choice, encoding)
		return []Source{source}, nil
	}
	if len(uploads) > MaxPackages {
		return nil, message.New("import.too-many-packages", "Number", len(uploads), "Limit", MaxPackages)
	}
	for _, upload := range uploads {
		name := shorttext.Brief([]byte(bundle.CleanName(upload.Name)))
		source := Source{Path: name, Name: strings.TrimSuffix(name, path.Ext(name)), Err: message.New("import.not-zip")}
		if bundle.IsZip(upload.Content) {
			source.Tree, source.Err = k.open(func(to io.Writer) error {
				_, err := io.Copy(to, io.NewSectionReader(upload.Content, 0, upload.Size))
				return err
			}, choice, encoding)
		}
		sources = append(sources, source)
	}
	return sources, nil
}

func (k *keptUploads) open(writeZip func(io.Writer) error, choice bundle.Choice, encoding textfile.Encoding) (tree bundle.Tree, err error) {
	file, err := k.stage.TempFile()
	if err != nil {
		return tree, err
	}
	k.files = append(k.files, file)
	if err := writeZip(file); err != nil {
		return tree, err
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err == nil {
		tree, err = bundle.ZipTree(file, size, encoding)
	}
	if err != nil {
		return tree, err
	}
	return tree.Choose(choice)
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
