package blob

// Hash is the SHA-256 of a file's content, in lower-case hexadecimal.
type Hash string

// File is a stored file with the name that people know it by.
type File struct {
	Path string `json:"path"`
	Hash Hash   `json:"hash"`
}
