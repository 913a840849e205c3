package bundle

import (
	"archive/zip"
	"io"
	"io/fs"
	"path"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/value/program"
)

// The limits on a project as it is sent, with all that its tools left in it. The program that is kept of it has the
// limits of package program.
const (
	MaxProjectBytes   = 64 << 20
	MaxProjectEntries = 50_000
)

var (
	projectLimits = zipLimits{entries: MaxProjectEntries, depth: 64, nameBytes: 16 << 20}
	// zippedDocuments are zips by their content, but not what anybody means by one.
	zippedDocuments = wordSet(".docx .xlsx .pptx .odt .ods .odp .hwpx .pages")
)

// Project is what somebody hands in as one program: a file, several files, a folder or a zip, as an IDE leaves it.
// Source finds the program in it. Every error of its methods is a message.Message.
type Project struct {
	// Encoding is for the names and the texts that are not Unicode.
	Encoding textfile.Encoding

	files []File
	// packed means that some of the files came in a folder or a zip.
	packed bool
	// libraries are the folders of installed packages that were never listed.
	libraries []string
}

// Add adds a file under its name, which may have folders. A zip that is in no folder adds the files that it holds.
func (p *Project) Add(upload Upload) error {
	if strings.Count(upload.Name, "/")+strings.Count(upload.Name, `\`) > projectLimits.depth {
		return message.New("folder.too-deep", "Limit", projectLimits.depth)
	}
	file := upload.File()
	if upload.Name != "" {
		file.Path, file.PathEncoding = DecodeName(upload.Name, p.Encoding)
	}
	file.FullPath = file.Path
	inFolder := strings.Contains(file.Path, "/") && !hasDrive(file.Path)
	if inFolder || zippedDocuments[extensionOf(file.Path)] || !IsZip(upload.Content) {
		p.files = append(p.files, file)
		return p.checkCount()
	}
	p.packed = true
	return projectLimits.eachEntry(upload.Content, upload.Size, p.Encoding, func(file File, entry *zip.File) error {
		if entry.Mode().IsRegular() {
			p.files = append(p.files, file)
		}
		return p.checkCount()
	})
}

// hasDrive is true of a whole path on Windows, which some browsers and scripts send as a file's name.
func hasDrive(name string) bool { return len(name) > 2 && name[1:3] == ":/" }

func (p *Project) checkCount() error {
	if len(p.files) > MaxProjectEntries {
		return message.New("folder.too-many", "Limit", MaxProjectEntries)
	}
	return nil
}

// AddFolder adds a folder's files beneath the name. A link to a file stands for that file, and one to a folder is not
// followed. The folders of tools and of installed packages are not entered, so they may be of any size.
func (p *Project) AddFolder(name string, folder fs.FS) error {
	p.packed = true
	return fs.WalkDir(folder, ".", func(at string, entry fs.DirEntry, err error) error {
		clean, assumed := DecodeName(path.Join(name, at), p.Encoding)
		switch {
		case at != "." && entry.IsDir() && isToolFolder(entry.Name()):
			return fs.SkipDir
		case at != "." && entry.IsDir() && libraryFolders[entry.Name()]:
			p.libraries = append(p.libraries, clean)
			return fs.SkipDir
		case err != nil:
			return message.New("command.cannot-read", "Path", clean, "Cause", err)
		}
		if info, err := fs.Stat(folder, at); err == nil && info.Mode().IsRegular() {
			open := func() (io.ReadCloser, error) { return folder.Open(at) }
			p.files = append(p.files, File{Path: clean, PathEncoding: assumed, FullPath: clean, Size: info.Size(), Open: open})
		}
		return p.checkCount()
	})
}

// isLoneFile reports whether the project is one file that was sent by itself, which is taken whatever it holds.
func (p *Project) isLoneFile() bool { return len(p.files) == 1 && !p.packed }

// head reads a file to just past the limit on a program, which is enough to know that it is too large.
func (f File) head() ([]byte, error) {
	reader, err := f.Open()
	var content []byte
	if err == nil {
		defer reader.Close()
		content, err = io.ReadAll(io.LimitReader(reader, program.MaxSourceBytes+1))
	}
	if err != nil {
		return nil, message.New("command.cannot-read", "Path", f.Path, "Cause", err)
	}
	return content, nil
}

// Pack gives the project as one file to send to a judge, which knows the languages and so finds the program in it. That
// is a lone file itself, or else a zip without the clutter. The notices name what was left out and could matter.
func (p *Project) Pack() (program.File, []message.Message, error) {
	if p.isLoneFile() {
		content, err := p.files[0].head()
		return program.File{Path: path.Base(p.files[0].Path), Content: content}, nil, err
	}
	files, omitted := p.withoutClutter()
	var packed []program.File
	room := MaxProjectBytes
	for _, file := range files {
		content, err := file.head()
		if err != nil {
			return program.File{}, nil, err
		}
		if room -= len(content); room < 0 {
			return program.File{}, nil, message.New("project.too-large", "LimitMiB", MaxProjectBytes>>20)
		}
		packed = append(packed, program.File{Path: file.Path, Content: content})
	}
	content, err := Zip(packed)
	return program.File{Path: "project.zip", Content: content}, append(NameNotices(files...), omitted.notices()...), err
}

func extensionOf(name string) string { return strings.ToLower(path.Ext(name)) }

// stemOf is a file's name without its folders and its extension.
func stemOf(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
