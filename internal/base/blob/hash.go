package blob

import "context"

// Hash is the SHA-256 of a file's content, in lower-case hexadecimal.
type Hash string

// File is a stored file with the name that people know it by.
type File struct {
	Path string `json:"path"`
	Hash Hash   `json:"hash"`
}

// Locator gives the local path of a stored file. A Store is one, and so is a remote worker's cache, which may have to
// fetch the file first.
type Locator interface {
	Path(ctx context.Context, hash Hash) (string, error)
}
