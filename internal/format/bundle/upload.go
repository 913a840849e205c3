package bundle

import (
	"io"
	"strings"
)

// Upload is a file, a zip, or pasted text.
type Upload struct {
	Name    string
	Size    int64
	Content io.ReaderAt
}

// TextUpload is an Upload of something typed.
func TextUpload(name, text string) Upload {
	return Upload{Name: name, Size: int64(len(text)), Content: strings.NewReader(text)}
}

// File gives the upload as a file of a bundle, under a cleaned name.
func (u Upload) File() File {
	if u.Name != "" {
		u.Name = CleanName(u.Name)
	}
	return File{Path: u.Name, Size: u.Size, Open: func() (io.ReadCloser, error) {
		return io.NopCloser(io.NewSectionReader(u.Content, 0, u.Size)), nil
	}}
}
