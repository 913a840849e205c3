package authoring

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/format/bundle"
	"judge/internal/judging/catalog"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// FilePurpose is what some of a lab's files are for.
type FilePurpose string

// Starter files fill a student's editor, and included files are compiled with every solution.
const (
	StarterFiles  FilePurpose = "starter"
	IncludedFiles FilePurpose = "included"
)

func (p FilePurpose) in(lab *problem.Lab) (*problem.FilesByLanguage, error) {
	switch p {
	case StarterFiles:
		return &lab.Starter, nil
	case IncludedFiles:
		return &lab.Included, nil
	default:
		return nil, message.New("lab.bad-purpose")
	}
}

// FileSet is one language's files. Its Language may be problem.AnyLanguage.
type FileSet struct {
	program.Source
	Stored []blob.File
}

func (svc *Service) fileSets(byLanguage problem.FilesByLanguage) (sets []FileSet, err error) {
	for _, language := range slices.Sorted(maps.Keys(byLanguage)) {
		set := FileSet{Source: program.Source{Language: language}, Stored: byLanguage[language]}
		if set.Files, err = svc.readFiles(set.Stored); err != nil {
			return nil, err
		}
		sets = append(sets, set)
	}
	return sets, nil
}

// inUTF8 decodes a source's text files, and names the first of the others, if there is one.
func inUTF8(source program.Source) (files []program.File, binary string) {
	for _, file := range source.Files {
		if text, err := source.TextOf(file); err == nil {
			file.Content = text.Content
		} else {
			binary = cmp.Or(binary, file.Path)
		}
		files = append(files, file)
	}
	return files, binary
}

// AddLabFiles adds to one language's starter or included files, in place of any with the same paths. If the source has no
// language, its files tell it; files that are not code are for every language.
func (svc *Service) AddLabFiles(ctx context.Context, actor access.Actor, problemID string, purpose FilePurpose, given program.Source) error {
	return svc.reviseLab(ctx, actor, problemID, func(p problemset.View, m *problem.Manifest) (change message.Message, err error) {
		sets, err := purpose.in(&m.Lab)
		if err != nil {
			return change, err
		}
		files, binary := inUTF8(given)
		switch {
		case len(files) == 0:
			return change, message.New("project.no-files")
		case binary != "" && purpose == StarterFiles:
			return change, message.New("lab.starter-binary", "Path", binary)
		}
		language, err := svc.languageOfFiles(given.Language, files)
		if err != nil {
			return change, err
		}
		added, err := catalog.Put(svc.files.Put).Program(program.Source{Files: files})
		if err != nil {
			return change, err
		}
		if *sets == nil {
			*sets = problem.FilesByLanguage{}
		}
		if (*sets)[language], err = svc.arrange(purpose, language, withFiles((*sets)[language], added.Files)); err != nil {
			return change, err
		}
		return message.New("change."+string(purpose)+"-added", "Names", pathList(language, added.Files)), svc.checkLab(ctx, p.Manifest, m)
	})
}

func (svc *Service) languageOfFiles(id string, files []program.File) (string, error) {
	if id == "" {
		told, err := bundle.LanguageOf(files, svc.runners.Languages())
		return cmp.Or(told, problem.AnyLanguage), err
	}
	if id == problem.AnyLanguage {
		return id, nil
	}
	language, err := svc.runners.Languages().Choose(id, "")
	return language.ID, err
}

// withFiles puts each added file in the place of the one with its path, or else at the end.
func withFiles(files, added []blob.File) []blob.File {
	files = slices.Clone(files)
	for _, file := range added {
		if at := slices.IndexFunc(files, func(f blob.File) bool { return f.Path == file.Path }); at >= 0 {
			files[at] = file
		} else {
			files = append(files, file)
		}
	}
	return files
}

// arrange refuses files that could not lie in one folder, and starter files that could not be handed in. Of those it puts
// the one to run first.
func (svc *Service) arrange(purpose FilePurpose, language string, stored []blob.File) ([]blob.File, error) {
	files, err := svc.readFiles(stored)
	if err = cmp.Or(err, program.CheckPaths(files)); err != nil || purpose != StarterFiles {
		return stored, err
	}
	starter := program.Source{Files: bundle.WithEntryFirst(files, svc.runners.Languages().Find(language))}
	if starter.Size() > program.MaxSourceBytes {
		return nil, message.New("lab.starter-too-large", "LimitKiB", program.MaxSourceBytes>>10)
	}
	at := slices.IndexFunc(stored, func(f blob.File) bool { return f.Path == starter.Main().Path })
	return slices.Concat(stored[at:at+1], stored[:at], stored[at+1:]), nil
}

func pathList(language string, files []blob.File) string {
	var paths []string
	for _, file := range files {
		paths = append(paths, language+"/"+file.Path)
	}
	return shorttext.Brief([]byte(strings.Join(paths, ", ")))
}

// RemoveLabFiles removes one of a language's starter or included files or, if the path is empty, all of them.
func (svc *Service) RemoveLabFiles(ctx context.Context, actor access.Actor, problemID string, purpose FilePurpose, language, filePath string) error {
	return svc.reviseLab(ctx, actor, problemID, func(p problemset.View, m *problem.Manifest) (change message.Message, err error) {
		sets, err := purpose.in(&m.Lab)
		if err != nil {
			return change, err
		}
		var kept, removed []blob.File
		for _, file := range (*sets)[language] {
			if filePath == "" || file.Path == filePath {
				removed = append(removed, file)
			} else {
				kept = append(kept, file)
			}
		}
		if len(removed) == 0 {
			return change, message.New("lab.file-gone")
		}
		if delete(*sets, language); len(kept) > 0 {
			if (*sets)[language], err = svc.arrange(purpose, language, kept); err != nil {
				return change, err
			}
		} else if len(*sets) == 0 {
			*sets = nil
		}
		return message.New("change."+string(purpose)+"-removed", "Names", pathList(language, removed)), svc.checkLab(ctx, p.Manifest, m)
	})
}
