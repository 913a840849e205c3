// Package bundle reads uploaded files and zips as people really make them. Nothing is unpacked onto the
// disk under a name that the archive chose.
package bundle

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
)

// The limits on a zip.
const (
	MaxEntries       = 20_000
	MaxUnpackedBytes = 4 << 30
	MaxDepth         = 16
	// maxNameBytes bounds the names of all entries together.
	maxNameBytes = 4 << 20
	// directoryBytesPerEntry bounds what is read to list a zip, before its entries can be counted.
	directoryBytesPerEntry = 1024
)

// zipLimits bound a zip's entries: their number, how deep they lie, and the bytes of all their names.
type zipLimits struct{ entries, depth, nameBytes int }

var ordinaryLimits = zipLimits{entries: MaxEntries, depth: MaxDepth, nameBytes: maxNameBytes}

// File is one file of an upload.
type File struct {
	// Path has forward slashes, and is for people: it is never opened.
	Path string
	// PathEncoding is the one that the path was read in, or empty if it was Unicode. FullPath is all of it as it was
	// read, with the folders that Path may lose.
	PathEncoding textfile.Encoding
	FullPath     string
	Size         int64
	Open         func() (io.ReadCloser, error)
}

// Read gives the whole content, or refuses with a message.Message one that is damaged or above the limit.
func (f File) Read(limit int64) ([]byte, error) {
	if f.Size > limit {
		return nil, message.New("input.too-large", "LimitMiB", limit>>20)
	}
	reader, err := f.Open()
	if err != nil {
		return nil, message.New("zip.damaged-file", "Cause", err)
	}
	defer reader.Close()
	// With room for the whole file from the start, a large one is in memory only once.
	content := bytes.NewBuffer(make([]byte, 0, f.Size+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(reader, limit)); err != nil {
		return nil, message.New("zip.damaged-file", "Cause", err)
	}
	return content.Bytes(), nil
}

// IsZip looks at the content, since names lie.
func IsZip(content io.ReaderAt) bool {
	var magic [4]byte
	_, _ = content.ReadAt(magic[:], 0)
	return string(magic[:]) == "PK\x03\x04" || string(magic[:]) == "PK\x05\x06"
}

var errTooLong = errors.New("the zip's directory is too long")

// meteredReader fails once it has read its allowance, unless that is negative.
type meteredReader struct {
	io.ReaderAt
	allowance int64
}

func (m *meteredReader) ReadAt(into []byte, offset int64) (int, error) {
	if m.allowance >= 0 {
		if int64(len(into)) > m.allowance {
			return 0, errTooLong
		}
		m.allowance -= int64(len(into))
	}
	return m.ReaderAt.ReadAt(into, offset)
}

// Unzip lists a zip's files in natural order, without the folder that wraps them all, and apart from them
// the clutter that archivers add. Names that are not Unicode are read in the encoding. It refuses with a
// message.Message, before it unpacks anything.
func Unzip(content io.ReaderAt, size int64, encoding textfile.Encoding) (files []File, ignored []string, err error) {
	err = ordinaryLimits.eachEntry(content, size, encoding, func(file File, entry *zip.File) error {
		if IsClutter(file.Path) || !entry.Mode().IsRegular() {
			ignored = append(ignored, file.Path)
		} else {
			files = append(files, file)
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	Sort(files)
	return withoutWrapper(files), ignored, nil
}

// eachEntry visits all but the folders of a zip that keeps to the limits.
func (l zipLimits) eachEntry(content io.ReaderAt, size int64, encoding textfile.Encoding, visit func(File, *zip.File) error) error {
	metered := &meteredReader{ReaderAt: content, allowance: int64(l.entries) * directoryBytesPerEntry}
	archive, err := zip.NewReader(metered, size)
	metered.allowance = -1
	switch {
	case errors.Is(err, errTooLong), archive != nil && len(archive.File) > l.entries:
		return message.New("zip.too-many", "Limit", l.entries)
	case err != nil && !errors.Is(err, zip.ErrInsecurePath):
		return message.New("zip.damaged", "Cause", err)
	}
	room, nameBytes := uint64(MaxUnpackedBytes), 0
	for _, entry := range archive.File {
		if nameBytes += len(entry.Name); nameBytes > l.nameBytes {
			return message.New("zip.long-names", "LimitMiB", l.nameBytes>>20)
		}
		name, assumed := DecodeName(entry.Name, encoding)
		switch {
		case slices.Contains(strings.Split(name, "/"), ".."):
			return message.New("zip.outside", "Path", name)
		case strings.Count(name, "/") > l.depth:
			return message.New("zip.too-deep", "Limit", l.depth)
		case entry.UncompressedSize64 > room:
			return message.New("zip.too-large", "LimitGiB", MaxUnpackedBytes>>30)
		case entry.Flags&1 != 0:
			return message.New("zip.encrypted")
		case entry.FileInfo().IsDir() || strings.HasSuffix(entry.Name, `\`):
		default:
			// The zip reader itself fails on an entry that outgrows its declared size.
			room -= entry.UncompressedSize64
			if err := visit(File{Path: name, PathEncoding: assumed, FullPath: name, Size: int64(entry.UncompressedSize64), Open: entry.Open}, entry); err != nil {
				return err
			}
		}
	}
	return nil
}

// DecodeName is CleanName for a name that may not be Unicode, as in a zip made by Windows. If it is not, assumed is the
// encoding that it was read in.
func DecodeName(raw string, encoding textfile.Encoding) (name string, assumed textfile.Encoding) {
	text, err := encoding.Decode([]byte(raw))
	if err != nil || !text.Assumed {
		return CleanName(raw), ""
	}
	return CleanName(string(text.Content)), text.Encoding
}

// NameNotices says which encoding the names of some files were read in. It is empty if they were all Unicode.
func NameNotices(files ...File) []message.Message {
	assumed := slices.DeleteFunc(slices.Clone(files), func(f File) bool { return f.PathEncoding == "" })
	if len(assumed) == 0 {
		return nil
	}
	first := slices.MinFunc(assumed, func(a, b File) int { return strings.Compare(a.FullPath, b.FullPath) })
	return []message.Message{message.New("notice.name-encoding", "Encoding", string(first.PathEncoding), "Path", textfile.Printable([]byte(first.FullPath)))}
}

// CleanName reads a name from Windows (backslashes) or macOS (decomposed Hangul).
func CleanName(name string) string {
	name = norm.NFC.String(strings.ToValidUTF8(strings.ReplaceAll(name, `\`, "/"), "\uFFFD"))
	return strings.TrimLeft(path.Clean(name), "/")
}

// IsClutter reports whether a path is something that a file manager or version control left.
func IsClutter(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return strings.HasPrefix(part, "._") || slices.Contains([]string{"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git"}, part)
	})
}

// withoutWrapper keeps a folder whose name says that its files are samples, inputs or answers.
func withoutWrapper(files []File) []File {
	for len(files) > 0 {
		top, _, nested := strings.Cut(files[0].Path, "/")
		role, _, _ := roleFolder(top)
		if !nested || role != unsaid || strings.EqualFold(top, "sample") || strings.EqualFold(top, "samples") ||
			slices.ContainsFunc(files, func(f File) bool { return !strings.HasPrefix(f.Path, top+"/") }) {
			break
		}
		for i := range files {
			files[i].Path = files[i].Path[len(top)+1:]
		}
	}
	return files
}
