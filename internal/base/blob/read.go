package blob

import (
	"context"
	"io"
	"os"
	"strings"
)

// Read gives the whole of a stored file.
func (s *Store) Read(hash Hash) ([]byte, error) {
	path, err := s.Path(context.Background(), hash)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// ReadText is Read for a caller that needs a string. It holds the content in memory once, where a conversion would
// hold it twice.
func (s *Store) ReadText(hash Hash) (string, error) {
	file, err := s.Open(hash)
	if err != nil {
		return "", err
	}
	defer file.Close()
	var text strings.Builder
	if info, err := file.Stat(); err == nil {
		text.Grow(int(info.Size()))
	}
	_, err = io.Copy(&text, file)
	return text.String(), err
}
