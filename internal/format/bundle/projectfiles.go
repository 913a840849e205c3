package bundle

import (
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/value/program"
)

// AllFiles is Source for an instructor's starter files, included files and unit tests, which need not be a program. It
// keeps every file but the clutter of a folder or a zip, and has no language.
func (p *Project) AllFiles() (program.Source, []message.Message, error) {
	files, omitted := p.files, omissions{}
	if p.packed || slices.ContainsFunc(files, func(f File) bool { return strings.Contains(f.Path, "/") }) {
		files, omitted = p.withoutClutter()
		files = withoutLanguagesClutter(files)
	}
	if len(files) == 0 {
		return program.Source{}, nil, message.New("project.no-files")
	}
	s := selection{encoding: p.Encoding, keepsSecrets: true}
	for _, file := range withoutBuiltCopies(slices.Clone(files)) {
		read, err := s.read(file)
		if err != nil {
			return program.Source{}, nil, err
		}
		read.text = withoutComments(read.text, file.Path)
		s.sources = append(s.sources, read)
		if err := s.checkSize(); err != nil {
			return program.Source{}, nil, err
		}
	}
	source, kept := s.source()
	return source, append(NameNotices(kept...), omitted.notices()...), program.CheckPaths(source.Files)
}

// described gives files that have been read as a selection's sources.
func described(files []program.File) (listed []File, read []projectFile) {
	for _, file := range files {
		listed = append(listed, File{Path: file.Path})
		read = append(read, projectFile{File: File{Path: file.Path}, content: file.Content, text: withoutComments(string(file.Content), file.Path)})
	}
	return listed, read
}

// LanguageOf gives the id of the language that some files in UTF-8 are in, or "" if none of them is a source. It refuses
// a mix with a message.Message.
func LanguageOf(files []program.File, languages program.Languages) (string, error) {
	listed, read := described(files)
	if !slices.ContainsFunc(listed, func(f File) bool { return isHeader(f) || languageOf(f, languages).ID != "" }) {
		return "", nil
	}
	language, err := chooseLanguage(listed, "", languages)
	return languageOfHeaders(language, read, languages).ID, err
}

// WithEntryFirst moves the file that a program in the language would start from to the front of some files in UTF-8.
func WithEntryFirst(files []program.File, language program.Language) []program.File {
	_, read := described(files)
	s := selection{sources: preferring(read, func(f projectFile) bool { return claims(language, extensionOf(f.Path)) })}
	if len(files) == 0 {
		return nil
	}
	candidates, _ := s.entryCandidates()
	at := slices.IndexFunc(files, func(f program.File) bool { return f.Path == candidates[0].Path })
	return slices.Concat(files[at:at+1], files[:at], files[at+1:])
}
