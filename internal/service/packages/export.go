package packages

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/runners"
	"judge/internal/format/bundle"
	"judge/internal/format/icpc"
	"judge/internal/format/inputformat"
	"judge/internal/format/inputformat/infer"
	"judge/internal/judging/catalog"
	"judge/internal/judging/expansion"
	"judge/internal/judging/importer"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// Export lays out a problem's current version as a package. An empty format is the one that suits the problem.
func (svc *Service) Export(ctx context.Context, actor access.Actor, problemID string, format icpc.Format) (icpc.Archive, error) {
	p, err := svc.problems.ForStaff(ctx, actor, problemID)
	if err != nil {
		return icpc.Archive{}, err
	}
	return svc.pack(ctx, p, format, func(markdown string) (string, message.Message) {
		return runners.Converter(svc.runners).ToLaTeX(ctx, markdown)
	})
}

func (svc *Service) pack(ctx context.Context, p problemset.View, format icpc.Format, toLaTeX func(string) (string, message.Message)) (_ icpc.Archive, err error) {
	if p.TestCount == 0 {
		return icpc.Archive{}, message.New("problem.no-tests")
	}
	export := icpc.Export{
		ID: p.ID, Title: p.Name().Error(), Manifest: p.Manifest, Feedback: p.Feedback, Format: format, Modified: svc.db.Now(),
		Open: func(hash blob.Hash) (io.ReadCloser, error) { return svc.files.Open(hash) }, ToLaTeX: toLaTeX,
	}
	if export.Statement, err = p.Statement(svc.db.Read(ctx)); err != nil {
		return icpc.Archive{}, err
	}
	if !p.Custom() {
		completeBuiltIn(&export, p.Name())
	}
	if export.Misfit, err = svc.firstMisfit(ctx, p.Manifest); err != nil {
		return icpc.Archive{}, err
	}
	return icpc.Pack(export)
}

// readBackExport gives what an import would read in the problem's export, and stores nothing. It is nil if the problem
// has no export in that format.
func (svc *Service) readBackExport(ctx context.Context, p problemset.View, format icpc.Format) (*icpc.Package, error) {
	// An import reads the Markdown that is kept beside the LaTeX, so none need be made.
	archive, err := svc.pack(ctx, p, format, func(string) (string, message.Message) { return "", message.Message{} })
	var tree bundle.Tree
	if err == nil {
		tree, err = archive.Tree(svc.files.Size)
	}
	var read icpc.Package
	if err == nil {
		read, err = icpc.Read(ctx, tree, icpc.Options{Store: blob.SumFrom, Languages: svc.runners.Languages()})
	}
	if errors.As(err, new(message.Message)) {
		return nil, nil
	}
	catalog.Rescore(&read.Manifest)
	return &read, err
}

// firstMisfit names a test that the accepted input format does not fit, if an instructor has insisted on such a format.
func (svc *Service) firstMisfit(ctx context.Context, m problem.Manifest) (string, error) {
	if m.Format.Accepted() == "" {
		return "", nil
	}
	format, err := inputformat.Parse(m.Format.Text)
	if err != nil {
		return "", err
	}
	fit, err := importer.CheckFit(ctx, format, m, svc.files, infer.MaxTotalBytes)
	return fit.Name, err
}

// completeBuiltIn adds what the built-in problem has only as part of the judge: its titles, and its check of inputs.
// It keeps the solutions in the languages that every judge has, and those of named mistakes. The others only repeat
// them, and one in JavaScript cannot even start where the memory limit is on address space.
func completeBuiltIn(export *icpc.Export, title message.Message) {
	export.Statement.Titles = map[string]string{}
	for _, locale := range message.Locales() {
		export.Statement.Titles[string(locale)] = locale.Text(title)
	}
	export.Manifest.Examples = slices.DeleteFunc(slices.Clone(export.Manifest.Examples), func(e problem.Example) bool { return !icpc.RunsEverywhere(e.Program) && !e.Named() })
	name, source := expansion.Validator()
	file, openStored := blob.File{Path: name, Hash: blob.Sum(source)}, export.Open
	export.Manifest.Validators = []problem.ValidatorProgram{{Program: program.Program{Name: name, Files: []blob.File{file}}}}
	export.Open = func(hash blob.Hash) (io.ReadCloser, error) {
		if hash == file.Hash {
			return io.NopCloser(bytes.NewReader(source)), nil
		}
		return openStored(hash)
	}
}
