package catalog

import (
	"io/fs"
	"path"

	"judge/internal/job"
	"judge/internal/problem"
	"judge/internal/problem/expansion"
)

// Example is a program whose verdict is known.
type Example struct {
	// Path is its folder and name, such as accepted/bfs.cpp.
	Path     string
	Expected problem.Verdict
	Content  []byte
}

var verdictFolders = []struct {
	name    string
	verdict problem.Verdict
}{
	{"accepted", problem.Accepted},
	{"wrong_answer", problem.WrongAnswer},
	{"run_time_error", problem.RuntimeError},
	{"time_limit_exceeded", problem.TimeLimit},
}

// Examples lists the programs that come with a problem.
func Examples(manifest job.Manifest) ([]Example, error) {
	if manifest.Kind != job.Expansion {
		return nil, nil
	}
	files := expansion.Examples()
	var examples []Example
	for _, folder := range verdictFolders {
		paths, _ := fs.Glob(files, folder.name+"/*")
		for _, name := range paths {
			content, err := fs.ReadFile(files, name)
			if err != nil {
				return nil, err
			}
			examples = append(examples, Example{Path: name, Expected: folder.verdict, Content: content})
		}
	}
	return examples, nil
}

// Source is the example as a submission. It refuses, with a message.Message, one whose language is missing.
func (e Example) Source(languages job.Languages) (job.Source, error) {
	language, err := languages.Choose("", e.Path)
	return job.Source{FileName: path.Base(e.Path), Language: language.ID, Content: e.Content}, err
}
