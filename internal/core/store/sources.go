package store

import "judge/internal/value/program"

// AddSource stores a program with its files, and returns its id.
func (q Queries) AddSource(s program.Source) (int64, error) {
	id, err := value[int64](q, `INSERT INTO sources (language, encoding) VALUES (?, ?) RETURNING id`, s.Language, s.Encoding)
	for position := 0; position < len(s.Files) && err == nil; position++ {
		// The driver stores a nil slice as NULL.
		err = q.exec(`INSERT INTO source_files (source_id, position, path, content) VALUES (?, ?, ?, coalesce(?, x''))`,
			id, position, s.Files[position].Path, s.Files[position].Content)
	}
	return id, err
}

// Source finds a program by id.
func (q Queries) Source(id int64) (program.Source, error) {
	source, err := one(q, func(s *program.Source) []any { return []any{&s.Language, &s.Encoding} }, `SELECT language, encoding FROM sources WHERE id = ?`, id)
	if err == nil {
		source.Files, err = all(q, func(f *program.File) []any { return []any{&f.Path, &f.Content} },
			`SELECT path, content FROM source_files WHERE source_id = ? ORDER BY position`, id)
	}
	return source, err
}
