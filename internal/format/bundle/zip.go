package bundle

import (
	"archive/zip"
	"bytes"
	"time"

	"judge/internal/value/program"
)

// Zip packs a program's files as they are, under their paths.
func Zip(files []program.File) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, file := range files {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: file.Path, Method: zip.Deflate, Modified: time.Now()})
		if err == nil {
			_, err = entry.Write(file.Content)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}
