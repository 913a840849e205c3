package icpc

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"judge/internal/base/blob"
	"judge/internal/base/textfile"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// These folders have a folder for each language. The second is this judge's own.
const (
	includeFolder = "include"
	starterFolder = "starter"
)

// readLab reads the signature, which the importer checks, and the included and starter files.
func (r *reader) readLab() (err error) {
	lab := &r.Manifest.Lab
	if text := strings.TrimSpace(r.extras.Signature); text != "" {
		lab.Function = &problem.Function{Signature: text}
	}
	if lab.Included, err = r.filesByLanguage(includeFolder); err != nil {
		return err
	}
	lab.Starter, err = r.filesByLanguage(starterFolder)
	return err
}

func (r *reader) filesByLanguage(top string) (byLanguage problem.FilesByLanguage, err error) {
	for _, code := range r.entries(top) {
		folder := top + "/" + code
		if r.has(folder) {
			r.Warn("package.no-language-folder", "Path", folder, "Folder", top)
			continue
		}
		language := cmp.Or(languageIDs[code], code)
		known := language == problem.AnyLanguage || slices.Contains(r.Languages.IDs(), language)
		if !known {
			r.Warn("package.unknown-language-folder", "Path", folder, "Offered", strings.Join(r.Languages.IDs(), ", "))
		}
		if byLanguage == nil {
			byLanguage = problem.FilesByLanguage{}
		}
		// Of two codes for one language, such as python3 and python3numpy, the plainer comes first.
		if byLanguage[language] == nil {
			if byLanguage[language], err = r.labFiles(folder); err != nil {
				return nil, err
			}
		}
	}
	return byLanguage, nil
}

// labFiles stores a folder's files under their paths within it, the likeliest to start from first. Code is stored in
// UTF-8, and anything else as it is.
func (r *reader) labFiles(folder string) (stored []blob.File, err error) {
	files, err := r.readAll(folder, r.under(folder))
	if err != nil {
		return nil, err
	}
	ranks := map[string]int{}
	for _, file := range files {
		ranks[file.path] = r.rank(file, r.encoding, "", r.extras.Programs[folder].Entrypoint, false)
	}
	slices.SortStableFunc(files, func(a, b source) int { return ranks[b.path] - ranks[a.path] })
	for _, file := range files {
		if r.isCode(file.path) || topOf(folder) == starterFolder {
			if text, notText := r.decodeCode(folder+"/"+file.path, file.content); notText == nil {
				file.content = r.withConstants(text.Content)
			}
		}
		hash, err := r.Store(bytes.NewReader(file.content))
		if err != nil {
			return nil, err
		}
		stored = append(stored, blob.File{Path: restoredName(file.path, r.extras.Programs[folder].Files[file.path]), Hash: hash})
	}
	return stored, nil
}

// decodeCode goes by the encoding that a Python file declares, if it does.
func (r *reader) decodeCode(name string, raw []byte) (textfile.Text, error) {
	if declared := program.EncodingOf(raw, r.encoding); declared != r.encoding.For(raw) {
		return declared.Decode(raw)
	}
	return r.decode(name, raw)
}

func (r *reader) isCode(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return slices.Contains([]string{".h", ".hh", ".hpp"}, extension) ||
		slices.ContainsFunc(r.Languages, func(l program.Language) bool { return slices.Contains(l.Extensions, extension) })
}

func (w *writer) addLab() {
	lab := w.Manifest.Lab
	if lab.Function != nil {
		w.extras.Signature = lab.Function.Signature
		w.warn("export.function")
	}
	w.addFilesByLanguage(includeFolder, lab.Included)
	w.addFilesByLanguage(starterFolder, lab.Starter)
}

func (w *writer) addFilesByLanguage(top string, byLanguage problem.FilesByLanguage) {
	for _, language := range slices.Sorted(maps.Keys(byLanguage)) {
		code, files := language, byLanguage[language]
		if language == program.Python {
			code = "python3"
		}
		folder := path.Join(top, allowedName(code))
		w.addFolder(folder, program.Program{Name: path.Base(folder), Files: files})
		if len(files) > 1 {
			extra := w.extras.Programs[folder]
			extra.Entrypoint = files[0].Path
			w.extras.Programs[folder] = extra
		}
	}
}
