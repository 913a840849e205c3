package bundle

import (
	"archive/zip"
	"bytes"
	"cmp"
	"io"
	"path"
	"slices"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/value/program"
)

// SourceText is one source file of a project, decoded.
type SourceText struct {
	Path string
	textfile.Text
	// Language is the id of its language. Header says that it is one of C's or C++'s, and so no program by itself.
	Language string
	Header   bool
}

// SourceTexts gives every source that a person may have written, in any of the languages, for reading rather than
// building. It opens the zips that lie in the project. A lone file that no language claims is taken to be in the
// fallback language, if there is one. It reads at most limit bytes in all, and the notices name what it passed over.
func (p *Project) SourceTexts(languages program.Languages, fallback string, limit int) (texts []SourceText, notices []message.Message) {
	notices = p.openInnerZips()
	files := p.files
	if !p.isLoneFile() {
		files, _ = p.withoutClutter()
		files = withoutBuiltCopies(files)
	}
	room, headerKind := limit, File{Path: ".cpp"}
	if slices.ContainsFunc(files, func(f File) bool { return extensionOf(f.Path) == ".c" }) {
		headerKind.Path = ".c"
	}
	for _, file := range files {
		language := languageOf(file, languages).ID
		if isHeader(file) {
			language = languageOf(headerKind, languages).ID
		} else if len(files) == 1 {
			language = cmp.Or(language, fallback)
		}
		if language == "" || testLibrary.MatchString(file.Path) {
			continue
		}
		content, err := file.start(room)
		if err != nil {
			notices = append(notices, message.New("command.cannot-read", "Path", file.Path, "Cause", err))
			continue
		}
		text, err := program.EncodingOf(content, p.Encoding).Decode(content)
		if err != nil {
			notices = append(notices, message.New("project.not-text", "Path", file.Path))
			continue
		}
		texts = append(texts, SourceText{file.Path, text, language, isHeader(file)})
		if room -= len(content); file.Size > int64(len(content)) {
			return texts, append(notices, message.New("project.read-in-part", "Path", file.Path, "LimitKiB", limit>>10))
		}
	}
	return texts, notices
}

// start reads a file up to a limit.
func (f File) start(limit int) ([]byte, error) {
	reader, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	return io.ReadAll(io.LimitReader(reader, int64(limit)))
}

// openInnerZips puts the files of each zip in its place, as far as the limits on a project go. Zips within those stay shut.
func (p *Project) openInnerZips() (notices []message.Message) {
	isZip := func(f File) bool { return extensionOf(f.Path) == ".zip" && !IsClutter(f.Path) }
	zips := slices.DeleteFunc(slices.Clone(p.files), func(f File) bool { return !isZip(f) })
	p.files = slices.DeleteFunc(p.files, isZip)
	room := int64(MaxProjectBytes)
	for _, archive := range zips {
		inner := Project{Encoding: p.Encoding}
		content, err := archive.Read(room)
		room -= int64(len(content))
		if err == nil && !IsZip(bytes.NewReader(content)) {
			err = message.New("zip.damaged", "Cause", zip.ErrFormat)
		} else if err == nil {
			err = inner.Add(Upload{Name: path.Base(archive.Path), Size: int64(len(content)), Content: bytes.NewReader(content)})
		}
		if err == nil && len(p.files)+len(inner.files) > MaxProjectEntries {
			err = message.New("folder.too-many", "Limit", MaxProjectEntries)
		}
		if err != nil {
			notices = append(notices, message.New("project.zip-left-shut", "Path", archive.Path, "Cause", err))
			continue
		}
		for _, file := range inner.files {
			file.Path = archive.Path + "/" + file.Path
			p.files, p.packed = append(p.files, file), true
		}
	}
	return notices
}
