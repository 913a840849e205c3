package problem

import (
	"bytes"
	"io"
	"os"
)

// File is content on disk when Path is set, which lets large tests stream, and in memory otherwise.
type File struct {
	Path    string
	Content []byte
}

// Open reads the file from its start.
func (f File) Open() (io.ReadCloser, error) {
	if f.Path == "" {
		return io.NopCloser(bytes.NewReader(f.Content)), nil
	}
	return os.Open(f.Path)
}

// Bytes returns the whole content, which the caller must not change.
func (f File) Bytes() ([]byte, error) {
	if f.Path == "" {
		return f.Content, nil
	}
	return os.ReadFile(f.Path)
}

// Head returns at most limit bytes from the start.
func (f File) Head(limit int) ([]byte, error) {
	reader, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	return io.ReadAll(io.LimitReader(reader, int64(limit)))
}
